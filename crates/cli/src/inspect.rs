//! `ptxkit inspect`.

use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use ptxkit_link::fatbin::{self, Kind};
use ptxkit_link::{Constructor, Input};
use ptxkit_ptx::ast::{Function, Item, Module};
use ptxkit_ptx::demangle;

use crate::gcc;

#[derive(Args)]
pub struct Arguments {
    /// PTX, a fatbin, or an object, archive, shared library or executable for Linux or Windows
    file: PathBuf,
}

pub fn main(arguments: Arguments) -> Result<()> {
    let bytes = fs_err::read(&arguments.file)?;
    let input = Input { name: &arguments.file.to_string_lossy(), bytes: &bytes };
    let mut lines = Vec::new();
    if input.is_archive() {
        for member in input.members()? {
            let member_input = Input { name: &member.name(), bytes: member.bytes };
            if member.is_ptx() || member_input.is_elf() || member_input.is_coff() {
                lines.extend(describe_file(member_input)?);
            }
        }
    } else {
        lines = describe_file(input)?;
    }
    if lines.is_empty() {
        lines.push(format!("{}: no device code", input.name));
    }
    match writeln!(std::io::stdout(), "{}", lines.join("\n")) {
        // The reader has seen enough, as `head` does.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => Ok(result?),
    }
}

/// Nothing if the file has no device code.
fn describe_file(input: Input<'_>) -> Result<Vec<String>> {
    let mut lines = Vec::new();
    if input.is_cubin() {
        lines.push(format!("cubin, {} bytes of machine code", input.bytes.len()));
    } else if input.is_elf() || input.is_coff() {
        for (code, number) in input.embedded()?.into_iter().zip(1..) {
            let heading = format!("fatbin {number}{}", if code.is_relocatable { ", relocatable" } else { "" });
            lines.extend(under(heading, describe_fatbin(Input { bytes: code.fatbin, ..input })?));
        }
        lines.extend(ptxkit_compile::describe_openmp_object(input.name, input.bytes)?);
        lines.extend(describe_gcc_modules(input)?);
    } else if input.bytes.starts_with(&fatbin::MAGIC) {
        lines = describe_fatbin(input)?;
    } else {
        lines = describe_ptx(input)?;
    }
    Ok(if lines.is_empty() { lines } else { under(format!("{}:", input.name), lines) })
}

/// Most of the modules are GCC's own libraries, so only those with kernels are listed.
fn describe_gcc_modules(input: Input<'_>) -> Result<Vec<String>> {
    let texts = gcc::modules(input.bytes);
    let mut lines = Vec::new();
    for &bytes in &texts {
        lines.extend(Some(describe_ptx(Input { bytes, ..input })?).filter(|lines| lines.len() > 1).unwrap_or_default());
    }
    let size: usize = texts.iter().map(|text| text.len()).sum();
    let heading = format!("GCC offload code, {size} bytes of PTX, unlinked modules: {}", texts.len());
    Ok(if texts.is_empty() { lines } else { under(heading, lines) })
}

fn describe_fatbin(input: Input<'_>) -> Result<Vec<String>> {
    let mut lines = Vec::new();
    for image in fatbin::read(input.bytes).with_context(|| input.name.to_owned())? {
        match image.kind {
            Kind::Ptx => lines.extend(describe_ptx(Input { bytes: &image.data, ..input })?),
            Kind::Cubin => lines.push(format!("cubin for {}, {} bytes of machine code", image.arch, image.data.len())),
        }
    }
    Ok(lines)
}

fn describe_ptx(input: Input<'_>) -> Result<Vec<String>> {
    Ok(input.modules()?.iter().flat_map(describe_module).collect())
}

fn describe_module(module: &Module) -> Vec<String> {
    let mut lines = Vec::new();
    let mut constructors = Vec::new();
    for item in &module.items {
        match item {
            Item::Function(kernel) if kernel.is_kernel && kernel.body.is_some() => {
                lines.extend(describe_kernel(kernel))
            }
            Item::Variable(variable) => constructors.extend(Constructor::of(variable)),
            _ => {}
        }
    }
    constructors.sort_by_key(|constructor| (constructor.is_destructor, constructor.priority));
    lines.extend(constructors.iter().map(|Constructor { function, priority, is_destructor }| {
        let kind = if *is_destructor { "destructor" } else { "constructor" };
        format!("{kind} {}, priority {priority}", demangle(function))
    }));
    under(format!("PTX {} for {}, {}-bit", module.version, module.target.arch, module.address_size), lines)
}

fn describe_kernel(kernel: &Function) -> Vec<String> {
    let readable = demangle(&kernel.name);
    let symbol = (readable != kernel.name).then(|| format!("symbol {}", kernel.name));
    let parameters = kernel.signature.parameters.iter().enumerate().map(|(index, parameter)| {
        let (size, alignment) = (parameter.size().unwrap_or(0), parameter.alignment().unwrap_or(0));
        let array = if parameter.dimensions.is_empty() { "" } else { " array" };
        format!("parameter {index}: .{}{array}, size {size}, alignment {alignment}", parameter.ty.name())
    });
    under(format!("kernel {readable}"), symbol.into_iter().chain(parameters).collect())
}

fn under(heading: String, lines: Vec<String>) -> Vec<String> {
    std::iter::once(heading).chain(lines.iter().map(|line| format!("  {line}"))).collect()
}

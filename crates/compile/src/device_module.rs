//! The PTX of one source, checked to be complete. A driver would refuse it only when the program runs.

use std::borrow::Cow;
use std::collections::HashSet;
use std::path::Path;

use ptxkit_link::fatbin::{Image, Kind};
use ptxkit_ptx::ast::{Item, Linkage, Module, StateSpace};

use crate::Error;

/// The functions that every driver supplies. PTX Writer's Guide to Interoperability, "System Calls".
const SYSTEM_CALLS: [&str; 4] = ["vprintf", "malloc", "free", "__assertfail"];

/// Reads the PTX that clang made of `source`.
pub(crate) fn load(ptx: &Path, source: &Path) -> Result<Image<'static>, Error> {
    let failure = |problem| Error::DeviceCode { file: source.to_owned(), problem };
    let text = String::from_utf8_lossy(&fs_err::read(ptx)?).into_owned();
    let module = ptxkit_ptx::parse(&text).map_err(|diagnostic| {
        failure(format!("the PTX does not parse; is an `asm` statement wrong?\n{}", diagnostic.render("PTX", &text)))
    })?;
    let problems: Vec<_> = undefined_names(&module).map(explain).collect();
    if !problems.is_empty() {
        return Err(failure(problems.join("; ")));
    }
    Ok(Image { kind: Kind::Ptx, arch: module.target.arch, isa: module.version, data: for_nvidia(&text).into() })
}

/// NVIDIA's compiler refuses `\"` in a file name, and anything but ASCII even in a comment.
fn for_nvidia(ptx: &str) -> Vec<u8> {
    let mended = ptx.split_inclusive('\n').map(|line| match line.trim_start().starts_with(".file") {
        true => Cow::Owned(line.replace(r"\\", r"\134").replace(r#"\""#, r"\042")),
        false => Cow::Borrowed(line),
    });
    mended.collect::<String>().bytes().map(|byte| if byte.is_ascii() { byte } else { b'?' }).collect()
}

fn undefined_names(module: &Module) -> impl Iterator<Item = &str> {
    let mut seen: HashSet<&str> = SYSTEM_CALLS.into();
    let declared = module.items.iter().filter_map(|item| match item {
        Item::Function(function) if function.linkage == Linkage::Extern => Some(function.name.as_str()),
        // An external shared array is the memory that a launch asks for.
        Item::Variable(variable) if variable.linkage == Linkage::Extern && variable.space != StateSpace::Shared => {
            Some(variable.name.as_str())
        }
        _ => None,
    });
    declared.filter(move |name| seen.insert(name))
}

fn explain(name: &str) -> String {
    if let Some(function) = name.strip_prefix("__nv_") {
        return format!("the device math function `{function}` is not supported yet");
    }
    let symbol = name.starts_with("_Z").then(|| cpp_demangle::Symbol::new(name).ok()).flatten();
    let name = symbol.and_then(|symbol| symbol.demangle(&Default::default()).ok()).unwrap_or_else(|| name.to_owned());
    format!("`{name}` is not defined in this file, and linking device code across files (-rdc) is not supported yet")
}

//! The PTX of one source, checked to be complete. A driver would refuse it only when the program runs.

use std::borrow::Cow;
use std::collections::HashSet;
use std::path::Path;

use ptxkit_link::fatbin::{Image, Kind};
use ptxkit_link::{Input, Mark, SYSTEM_CALLS};
use ptxkit_ptx::Diagnostic;
use ptxkit_ptx::ast::{Item, Linkage, Module, StateSpace};

use crate::Error;

/// clang's list of other files' kernels and variables that host code uses. The host's linker finds those, perhaps in
/// a shared library, where a device link would miss them.
const HOST_USES: &str = " __clang_gpu_used_external[";

const MATH_PREFIX: &str = "__nv_";

/// Reads the PTX that clang made of `source`. If it is `relocatable`, other files may define what it uses.
pub(crate) fn load(ptx: &Path, source: &Path, relocatable: bool) -> Result<Image<'static>, Error> {
    let text = String::from_utf8_lossy(&fs_err::read(ptx)?).into_owned();
    let lines = text.trim_start_matches('\u{feff}').split_inclusive('\n');
    let text: String = lines.filter(|line| !(line.starts_with(".global") && line.contains(HOST_USES))).collect();
    let failed = |problem| Error::DeviceCode { file: source.to_owned(), problem };
    if relocatable || !text.contains(&Mark::Marked.to_string()) {
        return image_of(&text, relocatable).map_err(failed);
    }
    // The repairs have left something for the linker to finish.
    let input = Input { name: &source.display().to_string(), bytes: text.as_bytes() };
    let linked = ptxkit_link::link(&[input], &ptxkit_link::Options::default()).map_err(|error| match error {
        ptxkit_link::Error::Undefined(symbols) => Vec::from_iter(symbols.iter().map(|it| explain(&it.name))).join("; "),
        other => other.to_string(),
    });
    linked.and_then(|linked| image_of(&linked, false)).map_err(failed)
}

pub(crate) fn image_of(text: &str, relocatable: bool) -> Result<Image<'static>, String> {
    let module = ptxkit_ptx::parse(text).map_err(|diagnostic| explain_syntax(&diagnostic, text))?;
    let missing = undefined_names(&module).filter(|name| !relocatable || name.starts_with(MATH_PREFIX));
    let problems: Vec<_> = missing.map(explain).collect();
    if !problems.is_empty() {
        return Err(problems.join("; "));
    }
    Ok(Image { kind: Kind::Ptx, arch: module.target.arch, isa: module.version, data: for_nvidia(text).into() })
}

pub(crate) fn explain_syntax(diagnostic: &Diagnostic, ptx: &str) -> String {
    format!("the PTX does not parse; is an `asm` statement wrong?\n{}", diagnostic.render("PTX", ptx))
}

/// NVIDIA's compiler refuses `\"` in a file name, and anything but ASCII even in a comment.
pub(crate) fn for_nvidia(ptx: &str) -> Vec<u8> {
    let mended = ptx.split_inclusive('\n').map(|line| match line.trim_start().starts_with(".file") {
        true => Cow::Owned(line.replace(r"\\", r"\134").replace(r#"\""#, r"\042")),
        false => Cow::Borrowed(line),
    });
    mended.collect::<String>().bytes().map(|byte| if byte.is_ascii() { byte } else { b'?' }).collect()
}

fn undefined_names(module: &Module) -> impl Iterator<Item = &str> {
    let mut seen: HashSet<&str> = SYSTEM_CALLS.into();
    // The linker declares the variables of a cycle before it defines them.
    seen.extend(module.items.iter().filter_map(|item| match item {
        Item::Variable(variable) if variable.linkage != Linkage::Extern => Some(variable.name.as_str()),
        _ => None,
    }));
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
    if let Some(function) = name.strip_prefix(MATH_PREFIX) {
        return format!("the device math function `{function}` is not supported yet");
    }
    format!("`{}` is not defined in this file; -rdc=true links device code across files", ptxkit_ptx::demangle(name))
}

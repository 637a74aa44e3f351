//! Recognises the objects and archives of whole programs, which hold PTX.

use std::path::Path;

use ptxkit_link::Input;
use ptxkit_target::Arch;

/// Whether `file` is a PTX object, or an archive of them.
pub(crate) fn holds_ptx(file: &Path) -> bool {
    architecture_of(file).is_some()
}

/// The newest architecture that the PTX in `file` was made for.
pub(crate) fn architecture_of(file: &Path) -> Option<Arch> {
    let bytes = std::fs::read(file).ok()?;
    let input = Input { name: "", bytes: &bytes };
    if input.is_archive() {
        return input.members().ok()?.iter().filter_map(|member| target_of(member.bytes)).max();
    }
    target_of(&bytes)
}

fn target_of(object: &[u8]) -> Option<Arch> {
    if (Input { name: "", bytes: object }).is_elf() {
        return None;
    }
    let text = String::from_utf8_lossy(object);
    let directive = text.lines().find_map(|line| line.trim_start().strip_prefix(".target"))?;
    directive.split([' ', '\t', ',']).find_map(|word| word.parse().ok())
}

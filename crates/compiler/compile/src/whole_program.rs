//! What only whole programs need: the C library, and the link that makes an image for the loader.

mod build_systems;
mod c_library;
mod image;

use std::path::Path;

use ptxkit_link::Input;
use ptxkit_target::Arch;

pub(crate) use self::build_systems::with_probes_spelled_out;
pub(crate) use self::c_library::CLibrary;
pub(crate) use self::image::ImageLink;
use crate::options::{Options, is_linkable};

/// The kernels that call `main` in our images, LLVM's and GCC's.
const ENTRY_POINTS: [&str; 3] = ["__ptxkit_main", "_start", "__main"];

/// What is linked without being named.
#[derive(Clone, Copy)]
pub(crate) struct Defaults {
    pub start: bool,
    pub library: bool,
}

impl Defaults {
    pub fn of(options: &Options) -> Self {
        let names_library = options.linker_words().any(|word| word == "-lc");
        Self {
            start: !options.has_any(&["-nostdlib", "-nostartfiles"]),
            library: names_library || !options.has_any(&["-nostdlib", "-nodefaultlibs", "-nolibc"]),
        }
    }

    pub fn any(self) -> bool {
        self.start || self.library
    }
}

/// Whether `run` should hand `file` to the loader as it is, having nothing to build.
pub fn is_image(file: &Path) -> bool {
    let name = file.to_string_lossy();
    if is_linkable(&name) || crate::options::language_of(file).is_some() {
        return false;
    }
    let Ok(bytes) = std::fs::read(file) else { return false };
    // GCC's linker writes several modules, with a NUL after each.
    let starts_program = |module: &str| {
        ptxkit_ptx::exported_names(module).is_some_and(|names| names.iter().any(|name| ENTRY_POINTS.contains(name)))
    };
    Input { name: &name, bytes: &bytes }.is_cubin() || String::from_utf8_lossy(&bytes).split('\0').any(starts_program)
}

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

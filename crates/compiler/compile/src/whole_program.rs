//! What only whole programs need: the C library, and the link that makes an image for the loader.

mod build_systems;
mod c_library;
mod image;

use std::path::Path;

use ptxkit_link::Input;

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

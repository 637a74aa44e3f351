//! Where clang, its libraries and ptxkit's own folders are, and how processes share those folders.
//!
//! This crate downloads nothing, because the CPU driver calls it from inside the user's program. `ptxkit setup` is
//! what fills the [`Store`].
#![forbid(unsafe_code)]

mod chosen;
mod clang;
mod conda;
mod detached;
mod folders;
mod lock;
mod logging;
mod parts;
mod store;
mod thrust;
mod unpacked;
mod version;

use std::io;
use std::ops::RangeInclusive;
use std::path::PathBuf;

pub use chosen::Chosen;
pub use clang::{Clang, on_path};
pub use conda::CondaEnvironment;
pub use detached::{DetachedBuild, DetachedError, piped};
pub use folders::{CacheFolder, cache_dir, data_dir};
pub use lock::{Lock, Stage, replace_link};
pub use logging::init_logging;
pub use parts::Libcxx;
pub use store::Store;
pub use thrust::Thrust;
pub use unpacked::Unpacked;
pub use version::ask_version;

/// The major versions of clang that ptxkit is tested with, and looks for. It takes a later one only when pointed at it.
pub const VERSIONS: RangeInclusive<u32> = 19..=22;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot tell where the {0} folder is; set HOME")]
    NoHome(&'static str),
    #[error("cannot use {} as the cache: {cause}", path.display())]
    UnfitCache { path: PathBuf, cause: io::Error },
    #[error("PTXKIT_CLANG is `{}`, which is not a program", .0.display())]
    BadClangVariable(PathBuf),
    #[error("{}, which `ptxkit setup` was pointed at, is gone; point it at another, or run `ptxkit setup --forget`", .0.display())]
    ChosenIsGone(PathBuf),
    #[error("cannot tell which version of clang {} is; it says `{answer}`", program.display())]
    NoVersion { program: PathBuf, answer: String },
    #[error("{0} is not installed; run `ptxkit setup`")]
    Missing(Component),
}

/// A part of the toolchain that comes in a package of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Component {
    Clang,
    Lld,
    /// LLVM's OpenMP runtime for the host.
    Libomp,
    /// LLVM's C++ library, for `-stdlib=libc++`.
    Libcxx,
}

impl Component {
    pub const ALL: [Self; 4] = [Self::Clang, Self::Lld, Self::Libomp, Self::Libcxx];

    /// The name of the file that shows where it is.
    pub fn file_name(self) -> &'static str {
        match self {
            Self::Clang => "clang",
            Self::Lld => "ld.lld",
            Self::Libomp => "libomp.so",
            Self::Libcxx => "libc++.so",
        }
    }
}

impl std::fmt::Display for Component {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(match self {
            Self::Clang => "clang",
            Self::Lld => "lld",
            Self::Libomp => "libomp",
            Self::Libcxx => "libc++",
        })
    }
}

/// A variable that is set but empty counts as unset.
fn variable(name: &str) -> Option<std::ffi::OsString> {
    std::env::var_os(name).filter(|value| !value.is_empty())
}

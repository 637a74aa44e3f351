use std::fs;
use std::path::{Path, PathBuf};

/// The folder into which `ptxkit setup` unpacks the packages of one version of LLVM, laid out as they would be under `/`.
///
/// It holds only what the system lacks, so any part of it may be absent.
#[derive(Clone, Debug)]
pub struct Unpacked {
    root: PathBuf,
    version: u32,
}

impl Unpacked {
    pub fn within(store: &Path, version: u32) -> Self {
        Self::at(store.join(format!("llvm-{version}")), version)
    }

    pub fn at(root: PathBuf, version: u32) -> Self {
        Self { root, version }
    }

    pub fn version(&self) -> u32 {
        self.version
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The folder that holds LLVM's `bin` and `lib`.
    pub fn llvm_prefix(&self) -> PathBuf {
        self.root.join(format!("usr/lib/llvm-{}", self.version))
    }

    /// The shared libraries that clang and lld need.
    pub fn library_dir(&self) -> PathBuf {
        self.root.join("usr/lib").join(multiarch())
    }

    /// GCC's C++ library and start-up files, which are here only if the system had no C++ headers.
    pub fn gcc_dir(&self) -> Option<PathBuf> {
        let versions = fs::read_dir(self.root.join("usr/lib/gcc").join(multiarch())).ok()?;
        versions.flatten().map(|version| version.path()).max()
    }
}

/// Debian's name for this machine's library folder.
fn multiarch() -> String {
    format!("{}-linux-gnu", std::env::consts::ARCH)
}

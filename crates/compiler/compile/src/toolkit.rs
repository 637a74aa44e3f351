//! A CUDA toolkit that `--cuda-path` names.

use std::path::{Path, PathBuf};

use crate::Error;

const LIBDEVICE: &str = "nvvm/libdevice/libdevice.10.bc";

pub(crate) struct Toolkit {
    pub root: PathBuf,
}

impl Toolkit {
    pub fn at(root: &Path) -> Result<Self, Error> {
        let toolkit = Self { root: std::path::absolute(root)? };
        // clang asks for these, and without one of them says only that it finds no toolkit.
        let needed = ["include/cuda_runtime.h", LIBDEVICE, "bin"];
        match needed.iter().find(|part| !root.join(part).exists()) {
            Some(part) => Err(toolkit.lacks(part)),
            None => Ok(toolkit),
        }
    }

    pub fn include_dirs(&self) -> impl Iterator<Item = PathBuf> {
        // CUDA 13 has moved Thrust and CUB to the second.
        ["include", "include/cccl"].into_iter().map(|folder| self.root.join(folder)).filter(|folder| folder.is_dir())
    }

    pub fn libdevice(&self) -> PathBuf {
        self.root.join(LIBDEVICE)
    }

    /// The shared runtime. Wheels have it only under its versioned name.
    pub fn runtime(&self) -> Result<PathBuf, Error> {
        let folders = ["lib64", "lib"].into_iter().filter_map(|folder| self.root.join(folder).read_dir().ok());
        let files =
            folders.flatten().flatten().filter(|file| file.file_name().to_string_lossy().starts_with("libcudart.so"));
        files.map(|file| file.path()).min().ok_or_else(|| self.lacks("libcudart.so in lib64 or lib"))
    }

    fn lacks(&self, part: &str) -> Error {
        Error::Usage(format!("--cuda-path={} is not a whole CUDA toolkit: it has no {part}", self.root.display()))
    }
}

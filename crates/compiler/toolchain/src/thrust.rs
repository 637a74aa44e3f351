use std::path::{Path, PathBuf};

use crate::{Error, data_dir};

/// The folder into which `ptxkit setup` puts CCCL: Thrust, CUB and libcu++. Only programs that include them need it.
#[derive(Clone, Debug)]
pub struct Thrust {
    root: PathBuf,
}

impl Thrust {
    pub fn in_data_dir() -> Result<Self, Error> {
        Ok(Self::at(data_dir()?.join("toolchain/cccl")))
    }

    pub fn at(root: PathBuf) -> Self {
        Self { root }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Where the headers are or would be.
    pub fn place_of_headers(&self) -> PathBuf {
        self.root.join("include")
    }

    /// Whether a folder holds the headers.
    pub fn is_in(folder: &Path) -> bool {
        ["thrust/version.h", "cub/version.cuh"].iter().all(|header| folder.join(header).is_file())
    }

    /// The folder for the include path, once the headers are there.
    pub fn include_dir(&self) -> Option<PathBuf> {
        Some(self.place_of_headers()).filter(|folder| Self::is_in(folder))
    }
}

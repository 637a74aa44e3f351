use std::path::{Path, PathBuf};

use crate::{Error, data_dir};

/// The folder into which `ptxkit setup` unpacks Thrust, CUB and libcu++. Only programs that include them need it.
#[derive(Clone, Debug)]
pub struct Thrust {
    root: PathBuf,
}

impl Thrust {
    pub fn in_data_dir() -> Result<Self, Error> {
        Ok(Self::at(data_dir()?.join("toolchain/thrust")))
    }

    pub fn at(root: PathBuf) -> Self {
        Self { root }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The folder for the include path, once the headers are there.
    pub fn include_dir(&self) -> Option<PathBuf> {
        let folder = self.root.join("usr/include");
        ["thrust/version.h", "cub/version.cuh"].iter().all(|header| folder.join(header).is_file()).then_some(folder)
    }
}

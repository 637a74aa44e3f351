use std::fs;
use std::path::{Path, PathBuf};

use crate::{Component, Error, data_dir};

/// The parts of the toolchain that the user has pointed `ptxkit setup` at: a folder with a link to each.
#[derive(Clone, Debug)]
pub struct Chosen {
    folder: PathBuf,
}

impl Chosen {
    pub fn in_data_dir() -> Result<Self, Error> {
        Ok(Self::at(data_dir()?.join("toolchain/chosen")))
    }

    pub fn at(folder: PathBuf) -> Self {
        Self { folder }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn link(&self, component: Component) -> PathBuf {
        self.folder.join(component.file_name())
    }

    /// A file that has gone is an error, since taking another in silence would change the programs that are built.
    pub fn file(&self, component: Component) -> Result<Option<PathBuf>, Error> {
        match fs::read_link(self.link(component)) {
            Ok(file) if !file.is_file() => Err(Error::ChosenIsGone(file)),
            link => Ok(link.ok()),
        }
    }
}

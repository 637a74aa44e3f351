use std::fs;
use std::path::{Path, PathBuf};

use crate::{Component, Error, Store};

/// The link by which ptxkit 0.1.0 remembered `--openmp`. It leads to a file beside libomp.
const BESIDE_LIBOMP: &str = "libomptarget-nvptx-sm_80.bc";

/// The parts of the toolchain that the user has pointed `ptxkit setup` at: a folder with a link to each.
#[derive(Clone, Debug)]
pub struct Chosen {
    folder: PathBuf,
}

impl Chosen {
    pub fn in_data_dir() -> Result<Self, Error> {
        Ok(Self::at(Store::folder()?.join("chosen")))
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
        let link = fs::read_link(self.link(component)).or_else(|absent| match component {
            Component::Libomp => {
                Ok(fs::read_link(self.folder.join(BESIDE_LIBOMP))?.with_file_name(component.file_name()))
            }
            _ => Err(absent),
        });
        match link {
            Ok(file) if !file.is_file() => Err(Error::ChosenIsGone(file)),
            link => Ok(link.ok()),
        }
    }
}

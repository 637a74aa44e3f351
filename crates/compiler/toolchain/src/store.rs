use std::path::PathBuf;

use crate::{Chosen, CondaEnvironment, Error, Unpacked, VERSIONS, data_dir};

/// All that `ptxkit setup` has fetched or been pointed at.
#[derive(Clone, Debug)]
pub struct Store {
    pub chosen: Chosen,
    pub conda: Option<CondaEnvironment>,
    /// The newest version first. An older one stays after an upgrade, since programs load libraries from it.
    pub unpacked: Vec<Unpacked>,
}

impl Store {
    pub fn in_data_dir() -> Result<Self, Error> {
        let folder = Self::folder()?;
        let unpacked = VERSIONS.rev().map(|version| Unpacked::within(&folder, version));
        Ok(Self {
            chosen: Chosen::in_data_dir()?,
            conda: Some(CondaEnvironment::within(&folder)).filter(|conda| conda.prefix().is_dir()),
            unpacked: unpacked.filter(|unpacked| unpacked.root().is_dir()).collect(),
        })
    }

    /// The user's choices alone, as if nothing had been fetched.
    pub fn without_fetched(&self) -> Self {
        Self { chosen: self.chosen.clone(), conda: None, unpacked: Vec::new() }
    }

    pub fn folder() -> Result<PathBuf, Error> {
        Ok(data_dir()?.join("toolchain"))
    }
}

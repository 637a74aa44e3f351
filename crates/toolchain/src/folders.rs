use std::fs::DirBuilder;
use std::os::unix::fs::DirBuilderExt;
use std::path::{self, PathBuf};

use crate::{Error, variable};

/// The folder for what can be rebuilt: `PTXKIT_CACHE`, else `ptxkit` in the user's cache folder.
///
/// It is created private to the user, since the code in it gets executed.
pub fn cache_dir() -> Result<PathBuf, Error> {
    let path = match variable("PTXKIT_CACHE") {
        Some(chosen) => chosen.into(),
        None => dirs::cache_dir().ok_or(Error::NoHome("cache"))?.join("ptxkit"),
    };
    let create = || {
        DirBuilder::new().recursive(true).mode(0o700).create(&path)?;
        path::absolute(&path)
    };
    create().map_err(|cause| Error::CreateFolder { path, cause })
}

/// The folder for the fetched toolchain and the runtime libraries. It may not exist yet.
pub fn data_dir() -> Result<PathBuf, Error> {
    Ok(dirs::data_dir().ok_or(Error::NoHome("data"))?.join("ptxkit"))
}

use std::fs::{self, DirBuilder};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{self, Path, PathBuf};

use rustix::fs::{Access, AtFlags, CWD, accessat};
use rustix::process::{getegid, geteuid};

use crate::{Error, variable};

/// The folder for what can be rebuilt. Only the user can write to it, since the code in it gets executed.
#[derive(Debug)]
pub struct CacheFolder {
    pub path: PathBuf,
    /// Why the proper folder is not used, if `path` is a stand-in among the temporary files.
    pub refusal: Option<Error>,
}

impl CacheFolder {
    /// `PTXKIT_CACHE`, else `ptxkit` in the user's cache folder.
    pub fn find() -> Result<Self, Error> {
        let proper = variable("PTXKIT_CACHE").map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("ptxkit")));
        let refusal = match proper.ok_or(Error::NoHome("cache")).and_then(|path| private_folder(&path)) {
            Ok(path) => return Ok(Self { path, refusal: None }),
            Err(refusal) => refusal,
        };
        // Anyone could have made this name, and a link would be theirs to redirect.
        let stand_in = std::env::temp_dir().join(format!("ptxkit-cache-{}", geteuid().as_raw()));
        match private_folder(&stand_in) {
            Ok(path) if !path.is_symlink() => Ok(Self { path, refusal: Some(refusal) }),
            _ => Err(refusal),
        }
    }
}

/// The path of the [`CacheFolder`].
pub fn cache_dir() -> Result<PathBuf, Error> {
    CacheFolder::find().map(|folder| folder.path)
}

/// The folder for the fetched toolchain and the runtime libraries. It may not exist yet.
pub fn data_dir() -> Result<PathBuf, Error> {
    Ok(dirs::data_dir().ok_or(Error::NoHome("data"))?.join("ptxkit"))
}

fn private_folder(path: &Path) -> Result<PathBuf, Error> {
    let prepare = || {
        DirBuilder::new().recursive(true).mode(0o700).create(path)?;
        let (folder, user) = (fs::metadata(path)?, geteuid().as_raw());
        // Many systems give each user a group of their own, with the same number, and let it write.
        let others = if folder.gid() == user && getegid().as_raw() == user { 0o002 } else { 0o022 };
        if folder.uid() != user {
            return Err(io::Error::other("it belongs to another user"));
        } else if folder.mode() & others != 0 {
            return Err(io::Error::other("other users can write to it"));
        }
        accessat(CWD, path, Access::WRITE_OK | Access::EXEC_OK, AtFlags::empty())?;
        path::absolute(path)
    };
    prepare().map_err(|cause| Error::UnfitCache { path: path.to_owned(), cause })
}

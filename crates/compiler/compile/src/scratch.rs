//! Temporary folders that do not pile up when ptxkit is killed.

use std::fs::File;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::Duration;

use tempfile::TempDir;

const PREFIX: &str = "ptxkit-scratch-";
/// The age from which an unlocked folder counts as abandoned. A younger one may be about to be locked.
const GRACE: Duration = Duration::from_secs(60);

/// A temporary folder. It is removed when it is dropped, or if its process is killed, when a later one is made.
pub struct Scratch {
    folder: TempDir,
    _lock: File,
}

impl Scratch {
    pub fn new() -> io::Result<Self> {
        let folder = tempfile::Builder::new().prefix(PREFIX).tempdir()?;
        let lock = File::open(folder.path())?;
        // Where folders cannot be locked, none can be told to be abandoned.
        if lock.try_lock().is_ok() {
            remove_abandoned(lock.metadata()?.uid());
        }
        Ok(Self { folder, _lock: lock })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

fn remove_abandoned(user: u32) {
    let entries = std::fs::read_dir(std::env::temp_dir()).into_iter().flatten().flatten();
    for entry in entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(PREFIX)) {
        let is_old = |status: &std::fs::Metadata| {
            status.modified().is_ok_and(|time| time.elapsed().is_ok_and(|age| age > GRACE))
        };
        if entry.metadata().is_ok_and(|status| status.is_dir() && status.uid() == user && is_old(&status))
            && File::open(entry.path()).is_ok_and(|folder| folder.try_lock().is_ok())
        {
            fs_err::remove_dir_all(entry.path()).unwrap_or_else(|reason| log::info!("{reason}"));
        }
    }
}

//! Lock, build, rename: how processes that share a folder make an entry of it once, and never see half of one.

use std::fs::TryLockError;
use std::io;
use std::path::{Path, PathBuf};

use fs_err as fs;

/// The sole right to change `PATH`, among all processes. It is a lock on the file `PATH.lock`, and ends when it is
/// dropped, or when the process ends or becomes another program.
pub struct Lock(pub(crate) fs::File);

/// Where an entry is built.
pub struct Stage {
    /// An empty folder, which is removed afterwards.
    pub work: PathBuf,
    /// The file or folder to make, inside `work`. It becomes the entry.
    pub product: PathBuf,
}

impl Lock {
    /// Waits until no other process has the lock.
    pub fn take(path: &Path) -> io::Result<Self> {
        let file = Self::open(path)?;
        file.file().lock()?;
        Ok(Self(file))
    }

    /// Gives `None` at once if another process has the lock.
    pub fn try_take(path: &Path) -> io::Result<Option<Self>> {
        let file = Self::open(path)?;
        match file.file().try_lock() {
            Ok(()) => Ok(Some(Self(file))),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }

    /// The file that is locked for `path`. It stays after the lock has ended.
    pub fn file_for(path: &Path) -> PathBuf {
        path.with_extension("lock")
    }

    /// Has `build` make a new `entry` beside the old one, and renames it into place. If `build` fails or the process
    /// is killed, the old entry stays as it was.
    pub fn replace<E: From<io::Error>>(
        &self,
        entry: &Path,
        build: impl FnOnce(&Stage) -> Result<(), E>,
    ) -> Result<(), E> {
        let work = entry.with_extension("partial");
        if work.exists() {
            fs::remove_dir_all(&work)?;
        }
        fs::create_dir_all(&work)?;
        let stage = Stage { product: work.join("product"), work };
        let outcome = build(&stage).and_then(|()| {
            // A rename cannot replace a folder that has files in it.
            if entry.is_dir() {
                fs::rename(entry, stage.work.join("replaced"))?;
            }
            Ok(fs::rename(&stage.product, entry)?)
        });
        fs::remove_dir_all(&stage.work)?;
        outcome
    }

    fn open(path: &Path) -> io::Result<fs::File> {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        fs::File::create(Self::file_for(path))
    }
}

/// Makes `link` a symbolic link to `target` in one step, whatever it was before. That needs no lock.
pub fn replace_link(target: &Path, link: &Path) -> io::Result<()> {
    let folder = link.parent().unwrap_or(link);
    fs::create_dir_all(folder)?;
    let staged = tempfile::Builder::new().make_in(folder, |staged| fs::os::unix::fs::symlink(target, staged))?;
    Ok(staged.persist(link)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names_in(folder: &Path) -> Vec<String> {
        let mut names = Vec::from_iter(fs::read_dir(folder).unwrap().map(|it| it.unwrap().file_name()));
        names.sort();
        names.into_iter().map(|name| name.into_string().unwrap()).collect()
    }

    #[test]
    fn a_lock_has_one_holder() {
        let folder = tempfile::tempdir().unwrap();
        let entry = folder.path().join("new/entry");
        let lock = Lock::take(&entry).unwrap();
        assert!(Lock::try_take(&entry).unwrap().is_none());
        assert!(Lock::try_take(&folder.path().join("new/other")).unwrap().is_some());
        drop(lock);
        Lock::take(&entry).unwrap();
    }

    #[test]
    fn only_a_build_that_succeeds_replaces_the_entry() {
        let folder = tempfile::tempdir().unwrap();
        let entry = folder.path().join("entry");
        fs::create_dir_all(entry.join("old")).unwrap();
        fs::create_dir_all(folder.path().join("entry.partial/product/left by a killed build")).unwrap();
        let lock = Lock::take(&entry).unwrap();
        let build = |stage: &Stage| fs::create_dir_all(stage.product.join("new"));

        lock.replace(&entry, |stage| build(stage).and(Err(io::Error::other("failed")))).unwrap_err();
        assert_eq!(names_in(&entry), ["old"]);
        lock.replace(&entry, build).unwrap();
        assert_eq!(names_in(&entry), ["new"]);
        assert_eq!(names_in(folder.path()), ["entry", "entry.lock"]);
    }

    #[test]
    fn a_link_is_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let link = folder.path().join("link");
        for target in ["first", "second"].map(Path::new) {
            replace_link(target, &link).unwrap();
            assert_eq!(fs::read_link(&link).unwrap(), target);
        }
        assert_eq!(names_in(folder.path()), ["link"]);
    }
}

//! The list of files that an entry of the cache was made from and consists of, which tells whether it is fresh.
//!
//! A line is `STAMP DIGEST PATH`, and holds while the file has either the same stamp or the same contents. A stamp
//! includes the time of the last change of status, which no program can set back, and saves reading the file.

use std::ffi::OsStr;
use std::fs::{File, Metadata};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use fs_err as fs;

/// The last line of a manifest that was written in full.
const END: &[u8] = b"end\n";
/// In place of a stamp or digest that is not to be trusted.
const NONE: &str = "-";
/// The coarsest file systems' clocks step by this much, and two changes within a step leave one stamp.
const CLOCK_STEP_SECONDS: i64 = 2;

/// Seconds and nanoseconds, by the file system's own clock, which may differ from this machine's.
type Time = (i64, i64);

pub(crate) struct Manifest {
    file: PathBuf,
    started: Time,
    lines: Vec<u8>,
    changes: Vec<(Time, PathBuf)>,
}

impl Manifest {
    pub fn is_fresh(file: &Path) -> bool {
        let text = std::fs::read(file).unwrap_or_default();
        text.strip_suffix(END).is_some_and(|lines| lines.split_inclusive(|&byte| byte == b'\n').all(holds))
    }

    /// Comes before the build. An empty manifest is never fresh, so an interrupted build is done again.
    pub fn begin(file: &Path) -> io::Result<Self> {
        fs::write(file, "")?;
        let started = changed_at(&fs::metadata(file)?);
        Ok(Self { file: file.to_owned(), started, lines: Vec::new(), changes: Vec::new() })
    }

    /// A file that the build read, of which only the contents matter.
    pub fn add_input(&mut self, path: &Path) -> io::Result<()> {
        let file = fs::File::open(path)?;
        let (digest, status) = (digest_of(file.file())?, file.metadata()?);
        let has_settled = changed_at(&status).0 + CLOCK_STEP_SECONDS < self.started.0;
        self.changes.push((changed_at(&status), path.to_owned()));
        self.add(&if has_settled { stamp_of(Some(&status)) } else { NONE.to_owned() }, &digest, path);
        Ok(())
    }

    /// A file or folder that must stay untouched, or stay absent.
    pub fn add_untouched(&mut self, path: &Path) {
        let status = open(path).map(|(_, status)| status);
        self.changes.extend(status.iter().map(|status| (changed_at(status), path.to_owned())));
        self.add(&stamp_of(status.as_ref()), NONE, path);
    }

    /// A file that the build wrote. It is read in full each time, so that any damage is noticed.
    pub fn add_product(&mut self, path: &Path) -> io::Result<()> {
        self.add(NONE, &digest_of(fs::File::open(path)?.file())?, path);
        Ok(())
    }

    /// Fails if there is no telling which version of a file the build read.
    pub fn finish(self) -> io::Result<()> {
        fs::write(&self.file, "\n")?;
        let now = changed_at(&fs::metadata(&self.file)?);
        match self.changes.iter().find(|(time, _)| self.started < *time && *time <= now) {
            Some((_, path)) => Err(io::Error::other(format!("{} changed during the build", path.display()))),
            None => fs::write(&self.file, [&self.lines, END].concat()),
        }
    }

    fn add(&mut self, stamp: &str, digest: &str, path: &Path) {
        self.lines.extend([format!("{stamp} {digest} ").as_bytes(), path.as_os_str().as_bytes(), b"\n"].concat());
    }
}

fn holds(line: &[u8]) -> bool {
    let fields: Vec<_> = line[..line.len() - 1].splitn(3, |&byte| byte == b' ').collect();
    let [stamp, digest, path] = fields[..] else { return false };
    let path = Path::new(OsStr::from_bytes(path));
    let (file, status) = open(path).unzip();
    let is_same = stamp == stamp_of(status.as_ref()).as_bytes()
        || digest != NONE.as_bytes()
            && file.is_some_and(|file| digest_of(&file).is_ok_and(|now| now.as_bytes() == digest));
    if !is_same {
        log::info!("{} has changed", path.display());
    }
    is_same
}

/// Over NFS, only opening a file makes sure that its status is current.
fn open(path: &Path) -> Option<(File, Metadata)> {
    let file = File::open(path).ok()?;
    file.metadata().ok().map(|status| (file, status))
}

fn stamp_of(status: Option<&Metadata>) -> String {
    let Some(status) = status else { return "absent".to_owned() };
    let (seconds, nanoseconds) = changed_at(status);
    format!("{}:{}:{}:{seconds}.{nanoseconds}", status.ino(), status.len(), status.mtime())
}

fn digest_of(file: &File) -> io::Result<String> {
    Ok(blake3::Hasher::new().update_reader(file)?.finalize().to_string())
}

fn changed_at(status: &Metadata) -> Time {
    (status.ctime(), status.ctime_nsec())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_settled_input_is_fresh_until_its_contents_change() {
        let folder = tempfile::tempdir().unwrap();
        let [file, input] = ["manifest", "in put"].map(|name| folder.path().join(name));
        fs::write(&input, "old").unwrap();
        let modified = input.metadata().unwrap().modified().unwrap();
        let mut manifest = Manifest::begin(&file).unwrap();
        manifest.started.0 += 100;
        manifest.add_input(&input).unwrap();
        manifest.finish().unwrap();
        assert!(!fs::read_to_string(&file).unwrap().starts_with(NONE));

        // Longer than a tick of the kernel's clock.
        std::thread::sleep(std::time::Duration::from_millis(20));
        for (text, is_fresh) in [("new", false), ("old", true)] {
            fs::write(&input, text).unwrap();
            File::open(&input).unwrap().set_modified(modified).unwrap();
            assert_eq!(Manifest::is_fresh(&file), is_fresh, "{text}");
        }
    }

    #[test]
    fn an_input_that_changes_during_the_build_leaves_the_entry_stale() {
        let folder = tempfile::tempdir().unwrap();
        let [file, input] = ["manifest", "input"].map(|name| folder.path().join(name));
        let mut manifest = Manifest::begin(&file).unwrap();
        manifest.started.0 -= 1;
        fs::write(&input, "").unwrap();
        manifest.add_input(&input).unwrap();
        assert!(manifest.finish().unwrap_err().to_string().ends_with("input changed during the build"));
        assert!(!Manifest::is_fresh(&file));
    }
}

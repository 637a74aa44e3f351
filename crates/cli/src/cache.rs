//! `ptxkit cache`, and the bound on the cache's size.
//!
//! An entry is all that is named `KIND/KEY` or `KIND/KEY.*`. Nothing else is ever removed, since `PTXKIT_CACHE` may
//! name a folder that has other uses.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Result, anyhow};
use bytesize::ByteSize;
use clap::{Args, Subcommand};
use fs_err as fs;
use ptxkit_toolchain::{CacheFolder, Lock};
use walkdir::WalkDir;

use crate::report::report;

const DEFAULT_LIMIT: ByteSize = ByteSize::gib(2);
const KEY_DIGITS: usize = 32;
/// Its time says when the bound was last enforced.
const STAMP: &str = "ptxkit-trimmed";
const TRIM_INTERVAL: Duration = Duration::from_secs(10 * 60);

/// Each kind, and how long an entry must have been idle to go. A build uses a library without holding its lock, and
/// file systems note a read only once a day.
const KINDS: [(&str, Duration); 7] = [
    ("programs", Duration::ZERO),
    ("headers", Duration::ZERO),
    ("kernels", Duration::ZERO),
    ("libc", TWO_DAYS),
    ("math", TWO_DAYS),
    ("openmp", TWO_DAYS),
    ("clang", Duration::ZERO),
];
const TWO_DAYS: Duration = Duration::from_secs(2 * 24 * 60 * 60);

#[derive(Args)]
#[command(
    after_help = "The entries that were used longest ago go once the cache is over PTXKIT_CACHE_LIMIT [default: 2GiB]."
)]
pub struct Arguments {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Subcommand)]
enum Action {
    /// Print the folder, and what each kind of entry takes (the default)
    Size,
    /// Remove every entry that is not being built. Programs that `cc` built do not need the cache
    Clear,
}

struct Entry {
    kind: &'static str,
    /// With no extension.
    stem: PathBuf,
    paths: Vec<PathBuf>,
    bytes: u64,
    idle: Duration,
    grace: Duration,
}

pub fn main(arguments: Arguments) -> Result<()> {
    let (folder, mut out) = (folder()?, io::stdout());
    let entries = entries(&folder);
    if let Some(Action::Clear) = arguments.action {
        let freed = entries.iter().map(Entry::remove).sum::<io::Result<u64>>()?;
        return Ok(writeln!(out, "removed {} from {}", ByteSize(freed), folder.display())?);
    }
    writeln!(out, "{}", folder.display())?;
    for group in entries.chunk_by(|a, b| a.kind == b.kind) {
        writeln!(out, "{:<10}{:>6}{:>12}", group[0].kind, group.len(), size_of_all(group).to_string())?;
    }
    Ok(writeln!(out, "{:<10}{:>6}{:>12} of {}", "total", entries.len(), size_of_all(&entries).to_string(), limit()?)?)
}

/// The cache, with a warning if it is a stand-in.
pub fn folder() -> Result<PathBuf> {
    let CacheFolder { path, refusal } = CacheFolder::find()?;
    if let Some(refusal) = refusal {
        report(format_args!("ptxkit: warning: {refusal}; using {}", path.display()));
    }
    Ok(path)
}

pub fn size(folder: &Path) -> ByteSize {
    size_of_all(&entries(folder))
}

pub fn limit() -> Result<ByteSize> {
    match std::env::var("PTXKIT_CACHE_LIMIT").unwrap_or_default().as_str() {
        "" => Ok(DEFAULT_LIMIT),
        text => text.parse().map_err(|_| anyhow!("PTXKIT_CACHE_LIMIT is `{text}`; it takes a size, such as 500MB")),
    }
}

/// Enforces the bound, unless that has been done lately. Only a bad limit is an error.
pub fn trim(folder: &Path) -> Result<()> {
    let (limit, stamp) = (limit()?.0, folder.join(STAMP));
    if stamp.metadata().and_then(|file| file.modified()).is_ok_and(|time| age(time) < TRIM_INTERVAL) {
        return Ok(());
    }
    fs::write(stamp, "").unwrap_or_else(|reason| log::warn!("{reason}"));
    let mut entries = entries(folder);
    let mut total = size_of_all(&entries).0;
    entries.retain(|entry| entry.idle >= entry.grace);
    entries.sort_by_key(|entry| entry.idle);
    while let Some(entry) = entries.pop().filter(|_| total > limit) {
        total -= entry.remove().inspect_err(|reason| log::warn!("{reason}")).unwrap_or(0);
    }
    Ok(())
}

fn entries(folder: &Path) -> Vec<Entry> {
    let mut all = Vec::new();
    for (kind, grace) in KINDS {
        let mut by_key: BTreeMap<String, Vec<PathBuf>> = BTreeMap::new();
        for path in fs::read_dir(folder.join(kind)).into_iter().flatten().flatten().map(|entry| entry.path()) {
            let key = path.file_prefix().unwrap_or_default().to_string_lossy().into_owned();
            if key.len() == KEY_DIGITS && key.bytes().all(|digit| digit.is_ascii_hexdigit()) {
                by_key.entry(key).or_default().push(path);
            }
        }
        all.extend(by_key.into_iter().map(|(key, paths)| {
            let statuses = paths.iter().flat_map(WalkDir::new).flatten().filter_map(|file| file.metadata().ok());
            let files: Vec<_> = statuses.filter(|status| status.is_file()).collect();
            let uses = files.iter().flat_map(|file| [file.accessed(), file.modified()]).flatten();
            let (bytes, idle) = (files.iter().map(|file| file.len()).sum(), uses.max().map_or(Duration::MAX, age));
            Entry { kind, stem: folder.join(kind).join(key), paths, bytes, idle, grace }
        }));
    }
    all
}

fn size_of_all(entries: &[Entry]) -> ByteSize {
    ByteSize(entries.iter().map(|entry| entry.bytes).sum())
}

fn age(time: SystemTime) -> Duration {
    time.elapsed().unwrap_or_default()
}

impl Entry {
    /// Gives the bytes that are freed: none, if another process is building or starting the entry.
    fn remove(&self) -> io::Result<u64> {
        let places = [Lock::file_for(&self.stem), Lock::file_for(&self.stem.join(self.kind))];
        let locks: Vec<_> = places.iter().flat_map(|place| File::options().write(true).open(place)).collect();
        if locks.iter().any(|lock| lock.try_lock().is_err()) {
            return Ok(0);
        }
        for path in &self.paths {
            match if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) } {
                Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
                _ => {}
            }
        }
        Ok(self.bytes)
    }
}

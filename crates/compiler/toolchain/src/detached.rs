//! Builds a file of the cache with a command that may outlast this process.
//!
//! Nothing of ours may be left to finish the entry, so a shell holds the [`Lock`], appends a checksum and renames the
//! file. It uses only what POSIX promises, hence `cksum`.

use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use fs_err as fs;

use crate::Lock;

const SCRIPT: &str = r#"
    ulimit -t "$1" 2>/dev/null; entry=$2 partial=$3 lock=$4; shift 4
    "$@" -o "$partial" && sum=$(cksum <"$partial") && printf %32s "$sum" >>"$partial" &&
        mv -f "$partial" "$entry" || rm -f "$partial"
    rm -f "$lock"
"#;
/// The width to which [`SCRIPT`] pads the checksum and length.
const TRAILER_BYTES: usize = 32;

/// A command that reads its standard input, and writes the file that a last flag `-o` names.
pub struct DetachedBuild<'a> {
    /// What the log calls the command.
    pub name: &'a str,
    pub command: &'a Command,
    pub input: &'a [u8],
    /// The CPU time after which each of its processes is killed.
    pub cpu_seconds: usize,
}

#[derive(Debug, thiserror::Error)]
pub enum DetachedError {
    #[error(transparent)]
    Io(#[from] io::Error),
    /// Holds what the command wrote to its standard error.
    #[error("{0}")]
    Failed(String),
}

impl DetachedBuild<'_> {
    /// Makes `entry` [intact](Self::is_intact). Of the processes that ask at once, one builds and the others wait.
    pub fn make(&self, entry: &Path) -> Result<(), DetachedError> {
        let folder = entry.parent().unwrap_or(entry);
        // On a file system without locks, all of them build.
        let lock = Lock::take(entry).ok();
        if Self::is_intact(entry) {
            let _ = fs::remove_file(Lock::file_for(entry));
            return Ok(());
        }
        // Named so that it counts as part of the entry, should it be left behind.
        let prefix = entry.with_extension("partial-").file_name().unwrap_or_default().to_owned();
        let partial = tempfile::Builder::new().prefix(&prefix).tempfile_in(folder)?.into_temp_path();
        // Files and not pipes, which would break if this process exits first.
        let (mut input, mut messages) = (tempfile::tempfile_in(folder)?, tempfile::tempfile_in(folder)?);
        input.write_all(self.input)?;
        input.rewind()?;

        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", SCRIPT, "sh", &self.cpu_seconds.to_string()]);
        shell.arg(entry).arg(&partial).arg(Lock::file_for(entry));
        shell.arg(self.command.get_program()).args(self.command.get_args());
        shell.envs(self.command.get_envs().filter_map(|(name, value)| Some((name, value?))));
        // The shell shares the lock by having its file as standard output.
        let shared_lock = lock.as_ref().map(|lock| lock.0.file().try_clone()).transpose()?;
        shell.stdin(input).stdout(shared_lock.map_or_else(Stdio::null, Stdio::from)).stderr(messages.try_clone()?);
        log::info!("running {} for {}", self.name, entry.display());
        // A program that reaps its own children leaves no status to be had, so the file is what tells success.
        let _ = shell.spawn()?.wait();
        // A child that the program has forked meanwhile would keep the lock alive.
        let _ = lock.map(|lock| lock.0.file().unlock());
        if Self::is_intact(entry) {
            return Ok(());
        }
        let mut text = String::new();
        messages.rewind()?;
        messages.read_to_string(&mut text)?;
        Err(DetachedError::Failed(text))
    }

    /// Whether `entry` exists, and is what a build wrote.
    pub fn is_intact(entry: &Path) -> bool {
        let bytes = fs::read(entry).unwrap_or_default();
        bytes.split_last_chunk::<TRAILER_BYTES>().is_some_and(|(contents, trailer)| {
            let expected = [cksum(contents).to_string(), contents.len().to_string()];
            String::from_utf8_lossy(trailer).split_whitespace().eq(expected)
        })
    }
}

/// A command that pipes one's output into another. Both get the first one's variables, and the second any further flags.
pub fn piped(first: &Command, second: &Command) -> Command {
    let words = Vec::from_iter([first.get_program()].into_iter().chain(first.get_args()));
    // The script names the words by their numbers, so that none of them is parsed.
    let numbers = String::from_iter((1..=words.len()).map(|number| format!(r#""${{{number}}}" "#)));
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", &format!(r#"{numbers}| {{ shift {}; exec "$@"; }}"#, words.len()), "sh"]);
    shell.args(words).arg(second.get_program()).args(second.get_args());
    shell.envs(first.get_envs().filter_map(|(name, value)| Some((name, value?))));
    shell
}

/// The CRC of POSIX's `cksum`, which covers the bytes and then their count.
fn cksum(bytes: &[u8]) -> u32 {
    const POLYNOMIAL: u32 = 0x04c1_1db7;
    let shift = |crc: u32, _| (crc << 1) ^ ((crc >> 31) * POLYNOMIAL);
    let table: [u32; 256] = std::array::from_fn(|byte| (0..8).fold((byte as u32) << 24, shift));
    let count = bytes.len().to_le_bytes();
    let count = &count[..count.len() - bytes.len().leading_zeros() as usize / 8];
    !bytes.iter().chain(count).fold(0, |crc, &byte| (crc << 8) ^ table[usize::from((crc >> 24) as u8 ^ byte)])
}

#[cfg(test)]
mod tests {
    use super::*;

    /// In `script`, `$0` is a file beside the entry and `$2` is the output.
    fn make(entry: &Path, script: &str, input: &[u8]) -> Result<(), DetachedError> {
        let mut command = Command::new("sh");
        command.args(["-c", script]).arg(entry.with_file_name("runs"));
        DetachedBuild { name: "sh", command: &command, input, cpu_seconds: 1 }.make(entry)
    }

    #[test]
    fn any_damage_is_noticed_and_mended() {
        let folder = tempfile::tempdir().unwrap();
        let entry = folder.path().join("entry.so");
        for length in [0, 1, 255, 256, 70_000] {
            let input = Vec::from_iter((0..length).map(|at: u32| (at * 7) as u8));
            make(&entry, r#"cat >"$2""#, &input).unwrap();
            let mut bytes = fs::read(&entry).unwrap();
            assert!(DetachedBuild::is_intact(&entry) && bytes.starts_with(&input), "{length}");
            bytes[input.len() / 2] ^= 1;
            for damaged in [&bytes[..bytes.len() - 1], &[], &bytes] {
                fs::write(&entry, damaged).unwrap();
                assert!(!DetachedBuild::is_intact(&entry), "{length}");
            }
        }
    }

    #[test]
    fn the_words_of_a_pipe_stay_text() {
        let (words, mut first, mut second) =
            (["a  b", "$HOME", "\"; exit", "*"].repeat(3), Command::new("printf"), Command::new("tr"));
        first.arg("%s,").args(&words);
        second.arg("a");
        let output = piped(&first, &second).arg("|").output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stdout), (words.join(",") + ",").replace('a', "|"));
    }

    #[test]
    fn of_those_who_ask_at_once_one_builds() {
        let folder = tempfile::tempdir().unwrap();
        let build = || make(&folder.path().join("entry.so"), r#"echo run >>"$0"; sleep 0.2; cat >"$2""#, b"x").unwrap();
        std::thread::scope(|scope| (0..4).for_each(|_| _ = scope.spawn(build)));
        assert_eq!(fs::read_to_string(folder.path().join("runs")).unwrap(), "run\n");
    }

    #[test]
    fn a_command_that_never_ends_is_stopped_and_leaves_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let endless = r#"ulimit -c 0; echo started >&2; echo half >"$2"; while :; do :; done"#;
        let error = make(&folder.path().join("entry.so"), endless, b"").unwrap_err();
        assert!(matches!(&error, DetachedError::Failed(said) if said.starts_with("started")), "{error}");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    }
}

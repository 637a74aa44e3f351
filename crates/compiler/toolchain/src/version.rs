//! A clang's major version, without starting it where that can be avoided.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::{Error, cache_dir};

/// The version that an installation's own layout gives. The program is `clang-N` or lies in `llvm-N/bin`, and clang N's
/// headers are where such a program looks for them. `program` has no links in it.
pub(crate) fn shown_by_layout(program: &Path) -> Option<u32> {
    let prefix = program.ancestors().nth(2)?;
    let number = |path: &Path, stem| path.file_name()?.to_str()?.strip_prefix(stem)?.parse::<u32>().ok();
    let version = number(program, "clang-").or_else(|| number(prefix, "llvm-"))?;
    prefix.join(format!("lib/clang/{version}/include")).is_dir().then_some(version)
}

/// Asks `clang`, which may be a wrapper. The cache keeps the answer for as long as `identity` stays the same.
pub(crate) fn asked_once(clang: Command, identity: &str) -> Result<u32, Error> {
    let key = blake3::hash(format!("version {identity}").as_bytes()).to_hex();
    let entry = cache_dir().ok().map(|cache| cache.join("clang").join(&key[..32]));
    if let Some(known) = entry.as_ref().and_then(|entry| fs::read_to_string(entry).ok()?.parse().ok()) {
        return Ok(known);
    }
    let version = ask_version(clang)?;
    if let Some(Err(reason)) = entry.map(|entry| remember(&entry, version)) {
        log::warn!("the next build will ask clang for its version again: {reason}");
    }
    Ok(version)
}

/// The major version that `clang --version` reports.
pub fn ask_version(mut clang: Command) -> Result<u32, Error> {
    let program = PathBuf::from(clang.get_program());
    let answer = match clang.arg("--version").stdin(Stdio::null()).output() {
        Ok(output) => String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned(),
        Err(cause) => cause.to_string(),
    };
    let version = answer.split_once("clang version ").and_then(|(_, rest)| rest.split('.').next()?.parse().ok());
    version.ok_or_else(|| Error::NoVersion { program, answer: answer.lines().next().unwrap_or_default().to_owned() })
}

fn remember(entry: &Path, version: u32) -> std::io::Result<()> {
    let folder = entry.with_file_name("");
    fs::create_dir_all(&folder)?;
    let mut staged = tempfile::NamedTempFile::new_in(folder)?;
    write!(staged, "{version}")?;
    staged.persist(entry)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_gives_the_version_only_with_that_versions_headers() {
        let folder = tempfile::tempdir().unwrap();
        let shown = |program| shown_by_layout(&folder.path().join(program));
        for headers in ["module/lib/clang/21/include", "llvm-20/lib/clang/20/include"] {
            fs::create_dir_all(folder.path().join(headers)).unwrap();
        }
        assert_eq!([shown("module/bin/clang-21"), shown("llvm-20/bin/clang")], [Some(21), Some(20)]);
        assert_eq!([shown("module/bin/clang-19"), shown("module/bin/clang")], [None, None]);
    }
}

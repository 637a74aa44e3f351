//! Compiles an OpenMP source whose directives need amending, or whose variables clang loses.
//!
//! clang reads an amended copy in place of each such file, under the file's own name. The flags for that go into a
//! response file, which the host's pass is given too.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use fs_err as fs;
use ptxkit_repair::openmp::{Amendment, Trial, amendments};

use crate::Error;
use crate::invocation::{Invocation, report};
use crate::pipeline::read_text;

/// The flag for each compile of the source. It names a response file that [`compile`] writes.
pub(crate) fn flag(preprocessed: &Path) -> OsString {
    OsString::from_iter(["@".into(), flags_file(preprocessed).into_os_string()])
}

fn flags_file(preprocessed: &Path) -> PathBuf {
    preprocessed.with_extension("amendments")
}

/// Runs the device's front end, which writes `ir`, and again for as long as that shows more to amend.
pub(crate) fn compile(command: &Invocation, preprocessed: &Path, ir: &Path, task: &str) -> Result<(), Error> {
    let (source, mut errors, mut first_ir) = (read_text(preprocessed)?, String::new(), String::new());
    let (mut applied, mut kept) = (amendments(&source, &Trial::default()), BTreeSet::new());
    loop {
        let file = flags_file(preprocessed);
        let flags = [write_copies(&applied, &file)?, flags_to_keep(&kept)].concat();
        fs::write(&file, flags.iter().flat_map(|flag| quoted(flag)).collect::<Vec<_>>())?;
        let mut output = command.held(task)?;
        if !output.status.success() {
            errors += &ptxkit_dialect::without_colours(&String::from_utf8_lossy(&output.stderr));
        } else if first_ir.is_empty() {
            first_ir = read_text(ir)?;
        }
        // What is known only grows, and a source has only so many directives.
        let needed = amendments(&source, &Trial { errors: &errors, ir: &first_ir });
        let lost = lost_variables(&errors);
        if needed != applied || lost != kept {
            (applied, kept) = (needed, lost);
            continue;
        }
        for Amendment { file, line, warning, .. } in applied.iter().filter(|_| output.status.success()) {
            output
                .stderr
                .extend(warning.iter().flat_map(|it| format!("ptxkit: warning: {file}:{line}: {it}\n").into_bytes()));
        }
        return report(&output, task);
    }
}

/// The symbols whose offloading entries clang has lost. `ptxkit/kept_variables.h` says why.
fn lost_variables(errors: &str) -> BTreeSet<String> {
    let symbol = |line: &str| {
        let (_, rest) = line.split_once("entry for declare target variable ")?;
        let (name, _) = rest.split_once(" is incorrect: the address is invalid")?;
        (!name.contains(['"', '\\'])).then(|| name.to_owned())
    };
    errors.lines().filter_map(symbol).collect()
}

fn flags_to_keep(symbols: &BTreeSet<String>) -> Vec<Vec<u8>> {
    let list =
        String::from_iter(symbols.iter().enumerate().map(|(at, name)| format!("__PTXKIT_KEEP({at}, \"{name}\")")));
    let flags = [&format!("-D__PTXKIT_KEPT={list}"), "-include", "ptxkit/kept_variables.h", "-ferror-limit=0"];
    flags.iter().filter(|_| !symbols.is_empty()).map(|flag| flag.as_bytes().to_vec()).collect()
}

/// A line of a response file.
fn quoted(flag: &[u8]) -> impl Iterator<Item = u8> {
    flag.iter().flat_map(|&byte| [b'\\', byte]).chain([b'\n'])
}

/// Writes the copies beside `flags`, and returns the flags that put them in place.
fn write_copies(amendments: &[Amendment], flags: &Path) -> Result<Vec<Vec<u8>>, Error> {
    let mut by_file = BTreeMap::<_, Vec<_>>::new();
    // clang's flag has a semicolon between the two names.
    for amendment in amendments.iter().filter(|it| !it.file.contains(';')) {
        by_file.entry(&amendment.file).or_default().push(amendment);
    }
    let mut words = Vec::new();
    for (number, (file, amendments)) in by_file.into_iter().enumerate() {
        // A `#line` may name a file that is not there. What then stays wrong is refused later.
        let Ok(original) = fs::read(file) else { continue };
        let copy = flags.with_extension(format!("amended.{number}"));
        fs::write(&copy, amended(&original, &amendments))?;
        let pair = [file.as_bytes(), b";", copy.as_os_str().as_bytes()].concat();
        words.extend([b"-Xclang".into(), b"-remap-file".into(), b"-Xclang".into(), pair]);
    }
    Ok(words)
}

/// Every line keeps its number. A directive that comes from a macro or an attribute is left as it is.
fn amended(original: &[u8], amendments: &[&Amendment]) -> Vec<u8> {
    let mut lines = Vec::from_iter(original.split(|&byte| byte == b'\n'));
    for amendment in amendments {
        let Some(rest) = lines.get_mut((amendment.line as usize).saturating_sub(1)..) else { continue };
        let length = 1 + rest.iter().take_while(|line| line.trim_ascii_end().ends_with(b"\\")).count();
        let Some(directive) = rest.get_mut(..length) else { continue };
        let text = String::from_utf8_lossy(&directive.concat()).into_owned();
        let is_pragma = text.trim_start().strip_prefix('#').is_some_and(|rest| rest.trim_start().starts_with("pragma"));
        // A comment that goes on into later lines would lose its start.
        if is_pragma && text.rfind("/*") <= text.rfind("*/") {
            directive.fill(b"");
            directive[0] = amendment.text.as_bytes();
        }
    }
    lines.join(&b'\n')
}

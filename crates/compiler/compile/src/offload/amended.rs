//! Compiles an OpenMP source whose directives need amending.
//!
//! clang reads an amended copy in place of each such file, under the file's own name. The flags for that go into a
//! response file, which the host's pass is given too.

use std::collections::BTreeMap;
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
    let mut applied = amendments(&source, &Trial::default());
    loop {
        write_copies(&applied, &flags_file(preprocessed))?;
        let mut output = command.held(task)?;
        if !output.status.success() {
            errors += &ptxkit_dialect::without_colours(&String::from_utf8_lossy(&output.stderr));
        } else if first_ir.is_empty() {
            first_ir = read_text(ir)?;
        }
        // What is known only grows, and a source has only so many directives.
        let needed = amendments(&source, &Trial { errors: &errors, ir: &first_ir });
        if needed != applied {
            applied = needed;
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

fn write_copies(amendments: &[Amendment], flags: &Path) -> Result<(), Error> {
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
        words.extend(b"-Xclang -remap-file -Xclang ");
        let pair = [file.as_bytes(), b";", copy.as_os_str().as_bytes()].concat();
        words.extend(pair.into_iter().flat_map(|byte| [b'\\', byte]).chain([b'\n']));
    }
    Ok(fs::write(flags, words)?)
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

//! Messages for the user.

use std::fmt::Display;
use std::io::{self, Write};

/// Writes a line to stderr. Unlike `eprintln!` it does not panic at a closed pipe, so the exit status stays true.
pub fn report(line: impl Display) {
    // There is nowhere left to report a failure to print.
    let _ = writeln!(io::stderr(), "{line}");
}

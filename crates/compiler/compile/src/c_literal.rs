//! Data in the C sources that ptxkit generates.

use std::fmt::Write;

/// Spells `bytes` as a string literal of C.
pub(crate) fn c_string(bytes: &[u8]) -> String {
    let mut literal = String::from('"');
    for &byte in bytes {
        // Writing to a string cannot fail.
        let _ = match byte {
            b' '..=b'~' if !b"\"\\?".contains(&byte) => literal.write_char(byte.into()),
            _ => write!(literal, "\\{byte:03o}"),
        };
    }
    literal + "\""
}

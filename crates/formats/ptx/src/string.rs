//! String literals, which have C's escapes.

use std::fmt;

/// The value of a literal, given with its quotes. An unknown escape stands for itself, as in a Windows path.
pub(crate) fn unquote(literal: &str) -> String {
    let mut bytes = literal.as_bytes()[1..literal.len() - 1].iter().copied().peekable();
    let mut value = Vec::with_capacity(literal.len());
    while let Some(byte) = bytes.next() {
        if byte != b'\\' {
            value.push(byte);
            continue;
        }
        match bytes.next() {
            Some(first @ b'0'..=b'7') => {
                let rest = std::iter::from_fn(|| bytes.next_if(|digit| matches!(digit, b'0'..=b'7'))).take(2);
                value.push(rest.fold(first - b'0', |code, digit| (code << 3) | (digit - b'0')));
            }
            Some(b'b') => value.push(0x08),
            Some(b'f') => value.push(0x0c),
            Some(b'n') => value.push(b'\n'),
            Some(b'r') => value.push(b'\r'),
            Some(b't') => value.push(b'\t'),
            Some(plain @ (b'\\' | b'"' | b'\'')) => value.push(plain),
            unknown => value.extend([b'\\'].into_iter().chain(unknown)),
        }
    }
    String::from_utf8_lossy(&value).into_owned()
}

/// Prints as a literal, in ASCII because ptxas reads nothing else.
pub(crate) struct Quoted<'a>(pub &'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("\"")?;
        for byte in self.0.bytes() {
            match byte {
                b' '..=b'~' if byte != b'"' && byte != b'\\' => write!(f, "{}", char::from(byte))?,
                _ => write!(f, "\\{byte:03o}")?,
            }
        }
        f.write_str("\"")
    }
}

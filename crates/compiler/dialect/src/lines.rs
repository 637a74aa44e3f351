//! Finds the user's lines in preprocessed text, by its line markers.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::diagnostic::Diagnostic;

/// Each file's lines. One may come several times: a header can be included again, and a `_Pragma` splits its line.
pub struct Lines(FxHashMap<String, Vec<(usize, Range<usize>)>>);

/// `# 12 "file" 3`, or `#line 12`, which keeps the file.
pub struct Marker<'a> {
    pub line: usize,
    file: Option<&'a [u8]>,
}

impl Lines {
    pub fn of(text: &[u8]) -> Self {
        let mut files = FxHashMap::<String, Vec<_>>::default();
        let (mut lines, mut number, mut start) = (files.entry(String::new()).or_default(), 1, 0);
        for line in text.split_inclusive(|&byte| byte == b'\n') {
            match Marker::parse(line) {
                Some(marker) => {
                    number = marker.line;
                    if let Some(file) = marker.file {
                        lines = files.entry(unescaped(file)).or_default();
                    }
                }
                None => {
                    lines.push((number, start..start + line.len()));
                    number += 1;
                }
            }
            start += line.len();
        }
        Self(files)
    }

    /// The places that a diagnostic may mean.
    pub fn offsets(&self, &Diagnostic { file, line, column, .. }: &Diagnostic<'_>) -> impl Iterator<Item = usize> {
        let lines = self.0.get(file).into_iter().flatten().filter(move |(number, _)| *number == line);
        lines.filter_map(move |(_, span)| span.clone().nth(column.checked_sub(1)?))
    }
}

impl<'a> Marker<'a> {
    pub fn parse(line: &'a [u8]) -> Option<Self> {
        let rest = line.strip_prefix(b"# ").or_else(|| line.strip_prefix(b"#line "))?;
        let (digits, rest) = rest.split_at(rest.iter().take_while(|byte| byte.is_ascii_digit()).count());
        let file = rest.iter().rposition(|&byte| byte == b'"').and_then(|end| rest.get(2..end));
        Some(Self { line: str::from_utf8(digits).ok()?.parse().ok()?, file })
    }
}

/// clang escapes a backslash and a quote, and writes what is not printable ASCII in octal.
fn unescaped(mut name: &[u8]) -> String {
    let mut bytes = Vec::new();
    loop {
        let (byte, rest) = match name {
            [b'\\', a @ b'0'..=b'3', b @ b'0'..=b'7', c @ b'0'..=b'7', rest @ ..] => {
                ((a - b'0') << 6 | (b - b'0') << 3 | (c - b'0'), rest)
            }
            [b'\\', b't', rest @ ..] => (b'\t', rest),
            [b'\\', byte, rest @ ..] | [byte, rest @ ..] => (*byte, rest),
            [] => return String::from_utf8_lossy(&bytes).into_owned(),
        };
        bytes.push(byte);
        name = rest;
    }
}

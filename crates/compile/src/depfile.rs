//! Reads the lists of inputs that clang and lld write for Make.

use std::collections::HashSet;
use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;

/// The prerequisites of the first rule.
pub(crate) fn prerequisites(rules: &[u8]) -> Vec<PathBuf> {
    let is_separator = |pair: &[u8]| pair[0] == b':' && pair[1].is_ascii_whitespace();
    let mut rest = rules.windows(2).position(is_separator).map_or(&[][..], |colon| &rules[colon + 1..]);
    let mut names = vec![Vec::new()];
    loop {
        let (byte, length) = match *rest {
            [] | [b'\n', ..] => break,
            [b'\\', b'\n', ..] => (None, 2),
            [b' ', ..] => (None, 1),
            [b'\\', escaped @ (b' ' | b'#'), ..] | [b'$', escaped @ b'$', ..] => (Some(escaped), 2),
            [byte, ..] => (Some(byte), 1),
        };
        match (byte, names.last_mut()) {
            (Some(byte), Some(name)) => name.push(byte),
            _ => names.push(Vec::new()),
        }
        rest = &rest[length..];
    }
    names.into_iter().filter(|name| !name.is_empty()).map(|name| OsString::from_vec(name).into()).collect()
}

/// Adds to `rules` each of `others` that has a new prerequisite. Make joins the rules of one target.
pub(crate) fn merged(mut rules: Vec<u8>, others: &[Vec<u8>]) -> Vec<u8> {
    let mut known: HashSet<_> = prerequisites(&rules).into_iter().collect();
    for other in others {
        let before = known.len();
        known.extend(prerequisites(other));
        if known.len() > before {
            rules.extend(other);
        }
    }
    rules
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_and_continued_lines_are_undone() {
        let rules = "out: a.cu my\\ dir/b\\#1.h \\\n  cost$$.h c:d.h é.h\n\na.cu:\n";
        let expected = ["a.cu", "my dir/b#1.h", "cost$.h", "c:d.h", "é.h"].map(PathBuf::from);
        assert_eq!(prerequisites(rules.as_bytes()), expected);
    }
}

//! Reads the lists of inputs that clang and lld write for Make.

use std::collections::HashSet;
use std::ffi::OsString;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

/// The prerequisites of the first rule.
pub(crate) fn prerequisites(rules: &[u8]) -> Vec<PathBuf> {
    let mut rest = &rules[length_of_targets(rules)..];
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

/// With the colon.
fn length_of_targets(rules: &[u8]) -> usize {
    let is_separator = |pair: &[u8]| pair[0] == b':' && pair[1].is_ascii_whitespace();
    rules.windows(2).position(is_separator).map_or(rules.len(), |colon| colon + 1)
}

/// clang lists precompiled headers before the source, and under `-MP` takes the first of them for the source.
pub(crate) fn with_source_first(rules: Vec<u8>, source: &Path) -> Vec<u8> {
    let mut names = prerequisites(&rules);
    let Some(place @ 1..) = names.iter().position(|name| as_listed(name) == as_listed(source)) else { return rules };
    names[..=place].rotate_right(1);
    let names: Vec<_> = names.iter().map(|name| escaped(name)).collect();
    let mut sorted = [&rules[..length_of_targets(&rules)], b" ", &names.join(&b" \\\n  "[..]), b"\n"].concat();
    if rules.ends_with(b":\n") {
        sorted.extend(names[1..].iter().flat_map(|name| name.iter().chain(b":\n")));
    }
    sorted
}

/// clang lists `./include/a.h` as `include/a.h`.
pub(crate) fn as_listed(path: impl AsRef<Path>) -> PathBuf {
    path.as_ref().strip_prefix(".").unwrap_or(path.as_ref()).to_owned()
}

fn escaped(name: &Path) -> Vec<u8> {
    let escape = |byte| match byte {
        b' ' | b'#' => Some(b'\\'),
        b'$' => Some(b'$'),
        _ => None,
    };
    name.as_os_str().as_bytes().iter().flat_map(|&byte| escape(byte).into_iter().chain([byte])).collect()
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

    #[test]
    fn the_source_comes_first_and_has_no_rule_of_its_own() {
        let rules = b"k.o: /a\\ b.h /c$$.h k.cu\n/c$$.h:\nk.cu:\n".to_vec();
        let expected = b"k.o: k.cu \\\n  /a\\ b.h \\\n  /c$$.h\n/a\\ b.h:\n/c$$.h:\n";
        assert_eq!(with_source_first(rules, Path::new("./k.cu")), expected);
    }
}

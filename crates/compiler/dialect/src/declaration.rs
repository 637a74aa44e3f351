//! Finds the parts of a declaration, and puts `alignas` where clang wants it.

use std::ops::Range;

use crate::edits::Edits;
use crate::lexer::{Kind, Tokens};

const SPECIFIERS: [&str; 6] = ["static", "extern", "const", "volatile", "constexpr", "inline"];

/// Where the specifiers start of the declaration that a token is in: after any `template <...>` and `[[...]]`.
pub fn start_of(tokens: &Tokens<'_>, inside: usize) -> usize {
    let ends_another = |at: usize| {
        let is_label = tokens.is(at, ":");
        is_label || tokens.is_any(at, &[";", "{", "}"]) || tokens.is_a(at, Kind::Directive)
    };
    let mut start = inside;
    while let Some(earlier) = tokens.before(start).filter(|_| !ends_another(start - 1)) {
        start = earlier;
    }
    loop {
        start = match tokens.text(start) {
            b"template" if tokens.is(start + 1, "<") => tokens.after_angles(start + 1).unwrap_or(start + 1),
            b"template" => start + 1,
            b"extern" if tokens.is(start + 1, "template") || tokens.is_a(start + 1, Kind::String) => start + 2,
            b"[" => tokens.after(start),
            _ => return start,
        };
    }
}

/// The tokens of the `__attribute__((...))` in `range` that starts with this name.
pub fn attribute(tokens: &Tokens<'_>, range: Range<usize>, name: &str) -> Option<Range<usize>> {
    let mut starts = tokens.forwards(range.start).take_while(|&at| at < range.end);
    starts.find(|&at| tokens.are(at, &["__attribute__", "(", "(", name])).map(|at| at..tokens.after(at + 1))
}

/// nvcc takes `__shared__ alignas(16) float x`, where clang wants the `alignas` first.
pub fn move_alignas(tokens: &Tokens<'_>, edits: &mut Edits) {
    for keyword in tokens.all().filter(|&at| tokens.are(at, &["alignas", "("])) {
        let mut start = keyword;
        while let Some(earlier) = tokens.before(start) {
            start = match earlier.checked_sub(1) {
                _ if tokens.is_any(earlier, &SPECIFIERS) => earlier,
                Some(name) if tokens.is_any(name, &["__attribute__", "alignas"]) && tokens.is(earlier, "(") => name,
                _ => break,
            };
        }
        let is_after_others =
            (start..keyword).any(|at| tokens.is_any(at, &SPECIFIERS) || tokens.is(at, "__attribute__"));
        if is_after_others && start == start_of(tokens, keyword) {
            let own = keyword..tokens.after(keyword + 1);
            edits.insert(tokens.span(start).start, [&tokens.joined(own.clone())[..], b" "].concat());
            edits.remove(tokens.span_of(own));
        }
    }
}

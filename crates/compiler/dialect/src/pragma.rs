//! `#pragma unroll`, which nvcc takes from a macro, and ignores where it makes no sense.

use crate::Refusal;
use crate::edits::Edits;
use crate::lexer::{Kind, Tokens};

const LOOPS: [&str; 3] = ["for", "while", "do"];

/// A pragma, be it a line of its own or the tokens that a macro gave.
struct Pragma {
    end: usize,
    is_unroll: bool,
}

pub fn mend(tokens: &Tokens<'_>, edits: &mut Edits) {
    for start in tokens.all() {
        let Some(pragma) = Pragma::at(tokens, start) else { continue };
        let span = tokens.span_of(start..pragma.end);
        if pragma.is_unroll && !is_last_unroll_of_a_loop(tokens, pragma.end) {
            edits.remove(span);
        } else if !tokens.is_a(start, Kind::Directive) {
            let mut text = b" _Pragma(\"".to_vec();
            for byte in tokens.joined(start + 2..pragma.end) {
                text.extend(matches!(byte, b'"' | b'\\').then_some(b'\\').into_iter().chain([byte]));
            }
            edits.replace(span, [&text[..], b"\") "].concat());
        }
    }
}

/// Drops a pragma whose count clang refuses.
pub fn drop_refused(&Refusal { tokens, at, .. }: &Refusal<'_>, edits: &mut Edits) {
    if Pragma::at(tokens, at).is_some_and(|pragma| pragma.is_unroll) {
        edits.remove(tokens.span(at));
    }
}

fn is_last_unroll_of_a_loop(tokens: &Tokens<'_>, mut next: usize) -> bool {
    loop {
        match Pragma::at(tokens, next) {
            Some(Pragma { is_unroll: true, .. }) => return false,
            Some(other) => next = other.end,
            None if tokens.are(next, &["[", "["]) => next = tokens.after(next),
            None => return tokens.is_any(next, &LOOPS),
        }
    }
}

impl Pragma {
    fn at(tokens: &Tokens<'_>, start: usize) -> Option<Self> {
        if tokens.is_a(start, Kind::Directive) {
            let name = tokens.text(start).split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_').nth(2);
            return Some(Self { end: start + 1, is_unroll: matches!(name, Some(b"unroll" | b"nounroll")) });
        }
        if !tokens.are(start, &["#", "pragma"]) {
            return None;
        }
        // The macro may stand on the loop's own line.
        let is_unroll = tokens.is_any(start + 2, &["unroll", "nounroll"]);
        let is_last = |&at: &usize| tokens.ends_line(at) || is_unroll && tokens.is_any(at + 1, &LOOPS);
        Some(Self { end: (start + 1..).find(is_last)? + 1, is_unroll })
    }
}

//! Passes over text that are many times faster than lexing it.

use logos::Lexer;
use memchr::{memchr, memchr3, memmem};

use crate::lexer::Token;

/// Moves past the bracket that closes the one just read. Returns whether there is one.
pub(crate) fn skip_brackets(lexer: &mut Lexer<'_, Token>, &[open, close]: &[u8; 2]) -> bool {
    let rest = lexer.remainder().as_bytes();
    let (mut at, mut depth) = (0, 1usize);
    while depth > 0 {
        let Some(mark) = memchr3(open, close, b'/', &rest[at..]) else { break };
        at += memchr(b'"', &rest[at..at + mark]).unwrap_or(mark);
        depth = depth + usize::from(rest[at] == open) - usize::from(rest[at] == close);
        at += opaque_length(&rest[at..]);
    }
    lexer.bump(if depth == 0 { at } else { rest.len() });
    depth == 0
}

/// Where the first semicolon is, unless a name comes before it. Names that start with `%` do not count.
pub(crate) fn semicolon_before_any_name(text: &str) -> Option<usize> {
    const STARTS: u8 = 1;
    const CONTINUES: u8 = 2;
    const CLASSES: [u8; 256] = {
        let (mut classes, mut byte) = ([0; 256], 0u8);
        while byte < 128 {
            classes[byte as usize] = match byte {
                b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$' => STARTS | CONTINUES,
                b'0'..=b'9' | b'%' | b'.' => CONTINUES,
                _ => 0,
            };
            byte += 1;
        }
        classes
    };
    // One test at the end, as a branch for each word would be mispredicted.
    let (mut previous, mut found) = (0, 0);
    for (at, byte) in text.bytes().enumerate() {
        if byte == b';' {
            return (found & STARTS == 0).then_some(at);
        }
        let class = CLASSES[usize::from(byte)];
        found |= class & !(previous >> 1);
        previous = class;
    }
    None
}

/// Comments are where text that is not ASCII turns up, and ptxas refuses that even there.
pub(crate) fn without_comments(mut rest: &str) -> String {
    let mut text = String::with_capacity(rest.len());
    while let Some(at) = memchr3(b'/', b'"', b'\r', rest.as_bytes()) {
        let (found, after) = rest[at..].split_at(opaque_length(&rest.as_bytes()[at..]));
        text.push_str(&rest[..at]);
        match found.as_bytes() {
            [b'/', b'/', ..] => text.truncate(text.trim_end_matches([' ', '\t']).len()),
            [b'\r'] if after.starts_with('\n') => {}
            [b'/', b'*', ..] | [b'\r'] => text.push(' '),
            _ => text.push_str(found),
        }
        rest = after;
    }
    text + rest
}

/// The length of the comment or string at the start of `text`, or else 1.
fn opaque_length(text: &[u8]) -> usize {
    let length = match text {
        [b'/', b'/', ..] => memchr(b'\n', text),
        [b'/', b'*', rest @ ..] => memmem::find(rest, b"*/").map(|end| end + "/**/".len()),
        [b'"', rest @ ..] => {
            let mut is_escaped = false;
            let ends = |&byte: &u8| {
                let ends = byte == b'\n' || (byte == b'"' && !is_escaped);
                is_escaped = byte == b'\\' && !is_escaped;
                ends
            };
            rest.iter().position(ends).map(|end| end + 2)
        }
        _ => Some(1),
    };
    length.unwrap_or(text.len())
}

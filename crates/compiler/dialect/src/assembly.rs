//! Inline assembly. nvcc takes a register's name with a single `%`, and operands with no comma between them.

use crate::edits::Edits;
use crate::lexer::{Kind, Tokens};

const QUALIFIERS: [&str; 6] = ["volatile", "__volatile", "__volatile__", "inline", "__inline__", "goto"];

pub fn mend(tokens: &Tokens<'_>, edits: &mut Edits) {
    for keyword in tokens.all().filter(|&at| tokens.is_any(at, &["asm", "__asm", "__asm__"])) {
        let Some(open) = (keyword + 1..).find(|&at| !tokens.is_any(at, &QUALIFIERS)) else { continue };
        let Some(end) = (open + 1..).find(|&at| !tokens.is_a(at, Kind::String)) else { continue };
        // Without a colon the text is not a template, and clang leaves its `%` alone.
        if !tokens.is(open, "(") || !tokens.is_any(end, &[":", "::"]) {
            continue;
        }
        double_percents(tokens, open + 1..end, edits);
        for operand in tokens.forwards(end).filter(|&at| tokens.is(at, "(")) {
            let next = tokens.after(operand);
            if tokens.is_a(next, Kind::String) || tokens.is(next, "[") {
                edits.insert(tokens.span(next).start, ",");
            }
        }
    }
}

fn double_percents(tokens: &Tokens<'_>, strings: std::ops::Range<usize>, edits: &mut Edits) {
    // Adjacent literals are one template, and a macro may have put a register's name in one of its own.
    let contents = strings.flat_map(|string| {
        let bytes = tokens.span(string).zip(tokens.text(string).iter().copied());
        bytes.take(tokens.text(string).len() - 1).skip_while(|&(_, byte)| byte != b'"').skip(1)
    });
    let (offsets, template): (Vec<usize>, Vec<u8>) = contents.unzip();
    let mut at = 0;
    while at < template.len() {
        match template[at..] {
            [b'%', b'%', ..] => at += 1,
            // A letter before an operand's number or name modifies the operand.
            [b'%', letter, b'0'..=b'9' | b'[', ..] if letter.is_ascii_alphabetic() => {}
            [b'%', first, ..] if first.is_ascii_alphabetic() || first == b'_' => edits.insert(offsets[at], "%"),
            _ => {}
        }
        at += 1;
    }
}

//! Takes out the definitions of macros that `-dD` leaves, so that nothing is expanded twice.
//!
//! The preprocessor does not expand the macros in a pragma, as in `#pragma unroll FACTOR`. The compiler does, so those
//! are defined again for the length of the pragma.

use rustc_hash::FxHashMap;

use crate::lexer::{Kind, spanned};
use crate::lines::Marker;

const EXPANDING: [&str; 4] = ["#pragma unroll", "#pragma GCC unroll", "#pragma clang loop", "#pragma pack"];

/// Each macro's whole directive.
type Definitions<'a> = FxHashMap<&'a [u8], &'a [u8]>;

pub fn resolve(text: &[u8]) -> Vec<u8> {
    let (mut resolved, mut copied) = (Vec::with_capacity(text.len()), 0);
    let (mut definitions, mut line) = (Definitions::default(), 1);
    for (_, span) in spanned(text).filter(|(kind, _)| *kind == Kind::Directive) {
        let (kept, directive) = (&text[copied..span.start], &text[span.clone()]);
        resolved.extend(kept);
        line += kept.iter().filter(|&&byte| byte == b'\n').count();
        copied = span.end;
        let name = words_of(directive).nth(1).unwrap_or_default();
        if directive.starts_with(b"#define ") {
            definitions.insert(name, directive);
        } else if directive.starts_with(b"#undef ") {
            definitions.remove(name);
        } else if EXPANDING.iter().any(|start| directive.starts_with(start.as_bytes())) {
            resolved.extend(with_its_macros(directive, &definitions, line));
        } else {
            // A marker's own line break is yet to be counted.
            line = Marker::parse(directive).map_or(line, |marker| marker.line.saturating_sub(1));
            resolved.extend(directive);
        }
    }
    resolved.extend(&text[copied..]);
    resolved
}

fn with_its_macros(pragma: &[u8], definitions: &Definitions<'_>, line: usize) -> Vec<u8> {
    let (mut names, mut wanted) = (Vec::new(), Vec::from_iter(words_of(pragma).skip(2)));
    while let Some(name) = wanted.pop() {
        if let Some(definition) = definitions.get(name).filter(|_| !names.contains(&name)) {
            names.push(name);
            wanted.extend(words_of(definition).skip(2));
        }
    }
    if names.is_empty() {
        return pragma.to_vec();
    }
    let mut text: Vec<u8> = names.iter().flat_map(|name| [definitions[name], b"\n"].concat()).collect();
    text.extend([format!("#line {line}\n").as_bytes(), pragma].concat());
    text.extend(names.iter().flat_map(|name| [b"\n#undef ", *name].concat()));
    text.extend(format!("\n#line {}", line + 1).bytes());
    text
}

fn words_of(directive: &[u8]) -> impl Iterator<Item = &[u8]> {
    let rest = &directive[1..];
    spanned(rest).filter(|(kind, _)| *kind == Kind::Word).map(|(_, span)| &rest[span])
}

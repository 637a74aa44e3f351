//! The declarations of `__shared__` variables that only nvcc takes.

use crate::Refusal;
use crate::declaration::{attribute, start_of};
use crate::edits::Edits;
use crate::lexer::{Kind, Tokens};

/// nvcc does not run a `__shared__` variable's constructor, and clang refuses to have one.
///
/// The declaration becomes a `typedef`, so that no type has to be parsed. Each variable then becomes a static reference
/// into a union, which a lambda does not capture, as it would not the variable.
pub fn skip_constructors(&Refusal { tokens, at, .. }: &Refusal<'_>, edits: &mut Edits) {
    let start = start_of(tokens, at);
    let Some(end) = tokens.forwards(at).find(|&index| tokens.is(index, ";")) else { return };
    let (Some(shared), Some(names)) = (attribute(tokens, start..at, "shared"), names(tokens, at, end)) else { return };
    let mut alignments = Vec::new();
    for index in tokens.forwards(start).take_while(|&index| index < end) {
        if tokens.is(index, "alignas") {
            let whole = index..tokens.after(index + 1);
            alignments.extend([&tokens.joined(whole.clone())[..], b" "].concat());
            edits.remove(tokens.span_of(whole));
        } else if tokens.is(index, "static") {
            edits.remove(tokens.span(index));
        }
    }
    attribute(tokens, start..at, "device").into_iter().for_each(|device| edits.remove(tokens.span_of(device)));
    edits.replace(tokens.span_of(shared), "typedef ");
    let mut variables = Vec::new();
    for index in names {
        let name = String::from_utf8_lossy(tokens.text(index));
        let (ty, room) = (format!("__ptxkit_type_of_{name}"), format!("__shared_{name}"));
        edits.replace(tokens.span(index), &ty);
        let declarations = format!(
            "static __attribute__((shared, aligned(__alignof__({ty})))) ::__ptxkit_unconstructed<{ty}> {room}; \
             static constexpr __attribute__((unused)) {ty} &{name} = {room}.__value;"
        );
        variables.extend([b" ", &alignments[..], declarations.as_bytes()].concat());
    }
    edits.insert(tokens.span(end).end, variables);
}

/// Without `-rdc`, nvcc takes an `extern __shared__` variable that is no open array for a static one.
pub fn define(&Refusal { tokens, at, .. }: &Refusal<'_>, edits: &mut Edits) {
    let start = start_of(tokens, at);
    if let (Some(keyword), Some(_)) =
        ((start..at).find(|&it| tokens.is(it, "extern")), attribute(tokens, start..at, "shared"))
    {
        edits.replace(tokens.span(keyword), "static");
    }
}

/// All that a declaration declares, given one of them. `None` if any has an initializer or a complicated declarator.
fn names(tokens: &Tokens<'_>, one: usize, end: usize) -> Option<Vec<usize>> {
    let is_prefix = |at: usize| tokens.is_any(at, &["*", "const", "volatile", "__restrict", "__restrict__"]);
    let mut first = one;
    while let Some(comma) = (0..first).rev().find(|&at| !is_prefix(at)).filter(|&at| tokens.is(at, ",")) {
        let mut earlier = std::iter::successors(tokens.before(comma), |&at| tokens.before(at));
        first = earlier.find(|&at| tokens.is_a(at, Kind::Word) && !tokens.is(at, "__attribute__"))?;
    }
    let (mut names, mut at) = (Vec::new(), first);
    loop {
        names.push(Some(at).filter(|&at| tokens.is_a(at, Kind::Word))?);
        at += 1;
        while tokens.is_any(at, &["[", "__attribute__", "alignas"]) {
            at = tokens.after(if tokens.is(at, "[") { at } else { at + 1 });
        }
        if at == end {
            return Some(names);
        }
        at = (Some(at).filter(|&at| tokens.is(at, ","))? + 1..).find(|&at| !is_prefix(at))?;
    }
}

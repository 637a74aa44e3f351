//! Small faults in expressions that nvcc passes over.

use crate::Refusal;
use crate::edits::Edits;

const INDICES: [(&str, &str); 4] =
    [("threadIdx", "uint3"), ("blockIdx", "uint3"), ("blockDim", "dim3"), ("gridDim", "dim3")];

/// clang's `threadIdx` cannot be copied, as in `auto t = threadIdx`, but it converts to what nvcc's is.
pub fn copy_index(&Refusal { tokens, at, .. }: &Refusal<'_>, edits: &mut Edits) {
    let mut statement = (at..tokens.all().end).take_while(|&index| !tokens.is(index, ";"));
    let whole = statement.find_map(|index| {
        let is_member = tokens.is_any(index.wrapping_sub(1), &[".", "->"]);
        let (_, ty) = INDICES.iter().find(|(name, _)| tokens.is(index, name))?;
        (!is_member && !tokens.is_any(index + 1, &[".", "="])).then_some((index, ty))
    });
    if let Some((index, ty)) = whole {
        edits.insert(tokens.span(index).end, format!(".operator ::{ty}()"));
    }
}

/// clang points at the member's name, or at the `.`, `->` or `::` before it.
pub fn add_template(&Refusal { tokens, at, .. }: &Refusal<'_>, edits: &mut Edits) {
    let mut names = (at..tokens.all().end).take_while(|&index| !tokens.is(index, ";"));
    let is_member = |index: usize| tokens.is_any(index.wrapping_sub(1), &[".", "->", "::"]);
    if let Some(name) = names.find(|&index| is_member(index) && tokens.is(index + 1, "<")) {
        edits.insert(tokens.span(name).start, "template ");
    }
}

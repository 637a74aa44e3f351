//! Built-in type traits that preprocessing on its own puts out of reach.

use crate::Refusal;
use crate::edits::Edits;

/// libstdc++ has structs called `__make_signed` and `__make_unsigned`. Once clang has parsed one, that word is no
/// keyword, and `__has_builtin` says so. `clang -E` parses nothing, so a later header such as CCCL's still uses the
/// built-in. Giving the struct another name keeps the keyword.
pub fn rename_struct(&Refusal { tokens, at, .. }: &Refusal<'_>, edits: &mut Edits) {
    if !tokens.is_any(at, &["__make_signed", "__make_unsigned"]) {
        return;
    }
    for index in tokens.all().filter(|&index| tokens.text(index) == tokens.text(at) && !tokens.is(index + 1, "(")) {
        edits.insert(tokens.span(index).end, "_struct");
    }
}

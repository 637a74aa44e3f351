//! Brackets, lists and types in a row of tokens.

use crate::lexer::{Kind, Token};

pub(crate) type Tokens<'a> = &'a [Token<'a>];

/// The index of each token that is outside all brackets. Of a bracketed group, only the opening one is.
pub(crate) fn outermost(tokens: Tokens<'_>) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(0), |&at| Some(group_end(tokens, at))).take_while(|&at| at < tokens.len())
}

/// The index after the token at `start`, or after the whole group if it opens one.
pub(crate) fn group_end(tokens: Tokens<'_>, start: usize) -> usize {
    let mut depth = 0;
    let closes = |token: &Token<'_>| {
        depth += i64::from(token.kind == Kind::Open) - i64::from(token.kind == Kind::Close);
        depth <= 0
    };
    tokens.iter().skip(start).position(closes).map_or(tokens.len(), |length| start + length + 1)
}

/// What is between the bracket at `start` and its partner.
pub(crate) fn inside(tokens: Tokens<'_>, start: usize) -> Tokens<'_> {
    tokens.get(start + 1..group_end(tokens, start).saturating_sub(1)).unwrap_or_default()
}

pub(crate) fn find(tokens: Tokens<'_>, text: &str) -> Option<usize> {
    outermost(tokens).find(|&at| tokens[at].is(text))
}

/// The token after a keyword, as the 4 of `align 4`.
pub(crate) fn after<'a>(tokens: Tokens<'a>, keyword: &str) -> Option<&'a Token<'a>> {
    tokens.get(find(tokens, keyword)? + 1)
}

/// A keyword with its parentheses, as `addrspace(1)`.
pub(crate) fn attribute<'a>(tokens: Tokens<'a>, keyword: &str) -> Option<Tokens<'a>> {
    find(tokens, keyword).map(|at| &tokens[at..group_end(tokens, at + 1)])
}

pub(crate) fn split_commas(tokens: Tokens<'_>) -> Vec<Tokens<'_>> {
    let mut start = 0;
    let ends = outermost(tokens).filter(|&at| tokens[at].is(",")).chain([tokens.len()]);
    ends.map(|end| &tokens[std::mem::replace(&mut start, end + 1)..end]).filter(|part| !part.is_empty()).collect()
}

/// The first type, and what follows it. Keywords and attributes before it are passed over.
pub(crate) fn split_type(tokens: Tokens<'_>) -> Option<(Tokens<'_>, Tokens<'_>)> {
    let start = outermost(tokens).find(|&at| starts_type(&tokens[at]))?;
    let has_space = tokens[start].is("ptr") && tokens.get(start + 1).is_some_and(|next| next.is("addrspace"));
    let end = group_end(tokens, if has_space { start + 2 } else { start });
    Some((&tokens[start..end], &tokens[end..]))
}

/// The 24 of `i24`.
pub(crate) fn integer_width(ty: &str) -> Option<u32> {
    ty.strip_prefix('i')?.parse().ok()
}

fn starts_type(token: &Token<'_>) -> bool {
    const NAMED: [&str; 8] = ["void", "ptr", "half", "bfloat", "float", "double", "fp128", "metadata"];
    match token.kind {
        Kind::Word => NAMED.contains(&token.text()) || integer_width(token.text()).is_some(),
        Kind::Open => !token.is("("),
        kind => kind == Kind::Local,
    }
}

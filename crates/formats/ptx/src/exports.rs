//! The names that a module defines for others, found without parsing it. An archive of PTX has no symbol table, so
//! a linker reads every member for this, and most of them for nothing else.

use logos::Logos;

use crate::lexer::Token;
use crate::text::skip_brackets;

/// The exported functions, variables and aliases of a module, or `None` if `text` does not start as PTX does.
///
/// Nothing is checked: for text that does not [`parse`](crate::parse), the list is a best effort.
pub fn exported_names(text: &str) -> Option<Vec<&str>> {
    let mut lexer = Token::lexer(text.trim_start_matches('\u{feff}'));
    if lexer.next() != Some(Ok(Token::Dotted)) || lexer.slice() != ".version" {
        return None;
    }
    let mut names = Vec::new();
    let mut declared_functions = Vec::new();
    let mut aliases = Vec::new();
    let mut item = Item::default();
    while let Some(token) = lexer.next() {
        match token.unwrap_or(Token::Invalid) {
            Token::OpenParen => _ = skip_brackets(&mut lexer, b"()"),
            Token::Dotted => match lexer.slice() {
                // A declaration may lack its semicolon, so these end one too.
                word @ (".visible" | ".weak" | ".common" | ".extern" | ".alias" | ".section") => {
                    declared_functions.extend(item.function);
                    let is_exported = matches!(word, ".visible" | ".weak" | ".common");
                    item = Item { is_exported, wants_name: is_exported, ..Item::default() };
                    if word == ".alias" && lexer.next() == Some(Ok(Token::Word)) {
                        aliases.push(lexer.slice());
                    }
                }
                ".func" | ".entry" | ".global" | ".const" | ".shared" if item.function.is_some() => {
                    declared_functions.extend(std::mem::take(&mut item).function);
                }
                ".func" | ".entry" => item.is_function = true,
                // This one has a semicolon of its own, even between a function's parameters and its body.
                ".pragma" => _ = lexer.find(|token| *token == Ok(Token::Semicolon)),
                _ => {}
            },
            Token::Word if item.wants_name => {
                item.wants_name = false;
                if item.is_function { item.function = Some(lexer.slice()) } else { names.push(lexer.slice()) }
            }
            Token::Comma => item.wants_name = item.is_exported && !item.is_function,
            Token::Semicolon => declared_functions.extend(std::mem::take(&mut item).function),
            Token::OpenBrace => {
                skip_brackets(&mut lexer, b"{}");
                if item.is_function {
                    names.extend(std::mem::take(&mut item).function);
                }
            }
            _ => {}
        }
    }
    // An alias has the linkage of its declaration.
    if !aliases.is_empty() {
        declared_functions.sort_unstable();
        names.extend(aliases.into_iter().filter(|alias| declared_functions.binary_search(alias).is_ok()));
    }
    Some(names)
}

/// What has been seen of the current top-level item.
#[derive(Default)]
struct Item<'a> {
    is_exported: bool,
    is_function: bool,
    wants_name: bool,
    /// The name of an exported function, which counts once its body is met.
    function: Option<&'a str>,
}

//! A recursive-descent parser that stops at the first error. This file has the cursor; each child module has one
//! part of the grammar.

mod debug;
mod expression;
mod function;
mod instruction;
mod module;
mod plain;
mod skim;
mod variable;

use std::sync::Arc;

use logos::{Lexer, Logos};

use crate::Diagnostic;
use crate::ast::{Item, Module, Name, Span, Statement};
use crate::lexer::Token;
use crate::string::unquote;

pub use skim::{Bodies, LocationInText, Names, Outline, Piece, outline, skim};

/// Parses a whole module. A byte-order mark, and the NULs that end PTX taken from a binary, are ignored.
pub fn parse(text: &str) -> Result<Module> {
    Parser::for_module(text)?.module()
}

/// The statements of the body at `start`, in a module that has been parsed.
pub(crate) fn checked_block(module: &str, start: usize) -> Vec<Statement> {
    let mut parser = Parser::at(module, start);
    parser.keeps_statements = true;
    parser.block().expect("the same text has passed the same grammar")
}

type Result<T> = std::result::Result<T, Diagnostic>;

/// Bounds recursion, here and in all that walks the tree, so that no input overflows the stack.
const MAX_NESTING: u32 = 128;

struct Parser<'a> {
    lexer: Lexer<'a, Token>,
    /// The first token that has not been consumed.
    token: Token,
    /// Where the last consumed token ends.
    consumed: u32,
    nesting: u32,
    items: Vec<Item>,
    /// The bodies so far, if they are being kept as text.
    outline: Option<(Bodies, Vec<String>)>,
    /// The copy of the text that the bodies share.
    shared_text: Option<Arc<str>>,
    /// Otherwise they are only checked.
    keeps_statements: bool,
    /// Whether the current body has a `.global` or `.const` variable.
    has_met_global: bool,
}

impl<'a> Parser<'a> {
    fn for_module(text: &'a str) -> Result<Self> {
        if u32::try_from(text.len()).is_err() {
            return Err(Diagnostic::new("a PTX module cannot be 4 GiB or larger", Span::default()));
        }
        Ok(Self::new(text.trim_end_matches('\0')))
    }

    fn new(text: &'a str) -> Self {
        Self::at(text, text.len() - text.strip_prefix('\u{feff}').unwrap_or(text).len())
    }

    fn at(text: &'a str, start: usize) -> Self {
        let mut lexer = Token::lexer(text);
        lexer.bump(start);
        let mut parser = Self {
            lexer,
            token: Token::End,
            consumed: 0,
            nesting: 0,
            items: Vec::new(),
            outline: None,
            shared_text: None,
            keeps_statements: false,
            has_met_global: false,
        };
        parser.advance();
        parser
    }

    fn advance(&mut self) {
        self.consumed = self.lexer.span().end as u32;
        self.token = self.lexer.next().map_or(Token::End, |token| token.unwrap_or(Token::Invalid));
    }

    /// Consumes the token and returns its text.
    fn take(&mut self) -> &'a str {
        let text = self.lexer.slice();
        self.advance();
        text
    }

    /// The token after the current one. It is lexed twice, so keep this off the common paths.
    fn peek(&self) -> Option<Token> {
        self.lexer.clone().next()?.ok()
    }

    fn span(&self) -> Span {
        let span = self.lexer.span();
        Span { start: span.start as u32, end: span.end as u32 }
    }

    /// From `first` to the last consumed token.
    fn span_from(&self, first: Span) -> Span {
        Span { start: first.start, end: self.consumed }
    }

    fn eat(&mut self, token: Token) -> bool {
        let found = self.token == token;
        if found {
            self.advance();
        }
        found
    }

    fn expect(&mut self, token: Token, expected: &str) -> Result<&'a str> {
        if self.token == token { Ok(self.take()) } else { Err(self.unexpected(expected)) }
    }

    /// A `;` that is missing from the end of a line is reported there, not at whatever follows.
    fn semicolon(&mut self, expected: &str) -> Result<()> {
        if self.eat(Token::Semicolon) {
            return Ok(());
        }
        if self.lexer.source()[self.consumed as usize..self.lexer.span().start].contains('\n') {
            return Err(Diagnostic::new("expected `;`", Span { start: self.consumed, end: self.consumed }));
        }
        Err(self.unexpected(expected))
    }

    /// The current token without its dot, if it is a directive or a modifier.
    fn directive(&self) -> Option<&'a str> {
        (self.token == Token::Dotted).then(|| &self.lexer.slice()[1..])
    }

    fn eat_directive(&mut self, name: &str) -> bool {
        self.directive() == Some(name) && self.eat(Token::Dotted)
    }

    /// Consumes the current token if it is a directive that `read` knows.
    fn eat_keyword<T>(&mut self, read: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        let keyword = read(self.directive()?)?;
        self.advance();
        Some(keyword)
    }

    fn expect_word(&mut self, word: &str) -> Result<()> {
        if self.lexer.slice() == word && self.eat(Token::Word) {
            return Ok(());
        }
        Err(self.unexpected(&format!("`{word}`")))
    }

    fn identifier(&mut self, expected: &str) -> Result<Name> {
        let span = self.span();
        without_dots(self.expect(Token::Word, expected)?, span)
    }

    fn string(&mut self) -> Result<String> {
        self.expect(Token::String, "a string").map(unquote)
    }

    /// One element or more, with commas between.
    fn separated<T>(&mut self, mut element: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut elements = Vec::new();
        loop {
            elements.push(element(self)?);
            if !self.eat(Token::Comma) {
                return Ok(elements);
            }
        }
    }

    /// At an opening bracket of any kind: the elements, perhaps none, up to the closing one.
    fn bracketed<T>(&mut self, element: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let (close, expected) = match self.token {
            Token::OpenParen => (Token::CloseParen, "`,` or `)`"),
            Token::OpenBracket => (Token::CloseBracket, "`,` or `]`"),
            _ => (Token::CloseBrace, "`,` or `}`"),
        };
        self.nested(|parser| {
            parser.advance();
            let elements = if parser.token == close { Vec::new() } else { parser.separated(element)? };
            parser.expect(close, expected)?;
            Ok(elements)
        })
    }

    /// Every cycle in the grammar goes through here.
    fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.nesting == MAX_NESTING {
            return Err(Diagnostic::new(format!("this is nested more than {MAX_NESTING} levels deep"), self.span()));
        }
        self.nesting += 1;
        let result = inner(self);
        self.nesting -= 1;
        result
    }

    #[cold]
    fn unexpected(&self, expected: &str) -> Diagnostic {
        let text = self.lexer.slice();
        let mut span = self.span();
        let message = match self.token {
            Token::End => {
                span = Span { start: self.consumed, end: self.consumed };
                format!("expected {expected}, found the end of the file")
            }
            Token::Preprocessor => format!("`{text}` is a preprocessor directive; run this file through `cpp` first"),
            Token::UnclosedComment => "this comment has no closing `*/`".to_owned(),
            Token::Invalid if text.starts_with('"') => "this string has no closing quote".to_owned(),
            Token::Invalid => format!("expected {expected}, found the character `{}`", text.escape_default()),
            _ => format!("expected {expected}, found `{text}`"),
        };
        Diagnostic::new(message, span)
    }
}

/// The lexer joins modifiers to a word, which a name cannot have.
fn without_dots(word: &str, span: Span) -> Result<Name> {
    if word.contains('.') {
        return Err(Diagnostic::new(format!("`{word}` is not a valid name: a PTX name cannot contain a dot"), span));
    }
    Ok(word.into())
}

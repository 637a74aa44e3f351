//! Reading a module without building the trees of its function bodies, which are nearly all of its bytes. A linker
//! copies a body as text, and needs to know only where the names in it are.

use std::ops::Range;

use super::{Parser, Result};
use crate::ast::{Location, Module};
use crate::lexer::Token;
use crate::text::{semicolon_before_any_name, skip_brackets, without_comments};

/// A module whose function bodies are empty, and their text.
#[derive(Clone, Debug)]
pub struct Outline {
    pub module: Module,
    /// One for each function that is defined, in order: from brace to brace, with no comments and no CRLF.
    pub bodies: Vec<String>,
}

/// Whether [`outline`] checks the grammar of function bodies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bodies {
    Checked,
    Trusted,
}

/// Which names [`skim`] must report.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Names {
    All,
    /// It may leave out those that start with `%`. Most statements have no others, and then need no lexing.
    WithoutPercent,
}

/// What [`skim`] meets in a body. Each range is of bytes in that body.
#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    OpenScope,
    CloseScope,
    /// The name that a label defines, for the whole of its scope.
    Label(Range<usize>),
    /// The name of a variable, and the 5 of `%r<5>`.
    Variable(Range<usize>, Option<u32>),
    /// A name in an operand or an initializer, with any selector.
    Name(Range<usize>),
    /// A name outside the parentheses of a `call`, or in a list of call targets.
    Callee(Range<usize>),
    /// From the opcode to the semicolon.
    Instruction(Range<usize>),
    Location(LocationInText),
    /// The declaration of a function, which the module lists among its own items too.
    Function(Range<usize>),
}

/// A `.loc` directive, and where it is.
#[derive(Clone, Debug, PartialEq)]
pub struct LocationInText {
    pub location: Location,
    pub whole: Range<usize>,
    pub file_number: Range<usize>,
}

/// As [`parse`](super::parse), but keeps each body as text.
pub fn outline(text: &str, bodies: Bodies) -> Result<Outline> {
    let mut parser = Parser::for_module(text)?;
    parser.outline = Some((bodies, Vec::new()));
    let module = parser.module()?;
    Ok(Outline { module, bodies: parser.outline.map(|(_, texts)| texts).unwrap_or_default() })
}

/// Goes through one of the bodies of an [`Outline`]. It finds few of the mistakes that parsing would.
pub fn skim(body: &str, names: Names, mut visit: impl FnMut(Piece)) -> Result<()> {
    let mut parser = Parser::new(body);
    while parser.token != Token::End {
        parser.skim_statement(names, &mut visit)?;
    }
    Ok(())
}

impl Parser<'_> {
    /// At the `{` of a function.
    pub(super) fn outline_body(&mut self, bodies: Bodies) -> Result<()> {
        let (source, start) = (self.lexer.source(), self.lexer.span().start);
        let mut ahead = self.lexer.clone();
        // The grammar explains a missing brace, and moves the declaration of a function out to the module.
        if bodies == Bodies::Trusted
            && skip_brackets(&mut ahead, b"{}")
            && !source[start..ahead.span().end].contains(".extern")
        {
            self.lexer = ahead;
            self.advance();
        } else {
            self.block()?;
        }
        let text = without_comments(&source[start..self.consumed as usize]);
        if let Some((_, texts)) = &mut self.outline {
            texts.push(text);
        }
        Ok(())
    }

    fn skim_statement(&mut self, names: Names, visit: &mut impl FnMut(Piece)) -> Result<()> {
        let (token, first) = (self.token, self.lexer.span());
        match (token, self.take()) {
            (Token::OpenBrace, _) => visit(Piece::OpenScope),
            (Token::CloseBrace, _) => visit(Piece::CloseScope),
            (Token::At, _) => {
                self.eat(Token::Bang);
                visit(Piece::Name(self.lexer.span()));
                self.expect(Token::Word, "a predicate")?;
            }
            (Token::Word, _) if self.eat(Token::Colon) => visit(Piece::Label(first)),
            (Token::Word, _) if self.skip_statement(names) => {
                visit(Piece::Instruction(first.start..self.consumed as usize))
            }
            (_, ".reg" | ".param") if self.skip_statement(names) => {}
            (Token::Word, opcode) => {
                let is_call = opcode == "call" || opcode.starts_with("call.");
                self.skim_names(|name, depth| {
                    visit(if is_call && depth == 0 { Piece::Callee(name) } else { Piece::Name(name) });
                })?;
                visit(Piece::Instruction(first.start..self.consumed as usize));
            }
            (_, ".loc") => {
                let (file_number, location) = (self.lexer.span(), self.location()?);
                visit(Piece::Location(LocationInText {
                    location,
                    whole: first.start..self.consumed as usize,
                    file_number,
                }));
            }
            (_, ".calltargets") => self.skim_names(|name, _| visit(Piece::Callee(name)))?,
            (_, ".branchtargets") => self.skim_names(|name, _| visit(Piece::Name(name)))?,
            (_, ".callprototype" | ".pragma") => self.skim_names(|_, _| {})?,
            (_, ".extern") if self.directive() == Some("func") => {
                self.skim_names(|_, _| {})?;
                visit(Piece::Function(first.start..self.consumed as usize));
            }
            _ => self.skim_variables(visit)?,
        }
        Ok(())
    }

    /// Moves past the rest of a statement if there is nothing to report in it.
    fn skip_statement(&mut self, names: Names) -> bool {
        let token = self.lexer.span();
        let end = semicolon_before_any_name(&self.lexer.source()[token.start..]);
        let Some((Names::WithoutPercent, end)) = end.map(|end| (names, token.start + end + ";".len())) else {
            return false;
        };
        // The token is longer only if it is a string or a comment, where neither belongs.
        self.lexer.bump(end.saturating_sub(token.end));
        self.advance();
        true
    }

    /// Visits each name up to the semicolon, with the number of open parentheses.
    fn skim_names(&mut self, mut visit: impl FnMut(Range<usize>, isize)) -> Result<()> {
        let mut depth = 0;
        loop {
            match self.token {
                Token::Word => visit(self.lexer.span(), depth),
                Token::OpenParen => depth += 1,
                Token::CloseParen => depth -= 1,
                Token::Semicolon | Token::End => return self.semicolon("`;`"),
                _ => {}
            }
            self.advance();
        }
    }

    fn skim_variables(&mut self, visit: &mut impl FnMut(Piece)) -> Result<()> {
        let (mut in_initializer, mut depth) = (false, 0isize);
        while !matches!(self.token, Token::Semicolon | Token::End) {
            let (token, range) = (self.token, self.lexer.span());
            self.advance();
            match token {
                // `generic(x)`
                Token::Word if self.token == Token::OpenParen => {}
                Token::Word if in_initializer => visit(Piece::Name(range)),
                Token::Word => visit(Piece::Variable(range, self.eat(Token::Less).then(|| self.number()).transpose()?)),
                Token::Assign => in_initializer = true,
                Token::OpenBrace => depth += 1,
                Token::CloseBrace => depth -= 1,
                Token::Comma if depth == 0 => in_initializer = false,
                _ => {}
            }
        }
        self.semicolon("`;`")
    }
}

//! Constant expressions, evaluated as they are read.

use ptxkit_target::limits::WARP_SIZE;

use super::{Parser, Result};
use crate::Diagnostic;
use crate::ast::Span;
use crate::constant::{Constant, precedence};
use crate::lexer::Token;

impl Parser<'_> {
    pub(super) fn at_constant(&self) -> bool {
        use Token::{Bang, Decimal, Minus, Number, OpenParen, Plus, Tilde, WarpSize};
        matches!(self.token, Number | Decimal | WarpSize | OpenParen | Plus | Minus | Bang | Tilde)
    }

    pub(super) fn constant(&mut self) -> Result<Constant> {
        let first = self.span();
        // Tables of data are long lists of lone numbers.
        if self.token == Token::Number && self.lexer.remainder().starts_with(',') {
            let value = Constant::from_number(self.take());
            return self.located(value, first);
        }
        let condition = self.binary(0)?;
        if !self.eat(Token::Question) {
            return Ok(condition);
        }
        let yes = self.nested(Self::constant)?;
        self.expect(Token::Colon, "`:`")?;
        let no = self.nested(Self::constant)?;
        self.located(condition.select(yes, no), first)
    }

    /// An integer expression, as two's complement bits.
    pub(super) fn integer(&mut self) -> Result<u64> {
        let first = self.span();
        let value = self.constant()?;
        self.located(value.integer(), first)
    }

    /// The `+ 4` or `- 4` that may follow a name.
    pub(super) fn offset(&mut self) -> Result<i64> {
        if matches!(self.token, Token::Plus | Token::Minus) { Ok(self.integer()? as i64) } else { Ok(0) }
    }

    /// An integer with no operators, for where the next token could be mistaken for one, as in `%r<5>`.
    pub(super) fn number<T: TryFrom<u64>>(&mut self) -> Result<T> {
        let first = self.span();
        if !matches!(self.token, Token::Number | Token::WarpSize) {
            return Err(self.unexpected("an integer"));
        }
        let is_decimal = !self.lexer.slice().starts_with('0');
        // Line tables make this the commonest operand of all.
        let value = match self.lexer.slice().parse() {
            Ok(bits) if is_decimal && self.eat(Token::Number) => Ok(bits),
            _ => self.unary()?.integer(),
        };
        self.located(value.and_then(|bits| T::try_from(bits).map_err(|_| "this number is too large here")), first)
    }

    /// Reads operators for as long as they bind tighter than `floor`.
    fn binary(&mut self, floor: u8) -> Result<Constant> {
        let first = self.span();
        let mut left = self.unary()?;
        while let Some(level) = precedence(self.token).filter(|&level| level > floor) {
            let operator = self.token;
            self.advance();
            let right = self.nested(|parser| parser.binary(level))?;
            left = self.located(left.binary(operator, right), first)?;
        }
        Ok(left)
    }

    fn unary(&mut self) -> Result<Constant> {
        let first = self.span();
        let token = self.token;
        if !self.at_constant() {
            return Err(self.unexpected("a constant"));
        }
        let text = self.take();
        let value = match token {
            Token::Number => Constant::from_number(text),
            Token::Decimal => text.parse().map(Constant::Double).map_err(|_| "this is not a valid number"),
            Token::WarpSize => Ok(Constant::Integer { bits: WARP_SIZE.into(), signed: true }),
            Token::OpenParen if matches!(self.directive(), Some("s64" | "u64")) => {
                let signed = self.take() == ".s64";
                self.expect(Token::CloseParen, "`)`")?;
                self.nested(Self::unary)?.cast(signed)
            }
            Token::OpenParen => {
                let inner = self.nested(Self::constant)?;
                self.expect(Token::CloseParen, "`)`")?;
                Ok(inner)
            }
            operator => self.nested(Self::unary)?.unary(operator),
        };
        self.located(value, first)
    }

    pub(super) fn located<T>(&self, result: std::result::Result<T, &'static str>, first: Span) -> Result<T> {
        result.map_err(|message| Diagnostic::new(message, self.span_from(first)))
    }
}

//! The values and operators of constant expressions. PTX ISA, "Constants".

use std::cmp::Ordering;
use std::num::IntErrorKind;

use crate::ast::Literal;
use crate::lexer::Token;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Constant {
    Integer {
        bits: u64,
        signed: bool,
    },
    Double(f64),
    /// The bits of a `0f` constant, which no operator takes.
    Single(u32),
}

/// The error is a message; the parser knows the span.
pub(crate) type Evaluated = Result<Constant, &'static str>;

impl Constant {
    /// Reads a [`Token::Number`].
    pub fn from_number(text: &str) -> Evaluated {
        let float_bits = |digits: &str, length| u64::from_str_radix(digits, 16).ok().filter(|_| digits.len() == length);
        let (radix, digits) = match text.as_bytes() {
            [b'0', b'f' | b'F', ..] => {
                let bits = float_bits(&text[2..], 8).ok_or("a `0f` constant has exactly 8 hexadecimal digits")?;
                return Ok(Self::Single(bits as u32));
            }
            [b'0', b'd' | b'D', ..] => {
                let bits = float_bits(&text[2..], 16).ok_or("a `0d` constant has exactly 16 hexadecimal digits")?;
                return Ok(Self::Double(f64::from_bits(bits)));
            }
            [b'0', b'x' | b'X', ..] => (16, &text[2..]),
            [b'0', b'b' | b'B', ..] => (2, &text[2..]),
            [b'0', ..] => (8, text),
            _ => (10, text),
        };
        let without_suffix = digits.strip_suffix('U');
        match u64::from_str_radix(without_suffix.unwrap_or(digits), radix) {
            Ok(bits) => Ok(Self::Integer { bits, signed: without_suffix.is_none() && i64::try_from(bits).is_ok() }),
            Err(error) if *error.kind() == IntErrorKind::PosOverflow => Err("this number does not fit in 64 bits"),
            Err(_) => Err("this is not a valid number"),
        }
    }

    pub fn literal(self) -> Literal {
        match self {
            Self::Integer { bits, .. } => Literal::Integer(bits),
            Self::Double(value) => Literal::F64(value.to_bits()),
            Self::Single(bits) => Literal::F32(bits),
        }
    }

    pub fn integer(self) -> Result<u64, &'static str> {
        match self {
            Self::Integer { bits, .. } => Ok(bits),
            Self::Double(_) | Self::Single(_) => Err("expected an integer, found a floating-point constant"),
        }
    }

    pub fn cast(self, signed: bool) -> Evaluated {
        Ok(Self::Integer { bits: self.integer()?, signed })
    }

    /// Applies `+`, `-`, `!` or `~`.
    pub fn unary(self, operator: Token) -> Evaluated {
        match (operator, self) {
            (_, Self::Single(_)) => Err(SINGLE_IN_EXPRESSION),
            (Token::Plus, _) => Ok(self),
            (Token::Minus, Self::Double(value)) => Ok(Self::Double(-value)),
            (Token::Minus, Self::Integer { bits, signed }) => Ok(Self::Integer { bits: bits.wrapping_neg(), signed }),
            (Token::Bang, _) => Ok(Self::truth(self.integer()? == 0)),
            _ => Ok(Self::Integer { bits: !self.integer()?, signed: false }),
        }
    }

    /// Applies an operator that has a [`precedence`].
    pub fn binary(self, operator: Token, right: Self) -> Evaluated {
        match (self, right) {
            (Self::Integer { bits: a, signed: a_signed }, Self::Integer { bits: b, signed: b_signed }) => {
                let signed = a_signed && b_signed;
                let converted = |bits| Self::Integer { bits, signed };
                let shifted = |bits| Self::Integer { bits, signed: a_signed };
                Ok(match operator {
                    Token::Slash | Token::Percent if b == 0 => return Err("this constant divides by zero"),
                    Token::Plus => converted(a.wrapping_add(b)),
                    Token::Minus => converted(a.wrapping_sub(b)),
                    Token::Star => converted(a.wrapping_mul(b)),
                    Token::Slash if signed => converted((a as i64).wrapping_div(b as i64) as u64),
                    Token::Slash => converted(a / b),
                    Token::Percent => Self::Integer { bits: a % b, signed: true },
                    // The manual leaves counts over 63 open, and ptxas takes them modulo 64.
                    Token::ShiftLeft => shifted(a.wrapping_shl(b as u32)),
                    Token::ShiftRight if a_signed => shifted((a as i64).wrapping_shr(b as u32) as u64),
                    Token::ShiftRight => shifted(a.wrapping_shr(b as u32)),
                    Token::And => converted(a & b),
                    Token::Or => converted(a | b),
                    Token::Caret => converted(a ^ b),
                    Token::AndAnd => Self::truth(a != 0 && b != 0),
                    Token::OrOr => Self::truth(a != 0 || b != 0),
                    _ if signed => Self::compare(operator, Some((a as i64).cmp(&(b as i64))))?,
                    _ => Self::compare(operator, Some(a.cmp(&b)))?,
                })
            }
            (Self::Double(a), Self::Double(b)) => match operator {
                Token::Plus => Ok(Self::Double(a + b)),
                Token::Minus => Ok(Self::Double(a - b)),
                Token::Star => Ok(Self::Double(a * b)),
                Token::Slash => Ok(Self::Double(a / b)),
                _ => Self::compare(operator, a.partial_cmp(&b)),
            },
            _ => Err(self.mismatch(right)),
        }
    }

    /// `self ? yes : no`
    pub fn select(self, yes: Self, no: Self) -> Evaluated {
        let chosen = if self.integer()? != 0 { yes } else { no };
        match (yes, no) {
            (Self::Integer { signed: a, .. }, Self::Integer { signed: b, .. }) => chosen.cast(a && b),
            (Self::Double(_), Self::Double(_)) => Ok(chosen),
            _ => Err(yes.mismatch(no)),
        }
    }

    fn compare(operator: Token, order: Option<Ordering>) -> Evaluated {
        let holds = match operator {
            Token::Less => Ordering::is_lt,
            Token::LessEqual => Ordering::is_le,
            Token::Greater => Ordering::is_gt,
            Token::GreaterEqual => Ordering::is_ge,
            Token::Equal => Ordering::is_eq,
            Token::NotEqual => Ordering::is_ne,
            _ => return Err("this operator takes integers, not floating-point constants"),
        };
        Ok(Self::truth(order.map_or(operator == Token::NotEqual, holds)))
    }

    fn truth(value: bool) -> Self {
        Self::Integer { bits: value.into(), signed: true }
    }

    fn mismatch(self, other: Self) -> &'static str {
        match (self, other) {
            (Self::Single(_), _) | (_, Self::Single(_)) => SINGLE_IN_EXPRESSION,
            _ => "a constant expression cannot mix integer and floating-point values",
        }
    }
}

const SINGLE_IN_EXPRESSION: &str = "a `0f` constant cannot be part of an expression";

/// How tightly a binary operator binds, as in C.
pub(crate) fn precedence(token: Token) -> Option<u8> {
    Some(match token {
        Token::OrOr => 1,
        Token::AndAnd => 2,
        Token::Or => 3,
        Token::Caret => 4,
        Token::And => 5,
        Token::Equal | Token::NotEqual => 6,
        Token::Less | Token::LessEqual | Token::Greater | Token::GreaterEqual => 7,
        Token::ShiftLeft | Token::ShiftRight => 8,
        Token::Plus | Token::Minus => 9,
        Token::Star | Token::Slash | Token::Percent => 10,
        _ => return None,
    })
}

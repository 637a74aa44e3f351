//! Instructions and their operands.

use super::{Parser, Result};
use crate::ast::{Address, Guard, Instruction, Literal, Name, Operand, Span};
use crate::lexer::Token;

impl Parser<'_> {
    /// At `@`.
    pub(super) fn guarded_instruction(&mut self) -> Result<Instruction> {
        self.advance();
        let negated = self.eat(Token::Bang);
        let predicate = self.identifier("a predicate")?;
        let first = self.span();
        let word = self.expect(Token::Word, "an instruction")?;
        self.instruction(Some(Guard { predicate, negated }), word, first)
    }

    /// What follows `word`, the start of the opcode.
    pub(super) fn instruction(&mut self, guard: Option<Guard>, word: &str, first: Span) -> Result<Instruction> {
        let opcode = self.with_modifiers(word);
        let operands = match self.token {
            Token::Semicolon | Token::CloseBrace => Vec::new(),
            _ if opcode == "call" || opcode.starts_with("call.") => self.separated(Self::call_operand)?,
            _ => self.separated(Self::operand_or_pair)?,
        };
        let span = self.span_from(first);
        self.semicolon("`,` or `;`")?;
        Ok(Instruction { guard, opcode, operands, span })
    }

    /// Joins on the modifiers that white space separates from `word`, as in `ld .global`.
    fn with_modifiers(&mut self, word: &str) -> Name {
        let mut name = Name::from(word);
        while self.token == Token::Dotted && !self.at_statement_directive() {
            name.push_str(self.take());
        }
        name
    }

    /// These are never modifiers, so one after an operand means that a semicolon is missing.
    fn at_statement_directive(&self) -> bool {
        matches!(self.directive(), Some("loc" | "reg" | "pragma"))
    }

    /// Only in a call do parentheses hold a list rather than a constant expression.
    fn call_operand(&mut self) -> Result<Operand> {
        if self.token == Token::OpenParen { self.bracketed(Self::operand).map(Operand::List) } else { self.operand() }
    }

    fn operand_or_pair(&mut self) -> Result<Operand> {
        let first = self.operand()?;
        if self.eat(Token::Or) { Ok(Operand::Pair(Box::new((first, self.register_operand()?)))) } else { Ok(first) }
    }

    fn register_operand(&mut self) -> Result<Operand> {
        if self.eat(Token::Sink) { Ok(Operand::Sink) } else { self.register().map(Operand::Name) }
    }

    fn register(&mut self) -> Result<Name> {
        let word = self.expect(Token::Word, "an operand")?;
        Ok(self.with_modifiers(word))
    }

    fn operand(&mut self) -> Result<Operand> {
        match self.token {
            Token::Word => self.named_operand(),
            Token::OpenBracket => self.memory_operand(),
            Token::OpenBrace => self.bracketed(Self::operand).map(Operand::Vector),
            Token::Bang | Token::Minus if self.peek() == Some(Token::Word) => {
                let wrap = if self.take() == "!" { Operand::Not } else { Operand::Negated };
                self.register().map(wrap)
            }
            _ if self.at_constant() => Ok(Operand::Literal(self.constant()?.literal())),
            _ => self.register_operand(),
        }
    }

    fn named_operand(&mut self) -> Result<Operand> {
        let name = self.register()?;
        match self.token {
            Token::Plus | Token::Minus => Ok(Operand::Offset(name, self.offset()?)),
            Token::OpenBracket => {
                self.advance();
                let index = self.address()?;
                self.expect(Token::CloseBracket, "`]`")?;
                Ok(Operand::Element(name, Box::new(index)))
            }
            _ => Ok(Operand::Name(name)),
        }
    }

    /// At `[`.
    fn memory_operand(&mut self) -> Result<Operand> {
        self.advance();
        let address = self.address()?;
        if self.eat(Token::Comma) {
            let mut operands = self.nested(|parser| parser.separated(Self::operand))?;
            self.expect(Token::CloseBracket, "`,` or `]`")?;
            let handle = match address {
                Address { base: Some(name), offset: 0 } => Operand::Name(name),
                Address { base: Some(name), offset } => Operand::Offset(name, offset),
                Address { base: None, offset } => Operand::Literal(Literal::Integer(offset as u64)),
            };
            operands.insert(0, handle);
            return Ok(Operand::Coordinates(operands));
        }
        self.expect(Token::CloseBracket, "`]`")?;
        Ok(if self.eat_directive("unified") { Operand::UnifiedAddress(address) } else { Operand::Address(address) })
    }

    /// What stands between brackets.
    fn address(&mut self) -> Result<Address> {
        if self.at_constant() {
            return Ok(Address { base: None, offset: self.integer()? as i64 });
        }
        if self.token != Token::Word {
            return Err(self.unexpected("an address"));
        }
        let base = self.register()?;
        Ok(Address { base: Some(base), offset: self.offset()? })
    }
}

//! What follows `.file`, `.loc` and `.section`. None of them ends in a semicolon.

use super::{Parser, Result};
use crate::ast::{Inlined, Location, Name, Section, SectionLine, SectionValue, SourceFile, SourcePosition, Type};
use crate::lexer::Token;

impl Parser<'_> {
    pub(super) fn source_file(&mut self) -> Result<SourceFile> {
        let index = self.number()?;
        let mut path = self.string()?;
        // LLVM can write the directory and the file as two strings.
        if self.token == Token::String {
            let file = self.string()?;
            let is_whole = path.is_empty() || file.starts_with('/');
            path = if is_whole { file } else { format!("{}/{file}", path.trim_end_matches('/')) };
        }
        let mut timestamp_and_size = None;
        if self.eat(Token::Comma) {
            let timestamp = self.number()?;
            timestamp_and_size = Some((timestamp, if self.eat(Token::Comma) { self.number()? } else { 0 }));
        }
        Ok(SourceFile { index, path, timestamp_and_size })
    }

    pub(super) fn location(&mut self) -> Result<Location> {
        let position = self.source_position()?;
        if !self.eat(Token::Comma) {
            return Ok(Location { position, inlined: None });
        }
        self.expect_word("function_name")?;
        let function_name = (self.debug_symbol()?, self.offset()?);
        self.expect(Token::Comma, "`,`")?;
        self.expect_word("inlined_at")?;
        Ok(Location { position, inlined: Some(Box::new(Inlined { function_name, at: self.source_position()? })) })
    }

    fn source_position(&mut self) -> Result<SourcePosition> {
        Ok(SourcePosition { file: self.number()?, line: self.number()?, column: self.number()? })
    }

    pub(super) fn section(&mut self) -> Result<Section> {
        let name = self.expect(Token::Dotted, "a section name such as `.debug_info`")?.into();
        self.expect(Token::OpenBrace, "`{`")?;
        let mut lines = Vec::new();
        while !self.eat(Token::CloseBrace) {
            let data_type = |name: &str| {
                Type::from_name(name).filter(|ty| matches!(ty, Type::B8 | Type::B16 | Type::B32 | Type::B64))
            };
            if let Some(ty) = self.eat_keyword(data_type) {
                lines.push(SectionLine::Data { ty, values: self.separated(Self::section_value)? });
            } else {
                lines.push(SectionLine::Label(self.identifier("`.b8`, `.b16`, `.b32`, `.b64`, a label or `}`")?));
                self.expect(Token::Colon, "`:`")?;
            }
        }
        Ok(Section { name, lines })
    }

    fn section_value(&mut self) -> Result<SectionValue> {
        if self.at_constant() {
            return Ok(SectionValue::Integer(self.integer()? as i64));
        }
        let symbol = self.debug_symbol()?;
        if self.token == Token::Minus && matches!(self.peek(), Some(Token::Word | Token::Dotted)) {
            self.advance();
            return Ok(SectionValue::Difference(symbol, self.debug_symbol()?));
        }
        Ok(SectionValue::Symbol(symbol, self.offset()?))
    }

    fn debug_symbol(&mut self) -> Result<Name> {
        if self.token == Token::Dotted { Ok(self.take().into()) } else { self.identifier("a label or a section name") }
    }
}

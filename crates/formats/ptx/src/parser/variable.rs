//! Declarations of variables and parameters, with their initializers.

use super::{Parser, Result};
use crate::Diagnostic;
use crate::ast::{
    Attribute, Initializer, Linkage, Literal, Name, Numbers, Operand, PointerAttribute, StateSpace, SymbolAddress,
    Type, Variable,
};
use crate::lexer::Token;

impl Parser<'_> {
    /// A whole declaration, with its semicolon. `expected` is for the error if none starts here.
    pub(super) fn variables(&mut self, linkage: Linkage, expected: &str) -> Result<Vec<Variable>> {
        let common = self.qualifiers(linkage, expected)?;
        let variables = self.separated(|parser| {
            let mut variable = common.clone();
            variable.span = parser.span();
            variable.name = parser.identifier("a name")?;
            if parser.eat(Token::Less) {
                variable.count = Some(parser.number()?);
                parser.expect(Token::Greater, "`>`")?;
                return Ok(variable);
            }
            variable.dimensions = parser.dimensions()?;
            if parser.eat(Token::Assign) {
                variable.initializer =
                    Some(if variable.ty.is_opaque() { parser.fields()? } else { parser.initializer()? });
            }
            Ok(variable)
        })?;
        self.semicolon("`,` or `;`")?;
        Ok(variables)
    }

    pub(super) fn parameter(&mut self) -> Result<Variable> {
        let first = self.span();
        let mut parameter = self.qualifiers(Linkage::Internal, "`.param` or `.reg`")?;
        if !matches!(parameter.space, StateSpace::Param | StateSpace::Reg) {
            return Err(Diagnostic::new("a parameter is in `.param` or `.reg` space", self.span_from(first)));
        }
        parameter.span = self.span();
        parameter.name = if self.token == Token::Sink { self.take().into() } else { self.identifier("a name")? };
        parameter.dimensions = self.dimensions()?;
        Ok(parameter)
    }

    /// All that comes before the name, as a variable that has none yet.
    fn qualifiers(&mut self, linkage: Linkage, expected: &str) -> Result<Variable> {
        let mut align = self.alignment()?;
        let mut attributes = self.attributes()?;
        let space = self.eat_keyword(StateSpace::from_name).ok_or_else(|| self.unexpected(expected))?;
        let mut vector = 1;
        let ty = loop {
            match self.directive() {
                Some("align") => align = self.alignment()?,
                Some("attribute") => attributes.extend(self.attributes()?),
                Some("v2" | "v4" | "v8") => vector = self.take().as_bytes()[2] - b'0',
                _ => {
                    break self.eat_keyword(Type::from_name).ok_or_else(|| self.unexpected("a type such as `.u32`"))?;
                }
            }
        };
        let pointer = if self.eat_directive("ptr") { Some(self.pointer_attribute()?) } else { None };
        Ok(Variable {
            linkage,
            space,
            attributes,
            align: self.alignment()?.or(align),
            vector,
            ty,
            pointer,
            name: Name::default(),
            count: None,
            dimensions: Vec::new(),
            initializer: None,
            span: self.span(),
        })
    }

    fn pointer_attribute(&mut self) -> Result<PointerAttribute> {
        Ok(PointerAttribute {
            space: self.eat_keyword(StateSpace::from_name),
            opaque: self.eat_keyword(|name| Type::from_name(name).filter(|ty| ty.is_opaque())),
            align: self.alignment()?,
        })
    }

    fn alignment(&mut self) -> Result<Option<u32>> {
        if !self.eat_directive("align") {
            return Ok(None);
        }
        let span = self.span();
        let bytes: u32 = self.number()?;
        if bytes.is_power_of_two() {
            Ok(Some(bytes))
        } else {
            Err(Diagnostic::new("an alignment is a power of two", span))
        }
    }

    /// An optional `.attribute(...)`.
    pub(super) fn attributes(&mut self) -> Result<Vec<Attribute>> {
        if !self.eat_directive("attribute") {
            return Ok(Vec::new());
        }
        self.expect(Token::OpenParen, "`(`")?;
        let attributes = self.separated(Self::attribute)?;
        self.expect(Token::CloseParen, "`,` or `)`")?;
        Ok(attributes)
    }

    fn attribute(&mut self) -> Result<Attribute> {
        if self.eat_directive("managed") {
            return Ok(Attribute::Managed);
        }
        if !self.eat_directive("unified") {
            return Err(self.unexpected("`.managed` or `.unified`"));
        }
        self.expect(Token::OpenParen, "`(`")?;
        let high = self.integer()?;
        self.expect(Token::Comma, "`,`")?;
        let low = self.integer()?;
        self.expect(Token::CloseParen, "`)`")?;
        Ok(Attribute::Unified(high, low))
    }

    fn dimensions(&mut self) -> Result<Vec<Option<u64>>> {
        let mut dimensions = Vec::new();
        while self.eat(Token::OpenBracket) {
            let first = self.span();
            let length = if self.token == Token::CloseBracket { None } else { Some(self.integer()?) };
            if length.is_some_and(|length| (length as i64) < 0) {
                return Err(Diagnostic::new("an array cannot have a negative length", self.span_from(first)));
            }
            dimensions.push(length);
            self.expect(Token::CloseBracket, "`]`")?;
        }
        Ok(dimensions)
    }

    fn initializer(&mut self) -> Result<Initializer> {
        match self.token {
            Token::OpenBrace => self.list(),
            Token::Word => self.symbol_address().map(Initializer::Address),
            _ => {
                let first = self.span();
                let value = self.constant()?;
                if self.token != Token::OpenParen {
                    return Ok(Initializer::Literal(value.literal()));
                }
                let byte = (0..8).find(|byte| value.integer() == Ok(0xff << (8 * byte)));
                let byte = self.located(byte.ok_or("a mask selects one whole byte, as 0xFF00 does"), first)?;
                self.masked(byte)
            }
        }
    }

    /// At `{`. Constants are packed as they are read.
    fn list(&mut self) -> Result<Initializer> {
        let mut parts = Vec::new();
        self.bracketed(|parser| {
            match parser.initializer()? {
                Initializer::Literal(literal) => {
                    let joins_last = match parts.last_mut() {
                        Some(Initializer::Numbers(numbers)) => numbers.try_push(literal),
                        _ => false,
                    };
                    if !joins_last {
                        parts.push(Initializer::Numbers(Numbers::new(literal)));
                    }
                }
                other => parts.push(other),
            }
            Ok(())
        })?;
        parts.shrink_to_fit();
        Ok(Initializer::List(parts))
    }

    /// The parentheses after a mask.
    fn masked(&mut self, byte: u8) -> Result<Initializer> {
        self.advance();
        let selected = if self.token == Token::Word {
            Initializer::AddressByte(self.symbol_address()?, byte)
        } else {
            Initializer::Literal(Literal::Integer(self.integer()?.to_le_bytes()[usize::from(byte)].into()))
        };
        self.expect(Token::CloseParen, "`)`")?;
        Ok(selected)
    }

    fn symbol_address(&mut self) -> Result<SymbolAddress> {
        let mut name = self.identifier("a name")?;
        let generic = name == "generic" && self.eat(Token::OpenParen);
        if generic {
            name = self.identifier("a variable name")?;
            self.expect(Token::CloseParen, "`)`")?;
        }
        Ok(SymbolAddress { name, generic, offset: self.offset()? })
    }

    fn fields(&mut self) -> Result<Initializer> {
        if self.token != Token::OpenBrace {
            return Err(self.unexpected("`{`"));
        }
        let fields = self.bracketed(|parser| {
            let field = parser.identifier("a field such as `filter_mode`")?;
            parser.expect(Token::Assign, "`=`")?;
            let value = if parser.at_constant() {
                Operand::Literal(parser.constant()?.literal())
            } else {
                Operand::Name(parser.identifier("a value")?)
            };
            Ok((field, value))
        })?;
        Ok(Initializer::Fields(fields))
    }
}

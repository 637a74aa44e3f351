//! A short cut for the few shapes that nearly all of a compiler's statements have, read from the bytes with no tokens.
//!
//! It gives what the grammar would give, or declines the statement, and so it never reports an error.

use super::Parser;
use crate::ast::{Address, Guard, Instruction, Literal, Location, Name, Operand, SourcePosition, Span, Statement};
use crate::constant::Constant;

impl Parser<'_> {
    /// Reads on for as long as the statements are plain.
    pub(super) fn plain_statements(&mut self, statements: &mut Vec<Statement>) {
        let (text, token) = (self.lexer.source(), self.lexer.span());
        let end = match self.keeps_statements {
            true => Scanner::<true> { text, at: token.start }.statements(statements),
            false => Scanner::<false> { text, at: token.start }.statements(statements),
        };
        if let Some(end) = end {
            self.lexer.bump(end - token.end);
            self.advance();
        }
    }
}

/// Its methods are inlined into one loop, so that the position stays in a register.
#[derive(Clone, Copy)]
struct Scanner<'a, const KEEPS: bool> {
    text: &'a str,
    at: usize,
}

/// The bytes of a word, which may have dots in it but no `::`.
#[derive(Clone, Copy)]
struct Word {
    start: usize,
    end: usize,
    has_dots: bool,
}

/// Whether each byte may continue a name or a number.
const FOLLOWS: [bool; 256] = {
    let (mut follows, mut byte) = ([false; 256], 0u8);
    while byte < 128 {
        follows[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$';
        byte += 1;
    }
    follows
};

impl<'a, const KEEPS: bool> Scanner<'a, KEEPS> {
    /// Returns where the last one ends.
    fn statements(mut self, statements: &mut Vec<Statement>) -> Option<usize> {
        let mut end = None;
        while self.statement(statements).is_some() {
            end = Some(self.at);
            self.skip_gap();
        }
        end
    }

    #[inline(always)]
    fn statement(&mut self, statements: &mut Vec<Statement>) -> Option<()> {
        if self.rest().starts_with(b".loc") {
            let location = self.location()?;
            Self::keep(statements, || Statement::Location(location));
            return Some(());
        }
        let guard = if self.eat(b'@') { Some(self.guard()?) } else { None };
        let word = self.word()?;
        if self.eat(b':') {
            let span = Span { start: word.start as u32, end: word.end as u32 };
            return (self.is_followed_by_statement() && guard.is_none() && !word.has_dots)
                .then(|| Self::keep(statements, || Statement::Label(self.name(word), span)));
        }
        let mut operands = Vec::with_capacity(if KEEPS { 3 } else { 0 });
        if self.byte() != b';' {
            self.skip_spaces();
            self.operands(&mut operands)?;
        }
        let span = Span { start: word.start as u32, end: self.at as u32 };
        self.expect(b';')?;
        Self::keep(statements, || {
            let guard = guard.map(|(predicate, negated)| Guard { predicate: self.name(predicate), negated });
            Statement::Instruction(Instruction { guard, opcode: self.name(word), operands, span })
        });
        Some(())
    }

    #[inline(always)]
    fn guard(&mut self) -> Option<(Word, bool)> {
        let negated = self.eat(b'!');
        let predicate = self.word().filter(|word| !word.has_dots)?;
        self.skip_spaces();
        Some((predicate, negated))
    }

    #[inline(always)]
    fn location(&mut self) -> Option<Location> {
        self.at += ".loc".len();
        let position = SourcePosition { file: self.field()?, line: self.field()?, column: self.field()? };
        matches!(self.byte(), b'\n' | b'\r').then_some(())?;
        self.is_followed_by_statement().then_some(Location { position, inlined: None })
    }

    #[inline(always)]
    fn field(&mut self) -> Option<u32> {
        (self.eat(b' ') || self.eat(b'\t')).then_some(())?;
        u32::try_from(self.decimal()?).ok()
    }

    #[inline(always)]
    fn operands(&mut self, operands: &mut Vec<Operand>) -> Option<()> {
        loop {
            match self.byte() {
                b'[' => {
                    let (base, offset) = self.address()?;
                    Self::keep(operands, || Operand::Address(Address { base: Some(self.name(base)), offset }));
                }
                b'{' => {
                    let elements = self.vector()?;
                    Self::keep(operands, || Operand::Vector(elements));
                }
                b'-' | b'0'..=b'9' => {
                    let literal = self.literal()?;
                    Self::keep(operands, || Operand::Literal(literal));
                }
                _ => self.named_operand(operands)?,
            }
            if !self.eat(b',') {
                return Some(());
            }
            self.skip_spaces();
        }
    }

    #[inline(always)]
    fn named_operand(&mut self, operands: &mut Vec<Operand>) -> Option<()> {
        self.word().map(|word| Self::keep(operands, || Operand::Name(self.name(word))))
    }

    #[inline(always)]
    fn vector(&mut self) -> Option<Vec<Operand>> {
        let mut elements = Vec::new();
        self.expect(b'{')?;
        self.named_operand(&mut elements)?;
        while self.eat(b',') {
            self.skip_spaces();
            self.named_operand(&mut elements)?;
        }
        self.expect(b'}').map(|()| elements)
    }

    #[inline(always)]
    fn address(&mut self) -> Option<(Word, i64)> {
        self.expect(b'[')?;
        let (base, mut offset) = (self.word()?, 0);
        if self.eat(b'+') {
            let Literal::Integer(bits) = self.literal()? else { return None };
            offset = bits as i64;
        }
        self.expect(b']').map(|()| (base, offset))
    }

    #[inline(always)]
    fn literal(&mut self) -> Option<Literal> {
        let (is_negative, start) = (self.eat(b'-'), self.at);
        if let Some(value) = self.decimal() {
            return Some(Literal::Integer(if is_negative { value.wrapping_neg() } else { value }));
        }
        self.skip_name();
        Some(Constant::from_number(&self.text[start..self.at]).ok().filter(|_| !is_negative)?.literal())
    }

    /// Declines other bases, and numbers that may be too long.
    #[inline(always)]
    fn decimal(&mut self) -> Option<u64> {
        let (start, mut value) = (self.at, 0u64);
        while self.byte().is_ascii_digit() {
            value = value.wrapping_mul(10).wrapping_add((self.byte() - b'0').into());
            self.at += 1;
        }
        let is_decimal = match self.at - start {
            1 => true,
            2..=19 => self.text.as_bytes()[start] != b'0',
            _ => false,
        };
        (is_decimal && !FOLLOWS[usize::from(self.byte())]).then_some(value)
    }

    #[inline(always)]
    fn word(&mut self) -> Option<Word> {
        let (start, mut has_dots) = (self.at, false);
        match *self.rest() {
            [b'%' | b'_' | b'$', second, ..] if FOLLOWS[usize::from(second)] => self.at += 2,
            // `W` may start WARP_SZ, which is a constant.
            [first, ..] if first.is_ascii_alphabetic() && first != b'W' => self.at += 1,
            _ => return None,
        }
        self.skip_name();
        while self.eat(b'.') {
            FOLLOWS[usize::from(self.byte())].then_some(())?;
            self.skip_name();
            has_dots = true;
        }
        Some(Word { start, end: self.at, has_dots })
    }

    #[inline(always)]
    fn name(&self, word: Word) -> Name {
        self.text[word.start..word.end].into()
    }

    #[inline(always)]
    fn keep<T>(list: &mut Vec<T>, make: impl FnOnce() -> T) {
        if KEEPS {
            list.push(make());
        }
    }

    #[inline(always)]
    fn skip_name(&mut self) {
        self.skip_while(|byte| FOLLOWS[usize::from(byte)]);
    }

    #[inline(always)]
    fn skip_spaces(&mut self) {
        self.skip_while(|byte| matches!(byte, b' ' | b'\t' | b'\n' | b'\r'));
    }

    #[inline(always)]
    fn skip_while(&mut self, holds: impl Fn(u8) -> bool) {
        while self.text.as_bytes().get(self.at).is_some_and(|&byte| holds(byte)) {
            self.at += 1;
        }
    }

    /// Spaces and line comments.
    #[inline(always)]
    fn skip_gap(&mut self) {
        self.skip_spaces();
        while self.rest().starts_with(b"//") {
            self.at += memchr::memchr(b'\n', self.rest()).unwrap_or(self.rest().len());
            self.skip_spaces();
        }
    }

    /// Labels and `.loc` have no semicolon, so only what follows tells that they have ended.
    #[inline(always)]
    fn is_followed_by_statement(mut self) -> bool {
        self.skip_gap();
        let rest = self.rest();
        matches!(rest, [b'a'..=b'z' | b'$' | b'{' | b'}', ..] | [b'@', b'%' | b'!', ..]) || rest.starts_with(b".loc")
    }

    #[inline(always)]
    fn expect(&mut self, byte: u8) -> Option<()> {
        self.eat(byte).then_some(())
    }

    #[inline(always)]
    fn eat(&mut self, byte: u8) -> bool {
        let found = self.byte() == byte;
        self.at += usize::from(found);
        found
    }

    /// 0 at the end.
    #[inline(always)]
    fn byte(&self) -> u8 {
        self.text.as_bytes().get(self.at).copied().unwrap_or(0)
    }

    #[inline(always)]
    fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.at..]
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;

    #[rustfmt::skip]
    const PIECES: &[&str] = &[
        "a", "%r1", "%tid.x", "_", "_x", "$", "WARP_SZ", "call", "0", "7", "010", "0x1F", "0f3F800000", "1.5", "1e5", "4U",
        "18446744073709551615", "99999999999999999999", "4294967296", "-", "+", "!", "@", ".", "::", ":", ",", ";", "|", "[",
        "]", "{", "}", "(", " ", "\n", "\r\n", "\x0c", "//", "/**/", "é", ".loc", ".x", ".unified", ".calltargets f;", "@@DWARF",
    ];

    const STATEMENTS: &[&[&str]] = &[
        &["@", "!", "%p", " ", "ld.v2", "\t", "{", "%a", ", ", "%b", "}", ", ", "[", "%c", "+", "-", "8", "]", ";"],
        &["mad", " ", "%r1", ",", "-", "12", ", ", "0f3F800000", ", ", "x", ";"],
        &["$L", ":", "\n", "ret", ";"],
        &[".loc", "\t", "1", " ", "20", " ", "0", "\n", "ret", ";"],
    ];

    /// The number of statements that the short cut took.
    fn compare(text: &str) -> usize {
        let [mut short_cut, mut checker, mut grammar] =
            [true, false, true].map(|keeps| Parser { keeps_statements: keeps, ..Parser::new(text) });
        let (mut taken, mut expected) = (Vec::new(), Vec::new());
        short_cut.plain_statements(&mut taken);
        checker.plain_statements(&mut Vec::new());
        for _ in &taken {
            grammar.statement(&mut expected).unwrap();
        }
        assert_eq!(taken, expected);
        for parser in [short_cut, checker] {
            assert_eq!((parser.span(), parser.consumed), (grammar.span(), grammar.consumed));
        }
        taken.len()
    }

    #[test]
    fn the_usual_shapes_are_plain() {
        assert_eq!(STATEMENTS.iter().map(|pieces| compare(&pieces.concat())).collect::<Vec<_>>(), [1, 1, 2, 2]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 10_000, failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn what_is_taken_is_what_the_grammar_gives(
            pieces in select(STATEMENTS),
            edits in prop::collection::vec((any::<prop::sample::Index>(), 0..2usize, select(PIECES)), 1..3),
        ) {
            let mut pieces = pieces.to_vec();
            for (place, removed, piece) in edits {
                let place = place.index(pieces.len());
                pieces.splice(place..place + removed, [piece]);
            }
            compare(&pieces.concat());
        }
    }
}

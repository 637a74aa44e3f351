//! The tokens of LLVM IR, grouped into statements.

use std::borrow::Cow;
use std::ops::Range;

use logos::Logos;

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(subpattern name = r#"[-a-zA-Z$._0-9]+|"[^"]*""#)]
#[logos(skip r"[ \t\r]+")]
#[logos(skip(r";[^\n]*", allow_greedy = true))]
#[rustfmt::skip]
pub(crate) enum Kind {
    #[regex("@(?&name)")] Global,
    #[regex("%(?&name)")] Local,
    #[regex(r"\$(?&name)")] Comdat,
    #[regex("![-a-zA-Z$._0-9]+")] Metadata,
    /// A keyword, a type or a number.
    #[regex("[-+#a-zA-Z._0-9]+")] Word,
    /// LLVM writes a quote inside one as `\22`.
    #[regex(r#""[^"]*""#)] String,
    #[regex(r"[(\[{<]")] Open,
    #[regex(r"[)\]}>]")] Close,
    #[token("\n")] Newline,
    Punctuation,
}

#[derive(Clone, Copy)]
pub(crate) struct Token<'a> {
    pub kind: Kind,
    source: &'a str,
    start: usize,
    end: usize,
}

impl<'a> Token<'a> {
    pub fn text(&self) -> &'a str {
        &self.source[self.start..self.end]
    }

    pub fn is(&self, text: &str) -> bool {
        self.text() == text
    }

    /// What a string or a name spells, without its sigil, quotes and escapes.
    pub fn unquoted(&self) -> Cow<'a, str> {
        match self.spelling() {
            plain if !plain.contains('\\') => plain.into(),
            _ => String::from_utf8_lossy(&self.unescaped()).into_owned().into(),
        }
    }

    /// The same, as bytes.
    pub fn unescaped(&self) -> Vec<u8> {
        let mut parts = self.spelling().split('\\');
        let mut bytes = parts.next().unwrap_or_default().as_bytes().to_vec();
        while let Some(part) = parts.next() {
            let (byte, rest) = match part.split_at_checked(2) {
                Some((digits, rest)) => (u8::from_str_radix(digits, 16).unwrap_or(b'?'), rest),
                None => (b'\\', parts.next().unwrap_or_default()),
            };
            bytes.push(byte);
            bytes.extend(rest.bytes());
        }
        bytes
    }

    fn spelling(&self) -> &'a str {
        if self.kind == Kind::String { self.text() } else { self.text().get(1..).unwrap_or_default() }.trim_matches('"')
    }
}

/// From the first token to the last.
pub(crate) fn range(tokens: &[Token<'_>]) -> Range<usize> {
    tokens.first().zip(tokens.last()).map_or(0..0, |(first, last)| first.start..last.end)
}

pub(crate) fn text<'a>(tokens: &[Token<'a>]) -> &'a str {
    tokens.first().map_or("", |first| &first.source[range(tokens)])
}

/// A statement ends with the first line that closes its brackets. The braces of a function do not count.
pub(crate) struct Statements<'a> {
    lexer: logos::Lexer<'a, Kind>,
    /// Kept between statements, so that each is allocated once.
    buffer: Vec<Token<'a>>,
}

impl<'a> Statements<'a> {
    pub fn of(source: &'a str) -> Self {
        Self { lexer: Kind::lexer(source), buffer: Vec::new() }
    }

    /// After a function's first line, goes on to its closing brace, which LLVM puts at the start of a line.
    pub fn skip_body(&mut self) {
        let rest = self.lexer.remainder();
        self.lexer.bump(if rest.starts_with('}') { 0 } else { rest.find("\n}").unwrap_or(rest.len()) });
    }
}

impl<'a> Iterator for Statements<'a> {
    type Item = Vec<Token<'a>>;

    fn next(&mut self) -> Option<Self::Item> {
        self.buffer.clear();
        let mut depth = 0usize;
        while let Some(kind) = self.lexer.next() {
            let kind = kind.unwrap_or(Kind::Punctuation);
            match kind {
                Kind::Open => depth += 1,
                Kind::Close => depth = depth.saturating_sub(1),
                _ => {}
            }
            if kind != Kind::Newline {
                let Range { start, end } = self.lexer.span();
                self.buffer.push(Token { kind, source: self.lexer.source(), start, end });
            } else if self.buffer.first().is_some_and(|first| depth == 0 || first.is("define")) {
                break;
            }
        }
        (!self.buffer.is_empty()).then(|| self.buffer.clone())
    }
}

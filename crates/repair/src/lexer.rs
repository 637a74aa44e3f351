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
        let text = if self.kind == Kind::String { self.text() } else { self.text().get(1..).unwrap_or_default() };
        let mut parts = text.trim_matches('"').split('\\');
        let first = parts.next().unwrap_or_default();
        if !text.contains('\\') {
            return first.into();
        }
        let mut bytes = first.as_bytes().to_vec();
        while let Some(part) = parts.next() {
            let (byte, rest) = match part.split_at_checked(2) {
                Some((digits, rest)) => (u8::from_str_radix(digits, 16).unwrap_or(b'?'), rest),
                None => (b'\\', parts.next().unwrap_or_default()),
            };
            bytes.push(byte);
            bytes.extend(rest.bytes());
        }
        String::from_utf8_lossy(&bytes).into_owned().into()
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
pub(crate) fn statements(source: &str) -> Vec<Vec<Token<'_>>> {
    let (mut all, mut current) = (Vec::new(), Vec::<Token<'_>>::new());
    let mut depth = 0usize;
    for (kind, span) in Kind::lexer(source).spanned() {
        let kind = kind.unwrap_or(Kind::Punctuation);
        match kind {
            Kind::Open => depth += 1,
            Kind::Close => depth = depth.saturating_sub(1),
            _ => {}
        }
        if kind != Kind::Newline {
            current.push(Token { kind, source, start: span.start, end: span.end });
        } else if current.first().is_some_and(|first| depth == 0 || first.is("define")) {
            all.push(std::mem::take(&mut current));
            depth = 0;
        }
    }
    all.extend((!current.is_empty()).then_some(current));
    all
}

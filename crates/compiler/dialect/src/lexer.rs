//! The tokens of preprocessed C++, as bytes: a string may be in any encoding.

use std::ops::Range;

use logos::{Lexer, Logos};

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(utf8 = false, skip r"[ \t\r\n\x0b\x0c]+")]
pub enum Kind {
    #[regex(r"(?-u)[A-Za-z_$\x80-\xff][A-Za-z0-9_$\x80-\xff]*")]
    Word,
    #[regex(r"\.?[0-9]([0-9A-Za-z_.]|[eEpP][+-]|'[0-9A-Za-z])*")]
    Number,
    #[regex(r#"(?-u)(u8|[uUL])?"([^"\\\n]|\\[^\n])*""#)]
    #[regex(r#"(u8|[uUL])?R""#, rest_of_raw_string)]
    String,
    #[regex(r"(?-u)(u8|[uUL])?'([^'\\\n]|\\[^\n])+'")]
    Character,
    /// A whole line. clang writes a `#` in the first column only for a directive.
    #[token("#", |lexer| rest_of_directive(lexer))]
    Directive,
    #[token("//", |lexer| { skip_line(lexer); logos::Skip })]
    /// Any other is one character, so that `>>` can close two lists.
    #[token("::")]
    #[token("->")]
    Punctuation,
}

/// All but the line markers.
pub struct Tokens<'a> {
    text: &'a [u8],
    tokens: Vec<(Kind, Range<usize>)>,
}

impl<'a> Tokens<'a> {
    pub fn of(text: &'a [u8]) -> Self {
        let all = spanned(text);
        let is_kept = |(kind, span): &(Kind, Range<usize>)| {
            *kind != Kind::Directive || text[span.start..].starts_with(b"#pragma")
        };
        Self { text, tokens: all.filter(is_kept).collect() }
    }

    pub fn all(&self) -> Range<usize> {
        0..self.tokens.len()
    }

    /// The token that holds a byte.
    pub fn at(&self, offset: usize) -> Option<usize> {
        let index = self.tokens.partition_point(|(_, span)| span.end <= offset);
        self.tokens.get(index).filter(|(_, span)| span.contains(&offset)).map(|_| index)
    }

    /// Here and below, an index beyond either end stands for an empty token.
    pub fn span(&self, index: usize) -> Range<usize> {
        self.tokens.get(index).map_or(self.text.len()..self.text.len(), |(_, span)| span.clone())
    }

    /// From the start of the first token to the end of the last.
    pub fn span_of(&self, tokens: Range<usize>) -> Range<usize> {
        self.span(tokens.start).start..self.span(tokens.end - 1).end
    }

    pub fn text(&self, index: usize) -> &'a [u8] {
        &self.text[self.span(index)]
    }

    /// The tokens on one line, with a space wherever there was anything between them.
    pub fn joined(&self, tokens: Range<usize>) -> Vec<u8> {
        let gap = |index: usize| if index + 1 == tokens.end || self.touches_next(index) { &b""[..] } else { b" " };
        tokens.clone().flat_map(|index| [self.text(index), gap(index)]).flatten().copied().collect()
    }

    pub fn is_a(&self, index: usize, kind: Kind) -> bool {
        self.tokens.get(index).is_some_and(|(own, _)| *own == kind)
    }

    pub fn is(&self, index: usize, text: &str) -> bool {
        self.text(index) == text.as_bytes()
    }

    pub fn is_any(&self, index: usize, texts: &[&str]) -> bool {
        texts.iter().any(|text| self.is(index, text))
    }

    /// Whether these come one after another from `index` on.
    pub fn are(&self, index: usize, texts: &[&str]) -> bool {
        texts.iter().enumerate().all(|(offset, text)| self.is(index.wrapping_add(offset), text))
    }

    pub fn touches_next(&self, index: usize) -> bool {
        self.span(index).end == self.span(index + 1).start
    }

    pub fn ends_line(&self, index: usize) -> bool {
        index + 1 >= self.tokens.len() || self.text[self.span(index).end..self.span(index + 1).start].contains(&b'\n')
    }

    /// The index after this token, or after its partner if it opens a bracket.
    pub fn after(&self, index: usize) -> usize {
        let mut depth = 0;
        let closes = |&at: &usize| {
            depth += self.nesting(at);
            depth <= 0
        };
        (index..self.tokens.len()).find(closes).map_or(self.tokens.len().max(index + 1), |last| last + 1)
    }

    /// The index of the token before this one, or of its partner if that closes a bracket.
    pub fn before(&self, index: usize) -> Option<usize> {
        let mut depth = 0;
        (0..index).rev().find(|&at| {
            depth += self.nesting(at);
            depth >= 0
        })
    }

    /// From `index` on, each token that is in no further bracket, up to and with the one that closes the bracket around.
    pub fn forwards(&self, index: usize) -> impl Iterator<Item = usize> {
        let next = |&at: &usize| (self.nesting(at) >= 0).then(|| self.after(at));
        std::iter::successors(Some(index), next).take_while(|&at| at < self.tokens.len())
    }

    /// The index after the template arguments whose `<` is at `index`.
    pub fn after_angles(&self, index: usize) -> Option<usize> {
        let mut depth = 0;
        let last = self.forwards(index).take_while(|&at| !self.is(at, ";")).find(|&at| {
            depth += i32::from(self.is(at, "<")) - i32::from(self.is(at, ">"));
            depth == 0
        });
        last.map(|last| last + 1)
    }

    /// The index of the `<` of the template arguments whose `>` is at `index`.
    pub fn start_of_angles(&self, index: usize) -> Option<usize> {
        let mut depth = 0;
        std::iter::successors(Some(index), |&at| self.before(at)).take_while(|&at| !self.is(at, ";")).find(|&at| {
            depth += i32::from(self.is(at, ">")) - i32::from(self.is(at, "<"));
            depth == 0
        })
    }

    fn nesting(&self, index: usize) -> i32 {
        match self.text(index) {
            b"(" | b"[" | b"{" => 1,
            b")" | b"]" | b"}" => -1,
            _ => 0,
        }
    }
}

fn rest_of_directive(lexer: &mut Lexer<'_, Kind>) -> bool {
    let is_directive = lexer.source()[..lexer.span().start].last().is_none_or(|&byte| byte == b'\n');
    if is_directive {
        skip_line(lexer);
    }
    is_directive
}

fn skip_line(lexer: &mut Lexer<'_, Kind>) {
    lexer.bump(lexer.remainder().iter().take_while(|&&byte| byte != b'\n').count());
}

fn rest_of_raw_string(lexer: &mut Lexer<'_, Kind>) -> Option<()> {
    const LONGEST_DELIMITER: usize = 16;
    let rest = lexer.remainder();
    let delimiter = &rest[..rest.iter().take(LONGEST_DELIMITER + 1).position(|&byte| byte == b'(')?];
    let end = [b")", delimiter, b"\""].concat();
    lexer.bump(rest.windows(end.len()).position(|window| window == end)? + end.len());
    Some(())
}

/// Each token of a text with its place, and line markers too.
pub fn spanned(text: &[u8]) -> impl Iterator<Item = (Kind, Range<usize>)> {
    Kind::lexer(text).spanned().map(|(kind, span)| (kind.unwrap_or(Kind::Punctuation), span))
}

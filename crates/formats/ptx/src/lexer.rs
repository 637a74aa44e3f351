use logos::{Filter, Lexer, Logos};

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(subpattern follow = "[a-zA-Z0-9_$]")]
#[logos(subpattern scopes = "(::[a-zA-Z0-9_]+)*")]
#[logos(subpattern exponent = "[eE][+-]?[0-9]+")]
#[logos(skip r"[ \t\r\n\x0b\x0c]+")]
#[logos(skip("//", skip_line))]
// The line markers that cpp leaves, and debug data in its form from before ISA 2.0.
#[logos(skip(r"(#(line)?[ \t]+[0-9]|@@DWARF)[^\n]*", allow_greedy = true))]
#[rustfmt::skip]
pub(crate) enum Token {
    /// An identifier with the modifiers that touch it, so that most opcodes are one token: `%tid.x`, `ld.global.f32`.
    #[regex(r"([a-zA-Z]|[_$%](?&follow))(?&follow)*(\.(?&follow)+(?&scopes))*")]
    Word,
    /// One directive or modifier: `.reg`, `.L1::evict_last`, `.2d`.
    #[regex(r"\.[0-9]*[a-zA-Z_$](?&follow)*(?&scopes)", priority = 2)]
    Dotted,
    /// An integer or a hexadecimal float. Wrong digits are taken too, so that the error can name the whole number.
    #[regex("[0-9](?&follow)*", priority = 2)]
    Number,
    #[regex(r"([0-9]+\.[0-9]*|\.[0-9]+)(?&exponent)?|[0-9]+(?&exponent)", priority = 3)]
    Decimal,
    #[regex(r#""([^"\\\n]|\\[^\n])*""#)]
    String,
    #[token("WARP_SZ")] WarpSize,
    #[token("_")] Sink,

    #[token("(")] OpenParen, #[token(")")] CloseParen,
    #[token("[")] OpenBracket, #[token("]")] CloseBracket,
    #[token("{")] OpenBrace, #[token("}")] CloseBrace,
    #[token(",")] Comma, #[token(";")] Semicolon, #[token(":")] Colon, #[token("?")] Question,
    #[token("@")] At, #[token("=")] Assign,
    #[token("+")] Plus, #[token("-")] Minus, #[token("*")] Star, #[token("/")] Slash, #[token("%")] Percent,
    #[token("!")] Bang, #[token("~")] Tilde, #[token("&")] And, #[token("|")] Or, #[token("^")] Caret,
    #[token("<<")] ShiftLeft, #[token(">>")] ShiftRight, #[token("&&")] AndAnd, #[token("||")] OrOr,
    #[token("<")] Less, #[token(">")] Greater, #[token("<=")] LessEqual, #[token(">=")] GreaterEqual,
    #[token("==")] Equal, #[token("!=")] NotEqual,

    // No rule of the grammar takes the rest.
    #[regex("#[a-z]*")]
    Preprocessor,
    #[token("/*", skip_comment)]
    UnclosedComment,
    Invalid,
    End,
}

/// Comments are much of what compilers write, and a search passes them faster than the lexer's own loop.
fn skip_line(lexer: &mut Lexer<'_, Token>) {
    let rest = lexer.remainder().as_bytes();
    lexer.bump(memchr::memchr(b'\n', rest).unwrap_or(rest.len()));
}

fn skip_comment(lexer: &mut Lexer<'_, Token>) -> Filter<()> {
    match lexer.remainder().find("*/") {
        Some(length) => {
            lexer.bump(length + "*/".len());
            Filter::Skip
        }
        None => Filter::Emit(()),
    }
}

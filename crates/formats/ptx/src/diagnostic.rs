use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use crate::ast::Span;

/// What is wrong with some PTX, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Diagnostic {
    pub message: String,
    pub span: Span,
}

impl Diagnostic {
    pub fn new(message: impl Into<String>, span: Span) -> Self {
        Self { message: message.into(), span }
    }

    /// Plain text with the file, the line and a caret, and no final newline. `text` is what was parsed.
    pub fn render(&self, file_name: &str, text: &str) -> String {
        let boundary = |offset: u32| (0..=text.len().min(offset as usize)).rfind(|&at| text.is_char_boundary(at));
        let start = boundary(self.span.start).unwrap_or(0);
        let end = boundary(self.span.end).unwrap_or(0).max(start);
        let snippet = Snippet::source(text).path(file_name).annotation(AnnotationKind::Primary.span(start..end));
        Renderer::plain().render(&[Level::ERROR.primary_title(&self.message).element(snippet)])
    }
}

impl Span {
    /// The line of `text` on which the span starts. The first line is 1.
    pub fn line(self, text: &str) -> u32 {
        text.bytes().take(self.start as usize).filter(|&byte| byte == b'\n').count() as u32 + 1
    }
}

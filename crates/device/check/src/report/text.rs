//! A finding as the user reads it.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::{Finding, Mark, Place};

impl Finding {
    /// With no final newline.
    pub fn render(&self, count: u64) -> String {
        let level = if self.kind.is_error() { Level::ERROR } else { Level::WARNING };
        let mut group = Group::with_title(level.primary_title(&self.message).id(self.kind.name()));
        let mut notes = Vec::new();
        for mark in &self.marks {
            match (&mark.place, mark.place.as_ref().and_then(Place::source_line)) {
                (Some(place), Some(text)) => {
                    let caret = AnnotationKind::Primary.span(word_at(&text, place.column)).label(mark.full_label());
                    let snippet = Snippet::source(text).path(&place.file).line_start(place.line as usize);
                    group = group.element(snippet.annotation(caret));
                }
                (Some(place), None) => {
                    group = group.element(Origin::path(&place.file).line(place.line as usize));
                    notes.push(format!("{place}: {}", mark.full_label()));
                }
                (None, _) => notes.push(format!("{}, in code without line tables; build it with -g", mark.label)),
            }
        }
        notes.extend(self.kernel.iter().map(|kernel| format!("in kernel {kernel}")));
        notes.extend(self.allocation.iter().chain(&self.notes).cloned());
        notes.extend((count > 1).then(|| format!("it happened {count} times")));
        Renderer::plain().render(&[group.elements(notes.into_iter().map(|note| Level::NOTE.message(note)))])
    }
}

impl Mark {
    pub(super) fn full_label(&self) -> String {
        self.thread.map_or_else(|| self.label.clone(), |thread| format!("{} {thread}", self.label))
    }
}

impl Place {
    fn source_line(&self) -> Option<String> {
        self.text.clone().or_else(|| {
            let bytes = std::fs::read(&self.file).ok()?;
            Some(String::from_utf8_lossy(&bytes).lines().nth(self.line.checked_sub(1)? as usize)?.to_owned())
        })
    }
}

/// The name or the one character at a column, or else all of the line that is not blank.
fn word_at(text: &str, column: u32) -> Range<usize> {
    let start = (column as usize).wrapping_sub(1);
    let Some((rest, first)) = text.get(start..).and_then(|rest| Some((rest, rest.chars().next()?))) else {
        return text.trim_end().len() - text.trim().len()..text.trim_end().len();
    };
    let length = rest.find(|letter: char| !letter.is_alphanumeric() && letter != '_').unwrap_or(rest.len());
    start..start + length.max(first.len_utf8())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_caret_stays_within_a_line_that_has_changed_since_the_build() {
        assert_eq!(word_at("  v[i] = größe;", 10), 9..16);
        assert_eq!(word_at("  v[i] = größe;", 8), 7..8);
        for column in [0, 13, 99] {
            assert_eq!(word_at("  v[i] = größe; ", column), 2..17);
        }
        assert_eq!(word_at("   ", 9), 0..0);
    }
}

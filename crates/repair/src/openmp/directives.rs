//! The `#pragma omp` lines of a preprocessed source.

use crate::location::Location;

pub(super) struct Directive<'a> {
    file: &'a str,
    pub line: u32,
    /// Each word, with what is in its parentheses.
    words: Vec<(&'a str, &'a str)>,
}

pub(super) fn of(preprocessed: &str) -> Vec<Directive<'_>> {
    let (mut directives, mut file, mut line) = (Vec::new(), "", 1u32);
    for text in preprocessed.lines() {
        let marker = text.strip_prefix("# ").and_then(|marker| marker.split_once(" \""));
        if let Some((Ok(number), rest)) = marker.map(|(number, rest)| (number.parse(), rest)) {
            (file, line) = (rest.rsplit_once('"').map_or(rest, |(name, _)| name), number);
            continue;
        }
        if let Some(clauses) = text.trim_start().strip_prefix("#pragma omp ") {
            directives.push(Directive { file, line, words: words_of(clauses) });
        }
        line = line.saturating_add(1);
    }
    directives
}

impl<'a> Directive<'a> {
    pub fn location(&self) -> Location {
        Location::of_line(self.file, self.line)
    }

    pub fn name(&self) -> &'a str {
        self.words.first().map_or("", |(word, _)| word)
    }

    /// What is in the parentheses of each clause of this name.
    pub fn arguments(&self, clause: &str) -> impl Iterator<Item = &'a str> {
        self.words.iter().filter(move |(word, _)| *word == clause).map(|(_, arguments)| *arguments)
    }

    /// Whether a clause of this name mentions `variable`.
    pub fn lists(&self, clause: &str, variable: &str) -> bool {
        self.arguments(clause).any(|list| names_in(list).any(|name| name == variable))
    }
}

pub(super) fn names_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter| !is_in_name(letter)).filter(|name| !name.is_empty())
}

fn words_of(mut text: &str) -> Vec<(&str, &str)> {
    let mut words = Vec::new();
    while let Some(start) = text.find(is_in_name) {
        let (word, rest) =
            text[start..].split_at(text[start..].find(|it| !is_in_name(it)).unwrap_or(text.len() - start));
        let mut depth = 1;
        let closes = |letter| {
            depth += i32::from(letter == '(') - i32::from(letter == ')');
            depth == 0
        };
        let (arguments, rest) = match rest.trim_start().strip_prefix('(') {
            Some(rest) => rest.split_once(closes).unwrap_or((rest, "")),
            None => ("", rest),
        };
        words.push((word, arguments));
        text = rest;
    }
    words
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || letter == '$'
}

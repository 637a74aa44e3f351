//! The OpenMP directives of a preprocessed source: its `#pragma omp` lines, and its `[[omp::directive]]` attributes.

use crate::location::Location;

pub(super) struct Directive<'a> {
    pub file: &'a str,
    pub line: u32,
    pub words: Vec<Word<'a>>,
    /// Whether it is written as `#pragma omp`, and not as an attribute.
    pub is_pragma: bool,
    /// The text of the metadirective that it is a variant of.
    pub metadirective: Option<&'a str>,
    /// Whether nothing but a brace comes between a plain `target` and it.
    pub opens_target_region: bool,
}

/// A name, and what is in its parentheses.
pub(super) type Word<'a> = (&'a str, &'a str);

pub(super) fn of(preprocessed: &str) -> Vec<Directive<'_>> {
    let (mut directives, mut file, mut line) = (Vec::new(), "", 1u32);
    let (mut end, mut opens_target_region) = (0, false);
    for text in preprocessed.split_inclusive('\n') {
        let start = end;
        end += text.len();
        let marker = text.strip_prefix("# ").and_then(|marker| marker.split_once(" \""));
        if let Some((Ok(number), rest)) = marker.map(|(number, rest)| (number.parse(), rest)) {
            (file, line) = (rest.rsplit_once('"').map_or(rest, |(name, _)| name), number);
            continue;
        }
        let pragma = text.trim_start().strip_prefix("#pragma omp ");
        // An attribute may go on in later lines.
        let attributes = text.match_indices("directive").filter(|(at, _)| !text[..*at].ends_with(is_in_name));
        let attributes = attributes.filter_map(|(at, _)| Some(split_word(&preprocessed[start + at..])?.0.1));
        let earlier = directives.len();
        for (text, is_pragma) in pragma.into_iter().map(|it| (it, true)).chain(attributes.map(|it| (it, false))) {
            let metadirective = text.trim_start().starts_with("metadirective").then_some(text);
            let directive = |words| Directive { file, line, words, is_pragma, metadirective, opens_target_region };
            directives.extend(variants_of(text).into_iter().map(directive));
        }
        if !matches!(text.trim(), "" | "{") {
            opens_target_region = matches!(&directives[earlier..], [only] if only.is_plain_target());
        }
        line = line.saturating_add(1);
    }
    directives
}

impl<'a> Directive<'a> {
    pub fn location(&self) -> Location {
        Location::of_line(self.file, self.line)
    }

    pub fn place(&self) -> (&'a str, u32) {
        (self.file, self.line)
    }

    pub fn name(&self) -> &'a str {
        self.words.first().map_or("", |(word, _)| word)
    }

    /// A `target` construct that is not combined with another, nor one that only moves data.
    fn is_plain_target(&self) -> bool {
        let others = ["teams", "parallel", "simd", "data", "update"];
        self.name() == "target" && !others.iter().any(|word| self.has(word))
    }

    pub fn has(&self, word: &str) -> bool {
        self.arguments(word).next().is_some()
    }

    /// What is in the parentheses of each clause of this name.
    pub fn arguments(&self, clause: &str) -> impl Iterator<Item = &'a str> {
        self.words.iter().filter(move |(word, _)| *word == clause).map(|(_, arguments)| *arguments)
    }

    /// Whether a clause says how `variable` gets to the device.
    pub fn has_data_clause_for(&self, variable: &str) -> bool {
        let lists = ["firstprivate", "is_device_ptr", "has_device_addr", "map"].map(|clause| self.arguments(clause));
        lists.into_iter().flatten().flat_map(items_after_modifier).any(|item| names_in(item).next() == Some(variable))
    }

    /// The variables of its `lastprivate` and `linear` clauses.
    pub fn results(&self) -> impl Iterator<Item = &'a str> {
        let linear = self.arguments("linear").flat_map(|clause| {
            // The step comes after a colon, and the list may be within a modifier.
            let list = split_outermost(clause, ':')[0];
            let within = split_word(list).map(|((_, within), _)| within).filter(|within| !within.is_empty());
            split_outermost(within.unwrap_or(list), ',')
        });
        self.arguments("lastprivate").flat_map(items_after_modifier).chain(linear)
    }
}

/// The items of a list such as `+: a[0:n], b`.
pub(super) fn items_after_modifier(clause: &str) -> Vec<&str> {
    split_outermost(split_outermost(clause, ':').last().unwrap_or(&""), ',')
}

/// Splits at each `separator` that is outside brackets, and not part of `::`.
pub(super) fn split_outermost(text: &str, separator: char) -> Vec<&str> {
    let (mut parts, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, letter) in text.char_indices() {
        depth += i32::from("([{".contains(letter)) - i32::from(")]}".contains(letter));
        if letter == separator && depth == 0 && !text[at..].starts_with("::") && !text[..at].ends_with(':') {
            parts.push(text[start..at].trim());
            start = at + 1;
        }
    }
    parts.push(text[start..].trim());
    parts
}

pub(super) fn names_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter| !is_in_name(letter)).filter(|name| !name.is_empty())
}

/// The words of a directive, or of each that a `metadirective` may stand for.
fn variants_of(text: &str) -> Vec<Vec<Word<'_>>> {
    let words = words_of(text);
    if words.first().is_none_or(|(name, _)| *name != "metadirective") {
        return vec![words];
    }
    // The selectors of `when` end with a brace.
    words[1..].iter().map(|(_, variant)| words_of(variant.rsplit_once('}').map_or(variant, |it| it.1))).collect()
}

pub(super) fn words_of(text: &str) -> Vec<Word<'_>> {
    std::iter::successors(split_word(text), |(_, rest)| split_word(rest)).map(|(word, _)| word).collect()
}

/// The first word, and what follows it.
fn split_word(text: &str) -> Option<(Word<'_>, &str)> {
    let text = &text[text.find(is_in_name)?..];
    let (name, rest) = text.split_at(text.find(|it| !is_in_name(it)).unwrap_or(text.len()));
    let mut depth = 1;
    let closes = |letter| {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        depth == 0
    };
    let (arguments, rest) = match rest.trim_start().strip_prefix('(') {
        Some(rest) => rest.split_once(closes).unwrap_or((rest, "")),
        None => ("", rest),
    };
    Some(((name, arguments), rest))
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || letter == '$'
}

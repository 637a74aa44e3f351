//! The files that a source asks about with `__has_include`. No list of a compiler's inputs has those that were not there.

use std::collections::{BTreeMap, BTreeSet};

const OPERATORS: [&str; 3] = ["__has_include", "__has_include_next", "__has_embed"];

/// A line of the preprocessor's, with its continuations joined and without its `#`.
struct Directive {
    /// Which of the texts it is in.
    text: usize,
    /// The name and the parameters, if it defines a macro.
    defines: Option<(String, Vec<String>)>,
    /// The macro's value, or the condition.
    rest: String,
}

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Probes {
    /// Each name, with the index of the text that has the question.
    pub names: BTreeSet<(usize, String)>,
    /// The texts with a question whose name only the preprocessor could work out.
    pub unknown: BTreeSet<usize>,
}

impl Probes {
    /// Reads the directives whatever conditions they are under, and follows macros that stand for an operator or a name.
    pub fn of(texts: &[String]) -> Self {
        let directives = Vec::from_iter(texts.iter().enumerate().flat_map(|(index, text)| directives_in(index, text)));
        let mut values = BTreeMap::<_, Vec<_>>::new();
        for directive in &directives {
            if let Some((name, _)) = &directive.defines {
                values.entry(name.as_str()).or_default().push(directive.rest.trim());
            }
        }
        let mut probes = Self::default();
        let (mut pending, mut seen) = (Vec::from(OPERATORS), BTreeSet::from(OPERATORS));
        while let Some(operator) = pending.pop() {
            for directive in &directives {
                for operand in operands_of(operator, &directive.rest) {
                    match (&directive.defines, operand) {
                        (_, Some(operand)) if let Some(name) = quoted_name(operand) => {
                            probes.add(directive, Some(name))
                        }
                        (Some((name, parameters)), _)
                            if operand.is_none_or(|it| parameters.iter().any(|own| own == it)) =>
                        {
                            pending.extend(seen.insert(name).then_some(name.as_str()))
                        }
                        (_, Some(operand)) if operand.chars().all(is_in_name) => values
                            .get(operand)
                            .into_iter()
                            .flatten()
                            .for_each(|it| probes.add(directive, quoted_name(it))),
                        (_, Some(_)) => probes.add(directive, None),
                        // As in `defined(__has_include)`.
                        (_, None) => {}
                    }
                }
            }
        }
        probes
    }

    fn add(&mut self, directive: &Directive, name: Option<&str>) {
        match name {
            Some(name) => self.names.insert((directive.text, name.to_owned())),
            None => self.unknown.insert(directive.text),
        };
    }
}

fn directives_in(index: usize, text: &str) -> Vec<Directive> {
    let joined = text.trim_start_matches('\u{feff}').replace("\\\r\n", "").replace("\\\n", "");
    let directive = |line: &str| {
        let (word, rest) = split_name(line.trim_start().strip_prefix('#')?.trim_start());
        let (defines, rest) = match (word, split_name(rest.trim_start())) {
            ("if" | "elif", _) => (None, rest),
            ("define", (name, rest)) => {
                let (list, value) = rest.strip_prefix('(').and_then(|rest| rest.split_once(')')).unwrap_or(("", rest));
                let parameters = list.split(',').map(|parameter| parameter.trim().replace("...", "__VA_ARGS__"));
                (Some((name.to_owned(), parameters.collect())), value)
            }
            _ => return None,
        };
        Some(Directive { text: index, defines, rest: rest.to_owned() })
    };
    let mut rest = joined.as_str();
    let lines = std::iter::from_fn(|| {
        let line = Some(rest).filter(|it| !it.is_empty())?;
        rest = rest.split_once('\n').map_or("", |(_, rest)| rest);
        Some(line)
    });
    lines
        .filter(|line| line.trim_start_matches([' ', '\t']).starts_with('#'))
        .map(whole_line)
        .filter_map(directive)
        .collect()
}

/// The first line of `text`, with those that a comment joins to it.
fn whole_line(text: &str) -> &str {
    let mut start = 0;
    loop {
        let end = text[start..].find('\n').map_or(text.len(), |length| start + length);
        let opened = text[start..end].rfind("/*").map(|at| start + at + 2).filter(|&at| !text[at..end].contains("*/"));
        match opened.and_then(|at| Some(at + text[at..].find("*/")? + 2)) {
            Some(after_comment) => start = after_comment,
            None => return text[..end].trim_end_matches('\r'),
        }
    }
}

/// What is in the parentheses after each use of `operator`, if there are any.
fn operands_of<'a>(operator: &'a str, line: &'a str) -> impl Iterator<Item = Option<&'a str>> {
    let uses = line.match_indices(operator).map(|(at, _)| (&line[..at], &line[at + operator.len()..]));
    let whole_words = uses.filter(|(before, after)| !before.ends_with(is_in_name) && !after.starts_with(is_in_name));
    whole_words.map(|(_, after)| {
        let operand = after.trim_start().strip_prefix('(')?.trim_start();
        Some(if quoted_name(operand).is_some() { operand } else { operand.split(')').next()?.trim_end() })
    })
}

fn quoted_name(operand: &str) -> Option<&str> {
    let end = if operand.starts_with('<') { '>' } else { '"' };
    Some(operand.strip_prefix(['<', '"'])?.split_once(end)?.0)
}

fn split_name(text: &str) -> (&str, &str) {
    text.split_at(text.find(|letter| !is_in_name(letter)).unwrap_or(text.len()))
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_found_through_macros() {
        let wrappers = "#ifndef __has_include\n#define __has_include(x) 0\n#endif\n#define HAS(x) __has_include(x)\n\
                        #define ALSO HAS\n#define CONFIG \"c.h\"\n// __has_include(whatever)\n";
        let user = "\u{feff}# if defined(__has_include) && \\\r\n __has_include_next ( <a (1).h> )\n#elif ALSO(\"b.h\") || HAS(CONFIG)\n\
                    #elif __has_include(NEVER_DEFINED)\n#elif /* one */ 1 /* two\nlines */ && __has_include(<d.h>)\n";
        let built = "#if __has_include(STRING(NAME.h))\n";
        let probes = Probes::of(&[wrappers, user, built].map(String::from));
        assert_eq!(probes.names, ["a (1).h", "b.h", "c.h", "d.h"].map(|name| (1, name.to_owned())).into());
        assert_eq!(probes.unknown, [2].into());
    }
}

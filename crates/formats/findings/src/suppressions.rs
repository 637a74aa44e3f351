//! A file of the findings that are not to be reported. docs/checking.md has the format.

use std::path::Path;

use crate::KIND_NAMES;

#[derive(Clone, Debug, Default)]
pub struct Suppressions(Vec<Rule>);

#[derive(Clone, Debug)]
struct Rule {
    /// The name of a kind, or `*`.
    kind: String,
    pattern: String,
}

impl Suppressions {
    /// The error names the file, and the line if one is at fault.
    pub fn read(path: &Path) -> Result<Self, String> {
        let name = path.display();
        let text = std::fs::read_to_string(path);
        let text = text.map_err(|error| format!("cannot read the suppressions in {name}: {error}"))?;
        Self::parse(&text).map_err(|(line, reason)| format!("{name}:{line}: {reason}"))
    }

    /// Whether a rule covers a finding, given the name of its kernel, and the file and line of each of its places.
    pub fn covers(&self, kind: &str, kernel: Option<&str>, places: &[(&str, u32)]) -> bool {
        let names = |pattern: &str, &(file, line): &(&str, u32)| match pattern.rsplit_once(':') {
            Some((pattern, number)) if number.parse() == Ok(line) => occurs(pattern, file),
            _ => occurs(pattern, file),
        };
        self.0.iter().filter(|rule| rule.kind == kind || rule.kind == "*").any(|Rule { pattern, .. }| {
            occurs(pattern, kernel.unwrap_or_default()) || places.iter().any(|place| names(pattern, place))
        })
    }

    fn parse(text: &str) -> Result<Self, (usize, String)> {
        let lines = (1..).zip(text.trim_start_matches('\u{feff}').lines().map(str::trim));
        let rules = lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
        let rules = rules.map(|(number, line)| Rule::parse(line).map_err(|reason| (number, reason)));
        rules.collect::<Result<_, _>>().map(Self)
    }
}

impl Rule {
    fn parse(line: &str) -> Result<Self, String> {
        let parts = line.split_once(':').map(|(kind, pattern)| (kind.trim(), pattern.trim()));
        match parts.filter(|(_, pattern)| !pattern.is_empty()) {
            None => Err(format!("`{line}` is no suppression; write KIND:PATTERN, as in `race:my_kernel`")),
            Some(("host-access", _)) => Err("a host-access cannot be suppressed, since it ends the process".to_owned()),
            Some((kind, pattern)) if kind == "*" || KIND_NAMES.contains(&kind) => {
                Ok(Self { kind: kind.to_owned(), pattern: pattern.to_owned() })
            }
            Some((kind, _)) => {
                Err(format!("`{kind}` is no kind of finding; there are {} and *", KIND_NAMES.join(", ")))
            }
        }
    }
}

/// Whether `text` has the pattern somewhere in it. A `*` stands for any text.
fn occurs(pattern: &str, text: &str) -> bool {
    pattern.split('*').try_fold(text, |rest, part| Some(&rest[rest.find(part)? + part.len()..])).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rule_names_a_kernel_a_file_or_a_line() {
        let text = "\u{feff}# Theirs\r\nrace: lib::scan<*>\r\n\r\n* : vendor/\r\nuninitialized:sum.cu:12\r\nleak:*";
        let rules = Suppressions::parse(text).unwrap();
        assert!(rules.covers("race", Some("void lib::scan<int>(int*)"), &[]));
        assert!(!rules.covers("race", Some("lib::sort<int>()"), &[("main.cu", 1)]));
        assert!(!rules.covers("barrier", Some("void lib::scan<int>(int*)"), &[]));
        assert!(rules.covers("barrier", None, &[("main.cu", 1), ("/src/vendor/tile.cuh", 9)]));
        assert!(rules.covers("uninitialized", None, &[("src/sum.cu", 12)]));
        assert!(!rules.covers("uninitialized", None, &[("src/sum.cu", 120)]));
        assert!(rules.covers("leak", None, &[]));
    }

    #[test]
    fn a_bad_line_is_named() {
        for (text, line, start) in [
            ("race:a\nkernel", 2, "`kernel` is no suppression"),
            ("race: ", 1, "`race:` is no suppression"),
            ("#\n\nrice:a", 3, "`rice` is no kind"),
            ("host-access:a", 1, "a host-access cannot"),
        ] {
            let (number, reason) = Suppressions::parse(text).unwrap_err();
            assert!(number == line && reason.starts_with(start), "{number}: {reason}");
        }
    }
}

//! Reads clang's diagnostics.

pub struct Diagnostic<'a> {
    pub file: &'a str,
    pub line: usize,
    /// In bytes, from 1.
    pub column: usize,
    pub message: &'a str,
}

/// Each error, with its notes.
pub fn errors(said: &str) -> Vec<(Diagnostic<'_>, Vec<Diagnostic<'_>>)> {
    let (mut errors, mut is_in_error) = (Vec::new(), false);
    for line in said.lines() {
        if let Some(error) = parse(line, ": error: ") {
            errors.push((error, Vec::new()));
            is_in_error = true;
        } else if parse(line, ": warning: ").is_some() {
            is_in_error = false;
        } else if let (Some((_, notes)), true) = (errors.last_mut(), is_in_error) {
            notes.extend(parse(line, ": note: "));
        }
    }
    errors
}

fn parse<'a>(line: &'a str, severity: &str) -> Option<Diagnostic<'a>> {
    let (place, message) = line.split_once(severity)?;
    let mut parts = place.rsplitn(3, ':');
    let (column, line) = (parts.next()?.parse().ok()?, parts.next()?.parse().ok()?);
    Some(Diagnostic { file: parts.next()?, line, column, message })
}

pub fn without_colours(said: &str) -> String {
    let mut parts = said.split('\x1b');
    parts.next().into_iter().chain(parts.map(|part| part.split_once('m').map_or(part, |(_, rest)| rest))).collect()
}

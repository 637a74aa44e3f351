//! The table's text to its rows.

use std::collections::HashMap;

use super::row::{Behaviour, CType, Function, Library, Parameter, Signature};

#[derive(Debug, thiserror::Error)]
#[error("functions.table:{line}: {problem}")]
pub struct TableError {
    /// The line on which the row starts.
    line: usize,
    problem: String,
}

pub fn parse(text: &str) -> Result<Vec<Function>, TableError> {
    let mut rows = Vec::new();
    let (mut heading, mut comment) = ("", Vec::new());
    let mut lines = (1..).zip(text.lines()).filter(|(_, text)| !text.is_empty() && !text.starts_with('#')).peekable();
    while let Some((line, text)) = lines.next() {
        if let Some(title) = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            heading = title;
        } else if text.starts_with("//") {
            comment.push(text.to_owned());
        } else {
            let mut row = text.to_owned();
            while let Some((_, more)) = lines.next_if(|(_, text)| text.starts_with(' ')) {
                row += more;
            }
            if let Some(list) = row.strip_prefix("introduced ") {
                introduce(list, &mut rows).map_err(|problem| TableError { line, problem })?;
                continue;
            }
            for function in functions_in(&row).map_err(|problem| TableError { line, problem })? {
                let comment = std::mem::take(&mut comment);
                rows.push((line, Function { heading: heading.to_owned(), comment, ..function }));
            }
        }
    }
    check_names(&rows)?;
    Ok(rows.into_iter().map(|(_, function)| function).collect())
}

fn functions_in(row: &str) -> Result<Vec<Function>, String> {
    let row = row.strip_suffix(';').ok_or("a row ends with a semicolon, and its further lines are indented")?;
    if let Some(names) = row.strip_prefix("unsupported ") {
        return Ok(names.split_whitespace().map(named_only).collect());
    }
    let (head, rest) = row.split_once('(').ok_or("a row has a list of parameters")?;
    let (list, attributes) = rest.split_once(')').ok_or("the list of parameters is not closed")?;
    let (result, name) = declaration(head)?;
    let parameters =
        if list == "void" { Vec::new() } else { list.split(',').map(parameter).collect::<Result<_, _>>()? };
    let signature = Some(Signature { result, parameters });
    let mut function = Function { signature, behaviour: Behaviour::Written, is_declared: true, ..named_only(name) };
    attributes.split_whitespace().try_for_each(|attribute| apply(attribute, &mut function))?;
    Ok(vec![function])
}

/// Applies `RELEASE NAME...;` to the rows above it.
fn introduce(list: &str, rows: &mut [(usize, Function)]) -> Result<(), String> {
    let mut words = list.trim_end_matches(';').split_whitespace();
    let release = release(words.next().unwrap_or_default())?;
    for name in words {
        let (_, function) =
            rows.iter_mut().find(|(_, it)| it.name == name).ok_or(format!("{name} has no row above"))?;
        function.introduced = Some(release);
    }
    Ok(())
}

fn release(text: &str) -> Result<u32, String> {
    text.parse().map_err(|_| format!("`{text}` is not a release such as 12050"))
}

fn named_only(name: &str) -> Function {
    Function {
        name: name.to_owned(),
        signature: None,
        behaviour: Behaviour::Unsupported,
        twin: None,
        is_declared: false,
        defined_as: None,
        since: None,
        introduced: None,
        is_for_opengl: false,
        in_hip: None,
        is_safe: false,
        heading: String::new(),
        comment: Vec::new(),
    }
}

fn parameter(text: &str) -> Result<Parameter, String> {
    let (text, default) = text.split_once('=').map_or((text, None), |(text, value)| (text, Some(value.trim().into())));
    declaration(text).map(|(c_type, name)| Parameter { name: name.to_owned(), c_type, default })
}

/// Splits `const char *name` into its type and its name.
fn declaration(text: &str) -> Result<(CType, &str), String> {
    let text = text.trim();
    let is_word = |word: &str| !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    let (spelling, name) = text.split_at(text.rfind([' ', '*']).map_or(0, |last| last + 1));
    let qualified = spelling.trim_end_matches([' ', '*']);
    let base = qualified.strip_prefix("const ").unwrap_or(qualified);
    if !is_word(name) || !base.split(' ').all(is_word) {
        return Err(format!("`{text}` is not a type and a name"));
    }
    Ok((CType { base: base.to_owned(), is_const: base != qualified, stars: spelling.matches('*').count() }, name))
}

fn apply(attribute: &str, function: &mut Function) -> Result<(), String> {
    let (key, value) = attribute.split_once('=').map_or((attribute, None), |(key, value)| (key, Some(value)));
    let library = function.library();
    match (key, value, &mut function.behaviour) {
        ("hidden", None, _) => function.is_declared = false,
        ("opengl", None, _) => function.is_for_opengl = true,
        ("ptsz" | "ptds", None, _) => function.twin = Some(format!("{}_{key}", function.name)),
        ("as", Some(name), _) => function.defined_as = Some(name.to_owned()),
        ("safe", None, _) if library == Library::Driver => function.is_safe = true,
        ("hip", name, _) if library == Library::Driver => {
            function.in_hip = Some(name.map_or_else(|| function.spelling().replacen("cu", "hip", 1), str::to_owned));
        }
        ("since", Some(number), _) if library == Library::Driver => function.since = Some(release(number)?),
        ("unsupported", None, behaviour @ Behaviour::Written) => *behaviour = Behaviour::Unsupported,
        ("alias", Some(target), behaviour @ Behaviour::Written) => *behaviour = Behaviour::Alias(target.to_owned()),
        ("forward", Some(target), behaviour @ Behaviour::Written) if library == Library::Runtime => {
            *behaviour = Behaviour::Forward { target: target.to_owned(), needs_context: true };
        }
        ("no_context", None, Behaviour::Forward { needs_context, .. }) => *needs_context = false,
        _ => return Err(format!("`{attribute}` is not an attribute that this row can have at this place")),
    }
    Ok(())
}

/// Checks that no name has two rows, and that each row's target and version can be found.
fn check_names(rows: &[(usize, Function)]) -> Result<(), TableError> {
    let mut first_rows = HashMap::new();
    for (index, (_, function)) in rows.iter().enumerate() {
        first_rows.entry(function.name.as_str()).or_insert(index);
    }
    let has_prototype = |name: &str, library| {
        first_rows.get(name).is_some_and(|&row| rows[row].1.library() == library && rows[row].1.signature.is_some())
    };
    for (index, &(line, ref function)) in rows.iter().enumerate() {
        let (name, first) = (&function.name, first_rows[function.name.as_str()]);
        let needs_release = has_prototype(name, Library::Driver) && function.stem_and_version().1 > 2;
        let problem = match &function.behaviour {
            _ if first != index => format!("{name} is on line {} already", rows[first].0),
            _ if needs_release && function.since.is_none() => format!("{name} needs `since=RELEASE`"),
            Behaviour::Alias(target) if !has_prototype(target, function.library()) => {
                format!("{target} has no prototype in the same library")
            }
            Behaviour::Forward { target, .. } if !has_prototype(target, Library::Driver) => {
                format!("{target} has no prototype in the driver")
            }
            _ => continue,
        };
        return Err(TableError { line, problem });
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mistake_is_reported_with_its_line() {
        for (row, problem) in [
            ("CUresult cuB(void)", "a row ends with a semicolon, and its further lines are indented"),
            ("CUresult cuB(int);", "`int` is not a type and a name"),
            ("CUresult cuB(int *const a);", "`int *const a` is not a type and a name"),
            ("CUresult cuB(void) ptzs;", "`ptzs` is not an attribute that this row can have at this place"),
            (
                "CUresult cuB(void) forward=cuA;",
                "`forward=cuA` is not an attribute that this row can have at this place",
            ),
            ("CUresult cuB_v3(void);", "cuB_v3 needs `since=RELEASE`"),
            ("introduced 4000 cuA cuB;", "cuB has no row above"),
            ("unsupported cuB\n    cuA;", "cuA is on line 2 already"),
            ("cudaError_t cudaB(void) alias=cuA;", "cuA has no prototype in the same library"),
            ("cudaError_t cudaB(void) forward=cuB;", "cuB has no prototype in the driver"),
        ] {
            let error = parse(&format!("[Heading]\nCUresult cuA(void);\n{row}\n")).unwrap_err();
            assert_eq!(error.to_string(), format!("functions.table:3: {problem}"));
        }
    }
}

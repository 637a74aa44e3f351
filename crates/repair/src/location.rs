//! Where in the source an instruction comes from.

use std::fmt;

use ptxkit_ptx::demangle;

use crate::lexer::Token;
use crate::module::{Global, Instruction, Module};

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Location {
    /// Without a line table, the file that was compiled.
    file: Option<String>,
    pub line: Option<u32>,
    symbol: String,
}

impl Location {
    pub fn of(module: &Module<'_>, global: &Global<'_>, instruction: Option<&Instruction<'_>>) -> Self {
        let location = instruction.and_then(Instruction::location);
        let scopes = || location.into_iter().flat_map(|location| scopes(module, location));
        let file = scopes().find_map(|node| field(module, field(module, node, "file")?.text(), "filename"));
        let file = file.or_else(|| module.definitions.get("source_filename")?.last());
        // After inlining, the line belongs to another function than the instruction does.
        let is_inlined = location.is_some_and(|node| field(module, node, "inlinedAt").is_some());
        let inlined = scopes().filter(|_| is_inlined).find_map(|node| field(module, node, "name"));
        Self {
            file: file.map(|file| file.unquoted().into_owned()),
            line: location.and_then(|node| field(module, node, "line")?.text().parse().ok()).filter(|&line| line > 0),
            symbol: demangle(&inlined.unwrap_or(&global.name).unquoted()),
        }
    }
}

/// As in "list.c:12: in `append`".
impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(f, "{file}:{line}: ")?,
            (Some(file), None) => write!(f, "{file}: ")?,
            (None, _) => {}
        }
        write!(f, "in `{}`", self.symbol)
    }
}

/// A node, and then the scopes around it.
pub(crate) fn scopes<'a>(module: &'a Module<'a>, node: &'a str) -> impl Iterator<Item = &'a str> {
    let parent = |node: &&str| Some(field(module, node, "scope")?.text());
    std::iter::successors(Some(node), parent).take(module.definitions.len())
}

pub(crate) fn field<'a>(module: &'a Module<'a>, node: &str, name: &str) -> Option<&'a Token<'a>> {
    let found = module.definitions.get(node)?.windows(3).find(|words| words[0].is(name) && words[1].is(":"))?;
    Some(&found[2])
}

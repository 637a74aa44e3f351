//! Where in the source an instruction comes from.

use std::fmt;

use ptxkit_ptx::{demangle, target_region};

use crate::lexer::Token;
use crate::module::{Global, Instruction, Module};
use crate::syntax::after;

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Location {
    /// Without a line table, the file that was compiled.
    file: Option<String>,
    pub line: Option<u32>,
    /// With its quotes.
    symbol: Option<String>,
}

impl Location {
    pub fn of(module: &Module<'_>, global: &Global<'_>, instruction: Option<&Instruction<'_>>) -> Self {
        // A function's own node has the line on which it starts.
        let location = instruction.and_then(Instruction::location).or(after(&global.head, "!dbg").map(Token::text));
        let scopes = || location.into_iter().flat_map(|location| scopes(module, location));
        let file = scopes().find_map(|node| field(module, field(module, node, "file")?.text(), "filename"));
        let file = file.or_else(|| module.definitions.get("source_filename")?.last());
        // After inlining, the line belongs to another function than the instruction does.
        let is_inlined = location.is_some_and(|node| field(module, node, "inlinedAt").is_some());
        let inlined = scopes().filter(|_| is_inlined).find_map(|node| field(module, node, "name"));
        let symbol = inlined.unwrap_or(&global.name).unquoted();
        Self {
            file: file.map(|file| file.unquoted().into_owned()),
            line: location.and_then(|node| field(module, node, "line")?.text().parse().ok()).filter(|&line| line > 0),
            symbol: target_region(&symbol).or_else(|| Some(format!("`{}`", demangle(&symbol)))),
        }
    }

    pub fn of_line(file: &str, line: u32) -> Self {
        Self { file: Some(file.to_owned()), line: Some(line), symbol: None }
    }
}

/// As in "list.c:12: in `append`".
impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = self.file.as_ref().map(|file| self.line.map_or(file.clone(), |line| format!("{file}:{line}")));
        let symbol = self.symbol.as_ref().map(|symbol| format!("in {symbol}"));
        f.write_str(&Vec::from_iter(place.into_iter().chain(symbol)).join(": "))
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

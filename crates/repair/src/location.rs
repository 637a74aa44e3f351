//! Where in the source an instruction comes from.

use ptxkit_ptx::demangle;

use crate::lexer::Token;
use crate::module::{Global, Instruction, Module};

/// As in "list.c:12: in `append`". Without a line table there is only the file that was compiled.
pub(crate) fn describe(module: &Module<'_>, function: &Global<'_>, instruction: Option<&Instruction<'_>>) -> String {
    let location = instruction.and_then(Instruction::location);
    let scopes = || std::iter::successors(location, |node| Some(field(module, node, "scope")?.text())).take(1000);
    let file = scopes().find_map(|node| field(module, field(module, node, "file")?.text(), "filename"));
    let file = file.or_else(|| module.definitions.get("source_filename")?.last());
    let line = location.and_then(|node| field(module, node, "line")).filter(|line| !line.is("0"));
    // After inlining, the line belongs to another function than the instruction does.
    let is_inlined = location.is_some_and(|node| field(module, node, "inlinedAt").is_some());
    let inlined = scopes().filter(|_| is_inlined).find_map(|node| field(module, node, "name"));

    let mut text = file.map_or_else(String::new, |file| format!("{}:", file.unquoted()));
    text.extend(line.map(|line| format!("{}:", line.text())));
    format!("{text} in `{}`", demangle(&inlined.unwrap_or(&function.name).unquoted())).trim_start().to_owned()
}

fn field<'a>(module: &'a Module<'a>, node: &str, name: &str) -> Option<&'a Token<'a>> {
    let found = module.definitions.get(node)?.windows(3).find(|words| words[0].is(name) && words[1].is(":"))?;
    Some(&found[2])
}

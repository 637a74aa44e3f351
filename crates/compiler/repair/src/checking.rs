//! Gives the checker what ordinary PTX has lost: the user's line for inlined code, the bounds of local arrays,
//! and which of their bytes the program has not written.

use ptxkit_ptx::quirks::{CALL_SITE_COLUMN, is_library_source};
use rustc_hash::FxHashMap;

use crate::call::Call;
use crate::edits::Edits;
use crate::lexer::{Kind, Token, text};
use crate::location::{field, scopes};
use crate::module::{Instruction, Module};
use crate::syntax::after;

/// The assembly of [`marked_zero`].
const MARKED_ZERO: &str = r#""mov.b16 $0, 0; // unset""#;

/// Takes optimised IR.
pub(crate) fn run(module: &Module<'_>, edits: &mut Edits) {
    blame_callers(module, edits);
    separate_arrays(module, edits);
    leave_arrays_unset(module, edits);
}

/// An operation that gives a zero byte, for clearing a variable that the program has not set. The optimiser cannot see
/// its value, and so cannot merge that fill with the program's own stores.
pub(crate) fn marked_zero() -> String {
    format!(r#"call i8 asm {MARKED_ZERO}, "=c"() nounwind willreturn memory(none)"#)
}

/// Takes out the fills with [`marked_zero`] of the variables that have stayed in memory.
fn leave_arrays_unset(module: &Module<'_>, edits: &mut Edits) {
    let is_marked = |it: &Instruction<'_>| it.tokens.iter().any(|token| token.text() == MARKED_ZERO);
    for function in module.globals.iter().filter(|function| function.body.iter().any(is_marked)) {
        let values = function.values();
        // The optimiser shortens a fill whose start is overwritten, and may turn a copy into a fill of other memory.
        let is_on_stack = |pointer: &Instruction<'_>| match pointer.opcode() {
            "getelementptr" => Some(values.get(pointer.operands().get(1)?.last()?.text())?.opcode() == "alloca"),
            opcode => Some(opcode == "alloca"),
        };
        let is_clearing = |instruction: &Instruction<'_>| {
            let call = Call::of(instruction).filter(|call| call.intrinsic() == Some("memset"))?;
            Some(is_marked(values.get(call.value(1)?)?) && is_on_stack(values.get(call.value(0)?)?)?)
        };
        function.body.iter().filter(|it| is_clearing(it) == Some(true)).for_each(|it| edits.replace(&it.tokens, ""));
    }
}

/// Takes IR that has yet to meet OpenMP's runtime. That has no line tables, so its code takes the places of the calls.
pub(crate) fn flag_openmp_calls(module: &Module<'_>, edits: &mut Edits) {
    for (_, instruction) in module.instructions() {
        let is_runtimes = Call::of(instruction).is_some_and(|call| call.name().starts_with("@__kmpc_"));
        if let Some(location) = after(&instruction.tokens, "!dbg").filter(|_| is_runtimes) {
            edits.replace_one(location, format!("!DILocation{}", flagged(module, location.text())));
        }
    }
}

fn blame_callers(module: &Module<'_>, edits: &mut Edits) {
    let mut known = FxHashMap::default();
    let mut is_librarys = |location: &str| {
        let Some(file) = scopes(module, location).find_map(|node| field(module, node, "file")) else { return false };
        *known.entry(file.text()).or_insert_with(|| {
            let part = |name| field(module, file.text(), name).map(|it| it.unquoted().into_owned()).unwrap_or_default();
            is_library_source(&std::path::Path::new(&part("directory")).join(part("filename")).to_string_lossy())
        })
    };
    let caller = |location: &&str| Some(field(module, location, "inlinedAt")?.text());
    for (&name, tokens) in &module.definitions {
        if caller(&name).is_none() || !is_librarys(name) {
            continue;
        }
        let mut callers = std::iter::successors(caller(&name), caller).take(module.definitions.len());
        let Some(users) = callers.find(|location| !is_librarys(location)) else { continue };
        let Some(list) = tokens.iter().position(|token| token.is("(")) else { continue };
        edits.replace(&tokens[list..], flagged(module, users));
    }
}

/// The fields of a location, flagged as one of a library's code.
fn flagged(module: &Module<'_>, location: &str) -> String {
    let value = |name| field(module, location, name).map(Token::text);
    let column = value("column").and_then(|column| column.parse().ok()).unwrap_or(0) | CALL_SITE_COLUMN;
    let outer = value("inlinedAt").map_or_else(String::new, |outer| format!(", inlinedAt: {outer}"));
    let [line, scope] = ["line", "scope"].map(|name| value(name).unwrap_or("0"));
    format!("(line: {line}, column: {column}, scope: {scope}{outer})")
}

/// The back end would pack them all into one variable. PTX's `alloca` keeps each apart.
fn separate_arrays(module: &Module<'_>, edits: &mut Edits) {
    for function in &module.globals {
        function.entry_block().iter().for_each(|instruction| separate(module, instruction, edits));
        // LLVM takes these only for what it allocates itself.
        let marks_lifetime = |it: &&Instruction<'_>| {
            Call::of(it).is_some_and(|call| call.intrinsic().is_some_and(|name| name.starts_with("lifetime")))
        };
        function.body.iter().filter(marks_lifetime).for_each(|call| edits.replace(&call.tokens, ""));
    }
}

fn separate(module: &Module<'_>, alloca: &Instruction<'_>, edits: &mut Edits) {
    let Some(ty) = alloca.allocated_type().filter(|ty| has_array(module, ty)) else { return };
    let align = after(&alloca.tokens, "align").map_or("16", Token::text);
    let size = format!("i64 ptrtoint (ptr getelementptr ({}, ptr null, i32 1) to i64)", text(ty));
    let mut code = edits.code_for(alloca);
    code.result(format!(
        r#"call ptr asm sideeffect "alloca.u64 $0, $1, {align}; cvta.local.u64 $0, $0;", "=l,n"({size})"#
    ));
    code.replace();
}

pub(crate) fn has_array(module: &Module<'_>, ty: &[Token<'_>]) -> bool {
    let definition = |token: &Token<'_>| module.definitions.get(token.text()).filter(|_| token.kind == Kind::Local);
    ty.iter().any(|token| token.is("[") || definition(token).is_some_and(|it| has_array(module, &it[1..])))
}

//! The order of atomics. LLVM 19 fails on fences and on ordered loads and stores, and both 19 and 22 drop that of a
//! read-modify-write.

use super::barriers::COMPILER_BARRIER;
use crate::edits::{Code, Edits};
use crate::lexer::text;
use crate::module::{Instruction, Module};
use crate::syntax::{Tokens, attribute, find};

const ORDERINGS: [&str; 6] = ["unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"];

/// Leaves only relaxed operations, between fences. In PTX a volatile access is a relaxed one.
pub(super) fn run(module: &Module<'_>, edits: &mut Edits) {
    for (_, instruction) in module.instructions() {
        let operation = instruction.operation();
        if is_too_wide(instruction) {
            // The back end leaves a misaligned atomic to the C library, which has a lock for it. An aligned one it would
            // refuse, from LLVM 22 on.
            let operand =
                |whole: Tokens<'_>| if whole[0].is("align") { "align 8".into() } else { text(whole).to_owned() };
            let misaligned = instruction.operands().into_iter().map(operand).collect::<Vec<_>>().join(", ");
            let mut code = edits.code_for(instruction);
            code.result(misaligned);
            code.replace();
            continue;
        }
        let replacement = match instruction.opcode() {
            "fence" => None,
            "load" | "store" if find(operation, "atomic").is_some() => Some(spell(instruction, "")),
            "atomicrmw" | "cmpxchg" if find(operation, "syncscope").is_some() || orders(operation) != [false; 2] => {
                Some(spell(instruction, "monotonic"))
            }
            _ => continue,
        };
        let mut code = edits.code_for(instruction);
        match replacement {
            Some(relaxed) => between_fences(module, &mut code, operation, relaxed),
            None => fence(module, &mut code, operation),
        }
        code.replace();
    }
}

fn is_too_wide(instruction: &Instruction<'_>) -> bool {
    let has = |word| find(instruction.operation(), word).is_some();
    matches!(instruction.opcode(), "atomicrmw" | "cmpxchg" | "load" | "store")
        && has("i128")
        && ORDERINGS.into_iter().any(has)
}

pub(super) fn before_ordering(operand: Tokens<'_>) -> Tokens<'_> {
    let end = ORDERINGS.iter().chain(&["syncscope"]).filter_map(|word| find(operand, word)).min();
    &operand[..end.unwrap_or(operand.len())]
}

/// The operation without its scope, and with another ordering or else as a volatile access.
fn spell(instruction: &Instruction<'_>, ordering: &str) -> String {
    let operand = |whole: Tokens<'_>| {
        let orderings = whole.iter().filter(|token| ORDERINGS.contains(&token.text())).map(|_| ordering);
        match before_ordering(whole) {
            [opcode, atomic, rest @ ..] if atomic.is("atomic") => {
                format!("{} {}{}", opcode.text(), if rest[0].is("volatile") { "" } else { "volatile " }, text(rest))
            }
            kept => [text(kept)].into_iter().chain(orderings).collect::<Vec<_>>().join(" ").trim_end().to_owned(),
        }
    };
    instruction.operands().into_iter().map(operand).collect::<Vec<_>>().join(", ")
}

/// Whether it needs a fence before it, and one after it.
fn orders(operation: Tokens<'_>) -> [bool; 2] {
    let has = |ordering| find(operation, ordering).is_some();
    let is_both = has("acq_rel") || has("seq_cst");
    [is_both || has("release"), (is_both || has("acquire")) && !operation[0].is("store")]
}

pub(super) fn between_fences(module: &Module<'_>, code: &mut Code<'_>, operation: Tokens<'_>, relaxed: String) {
    let [before, after] = orders(operation);
    if before {
        fence(module, code, operation);
    }
    code.result(relaxed);
    if after {
        fence(module, code, operation);
    }
}

fn fence(module: &Module<'_>, code: &mut Code<'_>, operation: Tokens<'_>) {
    let call = match attribute(operation, "syncscope").and_then(|scope| scope.get(2)) {
        Some(scope) if scope.unquoted() == "singlethread" => COMPILER_BARRIER.to_owned(),
        _ => code.call(module, "void", "@llvm.nvvm.membar.sys", &[]),
    };
    code.line(call);
}

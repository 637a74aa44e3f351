//! The order of atomics. LLVM 19 fails on fences and on ordered loads and stores, and both 19 and 22 drop that of a
//! read-modify-write.

mod wide;

use super::barriers::COMPILER_BARRIER;
use crate::edits::{Code, Edits};
use crate::lexer::text;
use crate::module::{Instruction, Module};
use crate::syntax::{Tokens, attribute, find};

const ORDERINGS: [&str; 6] = ["unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"];

/// Leaves only relaxed operations, between fences. In PTX a volatile access is a relaxed one.
pub(crate) fn run(module: &Module<'_>, edits: &mut Edits) {
    for (_, instruction) in module.instructions() {
        let operation = instruction.operation();
        if wide::replace(module, edits, instruction) {
            continue;
        }
        let replacement = match instruction.opcode() {
            "fence" => None,
            "load" | "store" if find(operation, "atomic").is_some() => Some(spell(instruction, "")),
            // LLVM 22 gives one with no scope that of the system, and `atomicCAS` has only the device's.
            "cmpxchg" if is_for_one_thread(operation) => {
                Some(spell(instruction, "monotonic").replacen(" monotonic", r#" syncscope("device") monotonic"#, 1))
            }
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
    let call = match is_for_one_thread(operation) {
        true => COMPILER_BARRIER.to_owned(),
        false => code.call(module, "void", "@llvm.nvvm.membar.sys", &[]),
    };
    code.line(call);
}

fn is_for_one_thread(operation: Tokens<'_>) -> bool {
    let scope = attribute(operation, "syncscope").and_then(|scope| scope.get(2));
    scope.is_some_and(|scope| scope.unquoted() == "singlethread")
}

//! CUDA's `atomicAdd` and its family are relaxed, but clang writes them as sequentially consistent, which the repair of
//! atomics would honour with two fences. They get the scope of a single thread. The compiler then still moves no access
//! across one, which programs rely on, and the instruction that comes out is a plain `atom`.

use ptxkit_ptx::demangle;

use crate::edits::Edits;
use crate::module::{Global, Module};
use crate::syntax::find;

const OPERATIONS: [&str; 10] = ["Add", "Exch", "And", "Or", "Xor", "Min", "Max", "CAS", "Inc", "Dec"];

pub(crate) fn run(module: &Module<'_>, edits: &mut Edits) {
    let updates = module.instructions().filter(|(_, it)| matches!(it.opcode(), "atomicrmw" | "cmpxchg"));
    for (_, update) in updates.filter(|(function, it)| is_cudas(function) && find(&it.tokens, "syncscope").is_none()) {
        if let Some(ordering) = find(&update.tokens, "seq_cst") {
            edits.insert_before(&update.tokens[ordering..], r#"syncscope("singlethread") "#);
        }
    }
}

/// As in our `atomicAdd`, and in clang's `__iAtomicAdd`, which a toolkit's headers call.
fn is_cudas(function: &Global<'_>) -> bool {
    let name = demangle(&function.name.unquoted());
    let name = name.split('(').next().unwrap_or_default();
    let operation = name.strip_prefix("atomic").or_else(|| Some(name.strip_prefix("__")?.split_once("Atomic")?.1));
    operation.is_some_and(|operation| OPERATIONS.contains(&operation))
}

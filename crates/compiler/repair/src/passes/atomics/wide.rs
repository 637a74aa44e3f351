//! Atomics on 128 bits go to the C library, which has a lock for them. LLVM 22 would refuse them.

use super::before_ordering;
use crate::edits::Edits;
use crate::lexer::text;
use crate::module::{Instruction, Module};
use crate::syntax::{find, split_type};

/// The lock makes every order sequentially consistent.
const ORDER: (&str, &str) = ("i32", "5");
const UPDATES: [&str; 6] = ["add", "sub", "and", "or", "xor", "nand"];

const COMPARE_EXCHANGE: &str = "@__atomic_compare_exchange_16";
const SWAP: &str = "@atomic$cmpxchg$i128";

/// False if the instruction is no such atomic.
pub(super) fn replace(module: &Module<'_>, edits: &mut Edits, instruction: &Instruction<'_>) -> bool {
    let has = |word| find(instruction.operation(), word).is_some();
    let update = UPDATES.into_iter().find(|name| has(name));
    let (result, callee) = match (instruction.opcode(), update) {
        _ if !has("i128") => return false,
        ("load", _) if has("atomic") => ("i128", "@__atomic_load_16".to_owned()),
        ("store", _) if has("atomic") => ("void", "@__atomic_store_16".to_owned()),
        ("atomicrmw", Some(name)) => ("i128", format!("@__atomic_fetch_{name}_16")),
        ("atomicrmw", None) if has("xchg") => ("i128", "@__atomic_exchange_16".to_owned()),
        ("cmpxchg", _) => ("{ i128, i1 }", SWAP.to_owned()),
        _ => return false,
    };
    let operands = instruction.operands();
    let typed = operands.iter().filter_map(|operand| {
        let start = find(operand, "ptr").into_iter().chain(find(operand, "i128")).min()?;
        let (ty, value) = split_type(before_ordering(&operand[start..]))?;
        (!value.is_empty()).then(|| (text(ty), text(value)))
    });
    let mut arguments: Vec<_> = typed.collect();
    arguments.sort_by_key(|&(ty, _)| ty == "i128");
    if callee == SWAP {
        edits.add(module, SWAP, swap());
        edits.add(module, COMPARE_EXCHANGE, format!("declare zeroext i1 {COMPARE_EXCHANGE}(ptr, ptr, i128, i32, i32)"));
    } else {
        arguments.push(ORDER);
    }
    let mut code = edits.code_for(instruction);
    let call = code.call(module, result, &callee, &arguments);
    code.result(call);
    code.replace();
    true
}

fn swap() -> String {
    format!(
        "define internal {{ i128, i1 }} {SWAP}(ptr %at, i128 %expected, i128 %value) {{
  %seen = alloca i128
  store i128 %expected, ptr %seen
  %is = call zeroext i1 {COMPARE_EXCHANGE}(ptr %at, ptr %seen, i128 %value, i32 5, i32 5)
  %old = load i128, ptr %seen
  %half = insertvalue {{ i128, i1 }} poison, i128 %old, 0
  %both = insertvalue {{ i128, i1 }} %half, i1 %is, 1
  ret {{ i128, i1 }} %both
}}"
    )
}

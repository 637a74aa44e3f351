//! `alloca` at run time, and the other intrinsics that touch the machine.

use crate::call::Call;
use crate::edits::Edits;
use crate::lexer::{Kind, text};
use crate::module::{Global, Instruction, Module};
use crate::syntax::after;

/// LLVM 19 writes an alignment of 0 for one that the stack has anyway, and ptxas refuses that.
const LEAST_ALIGNMENT: u32 = 16;

pub(crate) fn run(module: &Module<'_>, edits: &mut Edits) {
    for function in &module.globals {
        let mut is_in_entry = true;
        for (index, instruction) in function.body.iter().enumerate() {
            is_in_entry &= index == 0 || !instruction.is_label();
            if instruction.opcode() == "alloca" {
                align_if_dynamic(instruction, is_in_entry, edits);
            } else if let Some(call) = Call::of(instruction) {
                intrinsic(function, instruction, &call, edits);
            }
        }
    }
}

fn align_if_dynamic(alloca: &Instruction<'_>, is_in_entry: bool, edits: &mut Edits) {
    // A constant count, like an alignment, is two words.
    let is_constant = alloca.operands()[1..].iter().copied().flatten().all(|token| token.kind == Kind::Word);
    if !(is_constant && is_in_entry)
        && let Some(align) = after(&alloca.tokens, "align")
        && align.text().parse().is_ok_and(|bytes: u32| bytes < LEAST_ALIGNMENT)
    {
        edits.replace_one(align, LEAST_ALIGNMENT.to_string());
    }
}

fn intrinsic(function: &Global<'_>, instruction: &Instruction<'_>, call: &Call<'_>, edits: &mut Edits) {
    let operation = match call.intrinsic() {
        // LLVM 19 does not know these two instructions.
        Some("stacksave") => r#"call ptr asm sideeffect "stacksave.u64 $0;", "=l,~{memory}"()"#.to_owned(),
        Some("stackrestore") => {
            format!(r#"call void asm sideeffect "stackrestore.u64 $0;", "l,~{{memory}}"{}"#, text(call.list))
        }
        // The back end gives null, which is allowed only for the frames of callers.
        Some("frameaddress") if text(call.list) == "(i32 0)" => {
            format!("freeze ptr {}", edits.reserve(function, "i64"))
        }
        // Code cannot be written to.
        Some("clear_cache") => return edits.replace(&instruction.tokens, ""),
        _ => return,
    };
    let mut code = edits.code_for(instruction);
    code.result(operation);
    code.replace();
}

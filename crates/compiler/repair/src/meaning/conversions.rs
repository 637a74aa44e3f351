//! Conversions from floating point to integers, which clamp as PTX's `cvt` does. The front end writes them as LLVM's
//! saturating intrinsics, which the optimiser folds rightly, and the back end would spell out in comparisons.

use crate::call::{Call, typed_value};
use crate::edits::Edits;
use crate::lexer::text;
use crate::module::{Instruction, Module};
use crate::syntax::integer_width;

struct Conversion<'a> {
    /// `fptosi` or `fptoui`.
    opcode: &'a str,
    from: &'a str,
    value: &'a str,
    to: &'a str,
}

/// As with nvcc, a result of fewer than 32 bits is clamped to 32 and then cut short.
pub(crate) fn run(module: &Module<'_>, edits: &mut Edits) {
    for_each(module, edits, |instruction, Conversion { opcode, from, value, to }, edits| {
        let suffix = match from {
            _ if integer_width(to).is_none_or(|width| width >= 32) => return,
            "float" => "f32",
            "double" => "f64",
            _ => return,
        };
        let mut code = edits.code_for(instruction);
        let call = code.call(module, "i32", &format!("@llvm.{opcode}.sat.i32.{suffix}"), &[(from, value)]);
        let word = code.value(call);
        code.result(format!("trunc i32 {word} to {to}"));
        code.replace();
    });
}

/// Makes each one `cvt`. The back end folds LLVM's plain conversion of a constant that is out of range, but not NVVM's.
pub(crate) fn finish(module: &Module<'_>, edits: &mut Edits) {
    for_each(module, edits, |instruction, Conversion { opcode, from, value, to }, edits| {
        let mut code = edits.code_for(instruction);
        let operation = match (from, to) {
            ("float" | "double", "i32" | "i64") => {
                let sign = if opcode == "fptoui" { "u" } else { "" };
                let name = format!("@llvm.nvvm.{}2{sign}{}.rz", &from[..1], if to == "i32" { "i" } else { "ll" });
                code.call(module, to, &name, &[(from, value)])
            }
            _ => format!("{opcode} {from} {value} to {to}"),
        };
        code.result(operation);
        code.replace();
    });
}

fn for_each(module: &Module<'_>, edits: &mut Edits, rewrite: impl Fn(&Instruction<'_>, Conversion<'_>, &mut Edits)) {
    for (function, instruction) in module.instructions() {
        let Some(call) = Call::of(instruction) else { continue };
        let Some(opcode @ ("fptosi" | "fptoui")) = call.intrinsic() else { continue };
        match call.arguments.first().and_then(|argument| typed_value(argument)) {
            Some((from, value)) => {
                rewrite(instruction, Conversion { opcode, from, value, to: text(call.result) }, edits)
            }
            None => edits.give_up(module, function, Some(instruction), "conversion to an integer"),
        }
    }
}

//! Keeps a change of sign from changing anything else.
//!
//! LLVM makes `fneg` and `fabs` of integer operations on a sign bit, since it defines them so. A GPU's `neg` and `abs`
//! replace every NaN by their own. So where the bits may matter, they become assembly that the back end cannot fold.

use rustc_hash::FxHashSet;

use super::flush::flushes;
use crate::call::{Call, typed_value};
use crate::edits::Edits;
use crate::lexer::Token;
use crate::module::{Instruction, Module};

/// The operations that neither take nor give a particular NaN, and the intrinsics that do not.
const ARITHMETIC: [&str; 10] = ["fadd", "fsub", "fmul", "fdiv", "frem", "fcmp", "fptosi", "fptoui", "sitofp", "uitofp"];
const INTRINSICS: [&str; 7] = ["fma", "fmuladd", "sqrt", "minnum", "maxnum", "fptosi", "fptoui"];

/// For each type, its width and its sign bits.
const SIGNS: [(&str, u32, u64); 7] = [
    ("half", 16, 1 << 15),
    ("bfloat", 16, 1 << 15),
    ("float", 32, 1 << 31),
    ("double", 64, 1 << 63),
    ("<2 x half>", 32, 0x8000_8000),
    ("<2 x bfloat>", 32, 0x8000_8000),
    ("<2 x float>", 64, 0x8000_0000_8000_0000),
];

pub(crate) fn run(module: &Module<'_>, edits: &mut Edits) {
    for function in module.globals.iter().filter(|function| function.body.iter().any(|it| change_of_sign(it).is_some()))
    {
        let (values, others) = (function.values(), function.body.iter().filter(|it| !is_arithmetic(it)));
        let shown = FxHashSet::from_iter(
            others.filter(|it| !it.opcode().starts_with('#')).flat_map(Instruction::operation).map(Token::text),
        );
        for instruction in function.body.iter().filter(|it| it.result().is_some_and(|result| shown.contains(result))) {
            let Some((is_negation, ty, operand)) = change_of_sign(instruction) else { continue };
            let Some(&(ty, width, signs)) = SIGNS.iter().find(|it| it.0 == ty) else { continue };
            // `neg.ftz` and `abs.ftz` have a subnormal number to flush too.
            let is_single = matches!(ty, "float" | "<2 x float>");
            if values.get(operand).is_some_and(|source| is_arithmetic(source)) || is_single && flushes(module, function)
            {
                continue;
            }
            let (name, mask) = if is_negation { ("xor", signs) } else { ("and", !signs & u64::MAX >> (64 - width)) };
            let (mut code, class) = (edits.code_for(instruction), ['h', 'r', 'l'][width.ilog2() as usize - 4]);
            let bits = code.value(format!("bitcast {ty} {operand} to i{width}"));
            let assembly = format!(r#""{name}.b{width} $0, $1, {mask:#x};", "={class},{class}""#);
            let changed = code.value(format!("call i{width} asm {assembly}(i{width} {bits}) nounwind memory(none)"));
            code.result(format!("bitcast i{width} {changed} to {ty}"));
            code.replace();
        }
    }
}

/// Whether it negates, its type and its operand.
fn change_of_sign<'a>(instruction: &'a Instruction<'a>) -> Option<(bool, &'a str, &'a str)> {
    let (is_negation, operand) = match instruction.opcode() {
        "fneg" => (true, *instruction.operands().first()?),
        _ => (false, *Call::of(instruction).filter(|call| call.intrinsic() == Some("fabs"))?.arguments.first()?),
    };
    let start = operand.iter().position(|token| token.is("<") || SIGNS.iter().any(|it| token.is(it.0)))?;
    let (ty, value) = typed_value(&operand[start..])?;
    Some((is_negation, ty, value))
}

fn is_arithmetic(instruction: &Instruction<'_>) -> bool {
    ARITHMETIC.contains(&instruction.opcode())
        || Call::of(instruction).and_then(|call| call.intrinsic()).is_some_and(|name| INTRINSICS.contains(&name))
}

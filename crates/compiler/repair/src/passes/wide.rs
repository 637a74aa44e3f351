//! Conversions between floating point and integers of more than 64 bits, for which the back end would call a library.

use crate::edits::{Code, Edits};
use crate::lexer::text;
use crate::module::{Instruction, Module};
use crate::syntax::{find, integer_width, split_type};

const TWO_TO_THE_64: &str = "0x43F0000000000000";

pub(crate) fn run(module: &Module<'_>, edits: &mut Edits) {
    for (function, instruction) in module.instructions() {
        let opcode @ ("sitofp" | "uitofp" | "fptosi" | "fptoui") = instruction.opcode() else { continue };
        if !instruction.operation().iter().filter_map(|token| integer_width(token.text())).any(|width| width > 64) {
            continue;
        }
        let Some((from, value, to)) = scalar_conversion(instruction) else {
            edits.give_up(module, function, Some(instruction), "conversion of a wide integer");
            continue;
        };
        let mut code = edits.code_for(instruction);
        let last = match opcode {
            "sitofp" | "uitofp" => to_float(module, &mut code, opcode == "sitofp", (from, value), to),
            _ => to_integer(module, &mut code, (from, value), to),
        };
        code.result(last);
        code.replace();
    }
}

/// The types and the operand, unless they are vectors or wider than 128 bits.
fn scalar_conversion<'a>(instruction: &'a Instruction<'a>) -> Option<(&'a str, &'a str, &'a str)> {
    let (from, rest) = split_type(instruction.operands()[0])?;
    let keyword = find(rest, "to")?;
    let (from, value, to) = (text(from), text(&rest[..keyword]), text(&rest[keyword + 1..]));
    [from, to].into_iter().filter_map(integer_width).any(|width| width <= 128).then_some((from, value, to))
}

/// Converts the top 64 bits and scales them. Their lowest bit also stands for all below it, so there is one rounding.
fn to_float(module: &Module<'_>, code: &mut Code<'_>, is_signed: bool, (ty, value): (&str, &str), to: &str) -> String {
    let whole = code.value(cast(if is_signed { "sext" } else { "zext" }, ty, value, "i128"));
    let is_negative = code.value(format!("icmp {} i128 {whole}, 0", if is_signed { "slt" } else { "ult" }));
    let negated = code.value(format!("sub i128 0, {whole}"));
    let magnitude = code.value(format!("select i1 {is_negative}, i128 {negated}, i128 {whole}"));
    let high = code.value(format!("lshr i128 {magnitude}, 64"));
    let high = code.value(format!("trunc i128 {high} to i64"));
    let zeros = code.call(module, "i64", "@llvm.ctlz.i64", &[("i64", &high), ("i1", "false")]);
    let zeros = code.value(zeros);
    let shift = code.value(format!("sub i64 64, {zeros}"));
    let wide_shift = code.value(format!("zext i64 {shift} to i128"));
    let top = code.value(format!("lshr i128 {magnitude}, {wide_shift}"));
    let restored = code.value(format!("shl i128 {top}, {wide_shift}"));
    let is_inexact = code.value(format!("icmp ne i128 {restored}, {magnitude}"));
    let sticky = code.value(format!("zext i1 {is_inexact} to i64"));
    let top = code.value(format!("trunc i128 {top} to i64"));
    let top = code.value(format!("or i64 {top}, {sticky}"));
    let rounded = code.value(format!("uitofp i64 {top} to {to}"));
    let rounded = code.value(cast("fpext", to, &rounded, "double"));
    // The scale is a power of two, with the sign bit just above the exponent.
    let bias = code.value(format!("select i1 {is_negative}, i64 {}, i64 1023", 2048 + 1023));
    let exponent = code.value(format!("add i64 {shift}, {bias}"));
    let scale = code.value(format!("shl i64 {exponent}, 52"));
    let scale = code.value(format!("bitcast i64 {scale} to double"));
    let scaled = code.value(format!("fmul double {rounded}, {scale}"));
    cast("fptrunc", "double", &scaled, to)
}

/// Converts each half of the magnitude. Every step is exact.
fn to_integer(module: &Module<'_>, code: &mut Code<'_>, (ty, value): (&str, &str), to: &str) -> String {
    let real = code.value(cast("fpext", ty, value, "double"));
    let magnitude = code.call(module, "double", "@llvm.fabs.f64", &[("double", &real)]);
    let magnitude = code.value(magnitude);
    let high = code.value(format!("fdiv double {magnitude}, {TWO_TO_THE_64}"));
    let high = code.value(format!("fptoui double {high} to i64"));
    let taken = code.value(format!("uitofp i64 {high} to double"));
    let taken = code.value(format!("fmul double {taken}, {TWO_TO_THE_64}"));
    let low = code.value(format!("fsub double {magnitude}, {taken}"));
    let low = code.value(format!("fptoui double {low} to i64"));
    let [high, low] = [high, low].map(|half| code.value(format!("zext i64 {half} to i128")));
    let high = code.value(format!("shl i128 {high}, 64"));
    let whole = code.value(format!("or i128 {high}, {low}"));
    let negated = code.value(format!("sub i128 0, {whole}"));
    let is_negative = code.value(format!("fcmp olt double {real}, 0.0"));
    let whole = code.value(format!("select i1 {is_negative}, i128 {negated}, i128 {whole}"));
    cast("trunc", "i128", &whole, to)
}

/// Only `bitcast` may leave the type as it is.
fn cast(opcode: &str, from: &str, value: &str, to: &str) -> String {
    format!("{} {from} {value} to {to}", if from == to { "bitcast" } else { opcode })
}

//! Division by zero, and shifts by a type's width or more. A GPU gives a value for each, and `(1u << 32) - 1` is a full
//! mask there. LLVM takes the first for code that is never reached, and lets the result of the second spoil whatever
//! depends on it.
//!
//! So for such an operand the optimiser is shown a value that it does not know. Where it can tell that the operand is
//! valid, the choice folds away. Elsewhere both choices are the same again for the back end, which keeps only one.

use std::cell::LazyCell;

use rustc_hash::FxHashSet;

use crate::call::Call;
use crate::edits::{Code, Edits};
use crate::lexer::text;
use crate::module::{Global, Instruction, Module};
use crate::syntax::{integer_width, split_type};

/// After this comes `divisor`, which returns its argument, or the opcode of a shift; and then the type. OpenMP objects
/// name these functions, so their meaning never changes.
const UNKNOWN: &str = "@__ptxkit_unknown_";
const PURE: &str = "nocallback nofree nosync nounwind willreturn memory(none)";

pub(crate) fn run(module: &Module<'_>, edits: &mut Edits) {
    for function in module.globals.iter().filter(|it| !it.body.is_empty() && !module.has_attribute(it, "optnone")) {
        function.body.iter().for_each(|instruction| _ = guard(module, instruction, edits));
    }
}

fn guard(module: &Module<'_>, instruction: &Instruction<'_>, edits: &mut Edits) -> Option<()> {
    let opcode @ ("shl" | "lshr" | "ashr" | "sdiv" | "udiv" | "srem" | "urem") = instruction.opcode() else {
        return None;
    };
    let [first, [second]] = instruction.operands()[..] else { return None };
    let (ty, left) = split_type(first).map(|(ty, left)| (text(ty), text(left)))?;
    let (right, width) = (second.text(), integer_width(ty).filter(|width| matches!(width, 32 | 64))?);
    if matches!(opcode, "shl" | "lshr" | "ashr") {
        right.parse::<u32>().map_or(true, |count| count >= width).then_some(())?;
        let unknown = format!("{UNKNOWN}{opcode}_{ty}");
        edits.add(module, &unknown, format!("declare {ty} {unknown}({ty}, {ty}) {PURE} speculatable"));
        let mut code = edits.code_for(instruction);
        let is_valid = code.value(format!("icmp ult {ty} {right}, {width}"));
        let known = code.value(format!("{}, {right}", text(first)));
        let hidden = code.value(format!("call {ty} {unknown}({ty} {left}, {ty} {right})"));
        code.result(format!("select i1 {is_valid}, {ty} {known}, {ty} {hidden}"));
        code.replace();
    } else {
        right.parse::<i64>().map_or(true, |divisor| divisor == 0).then_some(())?;
        // The optimiser would put a zero in place of the argument of a call that it may speculate.
        let unknown = format!("{UNKNOWN}divisor_{ty}");
        edits.add(module, &unknown, format!("declare {ty} {unknown}({ty}) {PURE}"));
        let mut code = edits.code_for(instruction);
        let is_valid = code.value(format!("icmp ne {ty} {right}, 0"));
        let hidden = code.value(format!("call {ty} {unknown}({ty} {right})"));
        let chosen = code.value(format!("select i1 {is_valid}, {ty} {right}, {ty} {hidden}"));
        code.insert_before();
        edits.replace_one(second, chosen);
    }
    Some(())
}

pub(crate) fn finish(module: &Module<'_>, edits: &mut Edits) {
    module.globals.iter().for_each(|function| finish_function(module, function, edits));
}

fn finish_function(module: &Module<'_>, function: &Global<'_>, edits: &mut Edits) {
    let shifts = function.body.iter().filter(|it| matches!(it.opcode(), "shl" | "lshr" | "ashr"));
    let counts =
        LazyCell::new(|| FxHashSet::from_iter(shifts.filter_map(|it| Some(it.operands().get(1)?.last()?.text()))));
    for instruction in &function.body {
        let Some(call) = Call::of(instruction) else { continue };
        let Some(name) = call.name().strip_prefix(UNKNOWN) else { continue };
        let mut code = edits.code_for(instruction);
        let Some(operation) = plain_form(name, &call, &counts, &mut code) else {
            edits.give_up(module, function, Some(instruction), "shift or division");
            continue;
        };
        code.result(operation);
        code.replace();
    }
}

/// If the optimiser could tell that the operand is not valid, that is assembly, since the back end would fold the
/// operation just as the optimiser does. `counts` are those of the function's shifts that may be valid.
fn plain_form(name: &str, call: &Call<'_>, counts: &FxHashSet<&str>, code: &mut Code<'_>) -> Option<String> {
    let ((opcode, ty), first) = (name.split_once('_')?, call.value(0)?);
    let (bits, class) = if ty == "i32" { (32, 'r') } else { (64, 'l') };
    let assembly =
        |text: String| format!(r#"call {ty} asm "{text};", "={class},{class}"({ty} {first}) nounwind memory(none)"#);
    if opcode == "divisor" {
        let is_constant = !first.starts_with('%');
        return Some(if is_constant {
            assembly(format!("mov.b{bits} $0, $1"))
        } else {
            format!("bitcast {ty} {first} to {ty}")
        });
    }
    let count = call.value(1)?;
    let mnemonic = [("shl", "shl.b"), ("lshr", "shr.u"), ("ashr", "shr.s")].into_iter().find(|it| it.0 == opcode)?.1;
    Some(match count.parse::<i64>() {
        Ok(count) => assembly(format!("{mnemonic}{bits} $0, $1, {}", (count as u64).min(bits))),
        Err(_) if counts.contains(count) => format!("{opcode} {ty} {first}, {count}"),
        Err(_) => {
            let count = if bits == 32 { count.to_owned() } else { code.value(format!("trunc i64 {count} to i32")) };
            let (text, operands) = (format!("{mnemonic}{bits} $0, $1, $2;"), format!("{ty} {first}, i32 {count}"));
            format!(r#"call {ty} asm "{text}", "={class},{class},r"({operands}) nounwind memory(none)"#)
        }
    })
}

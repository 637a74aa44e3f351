//! Lets the optimiser unroll grid-stride loops, as nvcc does.
//!
//! To unroll `for (int i = first; i < n; i += stride)`, LLVM has to count its trips, and so to rule out a stride of
//! zero. [`MEANING`](crate::flags::MEANING) has it assume of no loop that it ends. This pass gives that promise back
//! for the loops that step a signed counter up to a bound, by an amount that is not a constant.

use rustc_hash::FxHashMap;

use crate::edits::Edits;
use crate::lexer::{Kind, Token};
use crate::module::{Instruction, Module, Sort};
use crate::syntax::{after, find};

type Values<'a> = FxHashMap<&'a str, &'a Instruction<'a>>;

pub(crate) fn run(module: &Module<'_>, edits: &mut Edits) {
    for function in module.all(Sort::Function) {
        let mut values = None;
        for (at, back_edge) in function.body.iter().enumerate().filter(|(_, line)| line.opcode() == "br") {
            let Some(node) = after(&back_edge.tokens, "!llvm.loop") else { continue };
            let values = values.get_or_insert_with(|| function.values());
            let before = &function.body[..at];
            if let Some(counter) = before.last().and_then(|step| stepped_variable(step, values))
                && bounded_variable(before, back_edge, values) == Some(counter)
                && let Some([.., last, _]) = module.definitions.get(node.text()).map(Vec::as_slice)
            {
                edits.insert_after(std::slice::from_ref(last), r#", !{!"llvm.loop.mustprogress"}"#);
            }
        }
    }
}

/// The variable of `variable += stride`, if `store` is the end of that.
fn stepped_variable<'a>(store: &'a Instruction<'a>, values: &Values<'a>) -> Option<&'a str> {
    let sum = values.get(operand(store, "store", 0)?.text())?;
    let variable = loaded_variable(operand(sum, "add", 0)?, values)?;
    let is_signed_step = find(&sum.tokens, "nsw").is_some() && operand(sum, "add", 1)?.kind == Kind::Local;
    (is_signed_step && operand(store, "store", 1)?.text() == variable).then_some(variable)
}

/// The variable of `variable < bound`, if that is the whole condition of the loop that `back_edge` closes.
fn bounded_variable<'a>(
    before: &'a [Instruction<'a>],
    back_edge: &Instruction<'_>,
    values: &Values<'a>,
) -> Option<&'a str> {
    let label = after(&back_edge.tokens, "label")?.text().strip_prefix('%')?;
    let header = before.iter().rposition(|line| line.is_label() && line.tokens[0].text() == label)?;
    let exit = before[header..].iter().find(|line| line.opcode() == "br")?;
    let comparison = values.get(operand(exit, "br", 0)?.text())?;
    after(&comparison.tokens, "icmp").filter(|predicate| predicate.is("slt") || predicate.is("sle"))?;
    loaded_variable(operand(comparison, "icmp", 0)?, values)
}

fn loaded_variable<'a>(value: Token<'_>, values: &Values<'a>) -> Option<&'a str> {
    Some(operand(values.get(value.text())?, "load", 1)?.text())
}

/// The value of an operand, if the instruction has this opcode.
fn operand<'a>(instruction: &'a Instruction<'a>, opcode: &str, index: usize) -> Option<Token<'a>> {
    (instruction.opcode() == opcode).then(|| instruction.operands().get(index)?.last().copied())?
}

//! Finds the registers on which branches depend. A thread in which none of them changes goes round for ever.

use ptxkit_ir::{Function, IdVec, Op, Reg};
use rustc_hash::FxHashSet;

pub fn registers(function: &Function) -> IdVec<Reg, bool> {
    let mut is_input = function.registers.table(false);
    let conditions = function.blocks.iter().filter_map(|block| block.terminator.condition());
    let arguments = function.ops().filter(|op| op.enters_function()).flat_map(Op::reads);
    conditions.chain(arguments).chain(function.results.iter().copied()).for_each(|reg| is_input[reg] = true);
    let (mut cells, mut has_changed) = (FxHashSet::default(), true);
    while std::mem::take(&mut has_changed) {
        for op in function.ops().rev() {
            let cell = op.access().map(|access| (access.base, access.offset));
            let is_stored_to = matches!(op, Op::Store { .. }) && cell.is_some_and(|cell| cells.contains(&cell));
            if is_stored_to || op.writes().iter().any(|&reg| is_input[reg]) {
                has_changed |= cell.is_some_and(|cell| cells.insert(cell));
                op.reads().for_each(|reg| has_changed |= !std::mem::replace(&mut is_input[reg], true));
            }
        }
    }
    is_input
}

//! The registers whose values a thread may still read, at the start of each block.

use fixedbitset::FixedBitSet;

use crate::{BasicBlock, BasicBlockId, Function, Id, IdVec, Terminator};

pub fn live_in(function: &Function) -> IdVec<BasicBlockId, FixedBitSet> {
    let mut live = FixedBitSet::with_capacity(function.registers.len());
    let mut live_in = function.blocks.table(live.clone());
    function.blocks.entries().for_each(|(id, block)| add_own_reads(block, function, &mut live_in[id]));
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for (id, block) in function.blocks.entries().rev() {
            live.clear();
            block.terminator.successors().for_each(|successor| live.union_with(&live_in[successor]));
            block.instructions.iter().flat_map(|it| it.op.writes()).for_each(|reg| live.remove(reg.index()));
            has_changed |= !live.is_subset(&live_in[id]);
            live_in[id].union_with(&live);
        }
    }
    live_in
}

/// Adds the registers that a block reads before it writes them.
fn add_own_reads(block: &BasicBlock, function: &Function, live: &mut FixedBitSet) {
    live.extend(block.terminator.condition().map(Id::index));
    if block.terminator == Terminator::Return {
        live.extend(function.results.iter().map(|reg| reg.index()));
    }
    for instruction in block.instructions.iter().rev() {
        instruction.op.writes().iter().for_each(|reg| live.remove(reg.index()));
        instruction.op.reads().for_each(|reg| live.insert(reg.index()));
    }
}

//! The registers whose values a thread may still read, at the start of each block.

use fixedbitset::FixedBitSet;

use crate::{BlockId, Function, Id, IdVec, Terminator};

pub fn live_in(function: &Function) -> IdVec<BlockId, FixedBitSet> {
    let empty = FixedBitSet::with_capacity(function.registers.len());
    let mut live_in = function.blocks.table(empty.clone());
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for (id, block) in function.blocks.entries().rev() {
            let mut live = empty.clone();
            block.terminator.successors().for_each(|successor| live.union_with(&live_in[successor]));
            live.extend(block.terminator.condition().map(Id::index));
            if block.terminator == Terminator::Return {
                live.extend(function.results.iter().map(|reg| reg.index()));
            }
            for instruction in block.instructions.iter().rev() {
                instruction.op.writes().iter().for_each(|reg| live.remove(reg.index()));
                live.extend(instruction.op.reads().map(Id::index));
            }
            has_changed |= live != live_in[id];
            live_in[id] = live;
        }
    }
    live_in
}

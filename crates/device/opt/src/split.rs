//! Shapes a function's blocks for code that runs a gang in lock step.

use ptxkit_ir::{BasicBlock, BasicBlockId, Control, Function, Id, IdVec, Op, Terminator};

use crate::analysis::CallGraph;

/// Puts each op at which a warp may stop first in its basic block, and each barrier alone in one.
pub fn split_at_stops(function: &mut Function, calls: &CallGraph) {
    let may_stop =
        |op: &Op| matches!(op.effects().control, Control::Collective | Control::Stack) || calls.must_gather(op);
    split(function, may_stop, |op| op.effects().control == Control::Barrier);
    function.waiting_latches = calls.waiting_latches(function);
}

/// Puts each collective first in its basic block.
pub fn split_at_collectives(function: &mut Function) {
    split(function, |op| op.effects().control == Control::Collective, |_| false);
}

fn split(function: &mut Function, is_first: impl Fn(&Op) -> bool, is_last: impl Fn(&Op) -> bool) {
    let mut blocks = IdVec::<BasicBlockId, BasicBlock>::default();
    let mut pieces = function.blocks.table((BasicBlockId::ENTRY, BasicBlockId::ENTRY));
    for id in function.blocks.ids() {
        let first = blocks.push(BasicBlock::empty(Terminator::Exit));
        let mut last = first;
        let cut = |blocks: &mut IdVec<BasicBlockId, BasicBlock>, last: &mut BasicBlockId| {
            blocks[*last].terminator = Terminator::Jump(BasicBlockId::new(last.index() + 1));
            *last = blocks.push(BasicBlock::empty(Terminator::Exit));
        };
        for instruction in std::mem::take(&mut function.blocks[id].instructions) {
            let ends_block = is_last(&instruction.op);
            if is_first(&instruction.op) && !blocks[last].instructions.is_empty() {
                cut(&mut blocks, &mut last);
            }
            blocks[last].instructions.push(instruction);
            if ends_block {
                cut(&mut blocks, &mut last);
            }
        }
        pieces[id] = (first, last);
    }
    for (id, block) in function.blocks.entries() {
        let terminator = &mut blocks[pieces[id].1].terminator;
        *terminator = block.terminator;
        terminator.retarget(|target| pieces[target].0);
    }
    function.blocks = blocks;
}

/// Sends every return to a new last block, where lanes that return early wait for the others.
pub fn join_returns(function: &mut Function) {
    let last = BasicBlockId::new(function.blocks.len());
    for block in function.blocks.iter_mut().filter(|block| block.terminator == Terminator::Return) {
        block.terminator = Terminator::Jump(last);
    }
    function.blocks.push(BasicBlock::empty(Terminator::Return));
}

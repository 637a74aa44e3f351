//! Cuts blocks so that a warp only ever stops or resumes at the start of one.

use ptxkit_ir::{BasicBlock, BasicBlockId, Control, Function, Id, IdVec, Op, Terminator};

/// Whether a warp that runs in lock step may have to stop before the op. Frames have been inlined away.
pub fn may_stop(op: &Op) -> bool {
    match op.effects().control {
        Control::Collective | Control::Barrier | Control::Call | Control::Stack => true,
        Control::InPlace | Control::Frame => false,
    }
}

/// Puts each op at which a warp [may stop](may_stop) first in its basic block, and each barrier alone in one.
pub fn split_at_stops(kernel: &mut Function) {
    let mut blocks = IdVec::<BasicBlockId, BasicBlock>::default();
    let mut pieces = kernel.blocks.table((BasicBlockId::ENTRY, BasicBlockId::ENTRY));
    for id in kernel.blocks.ids() {
        let first = blocks.push(BasicBlock::empty(Terminator::Exit));
        let mut last = first;
        let cut = |blocks: &mut IdVec<BasicBlockId, BasicBlock>, last: &mut BasicBlockId| {
            blocks[*last].terminator = Terminator::Jump(BasicBlockId::new(last.index() + 1));
            *last = blocks.push(BasicBlock::empty(Terminator::Exit));
        };
        for instruction in std::mem::take(&mut kernel.blocks[id].instructions) {
            let is_barrier = instruction.op.effects().control == Control::Barrier;
            if may_stop(&instruction.op) && !blocks[last].instructions.is_empty() {
                cut(&mut blocks, &mut last);
            }
            blocks[last].instructions.push(instruction);
            if is_barrier {
                cut(&mut blocks, &mut last);
            }
        }
        pieces[id] = (first, last);
    }
    for (id, block) in kernel.blocks.entries() {
        let terminator = &mut blocks[pieces[id].1].terminator;
        *terminator = block.terminator;
        terminator.retarget(|target| pieces[target].0);
    }
    kernel.blocks = blocks;
}

//! Cuts blocks so that a warp only ever stops or resumes at the start of one.

use ptxkit_ir::{BasicBlock, BasicBlockId, Function, Id, IdVec, Op, Terminator};

use crate::analysis::may_stop;

/// An instruction at which a warp may stop comes first in its block, and a barrier is alone in it.
pub fn run(kernel: &mut Function) {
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
            let is_barrier = matches!(instruction.op, Op::Barrier { .. });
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

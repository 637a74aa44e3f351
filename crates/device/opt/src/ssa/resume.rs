//! Makes a function that goes on from the head of a loop, for on-stack replacement.

use fixedbitset::FixedBitSet;
use ptxkit_ir::{BasicBlock, BasicBlockId, Function, Id, Instruction, Op, Reg, Space, Special, Terminator, live_in};

use crate::edit::reorder;

/// Gives a function whose parameters are registers of `function`, which need not be in SSA form, at the start of `head`.
///
/// A register that follows from the launch and the thread's index is computed again, and is no parameter. That keeps
/// its shape known, and the interpreter may have folded it away.
pub fn resume_at(function: &Function, head: BasicBlockId) -> Function {
    let (is_repeated, instructions) = repeated_at_resume(function);
    let parameters = live_in(function)[head].difference(&is_repeated).map(Reg::new).collect();
    let mut resumed = Function { parameters, zeroed: Vec::new(), ..function.clone() };
    let old_entry = resumed.blocks.push(BasicBlock { instructions, terminator: Terminator::Jump(head) });
    resumed.blocks.swap(0, old_entry.index());
    resumed
        .blocks
        .iter_mut()
        .for_each(|it| it.terminator.retarget(|to| if to == BasicBlockId::ENTRY { old_entry } else { to }));
    reorder(&mut resumed);
    resumed
}

/// The registers that [`resume_at`] computes again, and the instructions that do so.
pub(crate) fn repeated_at_resume(function: &Function) -> (FixedBitSet, Vec<Instruction>) {
    let mut write_counts = function.write_counts();
    function.zeroed.iter().for_each(|&reg| write_counts[reg] += 1);
    let mut is_repeated = FixedBitSet::with_capacity(function.registers.len());
    let mut repeats = |instruction: &&Instruction| {
        let op = &instruction.op;
        let is_fixed = match op {
            Op::Special { special, .. } => {
                special.is_fixed()
                    || matches!(special, Special::BlockSize(_) | Special::FrameAddress | Special::FramePart { .. })
            }
            Op::Load { access, .. } => access.space == Space::Param && access.semantics.is_weak(),
            _ => matches!(op, Op::Compute { .. }),
        };
        // A load of a parameter through a register may fault, so only one that has been made already is repeated.
        let repeats = is_fixed
            && op.effects().is_pure
            && op.writes().iter().all(|&reg| write_counts[reg] == 1)
            && op.reads().all(|reg| is_repeated[reg.index()]);
        is_repeated.extend(op.writes().iter().filter(|_| repeats).map(|reg| reg.index()));
        repeats
    };
    let instructions =
        function.blocks.iter().flat_map(|block| &block.instructions).filter(&mut repeats).cloned().collect();
    (is_repeated, instructions)
}

//! Finds the safepoints: the basic blocks at whose start a warp may have to wait, or leave compiled code.

use ptxkit_ir::{BasicBlock, BasicBlockId, Control, Function, IdVec, Op, Special, Terminator, Value};

use crate::analysis::{CallGraph, Definitions};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Safepoint {
    None,
    /// A barrier, or a call of a function that stops. Lanes that wait elsewhere cause a deoptimisation.
    Gather,
    /// Members that wait elsewhere cause a deoptimisation.
    Collective {
        members: Value,
    },
    /// The latch of a loop that may wait for another thread.
    Wait,
    /// Only the interpreter can go on from here.
    Deoptimise,
}

pub type Safepoints = IdVec<BasicBlockId, Safepoint>;

impl Safepoint {
    /// Whether compiled code only passes with every live lane of the warp.
    pub fn gathers_all(self) -> bool {
        self == Self::Gather || self == Self::Collective { members: Value::Const(u32::MAX.into()) }
    }

    /// For a function that has been [split at its stops](crate::split_at_stops), and that a whole warp runs.
    pub fn find(function: &Function, calls: &CallGraph, is_kernel: bool) -> Safepoints {
        let mut safepoints = Self::of_collectives(function);
        for (id, block) in function.blocks.entries() {
            safepoints[id] = match block.instructions.first().map(|first| &first.op) {
                _ if !is_kernel && calls.ends_threads(block) => Self::Deoptimise,
                Some(op) if op.effects().control == Control::Stack => Self::Deoptimise,
                Some(op) if calls.must_gather(op) => Self::Gather,
                None if function.waiting_latches.contains(&id) => Self::Wait,
                _ => safepoints[id],
            };
        }
        safepoints
    }

    /// For a function that has been [split at them](crate::split_at_collectives).
    pub fn of_collectives(function: &Function) -> Safepoints {
        let definitions = Definitions::of(function);
        let is_active_mask = |members: Value, block: BasicBlockId| {
            let [(home, Op::Special { special: Special::ActiveMask, .. })] =
                members.reg().map_or(&[][..], |it| definitions.writes(it))
            else {
                return false;
            };
            // The lanes are the same only as far as the next branch.
            (home.0..block.0)
                .all(|id| function.blocks[BasicBlockId(id)].terminator == Terminator::Jump(BasicBlockId(id + 1)))
        };
        let safepoint =
            |(id, block): (BasicBlockId, &BasicBlock)| match block.instructions.first().map(|first| &first.op) {
                Some(&Op::Collective { members, .. }) if !is_active_mask(members, id) => Self::Collective { members },
                _ => Self::None,
            };
        function.blocks.entries().map(safepoint).collect()
    }
}

//! The blocks at whose start a warp may have to stop.

use ptxkit_ir::{BarrierKind, BlockId, Function, IdVec, Op, Terminator, Value};

use crate::rows::LANES;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gate {
    Open,
    /// Suspends the warp until the others have come. Lanes that wait elsewhere cause a hand-over.
    Barrier,
    /// Members that wait elsewhere cause a hand-over.
    Collective {
        members: Value,
    },
    /// The latch of a loop that may wait for another thread. Too many trips cause a hand-over.
    Wait {
        head: BlockId,
    },
    /// Only the interpreter can go on from here.
    HandOver,
}

impl Gate {
    /// Whether generated code only passes with every live lane of the warp.
    pub fn gathers_all(self) -> bool {
        self == Self::Barrier || self == Self::Collective { members: Value::Const((1 << LANES) - 1) }
    }
}

pub fn may_stop(op: &Op) -> bool {
    matches!(op, Op::Barrier { .. } | Op::Collective { .. }) || op.enters_function() || op.uses_stack_top()
}

pub fn may_hand_over(kernel: &Function) -> bool {
    find(kernel).contains(&Gate::HandOver)
}

pub fn find(kernel: &Function) -> IdVec<BlockId, Gate> {
    let gate = |(id, block): (BlockId, &ptxkit_ir::Block)| match (
        block.instructions.first().map(|first| &first.op),
        block.terminator,
    ) {
        // With one barrier for the whole block, a round over the warps is all the scheduling that is needed.
        (
            Some(Op::Barrier { kind: BarrierKind::Wait | BarrierKind::Count { .. }, id: Value::ZERO, threads: None }),
            _,
        ) => Gate::Barrier,
        (Some(&Op::Collective { members, .. }), _) => Gate::Collective { members },
        (Some(op), _) if may_stop(op) => Gate::HandOver,
        (None, Terminator::Jump(head)) if kernel.waiting_latches.contains(&id) => Gate::Wait { head },
        _ => Gate::Open,
    };
    kernel.blocks.entries().map(gate).collect()
}

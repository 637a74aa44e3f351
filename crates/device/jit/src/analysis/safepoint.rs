//! Finds the safepoints: the basic blocks at whose start a warp may have to save its state and stop.

use ptxkit_ir::{BarrierKind, BasicBlockId, Function, IdVec, Op, Terminator, Value};
use ptxkit_opt::may_stop;

use crate::rows::LANES;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Safepoint {
    None,
    /// Suspends the warp until the others have come. Lanes that wait elsewhere cause a deoptimisation.
    Barrier,
    /// Members that wait elsewhere cause a deoptimisation.
    Collective {
        members: Value,
    },
    /// The latch of a loop that may wait for another thread. Too many trips suspend the warp.
    Wait {
        head: BasicBlockId,
    },
    /// Only the interpreter can go on from here.
    Deoptimise,
}

impl Safepoint {
    /// Whether generated code only passes with every live lane of the warp.
    pub fn gathers_all(self) -> bool {
        self == Self::Barrier || self == Self::Collective { members: Value::Const((1 << LANES) - 1) }
    }
}

pub fn may_deoptimise(kernel: &Function) -> bool {
    find(kernel).contains(&Safepoint::Deoptimise)
}

pub fn find(kernel: &Function) -> IdVec<BasicBlockId, Safepoint> {
    let safepoint = |(id, block): (BasicBlockId, &ptxkit_ir::BasicBlock)| match (
        block.instructions.first().map(|first| &first.op),
        block.terminator,
    ) {
        // With one barrier for the whole block, a round over the warps is all the scheduling that is needed.
        (
            Some(Op::Barrier {
                kind: BarrierKind::Wait | BarrierKind::Count { .. },
                id: Value::ZERO,
                threads: None,
                ..
            }),
            _,
        ) => Safepoint::Barrier,
        (Some(&Op::Collective { members, .. }), _) => Safepoint::Collective { members },
        (Some(op), _) if may_stop(op) => Safepoint::Deoptimise,
        (None, Terminator::Jump(head)) if kernel.waiting_latches.contains(&id) => Safepoint::Wait { head },
        _ => Safepoint::None,
    };
    kernel.blocks.entries().map(safepoint).collect()
}

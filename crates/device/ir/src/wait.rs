//! Finds the loops in which a thread may be waiting for another. Only there do the engines break a warp's lock step.

use crate::{BasicBlockId, Function, Id, Op, Space, Terminator};

/// The latches of the loops in which a branch depends on something that the loop polls. The blocks are in order.
pub fn waiting_latches(function: &Function) -> Vec<BasicBlockId> {
    let waits = |latch: BasicBlockId| matches!(function.blocks[latch].terminator, Terminator::Jump(head) if head <= latch && may_wait(function, head, latch));
    function.blocks.ids().filter(|&latch| waits(latch)).collect()
}

fn may_wait(function: &Function, head: BasicBlockId, latch: BasicBlockId) -> bool {
    let blocks = &(*function.blocks)[head.index()..latch.index()];
    let ops = blocks.iter().flat_map(|block| &block.instructions).map(|instruction| &instruction.op);
    if !ops.clone().any(|op| op.effects().polls || op.enters_function()) {
        return false;
    }
    let all_loads_poll = ops.clone().any(|op| op.effects().refreshes_loads);
    let polled_with = |load_polls: &dyn Fn(Space) -> bool| {
        function.spread(ops.clone(), |op, polled| {
            let is_source = op.effects().polls
                || op.enters_function()
                || matches!(op, Op::Load { access, .. } if load_polls(access.space));
            if is_source || op.reads().any(|reg| polled[reg]) { op.writes().to_vec() } else { Vec::new() }
        })
    };
    let mut polled = polled_with(&|_| all_loads_poll);
    // A polled value can also come back through a variable in shared or local memory.
    let stores_polled = |op: &Op| match op {
        Op::Store { access, values } if access.space != Space::Global => {
            values.iter().filter_map(|value| value.reg()).any(|reg| polled[reg])
        }
        _ => false,
    };
    if ops.clone().any(stores_polled) {
        polled = polled_with(&|space| all_loads_poll || space != Space::Global);
    }
    blocks.iter().filter_map(|block| block.terminator.condition()).any(|condition| polled[condition])
}

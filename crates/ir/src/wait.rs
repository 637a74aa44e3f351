//! Finds the loops in which a thread may be waiting for another. Only there do the engines break a warp's lock step.

use crate::{BlockId, Function, Id, Op, Space, Terminator};

/// The latches of the loops in which a branch depends on something that the loop polls. The blocks are in order.
pub fn waiting_latches(function: &Function) -> Vec<BlockId> {
    let waits = |latch: BlockId| matches!(function.blocks[latch].terminator, Terminator::Jump(head) if head <= latch && may_wait(function, head, latch));
    function.blocks.ids().filter(|&latch| waits(latch)).collect()
}

fn may_wait(function: &Function, head: BlockId, latch: BlockId) -> bool {
    let blocks = &(*function.blocks)[head.index()..latch.index()];
    let ops = blocks.iter().flat_map(|block| &block.instructions).map(|instruction| &instruction.op);
    if !ops.clone().any(|op| op.polls() || op.enters_function()) {
        return false;
    }
    let all_loads_poll = ops.clone().any(|op| matches!(op, Op::Fence | Op::Sleep) || op.enters_function());
    // A polled value can also come back through a variable in shared or local memory.
    let mut has_stored_polled = false;
    let polled = function.spread(ops, |op, polled| {
        let is_polled = match op {
            Op::Store { access, values } => {
                has_stored_polled |= access.space != Space::Global
                    && values.iter().filter_map(|value| value.reg()).any(|reg| polled[reg]);
                false
            }
            Op::Load { access, .. } if all_loads_poll || (has_stored_polled && access.space != Space::Global) => true,
            _ => op.polls() || op.enters_function() || op.reads().any(|reg| polled[reg]),
        };
        if is_polled { op.writes().to_vec() } else { Vec::new() }
    });
    blocks.iter().filter_map(|block| block.terminator.condition()).any(|condition| polled[condition])
}

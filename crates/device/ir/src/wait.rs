//! Finds the loops in which a thread may be waiting for another. Only there do the engines break a warp's lock step.

use rustc_hash::FxHashSet;

use crate::{Access, BasicBlockId, Function, Id, Op, Space, Terminator};

/// The latches of the loops in which a branch depends on something that the loop polls. The blocks are in order.
///
/// `may_poll` tells which calls of the program's functions can poll.
pub fn waiting_latches(function: &Function, may_poll: impl Fn(&Op) -> bool) -> Vec<BasicBlockId> {
    let waits = |latch: BasicBlockId| matches!(function.blocks[latch].terminator, Terminator::Jump(head) if head <= latch && may_wait(function, head, latch, &may_poll));
    function.blocks.ids().filter(|&latch| waits(latch)).collect()
}

fn may_wait(function: &Function, head: BasicBlockId, latch: BasicBlockId, may_poll: &dyn Fn(&Op) -> bool) -> bool {
    let polls = |op: &Op| if op.enters_function() { may_poll(op) } else { op.effects().polls };
    let blocks = &(*function.blocks)[head.index()..latch.index()];
    let ops = blocks.iter().flat_map(|block| &block.instructions).map(|instruction| &instruction.op);
    if !ops.clone().any(polls) {
        return false;
    }
    let all_loads_poll = ops.clone().any(|op| op.effects().refreshes_loads && polls(op));
    let polled_with = |load_polls: &dyn Fn(&Access) -> bool| {
        function.spread(ops.clone(), |op, polled| {
            let is_source = polls(op) || matches!(op, Op::Load { access, .. } if load_polls(access));
            if is_source || op.reads().any(|reg| polled[reg]) { op.writes().to_vec() } else { Vec::new() }
        })
    };
    let mut polled = polled_with(&|_| all_loads_poll);
    // A polled value can also come back through a variable. In global memory, most stores are only results.
    let places = |is_load: bool| {
        let chosen = ops.clone().filter(|op| matches!(op, Op::Load { .. }) == is_load).filter_map(Op::access);
        FxHashSet::from_iter(chosen.map(|access| (access.base, access.offset)))
    };
    let (loaded, stored) = (places(true), places(false));
    let is_read_back = |access: &Access| [&loaded, &stored].iter().all(|it| it.contains(&(access.base, access.offset)));
    let stores_polled = |op: &Op| match op {
        Op::Store { access, values } if access.space != Space::Global || is_read_back(access) => {
            values.iter().filter_map(|value| value.reg()).any(|reg| polled[reg])
        }
        _ => false,
    };
    if ops.clone().any(stores_polled) {
        polled = polled_with(&|access| all_loads_poll || access.space != Space::Global || is_read_back(access));
    }
    blocks.iter().filter_map(|block| block.terminator.condition()).any(|condition| polled[condition])
}

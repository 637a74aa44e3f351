//! Questions about the paths through a function, whose blocks stand in order.

use ptxkit_ir::{BasicBlockId, Function, Id, IdVec, Op, Space, Terminator};

/// The blocks of the loops that wait for another thread and store nothing for it.
pub fn spinning_blocks(function: &Function) -> IdVec<BasicBlockId, bool> {
    let mut spins = function.blocks.table(false);
    for &latch in &function.waiting_latches {
        let Terminator::Jump(head) = function.blocks[latch].terminator else { continue };
        let body = head.index()..=latch.index();
        let mut ops = (*function.blocks)[body.clone()].iter().flat_map(|block| &block.instructions).map(|it| &it.op);
        // Unoptimised code keeps its variables on the stack, and reaches them by generic addresses.
        let works = |op: &Op| match op {
            Op::Store { access, .. } => match access.space {
                Space::Local => false,
                Space::Generic => !access.semantics.is_weak(),
                _ => true,
            },
            _ => matches!(op, Op::Barrier { .. }),
        };
        if !ops.any(works) {
            (*spins)[body].fill(true);
        }
    }
    spins
}

/// Whether `later` comes after `skipped`, and can be reached round it too.
pub fn is_past(function: &Function, skipped: BasicBlockId, later: BasicBlockId) -> bool {
    let leads_on = |from: BasicBlockId, avoided: Option<BasicBlockId>| {
        let mut reached = function.blocks.table(false);
        reached[from] = true;
        for (id, block) in function.blocks.entries().filter(|(id, _)| Some(*id) != avoided) {
            if reached[id] {
                block.terminator.successors().filter(|&next| next > id).for_each(|next| reached[next] = true);
            }
        }
        reached[later]
    };
    later > skipped && leads_on(skipped, None) && leads_on(BasicBlockId::ENTRY, Some(skipped))
}

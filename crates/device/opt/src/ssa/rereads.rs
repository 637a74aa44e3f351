//! Finds waits that a program writes with plain loads. That is a race, but it works on a GPU and on the interpreter.

use ptxkit_ir::{Function, Op, Order};

use crate::analysis::{Definitions, Loop, Loops};

/// Makes loads volatile in each loop whose trips all do the same and store nothing. Only another thread can end one.
pub fn mark_rereads(function: &mut Function) {
    let definitions = Definitions::of(function);
    let only_rereads = |within: &Loop| {
        let ops = |id| function.blocks[id].instructions.iter().map(|it| &it.op);
        within.is_innermost
            && ops(within.head).flat_map(Op::writes).all(|&reg| definitions.phi_sources(reg).is_none())
            && within.blocks().flat_map(ops).all(|op| op.effects().is_pure || matches!(op, Op::Load { .. }))
    };
    let blocks = Vec::from_iter(Loops::of(function).iter().filter(only_rereads).flat_map(Loop::blocks));
    drop(definitions);
    for id in blocks {
        let ops = function.blocks[id].instructions.iter_mut().map(|it| &mut it.op).filter(|op| !op.effects().is_pure);
        for access in ops.filter_map(Op::access_mut).filter(|access| access.semantics.is_weak()) {
            access.semantics.order = Order::Volatile;
        }
    }
}

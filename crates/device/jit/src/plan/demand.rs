//! Finds the registers that compiled code has to compute.
//!
//! An access reads the terms of its address, and not their sum. A register whose lanes are all known is a constant.

use ptxkit_ir::{Function, IdVec, Op, Reg, Value};
use ptxkit_opt::analysis::Definitions;
use ptxkit_opt::shape::{Safepoint, Shapes};

use super::place::{Place, Places};

pub fn demand(function: &Function, shapes: &Shapes, places: &Places) -> IdVec<Reg, bool> {
    let mut pending = function.results.clone();
    for (id, block) in function.blocks.entries() {
        let Some(entry) = &shapes.flow.entries[id] else { continue };
        pending.extend(block.terminator.condition());
        for (instruction, place) in block.instructions.iter().zip(&places[id]) {
            if !instruction.op.effects().is_pure || matches!(instruction.op, Op::Check(_)) {
                pending.extend(reads(&instruction.op, place.as_ref()));
            }
        }
        let has_call = block.instructions.first().is_some_and(|it| it.op.enters_function());
        match shapes.safepoints[id] {
            Safepoint::None => {}
            Safepoint::Gather | Safepoint::Collective { .. } | Safepoint::Wait
                if entry.waiting.is_empty() && !has_call => {}
            _ => pending.extend([id].iter().chain(&entry.waiting).flat_map(|&block| shapes.live_in(block))),
        }
    }
    let (definitions, mut is_needed) = (Definitions::of(function), function.registers.table(false));
    while let Some(reg) = pending.pop() {
        if shapes.constants(Value::Reg(reg), function.registers[reg]).is_none()
            && !std::mem::replace(&mut is_needed[reg], true)
        {
            let sources = definitions.writes(reg).iter().filter(|(_, op)| matches!(op, Op::Compute { .. }));
            pending.extend(sources.flat_map(|(_, op)| op.reads()));
        }
    }
    is_needed
}

fn reads(op: &Op, place: Option<&Place>) -> Vec<Reg> {
    let Some(place) = place else { return op.reads().collect() };
    // The base is the first operand.
    let guard = op.access().and_then(|access| access.guard.results()).into_iter().flatten();
    op.inputs().skip(1).filter_map(Value::reg).chain(guard).chain(place.reads()).collect()
}

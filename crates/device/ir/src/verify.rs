//! Checks what the engines take for granted. A failure is a bug in ptxkit.

use crate::{BasicBlock, Collective, Function, Op, Terminator, Value, Width};

pub fn verify(function: &Function) -> Result<(), String> {
    let fits = |value: Value, width: Width| match value {
        Value::Reg(reg) => function.registers[reg] == width,
        Value::Const(bits) => bits <= width.mask(),
    };
    if let Some(op) = function.ops().find(|op| !is_well_typed(op, function, fits)) {
        return Err(format!("`{op}` in {} mixes widths", function.name));
    }
    for (id, BasicBlock { instructions, terminator }) in function.blocks.entries() {
        let is_latch = instructions.is_empty() && matches!(terminator, Terminator::Jump(_));
        if !is_latch && terminator.successors().any(|successor| successor <= id) {
            return Err(format!("b{} of {} goes back without being a latch", id.0, function.name));
        }
        if terminator.condition().is_some_and(|condition| function.registers[condition] != Width::Pred) {
            return Err(format!("b{} of {} branches on a number", id.0, function.name));
        }
    }
    Ok(())
}

fn is_well_typed(op: &Op, function: &Function, fits: impl Fn(Value, Width) -> bool) -> bool {
    let writes = |width| op.writes().iter().all(|&reg| function.registers[reg] == width);
    match op {
        Op::Compute { operation, args, .. } => {
            writes(operation.result_width())
                && (0..operation.arity()).all(|index| fits(args[index], operation.argument_width(index)))
        }
        Op::Special { special, .. } => writes(special.width()),
        Op::Load { access, dsts } => dsts.len() == access.count.into() && writes(access.width),
        Op::Store { access, values } => {
            values.len() == access.count.into() && values.iter().all(|&value| fits(value, access.width))
        }
        Op::Atomic { access, args, .. } => writes(access.width) && args.iter().all(|&value| fits(value, access.width)),
        Op::Collective { kind, members, args, .. } => {
            let width = match kind {
                Collective::Ballot => Width::Pred,
                Collective::Match(width) => *width,
                Collective::Shuffle | Collective::Reduce(_) => Width::B32,
            };
            writes(Width::B32) && fits(*members, Width::B32) && fits(args[0], width) && fits(args[1], Width::B32)
        }
        _ => true,
    }
}

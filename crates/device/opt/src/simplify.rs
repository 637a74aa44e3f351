//! Folds constants and removes dead code, once something more is known of how a kernel is launched.

use ptxkit_ir::{Function, Op, Operation, Special, Terminator, Value};

/// Replaces ops and branches whose operands are constants by their results.
///
/// A register that is written once, with a constant, is that constant wherever it is defined at all.
///
/// `known` gives the result of an op that depends on the launch alone.
pub fn fold_constants(function: &mut Function, known: impl Fn(&Op) -> Option<u64>) {
    let mut writes = function.write_counts();
    function.zeroed.iter().for_each(|&reg| writes[reg] += 1);
    let mut constants = function.registers.table(None);
    for block in function.blocks.iter_mut() {
        for op in block.instructions.iter_mut().map(|instruction| &mut instruction.op) {
            for input in op.inputs_mut() {
                *input = input.reg().and_then(|reg| constants[reg]).map_or(*input, Value::Const);
            }
            let (Some(value), &[dst]) = (known(op).map(Value::Const).or_else(|| folded(op)), op.writes()) else {
                continue;
            };
            *op = Op::moving(dst, value, function.registers[dst]);
            constants[dst] = value.constant().filter(|_| writes[dst] == 1);
        }
        if let Terminator::Branch { condition, then, otherwise } = block.terminator
            && let Some(bit) = constants[condition]
        {
            block.terminator = Terminator::Jump(if bit != 0 { then } else { otherwise });
        }
    }
}

/// The result of an op, if the block's size decides it.
pub fn known_from_block_size(op: &Op, block_size: [u32; 3]) -> Option<u64> {
    match *op {
        Op::Special { special: Special::BlockSize(axis), .. } => Some(block_size[usize::from(axis)].into()),
        Op::Special { special: Special::ThreadIndex(axis), .. } if block_size[usize::from(axis)] == 1 => Some(0),
        _ => None,
    }
}

fn folded(op: &Op) -> Option<Value> {
    match *op {
        Op::Compute { operation: Operation::Select(_), args: [Value::Const(bit), a, b], .. } => {
            Some(if bit != 0 { a } else { b })
        }
        Op::Compute { operation, args: [Value::Const(a), Value::Const(b), Value::Const(c)], .. } => {
            Some(Value::Const(operation.evaluate([a, b, c])))
        }
        _ => None,
    }
}

/// Removes pure ops whose results nothing reads, and such results of atomics.
pub fn remove_dead_code(function: &mut Function) {
    let mut reads = function.read_counts();
    for block in function.blocks.iter_mut().rev() {
        block.instructions.reverse();
        block.instructions.retain_mut(|instruction| {
            let op = &mut instruction.op;
            if let Op::Atomic { dst, .. } = op {
                *dst = dst.filter(|&reg| reads[reg] > 0);
            }
            let is_dead = op.effects().is_pure && op.writes().iter().all(|&reg| reads[reg] == 0);
            if is_dead {
                op.reads().for_each(|reg| reads[reg] -= 1);
            }
            !is_dead
        });
        block.instructions.reverse();
    }
}

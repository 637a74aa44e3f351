//! Properties that spread from register to register, wherever in the kernel the instructions stand.

use ptxkit_ir::{BlockId, FloatOp, Function, Id, IdVec, IntOp, Op, Operation, Reg, Space, Value, window};

/// The registers whose bits reach something other than floating-point arithmetic, to which all NaNs are alike.
pub fn shows_nan(kernel: &Function) -> IdVec<Reg, bool> {
    let ops: Vec<&Op> = kernel.ops().collect();
    spread(kernel, ops.into_iter().rev(), |op, shown| {
        let shows = match op {
            Op::Compute { operation, dst, .. } => match operation {
                Operation::Move(_) | Operation::Select(_) | Operation::Float(FloatOp::Neg | FloatOp::Abs, ..) => {
                    shown[*dst]
                }
                Operation::Float(..)
                | Operation::FloatCompare(..)
                | Operation::FloatToInt { .. }
                | Operation::FloatToFloat { .. } => false,
                _ => true,
            },
            _ => true,
        };
        op.reads().filter(|_| shows).collect()
    })
}

pub fn points_to_local(kernel: &Function) -> IdVec<Reg, bool> {
    let ops: Vec<&Op> = kernel.ops().collect();
    spread(kernel, ops.into_iter(), |op, pointers| match op {
        Op::Compute {
            operation: Operation::Move(_) | Operation::Select(_) | Operation::Int(IntOp::Add | IntOp::Or, _),
            dst,
            args,
        } => {
            let is_pointer = |value: &Value| match *value {
                Value::Reg(reg) => pointers[reg],
                Value::Const(bits) => window::holding(bits) == window::LOCAL,
            };
            args.iter().any(is_pointer).then_some(*dst).into_iter().collect()
        }
        _ => Vec::new(),
    })
}

/// Whether a branch in the loop from `head` to `latch` depends on something that the loop polls.
pub fn may_wait(kernel: &Function, head: BlockId, latch: BlockId) -> bool {
    let blocks = &(*kernel.blocks)[head.index()..latch.index()];
    let ops: Vec<&Op> =
        blocks.iter().flat_map(|block| &block.instructions).map(|instruction| &instruction.op).collect();
    if !ops.iter().any(|op| op.polls()) {
        return false;
    }
    let mut any_load_polls = ops.iter().any(|op| matches!(op, Op::Fence | Op::Sleep));
    let polled = spread(kernel, ops.into_iter(), |op, polled| {
        if let Op::Store { access, values } = op {
            // A polled value can come back through a variable in memory.
            any_load_polls |=
                access.space != Space::Global && values.iter().filter_map(|value| value.reg()).any(|reg| polled[reg]);
        }
        let is_polled =
            op.polls() || (any_load_polls && matches!(op, Op::Load { .. })) || op.reads().any(|reg| polled[reg]);
        if is_polled { op.writes().to_vec() } else { Vec::new() }
    });
    blocks.iter().filter_map(|block| block.terminator.condition()).any(|condition| polled[condition])
}

/// Marks the registers that `rule` gives for each op, until it gives no new ones.
fn spread<'a>(
    kernel: &Function,
    ops: impl Iterator<Item = &'a Op> + Clone,
    mut rule: impl FnMut(&Op, &IdVec<Reg, bool>) -> Vec<Reg>,
) -> IdVec<Reg, bool> {
    let mut marked = kernel.registers.table(false);
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for op in ops.clone() {
            for reg in rule(op, &marked) {
                has_changed |= !std::mem::replace(&mut marked[reg], true);
            }
        }
    }
    marked
}

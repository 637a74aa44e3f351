//! Properties that spread from register to register, wherever in the kernel the instructions stand.

use ptxkit_ir::{FloatOp, Function, IdVec, IntOp, Op, Operation, Reg, Value, window};

/// The registers whose bits reach something other than floating-point arithmetic, to which all NaNs are alike.
pub fn shows_nan(kernel: &Function) -> IdVec<Reg, bool> {
    kernel.spread(kernel.ops().rev(), |op, shown| {
        let shows = match op {
            Op::Compute { operation, dst, .. } if passes_nan_on(*operation) => shown[*dst],
            _ => shows_nan_itself(op),
        };
        op.reads().filter(|_| shows).collect()
    })
}

/// Whether an op tells one NaN from another, whatever becomes of its result.
pub fn shows_nan_itself(op: &Op) -> bool {
    use Operation::{Float, FloatCompare, FloatToInt, Narrow};
    let Op::Compute { operation, .. } = *op else { return true };
    !passes_nan_on(operation) && !matches!(operation, Float(..) | FloatCompare(..) | FloatToInt { .. } | Narrow(..))
}

fn passes_nan_on(operation: Operation) -> bool {
    operation.keeps_payload()
        || matches!(
            operation,
            Operation::Move(_)
                | Operation::Select(_)
                | Operation::FloatToFloat { .. }
                | Operation::Float(FloatOp::Neg | FloatOp::Abs, ..)
        )
}

pub fn points_to_local(kernel: &Function) -> IdVec<Reg, bool> {
    kernel.spread(kernel.ops(), |op, pointers| match op {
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

//! Finds the atomics that a compiler has widened. PTX has few atomics on bytes and halves, so it rounds the address down
//! and works on the word around them, first with a load and then with an atomic.

use ptxkit_ir::{Function, IntOp, Op, Operation, Value, Width};

/// Marks the loads and atomics of a word whose address was rounded down, if some atomic goes by that address.
pub fn mark_widened_atomics(function: &mut Function) {
    let (mut is_rounded, mut has_atomic) = (function.registers.table(false), function.registers.table(false));
    for op in function.ops() {
        match *op {
            Op::Compute {
                operation: Operation::Int(IntOp::And, Width::B64),
                dst,
                args: [_, Value::Const(mask), _],
            } => {
                is_rounded[dst] |= mask | 1 == !2;
            }
            Op::Atomic { access, .. } => access.base.reg().into_iter().for_each(|reg| has_atomic[reg] = true),
            _ => {}
        }
    }
    for op in function.ops_mut() {
        if let Op::Load { access, .. } | Op::Atomic { access, .. } = op {
            let is_around_atomic = access.base.reg().is_some_and(|reg| is_rounded[reg] && has_atomic[reg]);
            access.is_widened = is_around_atomic && access.size() == 4 && access.offset == 0;
        }
    }
}

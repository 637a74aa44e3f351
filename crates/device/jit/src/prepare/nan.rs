//! Makes a sum's NaN canonical after its loop, instead of on every trip, where that would lengthen the critical path.

use ptxkit_ir::{
    BasicBlockId, FloatOp, Format, Function, IdVec, Instruction, Op, Operation, Reg, Rounding, Value, Width,
};

use crate::analysis::shows_nan_itself;

/// Puts a multiplication by one before each use that would show the NaN. That changes no number.
pub fn run(kernel: &mut Function) {
    let depths = kernel.loop_depths();
    let (sources, has_payload) = (source_depths(kernel, &depths), may_have_payload(kernel));
    for (block, &depth) in kernel.blocks.iter_mut().zip(depths.iter()) {
        for Instruction { mut op, origin } in std::mem::take(&mut block.instructions) {
            if shows_nan_itself(&op) {
                op.rename_reads(|reg| {
                    if has_payload[reg] || sources[reg] <= depth {
                        return reg;
                    }
                    let format = format_of(kernel.registers[reg]);
                    let dst = kernel.registers.push(format.width());
                    let operation = Operation::Float(FloatOp::Mul, format, Rounding::Nearest);
                    let args = [Value::Reg(reg), Value::Const(format.bits_of(1.0)), Value::ZERO];
                    block.instructions.push(Instruction { op: Op::Compute { operation, dst, args }, origin });
                    dst
                });
            }
            block.instructions.push(Instruction { op, origin });
        }
    }
}

/// For each register, the depth of the deepest arithmetic whose result it may hold.
fn source_depths(kernel: &Function, depths: &IdVec<BasicBlockId, u32>) -> IdVec<Reg, u32> {
    let mut sources = kernel.registers.table(0);
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for (block, &depth) in kernel.blocks.iter().zip(depths.iter()) {
            for op in block.instructions.iter().map(|instruction| &instruction.op) {
                let copied = copied_values(op).iter().filter_map(|value| Some(sources[value.reg()?])).max();
                if let Some(source) = copied.or(is_arithmetic(op).then_some(depth)) {
                    let known = &mut sources[op.writes()[0]];
                    has_changed |= *known < source;
                    *known = source.max(*known);
                }
            }
        }
    }
    sources
}

/// The registers that may hold a NaN of the program's own, or something else that looks like one.
fn may_have_payload(kernel: &Function) -> IdVec<Reg, bool> {
    kernel.spread(kernel.ops(), |op, marked| {
        let has_payload = |value: &Value| match *value {
            Value::Reg(reg) => marked[reg],
            Value::Const(bits) => {
                let format = format_of(kernel.registers[op.writes()[0]]);
                bits & !format.width().sign_bit() > format.bits_of(f64::INFINITY)
            }
        };
        let is_clean = match copied_values(op) {
            [] => is_arithmetic(op),
            values => !values.iter().any(has_payload),
        };
        if is_clean { Vec::new() } else { op.writes().to_vec() }
    })
}

/// Whether any NaN that the op gives is the canonical one.
fn is_arithmetic(op: &Op) -> bool {
    matches!(op, Op::Compute { operation: operation @ Operation::Float(op, ..), .. } if !matches!(op, FloatOp::Neg | FloatOp::Abs) && !operation.keeps_payload())
}

fn copied_values(op: &Op) -> &[Value] {
    match op {
        Op::Compute { operation: Operation::Move(_), args, .. } => &args[..1],
        Op::Compute { operation: Operation::Select(_), args, .. } => &args[1..],
        _ => &[],
    }
}

fn format_of(width: Width) -> Format {
    if width == Width::B64 { Format::F64 } else { Format::F32 }
}

//! Finds where a NaN has to be the canonical one. Arithmetic on the host gives NaNs of its own, and to replace each
//! at once would cost more than the arithmetic.

use ptxkit_ir::{
    BasicBlockId, Call, FloatOp, Format, Function, IdVec, Instruction, Op, Operation, Reg, Rounding, Value, Width,
};

/// The registers whose bits reach something other than floating-point arithmetic, to which all NaNs are alike.
///
/// `shows_argument` tells whether a call does that to its argument with some index.
pub fn shows_nan(function: &Function, shows_argument: impl Fn(&Call, usize) -> bool) -> IdVec<Reg, bool> {
    function.spread(function.ops().rev(), |op, shown| match op {
        Op::Compute { dst, .. } if function.results.contains(dst) => op.reads().chain([*dst]).collect(),
        Op::Compute { operation, dst, .. } if passes_nan_on(*operation) => op.reads().filter(|_| shown[*dst]).collect(),
        Op::Call(call) => op
            .inputs()
            .enumerate()
            .filter(|&(index, _)| shows_argument(call, index))
            .filter_map(|(_, it)| it.reg())
            .collect(),
        _ => op.reads().filter(|_| shows_nan_itself(op)).collect(),
    })
}

/// Whether an op tells one NaN from another, whatever becomes of its result.
fn shows_nan_itself(op: &Op) -> bool {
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

/// Makes a sum's NaN canonical after its loop, and not on every trip. To that end it puts a multiplication by one, which
/// changes no number, before each use that would show the NaN.
pub fn sink_nan_fixes(function: &mut Function) {
    let depths = function.loop_depths();
    let (sources, has_payload) = (source_depths(function, &depths), may_have_payload(function));
    for (block, &depth) in function.blocks.iter_mut().zip(depths.iter()) {
        for Instruction { mut op, origin } in std::mem::take(&mut block.instructions) {
            if shows_nan_itself(&op) {
                op.rename_reads(|reg| {
                    if has_payload[reg] || sources[reg] <= depth {
                        return reg;
                    }
                    let format = format_of(function.registers[reg]);
                    let dst = function.registers.push(format.width());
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
fn source_depths(function: &Function, depths: &IdVec<BasicBlockId, u32>) -> IdVec<Reg, u32> {
    let mut sources = function.registers.table(0);
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for (block, &depth) in function.blocks.iter().zip(depths.iter()) {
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
fn may_have_payload(function: &Function) -> IdVec<Reg, bool> {
    function.spread(function.ops(), |op, marked| {
        let has_payload = |value: &Value| match *value {
            Value::Reg(reg) => marked[reg] || function.parameters.contains(&reg),
            Value::Const(bits) => {
                let format = format_of(function.registers[op.writes()[0]]);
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

//! Makes the control flow simpler. Its passes tell whether they have changed it, and then the form needs restoring.

use ptxkit_ir::{BasicBlock, BasicBlockId, Function, IdVec, IntOp, Op, Operation, Reg, Terminator, Value};

use crate::analysis::predecessors;
use crate::edit::Builder;

/// The most operations on one side of a branch that are carried out whichever way it goes.
const MOST_SPECULATED: usize = 6;

/// Appends each block to its only predecessor, if that jumps to it.
pub fn merge_blocks(function: &mut Function) -> bool {
    let (edges, mut has_merged) = (predecessors(function), false);
    for id in function.blocks.ids() {
        while let Terminator::Jump(next) = function.blocks[id].terminator
            && next > id
            && edges[next].len() == 1
            && !function.blocks[next].instructions.is_empty()
        {
            let BasicBlock { instructions, terminator } =
                std::mem::replace(&mut function.blocks[next], BasicBlock::empty(Terminator::Exit));
            function.blocks[id].instructions.extend(instructions);
            (function.blocks[id].terminator, has_merged) = (terminator, true);
        }
    }
    has_merged
}

/// Turns a branch round a few cheap operations into selections. Lanes then need no masks for it.
pub fn convert_ifs(function: &mut Function) -> bool {
    convert(function, MOST_SPECULATED + 1)
}

/// Likewise round divisions of integers. LLVM puts a branch round each of 64 bits, to a narrow one for small operands.
pub fn convert_divisions(function: &mut Function) -> bool {
    convert(function, 1)
}

fn convert(function: &mut Function, division_cost: usize) -> bool {
    let (edges, write_counts, mut has_converted) = (predecessors(function), function.write_counts(), false);
    for id in function.blocks.ids() {
        let Terminator::Branch { condition, then, otherwise } = function.blocks[id].terminator else { continue };
        // Where a side leads, and whether it is a block that can go.
        let through = |side: BasicBlockId| match function.blocks[side] {
            BasicBlock { terminator: Terminator::Jump(next), .. }
                if edges[side][..] == [id] && next > side && is_cheap(&function.blocks[side], division_cost) =>
            {
                next
            }
            _ => side,
        };
        let join = match (through(then), through(otherwise)) {
            (first, _) if first == otherwise => otherwise,
            (_, second) if second == then => then,
            (first, second) if first == second => first,
            _ => continue,
        };
        for side in [then, otherwise].into_iter().filter(|&side| side != join) {
            speculate(function, side, id, (condition, side == then), &write_counts);
        }
        (function.blocks[id].terminator, has_converted) = (Terminator::Jump(join), true);
    }
    has_converted
}

fn is_cheap(block: &BasicBlock, division_cost: usize) -> bool {
    use ptxkit_ir::FloatOp::{Div, Sqrt};
    let cost = |op: &Op| match *op {
        Op::Compute { operation, .. } => match operation {
            Operation::Move(_) => 0,
            Operation::Int(IntOp::Div { .. } | IntOp::Rem { .. }, _) => division_cost,
            Operation::Float(Div | Sqrt, ..) => MOST_SPECULATED + 1,
            _ if operation.is_rare() => MOST_SPECULATED + 1,
            _ => 1,
        },
        _ => MOST_SPECULATED + 1,
    };
    block.instructions.len() <= 3 * MOST_SPECULATED
        && block.instructions.iter().map(|it| cost(&it.op)).sum::<usize>() <= MOST_SPECULATED
}

/// Moves the code of `side` to the end of `block`. A phi register gets its value only if the condition is as given.
fn speculate(
    function: &mut Function,
    side: BasicBlockId,
    block: BasicBlockId,
    (condition, holds): (Reg, bool),
    write_counts: &IdVec<Reg, u32>,
) {
    for instruction in std::mem::take(&mut function.blocks[side].instructions) {
        let mut builder = Builder::new(&mut function.registers, instruction.origin);
        match instruction.op {
            Op::Compute { operation: Operation::Move(width), dst, args: [new, ..] } if write_counts[dst] > 1 => {
                let [a, b] = if holds { [new, Value::Reg(dst)] } else { [Value::Reg(dst), new] };
                builder.push(Op::Compute {
                    operation: Operation::Select(width),
                    dst,
                    args: [Value::Reg(condition), a, b],
                });
            }
            op => builder.push(op),
        }
        function.blocks[block].instructions.extend(builder.code);
    }
}

//! Loop-closed SSA form: a value leaves its loop only through a phi register.
//!
//! Lanes leave a loop at different times, so a counter that is the same in all lanes inside the loop is not so after
//! it. With a register for each, only the copy has to be a vector.

use ptxkit_ir::{BasicBlockId, Function, Instruction, Op, Reg, Terminator, Value};
use rustc_hash::FxHashMap;

use crate::analysis::{Dominators, Loop, Loops};
use crate::edit::origin_in;

/// The new phi registers are read where they are needed, with no move. Value numbering would undo this pass.
pub fn close_loops(function: &mut Function) {
    let (loops, dominators, write_counts) = (Loops::of(function), Dominators::of(function), function.write_counts());
    let mut homes = function.registers.table(None);
    for (id, block) in function.blocks.entries().filter(|&(id, _)| loops.depth(id) > 0) {
        let written = block.instructions.iter().flat_map(|instruction| instruction.op.writes());
        written.filter(|&&reg| write_counts[reg] == 1).for_each(|&reg| homes[reg] = Some(id));
    }
    let mut copies: FxHashMap<(Reg, BasicBlockId), Reg> = FxHashMap::default();
    let mut wanted: Vec<(Loop, BasicBlockId, Reg, Reg)> = Vec::new();
    let Function { registers, blocks, .. } = function;
    for id in blocks.ids() {
        let mut outside = |reg: Reg| {
            let Some(home) = homes[reg] else { return reg };
            let Some(left) = loops.around(home).take_while(|it| !it.contains(id)).last() else { return reg };
            *copies.entry((reg, left.head)).or_insert_with(|| {
                let copy = registers.push(registers[reg]);
                wanted.push((left, home, reg, copy));
                copy
            })
        };
        blocks[id].instructions.iter_mut().for_each(|instruction| instruction.op.rename_reads(&mut outside));
        if let Terminator::Branch { condition, .. } = &mut blocks[id].terminator {
            *condition = outside(*condition);
        }
    }
    for (left, home, reg, copy) in wanted {
        for id in left.blocks().filter(|&id| dominators.dominates(home, id)) {
            let is_way_out = |target| !left.contains(target) && !function.blocks[target].is_bare_end();
            if function.blocks[id].terminator.successors().any(is_way_out) {
                let (op, origin) =
                    (Op::moving(copy, Value::Reg(reg), function.registers[reg]), origin_in(function, id));
                function.blocks[id].instructions.push(Instruction { op, origin });
            }
        }
    }
}

//! Removes the pure ops that nothing else depends on, cycles of phis too, and numbers the registers densely.

use ptxkit_ir::{Function, IdVec, Op, Reg};

use crate::analysis::Definitions;
use crate::edit::rename_registers;

pub fn remove_dead_values(function: &mut Function) {
    let is_live = live_registers(function);
    for block in function.blocks.iter_mut() {
        block.instructions.retain_mut(|instruction| {
            if let Op::Atomic { dst, .. } = &mut instruction.op {
                *dst = dst.filter(|&reg| is_live[reg]);
            }
            !instruction.op.effects().is_pure || instruction.op.writes().iter().any(|&reg| is_live[reg])
        });
    }
    let (old, mut names) = (std::mem::take(&mut function.registers), is_live.table(None));
    let Function { registers, parameters, results, blocks, .. } = function;
    let mut renamed = |reg: Reg| *names[reg].get_or_insert_with(|| registers.push(old[reg]));
    parameters.iter_mut().chain(results).for_each(|reg| *reg = renamed(*reg));
    blocks.iter_mut().for_each(|block| rename_registers(block, &mut renamed));
}

fn live_registers(function: &Function) -> IdVec<Reg, bool> {
    let (definitions, mut is_live) = (Definitions::of(function), function.registers.table(false));
    let mut pending = function.results.clone();
    pending.extend(function.blocks.iter().filter_map(|block| block.terminator.condition()));
    pending.extend(function.ops().filter(|op| !op.effects().is_pure).flat_map(Op::reads));
    while let Some(reg) = pending.pop() {
        if !std::mem::replace(&mut is_live[reg], true) {
            pending.extend(definitions.writes(reg).iter().flat_map(|(_, op)| op.reads()));
        }
    }
    is_live
}

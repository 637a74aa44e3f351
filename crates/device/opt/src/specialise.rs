//! Rewrites a program for one launch, so that an interpreter has fewer instructions to run and fewer registers to touch.

use ptxkit_ir::{
    BasicBlock, BasicBlockId, Function, Id, IdVec, IntOp, Op, Operation, Program, Reg, Terminator, Value, Width,
};

use crate::simplify::{fold_constants, remove_dead_code};
use crate::ssa::repeated_at_resume;

/// How many sums [`fold_offsets`] keeps in mind.
const RECENT_SUMS: usize = 8;

/// Folds what a launch fixes into a copy of the program. `known` gives the result of an op, where the launch decides it.
pub fn specialise(program: &Program, known: impl Fn(&Op) -> Option<u64>) -> Program {
    let mut program = program.clone();
    for function in program.functions.iter_mut() {
        // Compiled code that takes over at a loop knows no launch, so it reads the constants that it cannot compute.
        let ((is_repeated, _), mentions) = (repeated_at_resume(function), local_mentions(function));
        fold_constants(function, &known);
        let constants = function.ops().filter(|op| matches!(op, Op::Compute { .. }) && op.reads().next().is_none());
        let is_handed_over = |reg: &Reg| !is_repeated[reg.index()] && mentions[*reg].is_none();
        let (kept, count) =
            (Vec::from_iter(constants.flat_map(Op::writes).copied().filter(is_handed_over)), function.results.len());
        function.results.extend(kept);
        function.blocks.iter_mut().for_each(fold_offsets);
        remove_dead_code(function);
        reuse_registers(function, []);
        function.results.truncate(count);
    }
    ptxkit_ir::verify_after("specialising", &program);
    program
}

/// Folds constants, and the results that `known` gives, into operands and offsets, and removes what that leaves dead.
pub fn fold(function: &mut Function, known: impl Fn(&Op) -> Option<u64>) {
    fold_constants(function, known);
    function.blocks.iter_mut().for_each(fold_offsets);
    remove_dead_code(function);
}

/// Moves a constant that was added to an address into the offset of the access. Specialising makes arrays constant.
pub fn fold_offsets(block: &mut BasicBlock) {
    let mut sums: Vec<(Reg, Reg, u64)> = Vec::new();
    for op in block.instructions.iter_mut().map(|instruction| &mut instruction.op) {
        if let Some(access) = op.access_mut()
            && let Some(&(_, index, constant)) = sums.iter().find(|(sum, ..)| access.base == Value::Reg(*sum))
        {
            (access.base, access.offset) = (Value::Reg(index), access.offset.wrapping_add_unsigned(constant));
        }
        sums.retain(|(sum, index, _)| !op.writes().contains(sum) && !op.writes().contains(index));
        if let Op::Compute { operation: Operation::Int(IntOp::Add, _), dst, args: [a, b, _] } = *op
            && let (Value::Reg(index), Value::Const(constant)) | (Value::Const(constant), Value::Reg(index)) = (a, b)
            && index != dst
        {
            sums.truncate(RECENT_SUMS - 1);
            sums.insert(0, (dst, index, constant));
        }
    }
}

/// Renames registers so that a function uses fewer.
///
/// Compilers give each value a register of its own, and a block's warps have more of those than the host's first cache
/// holds. So a value that stays within its basic block takes the register of an earlier one, unless it is `pinned`.
pub fn reuse_registers(function: &mut Function, pinned: impl IntoIterator<Item = Reg>) {
    let mut mentions = local_mentions(function);
    pinned.into_iter().for_each(|reg| mentions[reg] = None);
    let mut names: IdVec<Reg, Option<Reg>> = function.registers.table(None);
    let mut free: [Vec<Reg>; Width::B64 as usize + 1] = Default::default();
    for block in function.blocks.iter_mut() {
        let mut rename = |reg: Reg, done: &mut Vec<Reg>, free: &mut [Vec<Reg>]| {
            let Some(left) = &mut mentions[reg] else { return reg };
            let name = *names[reg].get_or_insert_with(|| free[function.registers[reg] as usize].pop().unwrap_or(reg));
            *left -= 1;
            done.extend((*left == 0).then_some(name));
            name
        };
        // Not free until the op has ended, since some write a result before they have read all their operands.
        let mut done = Vec::new();
        let release = |done: &mut Vec<Reg>, free: &mut [Vec<Reg>]| {
            done.drain(..).for_each(|name| free[function.registers[name] as usize].push(name));
        };
        for op in block.instructions.iter_mut().map(|instruction| &mut instruction.op) {
            op.rename_reads(|reg| rename(reg, &mut done, &mut free));
            op.writes_mut().iter_mut().for_each(|reg| *reg = rename(*reg, &mut done, &mut free));
            release(&mut done, &mut free);
        }
        if let Terminator::Branch { condition, .. } = &mut block.terminator {
            *condition = rename(*condition, &mut done, &mut free);
            release(&mut done, &mut free);
        }
    }
}

/// How often each register is read or written, if that is all in one block and starts with a write.
fn local_mentions(function: &Function) -> IdVec<Reg, Option<u32>> {
    let mut mentions = function.registers.table(Some(0));
    let mut homes: IdVec<Reg, Option<BasicBlockId>> = function.registers.table(None);
    function.parameters.iter().chain(&function.results).for_each(|&reg| mentions[reg] = None);
    for (id, block) in function.blocks.entries() {
        let mut mention = |reg: Reg, is_write: bool| {
            homes[reg] = homes[reg].or(is_write.then_some(id));
            mentions[reg] = mentions[reg].filter(|_| homes[reg] == Some(id)).map(|count| count + 1);
        };
        for op in block.instructions.iter().map(|instruction| &instruction.op) {
            op.reads().for_each(|reg| mention(reg, false));
            op.writes().iter().for_each(|&reg| mention(reg, true));
        }
        block.terminator.condition().into_iter().for_each(|reg| mention(reg, false));
    }
    mentions
}

//! Recomputes index arithmetic where it is used, instead of carrying it across barriers.
//!
//! That shrinks what a warp saves. Above all it lets LLVM see that an index comes from `%tid`, and so drop the bounds
//! checks of most accesses to shared memory.

use ptxkit_ir::{Function, IdVec, Instruction, IntOp, Op, Operation, Reg, Width};
use ptxkit_opt::may_stop;
use rustc_hash::FxHashMap;

use crate::analysis::{Analysis, Safepoint};

/// The most instructions that are repeated for one register.
const MAX_COST: u32 = 16;

/// The one instruction that writes a register, and the cost of repeating it with all that it needs.
type Recipes = IdVec<Reg, Option<(Instruction, u32)>>;

pub fn run(kernel: &mut Function, analysis: &Analysis) {
    let recipes = find_recipes(kernel, analysis);
    let mut crosses = kernel.registers.table(false);
    for block in kernel.blocks.ids().filter(|&block| analysis.safepoints[block] == Safepoint::Barrier) {
        analysis.live_in(block).for_each(|reg| crosses[reg] = recipes[reg].is_some());
    }
    for block in kernel.blocks.iter_mut() {
        let mut copier = Copier {
            recipes: &recipes,
            registers: &mut kernel.registers,
            copies: FxHashMap::default(),
            code: Vec::new(),
        };
        for mut instruction in std::mem::take(&mut block.instructions) {
            if !may_stop(&instruction.op) {
                instruction.op.rename_reads(|reg| if crosses[reg] { copier.copy(reg) } else { reg });
            }
            copier.code.push(instruction);
        }
        block.instructions = copier.code;
    }
}

fn find_recipes(kernel: &Function, analysis: &Analysis) -> Recipes {
    let writes = kernel.write_counts();
    let mut recipes: Recipes = kernel.registers.table(None);
    for instruction in kernel.blocks.iter().flat_map(|block| &block.instructions) {
        let op = &instruction.op;
        if let &[dst] = op.writes()
            && writes[dst] == 1
            && is_cheap_and_repeatable(op)
            && analysis.shapes[dst].linear().is_some()
            && let Some(cost) = op.reads().try_fold(1, |cost, reg| Some(cost + recipes[reg].as_ref()?.1))
            && cost <= MAX_COST
        {
            recipes[dst] = Some((instruction.clone(), cost));
        }
    }
    recipes
}

fn is_cheap_and_repeatable(op: &Op) -> bool {
    match op {
        Op::Compute { operation, .. } => matches!(
            operation,
            Operation::Move(_)
                | Operation::Resize { .. }
                | Operation::Int(
                    IntOp::Add | IntOp::Sub | IntOp::Mul | IntOp::And | IntOp::Or | IntOp::Shl | IntOp::Shr { .. },
                    _
                )
        ),
        Op::Special { special, .. } => special.is_fixed(),
        _ => op.effects().is_pure && op.effects().reads_memory,
    }
}

/// Rebuilds one block.
struct Copier<'a> {
    recipes: &'a Recipes,
    registers: &'a mut IdVec<Reg, Width>,
    copies: FxHashMap<Reg, Reg>,
    code: Vec<Instruction>,
}

impl Copier<'_> {
    fn copy(&mut self, reg: Reg) -> Reg {
        if let Some(&copy) = self.copies.get(&reg) {
            return copy;
        }
        let (mut instruction, _) = self.recipes[reg].clone().expect("what a recipe reads has a recipe too");
        instruction.op.rename_reads(|input| self.copy(input));
        let copy = self.registers.push(self.registers[reg]);
        instruction.op.writes_mut()[0] = copy;
        self.code.push(instruction);
        self.copies.insert(reg, copy);
        copy
    }
}

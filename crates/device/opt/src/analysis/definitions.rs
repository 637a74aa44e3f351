//! Where each register of a function in SSA form gets its value.

use ptxkit_ir::{BasicBlockId, Function, IdVec, Op, Operation, Reg, Value};
use smallvec::SmallVec;

pub struct Definitions<'a> {
    writes: IdVec<Reg, SmallVec<[(BasicBlockId, &'a Op); 1]>>,
}

impl<'a> Definitions<'a> {
    pub fn of(function: &'a Function) -> Self {
        let mut writes = function.registers.table(SmallVec::new());
        for (id, block) in function.blocks.entries() {
            for op in block.instructions.iter().map(|instruction| &instruction.op) {
                op.writes().iter().for_each(|&reg| writes[reg].push((id, op)));
            }
        }
        Self { writes }
    }

    /// The one op that writes a register. A parameter and a phi register have none.
    pub fn op(&self, reg: Reg) -> Option<&'a Op> {
        if let [(_, op)] = self.writes[reg][..] { Some(op) } else { None }
    }

    pub fn computation(&self, reg: Reg) -> Option<(Operation, [Value; 3])> {
        if let Op::Compute { operation, args, .. } = *self.op(reg)? { Some((operation, args)) } else { None }
    }

    /// Every write of a register, with its block.
    pub fn writes(&self, reg: Reg) -> &[(BasicBlockId, &'a Op)] {
        &self.writes[reg]
    }

    /// If `reg` is the result of a phi: the value that each predecessor gives it.
    pub fn phi_sources(&self, reg: Reg) -> Option<impl Iterator<Item = (BasicBlockId, Value)> + Clone> {
        let (Operation::Move(_), [Value::Reg(phi), ..]) = self.computation(reg)? else { return None };
        let sources = self.writes[phi].iter().filter_map(|&(block, op)| Some((block, op.inputs().next()?)));
        (self.writes[phi].len() > 1).then_some(sources)
    }
}

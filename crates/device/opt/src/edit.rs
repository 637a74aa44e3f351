//! Small edits that several passes make.

use ptxkit_ir::{
    BasicBlock, BasicBlockId, Function, IdVec, Instruction, IntOp, Op, Operation, OriginId, Reg, Terminator, Value,
    Width, order_blocks,
};

/// Collects new instructions, which all have one origin.
pub struct Builder<'a> {
    pub registers: &'a mut IdVec<Reg, Width>,
    pub code: Vec<Instruction>,
    pub origin: OriginId,
}

impl<'a> Builder<'a> {
    pub fn new(registers: &'a mut IdVec<Reg, Width>, origin: OriginId) -> Self {
        Self { registers, code: Vec::new(), origin }
    }

    pub fn push(&mut self, op: Op) {
        self.code.push(Instruction { op, origin: self.origin });
    }

    pub fn assign(&mut self, dst: Reg, value: Value) {
        self.push(Op::moving(dst, value, self.registers[dst]));
    }

    pub fn compute(&mut self, operation: Operation, given: &[Value]) -> Value {
        let args = std::array::from_fn(|index| given.get(index).copied().unwrap_or(Value::ZERO));
        if let [Value::Const(a), Value::Const(b), Value::Const(c)] = args {
            return Value::Const(operation.evaluate([a, b, c]));
        }
        let dst = self.registers.push(operation.result_width());
        self.push(Op::Compute { operation, dst, args });
        Value::Reg(dst)
    }

    pub fn int(&mut self, op: IntOp, width: Width, a: Value, b: Value) -> Value {
        self.compute(Operation::Int(op, width), &[a, b])
    }

    pub fn resize(&mut self, value: Value, from: Width, to: Width, signed: bool) -> Value {
        if from == to { value } else { self.compute(Operation::Resize { from, to, signed }, &[value]) }
    }
}

/// Puts the blocks back in order after an edit of the control flow. The entry is left with no predecessor.
///
/// # Panics
/// If the loops are too tangled, which lowering has ruled out and inlining avoids.
pub fn reorder(function: &mut Function) {
    let entry = BasicBlockId::ENTRY;
    if function.blocks.iter().any(|block| block.terminator.successors().any(|target| target == entry)) {
        let moved = function.blocks.push(BasicBlock::empty(Terminator::Jump(entry)));
        function.blocks.swap(0, moved.0 as usize);
        function.blocks.iter_mut().for_each(|it| it.terminator.retarget(|to| if to == entry { moved } else { to }));
    }
    function.waiting_latches.clear();
    order_blocks(function).expect("the loops are no more tangled than lowering allows");
}

/// The instructions and the terminators.
pub fn size(function: &Function) -> usize {
    function.blocks.iter().map(|block| block.instructions.len() + 1).sum()
}

/// Replaces each register that a terminator reads. A branch on a constant becomes a jump, and then this gives true.
pub fn substitute_condition(terminator: &mut Terminator, replacement: impl FnOnce(Reg) -> Value) -> bool {
    let Terminator::Branch { condition, then, otherwise } = *terminator else { return false };
    *terminator = match replacement(condition) {
        Value::Reg(condition) if then != otherwise => Terminator::Branch { condition, then, otherwise },
        Value::Const(0) => Terminator::Jump(otherwise),
        _ => Terminator::Jump(then),
    };
    terminator.condition().is_none()
}

/// Renames every register that a block reads or writes.
pub fn rename_registers(block: &mut BasicBlock, mut renamed: impl FnMut(Reg) -> Reg) {
    for op in block.instructions.iter_mut().map(|instruction| &mut instruction.op) {
        op.rename_reads(&mut renamed);
        op.writes_mut().iter_mut().for_each(|reg| *reg = renamed(*reg));
    }
    if let Terminator::Branch { condition, .. } = &mut block.terminator {
        *condition = renamed(*condition);
    }
}

/// The origin for code that a pass adds to a block: that of its last instruction, or else of the function's first.
pub fn origin_in(function: &Function, block: BasicBlockId) -> OriginId {
    let first = || function.blocks.iter().find_map(|it| it.instructions.first());
    function.blocks[block].instructions.last().or_else(first).map_or(OriginId(0), |instruction| instruction.origin)
}

//! Copies callees into their callers.

use ptxkit_ir::{
    BasicBlock, BasicBlockId, Call, Callee, Function, FunctionId, Id, Instruction, Op, OriginId, Program, Reg, Special,
    Terminator, Value,
};

use crate::edit::{Builder, rename_registers};

/// Makes a direct call of each indirect one whose address is a constant, if the callee's registers are the call's.
pub fn resolve_calls(function: &mut Function, program: &Program) {
    let Function { registers, blocks, .. } = function;
    for instruction in blocks.iter_mut().flat_map(|block| &mut block.instructions) {
        if let Op::Call(call) = &mut instruction.op
            && let Callee::Indirect(Value::Const(address)) = call.callee
            && let Some(&id) = program.callable.get(&address)
        {
            let callee = &program.functions[id];
            let fits = |(value, own): (Value, &Reg)| match value {
                Value::Reg(reg) => registers[reg] == callee.registers[*own],
                Value::Const(bits) => bits <= callee.registers[*own].mask(),
            };
            let values = call.arguments.iter().copied().chain(call.results.iter().copied().map(Value::Reg));
            let has_counts =
                (call.arguments.len(), call.results.len()) == (callee.parameters.len(), callee.results.len());
            if has_counts && values.zip(callee.parameters.iter().chain(&callee.results)).all(fits) {
                call.callee = Callee::Direct(id);
            }
        }
    }
}

/// Inlines each direct call for which `body_of` gives a function. Tells whether there was any, and then the form
/// needs restoring. The callees' frames all go after the caller's, and overlap one another.
pub fn inline_calls<'a>(function: &mut Function, mut body_of: impl FnMut(FunctionId) -> Option<&'a Function>) -> bool {
    let (own_frame, mut has_inlined) = (function.frame.size, false);
    for mut id in function.blocks.ids() {
        let terminator = function.blocks[id].terminator;
        for Instruction { op, origin } in std::mem::take(&mut function.blocks[id].instructions) {
            if let Op::Call(call) = &op
                && let Callee::Direct(callee) = call.callee
                && let Some(callee) = body_of(callee)
            {
                (id, has_inlined) = (copy(function, id, (call, origin), callee, own_frame), true);
            } else {
                function.blocks[id].instructions.push(Instruction { op, origin });
            }
        }
        function.blocks[id].terminator = terminator;
    }
    has_inlined
}

/// Appends a call's work to `block`, and gives the block that follows it.
fn copy(
    function: &mut Function,
    block: BasicBlockId,
    (call, origin): (&Call, OriginId),
    callee: &Function,
    own_frame: u32,
) -> BasicBlockId {
    let frame_offset = own_frame.next_multiple_of(callee.frame.align);
    if callee.frame.size > 0 {
        function.frame.size = function.frame.size.max(frame_offset + callee.frame.size);
        function.frame.align = function.frame.align.max(callee.frame.align);
    }
    let (first_register, first_block) = (function.registers.len(), function.blocks.len());
    let renamed = |reg: Reg| Reg::new(first_register + reg.index());
    let after = BasicBlockId::new(first_block + callee.blocks.len());
    callee.registers.iter().for_each(|&width| _ = function.registers.push(width));
    for mut copy in callee.blocks.iter().cloned() {
        rename_registers(&mut copy, renamed);
        copy.terminator.retarget(|target| BasicBlockId::new(first_block + target.index()));
        if copy.terminator == Terminator::Return {
            copy.terminator = Terminator::Jump(after);
        }
        for instruction in &mut copy.instructions {
            if let Op::Special { special: Special::FramePart { offset, .. }, .. } = &mut instruction.op {
                *offset += frame_offset;
            }
        }
        function.blocks.push(copy);
    }
    let mut builder = Builder::new(&mut function.registers, origin);
    callee
        .parameters
        .iter()
        .zip(&call.arguments)
        .for_each(|(&parameter, &argument)| builder.assign(renamed(parameter), argument));
    function.blocks[block].instructions.append(&mut builder.code);
    function.blocks[block].terminator = Terminator::Jump(BasicBlockId::new(first_block));
    call.results
        .iter()
        .zip(&callee.results)
        .for_each(|(&dst, &result)| builder.assign(dst, Value::Reg(renamed(result))));
    function.blocks.push(BasicBlock { instructions: builder.code, terminator: Terminator::Exit })
}

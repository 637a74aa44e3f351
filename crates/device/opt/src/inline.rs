//! Copies callees into the kernel. Recursive and indirect calls stay, as do those of functions that use `alloca`
//! or sleep.

use ptxkit_ir::{
    BasicBlock, BasicBlockId, Call, Callee, Control, Function, FunctionId, Id, Instruction, Op, OriginId, Program, Reg,
    SiteId, Space, Special, Terminator, Value, Width,
};

/// The most instructions that the kernel may have. clang takes about a millisecond for each.
const MAX_INSTRUCTIONS: usize = 40_000;
/// The most accesses that may be to the stack. Each is a gather or a scatter, which takes clang 25 ms and runs no
/// faster than the interpreter's.
const MAX_STACK_ACCESSES: usize = 400;
const MAX_DEPTH: usize = 64;

/// A limit that the inlined kernel would pass. Each bounds the time that the JIT takes to compile it.
#[derive(Debug, thiserror::Error)]
pub enum InlineLimit {
    #[error("it has more than {0} instructions once its calls are inlined")]
    TooLarge(usize),
    #[error("it has more than {0} accesses that may be to the stack, as code built with -O0 does")]
    OnStack(usize),
    #[error("its calls nest more than {0} deep")]
    TooDeep(usize),
}

/// Gives the new kernel, whose blocks have yet to be put in order. Each of its accesses gets a new site.
pub fn inline_calls(program: &Program, site_count: &mut u32) -> Result<Function, InlineLimit> {
    let name = program.functions[FunctionId::KERNEL].name.clone();
    let kernel = Function { name, ..Function::default() };
    let mut inliner = Inliner { program, kernel, site_count, chain: Vec::new(), instructions: 0, stack_accesses: 0 };
    inliner.start_block();
    inliner.copy(FunctionId::KERNEL, 0, None)?;
    Ok(inliner.kernel)
}

struct Inliner<'a> {
    program: &'a Program,
    kernel: Function,
    site_count: &'a mut u32,
    /// The functions that are being copied, outermost first.
    chain: Vec<FunctionId>,
    instructions: usize,
    stack_accesses: usize,
}

impl Inliner<'_> {
    /// Appends a function to the last block. Its frame goes at `stack_top` or after.
    fn copy(&mut self, id: FunctionId, stack_top: u32, call: Option<(&Call, OriginId)>) -> Result<(), InlineLimit> {
        let function = &self.program.functions[id];
        self.enter(id)?;
        let frame_address = stack_top.next_multiple_of(function.frame.align);
        let stack_top = frame_address + function.frame.size;
        self.kernel.frame.size = self.kernel.frame.size.max(stack_top);
        let first_register = self.kernel.registers.len();
        let renamed = |reg: Reg| Reg::new(first_register + reg.index());
        for &width in function.registers.iter() {
            self.kernel.registers.push(width);
        }
        for &reg in &function.zeroed {
            self.push(Op::moving(renamed(reg), Value::ZERO, function.registers[reg]), OriginId(0));
        }
        if let Some((call, origin)) = call {
            for (&parameter, &argument) in function.parameters.iter().zip(&call.arguments) {
                self.push(Op::moving(renamed(parameter), argument, function.registers[parameter]), origin);
            }
        }

        // The first and last of the blocks that each block becomes.
        let mut copies = function.blocks.table((BasicBlockId::ENTRY, BasicBlockId::ENTRY));
        for (block_id, block) in function.blocks.entries() {
            let first = self.start_block();
            for Instruction { op, origin } in &block.instructions {
                match self.adapt(op, renamed, frame_address) {
                    Op::Call(call) if let Some(callee) = self.inlinable(&call, stack_top) => {
                        self.copy(callee, stack_top, Some((&call, *origin)))?
                    }
                    op => self.push(op, *origin),
                }
            }
            copies[block_id] = (first, self.last_block());
        }

        let after = self.start_block();
        for (block_id, block) in function.blocks.entries() {
            let mut terminator = block.terminator;
            terminator.retarget(|target| copies[target].0);
            match &mut terminator {
                Terminator::Branch { condition, .. } => *condition = renamed(*condition),
                Terminator::Return if call.is_some() => terminator = Terminator::Jump(after),
                _ => {}
            }
            self.kernel.blocks[copies[block_id].1].terminator = terminator;
        }
        if let Some((call, origin)) = call {
            for (&dst, &result) in call.results.iter().zip(&function.results) {
                self.push(Op::moving(dst, Value::Reg(renamed(result)), function.registers[result]), origin);
            }
        }
        self.chain.pop();
        Ok(())
    }

    fn enter(&mut self, id: FunctionId) -> Result<(), InlineLimit> {
        let function = &self.program.functions[id];
        self.instructions += function.ops().count() + function.blocks.len();
        if function.frame.size > 0 {
            let may_be_stack = |op: &&Op| matches!(op, Op::Load { access, .. } | Op::Store { access, .. } if matches!(access.space, Space::Local | Space::Generic));
            self.stack_accesses += function.ops().filter(may_be_stack).count();
        }
        self.chain.push(id);
        match () {
            _ if self.instructions > MAX_INSTRUCTIONS => Err(InlineLimit::TooLarge(MAX_INSTRUCTIONS)),
            _ if self.stack_accesses > MAX_STACK_ACCESSES => Err(InlineLimit::OnStack(MAX_STACK_ACCESSES)),
            _ if self.chain.len() > MAX_DEPTH => Err(InlineLimit::TooDeep(MAX_DEPTH)),
            _ => Ok(()),
        }
    }

    fn adapt(&mut self, op: &Op, renamed: impl Fn(Reg) -> Reg, frame_address: u32) -> Op {
        let mut op = match *op {
            Op::Special { special: Special::FrameAddress, dst } => {
                Op::moving(dst, Value::Const(frame_address.into()), Width::B64)
            }
            _ => op.clone(),
        };
        op.rename_reads(&renamed);
        op.writes_mut().iter_mut().for_each(|reg| *reg = renamed(*reg));
        if let Some(access) = op.access_mut() {
            // Each copy of a callee is likely to touch memory of its own.
            access.site = SiteId(*self.site_count);
            *self.site_count += 1;
        }
        op
    }

    fn inlinable(&self, call: &Call, stack_top: u32) -> Option<FunctionId> {
        let Callee::Direct(id) = call.callee else { return None };
        let callee = &self.program.functions[id];
        // Generated code trusts the kernel's frame to lie within the stack.
        let fits = stack_top.next_multiple_of(callee.frame.align) + callee.frame.size <= self.program.info.local_bytes;
        // What sleeps is going to wait, and so be deoptimised. Copying all the C library's waits takes clang minutes.
        let is_for_interpreter = callee.ops().any(|op| op.effects().control == Control::Stack || op.effects().sleeps);
        (fits && !is_for_interpreter && !self.chain.contains(&id)).then_some(id)
    }

    /// Starts a block, into which the last one falls.
    fn start_block(&mut self) -> BasicBlockId {
        let next = BasicBlockId::new(self.kernel.blocks.len());
        if let Some(last) = self.kernel.blocks.last_mut() {
            last.terminator = Terminator::Jump(next);
        }
        self.kernel.blocks.push(BasicBlock::empty(Terminator::Return))
    }

    fn last_block(&self) -> BasicBlockId {
        BasicBlockId::new(self.kernel.blocks.len() - 1)
    }

    fn push(&mut self, op: Op, origin: OriginId) {
        let last = self.last_block();
        self.kernel.blocks[last].instructions.push(Instruction { op, origin });
    }
}

//! Calls, returns and the threads' stacks.

use ptxkit_ir::{BlockId, Call, Callee, FRAME_ALIGN, Function, FunctionId, Id, Instruction, Op, OriginId, Special};
use ptxkit_machine::{Cause, Fault, LaneMask, Lanes};

use crate::group::{Group, Position};
use crate::step::Stepper;
use crate::warp::Warp;

/// The rows that follow a call's registers.
const FRAME_ADDRESS: usize = 0;
const CALLERS_STACK_TOP: usize = 1;
const EXTRA_ROWS: usize = 2;

/// What a call takes besides its frame, so that endless recursion overflows the stack.
const CALL_BYTES: u64 = FRAME_ALIGN as u64;

impl Warp {
    pub fn enter_kernel(&mut self, kernel: &Function, spare_registers: &mut Vec<Vec<Lanes>>) {
        self.registers = spare_registers.pop().unwrap_or_default();
        self.reserve_rows(kernel.registers.len() + EXTRA_ROWS);
        self.registers[kernel.registers.len() + FRAME_ADDRESS] = Lanes::splat(0);
        kernel.zeroed.iter().for_each(|reg| self.registers[reg.index()] = Lanes::splat(0));
        self.stack_top = Lanes::splat(kernel.frame.size.into());
    }

    fn reserve_rows(&mut self, count: usize) {
        if self.registers.len() < count {
            self.registers.resize(count, Lanes::default());
        }
    }
}

impl Stepper<'_, '_> {
    pub fn call(&mut self, call: &Call, origin: OriginId, warp: &mut Warp, mut group: Group) -> Result<(), Box<Fault>> {
        let caller = group.here();
        let callers_registers = caller.first_register as usize;
        let id = match call.callee {
            Callee::Direct(id) => id,
            Callee::Indirect(address) => {
                let addresses = Lanes::of(address, &warp.registers[callers_registers..]);
                let (lane, address) = (group.lanes.lowest(), addresses[group.lanes.lowest()]);
                let others = group.lanes & LaneMask::from_fn(|lane| addresses[lane] != address);
                if !others.is_empty() {
                    warp.groups.push(group.split_off(others));
                }
                self.callable(address, call)
                    .ok_or_else(|| self.block.fault(Cause::InvalidCall(address), warp.index, lane, origin))?
            }
            Callee::System(_) => unreachable!("system calls run in place"),
        };
        let (callee, first_register) = (&self.program.functions[id], self.extra_rows(caller) + EXTRA_ROWS);
        let entry = Position { function: id, block: BlockId::ENTRY, index: 0, first_register: first_register as u32 };
        let extra = self.extra_rows(entry);
        warp.reserve_rows(extra + EXTRA_ROWS);
        for reg in &callee.zeroed {
            warp.registers[first_register + reg.index()].assign(group.lanes, &Lanes::splat(0));
        }
        for (&argument, parameter) in call.arguments.iter().zip(&callee.parameters) {
            let argument = Lanes::of(argument, &warp.registers[callers_registers..]);
            warp.registers[first_register + parameter.index()].assign(group.lanes, &argument);
        }
        warp.registers[extra + CALLERS_STACK_TOP].assign(group.lanes, &warp.stack_top);
        let size = Lanes::splat(u64::from(callee.frame.size) + CALL_BYTES);
        self.grow_stack(warp, group.lanes, (&size, callee.frame.align), extra + FRAME_ADDRESS, origin)?;
        group.path.push(entry);
        warp.groups.push(group);
        Ok(())
    }

    pub fn return_from(&mut self, warp: &mut Warp, mut group: Group) {
        let callee = group.here();
        group.path.pop();
        warp.stack_top.assign(group.lanes, &warp.registers[self.extra_rows(callee) + CALLERS_STACK_TOP]);
        let results = &self.program.functions[callee.function].results;
        for (dst, result) in group.instruction(self.program).op.writes().iter().zip(results) {
            let result = warp.registers[callee.first_register as usize + result.index()];
            warp.registers[group.here().first_register as usize + dst.index()].assign(group.lanes, &result);
        }
        group.release();
        warp.groups.push(group);
    }

    pub fn use_stack(
        &mut self,
        instruction: &Instruction,
        warp: &mut Warp,
        lanes: LaneMask,
        here: Position,
    ) -> Result<(), Box<Fault>> {
        let first_register = here.first_register as usize;
        let read = |value| Lanes::of(value, &warp.registers[first_register..]);
        match instruction.op {
            Op::Alloca { dst, size, align } => {
                let size = read(size);
                return self.grow_stack(warp, lanes, (&size, align), first_register + dst.index(), instruction.origin);
            }
            Op::RestoreStack { top } => warp.stack_top.assign(lanes, &read(top)),
            Op::Special { special, dst } => {
                let frame_address = warp.registers[self.extra_rows(here) + FRAME_ADDRESS];
                let value = if special == Special::StackTop { &warp.stack_top } else { &frame_address };
                warp.registers[first_register + dst.index()].assign(lanes, value);
            }
            _ => unreachable!("{} does not use the stack", instruction.op),
        }
        Ok(())
    }

    /// Takes room on each lane's stack, and puts its address in a row of the registers.
    fn grow_stack(
        &self,
        warp: &mut Warp,
        lanes: LaneMask,
        (size, align): (&Lanes, u32),
        row: usize,
        origin: OriginId,
    ) -> Result<(), Box<Fault>> {
        let limit = u64::from(self.block.grid.stack_bytes());
        for lane in lanes.iter() {
            let start = warp.stack_top[lane].min(limit).next_multiple_of(align.into());
            (warp.registers[row][lane], warp.stack_top[lane]) = (start, start.saturating_add(size[lane]));
            if warp.stack_top[lane] > limit {
                return Err(self.block.fault(Cause::StackOverflow, warp.index, lane, origin));
            }
        }
        Ok(())
    }

    fn callable(&self, address: u64, call: &Call) -> Option<FunctionId> {
        let &id = self.program.callable.get(&address)?;
        let callee = &self.program.functions[id];
        (callee.parameters.len() == call.arguments.len() && callee.results.len() >= call.results.len()).then_some(id)
    }

    fn extra_rows(&self, position: Position) -> usize {
        position.first_register as usize + self.program.functions[position.function].registers.len()
    }
}

//! Calls, returns and the threads' stacks.

use ptxkit_ir::{Call, Callee, Function, Id, Instruction, Op, OriginId};
use ptxkit_warp::{Fault, LaneMask, Lanes, in_widest_vectors};

use crate::frame::{self, CALLERS_STACK_TOP, EXTRA_REGISTERS, FRAME_ADDRESS};
use crate::group::{Group, Position};
use crate::step::Stepper;
use crate::warp::Warp;

impl Warp {
    pub fn enter_kernel(
        &mut self,
        kernel: &Function,
        block: &ptxkit_warp::ThreadBlock<'_>,
        spare_registers: &mut Vec<Vec<Lanes>>,
    ) -> Result<(), Box<Fault>> {
        self.registers = spare_registers.pop().unwrap_or_default();
        let reserved = frame::reserve_registers(&mut self.registers, kernel.registers.len() + EXTRA_REGISTERS);
        reserved.map_err(|cause| block.fault(cause, self.index, 0, OriginId(0)))?;
        in_widest_vectors(
            #[inline(always)]
            || {
                self.registers[kernel.registers.len() + FRAME_ADDRESS] = Lanes::splat(0);
                kernel.zeroed.iter().for_each(|reg| self.registers[reg.index()] = Lanes::splat(0));
                self.stack_top = Lanes::splat(kernel.frame.size.into());
            },
        );
        Ok(())
    }
}

impl Stepper<'_, '_, '_> {
    /// Takes the group into the callee. Lanes that call another function go back to the warp.
    #[inline(never)]
    pub fn call(&self, call: &Call, origin: OriginId, warp: &mut Warp, group: &mut Group) -> Result<(), Box<Fault>> {
        let (program, caller, lane, index) = (self.program, group.here(), group.lanes.lowest(), warp.index);
        let fault = |cause| self.block.fault(cause, index, lane, origin);
        let callers_registers = caller.first_register as usize;
        let id = match call.callee {
            Callee::Direct(id) => id,
            Callee::Indirect(address) => {
                let addresses = Lanes::of(address, &warp.registers[callers_registers..]);
                let others = group.lanes & LaneMask::from_fn(|other| addresses[other] != addresses[lane]);
                if !others.is_empty() {
                    warp.groups.push(warp.spare.split(group, others, caller));
                }
                frame::callable(program, addresses[lane], call.arguments.len(), call.results.len()).map_err(fault)?
            }
            Callee::System(_) => unreachable!("system calls run in place"),
        };
        let (callee, entry) = (&program.functions[id], frame::entry(program, caller, id));
        let (first_register, extra) = (entry.first_register as usize, frame::extra_registers(program, entry));
        frame::reserve_registers(&mut warp.registers, frame::registers_used(program, entry)).map_err(fault)?;
        for reg in &callee.zeroed {
            warp.registers[first_register + reg.index()].assign(group.lanes, &Lanes::splat(0));
        }
        for (&argument, parameter) in call.arguments.iter().zip(&callee.parameters) {
            let argument = Lanes::of(argument, &warp.registers[callers_registers..]);
            warp.registers[first_register + parameter.index()].assign(group.lanes, &argument);
        }
        warp.registers[extra + CALLERS_STACK_TOP].assign(group.lanes, &warp.stack_top);
        let size = Lanes::splat(frame::bytes_of_call(callee));
        self.grow_stack(warp, group.lanes, (&size, callee.frame.align), extra + FRAME_ADDRESS, origin)?;
        group.path.push(entry);
        Ok(())
    }

    #[inline(never)]
    pub fn return_from(&mut self, warp: &mut Warp, mut group: Box<Group>) {
        let callee = group.here();
        group.path.pop();
        let extra = frame::extra_registers(self.program, callee);
        warp.stack_top.assign(group.lanes, &warp.registers[extra + CALLERS_STACK_TOP]);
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
                let frame = &warp.registers[frame::extra_registers(self.program, here) + FRAME_ADDRESS];
                let within = |offset| Lanes::from_fn(|lane| frame[lane].wrapping_add(offset));
                let value = special.frame_offset().map_or(warp.stack_top, within);
                warp.registers[first_register + dst.index()].assign(lanes, &value);
            }
            _ => unreachable!("{} does not use the stack", instruction.op),
        }
        Ok(())
    }

    /// Takes room on each lane's stack, and puts its address in a register of the registers.
    fn grow_stack(
        &self,
        warp: &mut Warp,
        lanes: LaneMask,
        (size, align): (&Lanes, u32),
        register: usize,
        origin: OriginId,
    ) -> Result<(), Box<Fault>> {
        let limit = self.block.grid.stack_bytes();
        for lane in lanes.iter() {
            warp.registers[register][lane] = frame::grow_stack(&mut warp.stack_top[lane], size[lane], align, limit)
                .map_err(|cause| self.block.fault(cause, warp.index, lane, origin))?;
        }
        Ok(())
    }
}

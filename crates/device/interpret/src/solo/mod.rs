//! Runs a thread that is the last of its warp, as `main` of a whole program is.
//!
//! Its registers are packed, eight bytes each, and its instructions are decoded once into closures. It is still a
//! [`Group`], so the rest of the scheduler sees no difference. At a barrier its registers are spread out again.

mod action;
mod code;

use ptxkit_ir::{Call, Callee, Control, Id, Instruction, Op, OriginId, Special, Value};
use ptxkit_warp::{Cause, Fault, Lanes};

use self::action::{Next, Thread};
pub use self::code::SoloFunction;
use crate::frame::{self, CALLERS_STACK_TOP, FRAME_ADDRESS};
use crate::group::{Group, Position, State};
use crate::step::Stepper;
use crate::warp::{Solo, WARM_UP, Warp};

impl Warp {
    /// For a `group` that is the last lane of the warp. Packs the registers if it has been so for a while.
    #[inline(never)]
    pub fn goes_solo(&mut self, group: &Group, count: usize) -> Option<Solo> {
        if self.solo.is_some() {
            return self.solo.take();
        }
        if self.warm_up > 0 {
            self.warm_up -= 1;
            return None;
        }
        let lane = group.lanes.lowest();
        let registers = self.registers[..count].iter().map(|register| register[lane]).collect();
        Some(Solo { lane, registers, stack_top: self.stack_top[lane] })
    }
}

impl Solo {
    fn spread(self, warp: &mut Warp, count: usize) {
        warp.registers.resize(count.max(warp.registers.len()), Lanes::default());
        for (register, bits) in warp.registers.iter_mut().zip(&self.registers[..count]) {
            register[self.lane] = *bits;
        }
        (warp.stack_top[self.lane], warp.warm_up) = (self.stack_top, WARM_UP);
    }

    #[inline(always)]
    fn read(&self, value: Value, here: Position) -> u64 {
        action::read(value, &self.registers[here.first_register as usize..])
    }
}

impl Stepper<'_, '_, '_> {
    /// As [`Self::run`].
    #[inline(never)]
    pub fn run_solo(&mut self, warp: &mut Warp, mut group: Box<Group>, mut solo: Solo) -> Result<(), Box<Fault>> {
        let mut here = group.path.pop().expect("a group is always in the kernel, at least");
        let outcome = self.run_until_pause(warp, &mut group, &mut solo, &mut here);
        group.path.push(here);
        match outcome.map_err(|fault| group.trace(fault, self.program))? {
            None => {
                (warp.live, warp.solo) = (warp.live.without(group.lanes), Some(solo).filter(|_| warp.outer.is_some()));
                return Ok(());
            }
            Some(State::AtBarrier) => {
                solo.spread(warp, frame::registers_used(self.program, here));
                group.wait_at_barrier(&here.instruction(self.program).op);
            }
            Some(state) => (group.state, warp.solo) = (state, Some(solo)),
        }
        warp.groups.push(group);
        Ok(())
    }

    /// `None` once the thread has exited. Meanwhile the group's path has only the callers.
    fn run_until_pause(
        &mut self,
        warp: &mut Warp,
        group: &mut Group,
        solo: &mut Solo,
        here: &mut Position,
    ) -> Result<Option<State>, Box<Fault>> {
        let (program, decoded) = (self.program, self.decoded);
        let mut thread = Thread::new(self.block, &mut warp.spin_budget, warp.index, solo.lane);
        let (mut function, mut code) =
            (&program.functions[here.function], decoded.for_one_lane(program, here.function));
        while self.trips_left > 0 {
            self.trips_left -= 1;
            let run = code.run_from(function, here.block, here.index, thread.block.grid);
            match run(&mut solo.registers[here.first_register as usize..], &mut thread) {
                Next::Block(block) => {
                    here.go_to(block);
                    continue;
                }
                next @ (Next::Head(head) | Next::AfterTrip(head)) => {
                    here.go_to(head);
                    if matches!(next, Next::AfterTrip(_)) && thread.spin_budget.is_spent() {
                        return Ok(Some(State::Yielded));
                    }
                    if self.offers && decoded.tick(program, here.function, Some(head)) {
                        warp.offer = Some(Some(head));
                        return Ok(Some(State::Ready));
                    }
                    continue;
                }
                Next::Instruction(number) => {
                    (here.block, here.index) = code.locate(number);
                    let instruction = &function.blocks[here.block].instructions[here.index as usize];
                    match &instruction.op {
                        Op::Call(call) if instruction.op.enters_function() => {
                            let entry = solo.call(call, *here, program, &thread, instruction.origin)?;
                            group.path.push(std::mem::replace(here, entry));
                            if self.offers && decoded.tick(program, entry.function, None) {
                                warp.offer = Some(None);
                                return Ok(Some(State::Ready));
                            }
                        }
                        Op::Barrier { .. } => return Ok(Some(State::AtBarrier)),
                        op if op.effects().control == Control::Stack => {
                            solo.use_stack(instruction, *here, &thread)?;
                            here.index += 1;
                        }
                        _ => {}
                    }
                }
                Next::Return => {
                    let Some(caller) = group.path.pop() else {
                        warp.has_returned = true;
                        return Ok(None);
                    };
                    *here = solo.return_to(caller, *here, program);
                }
                Next::Exit => return Ok(None),
                Next::Fault => return Err(thread.take_fault()),
            }
            (function, code) = (&program.functions[here.function], decoded.for_one_lane(program, here.function));
        }
        Ok(Some(State::Ready))
    }
}

impl Solo {
    /// Gives the callee's first position.
    #[inline(always)]
    fn call(
        &mut self,
        call: &Call,
        caller: Position,
        program: &ptxkit_ir::Program,
        thread: &Thread<'_, '_>,
        origin: OriginId,
    ) -> Result<Position, Box<Fault>> {
        let id = match call.callee {
            Callee::Direct(id) => id,
            Callee::Indirect(address) => {
                frame::callable(program, self.read(address, caller), call.arguments.len(), call.results.len())
                    .map_err(|why| thread.fault(why, origin))?
            }
            Callee::System(_) => unreachable!("system calls run in place"),
        };
        let (callee, entry) = (&program.functions[id], frame::entry(program, caller, id));
        let (first_register, extra) = (entry.first_register as usize, frame::extra_registers(program, entry));
        frame::reserve_registers(&mut self.registers, frame::registers_used(program, entry))
            .map_err(|cause| thread.fault(cause, origin))?;
        for reg in &callee.zeroed {
            self.registers[first_register + reg.index()] = 0;
        }
        for (&argument, parameter) in call.arguments.iter().zip(&callee.parameters) {
            self.registers[first_register + parameter.index()] = self.read(argument, caller);
        }
        self.registers[extra + CALLERS_STACK_TOP] = self.stack_top;
        self.registers[extra + FRAME_ADDRESS] =
            self.grow_stack(frame::bytes_of_call(callee), callee.frame.align, thread, origin)?;
        Ok(entry)
    }

    /// Gives the position after the call.
    #[inline(always)]
    fn return_to(&mut self, caller: Position, callee: Position, program: &ptxkit_ir::Program) -> Position {
        self.stack_top = self.registers[frame::extra_registers(program, callee) + CALLERS_STACK_TOP];
        let results = &program.functions[callee.function].results;
        for (dst, &result) in caller.instruction(program).op.writes().iter().zip(results) {
            self.registers[caller.first_register as usize + dst.index()] = self.read(Value::Reg(result), callee);
        }
        Position { index: caller.index + 1, ..caller }
    }

    fn use_stack(
        &mut self,
        instruction: &Instruction,
        here: Position,
        thread: &Thread<'_, '_>,
    ) -> Result<(), Box<Fault>> {
        let first_register = here.first_register as usize;
        match instruction.op {
            Op::Alloca { dst, size, align } => {
                self.registers[first_register + dst.index()] =
                    self.grow_stack(self.read(size, here), align, thread, instruction.origin)?;
            }
            Op::RestoreStack { top } => self.stack_top = self.read(top, here),
            Op::Special { special: Special::StackTop, dst } => {
                self.registers[first_register + dst.index()] = self.stack_top;
            }
            _ => unreachable!("{} does not use the stack", instruction.op),
        }
        Ok(())
    }

    #[inline(always)]
    fn grow_stack(
        &mut self,
        size: u64,
        align: u32,
        thread: &Thread<'_, '_>,
        origin: OriginId,
    ) -> Result<u64, Box<Fault>> {
        frame::grow_stack(&mut self.stack_top, size, align, thread.stack_bytes)
            .map_err(|cause: Cause| thread.fault(cause, origin))
    }
}

//! Hands warps to compiled code and takes them back. This scheduler goes on deciding which warp runs, so barriers and
//! waits work the same whichever engine has each warp.

use std::cell::{Cell, RefCell};

use ptxkit_ir::{BasicBlockId, FunctionId, Id, OriginId, Program, Reg, Terminator};
use ptxkit_warp::{Fault, LaneMask, Lanes, ThreadBlock};

use crate::barrier::Arrival;
use crate::decoded::Decoded;
use crate::frame::{self, CALLERS_STACK_TOP, FRAME_ADDRESS};
use crate::group::{Position, State};
use crate::turn::Turn;
use crate::warp::{Solo, Warp};
use crate::{Code, Interpreter};

/// How many calls and trips of one function pass between two questions about it.
const TICKS_PER_QUESTION: u32 = 1024;

/// The compiled code for the warps of one thread block.
pub trait Compiled<'a> {
    /// Hears that the interpreter has made so many calls or trips at a place, and tells whether there is code for it.
    fn is_ready(&mut self, place: Place<'a>, ticks: u32) -> bool;
    /// Runs a warp from a place that is ready, up to its first event.
    fn enter(
        &mut self,
        place: Place<'a>,
        entrance: &Entrance<'_>,
        block: &mut ThreadBlock<'a>,
    ) -> Result<Event<'a>, Box<Fault>>;
    fn resume(&mut self, warp: u32, answer: Answer, block: &mut ThreadBlock<'a>) -> Result<Event<'a>, Box<Fault>>;
    /// Gives up the code that a warp entered last, and gives the calls that it had under way, innermost first.
    fn unwind(&mut self, warp: u32) -> Vec<OriginId>;
    /// Gives up all of a warp's, since its threads have exited.
    fn abandon(&mut self, warp: u32);
}

/// The start of a function, or the head of one of its loops.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    /// `None` for the kernel's own, and else what [`Event::Deoptimised`] named.
    pub program: Option<&'a Program>,
    pub function: FunctionId,
    pub head: Option<BasicBlockId>,
}

/// All the live lanes of a warp, as they stand at a place.
pub struct Entrance<'a> {
    pub warp: u32,
    pub lanes: LaneMask,
    pub register: &'a dyn Fn(Reg) -> Lanes,
    /// At a head: the local address of the call's frame, and the top of the stack. At a start, both are the caller's top.
    pub frame: u64,
    pub top: u64,
}

/// Why compiled code has left a warp.
pub enum Event<'a> {
    /// The function has ended. Only a block's lone thread is ever in one that has results.
    Returned(Vec<u64>),
    Exited,
    /// `lanes` are all that have not exited.
    Barrier {
        arrival: Arrival,
        lanes: LaneMask,
        origin: OriginId,
    },
    /// It has polled on a trip round a loop. `holds_back` tells whether lanes wait elsewhere that have work to do.
    Trip {
        digest: u64,
        has_slept: bool,
        holds_back: bool,
    },
    /// A block's lone thread calls a function that this code lacks.
    Call {
        function: FunctionId,
        arguments: Vec<u64>,
        top: u64,
    },
    /// The interpreter is to go on with these calls, outermost first, which are of another version of the program.
    Deoptimised {
        program: &'a Program,
        calls: Vec<SavedCall>,
    },
}

pub enum Answer {
    GoOn,
    /// What a barrier has counted.
    Count(u32),
    /// Lock step has to end, so that the lanes which it holds back can run.
    Deoptimise,
    Results(Vec<u64>),
}

pub struct SavedCall {
    pub function: FunctionId,
    /// The basic blocks at whose start lanes stand. A call that has called the next has one, which starts with that call.
    pub places: Vec<(BasicBlockId, LaneMask)>,
    pub registers: Vec<(Reg, Lanes)>,
    pub frame: u64,
    pub callers_top: u64,
    pub top: u64,
}

/// How much one function has run, and where compiled code is ready for it.
#[derive(Default)]
pub struct Heat {
    ticks: Cell<u32>,
    /// Whether some of those were calls. Its loops then end soon, and only its start is worth compiling.
    was_called: Cell<bool>,
    ready: RefCell<Vec<Option<BasicBlockId>>>,
}

impl Heat {
    #[inline(always)]
    pub fn tick(&self, head: Option<BasicBlockId>) -> bool {
        self.ticks.set(self.ticks.get() + 1);
        self.was_called.set(self.was_called.get() || head.is_none());
        self.ticks.get() >= TICKS_PER_QUESTION || self.ready.borrow().contains(&head)
    }

    pub fn add_ready(&self, head: Option<BasicBlockId>) {
        let mut ready = self.ready.borrow_mut();
        if !ready.contains(&head) {
            ready.push(head);
        }
    }

    /// Asks about the function if that is due, and tells whether there is code for the place.
    fn is_ready<'a>(&self, place: Place<'a>, compiled: &mut dyn Compiled<'a>) -> bool {
        if self.ticks.get() >= TICKS_PER_QUESTION {
            let head = place.head.filter(|_| !self.was_called.take());
            if compiled.is_ready(Place { head, ..place }, self.ticks.take()) {
                self.add_ready(head);
            }
        }
        self.ready.borrow().contains(&place.head)
    }
}

impl<'a> Interpreter<'a> {
    /// Gives a warp a turn, in which it may change engines any number of times.
    pub(crate) fn mixed_turn(
        &mut self,
        index: usize,
        block: &mut ThreadBlock<'a>,
        compiled: &mut dyn Compiled<'a>,
    ) -> Result<Turn, Box<Fault>> {
        let turn = self.change_engines(index, block, compiled);
        turn.map_err(|mut fault| {
            // The fault has the calls of the engine that it happened in.
            let mut warp = &self.warps[index];
            let mut is_traced = warp.answer.is_none();
            loop {
                let calls = warp
                    .groups
                    .first()
                    .filter(|_| !std::mem::take(&mut is_traced))
                    .map_or(&[][..], |group| &group.path[..group.path.len() - 1]);
                fault
                    .callers
                    .extend(calls.iter().rev().map(|call| call.instruction(self.codes[warp.code].program).origin));
                let Some(outer) = &warp.outer else { return fault };
                fault.callers.extend(compiled.unwind(warp.index));
                (warp, is_traced) = (outer, false);
            }
        })
    }

    fn change_engines(
        &mut self,
        index: usize,
        block: &mut ThreadBlock<'a>,
        compiled: &mut dyn Compiled<'a>,
    ) -> Result<Turn, Box<Fault>> {
        let mut offers = 0;
        loop {
            let warp = &mut self.warps[index];
            let event = if let Some(answer) = &mut warp.answer {
                compiled.resume(warp.index, std::mem::replace(answer, Answer::GoOn), block)?
            } else if let Some(head) = warp.offer.take() {
                offers += 1;
                match self.offer(index, head, block, compiled)? {
                    Some(event) => event,
                    None => return Ok(Turn::Busy),
                }
            } else {
                match self.interpreted_turn(index, block, None, true)? {
                    Turn::Offering if offers < TICKS_PER_QUESTION => continue,
                    Turn::Offering => return Ok(Turn::Busy),
                    Turn::Ended if self.warps[index].outer.is_some() && self.warps[index].has_returned => {
                        self.return_to_compiled(index);
                        continue;
                    }
                    Turn::Ended if self.warps[index].outer.is_some() => Event::Exited,
                    turn => return Ok(turn),
                }
            };
            if let Some(turn) = self.follow(index, event, block, compiled)? {
                return Ok(turn);
            }
        }
    }

    /// `None` if the warp stays on the interpreter.
    fn offer(
        &mut self,
        index: usize,
        head: Option<BasicBlockId>,
        block: &mut ThreadBlock<'a>,
        compiled: &mut dyn Compiled<'a>,
    ) -> Result<Option<Event<'a>>, Box<Fault>> {
        let warp = &mut self.warps[index];
        let (&Code { program, ref decoded }, [group]) = (&self.codes[warp.code], &warp.groups[..]) else {
            return Ok(None);
        };
        let (here, lanes) = (group.here(), group.lanes);
        let place = Place { program: (warp.code > 0).then_some(program), function: here.function, head };
        let is_start = here.function == FunctionId::KERNEL && head.is_none();
        // A warp that is deoptimised changes programs, so it can have no calls under way in the old one.
        let may_enter = here.function == FunctionId::KERNEL || block.grid.threads_per_block() == 1;
        let heat = decoded.heat(program, here.function);
        if !(is_start || may_enter && heat.is_ready(place, compiled)) {
            heat.ticks.set(heat.ticks.get() % TICKS_PER_QUESTION);
            return Ok(None);
        }
        let extra = frame::extra_registers(program, here);
        let (frame, tops) = match head {
            _ if is_start => (0, Lanes::default()),
            Some(_) => (
                warp.register(extra + FRAME_ADDRESS)[lanes.lowest()],
                warp.solo.as_ref().map_or(warp.stack_top, |solo| Lanes::splat(solo.stack_top)),
            ),
            None => (warp.register(extra + CALLERS_STACK_TOP)[0], warp.register(extra + CALLERS_STACK_TOP)),
        };
        let top = tops[lanes.lowest()];
        if lanes.iter().any(|lane| tops[lane] != top) {
            return Ok(None);
        }
        warp.answer = Some(Answer::GoOn);
        let register = |reg: Reg| warp.register(here.first_register as usize + reg.index());
        compiled.enter(place, &Entrance { warp: warp.index, lanes, register: &register, frame, top }, block).map(Some)
    }

    /// Gives the turn's end, if the event is that.
    fn follow(
        &mut self,
        index: usize,
        event: Event<'a>,
        block: &ThreadBlock<'a>,
        compiled: &mut dyn Compiled<'a>,
    ) -> Result<Option<Turn>, Box<Fault>> {
        let warp = &mut self.warps[index];
        let (program, number) = (self.codes[warp.code].program, warp.index);
        let fault = |cause| block.fault(cause, number, 0, OriginId(0));
        match event {
            Event::Returned(results) if warp.groups[0].path.len() > 1 || warp.outer.is_some() => {
                warp.go_to_return(program, results)
            }
            Event::Returned(_) | Event::Exited => {
                compiled.abandon(number);
                while let Some(outer) = warp.outer.take() {
                    *warp = *outer;
                }
                warp.clear();
                return Ok(Some(Turn::Ended));
            }
            Event::Barrier { arrival, lanes, origin } => {
                (warp.live, warp.barrier_origin, warp.groups[0].state) = (lanes, origin, State::AtBarrier);
                return Ok(Some(Turn::Arrived(arrival)));
            }
            Event::Trip { digest, has_slept, holds_back } => {
                warp.spin_budget.observe_sleep(has_slept);
                warp.spin_budget.observe([digest].into_iter());
                match warp.spin_budget.is_spent() {
                    true if holds_back => warp.answer = Some(Answer::Deoptimise),
                    true => {
                        return Ok(Some(if warp.spin_budget.has_only_slept() { Turn::Asleep } else { Turn::Polling }));
                    }
                    false => {}
                }
            }
            Event::Call { function, arguments, top } => {
                let outer = std::mem::replace(warp, self.spare_warps.pop().unwrap_or_else(|| Warp::new(number)));
                warp.outer = Some(Box::new(outer));
                warp.start_call(self.codes[0].program, function, arguments, top, block.grid.stack_bytes())
                    .map_err(fault)?;
                warp.offer = self.codes[0].decoded.tick(self.codes[0].program, function, None).then_some(None);
            }
            Event::Deoptimised { program, calls } => {
                warp.code =
                    self.codes.iter().position(|code| std::ptr::eq(code.program, program)).unwrap_or_else(|| {
                        self.codes.push(Code { program, decoded: Decoded::default() });
                        self.codes.len() - 1
                    });
                if warp.registers.is_empty() {
                    warp.registers = self.spare_registers.pop().unwrap_or_default();
                }
                warp.restore(program, calls).map_err(fault)?;
                self.has_deoptimised = true;
            }
        }
        Ok(None)
    }

    /// Ends a call that compiled code has had interpreted.
    fn return_to_compiled(&mut self, index: usize) {
        let warp = &mut self.warps[index];
        let function = &self.codes[0].program.functions[warp.outermost];
        let results = function.results.iter().map(|reg| warp.register(reg.index())[0]).collect();
        let outer = warp.outer.take().expect("compiled code has made the call");
        self.spare_warps.push(std::mem::replace(warp, *outer));
        warp.answer = Some(Answer::Results(results));
    }
}

impl Warp {
    fn register(&self, index: usize) -> Lanes {
        self.solo.as_ref().map_or_else(|| self.registers[index], |solo| Lanes::splat(solo.registers[index]))
    }

    /// Leaves it with no lanes.
    fn clear(&mut self) {
        std::mem::take(&mut self.groups).into_iter().for_each(|group| self.spare.keep(group));
        (self.live, self.solo, self.answer) = (LaneMask::NONE, None, None);
    }

    /// Puts a lone thread at a return of the function that compiled code has run for it.
    fn go_to_return(&mut self, program: &Program, results: Vec<u64>) {
        let here = self.groups[0].here_mut();
        let function = &program.functions[here.function];
        let (block, code) = function
            .blocks
            .entries()
            .rfind(|(_, it)| it.terminator == Terminator::Return)
            .expect("the function has returned");
        (here.block, here.index, self.answer) = (block, code.instructions.len() as u32, None);
        for (reg, bits) in function.results.iter().zip(results) {
            match (&mut self.solo, here.first_register as usize + reg.index()) {
                (Some(solo), index) => solo.registers[index] = bits,
                (None, index) => self.registers[index] = Lanes::splat(bits),
            }
        }
    }

    /// Puts a lone thread at the start of a function, with no caller.
    fn start_call(
        &mut self,
        program: &Program,
        id: FunctionId,
        arguments: Vec<u64>,
        top: u64,
        stack_bytes: u32,
    ) -> Result<(), ptxkit_warp::Cause> {
        let (function, here) = (
            &program.functions[id],
            Position { function: id, block: BasicBlockId::ENTRY, index: 0, first_register: 0 },
        );
        let mut solo = self.solo.take().unwrap_or(Solo { lane: 0, registers: Vec::new(), stack_top: 0 });
        frame::reserve_registers(&mut solo.registers, frame::registers_used(program, here))?;
        function.zeroed.iter().for_each(|reg| solo.registers[reg.index()] = 0);
        function.parameters.iter().zip(arguments).for_each(|(reg, bits)| solo.registers[reg.index()] = bits);
        let extra = frame::extra_registers(program, here);
        (solo.registers[extra + CALLERS_STACK_TOP], solo.stack_top) = (top, top);
        solo.registers[extra + FRAME_ADDRESS] =
            frame::grow_stack(&mut solo.stack_top, frame::bytes_of_call(function), function.frame.align, stack_bytes)?;
        self.groups.push(self.spare.make(LaneMask(1), &[], here));
        (self.live, self.solo, self.outermost) = (LaneMask(1), Some(solo), id);
        Ok(())
    }

    fn restore(&mut self, program: &Program, calls: Vec<SavedCall>) -> Result<(), ptxkit_warp::Cause> {
        self.clear();
        let (mut callers, mut first_register, count) = (Vec::new(), 0, calls.len());
        for SavedCall { function, places, registers, frame, callers_top, top } in calls {
            let at = |block| Position { function, block, index: 0, first_register: first_register as u32 };
            let (here, extra) = (at(places[0].0), frame::extra_registers(program, at(places[0].0)));
            frame::reserve_registers(&mut self.registers, frame::registers_used(program, here))?;
            registers.into_iter().for_each(|(reg, lanes)| self.registers[first_register + reg.index()] = lanes);
            (self.registers[extra + FRAME_ADDRESS], self.registers[extra + CALLERS_STACK_TOP]) =
                (Lanes::splat(frame), Lanes::splat(callers_top));
            for &(block, lanes) in places.iter().filter(|(_, lanes)| callers.len() + 1 == count && !lanes.is_empty()) {
                self.groups.push(self.spare.make(lanes, &callers, at(block)));
                self.live |= lanes;
            }
            callers.push(here);
            (first_register, self.stack_top) = (frame::registers_used(program, here), Lanes::splat(top));
        }
        Ok(())
    }
}

//! Runs one group until it splits, waits, ends or may have caught up with another.

use ptxkit_ir::{Control, Id, Instruction, Op, Program, Terminator};
use ptxkit_warp::{Active, Fault, LaneMask, Lanes, Step, ThreadBlock};

use crate::decoded::{Decoded, Sight};
use crate::group::{Group, Position, State};
use crate::warp::Warp;
use crate::{Observed, frame};

/// Calls and trips round loops after which a turn ends anyway. That changes nothing within the warp.
pub const TRIPS_PER_TURN: u32 = 4096;

pub struct Stepper<'a, 'b, 'o> {
    pub program: &'a Program,
    pub decoded: &'a Decoded,
    pub block: &'a mut ThreadBlock<'b>,
    pub observer: Observed<'a, 'o>,
    pub trips_left: u32,
    /// Whether warps are offered to compiled code.
    pub offers: bool,
}

/// Instructions that follow one another, and their steps.
#[derive(Clone, Copy)]
struct Next<'a> {
    steps: &'a [Option<Step>],
    instructions: &'a [Instruction],
}

impl Next<'_> {
    #[inline(always)]
    fn first(self, count: usize) -> Self {
        Self { steps: &self.steps[..count], instructions: &self.instructions[..count] }
    }
}

impl<'a, 'b, 'o> Stepper<'a, 'b, 'o> {
    pub fn new(
        program: &'a Program,
        decoded: &'a Decoded,
        block: &'a mut ThreadBlock<'b>,
        observer: Observed<'a, 'o>,
        offers: bool,
    ) -> Self {
        Self { program, decoded, block, observer, trips_left: TRIPS_PER_TURN, offers }
    }

    /// Gives the group's lanes back to the warp, unless they exit.
    #[inline(always)]
    pub fn run(&mut self, warp: &mut Warp, group: Box<Group>) -> Result<(), Box<Fault>> {
        if self.observer.is_some() {
            return self.run_group_observed(warp, group);
        }
        if warp.live.is_single()
            && let Some(solo) = warp.goes_solo(&group, frame::registers_used(self.program, group.here()))
        {
            return self.run_solo(warp, group, solo);
        }
        self.run_group::<false>(warp, group)
    }

    #[inline(never)]
    fn run_group_observed(&mut self, warp: &mut Warp, group: Box<Group>) -> Result<(), Box<Fault>> {
        self.run_group::<true>(warp, group)
    }

    #[inline(always)]
    fn run_group<const IS_OBSERVED: bool>(&mut self, warp: &mut Warp, mut group: Box<Group>) -> Result<(), Box<Fault>> {
        let (program, mut here) = (self.program, group.here());
        let (function, decoded) = (&program.functions[here.function], self.decoded.for_warps(program, here.function));
        // A warp's last lane comes back after each block, and so gets its chance to go solo.
        let runs_on = !warp.can_run() && (!warp.live.is_single() || IS_OBSERVED);
        loop {
            let code = &function.blocks[here.block];
            let steps = self.decoded.steps(&decoded[here.block], code, self.block.grid);
            let sights = if IS_OBSERVED { decoded[here.block].sights(code) } else { &[] };
            let mut index = here.index as usize;
            while let Some(instruction) = code.instructions.get(index) {
                let next = Next { steps: &steps[index..], instructions: &code.instructions[index..] };
                let taken = match sights.get(index) {
                    Some(&Sight::Watched(control)) => {
                        group.here_mut().index = index as u32;
                        self.run_observed((next.first(1), control), warp, &group, here)
                    }
                    Some(&Sight::Unseen(count)) => {
                        self.run_in_place(next.first(count as usize), warp, group.lanes, here)
                    }
                    None => self.run_in_place(next, warp, group.lanes, here),
                };
                match taken.map_err(|fault| group.trace(fault, program))? {
                    0 => {
                        group.here_mut().index = index as u32;
                        return self.stop_at(instruction, warp, group);
                    }
                    taken => index += taken,
                }
            }
            let target = match code.terminator {
                Terminator::Jump(target) => target,
                Terminator::Branch { condition, then, otherwise } => {
                    let condition = &warp.registers[here.first_register as usize + condition.index()];
                    match group.lanes & condition.nonzero() {
                        LaneMask::NONE => otherwise,
                        taken if taken == group.lanes => then,
                        taken => {
                            let other = warp.spare.split(&mut group, taken, Position { block: then, index: 0, ..here });
                            group.here_mut().go_to(otherwise);
                            warp.groups.push(group);
                            warp.groups.push(other);
                            return Ok(());
                        }
                    }
                }
                Terminator::Return if group.path.len() > 1 => {
                    self.return_from(warp, group);
                    return Ok(());
                }
                Terminator::Return | Terminator::Exit => {
                    (warp.live, warp.has_returned) =
                        (warp.live.without(group.lanes), code.terminator == Terminator::Return);
                    if let Some(observer) = &mut self.observer {
                        observer.exited(warp.index, group.lanes);
                    }
                    warp.spare.keep(group);
                    return Ok(());
                }
            };
            group.here_mut().go_to(target);
            if target <= here.block {
                self.trips_left -= 1;
                if function.waiting_latches.contains(&here.block) && warp.spin_budget.is_spent() {
                    group.state = State::Yielded;
                    if let Some(observer) = self.observer.as_mut().filter(|_| warp.can_run()) {
                        observer.overtaken(&warp.view(&group));
                    }
                } else if self.offers
                    && warp.groups.is_empty()
                    && self.decoded.tick(program, here.function, Some(target))
                {
                    warp.offer = Some(Some(target));
                }
            }
            here.go_to(target);
            let is_still_first = runs_on || (!warp.live.is_single() && warp.is_before_all_ready(&group));
            if !is_still_first || !group.is_ready() || self.trips_left == 0 || warp.offer.is_some() {
                warp.groups.push(group);
                return Ok(());
            }
        }
    }

    /// Tells how many instructions it has run: none, if the first makes the group wait or go elsewhere.
    #[inline(always)]
    fn run_in_place(
        &mut self,
        next: Next<'_>,
        warp: &mut Warp,
        lanes: LaneMask,
        here: Position,
    ) -> Result<usize, Box<Fault>> {
        match (&next.steps[0], &next.instructions[0]) {
            (Some(_), _) => {
                let registers = &mut warp.registers[here.first_register as usize..];
                let active = Active { warp: warp.index, lanes, registers, is_alone: true };
                self.block.take_steps((next.steps, next.instructions), &mut [active])
            }
            (None, instruction) if instruction.op.effects().control == Control::Barrier => Ok(0),
            (None, instruction) => self.run_without_step(instruction, warp, lanes, here).map(usize::from),
        }
    }

    #[inline(never)]
    fn run_without_step(
        &mut self,
        instruction: &Instruction,
        warp: &mut Warp,
        lanes: LaneMask,
        here: Position,
    ) -> Result<bool, Box<Fault>> {
        let first_register = here.first_register as usize;
        let effects = instruction.op.effects();
        match effects.control {
            Control::Call | Control::Barrier => return Ok(false),
            Control::Collective if !warp.has_gathered(lanes, &instruction.op, first_register) => return Ok(false),
            Control::Frame | Control::Stack => return self.use_stack(instruction, warp, lanes, here).map(|()| true),
            Control::InPlace | Control::Collective => {}
        }
        let registers = &mut warp.registers[first_register..];
        self.block.execute(instruction, warp.index, lanes, registers)?;
        if effects.polls {
            let results = instruction.op.writes().iter().map(|dst| &registers[dst.index()]);
            warp.spin_budget
                .observe_op(&instruction.op, results.flat_map(|result| lanes.iter().map(|lane| result[lane])));
        }
        Ok(true)
    }

    /// As [`Self::run_in_place`], for the instruction at which the group stands.
    #[inline(always)]
    fn run_observed(
        &mut self,
        (next, control): (Next<'_>, Control),
        warp: &mut Warp,
        group: &Group,
        here: Position,
    ) -> Result<usize, Box<Fault>> {
        let instruction = &next.instructions[0];
        let threads = warp.view(group);
        let first_register = here.first_register as usize;
        let observer = self.observer.as_mut().expect("the caller has seen one");
        let lanes = match control {
            Control::Barrier => return Ok(0),
            Control::Collective if !warp.has_gathered(group.lanes, &instruction.op, first_register) => return Ok(0),
            Control::Collective => {
                observer.gathered(&[threads]);
                return self.run_in_place(next, warp, group.lanes, here);
            }
            Control::InPlace | Control::Call | Control::Frame | Control::Stack => observer
                .before(instruction, &threads)
                .map_err(|cause| self.block.fault(cause, warp.index, group.lanes.lowest(), instruction.origin))?,
        };
        if !lanes.is_empty() && self.run_in_place(next, warp, lanes, here)? == 0 {
            return Ok(0);
        }
        if lanes != group.lanes {
            for dst in instruction.op.writes() {
                warp.registers[first_register + dst.index()].assign(group.lanes.without(lanes), &Lanes::splat(0));
            }
        }
        if let Some(observer) = &mut self.observer {
            observer.after(instruction, &warp.view(group));
        }
        Ok(1)
    }

    #[inline(always)]
    fn stop_at(&mut self, instruction: &Instruction, warp: &mut Warp, mut group: Box<Group>) -> Result<(), Box<Fault>> {
        match &instruction.op {
            Op::Call(call) => {
                let called = self.call(call, instruction.origin, warp, &mut group);
                called.map_err(|fault| group.trace(fault, self.program))?;
                self.trips_left -= 1;
                warp.groups.push(group);
            }
            Op::Collective { kind, members, .. } => warp.start_gathering(group, *kind, *members),
            barrier => {
                group.wait_at_barrier(barrier);
                warp.groups.push(group);
            }
        }
        Ok(())
    }
}

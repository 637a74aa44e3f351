//! Runs one group until it splits, waits, ends or may have caught up with another.

use ptxkit_ir::{Id, Instruction, Op, Program, Special, Terminator};
use ptxkit_machine::{Block, Fault, LaneMask, Lanes};

use crate::group::{Group, Position, State};
use crate::solo::Decoded;
use crate::warp::Warp;
use crate::{Observed, frame};

/// Calls and trips round loops after which a turn ends anyway. That changes nothing within the warp.
const TRIPS_PER_TURN: u32 = 4096;

pub struct Stepper<'a, 'b, 'o> {
    pub program: &'a Program,
    pub decoded: &'a Decoded,
    pub block: &'a mut Block<'b>,
    pub observer: Observed<'a, 'o>,
    pub trips_left: u32,
}

impl<'a, 'b, 'o> Stepper<'a, 'b, 'o> {
    pub fn new(
        program: &'a Program,
        decoded: &'a Decoded,
        block: &'a mut Block<'b>,
        observer: Observed<'a, 'o>,
    ) -> Self {
        Self { program, decoded, block, observer, trips_left: TRIPS_PER_TURN }
    }

    /// Gives the group's lanes back to the warp, unless they exit.
    pub fn run(&mut self, warp: &mut Warp, mut group: Group) -> Result<(), Box<Fault>> {
        let program = self.program;
        let is_observed = self.observer.is_some();
        if !is_observed && let Some(solo) = warp.goes_solo(&group, frame::rows_used(program, group.here())) {
            return self.run_solo(warp, group, solo);
        }
        // A warp's last lane comes back after each block, and so gets its chance to go solo.
        let runs_on = !warp.can_run() && (warp.live.count() > 1 || is_observed);
        loop {
            let here = group.here();
            let code = &program.functions[here.function].blocks[here.block];
            for (index, instruction) in code.instructions.iter().enumerate().skip(here.index as usize) {
                let has_run = match instruction.op {
                    Op::Compute { .. } | Op::Special { .. } => self.run_in_place(instruction, warp, group.lanes, here),
                    _ if is_observed => self.run_observed(instruction, index as u32, warp, &mut group),
                    _ => self.run_in_place(instruction, warp, group.lanes, here),
                };
                if !has_run.map_err(|fault| group.trace(fault, program))? {
                    group.here_mut().index = index as u32;
                    return self.stop_at(instruction, warp, group);
                }
            }
            let target = match code.terminator {
                Terminator::Jump(target) => target,
                Terminator::Branch { condition, then, otherwise } => {
                    let condition = &warp.registers[here.first_register as usize + condition.index()];
                    match group.lanes & LaneMask::from_fn(|lane| condition[lane] != 0) {
                        LaneMask::NONE => otherwise,
                        taken if taken == group.lanes => then,
                        taken => {
                            let mut other = group.split_off(taken);
                            other.here_mut().go_to(then);
                            group.here_mut().go_to(otherwise);
                            warp.groups.extend([group, other]);
                            return Ok(());
                        }
                    }
                }
                Terminator::Return if group.path.len() > 1 => {
                    self.return_from(warp, group);
                    return Ok(());
                }
                Terminator::Return | Terminator::Exit => {
                    warp.live = warp.live.without(group.lanes);
                    if let Some(observer) = &mut self.observer {
                        observer.exited(warp.index, group.lanes);
                    }
                    return Ok(());
                }
            };
            group.here_mut().go_to(target);
            if target <= here.block {
                self.trips_left -= 1;
                if program.functions[here.function].waiting_latches.contains(&here.block) && warp.patience.is_lost() {
                    group.state = State::Yielded;
                    if let Some(observer) = self.observer.as_mut().filter(|_| warp.can_run()) {
                        observer.overtaken(&warp.view(&group));
                    }
                }
            }
            if !runs_on || group.state == State::Yielded || self.trips_left == 0 {
                warp.groups.push(group);
                return Ok(());
            }
        }
    }

    /// False, with nothing done, if the instruction makes the group wait or go elsewhere.
    #[inline(always)]
    fn run_in_place(
        &mut self,
        instruction: &Instruction,
        warp: &mut Warp,
        lanes: LaneMask,
        here: Position,
    ) -> Result<bool, Box<Fault>> {
        let first_register = here.first_register as usize;
        match &instruction.op {
            Op::Barrier { .. } => return Ok(false),
            Op::Call(_) if instruction.op.enters_function() => return Ok(false),
            Op::Collective { members, .. } if !warp.has_gathered(lanes, *members, first_register) => return Ok(false),
            Op::Alloca { .. }
            | Op::RestoreStack { .. }
            | Op::Special { special: Special::FrameAddress | Special::StackTop, .. } => {
                return self.use_stack(instruction, warp, lanes, here).map(|()| true);
            }
            _ => {}
        }
        let registers = &mut warp.registers[first_register..];
        self.block.execute(instruction, warp.index, lanes, registers)?;
        if instruction.op.polls() {
            let results = instruction.op.writes().iter().map(|dst| &registers[dst.index()]);
            warp.patience.observe_op(&instruction.op, results.flat_map(|result| lanes.iter().map(|lane| result[lane])));
        }
        Ok(true)
    }

    /// As [`Self::run_in_place`], for the instruction with this index in the group's block.
    fn run_observed(
        &mut self,
        instruction: &Instruction,
        index: u32,
        warp: &mut Warp,
        group: &mut Group,
    ) -> Result<bool, Box<Fault>> {
        group.here_mut().index = index;
        let (here, threads) = (group.here(), warp.view(group));
        let first_register = here.first_register as usize;
        let observer = self.observer.as_mut().expect("the caller has seen one");
        let lanes = match instruction.op {
            Op::Barrier { .. } => return Ok(false),
            Op::Collective { members, .. } if !warp.has_gathered(group.lanes, members, first_register) => {
                return Ok(false);
            }
            Op::Collective { .. } => {
                observer.gathered(&[threads]);
                return self.run_in_place(instruction, warp, group.lanes, here);
            }
            _ => observer
                .before(instruction, &threads)
                .map_err(|cause| self.block.fault(cause, warp.index, group.lanes.lowest(), instruction.origin))?,
        };
        if !lanes.is_empty() && !self.run_in_place(instruction, warp, lanes, here)? {
            return Ok(false);
        }
        if lanes != group.lanes {
            for dst in instruction.op.writes() {
                warp.registers[first_register + dst.index()].assign(group.lanes.without(lanes), &Lanes::splat(0));
            }
        }
        if let Some(observer) = &mut self.observer {
            observer.after(instruction, &warp.view(group));
        }
        Ok(true)
    }

    fn stop_at(&mut self, instruction: &Instruction, warp: &mut Warp, mut group: Group) -> Result<(), Box<Fault>> {
        match &instruction.op {
            Op::Call(call) => {
                let called = self.call(call, instruction.origin, warp, &mut group);
                called.map_err(|fault| group.trace(fault, self.program))?;
                self.trips_left -= 1;
                warp.groups.push(group);
            }
            Op::Collective { kind, members, .. } => warp.start_gathering(group, *kind, *members),
            _ => warp.groups.push(Group { state: State::AtBarrier, ..group }),
        }
        Ok(())
    }
}

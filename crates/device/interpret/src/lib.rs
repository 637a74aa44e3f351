//! Runs any kernel, 32 lanes at a time, with independent thread scheduling.
//!
//! A thread block starts as a convoy, in which all its warps run each instruction together, and mostly ends as one.
//!
//! Otherwise the lanes of a warp that stand at the same place form a group. The earliest group always runs, so that
//! lanes which have diverged meet again where their paths join. A group that keeps polling yields to the others, a warp
//! in which all do so yields to the other warps, and a block to other blocks.
#![forbid(unsafe_code)]

mod barrier;
mod call;
mod convoy;
mod decoded;
mod frame;
mod gather;
mod group;
mod observer;
mod solo;
mod spin_budget;
mod step;
mod turn;
mod warp;

use ptxkit_ir::{BasicBlockId, FunctionId, Program};
use ptxkit_warp::{Cause, Fault, LaneMask, Lanes, Progress, ThreadBlock};

use crate::barrier::Barriers;
use crate::convoy::{Convoy, Outcome};
use crate::decoded::Decoded;
pub use crate::group::{Position, State};
pub use crate::observer::{Observer, Threads};
use crate::turn::Turn;
use crate::warp::Warp;

/// Where the threads of one block stand. It serves one block after another.
pub struct Interpreter<'a> {
    program: &'a Program,
    decoded: Decoded,
    /// While it is under way, the warps have only their registers.
    convoy: Convoy,
    warps: Vec<Warp>,
    barriers: Barriers,
    polling_rounds: u32,
    /// Each time this wraps the block counts as busy, for barriers keep its turns short.
    rounds: u8,
    /// Left by warps that have ended. Handing them on keeps a kernel without barriers in one cached register file.
    spare_registers: Vec<Vec<Lanes>>,
}

type Observed<'a, 'o> = Option<&'a mut (dyn Observer + 'o)>;

/// Rounds of polling that make a block stalled.
const ROUNDS_TO_STALL: u32 = 64;
/// What a round counts for while the block is asleep. Whoever it waits for may need this core.
const SLEEPING_ROUND: u32 = 32;

impl<'a> Interpreter<'a> {
    pub fn new(program: &'a Program) -> Self {
        Self {
            program,
            decoded: Decoded::default(),
            convoy: Convoy::default(),
            warps: Vec::new(),
            barriers: Barriers::default(),
            polling_rounds: 0,
            rounds: 0,
            spare_registers: Vec::new(),
        }
    }

    /// Puts every thread of the block at the start of `program`.
    pub fn start(&mut self, program: &'a Program, block: &ThreadBlock<'_>) {
        self.clear(program, block);
        self.convoy.start(block);
    }

    /// Leaves the block with no threads, for [`Self::restore_warp`] to fill.
    pub fn clear(&mut self, program: &'a Program, block: &ThreadBlock<'_>) {
        if !std::ptr::eq(self.program, program) {
            (self.program, self.decoded) = (program, Decoded::default());
        }
        self.barriers.clear();
        self.polling_rounds = 0;
        if self.warps.is_empty() {
            self.warps.extend((0..block.grid.warps_per_block()).map(Warp::new));
        }
    }

    /// Puts a warp's lanes at the start of blocks of the kernel, and gives its registers to be filled in.
    pub fn restore_warp(
        &mut self,
        block: &ThreadBlock<'_>,
        warp: u32,
        places: impl Iterator<Item = (BasicBlockId, LaneMask)>,
    ) -> Result<&mut [Lanes], Box<Fault>> {
        let warp = &mut self.warps[warp as usize];
        for (block, lanes) in places.filter(|(_, lanes)| !lanes.is_empty()) {
            warp.place(block, 0, lanes);
        }
        warp.enter_kernel(&self.program.functions[FunctionId::KERNEL], block, &mut self.spare_registers)?;
        Ok(&mut warp.registers)
    }

    /// Runs the block for one turn, from where it stands.
    pub fn resume(&mut self, block: &mut ThreadBlock<'_>) -> Result<Progress, Box<Fault>> {
        if self.convoy.is_under_way() && block.grid.threads_per_block() > 1 {
            for warp in self.warps.iter_mut().filter(|warp| warp.registers.is_empty()) {
                warp.enter_kernel(&self.program.functions[FunctionId::KERNEL], block, &mut self.spare_registers)?;
            }
            let outcome = self.convoy.run((self.program, &self.decoded), &mut self.warps, block)?;
            if let Outcome::Busy = outcome {
                return Ok(Progress::Busy);
            }
            for warp in self.warps.iter_mut().rev().filter(|warp| warp.has_ended()) {
                self.spare_registers.push(std::mem::take(&mut warp.registers));
            }
            if let Outcome::Finished = outcome {
                return Ok(Progress::Finished);
            }
        }
        self.resume_observed(block, None)
    }

    /// Where the threads that have started and not ended stand. Only for a block that has an observer.
    pub fn threads(&self) -> impl Iterator<Item = Threads<'_>> {
        let started = self.warps.iter().filter(|warp| !warp.registers.is_empty());
        started.flat_map(|warp| warp.groups.iter().map(|group| warp.view(group)))
    }

    /// As [`Self::resume`]. A block has an observer in all its turns, or in none.
    pub fn resume_observed(
        &mut self,
        block: &mut ThreadBlock<'_>,
        mut observer: Observed<'_, '_>,
    ) -> Result<Progress, Box<Fault>> {
        self.convoy.break_up(&mut self.warps, 0);
        let mut has_only_slept = true;
        while self.polling_rounds < ROUNDS_TO_STALL && !block.grid.should_stop() {
            let (mut has_moved, mut is_polling, mut is_busy, mut is_asleep) = (false, false, false, true);
            for place in 0..self.warps.len() {
                let index = observer.as_mut().map_or(place, |observer| observer.warp_at(place));
                if self.warps[index].can_run() {
                    let turn = self.give_turn(index, block, observer.as_deref_mut())?;
                    has_moved = true;
                    is_polling |= matches!(turn, Turn::Polling | Turn::Asleep);
                    is_asleep &= matches!(turn, Turn::Asleep);
                    is_busy |= matches!(turn, Turn::Busy);
                }
            }
            has_only_slept &= is_asleep;
            self.polling_rounds += if is_asleep { SLEEPING_ROUND } else { is_polling.into() };
            self.rounds = self.rounds.wrapping_add(1);
            match self.warps.iter().find(|warp| !warp.has_ended()) {
                None => return Ok(Progress::Finished),
                Some(stuck) if !has_moved => {
                    return Err(stuck.fault_where_waiting(Cause::Deadlock, self.program, block));
                }
                Some(_) if is_busy || self.rounds == 0 => return Ok(Progress::Busy),
                Some(_) => {}
            }
        }
        self.polling_rounds = 0;
        Ok(if has_only_slept { Progress::Asleep } else { Progress::Stalled })
    }

    #[inline(always)]
    fn give_turn(
        &mut self,
        index: usize,
        block: &mut ThreadBlock<'_>,
        mut observer: Observed<'_, '_>,
    ) -> Result<Turn, Box<Fault>> {
        let warp = &mut self.warps[index];
        if warp.registers.is_empty() {
            warp.enter_kernel(&self.program.functions[FunctionId::KERNEL], block, &mut self.spare_registers)?;
        }
        let turn = warp.take_turn(self.program, &self.decoded, block, observer.as_deref_mut())?;
        match turn {
            Turn::Ended => {
                self.spare_registers.push(std::mem::take(&mut warp.registers));
                self.barriers.release_all_complete(&mut self.warps, self.program, observer);
            }
            Turn::Arrived(arrival) => self.barriers.arrive(arrival, index, &mut self.warps, self.program, observer),
            Turn::Polling | Turn::Asleep | Turn::Busy | Turn::Stuck => {}
        }
        Ok(turn)
    }
}

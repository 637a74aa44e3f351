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
mod compiled;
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
use ptxkit_warp::{Cause, Fault, Lanes, Progress, ThreadBlock};

pub use crate::barrier::Arrival;
use crate::barrier::Barriers;
pub use crate::compiled::{Answer, Compiled, Entrance, Event, Place, SavedCall};
use crate::convoy::{Convoy, Outcome};
use crate::decoded::Decoded;
pub use crate::frame::callable;
pub use crate::group::{Position, State};
pub use crate::observer::{Observer, Threads};
use crate::turn::Turn;
use crate::warp::Warp;

/// Where the threads of one block stand. It serves one block after another.
pub struct Interpreter<'a> {
    /// The program that blocks start with, and then those into which warps have been deoptimised.
    codes: Vec<Code<'a>>,
    /// While it is under way, the warps have only their registers.
    convoy: Convoy,
    warps: Vec<Warp>,
    barriers: Barriers,
    polling_rounds: u32,
    /// Each time this wraps the block counts as busy, for barriers keep its turns short.
    rounds: u8,
    /// Left by warps that have ended. Handing them on keeps a kernel without barriers in one cached register file.
    spare_registers: Vec<Vec<Lanes>>,
    /// Left by calls that compiled code has had interpreted.
    spare_warps: Vec<Warp>,
    /// Whether the block has run for so long that its warps are offered to compiled code.
    pub offers: bool,
    /// Whether some warp of the block has been deoptimised.
    pub has_deoptimised: bool,
}

struct Code<'a> {
    program: &'a Program,
    decoded: Decoded,
}

type Observed<'a, 'o> = Option<&'a mut (dyn Observer + 'o)>;

/// Rounds of polling that make a block stalled.
const ROUNDS_TO_STALL: u32 = 64;
/// What a round counts for while the block is asleep. Whoever it waits for may need this core.
const SLEEPING_ROUND: u32 = 32;

impl<'a> Interpreter<'a> {
    pub fn new(program: &'a Program) -> Self {
        Self {
            codes: vec![Code { program, decoded: Decoded::default() }],
            convoy: Convoy::default(),
            warps: Vec::new(),
            barriers: Barriers::default(),
            polling_rounds: 0,
            rounds: 0,
            spare_registers: Vec::new(),
            spare_warps: Vec::new(),
            offers: false,
            has_deoptimised: false,
        }
    }

    /// Puts every thread of the block at the start of `program`.
    pub fn start(&mut self, program: &'a Program, block: &ThreadBlock<'_>) {
        self.clear(program, block);
        self.convoy.start(block);
    }

    /// Likewise, and has compiled code take each warp from there.
    pub fn start_compiled(&mut self, program: &'a Program, block: &ThreadBlock<'_>) {
        self.clear(program, block);
        for warp in &mut self.warps {
            warp.place(BasicBlockId::ENTRY, 0, block.grid.lanes_of(warp.index));
            warp.offer = Some(None);
        }
        self.offers = true;
    }

    fn clear(&mut self, program: &'a Program, block: &ThreadBlock<'_>) {
        if !std::ptr::eq(self.codes[0].program, program) {
            self.codes[0] = Code { program, decoded: Decoded::default() };
        }
        (self.offers, self.has_deoptimised) = (false, false);
        self.warps.iter_mut().for_each(|warp| warp.code = 0);
        self.barriers.clear();
        self.polling_rounds = 0;
        if self.warps.is_empty() {
            self.warps.extend((0..block.grid.warps_per_block()).map(Warp::new));
        }
    }

    /// Runs the block for one turn, from where it stands.
    pub fn resume(
        &mut self,
        block: &mut ThreadBlock<'a>,
        mut compiled: Option<&mut dyn Compiled<'a>>,
    ) -> Result<Progress, Box<Fault>> {
        let Code { program, ref decoded } = self.codes[0];
        if self.convoy.is_under_way() && block.grid.threads_per_block() > 1 {
            for warp in self.warps.iter_mut().filter(|warp| warp.registers.is_empty()) {
                warp.enter_kernel(program.kernel(), block, &mut self.spare_registers)?;
            }
            let outcome = self.convoy.run((program, decoded), &mut self.warps, block)?;
            if let Outcome::Busy = outcome {
                let place = self.convoy.head().map(|head| Place {
                    program: None,
                    function: FunctionId::KERNEL,
                    head: Some(head),
                });
                let trips = step::TRIPS_PER_TURN * self.warps.len() as u32;
                let Some(place) =
                    place.filter(|&place| self.offers && compiled.as_mut().is_some_and(|it| it.is_ready(place, trips)))
                else {
                    return Ok(Progress::Busy);
                };
                decoded.heat(program, FunctionId::KERNEL).add_ready(place.head);
                self.convoy.break_up(&mut self.warps, 0);
            }
            for warp in self.warps.iter_mut().rev().filter(|warp| warp.has_ended()) {
                self.spare_registers.push(std::mem::take(&mut warp.registers));
            }
            if let Outcome::Finished = outcome {
                return Ok(Progress::Finished);
            }
        }
        match compiled.filter(|_| self.offers) {
            Some(compiled) => self.rounds(block, None, |this, index, block, _| this.mixed_turn(index, block, compiled)),
            None => self.resume_observed(block, None),
        }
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
        observer: Observed<'_, '_>,
    ) -> Result<Progress, Box<Fault>> {
        self.rounds(block, observer, |this, index, block, observer| {
            this.interpreted_turn(index, block, observer, false)
        })
    }

    /// Gives each warp a turn, again and again.
    fn rounds<'b>(
        &mut self,
        block: &mut ThreadBlock<'b>,
        mut observer: Observed<'_, '_>,
        mut give_turn: impl FnMut(&mut Self, usize, &mut ThreadBlock<'b>, Observed<'_, '_>) -> Result<Turn, Box<Fault>>,
    ) -> Result<Progress, Box<Fault>> {
        self.convoy.break_up(&mut self.warps, 0);
        let mut has_only_slept = true;
        while self.polling_rounds < ROUNDS_TO_STALL && !block.grid.should_stop() {
            let (mut has_moved, mut is_polling, mut is_busy, mut is_asleep) = (false, false, false, true);
            for place in 0..self.warps.len() {
                let index = observer.as_mut().map_or(place, |observer| observer.warp_at(place));
                if self.warps[index].can_run() {
                    let turn = give_turn(self, index, block, observer.as_deref_mut())?;
                    self.end_turn(index, turn, observer.as_deref_mut());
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
                    return Err(self.fault_where_waiting(stuck, block));
                }
                Some(_) if is_busy || self.rounds == 0 => return Ok(Progress::Busy),
                Some(_) => {}
            }
        }
        self.polling_rounds = 0;
        Ok(if has_only_slept { Progress::Asleep } else { Progress::Stalled })
    }

    #[inline(always)]
    fn end_turn(&mut self, index: usize, turn: Turn, observer: Observed<'_, '_>) {
        match turn {
            Turn::Ended => {
                let registers = std::mem::take(&mut self.warps[index].registers);
                self.spare_registers.extend((!registers.is_empty()).then_some(registers));
                self.barriers.release_all_complete(&mut self.warps, &self.codes, observer);
            }
            Turn::Arrived(arrival) => self.barriers.arrive(arrival, index, &mut self.warps, &self.codes, observer),
            Turn::Polling | Turn::Asleep | Turn::Busy | Turn::Offering | Turn::Stuck => {}
        }
    }

    #[inline(always)]
    fn interpreted_turn(
        &mut self,
        index: usize,
        block: &mut ThreadBlock<'_>,
        observer: Observed<'_, '_>,
        offers: bool,
    ) -> Result<Turn, Box<Fault>> {
        let warp = &mut self.warps[index];
        let Code { program, decoded } = &self.codes[warp.code];
        if warp.registers.is_empty() && warp.solo.is_none() {
            warp.enter_kernel(program.kernel(), block, &mut self.spare_registers)?;
        }
        warp.take_turn(program, decoded, block, observer, offers)
    }

    fn fault_where_waiting(&self, warp: &Warp, block: &ThreadBlock<'_>) -> Box<Fault> {
        match warp.answer {
            Some(_) => block.fault(Cause::Deadlock, warp.index, warp.live.lowest(), warp.barrier_origin),
            None => warp.fault_where_waiting(Cause::Deadlock, self.codes[warp.code].program, block),
        }
    }
}

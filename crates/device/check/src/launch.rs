//! Runs the blocks of a checked launch: one after another, and side by side only once they wait.

use std::sync::atomic::Ordering;
use std::time::Duration;

use ptxkit_interpret::{Interpreter, Progress, State as Standing};
use ptxkit_warp::{Cause, Fault, Grid, ThreadBlock};

use crate::analysis::Code;
use crate::stall::{Round, Verdict};
use crate::watch::{BlockWatch, LaunchWatch, Watch};
use crate::{Checker, HostCall, State};

/// A seed shuffles the blocks only this far, since a block may wait for those before it.
const SHUFFLED_BLOCKS: u64 = 16;
const NAP: Duration = Duration::from_micros(50);

/// Why a launch did not end.
pub enum Stop {
    Fault(Box<Fault>),
    Deadlock,
    OutOfMemory,
    Cancelled,
}

struct Resident<'g> {
    interpreter: Interpreter<'g>,
    memory: ThreadBlock<'g>,
    watch: BlockWatch,
}

struct Scheduler<'g> {
    code: Code<'g>,
    grid: &'g Grid<'g>,
    watch: LaunchWatch<'g>,
    residents: Vec<Resident<'g>>,
    /// The next blocks to start, from the end. `drawn` have been put here so far.
    upcoming: Vec<u64>,
    drawn: u64,
}

impl Checker {
    /// At most `most_residents` blocks are under way at once.
    pub fn run<'g>(
        &self,
        code: Code<'g>,
        grid: &'g Grid<'g>,
        call: Option<&'g HostCall>,
        most_residents: usize,
    ) -> Result<(), Stop> {
        let watch = LaunchWatch::new(code, grid, call, &self.settings, &self.state.lock());
        let mut scheduler = Scheduler { code, grid, watch, residents: Vec::new(), upcoming: Vec::new(), drawn: 0 };
        let result = self.run_rounds(&mut scheduler, most_residents);
        self.state.lock().ledger.print_new();
        result
    }

    fn run_rounds(&self, scheduler: &mut Scheduler<'_>, most_residents: usize) -> Result<(), Stop> {
        let (mut own_progress, grid) = (0, scheduler.grid);
        scheduler.admit(1)?;
        while !scheduler.residents.is_empty() {
            if grid.should_stop() {
                return Err(Stop::Cancelled);
            }
            let mut outcomes = Vec::new();
            for index in (0..scheduler.residents.len()).rev() {
                outcomes.push(scheduler.give_turn(index, &mut self.state.lock())?);
            }
            let mut state = self.state.lock();
            let verdict = scheduler.watch.probe.judge(&Round {
                has_block_changed: outcomes.contains(&Progress::Finished),
                has_other_moved: state.progress != own_progress,
                is_host_waiting: self.waiting_hosts.load(Ordering::Relaxed) > 0,
                warps: scheduler.residents.len() * grid.warps_per_block() as usize,
            });
            state.progress += u64::from(verdict == Verdict::Moving);
            own_progress = state.progress;
            state.ledger.print_overdue();
            let all_wait = outcomes.iter().all(|outcome| matches!(outcome, Progress::Stalled | Progress::Asleep));
            let room = most_residents.saturating_sub(scheduler.residents.len());
            if (all_wait || verdict != Verdict::Moving) && room > 0 && scheduler.unstarted() > 0 {
                scheduler.admit(room.min(scheduler.residents.len()))?;
            } else if verdict == Verdict::Stuck {
                return Err(scheduler.report_deadlock(0..scheduler.residents.len(), &mut state));
            } else if outcomes.iter().all(|outcome| *outcome == Progress::Asleep) {
                drop(state);
                std::thread::sleep(NAP);
            }
        }
        Ok(())
    }
}

impl Scheduler<'_> {
    fn unstarted(&self) -> u64 {
        self.grid.block_count() - self.drawn + self.upcoming.len() as u64
    }

    fn admit(&mut self, count: usize) -> Result<(), Stop> {
        for _ in 0..self.unstarted().min(count as u64) {
            let multiprocessor = self.residents.len() as u32 % self.grid.multiprocessors;
            let memory = ThreadBlock::new(self.grid, multiprocessor).ok_or(Stop::OutOfMemory)?;
            let (interpreter, watch) = (Interpreter::new(self.code.program), BlockWatch::new(&self.watch));
            self.residents.push(Resident { interpreter, memory, watch });
            self.start_next(self.residents.len() - 1);
        }
        Ok(())
    }

    /// Gives a resident the next block, or retires it.
    fn start_next(&mut self, index: usize) {
        if self.upcoming.is_empty() {
            let end = self.grid.block_count().min(self.drawn + SHUFFLED_BLOCKS);
            self.upcoming.extend((std::mem::replace(&mut self.drawn, end)..end).rev());
            self.watch.shuffler.iter_mut().for_each(|shuffler| shuffler.shuffle(&mut self.upcoming));
        }
        let Some(number) = self.upcoming.pop() else {
            self.residents.remove(index);
            return;
        };
        let Resident { interpreter, memory, watch } = &mut self.residents[index];
        memory.start(number, self.code.program.site_count);
        interpreter.start(self.code.program, memory);
        watch.start(number, &self.watch);
    }

    fn give_turn(&mut self, index: usize, state: &mut State) -> Result<Progress, Stop> {
        let Resident { interpreter, memory, watch: block } = &mut self.residents[index];
        block.order.resume(state.time, &mut self.watch.timeline);
        let mut watch = Watch { state, launch: &mut self.watch, block };
        let result = interpreter.run_observed(memory, Some(&mut watch));
        watch.state.time = watch.block.order.pause(&mut watch.launch.timeline);
        match result {
            Ok(Progress::Finished) => self.start_next(index),
            Ok(_) if watch.launch.probe.is_on() => {
                let moving =
                    interpreter.threads().filter(|group| matches!(group.state, Standing::Ready | Standing::Yielded));
                moving.for_each(|group| watch.launch.probe.see_registers(self.code, watch.block.order.block, &group));
            }
            Ok(_) => {}
            Err(fault) if matches!(fault.cause, Cause::Deadlock) => {
                watch.report_stuck_collectives(interpreter.threads());
                return Err(self.report_deadlock(index..index + 1, state));
            }
            Err(fault) => {
                watch.report_fault(&fault);
                return Err(Stop::Fault(fault));
            }
        }
        result.map_err(Stop::Fault)
    }

    fn report_deadlock(&mut self, stuck: std::ops::Range<usize>, state: &mut State) -> Stop {
        let unstarted = if stuck.len() > 1 { self.unstarted() } else { 0 };
        let groups = self.residents[stuck]
            .iter()
            .flat_map(|resident| resident.interpreter.threads().map(|group| (resident.watch.order.block, group)));
        let block = &mut BlockWatch::new(&self.watch);
        Watch { state, launch: &mut self.watch, block }.report_deadlock(groups, unstarted);
        Stop::Deadlock
    }
}

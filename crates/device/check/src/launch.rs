//! Follows one checked launch, as the scheduler gives its blocks their turns.

use std::sync::atomic::{AtomicU32, Ordering};

use ptxkit_interpret::{Interpreter, State as Standing, Threads};
use ptxkit_schedule::{Halt, LaunchObserver, Round, Verdict};
use ptxkit_warp::{Cause, Progress, ThreadBlock};

use crate::checker::Checker;
use crate::stall::Evidence;
use crate::state::{SharedState, State};
use crate::team::Team;
use crate::watch::{BlockWatch, LaunchWatch, Watch};

/// A seed shuffles the blocks only this far, since a block may wait for those before it.
const SHUFFLED_BLOCKS: u64 = 16;

pub struct CheckedLaunch<'g> {
    watch: LaunchWatch<'g>,
    ground: Ground<'g>,
    waiting_hosts: &'g AtomicU32,
    /// One for each slot.
    blocks: Vec<BlockWatch>,
    /// The next blocks to start, from the end.
    upcoming: Vec<u64>,
    /// What [`State::progress`] was after this launch's last round.
    own_progress: u64,
}

/// The state that a launch's observer works on.
pub enum Ground<'g> {
    /// The process's, which it locks for each turn.
    Common(&'g SharedState),
    /// One core's own, until that goes back to the team.
    Fork(&'g Team, Option<Box<State>>),
}

impl<'g> CheckedLaunch<'g> {
    pub fn new(checker: &'g Checker, watch: LaunchWatch<'g>, ground: Ground<'g>) -> Self {
        let waiting_hosts = &checker.waiting_hosts;
        Self { watch, ground, waiting_hosts, blocks: Vec::new(), upcoming: Vec::new(), own_progress: 0 }
    }
}

impl Ground<'_> {
    fn with<T>(&mut self, work: impl FnOnce(&mut State) -> T) -> T {
        match self {
            Self::Common(state) => work(&mut state.lock()),
            Self::Fork(_, state) => work(state.as_mut().expect("it goes back only when the observer is dropped")),
        }
    }
}

impl LaunchObserver for CheckedLaunch<'_> {
    fn cluster_at(&mut self, place: u64) -> u64 {
        if self.upcoming.is_empty() && self.watch.shuffler.is_some() {
            self.upcoming.extend((place..self.watch.grid.block_count().min(place + SHUFFLED_BLOCKS)).rev());
            self.watch.shuffler.iter_mut().for_each(|shuffler| shuffler.shuffle(&mut self.upcoming));
        }
        self.upcoming.pop().unwrap_or(place)
    }

    fn block_started(&mut self, slot: usize, number: u64) {
        self.blocks.resize_with(self.blocks.len().max(slot + 1), || BlockWatch::new(&self.watch));
        self.blocks[slot].start(number, &self.watch);
    }

    fn turn(
        &mut self,
        slot: usize,
        interpreter: &mut Interpreter<'_>,
        memory: &mut ThreadBlock<'_>,
    ) -> Result<Progress, Halt> {
        self.ground.with(|state| {
            Watch { state, launch: &mut self.watch, block: &mut self.blocks[slot] }.take_turn(interpreter, memory)
        })
    }

    fn round_ended(&mut self, round: &Round) -> Verdict {
        self.ground.with(|state| {
            let verdict = self.watch.probe.judge(&Evidence {
                has_block_changed: round.has_block_finished,
                has_other_moved: state.progress != self.own_progress,
                is_host_waiting: self.waiting_hosts.load(Ordering::Relaxed) > 0,
                warps: round.resident_blocks * self.watch.grid.warps_per_block() as usize,
            });
            state.progress += u64::from(verdict == Verdict::Moving);
            self.own_progress = state.progress;
            match self.watch.team {
                None => state.ledger.print_overdue(),
                Some(team) if !state.ledger.is_empty() || !round.has_block_finished => team.report(&mut state.ledger),
                Some(_) => {}
            }
            verdict
        })
    }

    fn stuck(&mut self, threads: &mut dyn Iterator<Item = (u64, Threads<'_>)>, unstarted_blocks: u64) {
        let block = &mut BlockWatch::new(&self.watch);
        self.ground
            .with(|state| Watch { state, launch: &mut self.watch, block }.report_deadlock(threads, unstarted_blocks));
    }
}

impl Watch<'_, '_> {
    fn take_turn(&mut self, interpreter: &mut Interpreter<'_>, memory: &mut ThreadBlock<'_>) -> Result<Progress, Halt> {
        [self.block.shared_on_host, _, _] = memory.host_addresses();
        self.block.order.resume(self.state.time, &mut self.launch.timeline);
        let (number, code) = (self.block.order.block, self.launch.code);
        self.launch.team.inspect(|team| team.note_run(self.block.order.resumed(), number));
        let result = interpreter.resume_observed(memory, Some(self));
        self.launch.held.clear();
        self.state.time = self.block.order.pause(&mut self.launch.timeline);
        match &result {
            Ok(_) if self.launch.probe.is_on() => {
                let moving = interpreter.threads().filter(|it| matches!(it.state, Standing::Ready | Standing::Yielded));
                moving.for_each(|group| self.launch.probe.see_registers(code, number, &group));
            }
            Ok(_) => {}
            Err(fault) if matches!(fault.cause, Cause::Deadlock) => {
                self.report_stuck_collectives(interpreter.threads());
                self.report_deadlock(interpreter.threads().map(|group| (number, group)), 0);
                return Err(Halt::Deadlock);
            }
            Err(fault) => self.report_fault(fault),
        }
        Ok(result?)
    }
}

impl Drop for CheckedLaunch<'_> {
    fn drop(&mut self) {
        match &mut self.ground {
            Ground::Common(state) => state.lock().ledger.print_new(),
            Ground::Fork(team, state) => state.take().into_iter().for_each(|fork| team.leave(*fork)),
        }
    }
}

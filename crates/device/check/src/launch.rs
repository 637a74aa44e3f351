//! Follows one checked launch, as the scheduler gives its blocks their turns.

use std::sync::atomic::{AtomicU32, Ordering};

use parking_lot::Mutex;
use ptxkit_interpret::{Interpreter, State as Standing, Threads};
use ptxkit_schedule::{Halt, LaunchObserver, Round, Verdict};
use ptxkit_warp::{Cause, Progress, ThreadBlock};

use crate::stall::Evidence;
use crate::state::State;
use crate::watch::{BlockWatch, LaunchWatch, Watch};

/// A seed shuffles the blocks only this far, since a block may wait for those before it.
const SHUFFLED_BLOCKS: u64 = 16;

pub struct CheckedLaunch<'g> {
    watch: LaunchWatch<'g>,
    state: &'g Mutex<State>,
    waiting_hosts: &'g AtomicU32,
    /// One for each slot.
    blocks: Vec<BlockWatch>,
    /// The next blocks to start, from the end.
    upcoming: Vec<u64>,
    /// What [`State::progress`] was after this launch's last round.
    own_progress: u64,
}

impl<'g> CheckedLaunch<'g> {
    pub fn new(watch: LaunchWatch<'g>, state: &'g Mutex<State>, waiting_hosts: &'g AtomicU32) -> Self {
        Self { watch, state, waiting_hosts, blocks: Vec::new(), upcoming: Vec::new(), own_progress: 0 }
    }
}

impl LaunchObserver for CheckedLaunch<'_> {
    fn cluster_at(&mut self, place: u64) -> u64 {
        if self.upcoming.is_empty() {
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
        let (state, block) = (&mut *self.state.lock(), &mut self.blocks[slot]);
        [block.shared_on_host, _, _] = memory.host_addresses();
        block.order.resume(state.time, &mut self.watch.timeline);
        let (number, code) = (block.order.block, self.watch.code);
        let mut watch = Watch { state, launch: &mut self.watch, block };
        let result = interpreter.resume_observed(memory, Some(&mut watch));
        watch.state.time = watch.block.order.pause(&mut watch.launch.timeline);
        match &result {
            Ok(_) if watch.launch.probe.is_on() => {
                let moving = interpreter.threads().filter(|it| matches!(it.state, Standing::Ready | Standing::Yielded));
                moving.for_each(|group| watch.launch.probe.see_registers(code, number, &group));
            }
            Ok(_) => {}
            Err(fault) if matches!(fault.cause, Cause::Deadlock) => {
                watch.report_stuck_collectives(interpreter.threads());
                watch.report_deadlock(interpreter.threads().map(|group| (number, group)), 0);
                return Err(Halt::Deadlock);
            }
            Err(fault) => watch.report_fault(fault),
        }
        Ok(result?)
    }

    fn round_ended(&mut self, round: &Round) -> Verdict {
        let mut state = self.state.lock();
        let verdict = self.watch.probe.judge(&Evidence {
            has_block_changed: round.has_block_finished,
            has_other_moved: state.progress != self.own_progress,
            is_host_waiting: self.waiting_hosts.load(Ordering::Relaxed) > 0,
            warps: round.resident_blocks * self.watch.grid.warps_per_block() as usize,
        });
        state.progress += u64::from(verdict == Verdict::Moving);
        self.own_progress = state.progress;
        state.ledger.print_overdue();
        verdict
    }

    fn stuck(&mut self, threads: &mut dyn Iterator<Item = (u64, Threads<'_>)>, unstarted_blocks: u64) {
        let (state, block) = (&mut *self.state.lock(), &mut BlockWatch::new(&self.watch));
        Watch { state, launch: &mut self.watch, block }.report_deadlock(threads, unstarted_blocks);
    }
}

impl Drop for CheckedLaunch<'_> {
    fn drop(&mut self) {
        self.state.lock().ledger.print_new();
    }
}

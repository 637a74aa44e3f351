//! Checks one launch on several cores.
//!
//! This is for kernels whose blocks cannot synchronise with each other, so that the order in which they run tells
//! nothing. Each core has a fork of the state and a stretch of time of its own. They share only the history of global
//! memory, which starts empty, and so any stamp there from another stretch is another block's.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use parking_lot::Mutex;
use ptxkit_schedule::{Launch, LaunchObserver};
use ptxkit_warp::Grid;

use crate::analysis::Code;
use crate::checker::Checker;
use crate::history::Stripes;
use crate::launch::{CheckedLaunch, Ground};
use crate::order::Timeline;
use crate::report::Ledger;
use crate::state::State;
use crate::time::{END_OF_TIME, Stamp, TICK, Time};
use crate::watch::{Contexts, LaunchWatch};
use crate::work::Pending;

/// A smaller launch gains nothing, and on one core it repeats exactly.
const LEAST_BLOCKS: u64 = 8;
const LEAST_THREADS: u64 = 4096;
/// Each core copies the list of objects, so the launch must have this many threads for each.
const THREADS_PER_OBJECT: u64 = 16;

pub struct Team {
    checker: &'static Checker,
    /// The checker's state until the launch ends, and the forks of the cores that are done.
    states: Mutex<(Option<State>, Vec<State>)>,
    /// By the slot of their object.
    histories: Vec<OnceLock<Stripes>>,
    /// For each core, when each run of a block began, and the block.
    runs: Vec<Mutex<Vec<(Time, u64)>>>,
    cores_joined: AtomicUsize,
    pub contexts: Mutex<Contexts>,
}

impl Team {
    /// `None` if the launch has to run on one core.
    pub fn new(checker: &'static Checker, launch: &Launch, grid: &Grid<'_>, cores: u32) -> Option<Self> {
        let threads = grid.block_count().saturating_mul(grid.threads_per_block().into());
        let is_worth_it = cores > 1 && grid.block_count() >= LEAST_BLOCKS && threads >= LEAST_THREADS;
        // A seed promises the same order each time.
        if !is_worth_it || checker.settings.seed.is_some() || !Code::of(&launch.kernel)?.analysis.has_independent_blocks
        {
            return None;
        }
        // Pieces of pageable memory become objects as they are touched, and forks cannot add any.
        if grid.memory.reaches_pageable() {
            return None;
        }
        // A fork has no footprints of other work, so it could find no race with that.
        let Pending { work, .. } = launch.attachment.as_ref()?.downcast_ref()?;
        let state = checker.state.take_if(|state| {
            let slots = state.objects.slots();
            slots.len() as u64 <= threads / THREADS_PER_OBJECT
                && !slots.iter().flatten().any(|object| object.footprints.has_unordered(work, &checker.work_order))
        })?;
        Some(Self {
            checker,
            histories: state.objects.slots().iter().map(|_| OnceLock::new()).collect(),
            states: Mutex::new((Some(state), Vec::new())),
            runs: (0..cores).map(|_| Mutex::default()).collect(),
            cores_joined: AtomicUsize::new(0),
            contexts: Mutex::default(),
        })
    }

    #[inline(always)]
    pub fn history(&self, slot: usize, bytes: usize) -> &Stripes {
        self.histories[slot].get_or_init(|| Stripes::new(bytes, self.runs.len()))
    }

    pub fn note_run(&self, began: Time, block: u64) {
        let mut runs = self.runs[(began / self.stretch()) as usize].lock();
        if runs.last() != Some(&(began, block)) {
            runs.push((began, block));
        }
    }

    pub fn block_of(&self, stamp: Stamp) -> Option<u64> {
        let runs = self.runs.get((stamp / self.stretch()) as usize)?.lock();
        runs[..runs.partition_point(|&(began, _)| began <= stamp)].last().map(|&(_, block)| block)
    }

    /// Moves a core's findings to the process's ledger.
    pub fn report(&self, own: &mut Ledger) {
        if let Some(state) = &mut self.states.lock().0 {
            state.ledger.take_from(own);
            state.ledger.print_overdue();
        }
    }

    /// Takes the fork of a core that is done.
    pub fn leave(&self, mut fork: State) {
        self.report(&mut fork.ledger);
        self.states.lock().1.push(fork);
    }

    /// How much time each core has.
    fn stretch(&self) -> Time {
        END_OF_TIME / self.runs.len() as u64 / TICK * TICK
    }
}

impl ptxkit_schedule::Team for Team {
    fn observer<'a>(&'a self, launch: &'a Launch, grid: &'a Grid<'a>) -> Box<dyn LaunchObserver + 'a> {
        let core = self.cores_joined.fetch_add(1, Ordering::Relaxed);
        let start = core as u64 * self.stretch();
        let fork = self.states.lock().0.as_mut().expect("the launch has not finished").fork(start);
        let timeline = Timeline::of_one_core(start + self.stretch() - TICK, grid.block_count());
        let code = Code::of(&launch.kernel).expect("the team was made for it");
        let mut watch = LaunchWatch::new(self.checker, (launch, code, grid), timeline, Some(self));
        watch.core = core;
        Box::new(CheckedLaunch::new(self.checker, watch, Ground::Fork(self, Some(Box::new(fork)))))
    }

    fn finish(&self) {
        let (Some(mut state), forks) = std::mem::take(&mut *self.states.lock()) else { return };
        state.objects.join(forks.into_iter().map(|fork| fork.objects).collect(), &self.checker.work_order);
        state.progress += 1;
        state.ledger.print_new();
        self.checker.state.put_back(state);
    }
}

impl Drop for Team {
    /// The state has to go back even if the launch has failed to start.
    fn drop(&mut self) {
        ptxkit_schedule::Team::finish(self);
    }
}

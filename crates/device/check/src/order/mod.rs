//! Happens-before, as the threads of one block know it. PTX ISA, "Memory Consistency Model".
//!
//! All checked launches share one time, which ticks whenever a block starts to run or synchronises. Most order comes
//! from barriers of the whole block or of a whole warp, and the time of the last one says it all. Whatever else a
//! thread has learnt is in a [`Clock`].

mod view;

use std::mem::take;

use ptxkit_warp::{LaneMask, WARP_SIZE};

pub use self::view::{Distance, Times, View};
use crate::clock::{Clock, Shape};
use crate::synchrony::Reach;
use crate::time::{CONTEXT_BITS, END_OF_TIME, Stamp, TICK, Time, thread_of};

/// Which block of a launch ran when.
pub struct Timeline {
    started: Time,
    /// The first and last time of each run, and its block.
    runs: Vec<(Time, Time, u64)>,
    shape: Shape,
    /// Whether this is one core's, in a team. A stamp that is in none of its runs is then another core's.
    is_partial: bool,
    /// The last time that it may come to.
    end: Time,
}

pub struct Order {
    pub block: u64,
    shape: Shape,
    started: Time,
    /// No other block has run since.
    resumed: Time,
    now: Time,
    barrier: Time,
    warp_barriers: [Time; WARP_SIZE],
    /// What has come through a barrier, and so holds for every thread.
    common: Knowledge,
    /// What fences have released since the last barrier.
    fenced: [Clock; 2],
    /// Empty until a thread has something of its own.
    threads: Vec<Knowledge>,
}

/// The pairs go by [`Reach`].
#[derive(Clone, Default)]
pub struct Knowledge {
    known: Clock,
    /// What a strong write passes on: all that came before the last fence.
    pub released: [Clock; 2],
    /// What strong reads have met, and the next fence will make known.
    pub seen: [Clock; 2],
}

impl Timeline {
    pub fn new(now: Time, blocks: u64) -> Self {
        Self {
            started: now + TICK,
            runs: Vec::new(),
            shape: Shape::for_blocks(blocks),
            is_partial: false,
            end: END_OF_TIME - TICK,
        }
    }

    /// For one core of a team, which has a stretch of time to itself. All the team's stamps are of this launch.
    pub fn of_one_core(end: Time, blocks: u64) -> Self {
        Self { is_partial: true, end, ..Self::new(0, blocks) }
    }

    /// Whether an access is by this launch.
    pub fn has(&self, stamp: Stamp) -> bool {
        self.is_partial || self.block_of(stamp).is_some()
    }

    /// `None` if the access was another launch's, or another core's.
    pub fn block_of(&self, stamp: Stamp) -> Option<u64> {
        let (_, last, block) = *self.runs[..self.runs.partition_point(|run| run.0 <= stamp)].last()?;
        (stamp / TICK <= last / TICK).then_some(block)
    }
}

impl Order {
    /// Of a block that has yet to run.
    pub fn new(block: u64, timeline: &Timeline) -> Self {
        let (started, resumed, now, barrier, warp_barriers, common, fenced, threads) = Default::default();
        Self { block, shape: timeline.shape, started, resumed, now, barrier, warp_barriers, common, fenced, threads }
    }

    pub fn resume(&mut self, time: Time, timeline: &mut Timeline) {
        if self.started == 0 || time != self.now {
            (self.now, self.resumed) = (time + TICK, time + TICK);
            timeline.runs.push((self.now, 0, self.block));
        }
        if self.started == 0 {
            (self.started, self.barrier) = (self.now, self.now);
        }
        timeline.runs.last_mut().expect("the block has a run").1 = timeline.end;
    }

    /// When its current run began.
    pub fn resumed(&self) -> Time {
        self.resumed
    }

    /// Gives the time that it has reached.
    pub fn pause(&self, timeline: &mut Timeline) -> Time {
        assert!(self.now < timeline.end, "the checker counts at most 2^33 synchronisations");
        timeline.runs.last_mut().expect("the block has been resumed").1 = self.now;
        self.now
    }

    #[inline]
    pub fn view<'a>(&'a self, warp: u32, is_shared: bool, timeline: &'a Timeline) -> View<'a> {
        let (settled, own_from) = if is_shared { (self.barrier, 0) } else { (timeline.started, self.resumed) };
        let details = (self.has_clocks() || own_from > self.started).then_some((self, timeline));
        let warp_barrier = self.warp_barriers[warp as usize];
        View { times: Times { settled, now: self.now, own_from, barrier: self.barrier, warp_barrier }, details }
    }

    /// A barrier of all the block's threads. Fences on either side of it count for all of them, as they do on a GPU.
    pub fn synchronize_block(&mut self) {
        self.barrier = self.tick();
        for thread in &mut self.threads {
            self.common.known.join(&take(&mut thread.known));
            join_each(&mut self.common.seen, &take(&mut thread.seen));
        }
        join_each(&mut self.common.released, &take(&mut self.fenced));
    }

    /// A barrier of some lanes, which may be all that `are_live`.
    pub fn synchronize_lanes(&mut self, warp: u32, lanes: LaneMask, are_live: LaneMask) {
        let mut pooled = Knowledge::default();
        if lanes.contains(are_live) {
            self.warp_barriers[warp as usize] = self.tick();
            if self.threads.is_empty() {
                return;
            }
        } else {
            pooled.known = self.snapshot(warp, lanes);
        }
        self.for_each(warp, lanes, |thread| {
            pooled.known.join(&thread.known);
            join_each(&mut pooled.seen, &thread.seen);
        });
        self.for_each(warp, lanes, |thread| (thread.known, thread.seen) = (pooled.known.clone(), pooled.seen.clone()));
    }

    /// All that these lanes have done or know of.
    pub fn snapshot(&mut self, warp: u32, lanes: LaneMask) -> Clock {
        let (now, shape, block) = (self.tick(), self.shape, self.block);
        let mut clock = shape.of_lanes(block, warp, lanes, now);
        if lanes != LaneMask::ALL && self.warp_barriers[warp as usize] > self.barrier {
            clock.join(&shape.of_lanes(block, warp, LaneMask::ALL, self.warp_barriers[warp as usize]));
        }
        if self.barrier > self.started {
            clock.join(&shape.of_block(block, self.barrier));
        }
        let mut learnt = self.common.known.clone();
        self.for_each(warp, lanes, |thread| learnt.join(&thread.known));
        learnt.join(&clock);
        learnt
    }

    pub fn learn(&mut self, warp: u32, clock: &Clock) {
        let mut last = (Clock::default(), clock.clone());
        self.for_each(warp, LaneMask::ALL, |thread| {
            // Lanes mostly know the same, and then keep sharing one clock.
            if !thread.known.is(&last.0) {
                last = (thread.known.clone(), thread.known.clone());
                last.1.join(clock);
            }
            thread.known = last.1.clone();
        });
    }

    pub fn acquire(&mut self, warp: u32, lanes: LaneMask, scope: Reach) {
        let through_barriers = self.common.seen.clone();
        self.for_each(warp, lanes, |thread| {
            for (own, shared) in thread.seen[..=scope as usize].iter_mut().zip(&through_barriers) {
                thread.known.join(&take(own));
                thread.known.join(shared);
            }
        });
    }

    pub fn release(&mut self, warp: u32, lanes: LaneMask, scope: Reach) {
        let clock = self.snapshot(warp, lanes);
        self.fenced[..=scope as usize].iter_mut().for_each(|fenced| fenced.join(&clock));
        self.for_each(warp, lanes, |thread| thread.released[..=scope as usize].fill(clock.clone()));
    }

    #[inline]
    pub fn has_clocks(&self) -> bool {
        !self.threads.is_empty()
    }

    /// A thread's own knowledge, and the block's.
    pub fn knowledge(&mut self, thread: u32) -> (&mut Knowledge, &Knowledge) {
        if self.threads.len() <= thread as usize {
            self.threads.resize((thread as usize + 1).next_multiple_of(WARP_SIZE), Knowledge::default());
        }
        (&mut self.threads[thread as usize], &self.common)
    }

    fn for_each(&mut self, warp: u32, lanes: LaneMask, mut visit: impl FnMut(&mut Knowledge)) {
        lanes.iter().for_each(|lane| visit(self.knowledge(warp * WARP_SIZE as u32 + lane as u32).0));
    }

    fn tick(&mut self) -> Time {
        self.now += TICK;
        self.now
    }

    #[inline(never)]
    fn knows(&self, thread: u32, block: u64, stamp: Stamp) -> bool {
        let has_it = |knowledge: &Knowledge| self.shape.time_of(&knowledge.known, block, thread_of(stamp)) > stamp;
        has_it(&self.common) || self.threads.get(thread as usize).is_some_and(has_it)
    }
}

fn join_each(clocks: &mut [Clock; 2], others: &[Clock; 2]) {
    clocks.iter_mut().zip(others).for_each(|(clock, other)| clock.join(other));
}

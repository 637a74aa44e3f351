//! Whether an earlier access happens before what a warp does now.

use ptxkit_warp::WARP_SIZE;

use super::{CONTEXT_BITS, END_OF_TIME, Order, Stamp, TICK, Time, Timeline, thread_of};

/// Whose an earlier access is, if it does not happen before a thread's next one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Distance {
    Ordered,
    OtherLane,
    OtherWarp,
    OtherBlock,
}

/// What one warp needs to judge earlier accesses to one kind of memory.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub times: Times,
    /// Only for a block that has clocks, or has taken turns with another.
    pub(super) details: Option<(&'a Order, &'a Timeline)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Times {
    /// All before this is ordered.
    pub settled: Time,
    pub now: Time,
    /// All from here until now is this block's.
    pub(super) own_from: Time,
    pub(super) barrier: Time,
    pub(super) warp_barrier: Time,
}

impl Times {
    /// As [`View::distance`] with no details, in arithmetic that vectorises.
    #[inline(always)]
    pub fn distance(&self, stamp: Stamp, thread: u64) -> u64 {
        let is_of_warp = is_before(u64::from(thread_of(stamp)) ^ thread, WARP_SIZE as u64);
        let in_block = if is_of_warp { Distance::OtherLane as u64 } else { Distance::OtherWarp as u64 };
        let unordered = if self.is_own(stamp) { in_block } else { Distance::OtherBlock as u64 };
        if self.follows(stamp, thread) { Distance::Ordered as u64 } else { unordered }
    }

    /// Whether that distance is [`Distance::Ordered`].
    #[inline(always)]
    pub fn follows(&self, stamp: Stamp, thread: u64) -> bool {
        let difference = u64::from(thread_of(stamp)) ^ thread;
        let is_ordered_in_warp = is_before(difference, WARP_SIZE as u64) & is_before(stamp, self.warp_barrier);
        let is_ordered_in_block = (difference == 0) | is_before(stamp, self.barrier) | is_ordered_in_warp;
        is_before(stamp, self.settled) | self.is_own(stamp) & is_ordered_in_block
    }

    #[inline(always)]
    pub fn is_settled(&self, stamp: Stamp) -> bool {
        is_before(stamp, self.settled)
    }

    /// Whether a stamp is from the block's current run. Later ones are those of another core.
    #[inline(always)]
    fn is_own(&self, stamp: Stamp) -> bool {
        !is_before(stamp, self.own_from) & is_before(stamp, self.now + TICK)
    }

    #[inline(always)]
    pub fn stamp(&self, thread: u64, context: u32) -> Stamp {
        self.now | thread << CONTEXT_BITS | u64::from(context)
    }
}

impl From<Times> for View<'_> {
    fn from(times: Times) -> Self {
        Self { times, details: None }
    }
}

impl View<'_> {
    /// For code that has a warp act as one thread.
    pub fn in_lock_step(self) -> Self {
        Self { times: Times { warp_barrier: END_OF_TIME - 1, ..self.times }, ..self }
    }

    /// The times, if they say it all and so will judge alike later on.
    #[inline]
    pub fn detached(&self) -> Option<Times> {
        self.details.is_none().then_some(self.times)
    }

    #[inline(always)]
    pub fn stamp(&self, thread: u32, context: u32) -> Stamp {
        self.times.stamp(thread.into(), context)
    }

    #[inline(always)]
    pub fn distance(&self, stamp: Stamp, thread: u32) -> Distance {
        match () {
            _ if stamp < self.times.settled => Distance::Ordered,
            _ if self.times.is_own(stamp) => self.within_block(stamp, thread),
            _ => match self.details {
                Some((order, timeline)) if stamp >= order.started || order.has_clocks() => {
                    self.of_earlier_run(stamp, thread, order, timeline)
                }
                _ => Distance::OtherBlock,
            },
        }
    }

    #[inline(always)]
    fn within_block(&self, stamp: Stamp, thread: u32) -> Distance {
        let difference = thread_of(stamp) ^ thread;
        let is_of_warp = difference < WARP_SIZE as u32;
        match () {
            _ if difference == 0 || stamp < self.times.barrier || is_of_warp && stamp < self.times.warp_barrier => {
                Distance::Ordered
            }
            _ if self
                .details
                .is_some_and(|(order, _)| order.has_clocks() && order.knows(thread, order.block, stamp)) =>
            {
                Distance::Ordered
            }
            _ if is_of_warp => Distance::OtherLane,
            _ => Distance::OtherWarp,
        }
    }

    #[inline(never)]
    fn of_earlier_run(&self, stamp: Stamp, thread: u32, order: &Order, timeline: &Timeline) -> Distance {
        match timeline.block_of(stamp) {
            Some(block) if block == order.block => self.within_block(stamp, thread),
            Some(block) if !order.knows(thread, block, stamp) => Distance::OtherBlock,
            None if timeline.is_partial => Distance::OtherBlock,
            _ => Distance::Ordered,
        }
    }
}

#[inline(always)]
fn is_before(one: u64, other: u64) -> bool {
    (one as i64) < other as i64
}

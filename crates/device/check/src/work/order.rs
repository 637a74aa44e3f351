//! Happens-before among pieces of work.
//!
//! The driver says which of its tracks follow which, and each piece gets a vector clock as it is queued. A clock has an
//! entry for each chain of pieces that are in order. A new piece extends any chain whose end it follows, so clocks are
//! only as long as the program is parallel.
//!
//! Work can also hand data over through memory, by a flag that another kernel or the host polls. Whatever came before
//! such a signal is *settled*: it counts as before all that runs from then on. That can hide a race, and never makes one.

use std::sync::Arc;

use parking_lot::Mutex;
use ptxkit_schedule::Track;
use rustc_hash::FxHashMap;

use crate::host_call::HostCall;

#[derive(Default)]
pub struct WorkOrder(Mutex<Clocks>);

#[derive(Default)]
struct Clocks {
    tracks: FxHashMap<Track, WorkClock>,
    /// The last piece of each chain.
    ends: Vec<u64>,
    settled: WorkClock,
    queued: u64,
    /// Each [`Pending`] has a reference.
    pending: Arc<()>,
}

/// For each chain, the number of its last piece that is known.
#[derive(Clone, Default)]
struct WorkClock(Vec<u64>);

/// One piece of work.
pub struct Work {
    /// It counts from 1, in the order of queueing.
    pub number: u64,
    pub queued_at: HostCall,
    chain: usize,
    /// It takes in the piece itself.
    clock: WorkClock,
}

/// What the driver holds of a piece of work, until that has run.
pub struct Pending {
    pub work: Arc<Work>,
    _count: Arc<()>,
}

impl WorkOrder {
    pub fn order(&self, earlier: Track, later: Track) {
        let tracks = &mut self.0.lock().tracks;
        let mut clock = tracks.remove(&later).unwrap_or_default();
        tracks.get(&earlier).inspect(|earlier| clock.join(earlier));
        tracks.insert(later, clock);
    }

    pub fn end(&self, track: Track) {
        self.0.lock().tracks.remove(&track);
    }

    pub fn queue(&self, track: Track, queued_at: HostCall) -> Pending {
        let clocks = &mut *self.0.lock();
        // All later work follows the host, so with none pending, what the host knows can be forgotten.
        if Arc::strong_count(&clocks.pending) == 1 {
            clocks.settle_host();
        }
        let Clocks { tracks, ends, queued, pending, .. } = clocks;
        let clock = tracks.entry(track).or_default();
        let chain = clock.0.iter().zip(&*ends).position(|(known, end)| known == end).unwrap_or(ends.len());
        *queued += 1;
        for numbers in [ends, &mut clock.0] {
            numbers.resize(numbers.len().max(chain + 1), 0);
            numbers[chain] = *queued;
        }
        let work = Arc::new(Work { number: *queued, queued_at, chain, clock: clock.clone() });
        Pending { work, _count: Arc::clone(pending) }
    }

    /// Notes that the host has seen `work` start, and so knows that all before it is done.
    pub fn show_to_host(&self, work: &Work) {
        self.0.lock().tracks.entry(Track::HOST).or_default().join(&work.clock);
    }

    /// Notes that `work` may have signalled to someone.
    pub fn settle(&self, work: &Work) {
        self.0.lock().settled.join(&work.clock);
    }

    /// Notes that the host may have signalled to someone.
    pub fn settle_host(&self) {
        self.0.lock().settle_host();
    }

    pub fn is_settled(&self, work: &Work) -> bool {
        self.0.lock().settled.has(work)
    }
}

impl Clocks {
    fn settle_host(&mut self) {
        self.tracks.get(&Track::HOST).inspect(|host| self.settled.join(host));
    }
}

impl Work {
    /// Two threads of the host that queue in one stream may do so in another order than they tell of, so either counts.
    pub fn is_in_order_with(&self, other: &Self) -> bool {
        self.clock.has(other) || other.clock.has(self)
    }
}

impl WorkClock {
    fn join(&mut self, other: &Self) {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own = (*own).max(*other));
    }

    fn has(&self, work: &Work) -> bool {
        self.0.get(work.chain).is_some_and(|&known| known >= work.number)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn clocks_agree_with_plain_sets_of_predecessors() {
        let (order, call, mut random) = (WorkOrder::default(), HostCall::here(), fastrand::Rng::with_seed(1));
        let (mut known, mut all) = (vec![BTreeSet::new(); 6], Vec::<Arc<Work>>::new());
        for _ in 0..400 {
            let (one, other) = (random.usize(..6), random.usize(..6));
            if random.bool() {
                order.order(Track(one as u64), Track(other as u64));
                known[other] = &known[other] | &known[one];
                continue;
            }
            let new = order.queue(Track(one as u64), call.clone()).work;
            for old in &all {
                assert_eq!(new.is_in_order_with(old), known[one].contains(&old.number));
            }
            known[one].insert(new.number);
            all.push(new);
        }
        assert!(order.0.lock().ends.len() < 20);
    }
}

//! Deals a launch's clusters out to the cores.
//!
//! Each core has a stretch of the grid, and helps with the others' once that is done. So a core mostly gets the same
//! blocks in one launch after another, and finds their data in its own caches.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

const LONGEST_BATCH: u64 = 256;
/// A stretch is taken in batches of this share of what is left of it, so that they shrink towards the end.
const SHARES: u64 = 8;

/// The clusters that no core has taken yet.
pub struct Dispenser {
    stretches: Box<[Stretch]>,
    clusters: u64,
    cores: u64,
    may_wait: bool,
}

/// It has a cache line of its own.
#[repr(align(64))]
struct Stretch {
    next: AtomicU64,
    end: u64,
}

impl Dispenser {
    /// Clusters that `may_wait` for each other, or that `keep_order` for a tool's sake, start in index order.
    pub fn new(clusters: u64, cores: u32, may_wait: bool, keep_order: bool) -> Self {
        let count = if may_wait || keep_order { 1 } else { (clusters / SHARES).clamp(1, cores.into()) };
        let start = |index: u64| (u128::from(clusters) * u128::from(index) / u128::from(count)) as u64;
        let stretches = (0..count).map(|index| Stretch { next: start(index).into(), end: start(index + 1) }).collect();
        Self { stretches, clusters, cores: cores.into(), may_wait }
    }

    pub fn left(&self) -> u64 {
        self.stretches.iter().map(Stretch::left).sum()
    }

    /// Whether some stretch has work for more than one core.
    pub fn has_several(&self) -> bool {
        self.stretches.iter().any(|stretch| stretch.left() > 1)
    }

    /// A `granule` is given for code that never waits. If each core can have one, a batch ends at a multiple of it, or
    /// with its stretch.
    pub fn take(&self, core: u32, granule: Option<u64>) -> Range<u64> {
        // A block that waits for its predecessor must not find it at the end of another core's batch.
        let longest = if self.may_wait && granule.is_none() { 1 } else { LONGEST_BATCH };
        let granule = granule.filter(|granule| granule * self.cores <= self.clusters).unwrap_or(1);
        let (before, from_own) = self.stretches.split_at(core as usize % self.stretches.len());
        let shares = SHARES * self.cores.div_ceil(self.stretches.len() as u64);
        let take_from = |&Stretch { ref next, end }: &Stretch| {
            let end_after =
                |first: u64| (first + ((end - first) / shares).clamp(1, longest)).next_multiple_of(granule).min(end);
            let first = next
                .fetch_update(Ordering::Relaxed, Ordering::Relaxed, |first| (first < end).then(|| end_after(first)));
            first.ok().map(|first| first..end_after(first))
        };
        from_own.iter().chain(before).find_map(take_from).unwrap_or(0..0)
    }
}

impl Stretch {
    fn left(&self) -> u64 {
        self.end - self.next.load(Ordering::Relaxed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The batches that some cores get, if they ask in turn.
    fn deal(dispenser: &Dispenser, cores: &[u32], granule: Option<u64>) -> Vec<Range<u64>> {
        cores.iter().cycle().map(|&core| dispenser.take(core, granule)).take_while(|it| !it.is_empty()).collect()
    }

    #[test]
    fn each_cluster_is_dealt_once_and_a_lone_core_gets_them_in_order() {
        for (clusters, granule) in
            [1, 7, 64, 1001, 70_000].into_iter().flat_map(|it| [(it, None), (it, Some(1)), (it, Some(24))])
        {
            let dispenser = || Dispenser::new(clusters, 4, false, false);
            assert!(deal(&dispenser(), &[0], granule).into_iter().flatten().eq(0..clusters));
            let mut all = Vec::from_iter(deal(&dispenser(), &[3, 1, 1, 2], granule).into_iter().flatten());
            all.sort();
            assert!(all.into_iter().eq(0..clusters));
        }
    }

    #[test]
    fn a_core_starts_on_its_own_stretch_unless_blocks_may_wait() {
        let first_of = |may_wait| Dispenser::new(1000, 4, may_wait, false).take(2, None).start;
        assert_eq!([false, true].map(first_of), [500, 0]);
    }
}

//! Deals a launch's clusters out to the cores, in index order.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

const LONGEST_BATCH: u64 = 256;
/// Each core gets about so many batches of what is left, so that they shrink towards the end.
const SHARES: u64 = 8;

/// The clusters that no core has taken yet.
pub struct Dispenser {
    next: AtomicU64,
    end: u64,
    cores: u64,
    may_wait: bool,
}

impl Dispenser {
    pub fn new(clusters: u64, cores: u32, may_wait: bool) -> Self {
        Self { next: AtomicU64::new(0), end: clusters, cores: cores.into(), may_wait }
    }

    pub fn left(&self) -> u64 {
        self.end.saturating_sub(self.next.load(Ordering::Relaxed))
    }

    /// A `granule` is given for code that never waits. The batch ends at a multiple of it, if each core can have one.
    pub fn take(&self, granule: Option<u64>) -> Range<u64> {
        // A block that waits for its predecessor must not find it at the end of another core's batch.
        let longest = if self.may_wait && granule.is_none() { 1 } else { LONGEST_BATCH };
        let granule = granule.filter(|granule| granule * self.cores <= self.end).unwrap_or(1);
        let end_after = |first: u64| {
            let length = ((self.end - first) / (SHARES * self.cores)).clamp(1, longest);
            (first + length).next_multiple_of(granule).min(self.end)
        };
        let first = self
            .next
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, |first| (first < self.end).then(|| end_after(first)));
        first.map_or(0..0, |first| first..end_after(first))
    }
}

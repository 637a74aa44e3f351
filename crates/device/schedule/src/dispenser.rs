//! Deals a launch's clusters out to the cores, in index order.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

/// The clusters that no core has taken yet.
pub struct Dispenser {
    next: AtomicU64,
    end: u64,
    /// A core takes this fraction of what is left, so that the batches shrink towards the end.
    shares: u64,
    longest_batch: u64,
}

impl Dispenser {
    pub fn new(clusters: u64, cores: u32, may_wait: bool) -> Self {
        // A block that waits for its predecessor must not find it at the end of another core's batch.
        let longest_batch = if may_wait { 1 } else { 256 };
        Self { next: AtomicU64::new(0), end: clusters, shares: 8 * u64::from(cores), longest_batch }
    }

    pub fn left(&self) -> u64 {
        self.end.saturating_sub(self.next.load(Ordering::Relaxed))
    }

    pub fn take(&self) -> Range<u64> {
        let left = self.left();
        if left == 0 {
            return 0..0;
        }
        let length = (left / self.shares).clamp(1, self.longest_batch);
        let first = self.next.fetch_add(length, Ordering::Relaxed);
        first..self.end.min(first + length)
    }
}

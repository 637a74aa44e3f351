//! Deals a launch's blocks out to the cores, in index order.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use ptxkit_warp::Grid;

/// The blocks that no core has taken yet.
pub struct BlockQueue {
    next: AtomicU64,
    end: u64,
    /// A core takes this fraction of what is left, so that the batches shrink towards the end.
    shares: u64,
    longest_batch: u64,
}

impl BlockQueue {
    pub fn new(grid: &Grid<'_>, may_wait: bool) -> Self {
        // A block that waits for its predecessor must not find it at the end of another core's batch.
        let (shares, longest_batch) = (8 * u64::from(grid.multiprocessors), if may_wait { 1 } else { 256 });
        Self { next: AtomicU64::new(0), end: grid.block_count(), shares, longest_batch }
    }

    pub fn take(&self) -> Range<u64> {
        let left = self.end.saturating_sub(self.next.load(Ordering::Relaxed));
        if left == 0 {
            return 0..0;
        }
        let length = (left / self.shares).clamp(1, self.longest_batch);
        let first = self.next.fetch_add(length, Ordering::Relaxed);
        first..self.end.min(first + length)
    }
}

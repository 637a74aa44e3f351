//! Small blocks of device memory that constructs are done with, kept for later ones.
//!
//! A GPU's driver takes far longer to allocate and free than a short region takes to run.

use parking_lot::Mutex;
use ptxkit_cuda_abi::Address;
use rustc_hash::FxHashMap;

use crate::release::Allocation;

/// The size of the largest block, unless `LIBOMPTARGET_MEMORY_MANAGER_THRESHOLD` gives it.
pub const USUAL_LARGEST_BLOCK: usize = 1 << 20;
/// What a GPU's driver rounds an allocation up to.
const SMALLEST_BLOCK: usize = 512;
/// Between two powers of two there are this many sizes, so a block is at most a quarter larger than was asked.
const SIZES_PER_DOUBLING: usize = 4;

pub struct Pool {
    largest_block: usize,
    most_idle_bytes: usize,
    idle: Mutex<Idle>,
}

#[derive(Default)]
struct Idle {
    by_size: FxHashMap<usize, Vec<Address>>,
    bytes: usize,
}

impl Pool {
    pub fn new(largest_block: usize, device_bytes: usize) -> Self {
        Self { largest_block, most_idle_bytes: device_bytes / 64, idle: Mutex::default() }
    }

    /// The size to allocate for `size` bytes, so that the block can serve other sizes later.
    pub fn block_size(&self, size: usize) -> usize {
        if size > self.largest_block || self.largest_block == 0 {
            return size;
        }
        let step = (1 << size.max(1).ilog2()) / SIZES_PER_DOUBLING;
        size.max(1).next_multiple_of(step.max(SMALLEST_BLOCK)).min(self.largest_block)
    }

    /// `size` is from [`Self::block_size`].
    pub fn take(&self, size: usize) -> Option<Allocation> {
        let mut idle = self.idle.lock();
        let address = idle.by_size.get_mut(&size)?.pop()?;
        idle.bytes -= size;
        Some(Allocation { address, size })
    }

    /// False if the block is too large or the pool is full, and the caller has to free it.
    pub fn keep(&self, Allocation { address, size }: Allocation) -> bool {
        let mut idle = self.idle.lock();
        let is_kept = (1..=self.largest_block).contains(&size) && idle.bytes + size <= self.most_idle_bytes;
        if is_kept {
            idle.by_size.entry(size).or_default().push(address);
            idle.bytes += size;
        }
        is_kept
    }

    /// Gives up every idle block.
    pub fn drain(&self) -> Vec<Allocation> {
        let by_size = std::mem::take(&mut *self.idle.lock()).by_size;
        by_size
            .into_iter()
            .flat_map(|(size, all)| all.into_iter().map(move |address| Allocation { address, size }))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_small_size_is_rounded_up() {
        let pool = Pool::new(100_000, 1 << 30);
        let sizes = [0, 1, 512, 513, 4097, 65_537, 99_999, 100_001].map(|size| pool.block_size(size));
        assert_eq!(sizes, [512, 512, 512, 1024, 5120, 81_920, 100_000, 100_001]);
        assert_eq!([0, 3].map(|size| Pool::new(0, 1 << 30).block_size(size)), [0, 3]);
    }

    #[test]
    fn a_block_is_lent_once_and_a_full_pool_takes_no_more() {
        let (pool, block) = (Pool::new(1024, 64 * 1536), |address, size| Allocation { address, size });
        let offered = [block(1, 2048), block(2, 1024), block(3, 1024), block(4, 512)];
        assert_eq!(offered.map(|it| pool.keep(it)), [false, true, false, true]);
        assert_eq!([pool.take(1024), pool.take(1024)], [Some(block(2, 1024)), None]);
        assert!(pool.keep(block(3, 1024)));
        assert_eq!((pool.drain().len(), pool.take(512)), (2, None));
    }
}

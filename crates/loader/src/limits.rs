//! The sizes of the stacks and of the heap.

use anyhow::{Context, Result, ensure};
use ptxkit_cuapi::abi::{LaunchShape, device_attribute, limit};
use ptxkit_cuapi::{Device, Driver};
use ptxkit_target::limits::LOCAL_MEMORY_PER_THREAD;

use crate::Settings;

const LARGEST_STACK: usize = LOCAL_MEMORY_PER_THREAD as usize;
const LARGEST_DEFAULT_HEAP: usize = 4 << 30;

#[derive(Clone, Copy)]
pub struct Limits {
    stack_bytes: usize,
    pub heap_bytes: usize,
}

impl Limits {
    /// Sets them for the current context.
    pub fn apply(settings: &Settings, shape: LaunchShape, driver: &Driver, device: Device) -> Result<Self> {
        // Other test programs may share the device.
        let share = driver.memory_info()?.0 / 4;
        let stack_bytes = match settings.stack {
            Some(bytes) => bytes,
            None if driver.is_ours() => stack_for_grid(thread_count(shape)),
            None => {
                let attribute = |name| driver.device_attribute(device, name).map(|value| value as usize);
                let resident = attribute(device_attribute::MULTIPROCESSOR_COUNT)?
                    * attribute(device_attribute::THREADS_PER_MULTIPROCESSOR)?;
                stack_for_board(share, resident)
            }
        };
        ensure!(stack_bytes <= LARGEST_STACK, "--stack is too large: a device gives a thread at most 512K");
        let heap_bytes = settings.heap.unwrap_or(share.min(LARGEST_DEFAULT_HEAP));
        for (limit, bytes, name) in
            [(limit::STACK_SIZE, stack_bytes, "stack"), (limit::MALLOC_HEAP_SIZE, heap_bytes, "heap")]
        {
            driver
                .set_limit(limit, bytes)
                .with_context(|| format!("the device refuses a {name} of {bytes} bytes; --{name} sets another size"))?;
        }
        // A driver may clamp or round what it is asked for.
        Ok(Self { stack_bytes: driver.limit(limit::STACK_SIZE)?, heap_bytes })
    }

    /// What to tell someone whose stack has overflowed.
    pub fn stack_advice(&self) -> String {
        let advice = if self.stack_bytes < LARGEST_STACK { "; see --stack" } else { ", and no device gives more" };
        format!("each thread has {} bytes of stack{advice}", self.stack_bytes)
    }
}

pub fn thread_count(shape: LaunchShape) -> usize {
    shape.grid.into_iter().chain(shape.block).fold(1, |count, size| count.saturating_mul(size as usize))
}

/// The CPU device has stacks only for the threads that are launched.
fn stack_for_grid(threads: usize) -> usize {
    const ALL_STACKS: usize = 256 << 20;
    1 << (ALL_STACKS / threads).clamp(32 << 10, LARGEST_STACK).ilog2()
}

/// A GPU reserves a stack for each thread that it could hold, however few are launched.
fn stack_for_board(budget: usize, resident_threads: usize) -> usize {
    (budget / resident_threads.max(1)).clamp(4 << 10, 128 << 10) & !1023
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stacks_shrink_as_the_grid_grows() {
        assert_eq!([1, 512, 513, 4096, usize::MAX].map(stack_for_grid), [512, 512, 256, 64, 32].map(|kib| kib << 10));
    }

    #[test]
    fn all_of_a_boards_stacks_fit_the_budget() {
        let (budget, resident_threads) = (4 << 30, 40 * 1024);
        assert_eq!(stack_for_board(budget, resident_threads), 102 << 10);
        assert_eq!(stack_for_board(20 * budget, resident_threads), 128 << 10);
    }
}

//! The sizes of the stacks and of the heap.

use anyhow::{Context, Result, ensure};
use ptxkit_cuapi::Driver;
use ptxkit_cuda_abi::{Device, Error, LaunchShape, device_attribute, limit};
use ptxkit_target::limits::LOCAL_MEMORY_PER_THREAD;

use crate::Settings;

const LARGEST_STACK: usize = LOCAL_MEMORY_PER_THREAD as usize;
const SMALLEST_DEFAULT: usize = 4 << 10;
const LARGEST_DEFAULT_HEAP: usize = 4 << 30;

#[derive(Clone, Copy)]
pub struct Limits {
    stack_bytes: usize,
    pub heap_bytes: usize,
}

impl Limits {
    /// Sets them for the current context.
    pub fn apply(settings: &Settings, shape: LaunchShape, driver: &Driver, device: Device) -> Result<Self> {
        let free = driver.memory_info()?.0;
        let (stack_bytes, heap_bytes) = if driver.is_ours() {
            // The CPU device takes memory only as the program uses it.
            (stack_for_grid(thread_count(shape)), (free / 4).min(LARGEST_DEFAULT_HEAP))
        } else {
            let attribute = |name| driver.device_attribute(device, name).map(|value| value as usize);
            let resident = attribute(device_attribute::MULTIPROCESSOR_COUNT)?
                * attribute(device_attribute::THREADS_PER_MULTIPROCESSOR)?;
            defaults_for_board(free, resident)
        };
        ensure!(settings.stack <= Some(LARGEST_STACK), "--stack is too large: a device gives a thread at most 512K");
        let set = |limit, asked: Option<usize>, default, name| {
            let (bytes, outcome) = match asked {
                Some(bytes) => (bytes, driver.set_limit(limit, bytes)),
                None => as_much_as_fits(default, |bytes| driver.set_limit(limit, bytes)),
            };
            let refusal = || format!("the device refuses a {name} of {bytes} bytes; --{name} sets another size");
            outcome.map(|()| bytes).with_context(refusal)
        };
        set(limit::STACK_SIZE, settings.stack, stack_bytes, "stack")?;
        let heap_bytes = set(limit::MALLOC_HEAP_SIZE, settings.heap, heap_bytes, "heap")?;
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

/// The sizes of a stack and of the heap. A GPU reserves the whole heap, and a stack for each thread that it could hold,
/// however few are launched. The two take under a fifth of its memory, since test programs run side by side.
fn defaults_for_board(free_bytes: usize, resident_threads: usize) -> (usize, usize) {
    let stack = (free_bytes / 8 / resident_threads.max(1)).clamp(SMALLEST_DEFAULT, 128 << 10) & !1023;
    (stack, (free_bytes / 16).min(LARGEST_DEFAULT_HEAP))
}

/// Halves a default size while `set` runs out of memory, which other programs may have taken since it was measured.
fn as_much_as_fits(mut bytes: usize, set: impl Fn(usize) -> Result<(), Error>) -> (usize, Result<(), Error>) {
    loop {
        match set(bytes) {
            Err(Error::OUT_OF_MEMORY) if bytes / 2 >= SMALLEST_DEFAULT => bytes /= 2,
            outcome => return (bytes, outcome),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stacks_shrink_as_the_grid_grows() {
        assert_eq!([1, 512, 513, 4096, usize::MAX].map(stack_for_grid), [512, 512, 256, 64, 32].map(|kib| kib << 10));
    }

    #[test]
    fn five_programs_that_start_together_fit_on_a_board() {
        for (gibibytes, multiprocessors, threads, stack_kib) in
            [(79, 132, 2048, 38), (23, 128, 1536, 15), (15, 40, 1024, 48)]
        {
            let (free, resident) = (gibibytes << 30, multiprocessors * threads);
            let (stack, heap) = defaults_for_board(free, resident);
            assert!(stack == stack_kib << 10 && 5 * (stack * resident + heap) < free, "{stack} and {heap} of {free}");
        }
    }

    #[test]
    fn a_default_shrinks_to_what_is_left() {
        let with_room_for = |most| move |bytes| if bytes <= most { Ok(()) } else { Err(Error::OUT_OF_MEMORY) };
        assert_eq!(as_much_as_fits(64 << 10, with_room_for(20 << 10)), (16 << 10, Ok(())));
        assert_eq!(as_much_as_fits(64 << 10, with_room_for(0)), (4 << 10, Err(Error::OUT_OF_MEMORY)));
    }
}

//! Launches that a kernel makes.

use rustc_hash::FxHashMap;

use crate::{Cause, ThreadBlock};

/// Takes the launches that a grid's threads make, from any core.
pub trait Launcher: Send + Sync {
    /// The size of the parameters of the kernel at an address, or 0 if there is none.
    fn parameter_bytes(&self, kernel: u64) -> usize;

    /// Queues a launch, and gives a `cudaError_t`.
    fn launch(&self, launch: NestedLaunch) -> u32;
}

pub struct NestedLaunch {
    pub kernel: u64,
    pub grid: [u32; 3],
    pub block: [u32; 3],
    pub shared_bytes: u32,
    pub stream: u64,
    pub parameters: Vec<u8>,
}

/// The last error of each thread that has one, by its block's index and its number there.
pub(crate) type LastErrors = FxHashMap<([u32; 3], u32), u32>;

/// `cudaErrorNotSupported`.
const NOT_SUPPORTED: u32 = 801;

impl ThreadBlock<'_> {
    /// `argument` gives the 64-bit cells of `cudaLaunchDevice`'s arguments. A `dim3` takes two.
    pub(crate) fn launch(&mut self, thread: u32, argument: impl Fn(usize) -> u64) -> Result<u64, Cause> {
        let dim3 = |cell| [argument(cell) as u32, (argument(cell) >> 32) as u32, argument(cell + 1) as u32];
        let mut error = NOT_SUPPORTED;
        if let Some(launcher) = self.grid.launcher {
            let (kernel, shared_bytes, stream) = (argument(0), argument(6) as u32, argument(7));
            let mut parameters = vec![0; launcher.parameter_bytes(kernel)];
            if !parameters.is_empty() {
                self.spaces.read_global(argument(1), &mut parameters)?;
            }
            error = launcher.launch(NestedLaunch {
                kernel,
                grid: dim3(2),
                block: dim3(4),
                shared_bytes,
                stream,
                parameters,
            });
        }
        if error != 0 {
            self.last_errors.insert((self.index, thread), error);
        }
        Ok(error.into())
    }

    pub(crate) fn last_error(&mut self, thread: u32, clears: bool) -> u64 {
        let key = (self.index, thread);
        let error = if clears { self.last_errors.remove(&key) } else { self.last_errors.get(&key).copied() };
        error.unwrap_or(0).into()
    }
}

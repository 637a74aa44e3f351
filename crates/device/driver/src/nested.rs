//! Dynamic parallelism: the launches that kernels make.
//!
//! CUDA lets no kernel wait for one that it has launched. So those run once it has ended, one at a time and each with
//! all its own before the next, which keeps to the order of any streams and events. Tail launches come last.

use std::sync::Arc;

use parking_lot::Mutex;
use ptxkit_cuda_abi::{Error, LaunchShape, Result, Status};
use ptxkit_schedule::{Launcher, NestedLaunch};
use rustc_hash::FxHashMap;

use crate::{Driver, Function, KernelCall};

/// `cudaStreamTailLaunch`.
const TAIL_STREAM: u64 = 3;

/// The launches that follow from one of the host's.
pub(crate) struct Descendants {
    /// By their addresses.
    kernels: FxHashMap<u64, Arc<Function>>,
    /// Those of the running kernel, in order, each with whether it is a tail launch.
    children: Mutex<Vec<(KernelCall, bool)>>,
    /// Those of kernels that have ended. The last is the next to run.
    waiting: Mutex<Vec<KernelCall>>,
}

impl Driver {
    /// `None` if the kernel launches none. Otherwise this lowers all that it could launch.
    pub(crate) fn descendants_of(&self, parent: &Function) -> Result<Option<Arc<Descendants>>> {
        if !parent.kernel.launches_kernels() {
            return Ok(None);
        }
        let find = |(address, name)| Ok((address, self.functions.get(self.function_of(&parent.module, name)?)?));
        let kernels = parent.module.code.launchable_kernels().map(find).collect::<Result<_>>()?;
        Ok(Some(Arc::new(Descendants { kernels, children: Mutex::default(), waiting: Mutex::default() })))
    }
}

impl Descendants {
    pub fn kernels(&self) -> impl Iterator<Item = &Arc<Function>> {
        self.kernels.values()
    }

    /// What to run now that a kernel has ended.
    pub fn next(&self) -> Option<KernelCall> {
        let mut children = std::mem::take(&mut *self.children.lock());
        children.sort_by_key(|&(_, is_tail)| is_tail);
        let mut waiting = self.waiting.lock();
        waiting.extend(children.into_iter().rev().map(|(call, _)| call));
        waiting.pop()
    }

    fn queue(
        &self,
        NestedLaunch { kernel, grid, block, shared_bytes, stream, parameters }: NestedLaunch,
    ) -> Result<()> {
        let function = self.kernels.get(&kernel).ok_or(Error::INVALID_DEVICE_FUNCTION)?;
        let shape = Some(LaunchShape { grid, block, shared_bytes }).filter(|shape| function.accepts(shape));
        let call = KernelCall::nested(Arc::clone(function), shape.ok_or(Error::INVALID_CONFIGURATION)?, parameters);
        self.children.lock().push((call, stream == TAIL_STREAM));
        Ok(())
    }
}

impl Launcher for Descendants {
    fn parameter_bytes(&self, kernel: u64) -> usize {
        self.kernels.get(&kernel).map_or(0, |function| function.kernel.info().parameter_bytes as usize)
    }

    fn launch(&self, launch: NestedLaunch) -> u32 {
        Status::from(self.queue(launch)).0
    }
}

//! Queueing a kernel, and what becomes of its faults.

use std::sync::Arc;

use ptxkit_cuapi::abi::LaunchShape;
use ptxkit_cuapi::{Error, Result, require};
use ptxkit_grid::{FaultKind, KernelInfo, Launch, LaunchError};

use crate::{Driver, Function, Handle, Stream, output};

impl Driver {
    /// `pack` copies the arguments into the kernel's layout, before this returns.
    pub fn launch(
        &self,
        function: Handle<Function>,
        shape: LaunchShape,
        stream: Handle<Stream>,
        pack: impl FnOnce(&KernelInfo) -> Result<Vec<u8>>,
    ) -> Result<()> {
        let stream = self.stream(stream)?;
        let function = self.functions.get(function)?;
        if !Arc::ptr_eq(&function.module.context, &stream.context) {
            return Err(Error::INVALID_HANDLE);
        }
        require(function.accepts(&shape))?;
        let parameters = pack(function.kernel.info())?;
        let limits = stream.context.settings.lock().limits;
        let (executor, places) = (Arc::clone(&self.executor), self.places);
        log::debug!("launching kernel {} in {:?} blocks of {:?}", function.kernel.name(), shape.grid, shape.block);
        let queued = stream.submit(None, move |context| {
            places.inspect(|places| places.spread_this_thread());
            let launch = Launch {
                kernel: &function.kernel,
                grid: shape.grid,
                block: shape.block,
                dynamic_shared_bytes: shape.shared_bytes,
                parameters: &parameters,
                limits,
                print: &output::print,
                cancel: &context.is_cancelled,
            };
            if let Err(error) = executor.run(&launch) {
                context.fail(code_of(&error), || output::explain_fault(&error.to_string()));
            }
        });
        queued.map(drop)
    }
}

fn code_of(error: &LaunchError) -> Error {
    match error {
        LaunchError::Fault { kind, .. } => match kind {
            FaultKind::IllegalAddress => Error::ILLEGAL_ADDRESS,
            FaultKind::MisalignedAddress => Error::MISALIGNED_ADDRESS,
            FaultKind::IllegalInstruction => Error::ILLEGAL_INSTRUCTION,
            FaultKind::InvalidCall => Error::INVALID_PC,
            FaultKind::Trap => Error::LAUNCH_FAILED,
            FaultKind::Assert => Error::ASSERT,
            FaultKind::StackOverflow => Error::HARDWARE_STACK_ERROR,
            // A GPU would hang until a watchdog ended the kernel.
            FaultKind::Deadlock => Error::LAUNCH_TIMEOUT,
        },
        LaunchError::OutOfMemory => Error::LAUNCH_OUT_OF_RESOURCES,
        LaunchError::Cancelled | LaunchError::Internal(_) => Error::UNKNOWN,
    }
}

//! Queueing a kernel, and what becomes of its faults.

use std::sync::{Arc, OnceLock};

use ptxkit_cuda_abi::{Error, KernelParameters, LaunchShape, Result, require};
use ptxkit_schedule::{FaultKind, KernelInfo, Launch, LaunchError};

use crate::{Context, Driver, Function, Handle, Operation, Stream, output};

/// A launch that has been checked, with a copy of its arguments.
pub struct KernelCall {
    function: Arc<Function>,
    shape: LaunchShape,
    residency: Residency,
    parameters: Vec<u8>,
    /// The address of each argument, for a program that asks a node for them.
    addresses: OnceLock<Vec<usize>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Residency {
    Any,
    /// A cooperative launch: the device must hold all the blocks at once.
    WholeGrid,
}

impl Driver {
    /// `pack` copies the arguments into the kernel's layout, before this returns.
    pub fn launch(
        &self,
        function: Handle<Function>,
        shape: LaunchShape,
        residency: Residency,
        stream: Handle<Stream>,
        pack: impl FnOnce(&KernelInfo) -> Result<Vec<u8>>,
    ) -> Result<()> {
        let context = self.stream_or_captured(stream)?.context;
        let call = self.kernel_call(function, context.handle, shape, residency, pack)?;
        if call.context() != context.handle {
            return Err(Error::INVALID_HANDLE);
        }
        if self.capture(stream, || Ok(Operation::Kernel(Arc::clone(&call))))? {
            return Ok(());
        }
        self.submit_kernel(call, &self.stream(stream)?)
    }

    /// `context` matters only if `function` is a library's kernel, which has none of its own.
    pub fn kernel_call(
        &self,
        function: Handle<Function>,
        context: Handle<Context>,
        shape: LaunchShape,
        residency: Residency,
        pack: impl FnOnce(&KernelInfo) -> Result<Vec<u8>>,
    ) -> Result<Arc<KernelCall>> {
        let function = self.function_in(function, context)?;
        require(function.accepts(&shape))?;
        if residency == Residency::WholeGrid {
            let per_core = self.blocks_per_core(&function, shape.threads_per_block(), shape.shared_bytes as usize);
            if shape.grid.map(u64::from).iter().product::<u64>() > (per_core * self.executor.cores()).into() {
                return Err(Error::COOPERATIVE_LAUNCH_TOO_LARGE);
            }
        }
        let parameters = pack(function.kernel.info())?;
        Ok(Arc::new(KernelCall { function, shape, residency, parameters, addresses: OnceLock::new() }))
    }

    pub(crate) fn submit_kernel(&self, call: Arc<KernelCall>, stream: &Stream) -> Result<()> {
        let limits = call.function.module.context.settings.lock().limits;
        let (executor, places, shape) = (Arc::clone(&self.executor), self.places, call.shape);
        log::debug!(target: crate::LOG_TARGET, "launching kernel {} in {:?} blocks of {:?}", call.function.kernel.name(), shape.grid, shape.block);
        let launched_at = ptxkit_check::active().map(|_| ptxkit_check::HostCall::here());
        let queued = stream.submit(None, move |context| {
            places.inspect(|places| places.spread_this_thread());
            let launch = Launch {
                kernel: &call.function.kernel,
                grid: shape.grid,
                block: shape.block,
                is_cooperative: call.residency == Residency::WholeGrid,
                dynamic_shared_bytes: shape.shared_bytes,
                parameters: &call.parameters,
                limits,
                print: &output::print,
                cancel: &context.is_cancelled,
                launched_at: launched_at.as_ref(),
            };
            if let Err(error) = executor.run(&launch) {
                context.fail(code_of(&error), || output::explain_fault(&error.to_string()));
            }
        });
        queued.map(drop)
    }
}

impl KernelCall {
    pub fn context(&self) -> Handle<Context> {
        self.function.module.context.handle
    }

    pub(crate) fn name(&self) -> &str {
        self.function.kernel.name()
    }

    pub fn residency(&self) -> Residency {
        self.residency
    }

    /// The arguments stay where they are for as long as this value lives.
    pub fn parameters(&self) -> KernelParameters<Handle<Function>> {
        let (start, layout) = (self.parameters.as_ptr().expose_provenance(), &self.function.kernel.info().parameters);
        let addresses = self.addresses.get_or_init(|| layout.iter().map(|it| start + it.offset as usize).collect());
        let (arguments, extra) = (addresses.as_ptr().cast(), std::ptr::null());
        KernelParameters { function: self.function.handle, shape: self.shape, arguments, extra }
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

//! Queueing a kernel, and what becomes of its faults.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use ptxkit_cuda_abi::{Error, KernelParameters, LaunchShape, Result, require};
use ptxkit_schedule::{
    Attachment, Executor, FaultKind, KernelInfo, Launch, LaunchError, Limits, Running, Step, WATCH_TIME,
};

use crate::nested::Descendants;
use crate::stream_threads::WorkKind;
use crate::{Context, Driver, Function, Handle, NodeKind, Stream, output};

/// A launch that has been checked, with a copy of its arguments.
pub struct KernelCall {
    function: Arc<Function>,
    shape: LaunchShape,
    residency: Residency,
    parameters: Arc<[u8]>,
    /// The address of each argument, for a program that asks a node for them.
    addresses: OnceLock<Vec<usize>>,
}

/// What a launch by the host shares with those that its kernel makes.
struct Family {
    executor: Arc<Executor>,
    context: Arc<Context>,
    limits: Limits,
    descendants: Option<Arc<Descendants>>,
    attachment: Option<Arc<Attachment>>,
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
        pack: impl FnOnce(&KernelInfo) -> Result<Arc<[u8]>>,
    ) -> Result<()> {
        let target = self.stream_or_captured(stream)?;
        let call = self.kernel_call(function, target.context(), shape, residency, pack)?;
        if call.context() != target.context() {
            return Err(Error::INVALID_HANDLE);
        }
        if self.capture(stream, || Ok(NodeKind::Kernel(Arc::clone(&call))))? {
            return Ok(());
        }
        self.check_not_captured(&target)?;
        self.submit_kernel(call, &target)?;
        if self.config.launches_block { target.synchronize() } else { Ok(()) }
    }

    /// Tells the tool of a launch that failed with no result to say so. A fault that has spoilt the context, and so
    /// refuses every launch, has been reported already.
    pub fn note_refused_launch(&self, function: Handle<Function>, error: Error) {
        if let Some(tool) = self.tool.filter(|_| self.current().is_ok()) {
            tool.launch_refused(self.function(function).ok().as_ref().map(|it| &*it.kernel), &error.to_string());
        }
    }

    /// `context` matters only if `function` is a library's kernel, which has none of its own.
    pub fn kernel_call(
        &self,
        function: Handle<Function>,
        context: Handle<Context>,
        shape: LaunchShape,
        residency: Residency,
        pack: impl FnOnce(&KernelInfo) -> Result<Arc<[u8]>>,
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
        let descendants = self.descendants_of(&call.function)?;
        let mut settings = call.function.module.context.settings.lock();
        for function in descendants.iter().flat_map(|it| it.kernels()).chain([&call.function]) {
            settings.has_heap |= function.kernel.uses_heap();
            settings.has_printf_buffer |= function.kernel.prints();
        }
        let limits = settings.limits;
        drop(settings);
        let (executor, places, shape) = (Arc::clone(&self.executor), self.places, call.shape);
        log::debug!(target: crate::LOG_TARGET, "launching kernel {} in {:?} blocks of {:?}", call.function.kernel.name(), shape.grid, shape.block);
        let attachment = stream.announce().map(|announced| Arc::new(announced.work));
        let queued = stream.submit_suspendable(None, self.kind_of(&call), move |context| {
            places.inspect(|places| places.spread_this_thread());
            let family = Family { executor, context: Arc::clone(context), limits, descendants, attachment };
            let mut running = family.start(&call);
            family.resume(&mut running)?;
            Some(Box::new(move || family.resume(&mut running)))
        });
        queued.map(drop)
    }

    /// Whether a thread of the program may run the launch while it waits.
    fn kind_of(&self, KernelCall { function, shape, .. }: &KernelCall) -> WorkKind {
        let kernel = &function.kernel;
        // That thread has to stay free to show the output of a kernel that hangs, to keep its own cores, and to keep the
        // device's frames off a stack that kernels can reach.
        let needs_stream_thread =
            kernel.prints() || kernel.launches_kernels() || self.places.is_some() || self.memory.reaches_pageable();
        let blocks_per_core = shape.grid.map(u64::from).iter().product::<u64>().div_ceil(self.executor.cores().into());
        let is_short = kernel.forecast.time_of(blocks_per_core, shape.block).is_some_and(|time| time < WATCH_TIME);
        if is_short && !needs_stream_thread { WorkKind::Short } else { WorkKind::Device }
    }
}

impl KernelCall {
    /// A launch that a kernel has made, and that `function` accepts.
    pub(crate) fn nested(function: Arc<Function>, shape: LaunchShape, parameters: Vec<u8>) -> Self {
        Self { function, shape, residency: Residency::Any, parameters: parameters.into(), addresses: OnceLock::new() }
    }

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

impl Family {
    fn start(&self, call: &KernelCall) -> Running {
        self.executor.start(Launch {
            kernel: Arc::clone(&call.function.kernel),
            device: call.function.module.context.device as u8,
            grid: call.shape.grid,
            block: call.shape.block,
            is_cooperative: call.residency == Residency::WholeGrid,
            dynamic_shared_bytes: call.shape.shared_bytes,
            parameters: Arc::clone(&call.parameters),
            limits: self.limits,
            print: output::print,
            launcher: self.descendants.clone().map(|it| it as _),
            cancel: Arc::clone(&self.context.is_cancelled),
            attachment: self.attachment.clone(),
        })
    }

    /// Gives the launches a turn, and the time to their next one unless all have ended. A fault spoils the context.
    fn resume(&self, running: &mut Running) -> Option<Duration> {
        loop {
            match running.resume() {
                Step::Suspended(nap) => return Some(nap),
                Step::Done(Ok(_)) => *running = self.start(&self.descendants.as_ref()?.next()?),
                Step::Done(Err(error)) => {
                    self.context.fail(code_of(&error), || output::explain_fault(&error.to_string()));
                    return None;
                }
            }
        }
    }
}

fn code_of(error: &LaunchError) -> Error {
    match error {
        LaunchError::Fault { kind, .. } => match kind {
            FaultKind::IllegalAddress => Error::ILLEGAL_ADDRESS,
            FaultKind::MisalignedAddress => Error::MISALIGNED_ADDRESS,
            FaultKind::InvalidAddressSpace => Error::INVALID_ADDRESS_SPACE,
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

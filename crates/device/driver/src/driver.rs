//! The driver's tables, the lives of contexts, and which one is current on each thread.

use std::ffi::{c_int, c_uint};
use std::sync::Arc;
use std::thread::Builder;
use std::time::Instant;

use parking_lot::{Mutex, MutexGuard};
use ptxkit_cuda_abi::boundary::ThreadStack;
use ptxkit_cuda_abi::context_flag::{KEEP_LOCAL_MEMORY, MAP_HOST, SCHEDULE_MASK};
use ptxkit_cuda_abi::{Error, Result};
use ptxkit_memory::MemoryTable;
use ptxkit_schedule::{Executor, Tool};

use crate::capture::Capture;
use crate::handle::Table;
use crate::hints::ManagedHints;
use crate::host::{self, Places};
use crate::memory_pool::Pools;
use crate::queue::THREADS;
use crate::sharing::Imports;
use crate::stream_ordered::OrderedAllocations;
use crate::texture::Object;
use crate::user_object::UserObjects;
use crate::virtual_memory::VirtualMemory;
use crate::{
    Array, Config, Context, Event, Executable, Function, Graph, Handle, Kernel, Library, Linker, MipmappedArray,
    Module, Node, Stream,
};

thread_local! {
    /// The top one is current. It may have been destroyed by another thread.
    static CONTEXT_STACK: ThreadStack<Handle<Context>> = const { ThreadStack::empty() };
}

/// The state of an initialised driver. A process has one.
pub struct Driver {
    pub(crate) tool: Option<&'static dyn Tool>,
    pub(crate) config: Config,
    pub(crate) places: Option<Places>,
    pub(crate) executor: Arc<Executor>,
    pub(crate) memory: Arc<MemoryTable>,
    pub(crate) contexts: Table<Context>,
    pub(crate) modules: Table<Module>,
    pub(crate) functions: Table<Function>,
    pub(crate) linkers: Table<Linker>,
    pub(crate) streams: Table<Stream>,
    pub(crate) events: Table<Event>,
    pub(crate) libraries: Table<Library>,
    pub(crate) kernels: Table<Kernel>,
    pub(crate) graphs: Table<Graph>,
    pub(crate) nodes: Table<Node>,
    pub(crate) executables: Table<Executable>,
    pub(crate) arrays: Table<Array>,
    pub(crate) mipmapped_arrays: Table<MipmappedArray>,
    /// Textures and surfaces, whose handles are addresses.
    pub(crate) objects: Table<Object>,
    pub(crate) captures: Mutex<Vec<Capture>>,
    pub(crate) pools: Pools,
    pub(crate) ordered_allocations: OrderedAllocations,
    pub(crate) virtual_memory: VirtualMemory,
    pub(crate) imports: Imports,
    pub(crate) hints: ManagedHints,
    pub(crate) user_objects: UserObjects,
    /// One for each device.
    primaries: Vec<(Handle<Context>, Mutex<Primary>)>,
}

/// What lasts of a primary context while it is not active.
#[derive(Default)]
struct Primary {
    references: usize,
    flags: c_uint,
}

impl Driver {
    pub fn new(config: Config, tool: Option<&'static dyn Tool>) -> Self {
        let places = Places::of_process();
        // The executor counts the cores that its thread may use.
        let start_executor = || {
            places.inspect(|places| places.spread_this_thread());
            Executor::new(config.engine)
        };
        // This also has Rust's first thread start now. That needs the dynamic loader's lock, which a constructor may hold
        // by the time of the first launch, while it waits for the thread that launches.
        let spread = std::thread::scope(|scope| Builder::new().spawn_scoped(scope, start_executor).ok()?.join().ok());
        let (executor, memory) = (spread.unwrap_or_else(|| Executor::new(config.engine)), host::memory());
        log::info!(target: crate::LOG_TARGET,
            "the CPU device has boards {:?}, {} cores and {} MiB",
            config.boards,
            executor.cores(),
            memory >> 20
        );
        THREADS.raise_device_limit(executor.cores() as usize);
        Self {
            tool,
            places,
            executor: Arc::new(executor),
            memory: Arc::new(
                match tool.and_then(|tool| tool.memory_watcher()) {
                    Some(watcher) => MemoryTable::watched(memory, watcher),
                    None => MemoryTable::new(memory),
                }
                .with_slack(config.has_slack),
            ),
            contexts: Table::default(),
            modules: Table::default(),
            functions: Table::default(),
            linkers: Table::default(),
            streams: Table::default(),
            events: Table::default(),
            libraries: Table::default(),
            kernels: Table::default(),
            graphs: Table::default(),
            nodes: Table::default(),
            executables: Table::default(),
            arrays: Table::default(),
            mipmapped_arrays: Table::default(),
            objects: Table::default(),
            captures: Mutex::default(),
            pools: Pools::new(config.boards.len()),
            ordered_allocations: OrderedAllocations::default(),
            virtual_memory: VirtualMemory::new(),
            imports: Imports::default(),
            hints: ManagedHints::default(),
            user_objects: UserObjects::new(),
            primaries: config.boards.iter().map(|_| (Handle::fresh(), Mutex::default())).collect(),
            config,
        }
    }

    pub fn tool(&self) -> Option<&'static dyn Tool> {
        self.tool
    }

    /// The current context, if work can be done in it.
    pub fn current(&self) -> Result<Arc<Context>> {
        let context = self.context(Handle::NULL)?;
        context.health().map(|()| context)
    }

    /// A context, spoilt or not. The null handle means the current one.
    pub fn context(&self, handle: Handle<Context>) -> Result<Arc<Context>> {
        let handle = if handle == Handle::NULL { self.current_handle() } else { handle };
        let is_known = || handle != Handle::NULL && (handle == self.current_handle() || self.is_primary(handle));
        self.contexts
            .get(handle)
            .map_err(|_| if is_known() { Error::CONTEXT_IS_DESTROYED } else { Error::INVALID_CONTEXT })
    }

    /// The device of a context. A primary context has one even while it is not active.
    pub fn device_of(&self, handle: Handle<Context>) -> Result<c_int> {
        let named = if handle == Handle::NULL { self.current_handle() } else { handle };
        match self.primaries.iter().position(|(primary, _)| *primary == named) {
            Some(device) => Ok(device as c_int),
            None => self.context(handle).map(|context| context.device),
        }
    }

    /// Null if the thread has no context.
    pub fn current_handle(&self) -> Handle<Context> {
        CONTEXT_STACK.with(ThreadStack::top).unwrap_or(Handle::NULL)
    }

    /// Replaces the top of the thread's stack, or with the null handle removes it.
    pub fn set_current(&self, handle: Handle<Context>) -> Result<()> {
        let replacement = (handle != Handle::NULL).then(|| self.check_context(handle)).transpose()?;
        CONTEXT_STACK.with(|stack| {
            stack.pop();
            replacement.into_iter().for_each(|handle| stack.push(handle));
        });
        Ok(())
    }

    pub fn push_current(&self, handle: Handle<Context>) -> Result<()> {
        self.check_context(handle).map(|handle| CONTEXT_STACK.with(|stack| stack.push(handle)))
    }

    pub fn pop_current(&self) -> Result<Handle<Context>> {
        CONTEXT_STACK.with(ThreadStack::pop).ok_or(Error::INVALID_CONTEXT)
    }

    fn add_context(&self, handle: Handle<Context>, device: c_int, flags: c_uint) {
        let context = Context::new(handle, device, flags, self.tool);
        self.memory.set_audience(context.owner, 1 << device);
        self.contexts.insert(handle, context);
    }

    /// The new context becomes current.
    pub fn create_context(&self, flags: c_uint, device: c_int) -> Result<Handle<Context>> {
        let handle = Handle::fresh();
        self.add_context(handle, self.check_device(device)?, check_flags(flags)?);
        log::debug!(target: crate::LOG_TARGET, "made a context on device {device}");
        self.push_current(handle).map(|()| handle)
    }

    pub fn destroy_context(&self, handle: Handle<Context>) -> Result<()> {
        if handle == Handle::NULL {
            return Err(Error::INVALID_VALUE);
        }
        if self.is_primary(handle) || !self.tear_down(handle) {
            return Err(Error::INVALID_CONTEXT);
        }
        if self.current_handle() == handle {
            self.pop_current()?;
        }
        Ok(())
    }

    pub fn retain_primary(&self, device: c_int) -> Result<Handle<Context>> {
        let (handle, mut primary) = self.primary(device)?;
        if self.contexts.get(handle).is_err() {
            self.add_context(handle, device, primary.flags);
        }
        primary.references += 1;
        Ok(handle)
    }

    pub fn release_primary(&self, device: c_int) -> Result<()> {
        let (handle, mut primary) = self.primary(device)?;
        primary.references = primary.references.checked_sub(1).ok_or(Error::INVALID_CONTEXT)?;
        if primary.references == 0 {
            self.tear_down(handle);
        }
        Ok(())
    }

    /// Those who have retained the context keep their references, but it is dead until it is retained again.
    pub fn reset_primary(&self, device: c_int) -> Result<()> {
        let (handle, mut primary) = self.primary(device)?;
        primary.flags = 0;
        self.tear_down(handle);
        Ok(())
    }

    pub fn set_primary_flags(&self, device: c_int, flags: c_uint) -> Result<()> {
        let (handle, mut primary) = self.primary(device)?;
        primary.flags = check_flags(flags)?;
        if let Ok(context) = self.contexts.get(handle) {
            context.settings.lock().flags = flags;
        }
        Ok(())
    }

    pub fn set_context_flags(&self, flags: c_uint) -> Result<()> {
        let context = self.current()?;
        if self.is_primary(context.handle) {
            return self.set_primary_flags(context.device, flags);
        }
        context.settings.lock().flags = check_flags(flags)?;
        Ok(())
    }

    /// A context that has failed still has output to flush and callbacks to wait for.
    pub fn synchronize(&self, handle: Handle<Context>) -> Result<()> {
        let context = self.context(handle)?;
        self.check_no_capture_in(&context)?;
        context.synchronize()
    }

    /// Waits for every context as the program ends, and says whether all are free of faults.
    pub fn finish_all_work(&self) -> bool {
        self.contexts.all().iter().for_each(|context| _ = context.ended_at.set(Instant::now()));
        self.contexts.all().iter().filter(|context| context.synchronize().is_err()).count() == 0
    }

    /// The flags, and whether the context is active.
    pub fn primary_state(&self, device: c_int) -> Result<(c_uint, bool)> {
        let (handle, primary) = self.primary(device)?;
        Ok((primary.flags, self.contexts.get(handle).is_ok()))
    }

    fn primary(&self, device: c_int) -> Result<(Handle<Context>, MutexGuard<'_, Primary>)> {
        let (handle, primary) = &self.primaries[self.check_device(device)? as usize];
        Ok((*handle, primary.lock()))
    }

    fn is_primary(&self, handle: Handle<Context>) -> bool {
        self.primaries.iter().any(|(primary, _)| *primary == handle)
    }

    fn check_context(&self, handle: Handle<Context>) -> Result<Handle<Context>> {
        if self.is_primary(handle) || self.contexts.get(handle).is_ok() {
            Ok(handle)
        } else {
            Err(Error::INVALID_CONTEXT)
        }
    }

    /// Lets a context finish its work, then ends it and all that was made in it. Returns whether it was alive.
    fn tear_down(&self, handle: Handle<Context>) -> bool {
        let Ok(context) = self.contexts.remove(handle) else { return false };
        // A fault has been explained already, and ends with its context.
        let _ = context.synchronize();
        let is_this = |other: &Arc<Context>| Arc::ptr_eq(other, &context);
        self.abandon_captures(|origin| is_this(&origin.context));
        self.events.remove_where(|event| is_this(&event.context));
        self.objects.remove_where(|object| object.owner == context.owner);
        self.mipmapped_arrays.remove_where(|array| array.owner == context.owner);
        self.arrays.remove_where(|array| array.owner == context.owner);
        self.streams.remove_where(|stream| is_this(&stream.context));
        self.functions.remove_where(|function| is_this(&function.module.context));
        self.modules.remove_where(|module| is_this(&module.context));
        self.imports.forget(context.owner);
        self.memory.free_all_of(context.owner);
        true
    }
}

/// The flags are hints about waiting and mapping that change nothing here.
fn check_flags(flags: c_uint) -> Result<c_uint> {
    let are_known = flags & !(SCHEDULE_MASK | MAP_HOST | KEEP_LOCAL_MEMORY) == 0;
    if are_known && (flags & SCHEDULE_MASK).count_ones() <= 1 { Ok(flags) } else { Err(Error::INVALID_VALUE) }
}

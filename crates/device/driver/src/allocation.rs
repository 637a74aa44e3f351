//! Allocating, freeing and describing memory.

use std::ffi::{c_int, c_uint};

use ptxkit_cuda_abi::boundary::say;
use ptxkit_cuda_abi::host_memory_flag::{MAPPED, PORTABLE, WRITE_COMBINED};
use ptxkit_cuda_abi::{Address, Error, Result, attach_flag, memory_type, require};
use ptxkit_memory::{Kind, MemoryError, Range};
use ptxkit_schedule::Tool;

use crate::device::PITCH_ALIGNMENT;
use crate::{Context, Driver, Handle, Placement, Pool, Stream};

/// What `cuPointerGetAttribute` tells of the range that holds an address.
pub struct Allocation {
    pub start: Address,
    pub size: usize,
    pub id: u64,
    /// The reservation around a mapping, and else the range itself.
    pub addresses: std::ops::Range<Address>,
    /// Null for stream-ordered and virtual memory.
    pub context: Handle<Context>,
    pub pool: Handle<Pool>,
    pub device: c_int,
    /// An [`abi::memory_type`](memory_type).
    pub memory_type: c_uint,
    pub is_managed: bool,
    pub is_visible_to_host: bool,
    /// Whether `cuIpcGetMemHandle` takes it.
    pub is_ipc_capable: bool,
    /// The kinds of shareable handle that it can have.
    pub handle_types: c_uint,
}

impl Driver {
    /// The free bytes and the total.
    pub fn memory_info(&self) -> Result<(usize, usize)> {
        self.current().map(|_| (self.memory.available() as usize, self.memory.capacity() as usize))
    }

    pub fn allocate(&self, size: usize) -> Result<Address> {
        self.allocate_kind(size, Kind::Device)
    }

    /// Returns the address and the pitch.
    pub fn allocate_rows(&self, width: usize, height: usize, element_size: c_uint) -> Result<(Address, usize)> {
        require(matches!(element_size, 4 | 8 | 16))?;
        let pitch = width.checked_next_multiple_of(PITCH_ALIGNMENT).ok_or(Error::OUT_OF_MEMORY)?;
        Ok((self.allocate(pitch.saturating_mul(height))?, pitch))
    }

    pub fn allocate_managed(&self, size: usize, flags: c_uint) -> Result<Address> {
        require(matches!(flags, attach_flag::GLOBAL | attach_flag::HOST))?;
        self.allocate_kind(size, Kind::Managed)
    }

    /// With one address space, all pinned memory is mapped and portable whatever the flags say.
    pub fn allocate_pinned(&self, size: usize, flags: c_uint) -> Result<Address> {
        require(flags & !(PORTABLE | MAPPED | WRITE_COMBINED) == 0)?;
        let start = self.allocate_kind(size, Kind::Pinned)?;
        self.current()?.pinned_flags.lock().insert(start, flags);
        Ok(start)
    }

    pub fn pinned_flags(&self, address: Address) -> Result<c_uint> {
        let Allocation { start, context, .. } = self.allocation_at(address).ok_or(Error::INVALID_VALUE)?;
        self.context(context)?.pinned_flags.lock().get(&start).copied().ok_or(Error::INVALID_VALUE)
    }

    /// # Safety
    /// The bytes stay readable and writable until they are unregistered or the context is destroyed.
    pub unsafe fn register(&self, start: Address, size: usize, flags: c_uint) -> Result<()> {
        const IO_MEMORY_OR_READ_ONLY: c_uint = 0xC;
        let owner = self.current()?.owner;
        require(flags & !(PORTABLE | MAPPED | IO_MEMORY_OR_READ_ONLY) == 0)?;
        if flags & IO_MEMORY_OR_READ_ONLY != 0 {
            return Err(Error::NOT_SUPPORTED);
        }
        // SAFETY: the contract above, and `release` waits for every kernel before it lets the program go on.
        unsafe { self.memory.register(start, size as u64, owner) }.map(drop).map_err(code_of)
    }

    /// Makes every device of the process a board that can reach pageable memory.
    ///
    /// # Safety
    /// Kernels may then read and write whatever the host's code can.
    pub unsafe fn open_pageable_memory(&self) -> Result<()> {
        // SAFETY: the contract above.
        if unsafe { self.memory.open_pageable() } { Ok(()) } else { Err(Error::NOT_SUPPORTED) }
    }

    pub fn free(&self, start: Address) -> Result<()> {
        self.release(start, &[Kind::Device, Kind::Managed], Error::INVALID_VALUE)
    }

    pub fn free_pinned(&self, start: Address) -> Result<()> {
        self.release(start, &[Kind::Pinned], Error::INVALID_VALUE)
    }

    pub fn unregister(&self, start: Address) -> Result<()> {
        require(start != 0)?;
        self.release(start, &[Kind::Registered], Error::HOST_MEMORY_NOT_REGISTERED)
    }

    /// `None` for ordinary host memory.
    pub fn allocation_at(&self, address: Address) -> Option<Allocation> {
        let range = self.memory.find(address)?;
        let on = |device| Allocation {
            start: range.start(),
            size: range.size() as usize,
            id: range.id(),
            addresses: range.start()..range.end(),
            context: Handle::NULL,
            pool: Handle::NULL,
            device,
            memory_type: if is_host_memory(&range) { memory_type::HOST } else { memory_type::DEVICE },
            is_managed: range.kind() == Kind::Managed,
            is_visible_to_host: range.kind().is_visible_to_host(),
            is_ipc_capable: false,
            handle_types: 0,
        };
        if let Some((Placement { handle_types, location, .. }, addresses)) = self.virtual_memory.describe(&range) {
            return Some(Allocation { addresses, handle_types, ..on(location.id) });
        }
        if let Some(ordered) = self.ordered_allocations.at(range.start()) {
            let (pool, handle_types) =
                ordered.pool.as_ref().map_or((Handle::NULL, 0), |it| (it.handle, it.handle_types()));
            return Some(Allocation { pool, handle_types, ..on(ordered.device()) });
        }
        let context = self.contexts.all().into_iter().find(|context| context.owner == range.owner())?;
        Some(Allocation { context: context.handle, is_ipc_capable: range.kind() == Kind::Device, ..on(context.device) })
    }

    /// Where the device sees pinned or registered memory, which is where the host does.
    pub fn mapped_address(&self, address: Address, flags: c_uint) -> Result<Address> {
        self.current()?;
        require(flags == 0 && self.memory.find(address).is_some_and(|range| range.kind().is_visible_to_host()))?;
        Ok(address)
    }

    /// Managed memory is always open to every stream, so this only checks the request. A size of zero means all of it.
    pub fn attach(&self, stream: Handle<Stream>, start: Address, size: usize, flags: c_uint) -> Result<()> {
        let is_default = self.stream_or_captured(stream)?.is_default();
        require(
            matches!(flags, attach_flag::GLOBAL | attach_flag::HOST) || (flags == attach_flag::SINGLE && !is_default),
        )?;
        let is_whole = |it: Allocation| it.is_managed && it.start == start && [0, it.size].contains(&size);
        require(self.allocation_at(start).is_some_and(is_whole))
    }

    fn allocate_kind(&self, size: usize, kind: Kind) -> Result<Address> {
        let owner = self.current()?.owner;
        self.check_no_capture_minds()?;
        require(size > 0)?;
        Ok(self.memory.allocate(size as u64, kind, owner).map_err(code_of)?.start())
    }

    /// Frees a range once the work that may use it is done. Programs count on that wait, which NVIDIA's driver has.
    pub(crate) fn release(&self, start: Address, kinds: &[Kind], if_unknown: Error) -> Result<()> {
        let current = self.current()?;
        self.check_no_capture_minds()?;
        let range = self.memory.find(start).filter(|range| range.start() == start && kinds.contains(&range.kind()));
        let range = range.ok_or_else(|| match kinds {
            [Kind::Registered] => if_unknown,
            _ => misfreed(self.tool, start, if_unknown),
        })?;
        for context in self.contexts.all() {
            if context.owner == range.owner() || range.kind().is_visible_to_host() {
                // Only the current context's fault is this call's to return.
                let _ = context.synchronize();
                context.pinned_flags.lock().remove(&start);
            }
        }
        current.synchronize()?;
        match self.ordered_allocations.at(start) {
            Some(_) => {
                let allocation = self.ordered_allocations.take_back(start);
                allocation.map(|it| it.set_open(false)).map_err(|error| misfreed(self.tool, start, error))
            }
            None => self.memory.free(start, kinds).map_err(|_| if_unknown),
        }
    }
}

/// Passes on the error of a free, which a tool has to hear of.
pub(crate) fn misfreed(tool: Option<&dyn Tool>, start: Address, error: Error) -> Error {
    tool.filter(|_| start != 0).inspect(|tool| tool.host_misfreed(start));
    error
}

fn is_host_memory(range: &Range) -> bool {
    matches!(range.kind(), Kind::Pinned | Kind::Registered)
}

pub(crate) fn code_of(error: MemoryError) -> Error {
    match error {
        MemoryError::Exhausted(_) => Error::OUT_OF_MEMORY,
        MemoryError::Overlap => Error::HOST_MEMORY_ALREADY_REGISTERED,
        MemoryError::BadRange | MemoryError::NotAllocated(_) => Error::INVALID_VALUE,
        MemoryError::CannotShare(_) => {
            say(error);
            Error::OUT_OF_MEMORY
        }
    }
}

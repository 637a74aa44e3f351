//! Stream-ordered memory, which comes from a pool or belongs to a graph, and outlives contexts.
//!
//! An allocation is made at once, which is no later than its turn in the stream, so only a free is queued. A graph's
//! memory keeps its address from launch to launch, and so stays in the table while the graph might be launched. Kernels
//! may touch it only from its allocation node to its free.

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use ptxkit_cuda_abi::{Address, Error, Result, require};
use ptxkit_memory::{Kind, MemoryTable, Owner};
use ptxkit_schedule::Usage;
use rustc_hash::FxHashMap;

use crate::allocation::misfreed;
use crate::context::fresh_owner;
use crate::{Context, Driver, Handle, NodeKind, Pool, Stream, allocation, output};

type Directory = Mutex<FxHashMap<Address, Weak<OrderedAllocation>>>;

/// One stream-ordered allocation. It leaves the memory table when it is dropped.
pub struct OrderedAllocation {
    address: Address,
    size: usize,
    device: c_int,
    /// The pool's, or one of its own.
    owner: Owner,
    /// `None` for a graph's.
    pub(crate) pool: Option<Arc<Pool>>,
    has_free_node: AtomicBool,
    memory: Arc<MemoryTable>,
    directory: Arc<Directory>,
}

#[derive(Default)]
pub(crate) struct OrderedAllocations {
    /// Those that the program has yet to free.
    lent: Mutex<FxHashMap<Address, Arc<OrderedAllocation>>>,
    directory: Arc<Directory>,
}

impl Driver {
    /// With no pool given, it is the current one of the stream's device.
    pub fn allocate_stream_ordered(
        &self,
        size: usize,
        pool: Option<Handle<Pool>>,
        stream: Handle<Stream>,
    ) -> Result<Address> {
        let device = self.stream_or_captured(stream)?.device();
        let pool = self.pool(pool.map_or_else(|| self.current_pool(device), Ok)?)?;
        let mut address = 0;
        let operation = || {
            let allocation = self.graph_allocation(size, pool.device)?;
            address = allocation.address;
            Ok(NodeKind::Allocate(allocation))
        };
        if size == 0 || self.capture(stream, operation)? {
            return Ok(address);
        }
        let stream = self.stream(stream)?;
        let allocation = self.allocation(size, pool.device, Some(Arc::clone(&pool)))?;
        pool.charge(size as u64)?;
        address = allocation.address;
        stream.announce().inspect(|work| work.uses(Usage::Allocate, address, size));
        self.ordered_allocations.lend(allocation);
        Ok(address)
    }

    /// Waits for no other stream, so it can serve a kernel that is running.
    pub fn free_stream_ordered(&self, start: Address, stream: Handle<Stream>) -> Result<()> {
        self.stream_or_captured(stream)?;
        if start == 0 || self.capture(stream, || self.free_operation(start))? {
            return Ok(());
        }
        let stream = self.stream(stream)?;
        let announced = stream.announce();
        let tell = move || announced.into_iter().for_each(|work| work.uses(Usage::Free, start, 0));
        if self.ordered_allocations.at(start).is_some() {
            let allocation =
                self.ordered_allocations.take_back(start).map_err(|error| misfreed(self.tool, start, error))?;
            let free = move |_: &Context| {
                tell();
                allocation.set_open(false);
            };
            return stream.submit(None, free).map(drop);
        }
        require(self.memory.find(start).is_some_and(|range| range.start() == start && range.kind() == Kind::Device))
            .map_err(|error| misfreed(self.tool, start, error))?;
        let memory = Arc::clone(&self.memory);
        let free = move |context: &Context| {
            tell();
            if memory.free(start, &[Kind::Device]).is_err() {
                context.fail(misfreed(context.tool, start, Error::INVALID_VALUE), || {
                    output::explain_fault(&format!("{start:#x} was freed twice"))
                });
            }
        };
        stream.submit(None, free).map(drop)
    }

    /// The memory of an allocation node.
    pub fn graph_allocation(&self, size: usize, device: c_int) -> Result<Arc<OrderedAllocation>> {
        require(size > 0).and_then(|()| self.allocation(size, device, None))
    }

    /// A graph can free only what a graph allocates.
    pub fn free_operation(&self, start: Address) -> Result<NodeKind> {
        self.ordered_allocations
            .at(start)
            .filter(|allocation| allocation.pool.is_none())
            .map(NodeKind::Free)
            .ok_or(Error::INVALID_VALUE)
    }

    fn allocation(&self, size: usize, device: c_int, pool: Option<Arc<Pool>>) -> Result<Arc<OrderedAllocation>> {
        let (owner, audience) = pool.as_ref().map_or_else(|| (fresh_owner(), 0), |pool| (pool.owner, pool.audience()));
        let address = self.memory.allocate(size as u64, Kind::Device, owner).map_err(allocation::code_of)?.start();
        self.memory.set_audience(owner, audience);
        let (memory, directory) = (Arc::clone(&self.memory), Arc::clone(&self.ordered_allocations.directory));
        let allocation = Arc::new(OrderedAllocation {
            address,
            size,
            device,
            owner,
            pool,
            has_free_node: false.into(),
            memory,
            directory,
        });
        self.ordered_allocations.directory.lock().insert(address, Arc::downgrade(&allocation));
        Ok(allocation)
    }
}

impl OrderedAllocations {
    pub fn at(&self, start: Address) -> Option<Arc<OrderedAllocation>> {
        self.directory.lock().get(&start)?.upgrade()
    }

    pub fn lend(&self, allocation: Arc<OrderedAllocation>) {
        self.lent.lock().insert(allocation.address, allocation);
    }

    pub fn is_lent(&self, allocation: &OrderedAllocation) -> bool {
        self.lent.lock().contains_key(&allocation.address)
    }

    pub fn take_back(&self, start: Address) -> Result<Arc<OrderedAllocation>> {
        self.lent.lock().remove(&start).ok_or(Error::INVALID_VALUE)
    }
}

impl OrderedAllocation {
    pub fn address(&self) -> Address {
        self.address
    }

    pub fn size(&self) -> usize {
        self.size
    }

    pub fn device(&self) -> c_int {
        self.device
    }

    /// Opens a graph's memory to all devices' kernels, or closes it. A pool's is open for as long as it exists.
    pub(crate) fn set_open(&self, is_open: bool) {
        if self.pool.is_none() {
            self.memory.set_audience(self.owner, if is_open { u64::MAX } else { 0 });
        }
    }

    /// Only one node may free it.
    pub(crate) fn note_free_node(&self) -> Result<()> {
        require(!self.has_free_node.swap(true, Ordering::Relaxed))
    }
}

impl Drop for OrderedAllocation {
    fn drop(&mut self) {
        self.directory.lock().remove(&self.address);
        self.pool.iter().for_each(|pool| pool.repay(self.size as u64));
        // Nothing else frees a range that is in the directory.
        _ = self.memory.free(self.address, &[Kind::Device]);
        if self.pool.is_none() {
            self.memory.forget_owner(self.owner);
        }
    }
}

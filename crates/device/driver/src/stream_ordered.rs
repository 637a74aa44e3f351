//! Stream-ordered memory, which comes from a pool or belongs to a graph, and outlives contexts.
//!
//! An allocation is made at once, which is no later than its turn in the stream, so only a free is queued. A graph's
//! memory keeps its address from launch to launch, and so stays in the table while the graph might be launched. Kernels
//! may touch it only from its allocation node to its free.

use std::collections::hash_map::Entry;
use std::ffi::{c_int, c_uint};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use ptxkit_cuda_abi::{Address, Error, IpcHandle, Result, require};
use ptxkit_memory::{Content, Kind, MemoryTable, Owner, Range, SharedFile};
use ptxkit_schedule::Usage;
use rustc_hash::FxHashMap;

use crate::allocation::misfreed;
use crate::context::fresh_owner;
use crate::{Context, Driver, Handle, NodeKind, Pool, Stream, allocation, output, sharing};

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
    /// By device.
    footprints: Mutex<FxHashMap<c_int, Footprint>>,
}

/// The bytes that graphs have on one device.
#[derive(Default)]
struct Footprint {
    /// Those of the allocations that have been launched and not freed.
    lent: u64,
    /// The most that were lent since the last trim. A GPU keeps that much for graphs.
    kept: u64,
    /// The marks of the most that was used, and of the most that was reserved. Each can be reset.
    highs: [u64; 2],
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
        let pool = self.own_pool(pool.map_or_else(|| self.current_pool(device), Ok)?)?;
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

    pub fn export_pool_allocation(&self, address: Address) -> Result<IpcHandle> {
        let allocation = self.allocation_at(address).ok_or(Error::INVALID_VALUE)?;
        let pool =
            self.own_pool(allocation.pool)?.file.as_ref().map(SharedFile::identity).ok_or(Error::INVALID_VALUE)?;
        Ok(sharing::handle_of(self.share(&allocation)?, pool))
    }

    /// The program frees the result as it does any memory from a pool.
    pub fn import_pool_allocation(&self, pool: Handle<Pool>, handle: &IpcHandle) -> Result<Address> {
        let (pool, (ticket, identity)) = (self.pool(pool)?, sharing::contents_of(handle));
        require(pool.is_imported && pool.file.as_ref().map(SharedFile::identity) == Some(identity))?;
        let range = self.memory.import(sharing::open(ticket, Content::Allocation)?, Kind::Device, pool.owner);
        let allocation = self.ordered(&*range.map_err(allocation::code_of)?, pool.device, Some(Arc::clone(&pool)));
        let (address, size) = (allocation.address, allocation.size);
        pool.charge(size as u64)?;
        self.note_exported(address);
        self.ordered_allocations.lend(allocation);
        Ok(address)
    }

    /// A `CUgraphMem_attribute`. The odd ones are the high marks.
    pub fn graph_memory(&self, device: c_int, attribute: c_uint) -> Result<u64> {
        self.with_footprint(device, |footprint| match attribute {
            0 | 2 => Ok(footprint.kept),
            1 | 3 => Ok(footprint.highs[attribute as usize / 2]),
            _ => Err(Error::INVALID_VALUE),
        })?
    }

    /// Resets one of the high marks, which is all that a program may set.
    pub fn set_graph_memory(&self, device: c_int, attribute: c_uint, value: u64) -> Result<()> {
        require(matches!(attribute, 1 | 3) && value == 0)?;
        self.with_footprint(device, |footprint| footprint.highs[attribute as usize / 2] = footprint.kept)
    }

    pub fn trim_graph_memory(&self, device: c_int) -> Result<()> {
        self.with_footprint(device, |footprint| footprint.kept = footprint.lent)
    }

    fn with_footprint<T>(&self, device: c_int, work: impl FnOnce(&mut Footprint) -> T) -> Result<T> {
        Ok(work(self.ordered_allocations.footprints.lock().entry(self.check_device(device)?).or_default()))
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
        let owner = pool.as_ref().map_or_else(fresh_owner, |pool| pool.owner);
        let range = self.memory.allocate(size as u64, Kind::Device, owner).map_err(allocation::code_of)?;
        Ok(self.ordered(&range, device, pool))
    }

    /// Takes charge of a new range.
    fn ordered(&self, range: &Range, device: c_int, pool: Option<Arc<Pool>>) -> Arc<OrderedAllocation> {
        let (address, size, owner) = (range.start(), range.size() as usize, range.owner());
        self.memory.set_audience(owner, pool.as_ref().map_or(0, |pool| pool.audience()));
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
        allocation
    }
}

impl OrderedAllocations {
    pub fn at(&self, start: Address) -> Option<Arc<OrderedAllocation>> {
        self.directory.lock().get(&start)?.upgrade()
    }

    pub fn lend(&self, allocation: Arc<OrderedAllocation>) {
        if let Entry::Vacant(place) = self.lent.lock().entry(allocation.address) {
            self.account_for(&allocation, allocation.size as i64);
            place.insert(allocation);
        }
    }

    pub fn is_lent(&self, allocation: &OrderedAllocation) -> bool {
        self.lent.lock().contains_key(&allocation.address)
    }

    pub fn take_back(&self, start: Address) -> Result<Arc<OrderedAllocation>> {
        let mut lent = self.lent.lock();
        lent.remove(&start).inspect(|it| self.account_for(it, -(it.size as i64))).ok_or(Error::INVALID_VALUE)
    }

    fn account_for(&self, allocation: &OrderedAllocation, change: i64) {
        if allocation.pool.is_none() {
            let mut footprints = self.footprints.lock();
            let Footprint { lent, kept, highs } = footprints.entry(allocation.device).or_default();
            *lent = lent.saturating_add_signed(change);
            *kept = (*kept).max(*lent);
            *highs = highs.map(|high| high.max(*kept));
        }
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

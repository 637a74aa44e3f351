//! Virtual memory management: a program reserves addresses, allocates physical memory, and maps one to the other.
//!
//! None of them belongs to a context. Each mapping is a range of the memory table, and a reservation is only an entry
//! here, so it takes none of the host's address space.

use std::collections::BTreeMap;
use std::ffi::{c_int, c_uint};
use std::os::fd::RawFd;
use std::sync::Arc;

use parking_lot::Mutex;
use ptxkit_cuda_abi::boundary::say;
use ptxkit_cuda_abi::{Address, Error, Result, require};
use ptxkit_memory::{Addresses, Content, Kind, Owner, Physical, Range};

use crate::allocation::code_of;
use crate::context::fresh_owner;
use crate::location::{FILE_DESCRIPTOR, access};
use crate::{Access, Driver, Handle, Location, Placement, host, sharing};

/// What every size and address of a mapping is a multiple of. It is a GPU's.
const GRANULARITY: u64 = 2 << 20;

/// `CUmemAllocationProp`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct PhysicalProperties {
    placement: Placement,
    windows_only: usize,
    /// A wish, which the device does not grant.
    compression: u8,
    is_for_rdma: u8,
    usage: u16,
    reserved: [u8; 4],
}

/// What `cuMemCreate` makes. It lasts until it has no handle and no mapping.
#[derive(Clone)]
pub struct PhysicalAllocation {
    handle: Handle<PhysicalAllocation>,
    memory: Arc<Physical>,
    placement: Placement,
}

pub(crate) struct VirtualMemory {
    owner: Owner,
    state: Mutex<State>,
}

struct State {
    addresses: Addresses,
    /// The end of each reservation, by its start.
    reservations: BTreeMap<Address, Address>,
    mappings: BTreeMap<Address, Mapping>,
    /// Each has the number of times that the program has yet to release it.
    handles: BTreeMap<Handle<PhysicalAllocation>, (PhysicalAllocation, usize)>,
}

struct Mapping {
    range: Arc<Range>,
    allocation: PhysicalAllocation,
}

impl Driver {
    pub fn mapping_granularity(&self, properties: &PhysicalProperties) -> Result<usize> {
        self.device_for(properties.placement).map(|_| GRANULARITY as usize)
    }

    /// The reservation starts at `hint` if those addresses are free.
    pub fn reserve_addresses(&self, size: usize, align: usize, hint: Address) -> Result<Address> {
        let (size, page) = (size as u64, host::system_value(libc::_SC_PAGESIZE));
        require(size > 0 && (size | hint).is_multiple_of(page) && (align == 0 || align.is_power_of_two()))?;
        let align = GRANULARITY.max(align as u64);
        let State { addresses, reservations, .. } = &mut *self.virtual_memory.state.lock();
        let end_before = |address| reservations.range(..address).next_back().map(|(_, &end)| end);
        let is_free = addresses.has(hint, size) && end_before(hint + size).is_none_or(|end| end <= hint);
        let start = match is_free && hint.is_multiple_of(align) {
            true => hint,
            false => addresses.take(size, align, end_before).ok_or(Error::OUT_OF_MEMORY)?,
        };
        reservations.insert(start, start + size);
        Ok(start)
    }

    pub fn free_addresses(&self, start: Address, size: usize) -> Result<()> {
        let (end, mut state) = (end_of(start, size)?, self.virtual_memory.state.lock());
        let is_mapped = state.mappings.range(..end).next_back().is_some_and(|(_, it)| it.range.end() > start);
        require(state.reservations.get(&start) == Some(&end) && !is_mapped)?;
        state.reservations.remove(&start);
        Ok(())
    }

    pub fn create_physical(&self, size: usize, properties: &PhysicalProperties) -> Result<Handle<PhysicalAllocation>> {
        let PhysicalProperties { placement, is_for_rdma, usage, .. } = *properties;
        let board = self.board(self.device_for(placement)?)?;
        require(size > 0 && (size as u64).is_multiple_of(GRANULARITY))?;
        if is_for_rdma != 0 || usage != 0 {
            say("the CPU device has no memory for GPUDirect RDMA, for sparse arrays or for decompression");
            return Err(Error::NOT_SUPPORTED);
        }
        let board = (placement.handle_types != 0).then_some(board);
        Ok(self.add_physical(self.memory.create_physical(size as u64, board).map_err(code_of)?, placement))
    }

    pub fn release_physical(&self, handle: Handle<PhysicalAllocation>) -> Result<()> {
        let handles = &mut self.virtual_memory.state.lock().handles;
        let (_, references) = handles.get_mut(&handle).ok_or(Error::INVALID_VALUE)?;
        *references -= 1;
        if *references == 0 {
            handles.remove(&handle);
        }
        Ok(())
    }

    /// The handle of what is mapped at an address. It is good again even if the program has released it.
    pub fn retain_physical(&self, address: Address) -> Result<Handle<PhysicalAllocation>> {
        let mut state = self.virtual_memory.state.lock();
        let allocation = state.mapping_at(address)?.allocation.clone();
        Ok(state.retain(allocation))
    }

    pub fn physical_properties(&self, handle: Handle<PhysicalAllocation>) -> Result<PhysicalProperties> {
        let placement = self.virtual_memory.state.lock().allocation(handle)?.placement;
        Ok(PhysicalProperties {
            placement,
            windows_only: 0,
            compression: 0,
            is_for_rdma: 0,
            usage: 0,
            reserved: [0; 4],
        })
    }

    pub fn export_physical(&self, handle: Handle<PhysicalAllocation>, handle_type: c_uint) -> Result<RawFd> {
        sharing::export(self.virtual_memory.state.lock().allocation(handle)?.memory.file(), handle_type)
    }

    pub fn import_physical(&self, descriptor: usize, handle_type: c_uint) -> Result<Handle<PhysicalAllocation>> {
        let (file, device) = self.import_file(descriptor, handle_type, Content::Physical)?;
        Ok(self.add_physical(Physical::imported(file), Placement::on_device(device, FILE_DESCRIPTOR)))
    }

    pub fn map(&self, start: Address, size: usize, handle: Handle<PhysicalAllocation>) -> Result<()> {
        let (end, mut state) = (end_of(start, size)?, self.virtual_memory.state.lock());
        require((start | end).is_multiple_of(GRANULARITY))?;
        let next = |&address: &Address| state.reservation_at(address).map(|it| it.end);
        require(std::iter::successors(Some(start), next).any(|reached| reached >= end))?;
        let allocation = state.allocation(handle)?.clone();
        if end - start > allocation.memory.size() {
            return Err(Error::NOT_SUPPORTED);
        }
        let range = self.memory.map(start, end - start, Arc::clone(&allocation.memory), self.virtual_memory.owner);
        let range = range.or(Err(Error::INVALID_VALUE))?;
        allocation.memory.file().inspect(|_| self.note_exported(start));
        state.mappings.insert(start, Mapping { range, allocation });
        Ok(())
    }

    /// Waits for the work that may use the mappings.
    pub fn unmap(&self, start: Address, size: usize) -> Result<()> {
        let ranges = self.virtual_memory.state.lock().whole_mappings(start, size)?;
        self.wait_for_devices(ranges.iter().fold(0, |devices, range| devices | range.entitled(false)));
        let mut state = self.virtual_memory.state.lock();
        state.whole_mappings(start, size)?.iter().try_for_each(|range| {
            state.mappings.remove(&range.start());
            self.memory.free(range.start(), &[Kind::Mapped]).map_err(code_of)
        })
    }

    /// Waits for the work of the devices that lose a right.
    pub fn set_access(&self, start: Address, size: usize, changes: &[Access]) -> Result<()> {
        require(!changes.is_empty())?;
        // Each is a set of devices: those that are named, and of them those that may read and may write.
        let (mut named, mut readers, mut writers) = (0, 0, 0);
        for &Access { location, flags } in changes {
            require(matches!(flags, access::NONE | access::READ | access::READ_WRITE))?;
            let device = 1u64 << self.device_at(location)?;
            let with = |set: u64, is_in: bool| if is_in { set | device } else { set & !device };
            (readers, writers) = (with(readers, flags != access::NONE), with(writers, flags == access::READ_WRITE));
            named |= device;
        }
        let ranges = self.virtual_memory.state.lock().whole_mappings(start, size)?;
        let losers = |range: &Arc<Range>| range.entitled(false) & !readers | range.entitled(true) & !writers;
        self.wait_for_devices(named & ranges.iter().map(losers).fold(0, |all, devices| all | devices));
        for range in self.virtual_memory.state.lock().whole_mappings(start, size)? {
            range.entitle(range.entitled(false) & !named | readers, range.entitled(true) & !named | writers);
        }
        Ok(())
    }

    pub fn access_at(&self, address: Address, location: Location) -> Result<c_uint> {
        let (device, state) = (self.device_at(location)?, self.virtual_memory.state.lock());
        let range = &state.mapping_at(address)?.range;
        Ok(match [false, true].map(|to_write| range.entitled(to_write) >> device & 1 != 0) {
            [_, true] => access::READ_WRITE,
            [true, false] => access::READ,
            [false, false] => access::NONE,
        })
    }

    fn add_physical(&self, memory: Arc<Physical>, placement: Placement) -> Handle<PhysicalAllocation> {
        self.virtual_memory.state.lock().retain(PhysicalAllocation { handle: Handle::fresh(), memory, placement })
    }

    /// A fault is for the calls of its own context to return.
    fn wait_for_devices(&self, devices: u64) {
        let is_named = |device: c_int| devices >> device & 1 != 0;
        self.contexts.all().iter().filter(|it| is_named(it.device)).for_each(|context| _ = context.synchronize());
    }
}

impl VirtualMemory {
    pub fn new() -> Self {
        let (reservations, mappings, handles) = Default::default();
        let state = State { addresses: Addresses::for_reservations(), reservations, mappings, handles };
        Self { owner: fresh_owner(), state: Mutex::new(state) }
    }

    /// What is mapped in a range of the table, and the reservation around it. `None` if it is no such mapping.
    pub fn describe(&self, range: &Range) -> Option<(Placement, std::ops::Range<Address>)> {
        let state = (range.owner() == self.owner).then(|| self.state.lock())?;
        Some((state.mapping_at(range.start()).ok()?.allocation.placement, state.reservation_at(range.start())?))
    }
}

impl State {
    fn allocation(&self, handle: Handle<PhysicalAllocation>) -> Result<&PhysicalAllocation> {
        self.handles.get(&handle).map(|(allocation, _)| allocation).ok_or(Error::INVALID_VALUE)
    }

    fn retain(&mut self, allocation: PhysicalAllocation) -> Handle<PhysicalAllocation> {
        let handle = allocation.handle;
        self.handles.entry(handle).or_insert((allocation, 0)).1 += 1;
        handle
    }

    fn reservation_at(&self, address: Address) -> Option<std::ops::Range<Address>> {
        let last = self.reservations.range(..=address).next_back();
        last.map(|(&start, &end)| start..end).filter(|reservation| reservation.contains(&address))
    }

    fn mapping_at(&self, address: Address) -> Result<&Mapping> {
        let last = self.mappings.range(..=address).next_back().map(|(_, mapping)| mapping);
        last.filter(|mapping| address < mapping.range.end()).ok_or(Error::INVALID_VALUE)
    }

    /// The mappings that fill these addresses exactly.
    fn whole_mappings(&self, start: Address, size: usize) -> Result<Vec<Arc<Range>>> {
        let end = end_of(start, size)?;
        let ranges = Vec::from_iter(self.mappings.range(start..end).map(|(_, mapping)| Arc::clone(&mapping.range)));
        let reached = ranges.iter().try_fold(start, |next, range| (range.start() == next).then(|| range.end()));
        require(reached == Some(end)).map(|()| ranges)
    }
}

fn end_of(start: Address, size: usize) -> Result<Address> {
    start.checked_add(size as u64).filter(|_| size > 0).ok_or(Error::INVALID_VALUE)
}

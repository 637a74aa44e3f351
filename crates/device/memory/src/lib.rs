//! The table of address ranges that the CPU device may touch.
//!
//! An access is legal exactly when it lies within one range of the table, or one block of the [heap]. Memory that the
//! host may touch too has one address for both. Device-only memory has addresses at which the host has nothing, and its
//! bytes lie elsewhere. A process may open its [pageable] memory as well.
//!
//! A range is shared by reference count. Whoever holds one, a running kernel or a queued copy, may go on using its
//! bytes after it has been freed: a free that races with a kernel cannot corrupt the host.

mod addresses;
mod arena;
mod claims;
mod fault_handler;
mod heap;
mod pageable;
mod physical;
mod range;
mod shared_file;
mod spares;
mod storage;
pub mod texture;
mod vanished;

use std::collections::{BTreeMap, VecDeque};
use std::io;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use parking_lot::{Mutex, RwLock};

pub use addresses::Addresses;
pub use arena::NARROW_GAP;
pub use claims::{Claim, ClaimingAllocator, this_threads_stack};
pub use fault_handler::FaultHandler;
pub use heap::{HeapUser, LockedHeap, SmallBlock};
pub use physical::Physical;
pub use range::{Kind, Owner, Range};
pub use shared_file::{Content, SharedFile, Ticket};
pub use storage::Storage;
pub use vanished::InKernel;

use crate::addresses::SMALL_BLOCKS;
use crate::arena::Arena;
use crate::heap::Heap;
use crate::pageable::Mappings;
use crate::range::Backing;
use crate::spares::Spares;

/// Of every range that the table allocates. It is what `cudaMalloc` promises.
pub const ALIGNMENT: u64 = 256;

/// How many freed ranges of pinned or managed memory are remembered.
const REMEMBERED_FREES: usize = 64;

pub struct MemoryTable {
    capacity: u64,
    state: RwLock<State>,
    /// Its lock is taken before that of `state`.
    heap: Heap,
    /// The bytes of the heap's slabs, and of [`Physical`] memory, which may be dropped on any thread and under any lock.
    physical_bytes: Arc<AtomicU64>,
    spares: Arc<Spares>,
    has_slack: bool,
    watcher: Option<&'static dyn Watcher>,
    /// Empty unless kernels may touch the process's other memory.
    pageable: OnceLock<Mutex<Mappings>>,
}

/// Hears of each range's start and end, on the thread that asked and with the table unlocked.
pub trait Watcher: Sync {
    fn added(&self, range: &Range);
    fn freed(&self, range: &Range);
    /// Nobody freed it, and its owner has gone.
    fn abandoned(&self, range: &Range);
}

#[derive(Debug, Default)]
struct State {
    ranges: BTreeMap<u64, Arc<Range>>,
    /// The sum of their sizes, without registered and physical memory.
    allocated: u64,
    /// How many ranges there have been.
    added: u64,
    /// For each owner, a bit for each device that may touch its device-only memory. All may, if it is not here.
    audiences: BTreeMap<Owner, u64>,
    /// The last pinned and managed ranges that were freed, oldest first.
    freed: VecDeque<std::ops::Range<u64>>,
    addresses: Addresses,
    arena: Arena,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MemoryError {
    #[error("cannot allocate {0} bytes of device memory")]
    Exhausted(u64),
    #[error("the range is empty, or runs past the end of the address space")]
    BadRange,
    #[error("the range overlaps one that the device already has")]
    Overlap,
    #[error("{0:#x} is not the start of an allocation of that kind")]
    NotAllocated(u64),
    /// With the system's number for the error.
    #[error("cannot make memory that other processes can map: {}", io::Error::from_raw_os_error(*.0))]
    CannotShare(i32),
}

impl From<io::Error> for MemoryError {
    fn from(error: io::Error) -> Self {
        Self::CannotShare(error.raw_os_error().unwrap_or(libc::ENOMEM))
    }
}

impl MemoryTable {
    /// A table that allocates at most `capacity` bytes in all.
    pub fn new(capacity: u64) -> Self {
        let spares = Arc::new(Spares::new((capacity / 16).min(1 << 30) as usize));
        let (state, heap, physical_bytes, pageable) = Default::default();
        Self { capacity, state, heap, physical_bytes, spares, has_slack: false, watcher: None, pageable }
    }

    /// As [`Self::new`], for checking. All ranges lie far apart, in address space that is reserved, and no address
    /// comes twice.
    pub fn watched(capacity: u64, watcher: &'static dyn Watcher) -> Self {
        Self { watcher: Some(watcher), ..Self::new(capacity) }
    }

    /// With slack, kernels may overrun a range as far as [`Range::size_with_slack`].
    pub fn with_slack(self, has_slack: bool) -> Self {
        Self { has_slack, ..self }
    }

    pub fn has_slack(&self) -> bool {
        self.has_slack
    }

    /// Sets which devices may touch an owner's device-only memory: bit `n` stands for device `n`.
    pub fn set_audience(&self, owner: Owner, devices: u64) {
        self.state.write().audiences.insert(owner, devices);
    }

    /// Drops what is kept about an owner that has no ranges left.
    pub fn forget_owner(&self, owner: Owner) {
        self.state.write().audiences.remove(&owner);
    }

    /// Whether kernels on a device may touch a range.
    pub fn is_open_to(&self, range: &Range, device: u8) -> bool {
        let is_listed = || self.state.read().audiences.get(&range.owner).is_none_or(|bits| bits >> device & 1 != 0);
        range.kind.is_visible_to_host() || range.entitled(false) >> device & 1 != 0 && is_listed()
    }

    /// Whether an address that is in no range was the table's, and the host has nothing there.
    pub fn is_stale(&self, address: u64) -> bool {
        let was_freed = || self.state.read().freed.iter().any(|range| range.contains(&address));
        addresses::is_the_devices(address) || was_freed() && !storage::is_mapped(address)
    }

    pub fn capacity(&self) -> u64 {
        self.capacity
    }

    pub fn available(&self) -> u64 {
        self.room(&self.state.read())
    }

    /// Adds a range, aligned to 256 bytes. A variable starts as zeros, and other memory may hold what an earlier range did.
    pub fn allocate(&self, size: u64, kind: Kind, owner: Owner) -> Result<Arc<Range>, MemoryError> {
        self.allocate_aligned(size, 1, kind, owner)
    }

    /// As [`Self::allocate`], with an address that is aligned to `align` too.
    pub fn allocate_aligned(&self, size: u64, align: u32, kind: Kind, owner: Owner) -> Result<Arc<Range>, MemoryError> {
        let mut state = self.state.write();
        if size > self.room(&state) {
            return Err(MemoryError::Exhausted(size));
        }
        let placed = state.place(self, size, align, kind);
        let (start, backing) = placed.ok_or(MemoryError::Exhausted(size))?;
        let added = state.insert(start, size, kind, owner, backing);
        drop(state);
        added.inspect(|range| self.tell(range, Watcher::added))
    }

    /// Lets the device touch memory that the program owns.
    ///
    /// # Safety
    /// The bytes stay readable and writable until the range is freed and every kernel that was running by then has
    /// ended.
    pub unsafe fn register(&self, start: u64, size: u64, owner: Owner) -> Result<Arc<Range>, MemoryError> {
        if start == 0 || size == 0 || start.checked_add(size).is_none() {
            return Err(MemoryError::BadRange);
        }
        let added = self.state.write().insert(start, size, Kind::Registered, owner, Backing::Lent);
        added.inspect(|range| self.tell(range, Watcher::added))
    }

    /// Removes the range that starts at `start`, if it is of one of these kinds.
    pub fn free(&self, start: u64, kinds: &[Kind]) -> Result<(), MemoryError> {
        self.remove(start, kinds).map(drop)
    }

    fn remove(&self, start: u64, kinds: &[Kind]) -> Result<Arc<Range>, MemoryError> {
        let mut state = self.state.write();
        let range = state.ranges.get(&start).filter(|range| kinds.contains(&range.kind)).cloned();
        let range = range.ok_or(MemoryError::NotAllocated(start))?;
        state.ranges.remove(&start);
        state.allocated -= range.allocated_size();
        if matches!(range.kind, Kind::Managed | Kind::Pinned) {
            if state.freed.len() == REMEMBERED_FREES {
                state.freed.pop_front();
            }
            state.freed.push_back(range.start..range.end());
        }
        drop(state);
        self.tell(&range, Watcher::freed);
        Ok(range)
    }

    pub fn free_all_of(&self, owner: Owner) {
        self.lock_heap().close_account(owner);
        let mut state = self.state.write();
        let gone: Vec<_> = state.ranges.extract_if(.., |_, range| range.owner == owner).collect();
        state.allocated -= gone.iter().map(|(_, range)| range.allocated_size()).sum::<u64>();
        state.audiences.remove(&owner);
        drop(state);
        gone.iter().for_each(|(_, range)| self.tell(range, Watcher::abandoned));
    }

    /// The range that holds the byte at `address`.
    pub fn find(&self, address: u64) -> Option<Arc<Range>> {
        self.last_from(address).filter(|range| range.contains(address, 1))
    }

    /// The last range that starts at or before `address`, whether or not it reaches that far. A small block of the
    /// heap counts only if it is near.
    pub fn last_from(&self, address: u64) -> Option<Arc<Range>> {
        if SmallBlock::could_be_at(address) {
            return self.small_block_before(address);
        }
        self.state.read().ranges.range(..=address).next_back().map(|(_, range)| Arc::clone(range))
    }

    fn room(&self, state: &State) -> u64 {
        self.capacity.saturating_sub(state.allocated + self.physical_bytes.load(Ordering::Relaxed))
    }

    fn tell(&self, range: &Range, news: fn(&(dyn Watcher + 'static), &Range)) {
        self.watcher.inspect(|watcher| news(*watcher, range));
    }
}

impl State {
    /// The device's address for a new range, and its bytes.
    fn place(&mut self, table: &MemoryTable, size: u64, align: u32, kind: Kind) -> Option<(u64, Backing)> {
        let (room, is_watched) = (kind.with_slack(size), table.watcher.is_some());
        if is_watched && kind.is_visible_to_host() {
            return self.arena.take_open(room, align.into()).map(|pages| (pages.address(), Backing::Pages(pages)));
        }
        // Larger ones are unmapped when they are freed, so that the host faults on them as it does with a GPU.
        if kind.is_visible_to_host() && room < storage::MAPPED_FROM as u64 / 2 && u64::from(align) <= ALIGNMENT {
            return table.spares.take(room as usize).map(|storage| (storage.address(), Backing::Recycled(storage)));
        }
        if kind.is_visible_to_host() {
            let storage = table.spares.fresh(room as usize, align as usize)?;
            return Some((storage.address(), Backing::Storage(storage)));
        }
        let backing = match kind {
            Kind::Device | Kind::Heap => Backing::Recycled(table.spares.take(room as usize)?),
            _ => Backing::Storage(table.spares.fresh(room as usize, align as usize)?),
        };
        Some((self.take_address(table, room, align)?, backing))
    }

    /// The address of `room` bytes that only the device may touch.
    fn take_address(&mut self, table: &MemoryTable, room: u64, align: u32) -> Option<u64> {
        let end_before = |address| self.ranges.range(..address).next_back().map(|(_, range)| range.end());
        match table.watcher {
            Some(_) => self.arena.take(room, align.into()),
            None => self.addresses.take(room, align.into(), end_before),
        }
    }

    fn insert(
        &mut self,
        start: u64,
        size: u64,
        kind: Kind,
        owner: Owner,
        backing: Backing,
    ) -> Result<Arc<Range>, MemoryError> {
        self.added += 1;
        let is_among_the_hosts = kind.is_visible_to_host() && matches!(backing, Backing::Recycled(_));
        let _claim = is_among_the_hosts.then(|| Claim::new(start, kind.with_slack(size) as usize));
        let range = Range { id: self.added, start, size, kind, owner, _claim, backing };
        let before_end = self.ranges.range(..range.start + range.size.max(1)).next_back();
        let meets_heap = range.start < SMALL_BLOCKS.end && range.end() > SMALL_BLOCKS.start;
        if meets_heap || before_end.is_some_and(|(_, other)| other.end().max(other.start + 1) > range.start) {
            return Err(MemoryError::Overlap);
        }
        self.allocated += range.allocated_size();
        let range = Arc::new(range);
        self.ranges.insert(range.start, Arc::clone(&range));
        Ok(range)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const OWNER: Owner = Owner(1);

    #[test]
    fn a_range_is_found_by_its_own_bytes_only() {
        let table = MemoryTable::new(1 << 30);
        for size in [1, 100, 1 << 20] {
            let start = table.allocate(size, Kind::Device, OWNER).unwrap().start();
            assert_eq!(start % 256, 0);
            assert_eq!(table.find(start + size - 1).unwrap().start(), start);
            assert!(table.find(start + size).is_none());
            assert!(table.find(start - 1).is_none());
            assert!(!table.find(start).unwrap().contains(start + 1, u64::MAX));
        }
    }

    #[test]
    fn a_freed_range_leaves_the_table_but_stays_usable_by_its_holders() {
        let table = MemoryTable::new(1 << 30);
        let range = table.allocate(1 << 20, Kind::Device, OWNER).unwrap();
        assert_eq!(table.free(range.start(), &[Kind::Pinned]), Err(MemoryError::NotAllocated(range.start())));
        table.free(range.start(), &[Kind::Device]).unwrap();
        assert!(table.find(range.start()).is_none());
        let mut seen = [9; 3];
        range.write(5, &[1, 2]);
        range.read(4, &mut seen);
        assert_eq!(seen, [0, 1, 2]);
    }

    #[test]
    fn freed_bytes_come_back_as_they_were_left_at_a_new_address() {
        let table = MemoryTable::new(1 << 30);
        for size in [4, 1 << 20] {
            let first = table.allocate(size, Kind::Device, OWNER).unwrap();
            first.write(size - 1, &[7]);
            let stale = first.start();
            table.free(stale, &[Kind::Device]).unwrap();
            drop(first);
            let (second, mut byte) = (table.allocate(size, Kind::Device, OWNER).unwrap(), [0]);
            second.read(size - 1, &mut byte);
            assert_eq!(byte, [7]);
            assert!(table.find(stale).is_none() && table.is_stale(stale) && !storage::is_mapped(second.start()));
        }
    }

    #[test]
    fn small_managed_memory_comes_back_as_it_was_left() {
        let (table, mut byte) = (MemoryTable::new(1 << 30), [0]);
        let first = table.allocate(100, Kind::Managed, OWNER).unwrap();
        first.write(99, &[7]);
        table.free(first.start(), &[Kind::Managed]).unwrap();
        drop(first);
        table.allocate(100, Kind::Managed, OWNER).unwrap().read(99, &mut byte);
        assert_eq!(byte, [7]);
    }

    #[test]
    fn capacity_is_returned_when_an_owner_goes() {
        let table = MemoryTable::new(1000);
        table.allocate(600, Kind::Device, OWNER).unwrap();
        let other = table.allocate(300, Kind::Managed, Owner(2)).unwrap();
        assert_eq!(table.allocate(200, Kind::Device, OWNER).unwrap_err(), MemoryError::Exhausted(200));
        table.free_all_of(OWNER);
        assert_eq!(table.available(), 700);
        assert!(table.find(other.start()).is_some());
    }

    #[test]
    fn registered_ranges_may_touch_but_not_overlap() {
        let table = MemoryTable::new(0);
        let mut bytes = [0u8; 64];
        let start = bytes.as_mut_ptr() as u64;
        // SAFETY: `bytes` outlives every use of the table.
        let register = |offset, size| unsafe { table.register(start + offset, size, OWNER) }.map(drop);
        assert_eq!(register(16, 16), Ok(()));
        assert_eq!(register(0, 17), Err(MemoryError::Overlap));
        assert_eq!(register(31, 8), Err(MemoryError::Overlap));
        assert_eq!(register(0, 16), Ok(()));
        assert_eq!(register(32, 0), Err(MemoryError::BadRange));
    }
}

//! The table of address ranges that the CPU device may touch.
//!
//! Device addresses are host addresses. An access is legal exactly when it lies within one range of the table, so
//! there is no giant reservation and no signal handler. Only a [watched](MemoryTable::watched) table differs.
//!
//! A range is shared by reference count. Whoever holds one, a running kernel or a queued copy, may go on using its
//! bytes after it has been freed: a free that races with a kernel cannot corrupt the host.

mod arena;
mod range;
mod storage;
pub mod texture;

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::RwLock;

pub use arena::NARROW_GAP;
pub use range::{Kind, Owner, Range};
pub use storage::Storage;

use crate::arena::Arena;
use crate::range::Backing;

/// Of every range that the table allocates. It is what `cudaMalloc` promises.
pub const ALIGNMENT: u64 = 256;

pub struct MemoryTable {
    capacity: u64,
    state: RwLock<State>,
    watcher: Option<&'static dyn Watcher>,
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
    /// Bytes in use, by owner and kind.
    used: BTreeMap<(Owner, Kind), u64>,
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
}

impl MemoryTable {
    /// A table that allocates at most `capacity` bytes in all.
    pub fn new(capacity: u64) -> Self {
        Self { capacity, state: RwLock::default(), watcher: None }
    }

    /// As [`Self::new`], for checking. Ranges lie far apart, no address comes twice, and the host faults at those that
    /// are only for the device.
    pub fn watched(capacity: u64, watcher: &'static dyn Watcher) -> Self {
        Self { watcher: Some(watcher), ..Self::new(capacity) }
    }

    pub fn capacity(&self) -> u64 {
        self.capacity
    }

    pub fn available(&self) -> u64 {
        self.capacity - self.state.read().allocated()
    }

    /// Bytes that `owner` has in ranges of one kind.
    pub fn used_by(&self, owner: Owner, kind: Kind) -> u64 {
        self.state.read().used.get(&(owner, kind)).copied().unwrap_or(0)
    }

    /// Adds a range of zeroed memory, aligned to 256 bytes.
    pub fn allocate(&self, size: u64, kind: Kind, owner: Owner) -> Result<Arc<Range>, MemoryError> {
        self.allocate_aligned(size, 1, kind, owner)
    }

    /// Adds a range of zeroed memory, aligned to `align` and at least to 256 bytes.
    pub fn allocate_aligned(&self, size: u64, align: u32, kind: Kind, owner: Owner) -> Result<Arc<Range>, MemoryError> {
        let mut state = self.state.write();
        if size > self.capacity - state.allocated() {
            return Err(MemoryError::Exhausted(size));
        }
        let placed = state.place(size, align, kind, self.watcher.is_some());
        let (start, backing) = placed.ok_or(MemoryError::Exhausted(size))?;
        let added = state.insert(Range { start, size, kind, owner, backing });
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
        let added =
            self.state.write().insert(Range { start, size, kind: Kind::Registered, owner, backing: Backing::Lent });
        added.inspect(|range| self.tell(range, Watcher::added))
    }

    /// Removes the range that starts at `start`, if it is of one of these kinds.
    pub fn free(&self, start: u64, kinds: &[Kind]) -> Result<(), MemoryError> {
        let mut state = self.state.write();
        let range = state.ranges.get(&start).filter(|range| kinds.contains(&range.kind)).cloned();
        let range = range.ok_or(MemoryError::NotAllocated(start))?;
        state.ranges.remove(&start);
        state.used.entry((range.owner, range.kind)).and_modify(|used| *used -= range.size);
        drop(state);
        self.tell(&range, Watcher::freed);
        Ok(())
    }

    pub fn free_all_of(&self, owner: Owner) {
        let mut state = self.state.write();
        let gone: Vec<_> = state.ranges.extract_if(.., |_, range| range.owner == owner).collect();
        state.used.retain(|&(user, _), _| user != owner);
        drop(state);
        gone.iter().for_each(|(_, range)| self.tell(range, Watcher::abandoned));
    }

    /// The range that holds the byte at `address`.
    pub fn find(&self, address: u64) -> Option<Arc<Range>> {
        self.last_from(address).filter(|range| range.contains(address, 1))
    }

    /// The last range that starts at or before `address`, whether or not it reaches that far.
    pub fn last_from(&self, address: u64) -> Option<Arc<Range>> {
        self.state.read().ranges.range(..=address).next_back().map(|(_, range)| Arc::clone(range))
    }

    fn tell(&self, range: &Range, news: fn(&(dyn Watcher + 'static), &Range)) {
        self.watcher.inspect(|watcher| news(*watcher, range));
    }
}

impl State {
    /// The device's address for a new range, and its bytes.
    fn place(&mut self, size: u64, align: u32, kind: Kind, is_watched: bool) -> Option<(u64, Backing)> {
        if is_watched && kind.is_visible_to_host() {
            return self.arena.take_open(size, align.into()).map(|pages| (pages.address(), Backing::Pages(pages)));
        }
        let storage = Storage::zeroed(size as usize, align as usize)?;
        storage.prefer_huge_pages();
        let start = if is_watched { self.arena.take(size, align.into())? } else { storage.address() };
        Some((start, Backing::Storage(storage)))
    }

    fn allocated(&self) -> u64 {
        self.used.iter().filter(|((_, kind), _)| *kind != Kind::Registered).map(|(_, used)| used).sum()
    }

    fn insert(&mut self, range: Range) -> Result<Arc<Range>, MemoryError> {
        let before_end = self.ranges.range(..range.start + range.size.max(1)).next_back();
        if before_end.is_some_and(|(_, other)| other.end().max(other.start + 1) > range.start) {
            return Err(MemoryError::Overlap);
        }
        *self.used.entry((range.owner, range.kind)).or_default() += range.size;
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

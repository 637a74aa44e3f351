//! The heap behind `malloc` and `free` in kernels.
//!
//! A block of up to 4 KiB is a slot of a [slab]. Such blocks lie side by side on the host, while their device addresses
//! are far apart. A larger block is a range of the table, and so is every block of a table that is watched.
//!
//! Slabs pass from one size and owner to another, but their memory lasts as long as the table. So a kernel that races
//! with a free can only meet another block's bytes.

mod directory;
mod slab;

use std::sync::Arc;
use std::sync::atomic::Ordering;

use parking_lot::{Mutex, MutexGuard};

pub use directory::SmallBlock;

use self::directory::{Directory, MOST_SLOTS, SLAB_BYTES, SLOT_ALIGNMENT, STEP, WINDOW, WINDOWS};
use self::slab::{FOOTPRINT, Slab};
use crate::addresses::SMALL_BLOCKS;
use crate::range::Backing;
use crate::{Kind, MemoryError, MemoryTable, Owner, Range};

/// With a minimum, the heap's limit also bounds the number of blocks.
const SMALLEST_BLOCK: u64 = 16;
/// The fewest slabs that are allocated at a time.
const FEWEST_SLABS: usize = 16;

#[derive(Default)]
pub(crate) struct Heap {
    directory: Directory,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    accounts: Vec<Account>,
    slabs: Vec<Slab>,
    /// The numbers of the slabs that have no owner.
    vacant: Vec<usize>,
    /// Windows are taken in order, so that one comes again only after all the others.
    next_window: usize,
}

/// One owner's part of the heap.
struct Account {
    owner: Owner,
    /// The sum of its live blocks' sizes.
    used: u64,
    /// For each [`size_class`], its slabs that have room. The last one is used first.
    with_room: Vec<Vec<usize>>,
}

/// Who calls `malloc`.
#[derive(Clone, Copy, Debug)]
pub struct HeapUser {
    pub owner: Owner,
    /// The ordinal of the owner's device.
    pub device: u8,
    /// The most bytes that the owner's blocks may have in all.
    pub limit: u64,
}

/// The heap, locked for some calls of `malloc` and `free`. Its holder must not look up ranges in the table.
pub struct LockedHeap<'a> {
    table: &'a MemoryTable,
    state: MutexGuard<'a, State>,
}

impl MemoryTable {
    #[inline]
    pub fn lock_heap(&self) -> LockedHeap<'_> {
        LockedHeap { table: self, state: self.heap.state.lock() }
    }

    /// The small block of the heap that holds the byte at `address`. It takes no lock.
    #[inline(always)]
    pub fn small_block_at(&self, address: u64) -> Option<SmallBlock> {
        let block = self.heap.directory.entry_at(address)?.block_from(address / STEP * STEP)?;
        (address % STEP < block.size).then_some(block)
    }

    /// A range for the small block that starts at an address, or up to 8 KiB before it.
    pub(crate) fn small_block_before(&self, address: u64) -> Option<Arc<Range>> {
        let state = self.heap.state.lock();
        let entry = self.heap.directory.entry_at(address)?;
        let block = [0, STEP].into_iter().find_map(|back| entry.block_from(address / STEP * STEP - back))?;
        let slab = &state.slabs[entry.header().number.load(Ordering::Relaxed) as usize];
        let backing = Backing::Slot { _chunk: Arc::clone(&slab.chunk), address: block.host_start };
        let SmallBlock { start, size, .. } = block;
        Some(Arc::new(Range { id: start, start, size, kind: Kind::Heap, owner: slab.owner?, _claim: None, backing }))
    }
}

impl SmallBlock {
    /// Whether an address is among those that only small blocks have.
    #[inline(always)]
    pub fn could_be_at(address: u64) -> bool {
        SMALL_BLOCKS.contains(&address)
    }
}

impl LockedHeap<'_> {
    /// The address of a new block, aligned to 4 KiB, whose bytes may be what an earlier block left.
    #[inline]
    pub fn malloc(&mut self, user: HeapUser, size: u64) -> Option<u64> {
        let size = size.max(SMALLEST_BLOCK);
        let account = self.state.account_of(user.owner).unwrap_or_else(|| self.open_account(user.owner));
        if size > user.limit.saturating_sub(self.state.accounts[account].used) {
            return None;
        }
        let is_small = size <= STEP && self.table.watcher.is_none();
        let small = if is_small { self.take_slot(account, user, size) } else { None };
        let start = small.or_else(|| Some(self.table.allocate(size, Kind::Heap, user.owner).ok()?.start()))?;
        self.state.accounts[account].used += size;
        Some(start)
    }

    /// Frees the block that starts at `start`, whoever allocated it.
    #[inline]
    pub fn free(&mut self, start: u64) -> Result<(), MemoryError> {
        if !SmallBlock::could_be_at(start) {
            return self.free_range(start);
        }
        self.release_slot(start).ok_or(MemoryError::NotAllocated(start))
    }

    /// Frees an owner's small blocks, and forgets what it has used.
    pub(crate) fn close_account(&mut self, owner: Owner) {
        let Some(account) = self.state.account_of(owner) else { return };
        self.state.accounts.swap_remove(account);
        for number in 0..self.state.slabs.len() {
            if self.state.slabs[number].owner == Some(owner) {
                self.vacate(number);
            }
        }
    }

    #[cold]
    fn open_account(&mut self, owner: Owner) -> usize {
        self.state.accounts.push(Account { owner, used: 0, with_room: vec![Vec::new(); size_class(STEP) + 1] });
        self.state.accounts.len() - 1
    }

    fn free_range(&mut self, start: u64) -> Result<(), MemoryError> {
        let range = self.table.remove(start, &[Kind::Heap])?;
        if let Some(account) = self.state.account_of(range.owner) {
            let used = &mut self.state.accounts[account].used;
            *used = used.saturating_sub(range.size);
        }
        Ok(())
    }

    #[inline]
    fn take_slot(&mut self, account: usize, user: HeapUser, size: u64) -> Option<u64> {
        let class = size_class(size);
        let last = self.state.accounts[account].with_room[class].last().copied();
        let number = last.or_else(|| self.add_slab(account, user, class))?;
        let start = self.state.slabs[number].take(size).or_else(|| self.renew_window(number)?.take(size))?;
        if !self.state.slabs[number].has_room() {
            self.state.accounts[account].with_room[class].pop();
        }
        Some(start)
    }

    #[inline]
    fn release_slot(&mut self, start: u64) -> Option<()> {
        let entry = self.table.heap.directory.entry_at(start).filter(|_| start.is_multiple_of(STEP))?;
        let (size, state) = (entry.block_from(start)?.size, &mut *self.state);
        let number = entry.header().number.load(Ordering::Relaxed) as usize;
        let account = state.account_of(state.slabs[number].owner?)?;
        let (account, slab) = (&mut state.accounts[account], &mut state.slabs[number]);
        let had_room = slab.has_room();
        slab.release(start);
        account.used = account.used.saturating_sub(size);
        if !had_room && slab.has_room() {
            account.with_room[size_class(size)].push(number);
        }
        Some(())
    }

    /// Gives a slab the next window. `None` if a block from the last time round is still there.
    #[cold]
    fn renew_window(&mut self, number: usize) -> Option<&mut Slab> {
        let (directory, state) = (&self.table.heap.directory, &mut *self.state);
        let window = SMALL_BLOCKS.start + state.next_window as u64 * WINDOW;
        state.next_window = (state.next_window + 1) % WINDOWS;
        let holder = directory.entry_at(window).map(|entry| entry.header().number.load(Ordering::Relaxed));
        if holder.is_some_and(|holder| state.slabs[holder as usize].needs(window)) {
            return None;
        }
        let slab = &mut state.slabs[number];
        directory.set(window, slab.entry())?;
        slab.move_to(window);
        Some(slab)
    }

    #[cold]
    fn add_slab(&mut self, account: usize, user: HeapUser, class: usize) -> Option<usize> {
        if self.state.vacant.is_empty() {
            self.vacate_empty_slabs();
            // That went through all the slabs, so it must not be needed again soon.
            if self.state.vacant.len() <= self.state.slabs.len() / 8 {
                self.add_chunk();
            }
        }
        let number = self.state.vacant.pop_if(|_| self.table.available() >= FOOTPRINT)?;
        self.table.physical_bytes.fetch_add(FOOTPRINT, Ordering::Relaxed);
        self.state.slabs[number].assign(number, user.owner, user.device, class as u64 * SLOT_ALIGNMENT);
        self.state.accounts[account].with_room[class].push(number);
        Some(number)
    }

    /// Each size keeps the slab that it is using, so that sizes which take turns do not take slabs from each other.
    fn vacate_empty_slabs(&mut self) {
        let (State { accounts, slabs, .. }, mut empty) = (&mut *self.state, Vec::new());
        for numbers in accounts.iter_mut().flat_map(|account| &mut account.with_room) {
            let others = ..numbers.len().saturating_sub(1);
            empty.extend(numbers.extract_if(others, |number| slabs[*number].is_empty()));
        }
        empty.into_iter().for_each(|number| self.vacate(number));
    }

    fn vacate(&mut self, number: usize) {
        self.state.slabs[number].vacate();
        self.state.vacant.push(number);
        self.table.physical_bytes.fetch_sub(FOOTPRINT, Ordering::Relaxed);
    }

    /// Adds vacant slabs, if the host has the memory. They cost none until they are used, which is after the others.
    fn add_chunk(&mut self) {
        let (first, count) = (self.state.slabs.len(), (self.state.slabs.len() / 2).max(FEWEST_SLABS));
        let Some(chunk) = self.table.spares.fresh(count * FOOTPRINT as usize, 1).map(Arc::new) else { return };
        // SAFETY: each slab has its own part of the new chunk. The heap never drops a slab before its directory.
        let slabs = (0..count as u64).map(|index| unsafe { Slab::new(Arc::clone(&chunk), index * FOOTPRINT) });
        self.state.slabs.extend(slabs);
        self.state.vacant.splice(..0, (first..first + count).rev());
    }
}

impl State {
    #[inline]
    fn account_of(&self, owner: Owner) -> Option<usize> {
        self.accounts.iter().position(|account| account.owner == owner)
    }
}

/// The size of the slots for a block, in units of [`SLOT_ALIGNMENT`]. There are eight classes to each doubling.
#[inline]
fn size_class(size: u64) -> usize {
    let last_unit = (size.max(SLAB_BYTES / MOST_SLOTS as u64) - 1) / SLOT_ALIGNMENT;
    (last_unit | ((1 << last_unit.ilog2()) - 1) >> 3) as usize + 1
}

#[cfg(test)]
mod tests;

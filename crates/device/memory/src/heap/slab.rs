//! A slab: host bytes that are cut into slots of one size.
//!
//! A slot's bytes are used again at once, but its addresses are not. Each of its blocks starts a step further into its
//! territory, so a stale pointer stays bad. A slot that has run out of steps waits for the slab's next window.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::directory::{Entry, Header, SLAB_BYTES, STEP, WINDOW};
use crate::{Owner, Storage};

/// What a slab takes of the host's memory.
pub const FOOTPRINT: u64 = size_of::<Header>() as u64 + SLAB_BYTES;

pub struct Slab {
    /// The storage that it is part of.
    pub chunk: Arc<Storage>,
    /// `None` while it is vacant.
    pub owner: Option<Owner>,
    header: u64,
    entry: Entry,
    slots: u32,
    live: u32,
    /// The first address of its newest window, or 0.
    window: u64,
    /// Where in that window the next block of each free slot will start. The slot that was freed last comes last.
    starts: Vec<u32>,
}

impl Slab {
    /// A vacant slab at an offset in a zeroed chunk.
    ///
    /// # Safety
    /// The chunk has [`FOOTPRINT`] bytes there, which nothing else uses, and outlives every use of the slab's entries.
    pub unsafe fn new(chunk: Arc<Storage>, offset: u64) -> Self {
        let header = chunk.address() + offset;
        // SAFETY: the contract above.
        let entry = unsafe { Entry::new(header, STEP, 0) };
        Self { chunk, owner: None, header, entry, slots: 0, live: 0, window: 0, starts: Vec::new() }
    }

    /// Cuts a vacant slab into slots. It needs a window next.
    pub fn assign(&mut self, number: usize, owner: Owner, device: u8, slot_bytes: u64) {
        // SAFETY: the contract of `new`.
        self.entry = unsafe { Entry::new(self.header, slot_bytes, device) };
        self.entry.header().number.store(number as u32, Ordering::Relaxed);
        (self.owner, self.slots) = (Some(owner), (SLAB_BYTES / slot_bytes) as u32);
    }

    /// Frees all its blocks.
    pub fn vacate(&mut self) {
        self.entry.header().ends[..self.slots as usize].iter().for_each(|end| end.store(0, Ordering::Relaxed));
        (self.owner, self.live, self.window) = (None, 0, 0);
        self.starts.clear();
    }

    pub fn entry(&self) -> Entry {
        self.entry
    }

    pub fn is_empty(&self) -> bool {
        self.live == 0
    }

    /// Whether it can give a block, if need be with a new window. One that is over half full is not worth a window.
    #[inline]
    pub fn has_room(&self) -> bool {
        !self.starts.is_empty() || self.live <= self.slots / 2
    }

    /// Whether it has a block in a window, or may put one there.
    pub fn needs(&self, window: u64) -> bool {
        let ends = self.entry.header().ends.iter().map(|end| end.load(Ordering::Relaxed));
        self.window == window || ends.into_iter().any(|end| end.wrapping_sub(window) < WINDOW)
    }

    /// Gives each free slot a territory in a new window.
    pub fn move_to(&mut self, window: u64) {
        let entry = self.entry;
        let free = (0..self.slots).rev().filter(|&slot| entry.end_in(slot as usize).load(Ordering::Relaxed) == 0);
        self.starts.clear();
        self.starts.extend(free.map(|slot| slot * entry.territory() as u32));
        self.window = window;
    }

    /// The address of a new block, which must fit a slot. `None` if the slab needs a window.
    #[inline]
    pub fn take(&mut self, size: u64) -> Option<u64> {
        let start = self.window + u64::from(self.starts.pop()?);
        self.entry.end_in(self.entry.slot_at(start)).store(start + size, Ordering::Relaxed);
        self.live += 1;
        Some(start)
    }

    /// Frees one of its live blocks.
    #[inline]
    pub fn release(&mut self, start: u64) {
        let (slot, territory) = (self.entry.slot_at(start), self.entry.territory());
        self.entry.end_in(slot).store(0, Ordering::Relaxed);
        self.live -= 1;
        let (first, offset) = (slot as u64 * territory, start.wrapping_sub(self.window));
        let next = if offset < WINDOW { offset + STEP } else { first };
        // The last step stays unused, so that an overrun does not land in the next slot's block.
        if next + STEP < first + territory {
            self.starts.push(next as u32);
        }
    }
}

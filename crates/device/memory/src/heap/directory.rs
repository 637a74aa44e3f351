//! Finds the small block at an address, in constant time and with no lock.
//!
//! The addresses of small blocks are divided into windows, and the directory names the slab that each window was given
//! to. A window is divided into a territory for each slot of its slab, and a territory into steps. A block starts at a
//! step of its slot's territory. So the address alone says where the bytes are, and the load of the block's end, which
//! only decides a branch, does not hold up the load of those bytes.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering};

use crate::Storage;
use crate::addresses::SMALL_BLOCKS;

/// Blocks start at multiples of this, and none is larger.
pub const STEP: u64 = 4096;
pub const WINDOW: u64 = 32 << 20;
pub const WINDOWS: usize = ((SMALL_BLOCKS.end - SMALL_BLOCKS.start) / WINDOW) as usize;
pub const SLAB_BYTES: u64 = 16 << 10;
pub const MOST_SLOTS: usize = 512;
/// Of the size of a slot, and so of a block's bytes on the host.
pub const SLOT_ALIGNMENT: u64 = 16;

/// What all cores read of a slab. Its [`SLAB_BYTES`] bytes follow it.
#[repr(C, align(64))]
pub struct Header {
    /// Which slab of the heap this is.
    pub number: AtomicU32,
    /// For each slot, the address just after its block, or 0.
    pub ends: [AtomicU64; MOST_SLOTS],
}

/// The bits of an [`Entry`] for each window, or 0. Its storage comes with the first, and is kept with its address.
#[derive(Default)]
pub struct Directory(OnceLock<(u64, Storage)>);

/// A window's slab, packed in a word so that it is read at once. From the top: the device in 7 bits, the size of a slot
/// in 9, and the header's address in 48, of which the lowest 6 hold the logarithm of a territory's size.
#[derive(Clone, Copy)]
pub struct Entry(u64);

/// A live block of up to 4 KiB. Its host bytes stay safe to touch for as long as the table lives, even once it is freed.
#[derive(Clone, Copy, Debug)]
pub struct SmallBlock {
    pub start: u64,
    pub size: u64,
    /// Aligned to 16 bytes.
    pub host_start: u64,
    /// The device whose kernel allocated it.
    pub device: u8,
}

impl Entry {
    /// # Safety
    /// A [`Header`] and its bytes are at `header`, for as long as the entry or a directory with it is used.
    pub unsafe fn new(header: u64, slot_bytes: u64, device: u8) -> Self {
        assert!(header >> 48 == 0 && header.is_multiple_of(align_of::<Header>() as u64) && device < 128);
        assert!((SLAB_BYTES / MOST_SLOTS as u64..=STEP).contains(&slot_bytes));
        let territory = WINDOW / (SLAB_BYTES / slot_bytes).next_power_of_two();
        Self(u64::from(device) << 57 | (slot_bytes / SLOT_ALIGNMENT) << 48 | header | u64::from(territory.ilog2()))
    }

    #[inline(always)]
    pub fn header(&self) -> &Header {
        // SAFETY: the contract of `new`. Any bits are a valid header.
        unsafe { &*std::ptr::with_exposed_provenance(self.header_address() as usize) }
    }

    #[inline(always)]
    pub fn slot_bytes(self) -> u64 {
        (self.0 >> 48 & 0x1ff) * SLOT_ALIGNMENT
    }

    #[inline(always)]
    pub fn territory(self) -> u64 {
        1 << (self.0 % 64)
    }

    #[inline(always)]
    pub fn slot_at(self, address: u64) -> usize {
        ((address % WINDOW) >> (self.0 % 64)) as usize % MOST_SLOTS
    }

    #[inline(always)]
    pub fn end_in(&self, slot: usize) -> &AtomicU64 {
        &self.header().ends[slot]
    }

    /// The block that starts at `start`, which is a multiple of [`STEP`] in one of the slab's windows.
    #[inline(always)]
    pub fn block_from(self, start: u64) -> Option<SmallBlock> {
        let slot = self.slot_at(start);
        let (size, offset) =
            (self.end_in(slot).load(Ordering::Relaxed).wrapping_sub(start), slot as u64 * self.slot_bytes());
        let host_start = self.header_address() + size_of::<Header>() as u64 + offset;
        // The bytes mostly miss the cache when the block's end does, and the host would not look that far ahead.
        #[cfg(target_arch = "x86_64")]
        // SAFETY: a prefetch never faults, and every such host has SSE.
        unsafe {
            use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
            _mm_prefetch::<_MM_HINT_T0>(std::ptr::without_provenance(host_start as usize));
        }
        // The second test fails only if the slab has been cut into other slots since the entry was read.
        let is_live = size.wrapping_sub(1) < STEP && offset + size <= SLAB_BYTES;
        is_live.then_some(SmallBlock { start, size, host_start, device: (self.0 >> 57) as u8 })
    }

    #[inline(always)]
    fn header_address(self) -> u64 {
        self.0 & ((1 << 48) - 64)
    }
}

impl Directory {
    /// The slab that last had the window around an address. It may have none of its blocks there by now.
    #[inline(always)]
    pub fn entry_at(&self, address: u64) -> Option<Entry> {
        let bits = self.word_for(address)?.load(Ordering::Acquire);
        (bits != 0).then_some(Entry(bits))
    }

    /// `None` if the host has no memory for the directory.
    pub fn set(&self, window: u64, entry: Entry) -> Option<()> {
        if self.0.get().is_none() {
            let storage = Storage::for_range(WINDOWS * size_of::<AtomicU64>(), 1)?;
            _ = self.0.set((storage.address(), storage));
        }
        self.word_for(window).map(|word| word.store(entry.0, Ordering::Release))
    }

    #[inline(always)]
    fn word_for(&self, address: u64) -> Option<&AtomicU64> {
        let words = std::ptr::with_exposed_provenance::<[AtomicU64; WINDOWS]>(self.0.get()?.0 as usize);
        // SAFETY: the storage has that size, starts as zeros, and is reached only here.
        unsafe { &*words }.get((address.wrapping_sub(SMALL_BLOCKS.start) / WINDOW) as usize)
    }
}

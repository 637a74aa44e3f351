//! The slots in which checks remember their last range, and how Rust refills one.
//!
//! Code that follows pointers through many allocations misses at each step, so this is on its path.

use ptxkit_ir::Space;
use ptxkit_warp::{LaneMask, Span, ThreadBlock};
use serde::{Deserialize, Serialize};

/// The range that a check last met: it passes for `count` addresses from `first`, with its alignment between them.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Slot {
    pub first: u64,
    pub count: u64,
    /// What to add to get the host's address: for the block's first thread, and for each further one.
    pub delta: u64,
    pub thread_stride: u32,
    /// Whether it is among those that a `free` clears.
    has_been_in_heap: bool,
}

/// A slot and what it is to remember, in a word that compiled code passes. From the top: whether the threads' stacks
/// will do, whether it is for writing, the space in 3 bits, the logarithm of the alignment in 3, the bytes in 28, and
/// the slot's offset from the first.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[repr(transparent)]
pub struct Refill(pub u64);

/// All the slots of a unit.
pub struct Slots {
    first: *mut Slot,
    count: usize,
    /// The block's epochs when they were last cleared, and those that have part of the heap.
    epochs: [u64; 2],
    in_heap: Vec<usize>,
}

const SPACES: [Space; 5] = [Space::Generic, Space::Global, Space::Shared, Space::Local, Space::Param];

impl Refill {
    /// For an access that has no slot.
    pub const NONE: Self = Self(0);
    pub const OFFSET_MASK: u64 = (1 << 28) - 1;

    /// It is to remember where in a range `bytes` can start, at a multiple of `align`.
    pub fn new(slot: u32, space: Space, writes: bool, (bytes, align): (u32, u32), takes_stacks: bool) -> Self {
        let (offset, bytes) = (u64::from(slot) * size_of::<Slot>() as u64, u64::from(bytes));
        assert!(offset.max(bytes) <= Self::OFFSET_MASK && bytes > 0 && align.ilog2() < 8);
        let space = SPACES.iter().position(|&it| it == space).expect("all spaces are listed") as u64;
        let flags = u64::from(takes_stacks) << 1 | u64::from(writes);
        Self(flags << 62 | space << 59 | u64::from(align.ilog2()) << 56 | bytes << 28 | offset)
    }

    #[inline(always)]
    fn shift(self) -> u32 {
        (self.0 >> 56 & 7) as u32
    }

    /// The span around an address, if the slot may remember it.
    #[inline(always)]
    fn span(self, block: &mut ThreadBlock<'_>, address: u64) -> Option<Span> {
        let (space, writes) = (self.0 >> 59 & 7, self.0 >> 62 & 1 != 0);
        // Global memory is the usual case, and so has code of its own.
        let span = match space <= 1 && ptxkit_ir::window::holding(address) < ptxkit_ir::window::SHARED {
            true => block.span(Space::Global, address, writes),
            false => block.span(SPACES[space as usize], address, writes),
        };
        span.filter(|span| span.thread_stride == 0 || self.0 >> 63 != 0)
    }

    #[inline(always)]
    fn slot_for(self, span: Span) -> Slot {
        let (below, bytes) = ((1 << self.shift()) - 1, self.0 >> 28 & Self::OFFSET_MASK);
        let first = (span.start + below) & !below;
        let count = (span.start + span.length).checked_sub(first + bytes).map_or(0, |room| (room >> self.shift()) + 1);
        Slot { first, count, delta: span.delta, thread_stride: span.thread_stride, has_been_in_heap: span.is_heap }
    }
}

impl Slot {
    /// As the code of a check has it.
    #[inline(always)]
    fn covers(self, address: u64, reach: i64, shift: u32) -> bool {
        let lowest = address.wrapping_add_signed(reach.min(0));
        lowest.wrapping_sub(self.first).rotate_right(shift) < self.count.saturating_sub(reach.unsigned_abs() >> shift)
    }
}

impl Slots {
    /// # Safety
    /// So many zeroed slots are at `first` while this lives. Nothing else uses them during a call of its methods.
    pub unsafe fn new(first: *mut Slot, count: usize, block: &ThreadBlock<'_>) -> Self {
        Self { first, count, epochs: [block.epoch(), block.heap_epoch()], in_heap: Vec::new() }
    }

    #[inline(always)]
    fn all(&mut self) -> &mut [Slot] {
        // SAFETY: the contract of `new`.
        unsafe { std::slice::from_raw_parts_mut(self.first, self.count) }
    }

    #[inline]
    pub fn forget_old_ranges(&mut self, block: &ThreadBlock<'_>) {
        let [all, heap] = std::mem::replace(&mut self.epochs, [block.epoch(), block.heap_epoch()]);
        if all != block.epoch() {
            self.all().fill(Slot::default());
        }
        while let Some(index) = self.in_heap.pop_if(|_| heap != block.heap_epoch()) {
            self.all()[index] = Slot::default();
        }
    }

    /// Makes a slot remember the range around an address. Gives the thread's delta, if the check then passes.
    #[inline(always)]
    pub fn refill(
        &mut self,
        block: &mut ThreadBlock<'_>,
        refill: Refill,
        thread: u32,
        address: u64,
        reach: i64,
    ) -> Option<u64> {
        let slot = refill.slot_for(refill.span(block, address)?);
        self.keep(refill, slot);
        let own = u64::from(slot.thread_stride) * u64::from(thread);
        slot.covers(address, reach, refill.shift()).then_some(slot.delta.wrapping_add(own))
    }

    /// Replaces each lane's address by its delta, if the check passes in all of them. The slot gets the last one's range.
    #[inline]
    pub fn refill_each(
        &mut self,
        block: &mut ThreadBlock<'_>,
        refill: Refill,
        lanes: LaneMask,
        words: &mut [[u8; 8]],
        reach: i64,
    ) -> Option<()> {
        let mut slot = Slot::default();
        for lane in lanes.iter() {
            let address = u64::from_le_bytes(words[lane]);
            if !slot.covers(address, reach, refill.shift()) {
                slot = Some(refill.slot_for(refill.span(block, address)?))
                    .filter(|it| it.covers(address, reach, refill.shift()))?;
            }
            words[lane] = slot.delta.to_le_bytes();
        }
        self.keep(refill, slot);
        Some(())
    }

    #[inline(always)]
    fn keep(&mut self, refill: Refill, slot: Slot) {
        let index = (refill.0 & Refill::OFFSET_MASK) as usize / size_of::<Slot>();
        let old = &mut self.all()[index];
        let was_in_heap = old.has_been_in_heap;
        *old = Slot { has_been_in_heap: slot.has_been_in_heap | was_in_heap, ..slot };
        if slot.has_been_in_heap && !was_in_heap {
            self.note_in_heap(index);
        }
    }

    #[cold]
    fn note_in_heap(&mut self, index: usize) {
        self.in_heap.push(index);
    }
}

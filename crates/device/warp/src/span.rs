//! Stretches of addresses that have been checked, for callers that then make their accesses themselves.

use ptxkit_ir::Space;
use ptxkit_memory::{Kind, Range, SmallBlock};

use crate::ThreadBlock;

/// Addresses at which every aligned access in one direction is legal, if all its bytes are among them.
///
/// A thread finds a byte on the host at `address + delta + thread * thread_stride`, in wrapping arithmetic. That keeps
/// alignments of up to 16 bytes. A span with a stride is local memory, which has no atomics.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Span {
    pub start: u64,
    pub length: u64,
    pub delta: u64,
    pub thread_stride: u32,
    /// Whether it is a block from `malloc`, and so ends with the [heap's epoch](ThreadBlock::heap_epoch).
    pub is_heap: bool,
}

/// What a check needs to know of an allocation.
#[derive(Clone, Copy)]
pub(crate) struct Extent {
    pub start: u64,
    pub size: u64,
    /// What to add to get a host address.
    pub delta: u64,
    pub kind: Kind,
    pub is_writable: bool,
}

impl ThreadBlock<'_> {
    /// The span around an address, exact to the byte. It never faults, and changes neither epoch.
    ///
    /// With `None`, or for an access that the span does not cover, ask [`Self::execute`], which allows a little more.
    /// Whatever other threads free, the span's host bytes stay safe to touch until the block is dropped, or until its
    /// epoch has changed and the block has been called once more.
    #[inline(always)]
    pub fn span(&mut self, space: Space, address: u64, writes: bool) -> Option<Span> {
        self.spaces.span(space, address, writes)
    }

    /// The span around an address in global memory, which stays valid until the block is dropped. The heap has none.
    pub fn lasting_span(&mut self, address: u64, writes: bool) -> Option<Span> {
        self.spaces.lasting_extent(address).filter(|extent| extent.is_writable || !writes).map(Extent::span)
    }

    /// While spans are lent, the epoch does not change. Code that has passed a check can then call the block, and go on.
    #[inline]
    pub fn lend_spans(&mut self, are_lent: bool) {
        self.spaces.lend_spans(are_lent);
    }

    /// A number that changes when no span from before may be used any more.
    #[inline(always)]
    pub fn epoch(&self) -> u64 {
        self.spaces.epoch
    }

    /// As [`Self::epoch`], for the spans of the heap. It changes with that one, and when this block calls `free`.
    #[inline(always)]
    pub fn heap_epoch(&self) -> u64 {
        self.spaces.heap_epoch
    }
}

impl Span {
    #[inline(always)]
    pub fn holds(&self, address: u64) -> bool {
        address.wrapping_sub(self.start) < self.length
    }
}

impl Extent {
    pub const NOTHING: Self = Self { start: 0, size: 0, delta: 0, kind: Kind::Device, is_writable: false };

    /// A range, as the kernels of one device see it.
    pub fn of(range: &Range, device: u8) -> Self {
        let (start, kind) = (range.start(), range.kind());
        let is_writable = kind != Kind::Constant && range.entitled(true) >> device & 1 != 0;
        Self { start, size: range.size(), delta: range.host_start().wrapping_sub(start), kind, is_writable }
    }

    #[inline(always)]
    pub fn of_block(SmallBlock { start, size, host_start, .. }: SmallBlock) -> Self {
        Self { start, size, delta: host_start.wrapping_sub(start), kind: Kind::Heap, is_writable: true }
    }

    #[inline(always)]
    pub fn holds(&self, address: u64) -> bool {
        address.wrapping_sub(self.start) < self.size
    }

    #[inline(always)]
    pub fn span(self) -> Span {
        let Self { start, size, delta, kind, .. } = self;
        Span { start, length: size, delta, thread_stride: 0, is_heap: kind == Kind::Heap }
    }
}

//! The host memory that the device has taken for itself, which kernels may not reach as pageable memory.
//!
//! The system hands out again the addresses that a program has unmapped, and the device is often the next to ask. A
//! stale pointer would then lead into the device's own arrays and stacks.

use std::alloc::{GlobalAlloc, Layout, System};
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// glibc gives a block of this size a mapping of its own. Smaller ones lie among the program's.
const OWN_MAPPING_FROM: usize = 128 << 10;

/// Only a process that has opened its pageable memory pays for the list.
static ARE_KEPT: AtomicBool = AtomicBool::new(false);
/// The end of each, by its start. The standard lock allocates nothing, and the map's nodes are too small to be claimed.
static CLAIMS: Mutex<BTreeMap<u64, u64>> = Mutex::new(BTreeMap::new());

/// Keeps some addresses from kernels until it is dropped.
#[derive(Debug)]
pub struct Claim(u64);

/// The system's allocator, with a claim on each large block.
pub struct ClaimingAllocator;

impl Claim {
    pub fn new(start: u64, size: usize) -> Self {
        add(start, size);
        Self(start)
    }

    /// `None` if the system does not say where the stack is.
    pub fn on_this_threads_stack() -> Option<Self> {
        ARE_KEPT.load(Ordering::Relaxed).then_some(())?;
        this_threads_stack().map(|(start, size)| Self::new(start as u64, size))
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        remove(self.0);
    }
}

/// The lowest address and the size of this thread's stack, if the system says.
pub fn this_threads_stack() -> Option<(usize, usize)> {
    let (mut start, mut size) = (std::ptr::null_mut(), 0);
    // SAFETY: the attributes are read and destroyed only if the first call has filled them.
    unsafe {
        let mut attributes = std::mem::zeroed();
        (libc::pthread_getattr_np(libc::pthread_self(), &mut attributes) == 0).then_some(())?;
        libc::pthread_attr_getstack(&attributes, &mut start, &mut size);
        libc::pthread_attr_destroy(&mut attributes);
    }
    Some((start.addr(), size))
}

/// From now on, claims count.
pub(crate) fn keep() {
    ARE_KEPT.store(true, Ordering::Relaxed);
}

/// The part of `stretch` around `address` that nothing claims.
pub(crate) fn unclaimed_around(address: u64, stretch: Range<u64>) -> Option<Range<u64>> {
    let claims = claims();
    let start = claims.range(..=address).next_back().map_or(0, |(_, &end)| end);
    let end = claims.range(address..).next().map_or(u64::MAX, |(&start, _)| start);
    (start <= address).then(|| stretch.start.max(start)..stretch.end.min(end))
}

fn add(start: u64, size: usize) {
    if ARE_KEPT.load(Ordering::Relaxed) && start != 0 {
        claims().insert(start, start + size as u64);
    }
}

fn remove(start: u64) {
    if ARE_KEPT.load(Ordering::Relaxed) {
        claims().remove(&start);
    }
}

fn claims() -> MutexGuard<'static, BTreeMap<u64, u64>> {
    CLAIMS.lock().unwrap_or_else(PoisonError::into_inner)
}

#[inline]
fn claim_block(block: *mut u8, size: usize) -> *mut u8 {
    if size >= OWN_MAPPING_FROM {
        add(block.addr() as u64, size);
    }
    block
}

#[inline]
fn give_up_block(block: *mut u8, size: usize) {
    if size >= OWN_MAPPING_FROM {
        remove(block.addr() as u64);
    }
}

// SAFETY: each method passes its call on to the system's allocator, with the caller's promises, and returns its answer.
unsafe impl GlobalAlloc for ClaimingAllocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        claim_block(unsafe { System.alloc(layout) }, layout.size())
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        claim_block(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        give_up_block(block, layout.size());
        // SAFETY: as above.
        unsafe { System.dealloc(block, layout) }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        give_up_block(block, layout.size());
        // SAFETY: as above.
        let moved = unsafe { System.realloc(block, layout, size) };
        if moved.is_null() {
            claim_block(block, layout.size())
        } else {
            claim_block(moved, size)
        };
        moved
    }
}

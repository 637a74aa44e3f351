//! Zeroed host memory behind a range.

use std::alloc::{self, Layout};
use std::ptr::NonNull;
use std::sync::atomic::{AtomicUsize, Ordering};

use memmap2::{Advice, MmapMut, MmapRaw};

use crate::Claim;

const MIN_ALIGN: usize = crate::ALIGNMENT as usize;
const PAGE: usize = 4096;
/// From here on pages come straight from the kernel, and cost nothing until they are touched.
pub(crate) const MAPPED_FROM: usize = 256 * 1024;
/// To clear less than this is quicker than to take its pages from the kernel for each launch.
const WORKING_MEMORY_MAPPED_FROM: usize = 2 << 20;
/// Arrays that start alike within a page compete for the same cache sets, so each mapping is shifted differently.
const COLOURS: usize = 16;
const COLOUR_STEP: usize = PAGE + 5 * MIN_ALIGN;

static MAPPINGS: AtomicUsize = AtomicUsize::new(0);

/// Bytes that are reached only by address, since kernels and the host write them from any thread.
#[derive(Debug)]
pub struct Storage(Backing);

#[derive(Debug)]
enum Backing {
    /// The `size` bytes that follow the first `skipped` of the block.
    Heap { block: NonNull<u8>, layout: Layout, skipped: usize, size: usize },
    /// `skipped` bytes at its start are not used. The claim goes first, before the system can give the pages to another.
    Mapped { _claim: Claim, map: MmapRaw, skipped: usize },
}

// SAFETY: a `Storage` owns its bytes, and a shared one makes no reference to them.
unsafe impl Send for Storage {}
// SAFETY: as above.
unsafe impl Sync for Storage {}

impl Storage {
    /// Working memory, which each launch takes and gives back. `None` if the host has no such memory to give.
    ///
    /// `malloc` keeps freed blocks for each thread, so that this is quick. `calloc` and `memalign` pass those by.
    pub fn zeroed(size: usize, align: usize) -> Option<Self> {
        if size >= WORKING_MEMORY_MAPPED_FROM {
            return Self::for_range(size, align);
        }
        let (size, align) = (whole_words(size)?, align.max(MIN_ALIGN));
        let layout = Layout::array::<u8>(size.checked_add(align)?).ok()?;
        // SAFETY: the layout's size is not zero.
        let block = NonNull::new(unsafe { alloc::alloc(layout) })?;
        let skipped = block.addr().get().next_multiple_of(align) - block.addr().get();
        // SAFETY: fewer than `align` bytes are skipped, so `size` are left in the block.
        unsafe { block.add(skipped).write_bytes(0, size) };
        Some(Self(Backing::Heap { block, layout, skipped, size }))
    }

    /// Zeroed memory that may last long and be touched little, and so takes no more room than it must.
    pub(crate) fn for_range(size: usize, align: usize) -> Option<Self> {
        if size >= MAPPED_FROM && align <= PAGE {
            let skipped = (MAPPINGS.fetch_add(1, Ordering::Relaxed) % COLOURS * COLOUR_STEP).next_multiple_of(align);
            let map = MmapRaw::from(MmapMut::map_anon(size.checked_add(skipped)?).ok()?);
            let _claim = Claim::new(map.as_ptr().addr() as u64, map.len().next_multiple_of(PAGE));
            return Some(Self(Backing::Mapped { _claim, map, skipped }));
        }
        let layout = Layout::from_size_align(whole_words(size)?, align.max(MIN_ALIGN)).ok()?;
        // SAFETY: the layout's size is not zero.
        let block = NonNull::new(unsafe { alloc::alloc_zeroed(layout) })?;
        Some(Self(Backing::Heap { block, layout, skipped: 0, size: layout.size() }))
    }

    pub fn copy_of(bytes: &[u8]) -> Option<Self> {
        let storage = Self::zeroed(bytes.len(), 1)?;
        // SAFETY: the storage is new, and of that size.
        unsafe { storage.start().copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
        Some(storage)
    }

    #[inline]
    pub fn address(&self) -> u64 {
        self.start().expose_provenance() as u64
    }

    /// # Safety
    /// Nothing reaches the bytes through [`Self::address`] while the slice is in use.
    #[inline]
    pub unsafe fn bytes_mut(&mut self) -> &mut [u8] {
        let size = match &self.0 {
            Backing::Heap { size, .. } => *size,
            Backing::Mapped { map, skipped, .. } => map.len() - skipped,
        };
        // SAFETY: the bytes are initialised and owned, and the caller vouches for the rest.
        unsafe { std::slice::from_raw_parts_mut(self.start(), size) }
    }

    #[inline]
    fn start(&self) -> *mut u8 {
        match &self.0 {
            Backing::Heap { block, skipped, .. } => block.as_ptr().wrapping_add(*skipped),
            Backing::Mapped { map, skipped, .. } => map.as_mut_ptr().wrapping_add(*skipped),
        }
    }

    /// Kernels stride through large arrays, which thrashes the TLB with small pages.
    pub(crate) fn prefer_huge_pages(&self) {
        if let Backing::Mapped { map, .. } = &self.0 {
            // A kernel without huge pages refuses, and the memory works all the same.
            let _ = map.advise(Advice::HugePage);
        }
    }
}

/// A kernel may read all of the word that holds the last byte.
fn whole_words(size: usize) -> Option<usize> {
    size.max(1).checked_next_multiple_of(8)
}

/// Whether the process has a mapping at an address.
pub(crate) fn is_mapped(address: u64) -> bool {
    // SAFETY: it has no preconditions.
    let page_size = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as usize;
    let page = std::ptr::without_provenance_mut(address as usize / page_size * page_size);
    // SAFETY: this asks for no write-back and touches no memory. It fails only where nothing is mapped.
    unsafe { libc::msync(page, 1, libc::MS_ASYNC) == 0 }
}

impl Drop for Storage {
    fn drop(&mut self) {
        if let Backing::Heap { block, layout, .. } = self.0 {
            // SAFETY: the block was allocated with this layout.
            unsafe { alloc::dealloc(block.as_ptr(), layout) };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn working_memory_is_aligned_and_zeroed_though_it_is_reused() {
        for (size, align) in [(0, 1), (13, 1), (700, 1024), (300_000, 1), (3 << 20, 1)].repeat(3) {
            let mut storage = Storage::zeroed(size, align).unwrap();
            assert!(storage.address().is_multiple_of(align.max(MIN_ALIGN) as u64));
            // SAFETY: nothing else has the address.
            let bytes = unsafe { storage.bytes_mut() };
            assert!(bytes.len() >= size.next_multiple_of(8) && bytes.iter().all(|&byte| byte == 0));
            bytes.fill(1);
        }
    }
}

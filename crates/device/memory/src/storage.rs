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
/// Arrays that start alike within a page compete for the same cache sets, so each mapping is shifted differently.
const COLOURS: usize = 16;
const COLOUR_STEP: usize = PAGE + 5 * MIN_ALIGN;

static MAPPINGS: AtomicUsize = AtomicUsize::new(0);

/// Bytes that are reached only by address, since kernels and the host write them from any thread.
#[derive(Debug)]
pub struct Storage(Backing);

#[derive(Debug)]
enum Backing {
    Heap(NonNull<u8>, Layout),
    /// `skipped` bytes at its start are not used. The claim goes first, before the system can give the pages to another.
    Mapped {
        _claim: Claim,
        map: MmapRaw,
        skipped: usize,
    },
}

// SAFETY: a `Storage` owns its bytes, and a shared one makes no reference to them.
unsafe impl Send for Storage {}
// SAFETY: as above.
unsafe impl Sync for Storage {}

impl Storage {
    /// `None` if the host has no such memory to give.
    pub fn zeroed(size: usize, align: usize) -> Option<Self> {
        if size >= MAPPED_FROM && align <= PAGE {
            let skipped = (MAPPINGS.fetch_add(1, Ordering::Relaxed) % COLOURS * COLOUR_STEP).next_multiple_of(align);
            let map = MmapRaw::from(MmapMut::map_anon(size.checked_add(skipped)?).ok()?);
            let _claim = Claim::new(map.as_ptr().addr() as u64, map.len().next_multiple_of(PAGE));
            return Some(Self(Backing::Mapped { _claim, map, skipped }));
        }
        // Whole words, since a kernel may read all of the word that holds the last byte.
        let layout = Layout::from_size_align(size.max(1).checked_next_multiple_of(8)?, align.max(MIN_ALIGN)).ok()?;
        // SAFETY: the layout's size is not zero.
        let start = NonNull::new(unsafe { alloc::alloc_zeroed(layout) })?;
        Some(Self(Backing::Heap(start, layout)))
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
            Backing::Heap(_, layout) => layout.size(),
            Backing::Mapped { map, skipped, .. } => map.len() - skipped,
        };
        // SAFETY: the bytes are initialised and owned, and the caller vouches for the rest.
        unsafe { std::slice::from_raw_parts_mut(self.start(), size) }
    }

    #[inline]
    fn start(&self) -> *mut u8 {
        match &self.0 {
            Backing::Heap(start, _) => start.as_ptr(),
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
        if let Backing::Heap(start, layout) = self.0 {
            // SAFETY: `zeroed` allocated `start` with this layout.
            unsafe { alloc::dealloc(start.as_ptr(), layout) };
        }
    }
}

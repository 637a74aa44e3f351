//! Addresses for checked runs: far apart, never used twice, and closed to the host.

use std::ffi::c_int;

use crate::Claim;

const PAGE: u64 = 4096;

/// Address space is reserved this much at a time, or less under `ulimit -v`.
const LARGEST_RESERVATION: u64 = 1 << 40;
/// The first ranges have a wide gap on each side: this fraction of a reservation.
const WIDE_GAPS_PER_RESERVATION: u64 = 4096;
const WIDE_GAPS: u64 = WIDE_GAPS_PER_RESERVATION / 2;
/// With this one, a billion more fit.
pub const NARROW_GAP: u64 = 64 << 10;

#[derive(Debug, Default)]
pub struct Arena {
    next: u64,
    end: u64,
    wide_gap: u64,
    taken: u64,
}

/// Part of an arena that the host may use too, until this is dropped.
#[derive(Debug)]
pub struct OpenPages {
    start: u64,
    size: u64,
}

impl Arena {
    /// As [`Self::take`], with zeroed memory there.
    pub fn take_open(&mut self, size: u64, align: u64) -> Option<OpenPages> {
        let start = self.take(size, align)?;
        // SAFETY: the pages are the arena's, and have not been handed out before.
        unsafe { map(start, size, libc::PROT_READ | libc::PROT_WRITE, libc::MAP_FIXED) }?;
        Some(OpenPages { start, size })
    }

    /// The start of `size` bytes at which nothing is mapped, aligned to a page at least.
    pub fn take(&mut self, size: u64, align: u64) -> Option<u64> {
        loop {
            let gap = if self.taken < WIDE_GAPS { self.wide_gap.max(NARROW_GAP) } else { NARROW_GAP };
            let start = (self.next + gap).next_multiple_of(align.max(PAGE));
            if start.checked_add(size)?.checked_add(gap)? <= self.end {
                (self.next, self.taken) = (start + size, self.taken + 1);
                return Some(start);
            }
            self.reserve(size.checked_add(align + 2 * NARROW_GAP + PAGE)?.checked_mul(2)?)?;
        }
    }

    fn reserve(&mut self, least: u64) -> Option<()> {
        let sizes = std::iter::successors(Some(LARGEST_RESERVATION), |size| Some(size / 16));
        let mut sizes = sizes.take_while(|&size| size >= least).chain([least]);
        // SAFETY: without `MAP_FIXED`, the pages are new. They are never unmapped, so a stale pointer meets nothing.
        let (start, size) = sizes.find_map(|size| Some((unsafe { map(0, size, libc::PROT_NONE, 0) }?, size)))?;
        std::mem::forget(Claim::new(start, size as usize));
        (self.next, self.end, self.wide_gap) = (start, start + size, size / WIDE_GAPS_PER_RESERVATION);
        Some(())
    }
}

impl OpenPages {
    pub fn address(&self) -> u64 {
        self.start
    }
}

impl Drop for OpenPages {
    fn drop(&mut self) {
        // SAFETY: the pages are this value's. If they cannot be closed, they stay as they are.
        unsafe { map(self.start, self.size, libc::PROT_NONE, libc::MAP_FIXED) };
    }
}

/// # Safety
/// With `MAP_FIXED`, nothing else uses the pages.
unsafe fn map(start: u64, size: u64, protection: c_int, flags: c_int) -> Option<u64> {
    let (start, flags) = (std::ptr::without_provenance_mut(start as usize), flags | libc::MAP_PRIVATE | libc::MAP_ANON);
    // SAFETY: the contract above.
    let mapped = unsafe { libc::mmap(start, size as usize, protection, flags, -1, 0) };
    (mapped != libc::MAP_FAILED).then(|| mapped.expose_provenance() as u64)
}

//! Addresses for memory that only the device may touch. Nothing is mapped at them, so the host faults as with a GPU.
//!
//! They need no reservation, and so take nothing from `ulimit -v`: Linux places programs and mappings far from here.
//! They fit in 47 bits as a GPU's do, which programs that pack pointers count on.

use std::ops::Range;

/// For the ranges that the table places.
const ALLOCATED: Range<u64> = 0x3000_0000_0000..0x3f00_0000_0000;
/// For the small blocks of the heap.
pub(crate) const SMALL_BLOCKS: Range<u64> = 0x3f00_0000_0000..0x4f00_0000_0000;
/// For programs to reserve, and to map memory in. With a region of their own, reservations can grow in place.
const RESERVED: Range<u64> = 0x1800_0000_0000..0x2a00_0000_0000;

/// Left unused after each range, so that an overrun does not land in the next.
const GAP: u64 = 4096;

/// Goes through the addresses in order, so that one comes again only after all the others.
#[derive(Debug)]
pub struct Addresses {
    region: Range<u64>,
    used: u64,
}

pub(crate) fn is_the_devices(address: u64) -> bool {
    ALLOCATED.contains(&address) || SMALL_BLOCKS.contains(&address) || RESERVED.contains(&address)
}

impl Default for Addresses {
    fn default() -> Self {
        Self { region: ALLOCATED, used: 0 }
    }
}

impl Addresses {
    /// Those that the table never gives out itself.
    pub fn for_reservations() -> Self {
        Self { region: RESERVED, used: 0 }
    }

    pub fn has(&self, start: u64, size: u64) -> bool {
        self.region.contains(&start) && size <= self.region.end - start
    }

    /// `end_of_last_before` gives the end of the last live range that starts below an address.
    pub fn take(&mut self, size: u64, align: u64, end_of_last_before: impl Fn(u64) -> Option<u64>) -> Option<u64> {
        let mut has_wrapped = false;
        loop {
            let start = (self.region.start + self.used + GAP).checked_next_multiple_of(align.max(GAP))?;
            let end = start.checked_add(size)?;
            if end.checked_add(GAP)? > self.region.end {
                self.used = 0;
                if std::mem::replace(&mut has_wrapped, true) {
                    return None;
                }
                continue;
            }
            let obstacle = end_of_last_before(end + GAP).filter(|&other| other + GAP > start);
            self.used = obstacle.unwrap_or(end) - self.region.start;
            if obstacle.is_none() {
                return Some(start);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn after_the_last_address_they_start_again_and_pass_over_live_ranges() {
        let (mut addresses, size) = (Addresses::default(), 4 << 40);
        let live = addresses.take(size, 1, |_| None).unwrap();
        let around = |address| (live < address).then_some(live + size);
        let starts = [(); 4].map(|()| addresses.take(size, 1, around).unwrap());
        assert!(live + size < starts[0] && starts[0] + size < starts[1]);
        assert_eq!(starts[2..], starts[..2]);
        assert_eq!(addresses.take(12 << 40, 1, around), None);
    }
}

//! One device's record of the host memory that has a counterpart there. It moves no data.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::ops::Range;

use ptxkit_cuda_abi::Address;

use crate::release::Allocation;
use crate::report::Hex;
use crate::source::{Place, Source};

/// Its entries never overlap.
#[derive(Default)]
pub struct Table {
    by_start: BTreeMap<Address, Entry>,
    /// Whether storage without an entry is its own counterpart, as under `requires unified_shared_memory`.
    pub is_unified: bool,
}

pub struct Entry {
    pub host: Range<Address>,
    /// Where index 0 would be, or the start of the structure. It may lie outside `host`.
    pub base: Address,
    /// The counterpart of `host.start`.
    pub device: Address,
    pub origin: Origin,
    pub source: Source,
    /// The device's value of each attached pointer within `host`, by the pointer's host address.
    pub attached: BTreeMap<Address, Address>,
    /// By [`Count`].
    counts: [u64; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// A map clause. The entry owns the allocation, and goes when nothing refers to it.
    Clause { allocation: Allocation },
    /// `declare target`, in this module.
    Declared(ptxkit_cuda_abi::Module),
    /// `omp_target_associate_ptr`.
    Associated,
}

/// References under `ompx_hold` are counted apart, so that `release` and `delete` cannot end them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Count {
    Dynamic,
    Hold,
}

impl Table {
    /// `entry` overlaps none that is there.
    pub fn insert(&mut self, entry: Entry) -> &mut Entry {
        self.by_start.entry(entry.host.start).insert_entry(entry).into_mut()
    }

    pub fn remove(&mut self, start: Address) -> Option<Entry> {
        self.by_start.remove(&start)
    }

    pub fn remove_all(&mut self, origin: Origin) {
        self.by_start.retain(|_, entry| entry.origin != origin);
    }

    /// The first entry that overlaps `host`.
    ///
    /// An empty range is a pointer. That also matches an entry if it lies between the entry and its base, as `p` does
    /// when `p[10:5]` is mapped.
    pub fn find(&mut self, host: Range<Address>) -> Option<&mut Entry> {
        let before = self.by_start.range(..=host.start).next_back().map(|(_, entry)| entry);
        let after = || self.by_start.range(host.start..).next().map(|(_, entry)| entry);
        let found = before.filter(|entry| host.start < entry.host.end).or_else(|| {
            if host.is_empty() {
                after().filter(|entry| entry.base <= host.start).or(before.filter(|entry| host.start <= entry.base))
            } else {
                after().filter(|entry| entry.host.start < host.end)
            }
        });
        let start = found?.host.start;
        self.by_start.get_mut(&start)
    }

    pub fn find_byte(&mut self, host: Address) -> Option<&mut Entry> {
        self.find(host..host.checked_add(1)?)
    }

    /// Whether any attached pointer has this value on the device.
    pub fn has_pointer_to(&self, value: Address) -> bool {
        self.by_start.values().any(|entry| entry.attached.values().any(|&attached| attached == value))
    }

    /// Whether any storage but that of `declare target` variables has a copy.
    pub fn has_mappings(&self) -> bool {
        self.by_start.values().any(|entry| !matches!(entry.origin, Origin::Declared(_)))
    }

    /// The lines of `LIBOMPTARGET_INFO=4`.
    pub fn listing(&self, after: &Place) -> String {
        if self.by_start.is_empty() {
            return "OpenMP Host-Device pointer mappings table empty".to_owned();
        }
        let mut text = format!("OpenMP Host-Device pointer mappings after block at {after}:\n");
        text += "Host Ptr           Target Ptr         Size (B) DynRefCount HoldRefCount Declaration\n";
        for entry in self.by_start.values() {
            let (host, device, size) = (Hex(entry.host.start), Hex(entry.device), entry.size());
            let (dynamic, hold) = (entry.count(Count::Dynamic), entry.count(Count::Hold));
            let Source { name, place } = &entry.source;
            let _ = writeln!(text, "{host} {device} {size:<8} {dynamic:<11} {hold:<12} {name} at {place}");
        }
        text
    }
}

impl Entry {
    /// One that nothing refers to yet.
    pub fn new(host: Range<Address>, device: Address, origin: Origin, source: Source) -> Self {
        Self { base: host.start, host, device, origin, source, attached: BTreeMap::new(), counts: [0; 2] }
    }

    pub fn size(&self) -> u64 {
        self.host.end - self.host.start
    }

    /// `host` need not be within the entry.
    pub fn translate(&self, host: Address) -> Address {
        self.device.wrapping_add(host.wrapping_sub(self.host.start))
    }

    pub fn covers(&self, host: &Range<Address>) -> bool {
        host.is_empty() || self.part_of(host) == *host
    }

    pub fn part_of(&self, host: &Range<Address>) -> Range<Address> {
        host.start.max(self.host.start)..host.end.min(self.host.end)
    }

    pub fn retain(&mut self, count: Count) {
        self.counts[count as usize] += 1;
    }

    pub fn release(&mut self, count: Count) {
        self.counts[count as usize] = self.counts[count as usize].saturating_sub(1);
    }

    pub fn release_all(&mut self, count: Count) {
        self.counts[count as usize] = 0;
    }

    pub fn is_held(&self) -> bool {
        self.counts[Count::Hold as usize] > 0
    }

    pub fn is_unused(&self) -> bool {
        !self.is_permanent() && self.counts == [0; 2]
    }

    /// As the information lines have it.
    pub fn count(&self, count: Count) -> String {
        match count {
            Count::Dynamic if self.is_permanent() => "INF".to_owned(),
            _ => self.counts[count as usize].to_string(),
        }
    }

    fn is_permanent(&self) -> bool {
        !matches!(self.origin, Origin::Clause { .. })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(host: Range<Address>, base: Address) -> Entry {
        let device = 0x10000 + 2 * host.start;
        let allocation = Allocation { address: device, size: 100 };
        Entry { base, ..Entry::new(host, device, Origin::Clause { allocation }, Source::named("a")) }
    }

    fn table() -> Table {
        let mut table = Table::default();
        for (host, base) in [(100..200, 100), (200..210, 200), (400..500, 300), (600..700, 750)] {
            table.insert(entry(host, base));
        }
        table
    }

    #[test]
    fn a_range_finds_the_first_entry_that_it_overlaps() {
        let mut table = table();
        let mut find = |host| table.find(host).map(|entry| entry.host.start);
        assert_eq!([find(100..200), find(199..201), find(0..101), find(0..900)], [Some(100); 4]);
        assert_eq!([find(200..201), find(210..401)], [Some(200), Some(400)]);
        assert_eq!([find(0..100), find(210..400), find(700..760)], [None; 3]);
    }

    #[test]
    fn a_pointer_also_matches_between_an_entry_and_its_base() {
        let mut table = table();
        let mut find = |pointer| table.find(pointer..pointer).map(|entry| entry.host.start);
        assert_eq!([100, 199, 200].map(&mut find), [Some(100), Some(100), Some(200)]);
        assert_eq!([300, 399, 700, 750].map(&mut find), [Some(400), Some(400), Some(600), Some(600)]);
        assert_eq!([0, 99, 210, 299, 500, 751, u64::MAX].map(&mut find), [None; 7]);
        assert!(table.find_byte(300).is_none() && table.find_byte(u64::MAX).is_none());
    }

    #[test]
    fn an_entry_translates_addresses_on_either_side_of_itself() {
        let entry = entry(400..500, 300);
        assert_eq!([300, 400, 499].map(|host| entry.translate(host)), [700, 800, 899].map(|offset| 0x10000 + offset));
        assert!(entry.covers(&(400..500)) && !entry.covers(&(399..500)) && !entry.covers(&(450..501)));
        assert_eq!(entry.part_of(&(450..600)), 450..500);
    }

    #[test]
    fn a_hold_outlasts_release_and_delete() {
        let mut entry = entry(0..8, 0);
        [Count::Dynamic, Count::Dynamic, Count::Hold].into_iter().for_each(|count| entry.retain(count));
        entry.release_all(Count::Dynamic);
        entry.release(Count::Dynamic);
        assert!(!entry.is_unused());
        entry.release(Count::Hold);
        assert!(entry.is_unused());
    }

    #[test]
    fn only_a_clause_s_entry_can_fall_out_of_use() {
        let mut entry = Entry::new(0..8, 64, Origin::Associated, Source::named("a"));
        entry.release_all(Count::Dynamic);
        assert!(!entry.is_unused());
        assert_eq!([Count::Dynamic, Count::Hold].map(|count| entry.count(count)), ["INF", "0"]);
    }
}

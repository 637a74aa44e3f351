//! The ranges that one block has touched.
//!
//! Holding them keeps every remembered address alive, even if the program frees it, and spares the cores from meeting
//! at the table's lock.
//!
//! A cache in front of them answers in constant time. As in a page table, a range is tiled with aligned granules that
//! are as large as fit, and each granule that has been touched has a line. A line is checked against the address, so it
//! needs no tag.

use std::collections::BTreeMap;
use std::sync::Arc;

use ptxkit_memory::{ALIGNMENT, Range};

use crate::span::Extent;

/// Beyond this many ranges a core starts afresh.
const MOST: usize = 1 << 19;
/// The logarithms of the granules' sizes. The smallest may reach beyond its range, since no other starts within it.
const GRANULES: [u32; 5] = [24, 20, 16, 12, ALIGNMENT.ilog2()];
/// A short launch allocates nothing here, if it touches no more ranges than this and seldom looks for them.
const FEW: usize = 8;
const FEWEST_LINES: usize = 64;
const MOST_LINES: usize = 1 << 20;
const MOST_LINES_PER_RANGE: usize = 64;

#[derive(Default)]
pub struct Retained {
    few: [Option<(Extent, Arc<Range>)>; FEW],
    /// By their starts.
    others: BTreeMap<u64, (Extent, Arc<Range>)>,
    /// Those in whose place a newer one with the same start has come.
    superseded: Vec<Arc<Range>>,
    /// Those that are no longer found, and that generated code may use until it has seen the new epoch.
    released: Vec<Arc<Range>>,
    /// The cache. Their number is zero or a power of two.
    lines: Vec<Extent>,
    /// How often the cache has missed since it last grew.
    misses: usize,
    /// The granule that was last found, and is tried first.
    likely_granule: u32,
}

impl Retained {
    /// Looks only in the likeliest line of the cache.
    #[inline(always)]
    pub fn recall(&self, address: u64) -> Option<Extent> {
        self.cached(address, self.likely_granule)
    }

    /// As [`Self::search`], through the cache.
    pub fn find(&mut self, address: u64) -> Option<Extent> {
        for granule in GRANULES {
            if let Some(extent) = self.cached(address, granule) {
                self.likely_granule = granule;
                return Some(extent);
            }
        }
        self.search(address).inspect(|&extent| self.cache(address, extent))
    }

    pub fn search(&self, address: u64) -> Option<Extent> {
        let among_few = self.few.iter().flatten().find(|(extent, _)| extent.holds(address));
        let (extent, _) = among_few.or_else(|| Some(self.others.range(..=address).next_back()?.1))?;
        extent.holds(address).then_some(*extent)
    }

    pub fn add(&mut self, extent: Extent, range: Arc<Range>) {
        let earlier = self.remove(extent.start).map(|(_, earlier)| earlier);
        self.superseded.extend(earlier.filter(|earlier| !Arc::ptr_eq(earlier, &range)));
        match self.few.iter_mut().find(|place| place.is_none()) {
            Some(place) => *place = Some((extent, range)),
            None => _ = self.others.insert(extent.start, (extent, range)),
        }
    }

    /// Stops finding the range that starts at `start`.
    pub fn release(&mut self, start: u64) {
        let Some((extent, range)) = self.remove(start) else { return };
        self.released.push(range);
        let mut address = start;
        while extent.holds(address) && !self.lines.is_empty() {
            let granule = granule_around(address, extent);
            let line = self.line_of(address, granule);
            self.lines[line] = Extent::NOTHING;
            address = ((address >> granule) + 1) << granule;
        }
    }

    pub fn release_all(&mut self) {
        let Self { few, others, superseded, .. } = std::mem::take(self);
        let ranges = few.into_iter().flatten().chain(others.into_values());
        self.released.extend(ranges.map(|(_, range)| range).chain(superseded));
    }

    /// Lets go of the ranges that have been released.
    #[inline]
    pub fn drop_released(&mut self) {
        self.released.clear();
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.others.len() + self.superseded.len() > MOST
    }

    fn remove(&mut self, start: u64) -> Option<(Extent, Arc<Range>)> {
        let among_few = self.few.iter_mut().find_map(|place| place.take_if(|(extent, _)| extent.start == start));
        among_few.or_else(|| self.others.remove(&start))
    }

    #[inline(always)]
    fn cached(&self, address: u64, granule: u32) -> Option<Extent> {
        self.lines.get(self.line_of(address, granule)).filter(|extent| extent.holds(address)).copied()
    }

    /// Fibonacci hashing, which spreads evenly spaced allocations evenly.
    #[inline(always)]
    fn line_of(&self, address: u64, granule: u32) -> usize {
        let hash = (address >> granule).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        ((u128::from(hash) * self.lines.len() as u128) >> u64::BITS) as usize
    }

    fn cache(&mut self, address: u64, extent: Extent) {
        let larger = (self.lines.len() * 4).max(FEWEST_LINES);
        self.misses += 1;
        if self.misses >= larger / 8 && larger <= MOST_LINES.min((FEW + self.others.len()) * MOST_LINES_PER_RANGE) {
            (self.lines, self.misses) = (vec![Extent::NOTHING; larger], 0);
        }
        self.likely_granule = granule_around(address, extent);
        let line = self.line_of(address, self.likely_granule);
        self.lines.get_mut(line).into_iter().for_each(|line| *line = extent);
    }
}

/// The largest granule around an address that lies within its extent, or else the smallest.
fn granule_around(address: u64, extent: Extent) -> u32 {
    let fits =
        |&granule: &u32| extent.holds(address >> granule << granule) && extent.holds(address | ((1 << granule) - 1));
    GRANULES.into_iter().find(fits).unwrap_or(ALIGNMENT.ilog2())
}

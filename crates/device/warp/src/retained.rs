//! The ranges that one block has touched.
//!
//! Holding them keeps every remembered address alive, even if the program frees it, and spares the cores from meeting
//! at the table's lock.

use std::collections::BTreeMap;
use std::sync::Arc;

use ptxkit_memory::{ALIGNMENT, Kind, Range};
use rustc_hash::FxHashMap;

/// Beyond this many ranges a core starts afresh.
const MOST: usize = 1 << 19;

/// Both maps go by the ranges' starts.
#[derive(Default)]
pub struct Retained {
    /// A list or a tree is many small ranges, and each step misses. Any address in one rounds down to its start.
    small: FxHashMap<u64, (Extent, Arc<Range>)>,
    others: BTreeMap<u64, (Extent, Arc<Range>)>,
}

/// What a check needs of a range, kept where it costs no further cache miss.
#[derive(Clone, Copy)]
pub struct Extent {
    pub start: u64,
    pub host_start: u64,
    pub size: u64,
    pub kind: Kind,
}

impl Extent {
    pub fn of(range: &Range) -> Self {
        Self { start: range.start(), host_start: range.host_start(), size: range.size(), kind: range.kind() }
    }
}

impl Retained {
    #[inline]
    pub fn find(&self, address: u64) -> Option<&(Extent, Arc<Range>)> {
        let small = self.small.get(&(address / ALIGNMENT * ALIGNMENT));
        let holds = |(extent, _): &&(Extent, _)| address - extent.start < extent.size;
        small
            .filter(holds)
            .or_else(|| self.others.range(..=address).next_back().map(|(_, retained)| retained).filter(holds))
    }

    pub fn add(&mut self, range: Arc<Range>) {
        let extent = Extent::of(&range);
        if extent.size <= ALIGNMENT && extent.start.is_multiple_of(ALIGNMENT) {
            self.small.insert(extent.start, (extent, range));
        } else {
            self.others.insert(extent.start, (extent, range));
        }
    }

    pub fn remove(&mut self, start: u64) {
        self.small.remove(&start).or_else(|| self.others.remove(&start));
    }

    pub fn is_full(&self) -> bool {
        self.small.len() + self.others.len() > MOST
    }
}

//! Advice and prefetches. Managed memory is always where both sides want it, so they are only kept to be read back.

use std::collections::BTreeMap;
use std::ffi::{c_int, c_uint};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use ptxkit_cuda_abi::{Address, Error, HOST_ORDINAL, INVALID_ORDINAL, Result, advice, advice_names_a_device, require};
use ptxkit_memory::{Kind, Range};
use rustc_hash::FxHashMap;

use crate::{Driver, Handle, Location, Stream};

/// A hint covers whole pages, which count from the start of the allocation.
const PAGE: u64 = 4096;

/// `CUmem_range_attribute`.
mod attribute {
    pub const READ_MOSTLY: u32 = 1;
    pub const PREFERRED: u32 = 2;
    pub const ACCESSED_BY: u32 = 3;
    pub const PREFETCHED: u32 = 4;
    pub const PREFERRED_TYPE: u32 = 5;
    pub const PREFERRED_ID: u32 = 6;
    pub const PREFETCHED_TYPE: u32 = 7;
    pub const PREFETCHED_ID: u32 = 8;
}

/// By the id of each range that has had any.
#[derive(Default)]
pub(crate) struct ManagedHints(Mutex<FxHashMap<u64, (Weak<Range>, Stretches)>>);

/// The hints from each listed page to the next listed one. The pages before the first have none.
type Stretches = BTreeMap<u64, Hints>;

#[derive(Clone, Copy, Default)]
struct Hints {
    is_read_mostly: bool,
    preferred: Option<Location>,
    prefetched: Option<Location>,
    /// The lowest bit is the host's, and the devices' follow.
    accessed_by: u128,
}

impl Driver {
    pub fn prefetch(&self, address: Address, size: usize, to: Location, stream: Handle<Stream>) -> Result<()> {
        self.stream_or_captured(stream)?;
        let to = self.check_location(to)?;
        self.change_hints(address, size, |hints| hints.prefetched = Some(to))
    }

    pub fn advise(&self, address: Address, size: usize, advice: c_uint, location: Location) -> Result<()> {
        self.current()?;
        require((advice::SET_READ_MOSTLY..=advice::UNSET_ACCESSED_BY).contains(&advice))?;
        let location = advice_names_a_device(advice).then(|| self.check_location(location)).transpose()?;
        let accessor = location.map_or(0, |location| 1 << (location.ordinal() - HOST_ORDINAL));
        self.change_hints(address, size, |hints| match advice {
            advice::SET_READ_MOSTLY | advice::UNSET_READ_MOSTLY => {
                hints.is_read_mostly = advice == advice::SET_READ_MOSTLY
            }
            advice::SET_PREFERRED_LOCATION | advice::UNSET_PREFERRED_LOCATION => hints.preferred = location,
            advice::SET_ACCESSED_BY => hints.accessed_by |= accessor,
            _ => hints.accessed_by &= !accessor,
        })
    }

    /// The `count` integers that give an attribute which all these pages share.
    pub fn range_attribute(
        &self,
        address: Address,
        size: usize,
        attribute: c_uint,
        count: usize,
    ) -> Result<Vec<c_int>> {
        self.current()?;
        require(count == 1 || (count > 1 && attribute == attribute::ACCESSED_BY))?;
        let hints = self.with_stretches(address, size, |stretches, pages| {
            stretches.range(pages).map(|(_, hints)| *hints).reduce(Hints::common).unwrap_or_default()
        })?;
        let is_of_prefetch =
            matches!(attribute, attribute::PREFETCHED | attribute::PREFETCHED_TYPE | attribute::PREFETCHED_ID);
        let location = if is_of_prefetch { hints.prefetched } else { hints.preferred };
        Ok(match attribute {
            attribute::READ_MOSTLY => vec![hints.is_read_mostly.into()],
            attribute::PREFERRED | attribute::PREFETCHED => vec![location.map_or(INVALID_ORDINAL, Location::ordinal)],
            attribute::PREFERRED_TYPE | attribute::PREFETCHED_TYPE => vec![location.map_or(0, |it| it.kind as c_int)],
            attribute::PREFERRED_ID | attribute::PREFETCHED_ID => vec![location.map_or(INVALID_ORDINAL, |it| it.id)],
            attribute::ACCESSED_BY => {
                let has = |ordinal: &c_int| hints.accessed_by >> (ordinal - HOST_ORDINAL) & 1 != 0;
                let accessors = (HOST_ORDINAL..self.device_count()).filter(has);
                accessors.chain(std::iter::repeat(INVALID_ORDINAL)).take(count).collect()
            }
            _ => return Err(Error::INVALID_VALUE),
        })
    }

    fn check_location(&self, location: Location) -> Result<Location> {
        match location.kind {
            Location::DEVICE => self.check_device(location.id).map(|_| location),
            Location::HOST => Ok(Location::of_ordinal(HOST_ORDINAL)),
            Location::HOST_NODE => require(location.id >= 0).map(|()| location),
            Location::LAST => Ok(Location { kind: Location::HOST_NODE, id: 0 }),
            _ => Err(Error::INVALID_VALUE),
        }
    }

    fn change_hints(&self, address: Address, size: usize, change: impl Fn(&mut Hints)) -> Result<()> {
        self.with_stretches(address, size, |stretches, pages| stretches.range_mut(pages).for_each(|(_, it)| change(it)))
    }

    /// Gives `work` the stretches of a managed allocation, of which one starts at each end of the pages.
    fn with_stretches<T>(
        &self,
        address: Address,
        size: usize,
        work: impl FnOnce(&mut Stretches, std::ops::Range<u64>) -> T,
    ) -> Result<T> {
        let is_managed = |range: &Arc<Range>| range.kind() == Kind::Managed && range.contains(address, size as u64);
        let range =
            self.memory.find(address).filter(|range| size > 0 && is_managed(range)).ok_or(Error::INVALID_VALUE)?;
        let offset = address - range.start();
        let (pages, mut all) = (offset / PAGE..(offset + size as u64).div_ceil(PAGE), self.hints.0.lock());
        if all.len() == all.capacity() {
            all.retain(|_, (range, _)| range.strong_count() > 0);
            let count = all.len();
            all.reserve(count);
        }
        let (_, stretches) = all.entry(range.id()).or_insert_with(|| (Arc::downgrade(&range), Stretches::new()));
        for page in [pages.start, pages.end] {
            let hints = stretches.range(..=page).next_back().map(|(_, hints)| *hints).unwrap_or_default();
            stretches.insert(page, hints);
        }
        Ok(work(stretches, pages))
    }
}

impl Hints {
    fn common(self, other: Self) -> Self {
        Self {
            is_read_mostly: self.is_read_mostly && other.is_read_mostly,
            preferred: self.preferred.filter(|_| self.preferred == other.preferred),
            prefetched: self.prefetched.filter(|_| self.prefetched == other.prefetched),
            accessed_by: self.accessed_by & other.accessed_by,
        }
    }
}

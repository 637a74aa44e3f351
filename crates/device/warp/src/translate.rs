//! Turns a kernel's addresses into host addresses, or refuses them. No access gets round this check.

use std::sync::Arc;

use fixedbitset::FixedBitSet;
use ptxkit_ir::{Access, Id, OriginId, SiteId, Space, Width, window};
use ptxkit_memory::{Kind, Range, Storage};

use crate::fault::LaneResult;
use crate::lanes::lane_numbers;
use crate::retained::{Extent, Retained};
use crate::{BadAccess, Cause, Grid, LaneMask, Lanes, WARP_SIZE};

/// All the memory that one block can reach.
pub struct AddressSpaces<'a> {
    grid: &'a Grid<'a>,
    shared: Storage,
    stacks: Storage,
    parameters: Storage,
    /// How many stacks there are.
    threads: u32,
    remembered: Vec<Remembered>,
    retained: Retained,
    /// The sites that have remembered part of the heap since a kernel last freed something.
    heap_sites: FixedBitSet,
    pub overruns: Vec<Overrun>,
}

/// An access beyond an allocation that has been let through, because the table gives allocations slack.
pub struct Overrun {
    pub site: SiteId,
    /// `None` if only the site is known.
    pub origin: Option<OriginId>,
    pub access: BadAccess,
}

/// What shared memory and stacks start with. As an integer or a float of any width it is far from zero.
const JUNK: u8 = 0x7f;
/// How much of a stack's dynamic part gets it. To fill a large one would commit memory that is never used.
const JUNK_IN_DYNAMIC_STACK: u32 = 1024;

/// Addresses that are known to be good for one site: `count` aligned ones from `first`, the site's size apart.
///
/// Generated code reads this too.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Remembered {
    pub first: u64,
    /// `count` where all threads see the same bytes, and else 0.
    pub common_count: u64,
    /// What to add to get the host address for the block's first thread.
    pub delta: u64,
    count: u64,
    thread_stride: u32,
    key: SiteKey,
}

/// The size and direction of an access. Remembered addresses are good only for those that they were checked for.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct SiteKey(u32);

impl SiteKey {
    #[inline(always)]
    pub const fn new(size: u32, writes: bool) -> Self {
        Self(size << 1 | writes as u32)
    }

    #[inline(always)]
    fn size(self) -> u32 {
        self.0 >> 1
    }
}

/// What an instruction wants of each address.
#[derive(Clone, Copy)]
pub struct Request {
    pub space: Space,
    /// A power of two.
    pub size: u32,
    pub writes: bool,
    /// A read of one 64-bit word. C libraries scan strings that way, and so look a little past the end.
    pub reads_word: bool,
    pub is_atomic: bool,
    /// See [`Access::is_widened`].
    pub is_widened: bool,
}

impl Request {
    #[inline(always)]
    pub fn of(access: &Access, writes: bool) -> Self {
        let reads_word = !writes && access.width == Width::B64 && access.count == 1;
        Self {
            space: access.space,
            size: access.size(),
            writes,
            reads_word,
            is_atomic: false,
            is_widened: access.is_widened,
        }
    }

    #[inline(always)]
    fn key(self) -> SiteKey {
        SiteKey::new(self.size, self.writes)
    }
}

/// The stretch of memory around a good address.
struct Found {
    known: Remembered,
    is_heap: bool,
    /// Its range, if that is not held yet.
    unretained: Option<Arc<Range>>,
}

impl Remembered {
    #[inline(always)]
    fn allows(&self, address: u64, key: SiteKey) -> bool {
        self.key == key && self.covers(address, key.size())
    }

    /// Checks bounds and alignment at once: the rotation turns a misaligned address's low bits into a huge index.
    #[inline(always)]
    fn covers(&self, address: u64, size: u32) -> bool {
        address.wrapping_sub(self.first).rotate_right(size.trailing_zeros()) < self.count
    }

    #[inline(always)]
    fn host_address(&self, address: u64, thread: u32) -> u64 {
        address.wrapping_add(self.delta).wrapping_add(u64::from(thread) * u64::from(self.thread_stride))
    }
}

impl<'a> AddressSpaces<'a> {
    pub fn new(grid: &'a Grid<'a>) -> Option<Self> {
        let stack_bytes = grid.stack_bytes() as usize;
        let mut shared = Storage::zeroed(grid.shared_bytes() as usize, 1)?;
        let mut stacks = Storage::zeroed(stack_bytes * grid.threads_per_block() as usize, 1)?;
        // SAFETY: both are new, and nothing has their addresses yet.
        let (shared_bytes, all_stacks) = unsafe { (shared.bytes_mut(), stacks.bytes_mut()) };
        // A kernel with red zones is being checked, and its reads of unwritten bytes are reported.
        if grid.kernel.shared_padding == 0 {
            shared_bytes.fill(JUNK);
        }
        let filled = stack_bytes.min((grid.kernel.local_bytes + JUNK_IN_DYNAMIC_STACK) as usize);
        all_stacks.chunks_exact_mut(stack_bytes.max(1)).for_each(|stack| stack[..filled].fill(JUNK));
        Some(Self {
            grid,
            shared,
            stacks,
            overruns: Vec::new(),
            parameters: Storage::copy_of(grid.parameters)?,
            threads: grid.threads_per_block(),
            remembered: Vec::new(),
            retained: Retained::default(),
            heap_sites: FixedBitSet::new(),
        })
    }

    #[inline]
    pub fn reserve_sites(&mut self, count: u32) {
        if self.remembered.len() < count as usize {
            self.remembered.resize(count as usize, Remembered::default());
            self.heap_sites.grow(count as usize);
        }
    }

    #[inline]
    pub fn host_addresses(&self) -> [u64; 3] {
        [&self.shared, &self.stacks, &self.parameters].map(Storage::address)
    }

    #[inline]
    pub fn remembered(&mut self, accesses: &[(SiteId, SiteKey)]) -> *const Remembered {
        for &(site, key) in accesses {
            let known = &mut self.remembered[site.index()];
            if known.key != key {
                *known = Remembered { key, ..Remembered::default() };
            }
        }
        self.remembered.as_mut_ptr()
    }

    /// Whether a host address lies in the block's shared memory, which only this thread of the host touches.
    #[inline(always)]
    pub fn is_shared(&self, host_address: u64) -> bool {
        host_address.wrapping_sub(self.shared.address()) < self.grid.shared_bytes().into()
    }

    /// The host addresses of the active lanes. They stay good until the next call.
    #[inline(always)]
    pub fn translate(
        &mut self,
        site: SiteId,
        request: Request,
        warp: u32,
        active: LaneMask,
        addresses: &Lanes,
    ) -> LaneResult<Lanes> {
        let threads_needed = (u64::from(warp) + 1) * WARP_SIZE as u64 - u64::from(active.0.leading_zeros());
        assert!(threads_needed <= self.threads.into(), "an active lane is beyond the block");
        let (known, first_thread) = (self.remembered[site.index()], warp * WARP_SIZE as u32);
        if known.key == request.key()
            && LaneMask::from_fn(|lane| known.covers(addresses[lane], request.size)).contains(active)
        {
            let numbers = lane_numbers();
            return Ok(Lanes::from_fn(|lane| known.host_address(addresses[lane], first_thread + numbers[lane] as u32)));
        }
        self.translate_each(site, request, first_thread, active, addresses)
    }

    /// As [`Self::translate`], for one thread.
    #[inline(always)]
    pub fn translate_single(
        &mut self,
        site: SiteId,
        request: Request,
        thread: u32,
        address: u64,
    ) -> Result<u64, Box<Cause>> {
        if let Some(host) = self.recall(site, request.key(), thread, address) {
            return Ok(host);
        }
        assert!(thread < self.threads, "the thread is beyond the block");
        self.limit_retained();
        self.remember(site, request, address)?;
        Ok(self.remembered[site.index()].host_address(address, thread))
    }

    /// The host address, if the site last touched its range with this kind of access.
    #[inline(always)]
    pub fn recall(&self, site: SiteId, key: SiteKey, thread: u32, address: u64) -> Option<u64> {
        let known = &self.remembered[site.index()];
        (known.allows(address, key) && thread < self.threads).then(|| known.host_address(address, thread))
    }

    /// What the site last touched, if that was with this kind of access.
    #[inline(always)]
    pub fn remembered_by(&self, site: SiteId, key: SiteKey) -> Option<&Remembered> {
        Some(&self.remembered[site.index()]).filter(|known| known.key == key)
    }

    /// Lets go of the block of the heap that starts at `start`.
    pub fn forget(&mut self, start: u64) {
        if self.retained.find(start).is_none_or(|(extent, _)| extent.start != start || extent.kind != Kind::Heap) {
            return;
        }
        self.heap_sites.ones().for_each(|site| self.remembered[site] = Remembered::default());
        self.heap_sites.clear();
        self.retained.remove(start);
    }

    /// Reads from a range of the table, at any alignment, and holds on to the range.
    pub fn read_global(&mut self, address: u64, bytes: &mut [u8]) -> Result<(), Cause> {
        let size = bytes.len() as u32;
        if self.retained.find(address).is_none() {
            self.find_range(address).into_iter().for_each(|range| self.retained.add(range));
        }
        let access = BadAccess { space: Space::Global, address, size, writes: false };
        let retained = self.retained.find(address).filter(|(_, range)| range.contains(address, size.into()));
        let (extent, range) = retained.ok_or(Cause::IllegalAddress(access))?;
        range.read(address - extent.start, bytes);
        Ok(())
    }

    /// Reads for a system call, which has no site.
    pub fn read(&self, address: u64, bytes: &mut [u8], thread: u32) -> Result<(), Cause> {
        assert!(thread < self.threads, "the thread is beyond the block");
        let Found { known, unretained: _range, .. } = self.look_up(
            address,
            Request {
                space: Space::Generic,
                size: bytes.len() as u32,
                writes: false,
                reads_word: false,
                is_atomic: false,
                is_widened: false,
            },
        )?;
        let source = std::ptr::with_exposed_provenance::<u8>(known.host_address(address, thread) as usize);
        // SAFETY: `look_up` found that many bytes there, and `self` or `_range` keeps them alive.
        unsafe { source.copy_to(bytes.as_mut_ptr(), bytes.len()) };
        Ok(())
    }

    #[inline(never)]
    fn translate_each(
        &mut self,
        site: SiteId,
        request: Request,
        first_thread: u32,
        active: LaneMask,
        addresses: &Lanes,
    ) -> LaneResult<Lanes> {
        self.limit_retained();
        let mut host = Lanes::default();
        for lane in active.iter() {
            let address = addresses[lane];
            if !self.remembered[site.index()].allows(address, request.key()) {
                self.remember(site, request, address).map_err(|cause| Box::new((lane, *cause)))?;
            }
            host[lane] = self.remembered[site.index()].host_address(address, first_thread + lane as u32);
        }
        Ok(host)
    }

    #[inline]
    fn limit_retained(&mut self) {
        if self.retained.is_full() {
            self.remembered.fill(Remembered::default());
            self.retained = Retained::default();
        }
    }

    #[inline(never)]
    fn remember(&mut self, site: SiteId, request: Request, address: u64) -> Result<(), Box<Cause>> {
        let found = self.look_up(address, request).or_else(|cause| self.look_in_slack(site, request, cause));
        let Found { known, is_heap, unretained } = found?;
        self.remembered[site.index()] = known;
        self.heap_sites.set(site.index(), is_heap);
        unretained.into_iter().for_each(|range| self.retained.add(range));
        Ok(())
    }

    /// The range that holds an address, if this device may touch it.
    fn find_range(&self, address: u64) -> Option<Arc<Range>> {
        self.grid.range_at(address).filter(|range| self.grid.memory.is_open_to(range, self.grid.device))
    }

    /// Lets one address through that `look_up` has refused, if it is in an allocation's slack.
    #[cold]
    fn look_in_slack(&mut self, site: SiteId, request: Request, cause: Cause) -> Result<Found, Cause> {
        let (Cause::IllegalAddress(access @ BadAccess { space: Space::Generic | Space::Global, address, .. }), true) =
            (cause.clone(), self.grid.memory.has_slack())
        else {
            return Err(cause);
        };
        let fits = |range: &Arc<Range>| {
            address - range.start() < range.size_with_slack()
                && address.is_multiple_of(request.size.into())
                && u64::from(request.size) <= range.size_with_slack() - (address - range.start())
                && !(request.writes && range.kind() == Kind::Constant)
                && self.grid.memory.is_open_to(range, self.grid.device)
        };
        let range = self.grid.memory.last_from(address).filter(fits).ok_or(cause)?;
        if self.overruns.iter().all(|earlier| earlier.site != site) {
            self.overruns.push(Overrun { site, origin: None, access });
        }
        let (delta, key) = (range.host_start().wrapping_sub(range.start()), request.key());
        let known = Remembered { first: address, common_count: 1, delta, count: 1, thread_stride: 0, key };
        Ok(Found { known, is_heap: false, unretained: Some(range) })
    }

    fn look_up(&self, address: u64, request: Request) -> Result<Found, Cause> {
        let Request { space, size, writes, reads_word, is_atomic, is_widened } = request;
        assert!(size.is_power_of_two(), "an access has {size} bytes");
        let (space, origin) = match (space, window::holding(address)) {
            (Space::Generic, window::SHARED) => (Space::Shared, window::SHARED),
            (Space::Generic, window::LOCAL) => (Space::Local, window::LOCAL),
            (Space::Generic, window::PARAM) => (Space::Param, window::PARAM),
            _ => (space, 0),
        };
        let access = BadAccess { space, address: address - origin, size, writes };
        let (mut unretained, mut is_heap) = (None, false);
        let (start, length, host_start, is_read_only) = match space {
            Space::Shared => (origin, self.grid.shared_bytes().into(), self.shared.address(), false),
            Space::Local => (origin, self.grid.stack_bytes().into(), self.stacks.address(), false),
            Space::Param => (origin, self.grid.parameters.len() as u64, self.parameters.address(), true),
            Space::Generic | Space::Global => {
                let (Extent { start, host_start, size: bytes, kind }, range) = match self.retained.find(address) {
                    Some((extent, range)) => (*extent, range),
                    None => {
                        let range = &*unretained.insert(self.find_range(address).ok_or(Cause::IllegalAddress(access))?);
                        (Extent::of(range), range)
                    }
                };
                let is_protected =
                    matches!(kind, Kind::Mapped | Kind::Pageable) && range.entitled(true) >> self.grid.device & 1 == 0;
                is_heap = kind == Kind::Heap;
                let length = match kind {
                    // The word around an atomic on a byte is in that byte's page, whoever owns the rest of it.
                    _ if is_widened && size == 4 => (start + bytes).next_multiple_of(4) - start,
                    // Unoptimised code can hide that an atomic has been widened.
                    Kind::Heap if size == 4 => bytes.next_multiple_of(4),
                    Kind::Heap | Kind::Registered | Kind::Pageable => bytes,
                    _ if reads_word => bytes.next_multiple_of(8),
                    _ => bytes,
                };
                (start, length, host_start, kind == Kind::Constant || is_protected)
            }
        };
        let first = (start + u64::from(size - 1)) & !u64::from(size - 1);
        let count = (start + length).saturating_sub(first) >> size.trailing_zeros();
        let thread_stride = if space == Space::Local { length as u32 } else { 0 };
        let common_count = if space == Space::Local { 0 } else { count };
        let known = Remembered {
            first,
            common_count,
            delta: host_start.wrapping_sub(start),
            count,
            thread_stride,
            key: SiteKey::new(size, writes),
        };
        match () {
            _ if address - start < length && address.trailing_zeros() < size.trailing_zeros() => {
                Err(Cause::MisalignedAddress(access))
            }
            _ if !known.covers(address, size) => Err(Cause::IllegalAddress(access)),
            _ if is_atomic && space == Space::Local => Err(Cause::LocalAtomic(access)),
            _ if writes && is_read_only => Err(Cause::ReadOnly(access)),
            _ => Ok(Found { known, is_heap, unretained }),
        }
    }
}

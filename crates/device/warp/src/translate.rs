//! Turns a kernel's addresses into host addresses, or refuses them. No access gets round this check.

use std::sync::Arc;

use fixedbitset::FixedBitSet;
use ptxkit_ir::{Access, Id, OriginId, SiteId, Space, Width, window};
use ptxkit_memory::{Kind, MemoryTable, Range, SmallBlock, Storage};

use crate::fault::LaneResult;
use crate::lanes::lane_numbers;
use crate::retained::Retained;
use crate::span::Extent;
use crate::{BadAccess, Cause, Grid, LaneMask, Lanes, Span, WARP_SIZE};

/// All the memory that one block can reach.
pub struct AddressSpaces<'a> {
    grid: &'a Grid<'a>,
    /// The grid's, a load nearer.
    memory: &'a MemoryTable,
    _shared: Storage,
    /// The host address of shared memory, after its first margin.
    shared_start: u64,
    stacks: Storage,
    parameters: Storage,
    /// How many stacks there are.
    threads: u32,
    remembered: Vec<Remembered>,
    retained: Retained,
    /// The ranges that are held for as long as the block lives.
    lasting: Vec<(Extent, Arc<Range>)>,
    are_spans_lent: bool,
    /// The sites that have remembered part of the heap since the block last freed something, as a list and as a set.
    heap_sites: (Vec<SiteId>, FixedBitSet),
    /// See [`crate::ThreadBlock::epoch`].
    pub epoch: u64,
    pub heap_epoch: u64,
    pub overruns: Vec<Overrun>,
}

/// An access beyond an allocation that has been let through, because the table gives allocations slack.
pub struct Overrun {
    pub site: SiteId,
    /// `None` if only the site is known.
    pub origin: Option<OriginId>,
    pub access: BadAccess,
}

/// The bytes on each side of shared memory that belong to nothing. Compiled code reads and rewrites them for idle lanes.
pub const SHARED_MARGIN: u32 = 4096;

/// What shared memory and stacks start with. As an integer or a float of any width it is far from zero.
pub const JUNK: u8 = 0x7f;
/// How much of a stack's dynamic part gets it. To fill a large one would commit memory that is never used.
const JUNK_IN_DYNAMIC_STACK: u32 = 1024;

/// Addresses that are known to be good for one site: `count` aligned ones from `first`, the site's size apart.
#[derive(Clone, Copy, Default)]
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
    fn of(Span { start, length, delta, thread_stride, .. }: Span, key: SiteKey) -> Self {
        let first = (start + u64::from(key.size() - 1)) & !u64::from(key.size() - 1);
        let count = (start + length).saturating_sub(first) >> key.size().trailing_zeros();
        Self { first, common_count: if thread_stride == 0 { count } else { 0 }, delta, count, thread_stride, key }
    }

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
        let margin = if grid.shared_bytes() == 0 { 0 } else { SHARED_MARGIN as usize };
        let mut shared = Storage::zeroed(grid.shared_bytes() as usize + 2 * margin, 1)?;
        let mut stacks = Storage::zeroed(stack_bytes * grid.threads_per_block() as usize, 1)?;
        // SAFETY: both are new, and nothing has their addresses yet.
        let (shared_bytes, all_stacks) = unsafe { (shared.bytes_mut(), stacks.bytes_mut()) };
        // A kernel with red zones is being checked, and its reads of unwritten bytes are reported.
        if grid.kernel.shared_padding == 0 {
            shared_bytes[margin..][..grid.shared_bytes() as usize].fill(JUNK);
        }
        let filled = stack_bytes.min((grid.kernel.local_bytes + JUNK_IN_DYNAMIC_STACK) as usize);
        all_stacks.chunks_exact_mut(stack_bytes.max(1)).for_each(|stack| stack[..filled].fill(JUNK));
        Some(Self {
            grid,
            memory: grid.memory,
            shared_start: shared.address() + margin as u64,
            _shared: shared,
            stacks,
            overruns: Vec::new(),
            parameters: Storage::copy_of(grid.parameters)?,
            threads: grid.threads_per_block(),
            remembered: Vec::new(),
            retained: Retained::default(),
            lasting: Vec::new(),
            are_spans_lent: false,
            heap_sites: Default::default(),
            epoch: 0,
            heap_epoch: 0,
        })
    }

    #[inline]
    pub fn reserve_sites(&mut self, count: u32) {
        if self.remembered.len() < count as usize {
            self.remembered.resize(count as usize, Remembered::default());
            self.heap_sites.1.grow(count as usize);
        }
    }

    #[inline]
    pub fn host_addresses(&self) -> [u64; 3] {
        [self.shared_start, self.stacks.address(), self.parameters.address()]
    }

    /// Whether a host address lies in the block's shared memory, which only this thread of the host touches.
    #[inline(always)]
    pub fn is_shared(&self, host_address: u64) -> bool {
        host_address.wrapping_sub(self.shared_start) < self.grid.shared_bytes().into()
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

    /// See [`crate::ThreadBlock::span`].
    #[inline(always)]
    pub fn span(&mut self, space: Space, address: u64, writes: bool) -> Option<Span> {
        let (span, is_writable) = match self.own_memory(space, address) {
            Some((_, span, is_writable)) => (Some(span).filter(|span| span.holds(address))?, is_writable),
            None => {
                let extent = self.known_extent(address).or_else(|| self.retain_around(address, false))?;
                (extent.span(), extent.is_writable)
            }
        };
        (is_writable || !writes).then_some(span)
    }

    /// See [`crate::ThreadBlock::lasting_span`].
    pub fn lasting_extent(&mut self, address: u64) -> Option<Extent> {
        if let Some(&(extent, _)) = self.lasting.iter().find(|(extent, _)| extent.holds(address)) {
            return Some(extent);
        }
        let range = self.find_range(address).filter(|range| range.kind() != Kind::Heap)?;
        let extent = Extent::of(&range, self.grid.device);
        self.lasting.push((extent, range));
        Some(extent)
    }

    /// See [`crate::ThreadBlock::lend_spans`].
    #[inline]
    pub fn lend_spans(&mut self, are_lent: bool) {
        self.limit_retained();
        self.are_spans_lent = are_lent;
    }

    /// Makes every site forget the heap, of which a block is about to be freed.
    #[inline]
    pub fn forget_heap(&mut self) {
        let (list, set) = &mut self.heap_sites;
        for site in list.drain(..) {
            self.remembered[site.index()] = Remembered::default();
            set.remove(site.index());
        }
        self.heap_epoch += 1;
    }

    /// Stops finding a block of the heap that has been freed. [`Self::forget_heap`] comes first.
    #[inline]
    pub fn release(&mut self, start: u64) {
        if !SmallBlock::could_be_at(start) {
            self.retained.release(start);
        }
    }

    /// Lets go of the bytes that an earlier instruction has released.
    #[inline]
    pub fn drop_released(&mut self) {
        self.retained.drop_released();
    }

    /// The allocation in global memory that holds an address. Its bytes stay alive for the rest of the instruction.
    #[inline]
    pub fn extent_at(&mut self, address: u64) -> Option<Extent> {
        self.known_extent(address).or_else(|| self.retain_around(address, true))
    }

    /// Reads global memory, at any alignment.
    pub fn read_global(&mut self, address: u64, bytes: &mut [u8]) -> Result<(), Cause> {
        let access = BadAccess { space: Space::Global, address, size: bytes.len() as u32, writes: false };
        let extent = self.extent_at(address).filter(|it| bytes.len() as u64 <= it.size - (address - it.start));
        let host = address.wrapping_add(extent.ok_or(Cause::IllegalAddress(access))?.delta);
        // SAFETY: the extent has that many bytes there, and they are alive. On races, see `Range`.
        unsafe { std::ptr::with_exposed_provenance::<u8>(host as usize).copy_to(bytes.as_mut_ptr(), bytes.len()) };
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
        let (mut host, mut has_missed, mut known) = (Lanes::default(), false, self.remembered[site.index()]);
        for lane in active.iter() {
            let address = addresses[lane];
            if !known.allows(address, request.key()) {
                // The site remembers only the first new range, since the lanes are likely to be in several.
                known = match has_missed.then(|| self.known_around(request, address)).flatten() {
                    Some(found) => found,
                    None => {
                        self.remember(site, request, address).map_err(|cause| Box::new((lane, *cause)))?;
                        self.remembered[site.index()]
                    }
                };
                has_missed = true;
            }
            host[lane] = known.host_address(address, first_thread + lane as u32);
        }
        Ok(host)
    }

    /// The good addresses around a legal access to global memory, if its extent is known.
    #[inline(always)]
    fn known_around(&self, request: Request, address: u64) -> Option<Remembered> {
        let extent = self.known_extent(address).filter(|_| matches!(request.space, Space::Generic | Space::Global))?;
        let known = Remembered::of(extent.span(), request.key());
        (known.covers(address, request.size) && (extent.is_writable || !request.writes)).then_some(known)
    }

    /// The allocation that holds an address, if one step finds it.
    #[inline(always)]
    fn known_extent(&self, address: u64) -> Option<Extent> {
        if !SmallBlock::could_be_at(address) {
            return self.retained.recall(address);
        }
        self.memory.small_block_at(address).filter(|block| block.device == self.grid.device).map(Extent::of_block)
    }

    /// Finds any allocation, and holds on to it. If too many are held, it finds a new one only if it `must`.
    #[inline(never)]
    fn retain_around(&mut self, address: u64, must: bool) -> Option<Extent> {
        if let Some(extent) = self.retained.find(address) {
            return Some(extent);
        }
        let range = self.find_range(address).filter(|_| must || !self.retained.is_full())?;
        Some(self.retain(range))
    }

    fn retain(&mut self, range: Arc<Range>) -> Extent {
        let extent = Extent::of(&range, self.grid.device);
        // The table keeps the bytes of small blocks alive.
        if !SmallBlock::could_be_at(extent.start) {
            self.retained.add(extent, range);
        }
        extent
    }

    #[inline]
    fn limit_retained(&mut self) {
        self.drop_released();
        if self.retained.is_full() && !self.are_spans_lent {
            self.forget_heap();
            self.remembered.fill(Remembered::default());
            self.retained.release_all();
            self.epoch += 1;
        }
    }

    #[inline(never)]
    fn remember(&mut self, site: SiteId, request: Request, address: u64) -> Result<(), Box<Cause>> {
        assert!(request.size.is_power_of_two(), "an access has {} bytes", request.size);
        // Most accesses need none of the allowances of `look_up`.
        let span = self.span(request.space, address, request.writes);
        let span = span.filter(|span| !request.is_atomic || span.thread_stride == 0);
        let (known, is_heap) = match span.map(|span| (Remembered::of(span, request.key()), span.is_heap)) {
            Some((known, is_heap)) if known.covers(address, request.size) => (known, is_heap),
            _ => self.look_up_with_allowances(site, request, address)?,
        };
        self.remembered[site.index()] = known;
        if is_heap && !self.heap_sites.1.put(site.index()) {
            self.heap_sites.0.push(site);
        }
        Ok(())
    }

    /// What the site is to remember, and whether that is part of the heap.
    #[inline(never)]
    fn look_up_with_allowances(
        &mut self,
        site: SiteId,
        request: Request,
        address: u64,
    ) -> Result<(Remembered, bool), Box<Cause>> {
        let found = self.look_up(address, request).or_else(|cause| self.look_in_slack(site, request, cause))?;
        if let Some(range) = found.unretained {
            self.retain(range);
        }
        Ok((found.known, found.is_heap))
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
        Ok(Found { known, is_heap: range.kind() == Kind::Heap, unretained: Some(range) })
    }

    /// The state space that an address is in, all of that space, and whether it is writable. `None` for global memory.
    #[inline(always)]
    fn own_memory(&self, space: Space, address: u64) -> Option<(Space, Span, bool)> {
        let (space, start) = match (space, window::holding(address)) {
            (Space::Generic, ..window::SHARED) => return None,
            (Space::Generic, window::SHARED) => (Space::Shared, window::SHARED),
            (Space::Generic, window::LOCAL) => (Space::Local, window::LOCAL),
            (Space::Generic, window::PARAM) => (Space::Param, window::PARAM),
            _ => (space, 0),
        };
        let (length, host_start, thread_stride) = match space {
            Space::Shared => (self.grid.shared_bytes().into(), self.shared_start, 0),
            Space::Local => (self.grid.stack_bytes().into(), self.stacks.address(), self.grid.stack_bytes()),
            Space::Param => (self.grid.parameters.len() as u64, self.parameters.address(), 0),
            Space::Generic | Space::Global => return None,
        };
        let delta = host_start.wrapping_sub(start);
        Some((space, Span { start, length, delta, thread_stride, is_heap: false }, space != Space::Param))
    }

    fn look_up(&self, address: u64, request: Request) -> Result<Found, Cause> {
        let Request { space, size, writes, reads_word, is_atomic, is_widened } = request;
        assert!(size.is_power_of_two(), "an access has {size} bytes");
        let (mut access, mut unretained) = (BadAccess { space, address, size, writes }, None);
        let (span, is_writable) = match self.own_memory(space, address) {
            Some((space, span, is_writable)) => {
                (access.space, access.address) = (space, address - span.start);
                (span, is_writable)
            }
            None => {
                let extent = match self.known_extent(address).or_else(|| self.retained.search(address)) {
                    Some(extent) => extent,
                    None => {
                        let range = self.find_range(address).ok_or(Cause::IllegalAddress(access))?;
                        Extent::of(unretained.insert(range), self.grid.device)
                    }
                };
                let Extent { start, size: bytes, kind, is_writable, .. } = extent;
                let length = match kind {
                    // The word around an atomic on a byte is in that byte's page, whoever owns the rest of it.
                    _ if is_widened && size == 4 => (start + bytes).next_multiple_of(4) - start,
                    // Unoptimised code can hide that an atomic has been widened.
                    Kind::Heap if size == 4 => bytes.next_multiple_of(4),
                    Kind::Heap | Kind::Registered | Kind::Pageable => bytes,
                    _ if reads_word => bytes.next_multiple_of(8),
                    _ => bytes,
                };
                (Span { length, ..extent.span() }, is_writable)
            }
        };
        let known = Remembered::of(span, request.key());
        match () {
            _ if span.holds(address) && address.trailing_zeros() < size.trailing_zeros() => {
                Err(Cause::MisalignedAddress(access))
            }
            _ if !known.covers(address, size) => Err(Cause::IllegalAddress(access)),
            _ if is_atomic && access.space == Space::Local => Err(Cause::LocalAtomic(access)),
            _ if writes && !is_writable => Err(Cause::ReadOnly(access)),
            _ => Ok(Found { known, is_heap: span.is_heap, unretained }),
        }
    }
}

//! Copies and fills. A linear one is a single row of a single slice.
//!
//! Where a call takes an optional stream, `None` is its synchronous form, which uses the default stream. The host
//! waits where it would wait for a GPU, and where it does, it moves the bytes itself.

use std::ffi::{c_int, c_uint};
use std::sync::Arc;

use ptxkit_cuda_abi::{Address, Copy2dSide, Copy3d, Copy3dSide, Error, Result, memory_type, require};
use ptxkit_memory::{Kind, Range};
use ptxkit_schedule::Usage;

use crate::device::LONGEST_PITCH;
use crate::trail::Announced;
use crate::{Driver, Handle, NodeKind, Stream};

/// Up to this much ordinary host memory is set aside for an asynchronous upload, so that the call need not wait.
const MOST_STAGED: usize = 64 << 10;

/// `CUDA_MEMSET_NODE_PARAMS`: rows of `count` elements, each set to the low bytes of `value`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Fill {
    pub to: Address,
    pub pitch: usize,
    pub value: c_uint,
    pub element_size: c_uint,
    pub count: usize,
    pub height: usize,
}

/// A copy in a graph. The program has vouched for its host memory, for whenever it runs.
pub struct Transfer {
    copy: Copy3d,
    /// For each end that is not ordinary host memory, the start of its range.
    ranges: [Option<Address>; 2],
    /// For each end that is not on the host, its device.
    devices: [Option<c_int>; 2],
}

/// One end of a transfer, checked against the memory table.
struct Region {
    start: Address,
    pitch: usize,
    rows_per_slice: usize,
    /// Keeps the bytes alive. `None` for ordinary host memory, which the program vouches for.
    range: Option<Arc<Range>>,
    /// The further mappings that it runs through, in order.
    following: Vec<Arc<Range>>,
}

/// Bytes of one row that lie in one range at each end.
struct Piece {
    to: Address,
    /// `None` for a fill.
    from: Option<Address>,
    size: usize,
}

impl Driver {
    /// # Safety
    /// Whatever ordinary host memory the copy names is valid, and nothing else uses it during the call. If the stream
    /// is being captured, that goes for each launch of the graph.
    pub unsafe fn copy(&self, copy: &Copy3d, stream: Option<Handle<Stream>>) -> Result<()> {
        // SAFETY: the contract above.
        let Some(target) = self.unless_captured(stream, || unsafe { self.copy_operation(copy) })? else {
            return Ok(());
        };
        let (is_async, size @ [width, height, depth]) = (stream.is_some(), size_of_copy(copy));
        let Some((from, to)) = self.ends(copy)? else { return Ok(()) };
        let is_small = height == 1 && depth == 1 && width <= MOST_STAGED && to.following.is_empty();
        if let (None, Some(range), true) = (&from.range, &to.range, is_async && is_small) {
            // SAFETY: the contract above.
            let staged = unsafe { std::slice::from_raw_parts(from.on_host(from.start), width) }.to_vec();
            let (range, work) = (Arc::clone(range), target.announce());
            let upload = move |_: &_| {
                to.note_usage(&work, Usage::Write, size);
                range.write(to.start - range.start(), &staged);
                to.note_written(&work, None, size);
            };
            return target.submit(None, upload).map(drop);
        }
        let must_wait = from.needs_waiting_for(is_async) || to.needs_waiting_for(is_async);
        // A GPU's asynchronous upload may return once it has set the bytes aside, so that wait promises nothing.
        let is_upload = to.range.as_ref().is_some_and(|range| !range.kind().is_visible_to_host());
        let is_done_on_return = must_wait && !(is_async && is_upload);
        let is_between_contexts = !is_async && self.show_other_contexts_work([&from, &to], &target);
        let work = target.announce();
        // SAFETY: the caller vouches for an end that is in no range, and then waits.
        run(&target, is_async, must_wait, move || unsafe { to.copy_from(&from, size, &work) })?;
        if is_done_on_return || is_between_contexts {
            target.show_work_to_host();
        }
        Ok(())
    }

    pub fn fill(&self, fill: Fill, stream: Option<Handle<Stream>>) -> Result<()> {
        let Some(target) = self.unless_captured(stream, || self.fill_operation(fill))? else { return Ok(()) };
        let Some(to) = self.destination(fill)? else { return Ok(()) };
        let (must_wait, work) = (to.needs_waiting_for(stream.is_some()), target.announce());
        run(&target, stream.is_some(), must_wait, move || to.fill(fill, &work))?;
        if must_wait {
            target.show_work_to_host();
        }
        Ok(())
    }

    /// # Safety
    /// Whatever ordinary host memory the copy names is valid, and nothing else uses it, whenever the operation runs.
    pub unsafe fn copy_operation(&self, copy: &Copy3d) -> Result<NodeKind> {
        let ranges = self.ends(copy)?.map_or([None; 2], |(from, to)| [from.range_start(), to.range_start()]);
        let on_device =
            |start: Option<_>| self.allocation_at(start?).filter(|it| it.memory_type == memory_type::DEVICE);
        let devices = ranges.map(|start| Some(on_device(start)?.device));
        Ok(NodeKind::Copy(Arc::new(Transfer { copy: *copy, ranges, devices })))
    }

    pub fn fill_operation(&self, fill: Fill) -> Result<NodeKind> {
        self.destination(fill).map(|_| NodeKind::Fill(fill))
    }

    /// The ends are checked again, since they may have been freed.
    pub(crate) fn submit_copy(&self, Transfer { copy, ranges, .. }: &Transfer, stream: &Stream) -> Result<()> {
        let (Some((from, to)), size) = (self.ends(copy)?, size_of_copy(copy)) else { return Ok(()) };
        require([from.range_start(), to.range_start()] == *ranges)?;
        let work = stream.announce();
        // SAFETY: the contract of `copy_operation`, which alone makes a transfer.
        stream.submit(None, move |_| unsafe { to.copy_from(&from, size, &work) }).map(drop)
    }

    pub(crate) fn submit_fill(&self, fill: Fill, stream: &Stream) -> Result<()> {
        let Some(to) = self.destination(fill)? else { return Ok(()) };
        let work = stream.announce();
        stream.submit(None, move |_| to.fill(fill, &work)).map(drop)
    }

    /// On a GPU, a synchronous copy takes its turn in each device whose memory it touches. Tells the tool so, and says
    /// whether there is another.
    fn show_other_contexts_work(&self, ends: [&Region; 2], target: &Stream) -> bool {
        let Some(mut others) = self.tool.map(|_| self.contexts.all()) else { return false };
        let ranges = || ends.iter().filter_map(|end| end.range.as_ref()).filter(|it| !it.kind().is_visible_to_host());
        others.retain(|other| other.owner != target.context.owner && ranges().any(|it| it.owner() == other.owner));
        others.iter().for_each(|other| other.show_work_to_host());
        !others.is_empty()
    }

    /// The stream in which to do the work, or `None` if it has gone into a graph.
    fn unless_captured(
        &self,
        stream: Option<Handle<Stream>>,
        operation: impl FnOnce() -> Result<NodeKind>,
    ) -> Result<Option<Stream>> {
        match stream {
            Some(stream) if self.capture(stream, operation)? => Ok(None),
            _ => self.stream(stream.unwrap_or(Handle::NULL)).map(Some),
        }
    }

    /// `None` if there is nothing to copy.
    fn ends(&self, copy: &Copy3d) -> Result<Option<(Region, Region)>> {
        let size = size_of_copy(copy);
        if size.contains(&0) {
            Ok(None)
        } else {
            Ok(Some((self.region(&copy.from, size, false)?, self.region(&copy.to, size, true)?)))
        }
    }

    /// `None` if there is nothing to fill.
    fn destination(&self, Fill { to, pitch, element_size, count, height, .. }: Fill) -> Result<Option<Region>> {
        require(matches!(element_size, 1 | 2 | 4))?;
        if count == 0 || height == 0 {
            return Ok(None);
        }
        let (element_size, pitch) = (element_size as usize, if height == 1 { 0 } else { pitch });
        require((to as usize | pitch).is_multiple_of(element_size))?;
        let side = Copy2dSide::new(memory_type::DEVICE, to, pitch).into();
        self.region(&side, [count.saturating_mul(element_size), height, 1], true).map(Some)
    }

    /// An end must lie wholly within one range or adjacent mappings, or, unless it is said to be on the device, wholly
    /// outside all. Some device must have the right to each mapping.
    fn region(&self, side: &Copy3dSide, size @ [width, height, depth]: [usize; 3], writes: bool) -> Result<Region> {
        match side.memory_type {
            memory_type::HOST | memory_type::DEVICE | memory_type::UNIFIED => require(side.base() != 0)?,
            memory_type::ARRAY => return self.region(&self.array_side(side, size)?, size, writes),
            _ => return Err(Error::INVALID_VALUE),
        }
        let is_one_slice = depth == 1 && side.z == 0;
        let is_one_row = is_one_slice && height == 1 && side.y == 0;
        require(side.level == 0 && (is_one_slice || side.y.saturating_add(height) <= side.height))?;
        require(is_one_row || (side.x.saturating_add(width)..=LONGEST_PITCH).contains(&side.pitch))?;
        let address_of = |column: usize, row: usize, slice: usize| {
            let row = side.z.checked_add(slice)?.checked_mul(side.height)?.checked_add(side.y)?.checked_add(row)?;
            side.base().checked_add(row.checked_mul(side.pitch)?.checked_add(side.x)?.checked_add(column)? as u64)
        };
        let (start, last) =
            address_of(0, 0, 0).zip(address_of(width - 1, height - 1, depth - 1)).ok_or(Error::INVALID_VALUE)?;
        let (mut range, mut following) = (self.memory.last_from(last).filter(|range| range.end() > start), Vec::new());
        while let Some(earlier) = range.as_ref().filter(|it| it.start() > start).and_then(|it| self.mapping_before(it))
        {
            following.extend(range.replace(earlier));
        }
        following.reverse();
        let is_good = match &range {
            // The heap is for kernels alone.
            Some(range) => {
                range.kind() != Kind::Heap && range.start() <= start && last < following.last().unwrap_or(range).end()
            }
            None => {
                side.memory_type != memory_type::DEVICE
                    && !self.memory.is_stale(start)
                    && !self.tool.is_some_and(|it| it.is_reserved(start))
            }
        };
        self.tool.filter(|_| !is_good).inspect(|tool| tool.host_overran(start, last - start + 1));
        require(is_good && range.iter().chain(&following).all(|range| range.entitled(writes) != 0))?;
        Ok(Region { start, pitch: side.pitch, rows_per_slice: side.height, range, following })
    }

    /// The mapping that ends where this one starts.
    fn mapping_before(&self, range: &Range) -> Option<Arc<Range>> {
        self.memory.find(range.start() - 1).filter(|earlier| [earlier.kind(), range.kind()] == [Kind::Mapped; 2])
    }
}

impl Transfer {
    pub fn parameters(&self) -> Copy3d {
        self.copy
    }

    pub(crate) fn is_one_row(&self) -> bool {
        matches!(size_of_copy(&self.copy), [width, 1, 1] if width > 0)
    }

    /// Whether an instantiated graph can take the change.
    pub(crate) fn may_become(&self, new: &Self) -> bool {
        self.devices == new.devices
    }
}

impl Fill {
    /// Whether an instantiated graph can take the change: one of several rows must keep its shape.
    pub(crate) fn may_become(&self, new: &Self) -> bool {
        let shape = |fill: &Self| (fill.height > 1).then_some((fill.pitch, fill.element_size, fill.count, fill.height));
        shape(self) == shape(new)
    }
}

impl Region {
    fn on_host(&self, address: Address) -> *mut u8 {
        let on_host = self.range_at(address).map_or(address, |range| address - range.start() + range.host_start());
        std::ptr::with_exposed_provenance_mut(on_host as usize)
    }

    fn range_at(&self, address: Address) -> Option<&Arc<Range>> {
        let passed = self.following.partition_point(|range| range.start() <= address);
        self.following[..passed].last().or(self.range.as_ref())
    }

    fn address_of(&self, row: usize, slice: usize) -> Address {
        self.start + ((slice * self.rows_per_slice + row) * self.pitch) as Address
    }

    /// Visits each row of this end, in as many pieces as the ranges of it and of any source call for.
    fn for_each_piece(&self, from: Option<&Self>, [width, height, depth]: [usize; 3], mut visit: impl FnMut(Piece)) {
        let room = |end: &Self, address| end.range_at(address).map_or(width, |range| (range.end() - address) as usize);
        for (row, slice) in rows(height, depth) {
            let mut done = 0;
            while done < width {
                let place = |end: &Self| end.address_of(row, slice) + done as Address;
                let size =
                    from.into_iter().chain([self]).map(|end| room(end, place(end))).fold(width - done, usize::min);
                visit(Piece { to: place(self), from: from.map(place), size });
                done += size;
            }
        }
    }

    /// Tells the tool, if there is one, that `work` reads or writes this end.
    fn note_usage(&self, work: &Option<Announced>, usage: Usage, size: [usize; 3]) {
        let Some(work) = work.as_ref().filter(|_| self.range.is_some()) else { return };
        self.for_each_piece(None, size, |piece| work.uses(usage, piece.to, piece.size));
    }

    /// Tells the tool, if there is one, of the bytes that `work` has written.
    fn note_written(&self, work: &Option<Announced>, from: Option<&Self>, size: [usize; 3]) {
        let Some(Announced { tool, .. }) = work.as_ref().filter(|_| self.range.is_some()) else { return };
        self.for_each_piece(from, size, |piece| tool.host_wrote(piece.to, piece.from, piece.size));
    }

    /// # Safety
    /// Both were checked for this size, and one that is in no range is valid host memory.
    unsafe fn copy_from(&self, source: &Self, size: [usize; 3], work: &Option<Announced>) {
        self.note_usage(work, Usage::Write, size);
        self.for_each_piece(Some(source), size, |Piece { to, from, size }| {
            // SAFETY: the contract above.
            from.into_iter().for_each(|from| unsafe { self.on_host(to).copy_from(source.on_host(from), size) });
        });
        source.note_usage(work, Usage::Read, size);
        self.note_written(work, Some(source), size);
    }

    /// This is the destination that was checked for `fill`.
    fn fill(&self, Fill { value, element_size, count, height, .. }: Fill, work: &Option<Announced>) {
        let size = [count * element_size as usize, height, 1];
        self.note_usage(work, Usage::Write, size);
        self.for_each_piece(None, size, |piece| {
            let (start, count) = (self.on_host(piece.to), piece.size / element_size as usize);
            // SAFETY: the piece is aligned, and within a range that `self` keeps alive.
            unsafe {
                match element_size {
                    1 => start.write_bytes(value as u8, count),
                    2 => (0..count).for_each(|index| start.cast::<u16>().add(index).write(value as u16)),
                    _ => (0..count).for_each(|index| start.cast::<u32>().add(index).write(value)),
                }
            }
        });
        self.note_written(work, None, size);
    }

    fn range_start(&self) -> Option<Address> {
        self.range.as_ref().map(|range| range.start())
    }

    /// Whether the program may touch these bytes as soon as the call returns.
    fn needs_waiting_for(&self, is_async: bool) -> bool {
        self.range.as_ref().is_none_or(|range| !is_async && range.kind().is_visible_to_host())
    }
}

/// Each row of a transfer, with its slice.
fn rows(height: usize, depth: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..depth).flat_map(move |slice| (0..height).map(move |row| (row, slice)))
}

fn size_of_copy(copy: &Copy3d) -> [usize; 3] {
    [copy.width, copy.height, copy.depth]
}

fn run(stream: &Stream, is_async: bool, must_wait: bool, transfer: impl FnOnce() + Send + 'static) -> Result<()> {
    let predecessors = stream.predecessors();
    if must_wait || (!is_async && predecessors.is_empty()) {
        stream.context.wait_for(&predecessors).map(|()| transfer())
    } else {
        stream.submit(None, |_| transfer()).map(drop)
    }
}

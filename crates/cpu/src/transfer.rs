//! Copies and fills. A linear one is a single row.
//!
//! Where a call takes an optional stream, `None` is its synchronous form, which uses the default stream. The host
//! waits where it would wait for a GPU, and where it does, it moves the bytes itself.

use std::ffi::c_uint;
use std::sync::Arc;

use ptxkit_cuapi::abi::{Address, Copy2d, Copy2dSide, memory_type};
use ptxkit_cuapi::{Error, Result, require};
use ptxkit_memory::Range;

use crate::allocation::is_visible_to_host;
use crate::device::LONGEST_PITCH;
use crate::{Driver, Handle, Stream};

/// Up to this much ordinary host memory is set aside for an asynchronous upload, so that the call need not wait.
const MOST_STAGED: usize = 64 << 10;

/// Rows of `count` elements, each set to `element`.
#[derive(Clone, Copy)]
pub struct Fill<T> {
    pub to: Address,
    pub pitch: usize,
    pub element: T,
    pub count: usize,
    pub height: usize,
}

/// `CUDA_MEMCPY3D`.
#[repr(C)]
pub struct Copy3d {
    from: Copy3dSide,
    to: Copy3dSide,
    width: usize,
    height: usize,
    depth: usize,
}

#[repr(C)]
struct Copy3dSide {
    x: usize,
    y: usize,
    z: usize,
    level: usize,
    memory_type: c_uint,
    host: Address,
    device: Address,
    array: usize,
    reserved: usize,
    pitch: usize,
    /// The rows from one slice to the next.
    height: usize,
}

/// One end of a transfer, checked against the memory table.
struct Rows {
    start: Address,
    pitch: usize,
    /// Keeps the bytes alive. `None` for ordinary host memory, which is good only until the call returns.
    range: Option<Arc<Range>>,
}

impl Driver {
    /// # Safety
    /// Whatever ordinary host memory the copy names is valid, and nothing else uses it during the call.
    pub unsafe fn copy(&self, copy: &Copy2d, stream: Option<Handle<Stream>>) -> Result<()> {
        let is_async = stream.is_some();
        let stream = self.stream(stream.unwrap_or(Handle::NULL))?;
        let Copy2d { width, height, .. } = *copy;
        if width == 0 || height == 0 {
            return Ok(());
        }
        let (from, to) = (self.rows(&copy.from, width, height)?, self.rows(&copy.to, width, height)?);
        if let (None, Some(range), true) = (&from.range, &to.range, is_async && height == 1 && width <= MOST_STAGED) {
            // SAFETY: the contract above.
            let staged = unsafe { std::slice::from_raw_parts(from.row(0), width) }.to_vec();
            let range = Arc::clone(range);
            return stream.submit(None, move |_| range.write(to.start - range.start(), &staged)).map(drop);
        }
        let must_wait = from.needs_waiting_for(is_async) || to.needs_waiting_for(is_async);
        run(&stream, is_async, must_wait, move || {
            // SAFETY: each end is within a range that it keeps alive, or else the caller vouches for it and waits.
            (0..height).for_each(|row| unsafe { to.row(row).copy_from(from.row(row), width) });
        })
    }

    /// # Safety
    /// As for [`Self::copy`].
    pub unsafe fn copy_slices(&self, copy: &Copy3d) -> Result<()> {
        let Copy3d { ref from, ref to, width, height, depth } = *copy;
        self.current()?;
        if width == 0 || height == 0 || depth == 0 {
            return Ok(());
        }
        for side in [from, to] {
            let is_one_slice = depth == 1 && side.z == 0;
            require(side.level == 0 && (is_one_slice || side.y.saturating_add(height) <= side.height))?;
            // Nothing is copied unless all can be.
            self.rows(&side.slice(depth - 1), width, height)?;
        }
        (0..depth).try_for_each(|index| {
            // SAFETY: the contract above.
            unsafe { self.copy(&Copy2d { from: from.slice(index), to: to.slice(index), width, height }, None) }
        })
    }

    pub fn fill<T: Copy + Send + 'static>(&self, fill: Fill<T>, stream: Option<Handle<Stream>>) -> Result<()> {
        let is_async = stream.is_some();
        let stream = self.stream(stream.unwrap_or(Handle::NULL))?;
        let Fill { to, pitch, element, count, height } = fill;
        if count == 0 || height == 0 {
            return Ok(());
        }
        require((to as usize | pitch).is_multiple_of(align_of::<T>()))?;
        let side = Copy2dSide::new(memory_type::DEVICE, to, pitch);
        let to = self.rows(&side, count.saturating_mul(size_of::<T>()), height)?;
        run(&stream, is_async, to.needs_waiting_for(is_async), move || {
            for row in (0..height).map(|row| to.row(row).cast::<T>()) {
                // SAFETY: the row is aligned, and within a range that `to` keeps alive.
                (0..count).for_each(|index| unsafe { row.add(index).write(element) });
            }
        })
    }

    /// An end must lie wholly within one range, or, unless it is said to be on the device, wholly outside all.
    fn rows(&self, side: &Copy2dSide, width: usize, height: usize) -> Result<Rows> {
        let base = match side.memory_type {
            memory_type::HOST => side.host,
            memory_type::DEVICE | memory_type::UNIFIED => side.device,
            memory_type::ARRAY => return Err(Error::NOT_SUPPORTED),
            _ => return Err(Error::INVALID_VALUE),
        };
        let is_one_row = height == 1 && side.y == 0;
        require(base != 0 && (is_one_row || (side.x.saturating_add(width)..=LONGEST_PITCH).contains(&side.pitch)))?;
        let address_of = |row: usize, column: usize| {
            let offset = side.y.checked_add(row)?.checked_mul(side.pitch)?.checked_add(side.x)?.checked_add(column)?;
            base.checked_add(offset as u64)
        };
        let (start, last) = address_of(0, 0).zip(address_of(height - 1, width - 1)).ok_or(Error::INVALID_VALUE)?;
        let range = self.memory.last_from(last).filter(|range| range.end() > start);
        require(match &range {
            Some(range) => range.start() <= start && last < range.end(),
            None => side.memory_type != memory_type::DEVICE,
        })?;
        Ok(Rows { start, pitch: side.pitch, range })
    }
}

impl Copy3dSide {
    fn slice(&self, index: usize) -> Copy2dSide {
        let Self { x, y, z, memory_type, host, device, array, pitch, height, .. } = *self;
        let y = z.saturating_add(index).saturating_mul(height).saturating_add(y);
        Copy2dSide { x, y, memory_type, host, device, array, pitch }
    }
}

impl Rows {
    fn row(&self, index: usize) -> *mut u8 {
        std::ptr::with_exposed_provenance_mut(self.start as usize + index * self.pitch)
    }

    /// Whether the program may touch these bytes as soon as the call returns.
    fn needs_waiting_for(&self, is_async: bool) -> bool {
        self.range.as_ref().is_none_or(|range| !is_async && is_visible_to_host(range))
    }
}

fn run(stream: &Stream, is_async: bool, must_wait: bool, transfer: impl FnOnce() + Send + 'static) -> Result<()> {
    let predecessors = stream.predecessors();
    if must_wait || (!is_async && predecessors.is_empty()) {
        stream.context.wait_for(&predecessors).map(|()| transfer())
    } else {
        stream.submit(None, |_| transfer()).map(drop)
    }
}

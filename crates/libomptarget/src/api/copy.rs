//! The routines that copy and fill memory, at once or as a task.

use std::ffi::c_int;

use anyhow::{Context, Result, ensure};
use ptxkit_cuapi::abi::{Address, Direction};

use super::{FAILED, open, or_die, routine};
use crate::libomp::{self, Dependence};
use crate::section::{Axis, offsets};
use crate::transfer;

/// Runs of `width` bytes, laid out on each side by its own axes.
struct Transfer {
    to: Side,
    from: Side,
    width: u64,
}

struct Side {
    device: c_int,
    start: Address,
    axes: Vec<Axis>,
}

/// The arguments that describe one array of `omp_target_memcpy_rect`.
struct Array {
    start: Address,
    offsets: *const u64,
    dimensions: *const u64,
    device: c_int,
}

impl Transfer {
    fn linear(sides: [(Address, u64, c_int); 2], width: u64) -> Result<Self> {
        ensure!(width == 0 || sides.iter().all(|&(base, ..)| base != 0), "a pointer is null");
        let [to, from] =
            sides.map(|(base, offset, device)| Side { device, start: base.wrapping_add(offset), axes: Vec::new() });
        Ok(Self { to, from, width })
    }

    /// # Safety
    /// Each list is null or has `rank` elements.
    unsafe fn rectangular(to: Array, from: Array, element: u64, rank: c_int, volume: *const u64) -> Result<Self> {
        ensure!(to.start != 0 && from.start != 0, "a pointer is null");
        ensure!(rank > 0, "the number of dimensions is {rank}");
        let list = |first: *const u64| {
            // SAFETY: the contract above.
            (!first.is_null())
                .then(|| unsafe { std::slice::from_raw_parts(first, rank as usize) })
                .context("a list is null")
        };
        let volume = list(volume)?;
        let side = |array: Array| {
            let (offsets, dimensions) = (list(array.offsets)?, list(array.dimensions)?);
            let (mut start, mut stride, mut axes) = (array.start, element, Vec::new());
            for (index, &count) in volume.iter().enumerate().rev() {
                let (offset, length) = (offsets[index], dimensions[index]);
                // The outermost length plays no part in an address, and programs are careless about it.
                ensure!(index == 0 || offset.saturating_add(count) <= length, "the volume overruns dimension {index}");
                start = start.wrapping_add(offset.wrapping_mul(stride));
                axes.insert(0, Axis { count, stride });
                stride = stride.checked_mul(length).context("the array's size overflows")?;
            }
            Ok(Side { device: array.device, start, axes })
        };
        let mut copy = Self { to: side(to)?, from: side(from)?, width: element };
        while let (Some(&to), Some(&from)) = (copy.to.axes.last(), copy.from.axes.last())
            && [to.stride, from.stride] == [copy.width; 2]
        {
            copy.width = copy.width.wrapping_mul(to.count);
            copy.to.axes.pop();
            copy.from.axes.pop();
        }
        Ok(copy)
    }

    /// # Safety
    /// The host memory that the copy names is valid.
    unsafe fn run(self) -> Result<()> {
        let size = self.width as usize;
        let is_from_host = open(self.from.device)?.is_none();
        let (session, direction) = match open(self.to.device)? {
            Some(session) => {
                (Some(session), if is_from_host { Direction::HostToDevice } else { Direction::DeviceToDevice })
            }
            None => (open(self.from.device)?, Direction::DeviceToHost),
        };
        let starts = |side: Side| offsets(side.axes).map(move |offset| side.start.wrapping_add(offset));
        for (to, from) in starts(self.to).zip(starts(self.from)).take_while(|_| size > 0) {
            let Some(session) = &session else {
                // SAFETY: the contract above.
                unsafe { on_host(to).copy_from(on_host(from), size) };
                continue;
            };
            if direction != Direction::DeviceToDevice {
                let (host, device) = if is_from_host { (from, to) } else { (to, from) };
                transfer::announce_named(
                    session,
                    "unknown",
                    &(host..host.saturating_add(self.width)),
                    device,
                    direction,
                );
            }
            // SAFETY: the contract above.
            unsafe { session.copy(to, from, size, direction) }
                .with_context(|| format!("cannot copy {size} bytes from {from:#x} to {to:#x}"))?;
        }
        Ok(())
    }
}

/// # Safety
/// The bytes are valid, if they are the host's.
unsafe fn fill(start: Address, byte: u8, size: usize, device: c_int) -> Result<()> {
    // SAFETY: the contract above.
    unsafe {
        match open(device)? {
            _ if start == 0 || size == 0 => {}
            None => on_host(start).write_bytes(byte, size),
            Some(session) => session.driver.fill(start, byte, size, None).and_then(|()| session.settle())?,
        }
    }
    Ok(())
}

fn on_host(address: Address) -> *mut u8 {
    std::ptr::with_exposed_provenance_mut(address as usize)
}

/// Makes a task of `work`. By the time that it fails, nobody is left to tell.
///
/// # Safety
/// `objects` has `count` initialised elements.
unsafe fn defer(
    name: &'static str,
    count: c_int,
    objects: *const *const Dependence,
    work: impl FnOnce() -> Result<()> + Send + 'static,
) -> Result<()> {
    ensure!(count == 0 || (count > 0 && !objects.is_null()), "the list of dependences is not valid");
    // SAFETY: the contract above.
    unsafe {
        let objects = if count == 0 { &[] } else { std::slice::from_raw_parts(objects, count as usize) };
        libomp::spawn(objects, move || or_die(work().context(name)))
    }
}

/// # Safety
/// The arguments are valid as OpenMP defines the routine, here and in the rest of this module.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn omp_target_memcpy(
    to: Address,
    from: Address,
    size: u64,
    to_offset: u64,
    from_offset: u64,
    to_device: c_int,
    from_device: c_int,
) -> c_int {
    let copy = Transfer::linear([(to, to_offset, to_device), (from, from_offset, from_device)], size);
    // SAFETY: the contract above.
    routine("omp_target_memcpy", FAILED, || unsafe { copy?.run() }.map(|()| 0))
}

/// # Safety
/// As for [`omp_target_memcpy`].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn omp_target_memcpy_async(
    to: Address,
    from: Address,
    size: u64,
    to_offset: u64,
    from_offset: u64,
    to_device: c_int,
    from_device: c_int,
    count: c_int,
    objects: *const *const Dependence,
) -> c_int {
    const NAME: &str = "omp_target_memcpy_async";
    routine(NAME, FAILED, || {
        let copy = Transfer::linear([(to, to_offset, to_device), (from, from_offset, from_device)], size)?;
        // SAFETY: the contract above.
        unsafe { defer(NAME, count, objects, || copy.run()) }.map(|()| 0)
    })
}

/// # Safety
/// As for [`omp_target_memcpy`].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn omp_target_memcpy_rect(
    to: Address,
    from: Address,
    element: u64,
    rank: c_int,
    volume: *const u64,
    to_offsets: *const u64,
    from_offsets: *const u64,
    to_dimensions: *const u64,
    from_dimensions: *const u64,
    to_device: c_int,
    from_device: c_int,
) -> c_int {
    if to == 0 && from == 0 {
        // The caller asks how many dimensions there may be.
        return c_int::MAX;
    }
    let to = Array { start: to, offsets: to_offsets, dimensions: to_dimensions, device: to_device };
    let from = Array { start: from, offsets: from_offsets, dimensions: from_dimensions, device: from_device };
    routine("omp_target_memcpy_rect", FAILED, || {
        // SAFETY: the contract above.
        unsafe { Transfer::rectangular(to, from, element, rank, volume)?.run() }.map(|()| 0)
    })
}

/// # Safety
/// As for [`omp_target_memcpy`].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn omp_target_memcpy_rect_async(
    to: Address,
    from: Address,
    element: u64,
    rank: c_int,
    volume: *const u64,
    to_offsets: *const u64,
    from_offsets: *const u64,
    to_dimensions: *const u64,
    from_dimensions: *const u64,
    to_device: c_int,
    from_device: c_int,
    count: c_int,
    objects: *const *const Dependence,
) -> c_int {
    const NAME: &str = "omp_target_memcpy_rect_async";
    if to == 0 && from == 0 {
        return c_int::MAX;
    }
    let to = Array { start: to, offsets: to_offsets, dimensions: to_dimensions, device: to_device };
    let from = Array { start: from, offsets: from_offsets, dimensions: from_dimensions, device: from_device };
    // SAFETY: the contract above.
    routine(NAME, FAILED, || unsafe {
        let copy = Transfer::rectangular(to, from, element, rank, volume)?;
        defer(NAME, count, objects, || copy.run()).map(|()| 0)
    })
}

/// # Safety
/// As for [`omp_target_memcpy`].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn omp_target_memset(start: Address, byte: c_int, size: usize, device: c_int) -> Address {
    // SAFETY: the contract above.
    or_die(unsafe { fill(start, byte as u8, size, device) }.context("omp_target_memset"));
    start
}

/// # Safety
/// As for [`omp_target_memcpy`].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn omp_target_memset_async(
    start: Address,
    byte: c_int,
    size: usize,
    device: c_int,
    count: c_int,
    objects: *const *const Dependence,
) -> Address {
    const NAME: &str = "omp_target_memset_async";
    // SAFETY: the contract above.
    or_die(unsafe { defer(NAME, count, objects, move || fill(start, byte as u8, size, device)) }.context(NAME));
    start
}

versioned!(
    omp_target_memcpy,
    omp_target_memcpy_async,
    omp_target_memcpy_rect,
    omp_target_memcpy_rect_async,
    omp_target_memset,
    omp_target_memset_async,
);

//! The routines that copy and fill memory, at once or as a task.

use std::ffi::c_int;

use anyhow::{Context, Result, ensure};
use ptxkit_cuda_abi::Address;

use super::movement::{Array, Transfer, fill};
use super::{FAILED, or_die, routine};
use crate::libomp::{self, Dependence};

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

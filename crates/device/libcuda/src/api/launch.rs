//! Launches.

use std::ffi::c_uint;
use std::ptr::null;

use ptxkit_cuda_abi::boundary::say;
use ptxkit_cuda_abi::{Error, LaunchAttribute, LaunchConfig, LaunchShape, Result, Status, launch_attribute};
use ptxkit_driver::{Function, Handle, Residency, Stream};

use crate::arguments::pack;
use crate::call::{self, with_driver};
use crate::pointers::{given, items};

pub unsafe fn cuLaunchKernel(
    function: Handle<Function>,
    grid_x: c_uint,
    grid_y: c_uint,
    grid_z: c_uint,
    block_x: c_uint,
    block_y: c_uint,
    block_z: c_uint,
    shared_bytes: c_uint,
    stream: Handle<Stream>,
    pointers: *const *const u8,
    extra: *const usize,
) -> Status {
    let shape = LaunchShape { grid: [grid_x, grid_y, grid_z], block: [block_x, block_y, block_z], shared_bytes };
    with_driver(|driver| {
        // SAFETY: the caller passes the kernel's arguments in one of the two ways.
        driver.launch(function, shape, Residency::Any, stream, |kernel| unsafe { pack(kernel, pointers, extra) })
    })
}

pub unsafe fn cuLaunchCooperativeKernel(
    function: Handle<Function>,
    grid_x: c_uint,
    grid_y: c_uint,
    grid_z: c_uint,
    block_x: c_uint,
    block_y: c_uint,
    block_z: c_uint,
    shared_bytes: c_uint,
    stream: Handle<Stream>,
    pointers: *const *const u8,
) -> Status {
    let shape = LaunchShape { grid: [grid_x, grid_y, grid_z], block: [block_x, block_y, block_z], shared_bytes };
    with_driver(|driver| {
        // SAFETY: the caller passes the kernel's arguments.
        driver.launch(function, shape, Residency::WholeGrid, stream, |it| unsafe { pack(it, pointers, null()) })
    })
}

pub unsafe fn cuLaunchKernelEx(
    config: Option<&LaunchConfig<Handle<Stream>>>,
    function: Handle<Function>,
    pointers: *const *const u8,
    extra: *const usize,
) -> Status {
    with_driver(|driver| {
        let &LaunchConfig { shape, stream, attributes, attribute_count } = given(config)?;
        // SAFETY: the caller passes that many attributes, each with its value.
        let residency = unsafe { residency_of(items(attributes, attribute_count as usize)?) }?;
        // SAFETY: the caller passes the kernel's arguments in one of the two ways.
        driver.launch(function, shape, residency, stream, |kernel| unsafe { pack(kernel, pointers, extra) })
    })
}

/// Notes that a runtime has refused a launch on this thread, and has no result in which to tell the program.
pub fn ptxkitNoteRefusedLaunch(function: Handle<Function>, error: Status) -> Status {
    with_driver(|driver| {
        driver.note_refused_launch(function, given(error.into_result().err())?);
        Ok(())
    })
}

/// Notes that this thread has read its last error since.
pub fn ptxkitNoteErrorRead() -> Status {
    call::plain(|| {
        call::tool().inspect(|tool| tool.error_read());
        Ok(())
    })
}

/// Checks a launch's attributes, and says whether it is cooperative. The others that the device takes are hints.
///
/// # Safety
/// Each attribute has a value of the kind that its id calls for.
unsafe fn residency_of(attributes: &[LaunchAttribute]) -> Result<Residency> {
    use launch_attribute::*;
    let mut residency = Residency::Any;
    for LaunchAttribute { id, value, .. } in attributes {
        // SAFETY: the contract above; each use below reads only words that its attribute has.
        let word = |index: usize| unsafe { value[index].assume_init() };
        match *id {
            COOPERATIVE => residency = if word(0) == 0 { Residency::Any } else { Residency::WholeGrid },
            CLUSTER_DIMENSION if (0..3).all(|axis| word(axis) <= 1) => {}
            IGNORE
            | CLUSTER_SCHEDULING
            | MAY_OVERLAP_PREDECESSOR
            | PRIORITY
            | SYNC_DOMAIN_MAP
            | SYNC_DOMAIN
            | SHARED_CARVEOUT => {}
            CLUSTER_DIMENSION => {
                say("the CPU device does not support clusters of blocks");
                return Err(Error::NOT_SUPPORTED);
            }
            _ => {
                say(format_args!("the CPU device does not support launch attribute {id}"));
                return Err(Error::NOT_SUPPORTED);
            }
        }
    }
    Ok(residency)
}

//! Launches.

use std::ffi::{c_int, c_uint};
use std::ptr::null;

use ptxkit_cuda_abi::boundary::Out;
use ptxkit_cuda_abi::{LaunchConfig, LaunchShape, Result, Status};
use ptxkit_driver::{Attributes, Driver, Function, Handle, Holder, Residency, Stream};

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
        let &LaunchConfig { shape, stream, .. } = given(config)?;
        // SAFETY: the caller passes that many attributes, each with its value.
        let attributes = unsafe { attributes_of(driver, given(config)?) }?;
        let residency = attributes.residency().unwrap_or(Residency::Any);
        // SAFETY: the caller passes the kernel's arguments in one of the two ways.
        driver.launch(function, shape, residency, stream, |kernel| unsafe { pack(kernel, pointers, extra) })?;
        driver.finish_launch(&attributes, stream)
    })
}

pub unsafe fn cuOccupancyMaxActiveClusters(
    clusters: Out<c_int>,
    function: Handle<Function>,
    config: Option<&LaunchConfig<Handle<Stream>>>,
) -> Status {
    with_driver(|driver| {
        let config = given(config)?;
        // SAFETY: the caller passes that many attributes, each with its value.
        clusters.fill(|| driver.resident_clusters(function, config.shape, &unsafe { attributes_of(driver, config) }?))
    })
}

/// Gives one block, which is all that a cluster holds here.
pub fn cuOccupancyMaxPotentialClusterSize(
    blocks: Out<c_int>,
    function: Handle<Function>,
    config: Option<&LaunchConfig<Handle<Stream>>>,
) -> Status {
    with_driver(|driver| blocks.fill(|| given(config).and(driver.function(function)).map(|_| 1)))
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

/// # Safety
/// The launch has as many attributes as it says, each with a value of the kind that its id calls for.
unsafe fn attributes_of(driver: &Driver, config: &LaunchConfig<Handle<Stream>>) -> Result<Attributes> {
    // SAFETY: the contract above.
    unsafe { driver.attributes(Holder::Launch, items(config.attributes, config.attribute_count as usize)?) }
}

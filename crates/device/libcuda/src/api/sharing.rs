//! Sharing memory and events with other processes. A shareable handle is a file descriptor.

use std::ffi::{c_int, c_uint, c_void};

use ptxkit_cuda_abi::boundary::Out;
use ptxkit_cuda_abi::{Address, IpcHandle, Result, Status, require};
use ptxkit_driver::{Driver, Event, Handle, PhysicalAllocation, Pool};

use crate::call::with_driver;
use crate::pointers::given;

pub fn cuIpcGetMemHandle(handle: Out<IpcHandle>, address: Address) -> Status {
    with_driver(|driver| handle.fill(|| driver.export_allocation(address)))
}

pub fn cuIpcOpenMemHandle_v2(address: Out<Address>, handle: IpcHandle, flags: c_uint) -> Status {
    with_driver(|driver| address.fill(|| driver.open_allocation(&handle, flags)))
}

pub fn cuIpcCloseMemHandle(address: Address) -> Status {
    with_driver(|driver| driver.close_allocation(address))
}

pub fn cuIpcGetEventHandle(handle: Out<IpcHandle>, event: Handle<Event>) -> Status {
    with_driver(|driver| handle.fill(|| driver.export_event(event)))
}

pub fn cuIpcOpenEventHandle(event: Out<Handle<Event>>, handle: IpcHandle) -> Status {
    with_driver(|driver| event.fill(|| driver.open_event(&handle)))
}

pub unsafe fn cuMemExportToShareableHandle(
    descriptor: *mut c_void,
    handle: Handle<PhysicalAllocation>,
    handle_type: c_uint,
    flags: u64,
) -> Status {
    // SAFETY: the caller passes room for that type of handle.
    unsafe { give_descriptor(descriptor, flags, |driver| driver.export_physical(handle, handle_type)) }
}

pub fn cuMemImportFromShareableHandle(
    handle: Out<Handle<PhysicalAllocation>>,
    descriptor: usize,
    handle_type: c_uint,
) -> Status {
    with_driver(|driver| handle.fill(|| driver.import_physical(descriptor, handle_type)))
}

pub unsafe fn cuMemPoolExportToShareableHandle(
    descriptor: *mut c_void,
    pool: Handle<Pool>,
    handle_type: c_uint,
    flags: u64,
) -> Status {
    // SAFETY: the caller passes room for that type of handle.
    unsafe { give_descriptor(descriptor, flags, |driver| driver.export_pool(pool, handle_type)) }
}

pub fn cuMemPoolImportFromShareableHandle(
    pool: Out<Handle<Pool>>,
    descriptor: usize,
    handle_type: c_uint,
    flags: u64,
) -> Status {
    with_driver(|driver| require(flags == 0).and_then(|()| pool.fill(|| driver.import_pool(descriptor, handle_type))))
}

pub fn cuMemPoolExportPointer(handle: Out<IpcHandle>, address: Address) -> Status {
    with_driver(|driver| handle.fill(|| driver.export_pool_allocation(address)))
}

pub fn cuMemPoolImportPointer(address: Out<Address>, pool: Handle<Pool>, handle: Option<&IpcHandle>) -> Status {
    with_driver(|driver| address.fill(|| driver.import_pool_allocation(pool, given(handle)?)))
}

/// # Safety
/// `place` is null, or has room for an `int` if `export` succeeds.
unsafe fn give_descriptor(place: *mut c_void, flags: u64, export: impl FnOnce(&Driver) -> Result<c_int>) -> Status {
    // SAFETY: the contract above.
    with_driver(|driver| require(flags == 0).and_then(|()| unsafe { Out::new(place.cast()) }.fill(|| export(driver))))
}

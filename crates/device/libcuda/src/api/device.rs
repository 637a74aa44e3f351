//! The driver itself, and its devices.

use std::ffi::{CStr, c_char, c_int, c_uint};

use ptxkit_cuda_abi::boundary::Out;
use ptxkit_cuda_abi::device_attribute::{COMPUTE_CAPABILITY_MAJOR, COMPUTE_CAPABILITY_MINOR};
use ptxkit_cuda_abi::{Error, FaultListener, Result, Status, Uuid, require};

use crate::call::{self, with_driver};
use crate::pointers::{c_string, write_c_string};

/// The release of CUDA that brought the newest PTX that the device reads. Clients choose their PTX by it.
pub(super) const VERSION: c_int = 13010;

/// Does nothing. Its name is [`ptxkit_cuda_abi::CPU_DRIVER_MARK`], by which a client tells this driver from NVIDIA's.
pub fn ptxkitCpuDriver() {}

/// Lets a client put the explanation of a fault after output that it has yet to write.
pub unsafe fn ptxkitSetFaultListener(listener: FaultListener) -> Status {
    ptxkit_driver::set_fault_listener(listener);
    Status::SUCCESS
}

/// Lets kernels reach the process's pageable memory. Until then a host pointer in a kernel is a fault, as on most boards.
pub unsafe fn ptxkitOpenPageableMemory() -> Status {
    // SAFETY: the caller answers for what its kernels do.
    with_driver(|driver| unsafe { driver.open_pageable_memory() })
}

/// Ends a checked run. It fails like an assertion if the checker has found an error.
pub fn ptxkitFinishCheck(ended_well: c_int) -> Status {
    let has_found = || call::tool().is_some_and(|tool| tool.finish(ended_well != 0));
    call::plain(|| if has_found() { Err(ptxkit_cuda_abi::Error::ASSERT) } else { Ok(()) })
}

pub fn cuInit(flags: c_uint) -> Status {
    call::plain(|| require(flags == 0).and_then(|()| call::initialize()))
}

pub fn cuDriverGetVersion(version: Out<c_int>) -> Status {
    call::plain(|| version.fill(|| Ok(VERSION)))
}

pub fn cuGetErrorName(status: Status, name: Out<*const c_char>) -> Status {
    give_text(name, status.driver_name())
}

pub fn cuGetErrorString(status: Status, description: Out<*const c_char>) -> Status {
    give_text(description, status.description())
}

pub fn cuDeviceGetCount(count: Out<c_int>) -> Status {
    with_driver(|driver| count.fill(|| Ok(driver.device_count())))
}

pub fn cuDeviceGet(device: Out<c_int>, ordinal: c_int) -> Status {
    with_driver(|driver| device.fill(|| driver.check_device(ordinal)))
}

pub unsafe fn cuDeviceGetName(name: *mut c_char, capacity: c_int, device: c_int) -> Status {
    // SAFETY: the caller's buffer has that capacity.
    with_driver(|driver| unsafe { give_copy(name, capacity, &driver.device_name(device)?) })
}

pub unsafe fn cuDeviceGetPCIBusId(id: *mut c_char, capacity: c_int, device: c_int) -> Status {
    // SAFETY: the caller's buffer has that capacity.
    with_driver(|driver| unsafe { give_copy(id, capacity, &driver.device_bus_id(device)?) })
}

pub unsafe fn cuDeviceGetByPCIBusId(device: Out<c_int>, id: *const c_char) -> Status {
    // SAFETY: the caller passes a C string.
    with_driver(|driver| device.fill(|| driver.device_with_bus_id(&unsafe { c_string(id) }?.to_string_lossy())))
}

pub fn cuDeviceGetUuid(uuid: Out<Uuid>, device: c_int) -> Status {
    with_driver(|driver| uuid.fill(|| driver.device_uuid(device)))
}

pub fn cuDeviceTotalMem_v2(bytes: Out<usize>, device: c_int) -> Status {
    with_driver(|driver| bytes.fill(|| driver.device_memory(device)))
}

pub fn cuDeviceGetAttribute(value: Out<c_int>, attribute: c_uint, device: c_int) -> Status {
    with_driver(|driver| value.fill(|| driver.device_attribute(device, attribute)))
}

pub fn cuDeviceComputeCapability(major: Out<c_int>, minor: Out<c_int>, device: c_int) -> Status {
    with_driver(|driver| {
        let part = |attribute| driver.device_attribute(device, attribute);
        major.fill_both(&minor, || Ok((part(COMPUTE_CAPABILITY_MAJOR)?, part(COMPUTE_CAPABILITY_MINOR)?)))
    })
}

/// # Safety
/// `buffer` is null or has `capacity` writable bytes.
unsafe fn give_copy(buffer: *mut c_char, capacity: c_int, text: &str) -> Result<()> {
    // SAFETY: the contract above.
    require(!buffer.is_null() && capacity > 0).map(|()| _ = unsafe { write_c_string(buffer, capacity as usize, text) })
}

/// Gives an error's name or description. An unknown code gets a null pointer as well as an error.
fn give_text(out: Out<*const c_char>, text: Option<&'static CStr>) -> Status {
    out.fill_if_wanted(std::ptr::null());
    call::plain(|| out.fill(|| text.map(CStr::as_ptr).ok_or(Error::INVALID_VALUE)))
}

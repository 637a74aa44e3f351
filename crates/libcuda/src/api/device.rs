//! The driver itself, and its devices.

use std::ffi::{CStr, c_char, c_int, c_uint};

use ptxkit_cuapi::abi::{FaultListener, Uuid};
use ptxkit_cuapi::boundary::Out;
use ptxkit_cuapi::{Error, Status, require};

use super::write_c_string;
use crate::call::{self, with_driver};

/// The release of CUDA that brought the newest PTX that the device reads. Clients choose their PTX by it.
const VERSION: c_int = 13010;

/// Its name is [`ptxkit_cuapi::abi::CPU_DRIVER_MARK`], by which a client tells this driver from NVIDIA's.
#[unsafe(no_mangle)]
extern "C" fn ptxkitCpuDriver() {}

/// Lets a client put the explanation of a fault after output that it has yet to write.
#[unsafe(no_mangle)]
unsafe extern "C" fn ptxkitSetFaultListener(listener: FaultListener) -> Status {
    ptxkit_cpu::set_fault_listener(listener);
    Status::SUCCESS
}

#[unsafe(no_mangle)]
extern "C" fn cuInit(flags: c_uint) -> Status {
    call::plain(|| require(flags == 0).and_then(|()| call::initialize()))
}

#[unsafe(no_mangle)]
extern "C" fn cuDriverGetVersion(version: Out<c_int>) -> Status {
    call::plain(|| version.fill(|| Ok(VERSION)))
}

#[unsafe(no_mangle)]
extern "C" fn cuGetErrorName(status: Status, name: Out<*const c_char>) -> Status {
    give_text(name, status.driver_name())
}

#[unsafe(no_mangle)]
extern "C" fn cuGetErrorString(status: Status, description: Out<*const c_char>) -> Status {
    give_text(description, status.description())
}

#[unsafe(no_mangle)]
extern "C" fn cuDeviceGetCount(count: Out<c_int>) -> Status {
    with_driver(|driver| count.fill(|| Ok(driver.device_count())))
}

#[unsafe(no_mangle)]
extern "C" fn cuDeviceGet(device: Out<c_int>, ordinal: c_int) -> Status {
    with_driver(|driver| device.fill(|| driver.check_device(ordinal)))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cuDeviceGetName(name: *mut u8, capacity: c_int, device: c_int) -> Status {
    with_driver(|driver| {
        require(!name.is_null() && capacity > 0)?;
        // SAFETY: the caller's buffer has that capacity.
        unsafe { write_c_string(name, capacity as usize, &driver.device_name(device)?) };
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn cuDeviceGetUuid(uuid: Out<Uuid>, device: c_int) -> Status {
    with_driver(|driver| uuid.fill(|| driver.device_uuid(device)))
}

#[unsafe(no_mangle)]
extern "C" fn cuDeviceTotalMem_v2(bytes: Out<usize>, device: c_int) -> Status {
    with_driver(|driver| bytes.fill(|| driver.device_memory(device)))
}

#[unsafe(no_mangle)]
extern "C" fn cuDeviceGetAttribute(value: Out<c_int>, attribute: c_uint, device: c_int) -> Status {
    with_driver(|driver| value.fill(|| driver.device_attribute(device, attribute)))
}

/// An unknown code gets a null pointer as well as an error.
fn give_text(out: Out<*const c_char>, text: Option<&'static CStr>) -> Status {
    out.fill_if_wanted(std::ptr::null());
    call::plain(|| out.fill(|| text.map(CStr::as_ptr).ok_or(Error::INVALID_VALUE)))
}

//! Errors, versions, and the driver's entry points.

use std::ffi::{c_char, c_int, c_uint, c_void};

use ptxkit_cuda_abi::Status;
use ptxkit_cuda_abi::boundary::Out;
use ptxkit_cuda_abi::per_thread::default_stream_is_per_thread;

use crate::call::{self, LAST_ERROR};
use crate::unread;

/// `CUDART_VERSION`.
const VERSION: c_int = ptxkit_cuda_abi::CudaVersion::TOOLKIT.0;
const UNRECOGNIZED: &std::ffi::CStr = c"unrecognized error code";

pub fn cudaGetLastError() -> Status {
    unread::note_read();
    LAST_ERROR.replace(Status::SUCCESS)
}

pub fn cudaPeekAtLastError() -> Status {
    unread::note_read();
    LAST_ERROR.get()
}

pub fn cudaGetErrorName(status: Status) -> *const c_char {
    status.runtime_name().unwrap_or(UNRECOGNIZED).as_ptr()
}

pub fn cudaGetErrorString(status: Status) -> *const c_char {
    status.description().unwrap_or(UNRECOGNIZED).as_ptr()
}

pub fn cudaDriverGetVersion(version: Out<c_int>) -> Status {
    // The reference gives 0 for "no driver".
    call::plain(|| version.fill(|| call::driver().map_or(Ok(0), |driver| driver.version())))
}

pub fn cudaRuntimeGetVersion(version: Out<c_int>) -> Status {
    call::plain(|| version.fill(|| Ok(VERSION)))
}

pub unsafe fn cudaGetDriverEntryPoint(
    name: *const c_char,
    address: *mut *mut c_void,
    flags: u64,
    outcome: *mut c_uint,
) -> Status {
    let version = call::driver().and_then(|driver| driver.version()).map_or(VERSION, |it| it.min(VERSION));
    // SAFETY: the two have one contract.
    unsafe { cudaGetDriverEntryPointByVersion(name, address, version.cast_unsigned(), flags, outcome) }
}

pub unsafe fn cudaGetDriverEntryPointByVersion(
    name: *const c_char,
    address: *mut *mut c_void,
    version: c_uint,
    flags: u64,
    outcome: *mut c_uint,
) -> Status {
    const PER_THREAD: u64 = 2;
    let flags = if flags == 0 && default_stream_is_per_thread() { PER_THREAD } else { flags };
    call::with_driver(|driver| {
        // SAFETY: the two have one contract.
        unsafe { driver.symbols().cuGetProcAddress_v2(name, address, version.cast_signed(), flags, outcome) }
    })
}

//! Errors and versions.

use std::ffi::{c_char, c_int};

use ptxkit_cuapi::Status;
use ptxkit_cuapi::boundary::Out;

use crate::call::{self, LAST_ERROR};

/// `CUDART_VERSION`.
const VERSION: c_int = 12050;
const UNRECOGNIZED: &std::ffi::CStr = c"unrecognized error code";

#[unsafe(no_mangle)]
extern "C" fn cudaGetLastError() -> Status {
    LAST_ERROR.replace(Status::SUCCESS)
}

#[unsafe(no_mangle)]
extern "C" fn cudaPeekAtLastError() -> Status {
    LAST_ERROR.get()
}

#[unsafe(no_mangle)]
extern "C" fn cudaGetErrorName(status: Status) -> *const c_char {
    status.runtime_name().unwrap_or(UNRECOGNIZED).as_ptr()
}

#[unsafe(no_mangle)]
extern "C" fn cudaGetErrorString(status: Status) -> *const c_char {
    status.description().unwrap_or(UNRECOGNIZED).as_ptr()
}

#[unsafe(no_mangle)]
extern "C" fn cudaDriverGetVersion(version: Out<c_int>) -> Status {
    // The reference gives 0 for "no driver".
    call::plain(|| version.fill(|| call::driver().map_or(Ok(0), |driver| driver.version())))
}

#[unsafe(no_mangle)]
extern "C" fn cudaRuntimeGetVersion(version: Out<c_int>) -> Status {
    call::plain(|| version.fill(|| Ok(VERSION)))
}

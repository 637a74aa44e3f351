//! Errors, versions, and the driver's entry points.

use std::ffi::{c_char, c_int};

use ptxkit_cuda_abi::boundary::Out;
use ptxkit_cuda_abi::per_thread::default_stream_is_per_thread;
use ptxkit_cuda_abi::{Status, with_per_thread_twin};

use crate::call::{self, LAST_ERROR};
use crate::forward::{Opaque, call_driver};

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

with_per_thread_twin! { "_ptsz"
    fn cudaGetDriverEntryPoint(name: Opaque, address: Opaque, flags: u64, outcome: Opaque) {
        let version = call::driver().and_then(|driver| driver.version()).map_or(VERSION, |it| it.min(VERSION));
        // SAFETY: the two have one contract.
        unsafe { cudaGetDriverEntryPointByVersion(name, address, version, flags, outcome) }
    }

    fn cudaGetDriverEntryPointByVersion(name: Opaque, address: Opaque, version: c_int, flags: u64, outcome: Opaque) {
        const PER_THREAD: u64 = 2;
        let flags = if flags == 0 && default_stream_is_per_thread() { PER_THREAD } else { flags };
        call::with_driver(|driver| {
            // SAFETY: the two have one contract.
            unsafe { call_driver!(driver, cuGetProcAddress_v2(name, address, version, flags, outcome)) }
        })
    }
}

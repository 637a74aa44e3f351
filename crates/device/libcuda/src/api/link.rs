//! Linking at run time.

use std::ffi::{c_char, c_uint};
use std::time::Duration;

use ptxkit_cuda_abi::boundary::Out;
use ptxkit_cuda_abi::{Result, Status, require};
use ptxkit_driver::{Handle, Linker};

use crate::call::with_driver;
use crate::jit_options::JitOptions;
use crate::pointers::{c_string, read_file};

pub unsafe fn cuLinkCreate_v2(
    option_count: c_uint,
    options: *const c_uint,
    values: *mut usize,
    linker: Out<Handle<Linker>>,
) -> Status {
    with_driver(|driver| {
        linker.fill(|| {
            // SAFETY: the caller passes that many options, and keeps those that take results for the linker's life.
            let mut options = unsafe { JitOptions::new(option_count, options, values) }?;
            options.report(Duration::ZERO, "");
            driver.create_linker(Box::new(move |elapsed, reason| options.report(elapsed, reason)))
        })
    })
}

pub unsafe fn cuLinkAddData_v2(
    linker: Handle<Linker>,
    kind: c_uint,
    data: *const u8,
    size: usize,
    name: *const c_char,
    option_count: c_uint,
    options: *const c_uint,
    values: *mut usize,
) -> Status {
    with_driver(|driver| {
        require(!data.is_null() && size > 0)?;
        // SAFETY: the caller passes that many options, `size` bytes, and a C string or null.
        let (bytes, name) = unsafe {
            check_input_options(option_count, options, values)?;
            (std::slice::from_raw_parts(data, size), c_string(name).ok())
        };
        driver.add_link_input(linker, kind, name.map(|name| name.to_string_lossy()).as_deref(), bytes)
    })
}

pub unsafe fn cuLinkAddFile_v2(
    linker: Handle<Linker>,
    kind: c_uint,
    path: *const c_char,
    option_count: c_uint,
    options: *const c_uint,
    values: *mut usize,
) -> Status {
    with_driver(|driver| {
        // SAFETY: the caller passes that many options, and a C string.
        let path = unsafe { check_input_options(option_count, options, values).and_then(|()| c_string(path)) }?;
        driver.add_link_input(linker, kind, Some(&path.to_string_lossy()), &read_file(path)?)
    })
}

pub fn cuLinkComplete(linker: Handle<Linker>, image: Out<*const c_char>, size: Out<usize>) -> Status {
    with_driver(|driver| {
        require(!image.is_null())?;
        driver.complete_link(linker).map(|linked| image.fill_both_if_wanted(&size, linked))
    })
}

pub fn cuLinkDestroy(linker: Handle<Linker>) -> Status {
    with_driver(|driver| driver.destroy_linker(linker))
}

/// The logs and the timer belong to the linker, not to one input.
///
/// # Safety
/// As for [`JitOptions::new`].
unsafe fn check_input_options(count: c_uint, options: *const c_uint, values: *mut usize) -> Result<()> {
    // SAFETY: the contract above.
    require(!unsafe { JitOptions::new(count, options, values) }?.wants_results())
}

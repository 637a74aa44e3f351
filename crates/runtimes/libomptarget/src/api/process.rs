//! Start and end of the program, its devices' numbers, and the information lines.

use std::ffi::c_int;
use std::sync::Once;

use anyhow::Result;

use super::or_die;
use crate::abi::Descriptor;
use crate::session::Session;
use crate::settings::settings;
use crate::source::Source;
use crate::{device, image, report};

/// # Safety
/// All that the descriptor points to is valid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __tgt_register_lib(descriptor: &Descriptor) {
    static FIRST: Once = Once::new();
    if settings().is_disabled {
        return;
    }
    FIRST.call_once(|| {
        // Exit handlers run in reverse order. This one must follow the program's, and come before the driver's.
        // If there is no driver, the first construct will say so.
        let _ = device::driver();
        // SAFETY: this library is never unloaded.
        unsafe { libc::atexit(run_device_destructors) };
    });
    // SAFETY: the contract above.
    or_die(unsafe { image::register(descriptor) });
}

#[unsafe(no_mangle)]
pub extern "C" fn __tgt_unregister_lib(descriptor: *const Descriptor) {
    image::unregister(descriptor);
}

extern "C" fn run_device_destructors() {
    let run = |device| -> Result<()> {
        // The program may have reset the device through CUDA, which leaves nothing to destroy.
        let Ok(session) = Session::new(device, device::driver()?) else { return Ok(()) };
        device.stale_state().modules.iter_mut().rev().try_for_each(|module| module.run_destructors(&session))
    };
    or_die(device::started().try_for_each(run));
}

/// libomp has the next three routines too, and its own ask this one.
#[unsafe(no_mangle)]
pub extern "C" fn __tgt_get_num_devices() -> c_int {
    or_die(device::count())
}

#[unsafe(no_mangle)]
pub extern "C" fn omp_get_num_devices() -> c_int {
    or_die(device::count())
}

#[unsafe(no_mangle)]
pub extern "C" fn omp_get_initial_device() -> c_int {
    or_die(device::count())
}

#[unsafe(no_mangle)]
pub extern "C" fn omp_get_device_num() -> c_int {
    or_die(device::count())
}

#[unsafe(no_mangle)]
pub extern "C" fn __tgt_set_info_flag(bits: u32) {
    report::choose_topics(bits);
}

#[unsafe(no_mangle)]
pub extern "C" fn ompx_dump_mapping_tables() {
    let place = Source::unknown().place;
    for device in device::started() {
        let text = report::as_info(device.number, &device.stale_state().table.listing(&place));
        // SAFETY: the precision is the text's length. C's stream keeps the text in order with the program's own.
        unsafe { libc::printf(c"%.*s".as_ptr(), text.len() as c_int, text.as_ptr()) };
    }
}

versioned!(
    __tgt_register_lib,
    __tgt_unregister_lib,
    __tgt_get_num_devices,
    omp_get_num_devices,
    omp_get_initial_device,
    omp_get_device_num,
    __tgt_set_info_flag,
    ompx_dump_mapping_tables,
);

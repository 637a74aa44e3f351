//! Start and end of the program, its devices' numbers and names, pausing them, and the information lines.

use std::ffi::{CStr, c_char, c_int};
use std::sync::Once;

use anyhow::{Result, ensure};

use super::{or_die, routine};
use crate::abi::Descriptor;
use crate::session::Session;
use crate::settings::settings;
use crate::source::Source;
use crate::{device, image, libomp, report};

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
        device::load_driver();
        libomp::look_up();
        // SAFETY: this library is never unloaded.
        unsafe { libc::atexit(run_device_destructors) };
    });
    // SAFETY: the contract above.
    or_die(unsafe { image::register(descriptor) });
    if let (true, Ok(driver)) = (image::need_unified_memory(), device::driver()) {
        // SAFETY: this is what the program has required.
        unsafe { driver.ask_for_pageable_access() };
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn __tgt_unregister_lib(descriptor: *const Descriptor) {
    image::unregister(descriptor);
}

extern "C" fn run_device_destructors() {
    let run = |device| -> Result<()> {
        // The program may have reset the device through CUDA, which leaves nothing to destroy.
        let Ok(session) = Session::new(device, device::driver()?) else { return Ok(()) };
        device.stale_state().modules.iter_mut().rev().try_for_each(|module| module.run_destructors(&session))?;
        // So that a checker finds no leak. A device that refuses has nothing left to free.
        let _ = session.empty_pool();
        Ok(())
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

/// Null for a number that is no device's.
#[unsafe(no_mangle)]
pub extern "C" fn omp_get_uid_from_device(number: c_int) -> *const c_char {
    const OMP_INITIAL_DEVICE: c_int = -1;
    let uids = or_die(device::uids());
    let uid = if number == OMP_INITIAL_DEVICE { uids.last() } else { uids.get(number as usize) };
    uid.map_or(std::ptr::null(), |uid| uid.as_ptr())
}

/// # Safety
/// `uid` is null or a C string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn omp_get_device_from_uid(uid: *const c_char) -> c_int {
    const OMP_INVALID_DEVICE: c_int = -2;
    // SAFETY: the contract above.
    let uid = (!uid.is_null()).then(|| unsafe { CStr::from_ptr(uid) });
    let number = or_die(device::uids()).iter().position(|known| Some(known.as_c_str()) == uid);
    number.map_or(OMP_INVALID_DEVICE, |number| number as c_int)
}

/// libomp's `omp_pause_resource` calls this for a device. Both kinds of pause free the memory that no mapping has.
#[unsafe(no_mangle)]
pub extern "C" fn tgt_pause_resource(kind: c_int, number: c_int) -> c_int {
    const SOFT_AND_HARD: [c_int; 2] = [1, 2];
    const ALL_DEVICES: c_int = -11;
    routine("omp_pause_resource", 1, || {
        ensure!(SOFT_AND_HARD.contains(&kind), "a device has no pause of kind {kind}");
        ensure!(number == ALL_DEVICES || (-1..device::count()?).contains(&number), "there is no device {number}");
        for device in device::started().filter(|device| [ALL_DEVICES, device.number].contains(&number)) {
            Session::new(device, device::driver()?)?.release_all()?;
        }
        Ok(0)
    })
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
    omp_get_uid_from_device,
    omp_get_device_from_uid,
    __tgt_set_info_flag,
    ompx_dump_mapping_tables,
);

//! `__managed__` variables, which clang does not have.
//!
//! Our header makes each a `__device__` variable whose host shadow is in a section of its own, and announces that
//! section. The shadow then is the variable: it gets the initial value, the section is mapped for the devices, and
//! the device code is rewritten to use it. So no call needs the driver before the program makes one.

mod rewrite;

use std::mem::MaybeUninit;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;
use ptxkit_cuapi::Driver;
use ptxkit_cuda_abi::boundary::say;
use ptxkit_cuda_abi::host_memory_flag::{MAPPED, PORTABLE};
use ptxkit_cuda_abi::{Address, Error, Result};

pub use self::rewrite::{Shadows, bind};

/// One for each executable or shared library that has such variables.
static SECTIONS: Mutex<Vec<Range<Address>>> = Mutex::new(Vec::new());
static MAY_BE_UNMAPPED: AtomicBool = AtomicBool::new(false);

/// # Safety
/// The bytes are a writable section of the program or of a library.
pub unsafe fn add_section(section: Range<Address>) {
    if contains(section.start) {
        return;
    }
    let mut info = MaybeUninit::<libc::Dl_info>::uninit();
    // SAFETY: `info` is writable, and has a C string if the call succeeds. A library that the device can write to
    // must never be unmapped; this fails only for the program itself, which never is.
    unsafe {
        if libc::dladdr(std::ptr::without_provenance(section.start as usize), info.as_mut_ptr()) != 0 {
            libc::dlopen(info.assume_init().dli_fname, libc::RTLD_LAZY | libc::RTLD_NOLOAD | libc::RTLD_NODELETE);
        }
    }
    SECTIONS.lock().push(section);
    doubt_mapping();
}

pub fn contains(address: Address) -> bool {
    SECTIONS.lock().iter().any(|section| section.contains(&address))
}

/// The mapping goes with the context that made it, so it is checked when one may have ended.
pub fn doubt_mapping() {
    MAY_BE_UNMAPPED.store(true, Ordering::Release);
}

/// Maps the sections for all devices. A context is current.
pub fn map_if_needed(driver: &Driver) -> Result<()> {
    if !MAY_BE_UNMAPPED.load(Ordering::Acquire) {
        return Ok(());
    }
    let sections = SECTIONS.lock();
    for &Range { start, end } in sections.iter() {
        if driver.pointer_info(start)?.is_none() {
            // SAFETY: the section stays for the life of the process, and holds only what the device may change.
            unsafe { driver.register(start, (end - start) as usize, PORTABLE | MAPPED) }?;
        }
        if driver.mapped_address(start, 0)? != start {
            say("__managed__ variables need a device that sees host memory at the host's addresses");
            return Err(Error::NOT_SUPPORTED);
        }
    }
    MAY_BE_UNMAPPED.store(false, Ordering::Release);
    Ok(())
}

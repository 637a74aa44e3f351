//! What the constructor and destructor that a compiler adds to each CUDA object file call.
//!
//! They return no status. If one fails, the kernel or variable is unknown when it is used, and that is the error.

use std::ffi::{CStr, c_char, c_int};

use ptxkit_cuda_abi::Address;
use ptxkit_cuda_abi::boundary::say;
use ptxkit_ptx::c_spelling;

use crate::binary::Binary;
use crate::registry::{self, BinaryHandle, Kind};
use crate::{call, managed};

/// The start of what the compiler puts in `.nvFatBinSegment`.
#[repr(C)]
pub struct FatbinWrapper {
    magic: u32,
    version: u32,
    fatbin: usize,
}

const WRAPPER_MAGIC: u32 = 0x4662_43B1;

pub unsafe fn __cudaRegisterFatBinary(wrapper: Option<&FatbinWrapper>) -> BinaryHandle {
    let image = wrapper.filter(|wrapper| wrapper.magic == WRAPPER_MAGIC).map(|wrapper| wrapper.fatbin);
    if image.is_none() {
        say("an object file's device code is not in a fatbin wrapper, so its kernels cannot run");
    }
    // SAFETY: the object file unregisters its fatbin before it is unmapped.
    registry::add_binary(unsafe { Binary::new(image) })
}

pub fn __cudaRegisterFatBinaryEnd(binary: BinaryHandle) {
    call::plain(|| registry::finish_binary(binary));
}

/// Announces the section of managed variables. Our header calls it before the same file registers any binary.
pub unsafe fn __ptxkitRegisterManagedSection(start: *mut c_char, end: *mut c_char) {
    // SAFETY: the linker gives these bounds.
    unsafe { managed::add_section(start as Address..end as Address) }
}

pub fn __cudaUnregisterFatBinary(binary: BinaryHandle) {
    call::plain(|| registry::remove_binary(binary));
}

pub unsafe fn __cudaRegisterFunction(
    binary: BinaryHandle,
    stub: usize,
    _device_function: *const c_char,
    name: *const c_char,
    _thread_limit: c_int,
    _thread_id: usize,
    _block_id: usize,
    _block_dim: usize,
    _grid_dim: usize,
    _warp_size: usize,
) {
    // SAFETY: the compiler passes a C string.
    call::plain(|| registry::add_symbol(binary, Kind::Kernel, stub, &c_spelling(unsafe { CStr::from_ptr(name) })));
}

pub unsafe fn __cudaRegisterVar(
    binary: BinaryHandle,
    shadow: usize,
    _device_address: *const c_char,
    name: *const c_char,
    _is_extern: c_int,
    size: usize,
    _is_constant: c_int,
    _is_global: c_int,
) {
    call::plain(|| {
        // SAFETY: the compiler passes a C string.
        let (name, start) = (&c_spelling(unsafe { CStr::from_ptr(name) }), shadow as Address);
        if managed::contains(start) {
            // SAFETY: the compiler passes the shadow and its size, before the program's own code runs.
            unsafe { registry::binary(binary)?.add_managed(name, start..start + size as Address) };
        }
        registry::add_symbol(binary, Kind::Variable, shadow, name)
    });
}

//! The two ways in which `cuLaunchKernel` takes a kernel's arguments.

use std::sync::Arc;

use ptxkit_cuda_abi::{Error, Result, require};
use ptxkit_driver::KernelInfo;

use crate::pointers::items;

// The keys of `extra`.
const END: usize = 0;
const BUFFER_POINTER: usize = 1;
const BUFFER_SIZE: usize = 2;

/// The largest alignment to which a caller may pad the structure in which it packs its arguments.
const WIDEST_PADDING: usize = 16;

/// Copies the arguments into the layout that `kernel` reads.
///
/// # Safety
/// `pointers` is null, or has for each parameter a pointer that is null or points to a value of its size. `extra` is
/// null or a list as the reference describes it.
pub unsafe fn pack(kernel: &KernelInfo, pointers: *const *const u8, extra: *const usize) -> Result<Arc<[u8]>> {
    let mut bytes = Arc::from_iter(std::iter::repeat_n(0, kernel.parameter_bytes as usize));
    let packed: &mut [u8] = Arc::make_mut(&mut bytes);
    match (pointers.is_null(), extra.is_null()) {
        (true, true) => require(kernel.parameters.is_empty())?,
        (false, false) => return Err(Error::INVALID_VALUE),
        (false, true) => {
            for (index, parameter) in kernel.parameters.iter().enumerate() {
                let slot = &mut packed[parameter.offset as usize..][..parameter.size as usize];
                // SAFETY: the contract above.
                slot.copy_from_slice(unsafe { items(pointers.add(index).read(), slot.len()) }?);
            }
        }
        (true, false) => {
            // SAFETY: the contract above.
            let (buffer, size) = unsafe { buffer_in(extra) }?;
            let needed = kernel.parameters.last().map_or(0, |last| (last.offset + last.size) as usize);
            require(size >= needed)?;
            if size > needed.next_multiple_of(WIDEST_PADDING) {
                return Err(Error::LAUNCH_OUT_OF_RESOURCES);
            }
            // SAFETY: the caller says that the buffer has at least this many bytes.
            packed[..needed].copy_from_slice(unsafe { items(buffer, needed) }?);
        }
    }
    Ok(bytes)
}

/// # Safety
/// `extra` is a list of keys and values that ends in [`END`]. The value of [`BUFFER_SIZE`] is null or points to a size.
unsafe fn buffer_in(mut extra: *const usize) -> Result<(*const u8, usize)> {
    let (mut buffer, mut size) = (std::ptr::null(), 0);
    // SAFETY: the contract above. A key's value is read only once the key is known.
    unsafe {
        loop {
            match extra.read() {
                END => return Ok((buffer, size)),
                BUFFER_POINTER => buffer = extra.add(1).cast::<*const u8>().read(),
                BUFFER_SIZE => size = *extra.add(1).cast::<Option<&usize>>().read().ok_or(Error::INVALID_VALUE)?,
                _ => return Err(Error::INVALID_VALUE),
            }
            extra = extra.add(2);
        }
    }
}

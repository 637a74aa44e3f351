//! The entry points, grouped as `cuda.h` groups them.
//!
//! # Safety
//! An `unsafe` entry point asks of its caller what the CUDA driver API reference asks for that function.

mod context;
mod device;
mod memory;
mod module;
mod stream;
mod transfer;

/// Writes as much of `text` as fits, and a NUL. Returns the length without the NUL.
///
/// # Safety
/// `buffer` has `capacity` writable bytes.
pub unsafe fn write_c_string(buffer: *mut u8, capacity: usize, text: &str) -> usize {
    let Some(room) = capacity.checked_sub(1) else { return 0 };
    let length = text.len().min(room);
    // SAFETY: `length` is less than `capacity`.
    unsafe {
        buffer.copy_from(text.as_ptr(), length);
        buffer.add(length).write(0);
    }
    length
}

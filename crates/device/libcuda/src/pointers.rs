//! Reading and writing what a C caller's pointers lead to.

use std::ffi::{CStr, OsStr, c_char};
use std::os::unix::ffi::OsStrExt;

use ptxkit_cuda_abi::{Error, Result, require};

/// Writes as much of `text` as fits, and a NUL. Returns the length without the NUL.
///
/// # Safety
/// `buffer` has `capacity` writable bytes.
pub unsafe fn write_c_string(buffer: *mut c_char, capacity: usize, text: &str) -> usize {
    let Some(room) = capacity.checked_sub(1) else { return 0 };
    let length = text.len().min(room);
    // SAFETY: `length` is less than `capacity`.
    unsafe {
        buffer.copy_from(text.as_ptr().cast(), length);
        buffer.add(length).write(0);
    }
    length
}

/// Refuses a null string.
///
/// # Safety
/// `text` is null or a C string that outlives `'a`.
pub unsafe fn c_string<'a>(text: *const c_char) -> Result<&'a CStr> {
    // SAFETY: the contract above.
    require(!text.is_null()).map(|()| unsafe { CStr::from_ptr(text) })
}

/// The items of an array, which may be null only if it is empty.
///
/// # Safety
/// `start` is null or points to `count` items that outlive `'a`.
pub unsafe fn items<'a, T>(start: *const T, count: usize) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    // SAFETY: the contract above.
    require(!start.is_null()).map(|()| unsafe { std::slice::from_raw_parts(start, count) })
}

/// Writes as many items as fit, and stops at the first that fails.
///
/// # Safety
/// `start` is null or has room for `capacity` items.
pub unsafe fn write_items<T>(start: *mut T, capacity: usize, items: impl Iterator<Item = Result<T>>) -> Result<()> {
    require(!start.is_null())?;
    // SAFETY: the contract above.
    (0..capacity).zip(items).try_for_each(|(index, item)| item.map(|item| unsafe { start.add(index).write(item) }))
}

/// Refuses a null pointer to a structure that a call cannot do without.
pub fn given<T>(pointer: Option<T>) -> Result<T> {
    pointer.ok_or(Error::INVALID_VALUE)
}

pub fn read_file(path: &CStr) -> Result<Vec<u8>> {
    std::fs::read(OsStr::from_bytes(path.to_bytes())).map_err(|_| Error::FILE_NOT_FOUND)
}

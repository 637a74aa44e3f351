//! C's way of failing. The device uses the host's numbers, so they pass through unchanged.

use std::ffi::{CStr, c_int};
use std::io;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Errno(pub c_int);

pub type Result<T> = std::result::Result<T, Errno>;

impl Errno {
    pub fn last() -> Self {
        io::Error::last_os_error().into()
    }

    /// Runs a function whose result does not show whether it set `errno`. Zero stands for no error.
    pub fn during<T>(function: impl FnOnce() -> T) -> (T, Self) {
        // SAFETY: the location is this thread's own `errno`.
        unsafe { *libc::__errno_location() = 0 };
        (function(), Self::last())
    }

    /// What `strerror` says.
    pub fn text(self) -> Vec<u8> {
        let mut text = [0u8; 256];
        // SAFETY: the length is the buffer's, less a last byte that stays zero.
        unsafe { libc::strerror_r(self.0, text.as_mut_ptr().cast(), text.len() - 1) };
        CStr::from_bytes_until_nul(&text).unwrap_or_default().to_bytes().to_vec()
    }
}

impl From<io::Error> for Errno {
    fn from(error: io::Error) -> Self {
        Self(error.raw_os_error().unwrap_or(libc::EIO))
    }
}

/// For the result of a C function that fails with a negative number.
pub fn checked<T: Default + PartialOrd>(result: T) -> Result<T> {
    if result < T::default() { Err(Errno::last()) } else { Ok(result) }
}

/// Room for a size that the device chose, which may be more than the host has.
pub fn buffer(capacity: usize) -> Result<Vec<u8>> {
    let mut buffer = Vec::new();
    buffer.try_reserve_exact(capacity).map_err(|_| Errno(libc::ENOMEM))?;
    Ok(buffer)
}

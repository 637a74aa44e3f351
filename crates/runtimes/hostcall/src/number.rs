//! `strtol` and its kin.

use std::ffi::{CStr, c_int};
use std::ptr;

use crate::errno::Errno;
use crate::message::Reply;

#[derive(Clone, Copy)]
pub enum Kind {
    Signed { base: c_int },
    Unsigned { base: c_int },
    Double,
    Float,
}

/// The bits of the value, and how many bytes it took up.
pub fn parse(text: &CStr, kind: Kind) -> Reply {
    let (start, mut end) = (text.as_ptr(), ptr::null_mut());
    // SAFETY: `start` is a C string, and these functions check the base.
    let (bits, errno) = Errno::during(|| unsafe {
        match kind {
            Kind::Signed { base } => libc::strtoll(start, &raw mut end, base),
            Kind::Unsigned { base } => libc::strtoull(start, &raw mut end, base) as i64,
            Kind::Double => libc::strtod(start, &raw mut end).to_bits() as i64,
            Kind::Float => libc::strtof(start, &raw mut end).to_bits().into(),
        }
    });
    // A bad base leaves `end` null.
    Reply::new(bits).with_errno(errno).with_number(end.addr().saturating_sub(start.addr()) as u64)
}

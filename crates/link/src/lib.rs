//! Packaging of device code. No I/O: bytes in, bytes out.
#![forbid(unsafe_code)]

pub mod fatbin;

//! PTX text to syntax tree and back, with spans. No I/O.
#![forbid(unsafe_code)]

pub mod ast;

//! Passes over the IR. Each keeps what a kernel computes, and where it faults.
#![forbid(unsafe_code)]

pub mod simplify;
mod specialise;

pub use specialise::{reuse_registers, specialise};

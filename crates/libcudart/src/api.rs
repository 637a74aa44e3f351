//! The entry points, grouped as `cuda_runtime_api.h` groups them.
//!
//! # Safety
//! An `unsafe` entry point asks of its caller what the CUDA runtime API reference asks for that function.

mod copy;
mod device;
mod error;
mod kernel;
mod memory;
mod registration;
mod stream;

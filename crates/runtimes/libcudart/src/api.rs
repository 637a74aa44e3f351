//! The entry points, grouped as `cuda_runtime_api.h` groups them.
//!
//! # Safety
//! An `unsafe` entry point, as each one with a per-thread twin is, asks of its caller what the CUDA runtime API
//! reference asks for that function.

mod copy;
mod device;
mod error;
mod graph;
mod kernel;
mod memory;
mod node;
mod peer;
mod pool;
mod registration;
mod stream;
mod texture;
mod unsupported;

/// For a structure that a call cannot do without.
fn given<T>(pointer: Option<T>) -> ptxkit_cuda_abi::Result<T> {
    pointer.ok_or(ptxkit_cuda_abi::Error::INVALID_VALUE)
}

//! `libcuda.so.1` for the CPU device: C entry points that convert their arguments and call `ptxkit-driver`.
//!
//! The symbols ([`exports`]) come from the table of functions in `ptxkit-cuda-abi`, and each calls its namesake in
//! [`api`].

mod api;
mod arguments;
mod c_types;
mod call;
mod exports;
mod jit_options;
mod pointers;

pub use c_types::LAYOUTS;

#[global_allocator]
static ALLOCATOR: ptxkit_driver::ClaimingAllocator = ptxkit_driver::ClaimingAllocator;

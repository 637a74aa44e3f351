//! The binary interface of CUDA's driver and runtime, for both of its sides.
//!
//! A library that offers the interface and a client that calls it share the types, the constants and the error codes.
//! [`boundary`] has what only the former needs. The code for both sides of each function comes from the [`table`].

pub mod boundary;
pub mod c_types;
mod constants;
mod data;
mod environment;
mod error;
mod from_c;
mod handle;
pub mod per_thread;
pub mod table;
pub mod texture;

pub use constants::*;
pub use data::*;
pub use environment::loads_eagerly;
pub use error::{Error, LoadFailure, Result, Status, require};
pub use from_c::FromC;
pub use handle::*;
pub use ptxkit_target::CudaVersion;

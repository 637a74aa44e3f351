//! The binary interface of CUDA's driver and runtime, for both of its sides.
//!
//! A library that offers the interface and a client that calls it share the types, the constants and the error codes.
//! [`boundary`] has what only the former needs.

pub mod boundary;
mod constants;
mod data;
pub mod entry_point;
mod environment;
mod error;
mod handle;
pub mod per_thread;
pub mod texture;

pub use constants::*;
pub use data::*;
pub use environment::loads_eagerly;
pub use error::{Error, LoadFailure, Result, Status, require};
pub use handle::*;

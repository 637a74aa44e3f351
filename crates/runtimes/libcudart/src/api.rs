//! The behaviour of each row of the table of functions, under the row's name.
//!
//! # Safety
//! An `unsafe` function here asks of its caller what the CUDA runtime API reference asks for that name.

#![expect(non_snake_case, clippy::too_many_arguments, reason = "the C names and signatures")]

mod any_node;
mod copy;
mod device;
mod error;
mod forward;
mod kernel;
mod memory;
mod node;
mod peer;
mod pool;
mod registration;
mod stream;
mod texture;

pub use any_node::*;
pub use copy::*;
pub use device::*;
pub use error::*;
pub use forward::*;
pub use kernel::*;
pub use memory::*;
pub use node::*;
pub use peer::*;
pub use pool::*;
pub use registration::*;
pub use stream::*;
pub use texture::*;

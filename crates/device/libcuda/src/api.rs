//! The behaviour of each row of the table of functions, under the row's name.
//!
//! # Safety
//! An `unsafe` function here asks of its caller what the CUDA driver API reference asks for that name.

#![expect(non_snake_case, clippy::too_many_arguments, reason = "the C names and signatures")]

mod any_node;
mod attribute;
mod capture;
mod context;
mod device;
mod executable;
mod function;
mod graph;
mod launch;
mod library;
mod link;
mod lookup;
mod memory;
mod memory_operation;
mod module;
mod node;
mod peer;
mod pool;
mod sharing;
mod stream;
mod texture;
mod transfer;
mod user_object;
mod virtual_memory;

pub use any_node::*;
pub use attribute::*;
pub use capture::*;
pub use context::*;
pub use device::*;
pub use executable::*;
pub use function::*;
pub use graph::*;
pub use launch::*;
pub use library::*;
pub use link::*;
pub use lookup::*;
pub use memory::*;
pub use memory_operation::*;
pub use module::*;
pub use node::*;
pub use peer::*;
pub use pool::*;
pub use sharing::*;
pub use stream::*;
pub use texture::*;
pub use transfer::*;
pub use user_object::*;
pub use virtual_memory::*;

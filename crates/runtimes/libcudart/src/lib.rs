//! `libcudart.so.12`: the CUDA runtime API as a thin client of the driver API.
//!
//! It adds four things to the driver: a context that appears on first use ([`context`]), modules that load on
//! first use ([`registry`]), `__managed__` variables ([`managed`]), and the last error of each thread ([`call`]).
//! Streams, events, graphs, pools, pointers and error codes are the driver's own. Nothing here knows whether the
//! device is a GPU.
//!
//! The symbols ([`exports`]) come from the table of functions in `ptxkit-cuda-abi`, and each calls its namesake in
//! [`api`].
//!
//! No state has a destructor, so every call still works while the program's static objects are destroyed.

mod api;
mod binary;
mod bind;
mod c_types;
mod call;
mod context;
mod exports;
mod managed;
mod properties;
mod registry;
mod shapes;
mod textures;
mod unread;

pub use c_types::LAYOUTS;

//! `libcudart.so.12`: the CUDA runtime API as a thin client of the driver API.
//!
//! It adds three things to the driver: a context that appears on first use ([`context`]), modules that load on
//! first use ([`registry`]), and the last error of each thread ([`call`]). Streams, events, pointers and error codes
//! are the driver's own. Nothing here knows whether the device is a GPU.
//!
//! No state has a destructor, so every call still works while the program's static objects are destroyed.

mod api;
mod binary;
mod call;
mod context;
mod properties;
mod registry;

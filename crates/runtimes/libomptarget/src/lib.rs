//! `libomptarget.so.19.1`: what clang 19 to 22 call on the host for OpenMP offload, as a client of the driver API.
//!
//! Programs register their device code ([`image`]), which a [`device`] loads on first use ([`module`]). The clauses of
//! a construct become a list of items ([`item`]). These change the device's [`table`] and move data ([`mapping`]), and
//! a target region then runs its kernel ([`region`]). Nothing here knows whether the device is a GPU.
//!
//! Every call finishes its work before it returns: for `nowait`, clang makes the call from a task of libomp's. No state
//! has a destructor, so every call still works while the program's static objects are destroyed.

mod abi;
mod api;
mod device;
mod entries;
mod fatal;
mod image;
mod item;
mod libomp;
mod mapping;
mod module;
mod pool;
mod reference;
mod region;
mod release;
mod report;
mod section;
mod session;
mod settings;
mod shape;
mod source;
mod state;
mod storage;
mod table;
mod transfer;
mod unified;

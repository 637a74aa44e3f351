//! Runs compiled code, and serves its calls back.
//!
//! The code runs on a [fiber](fiber). So a call back can suspend it anywhere, and after a fault nothing has to unwind.

mod anchors;
mod cells;
mod fiber;
mod grid;
mod server;
mod slots;
mod warp;

pub use grid::GridRunner;
pub use slots::{Refill, Slot};
pub use warp::WarpRunner;

/// Gives 1 if the warp has been deoptimised, and else 0. `calls` has room for the deepest chain of calls.
pub type Entry = unsafe extern "C" fn(context: *mut Context, thread: u32, mask: u32, top: u64, calls: *mut u32) -> u32;

/// What [`Context::refill`] gives in place of a delta. No range lies that far from its bytes.
pub const FAILED: u64 = 1 << 63;
/// Ends the list of the calls under way. As a step's origin, it stands for the last of them.
pub const NO_CALL: u32 = u32::MAX;

/// What compiled code is told. It reads the fields by their offsets, and the [`Slot`]s follow.
#[repr(C)]
pub struct Context {
    /// The rectangle of blocks to run.
    pub first_block: [u32; 3],
    pub end_block: [u32; 2],
    /// The block that is running. Code that runs many keeps it up to date.
    pub block: [u32; 3],
    pub grid_size: [u32; 3],
    pub stack_bytes: u64,
    pub shared_bytes: u64,
    /// Addresses on the host.
    pub shared: u64,
    pub stacks: u64,
    pub parameters: u64,
    pub variables: u64,
    /// The address of a word for each of [`crate::manifest::Header::anchors`].
    pub anchors: u64,
    pub scratch: u64,
    pub spill: u64,
    /// A recursive function overflows the stack if it starts below this.
    pub native_limit: u64,
    /// The local address of the frame of a call that goes on at a loop.
    pub resumed_frame: u64,
    /// A sum of what the running warp has polled since its last trip ended, or 0 if that is nothing.
    pub digest: u64,
    server: *mut std::ffi::c_void,
    /// `step` is the number of a [`crate::manifest::Step`], and `thread` the one in the gang's first lane.
    pub take_step: unsafe extern "C" fn(context: *mut Self, step: u32, thread: u32, mask: u32) -> u32,
    /// Gives the host's address for a scalar access.
    pub locate:
        unsafe extern "C" fn(context: *mut Self, Refill, thread: u32, address: u64, step: u32, mask: u32) -> u64,
    /// Gives the delta if the check passes with its slot refilled.
    pub refill: unsafe extern "C" fn(context: *mut Self, Refill, thread: u32, address: u64, reach: i64) -> u64,
    /// Likewise for lanes that may be in different ranges. Their deltas replace their addresses in the scratch area.
    pub refill_each: unsafe extern "C" fn(context: *mut Self, Refill, mask: u32, reach: i64) -> u64,
}

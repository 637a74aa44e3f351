//! What one instruction does to a warp of the CPU device, apart from control flow.
//!
//! [`ThreadBlock::execute`] carries out any such instruction. The interpreter calls it for those that have no [`Step`], and
//! generated code for whatever it does not do inline, so that a fault, an atomic or a rare operation has one
//! implementation.

mod access;
mod atomic;
mod collective;
mod compute;
mod copies;
mod fault;
mod grid;
mod half_warp;
mod indivisible;
mod lanes;
mod mask;
mod matrix;
mod nested;
mod printf;
mod retained;
mod single;
mod span;
mod step;
mod system;
mod tensor_core;
mod texture;
mod thread_block;
mod translate;
mod vectors;

pub use collective::exchange;
pub use fault::{BadAccess, Cause, Fault};
pub use grid::{Grid, Limits, Progress, coordinates};
pub use lanes::{HALF_WARP, HALVES, Lanes, WARP_SIZE, lane_numbers};
pub use mask::LaneMask;
pub use nested::{Launcher, NestedLaunch};
pub use single::SingleAccess;
pub use span::Span;
pub use step::{Active, Decoder, Step};
pub use thread_block::ThreadBlock;
pub use translate::{JUNK, Overrun, SHARED_MARGIN};
pub use vectors::{HOST_VECTOR_BITS, in_widest_vectors};

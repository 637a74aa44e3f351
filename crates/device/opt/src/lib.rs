//! Analyses of the IR and passes over it. Each pass keeps what a kernel computes, and where it faults.
//!
//! The JIT takes a kernel through these, in this order:
//!
//! 1. [`Unit::optimise`] builds [SSA form](ssa), inlines, promotes stack slots and simplifies.
//! 2. [`ssa::split_regions`] cuts the kernel at its barriers.
//! 3. [`shape`] finds what the lanes of a gang have in common.
//! 4. [`Passes::speculate`] adds what it can only guess.
//! 5. [`Passes::guard_accesses`] adds, merges and hoists the [bounds checks](checks).
//!
//! The interpreter uses [`specialise`], which needs no SSA form.
#![forbid(unsafe_code)]

pub mod analysis;
pub mod checks;
mod edit;
mod passes;
pub mod shape;
pub mod simplify;
mod specialise;
mod speculate;
mod split;
pub mod ssa;
mod unit;
mod widened;

pub use edit::size;
pub use passes::{OPTIONAL_PASSES, Passes, SKIPPED_PASSES, is_enabled};
pub use specialise::{fold, fold_offsets, reuse_registers, specialise};
pub use speculate::speculate;
pub use split::{join_returns, split_at_collectives, split_at_stops};
pub use unit::{Goal, Start, Unit};
pub use widened::mark_widened_atomics;

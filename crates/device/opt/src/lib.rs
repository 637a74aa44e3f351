//! Passes over the IR. Each keeps what a kernel computes, and where it faults.
#![forbid(unsafe_code)]

mod inline;
pub mod simplify;
mod specialise;
mod split;
mod widened;

pub use inline::{InlineLimit, inline_calls};
pub use specialise::{fold, fold_offsets, reuse_registers, specialise};
pub use split::{may_stop, split_at_stops};
pub use widened::mark_widened_atomics;

//! Bounds checks as instructions: each access gets one, neighbours share one, and a loop has its own before it starts.

mod hoist;
mod insert;
mod merge;
mod recurrence;

pub use hoist::hoist_checks;
pub use insert::{Sizes, drop_stray_guards, insert_checks, is_plain_access, remove_checks};
pub use merge::{CLUSTER_BYTES, cluster_loads, merge_checks};

//! The pieces of work in streams, such as launches, copies and frees: their order, and the bytes that each has touched.

mod byte_set;
mod footprints;
mod order;

pub use self::footprints::{Act, Footprints, Party};
pub use self::order::{Pending, Work, WorkOrder};

//! Facts about a function whose blocks are in order. None of these changes it.

mod address;
mod calls;
mod definitions;
mod dominators;
mod intervals;
mod loops;

pub use address::{Address, Area, Term};
pub use calls::{CallGraph, Summary};
pub use definitions::Definitions;
pub use dominators::{Dominators, Edges, predecessors};
pub use intervals::Intervals;
pub use loops::{Loop, Loops};

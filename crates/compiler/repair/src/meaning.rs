//! The edits to the front end's IR. Device code is debugged against nvcc and against real boards, so the optimiser may
//! not conclude from undefined behaviour what they do not. [`flags::MEANING`](crate::flags::MEANING) has the part of
//! that for which clang has flags.
//!
//! Some of these leave a placeholder, which their `finish` takes away once the optimiser has run.

pub(crate) mod atomics;
pub(crate) mod by_value;
pub(crate) mod conversions;
pub(crate) mod front_end;
pub(crate) mod launches;
pub(crate) mod memory;
pub(crate) mod operands;
pub(crate) mod promises;
pub(crate) mod qualifiers;
pub(crate) mod restrict;
pub(crate) mod strided_loops;
pub(crate) mod unset;
pub(crate) mod variadic;

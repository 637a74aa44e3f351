//! The repairs of optimised IR, with one module for each kind.

pub(crate) mod aliases;
pub(crate) mod atomics;
pub(crate) mod barriers;
pub(crate) mod calls;
pub(crate) mod constructors;
pub(crate) mod flush;
pub(crate) mod invokes;
pub(crate) mod labels;
pub(crate) mod local_atomics;
pub(crate) mod math;
pub(crate) mod names;
pub(crate) mod refusals;
pub(crate) mod registers;
pub(crate) mod signs;
pub(crate) mod stack;
pub(crate) mod structures;
pub(crate) mod unreachable;
pub(crate) mod variables;
pub(crate) mod vectors;
pub(crate) mod weak;
pub(crate) mod wide;

//! Reads `functions.table`, the one table of the driver's and the runtime's functions, and makes code from it.
//!
//! The head of that file describes its rows. Build scripts and tests use this module, and no library does at run time.

pub mod header;
#[cfg(test)]
mod hip;
mod parse;
mod row;
pub mod rust;
pub mod typedefs;

pub use parse::{TableError, parse};
pub use row::{Behaviour, CType, FIRST_V2, Function, Library, Parameter, Signature};

/// The rows of the table, in order.
pub fn functions() -> Result<Vec<Function>, TableError> {
    parse(include_str!("../functions.table"))
}

//! The library's exported symbols, which the build script writes from the table of functions.
//!
//! # Safety
//! Each asks of its caller what the API reference asks. That is also what `FromC` and the function in `api` need.

#![expect(non_snake_case, reason = "the C names")]
#![expect(unused_unsafe, reason = "every call has one form, whether or not it needs the block")]
#![expect(clippy::undocumented_unsafe_blocks, reason = "the note above covers each")]

use crate::call::fail;
use crate::{api, c_types as c};

include!(concat!(env!("OUT_DIR"), "/exports.rs"));

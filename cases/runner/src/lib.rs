//! The format of the test cases, and what counts as a pass. `cargo test`, `cases/run` and the GPU check all go by this
//! crate, and [`FORMAT`] describes it.
#![forbid(unsafe_code)]

mod case;
mod header;
mod judge;
mod tools;

pub use case::{Case, Group};
pub use header::{FORMAT, Header};
pub use judge::Expected;
pub use tools::{SECONDS, ptxas, time_limited};

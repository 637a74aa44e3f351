//! Which passes run before the optimiser and after it.

mod prepare;
mod repair;

pub use self::prepare::prepare;
pub use self::repair::repair;

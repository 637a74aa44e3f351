//! LLVM IR as text. Nothing here knows of gangs, masks or memory.

mod lines;
mod mask;
mod matrix;
mod operation;
mod payload;
mod text;
mod value;

pub use lines::Lines;
pub use matrix::is_inline_product;
pub use operation::is_inline;
pub use text::{Counter, Head, LIKELY, Text, escaped, joined, parameters_like, structure};
pub use value::{Type, Val};

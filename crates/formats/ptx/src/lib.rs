//! PTX text to syntax tree and back, with spans. No I/O.
//!
//! [`parse`] checks the grammar alone. Whether names are declared, opcodes exist and the version is one that a device
//! runs is for whoever uses the tree. Printing an [`ast::Module`] gives PTX that means the same.
#![forbid(unsafe_code)]

pub mod ast;
mod body;
mod constant;
mod demangle;
mod diagnostic;
mod exports;
mod keywords;
mod layout;
mod lexer;
mod numbers;
mod parser;
mod printer;
pub mod quirks;
mod spelling;
mod string;
mod text;

pub use demangle::demangle;
pub use diagnostic::Diagnostic;
pub use exports::exported_names;
pub use parser::{Bodies, LocationInText, Names, Outline, Piece, outline, parse, skim};
pub use quirks::{place_of_region, target_region};
pub use spelling::{c_spelling, spelling};

//! Lowers PTX to the IR: names are resolved, and modifiers are decoded once. Nothing later reads an opcode.
//!
//! `opcodes.rs` has a row for each instruction, which names the function that lowers it.
#![forbid(unsafe_code)]

mod approximate;
mod asynchronous;
mod bits;
mod builder;
mod call;
mod compare;
mod convert;
mod convert_small;
#[cfg(test)]
mod differential;
mod float;
mod function;
mod half;
mod initializer;
mod instruction;
mod integer;
mod location;
mod matrix;
mod matrix_transfer;
mod memory;
mod opcodes;
mod operand;
mod operand_check;
mod program;
mod restrictions;
mod scope;
mod semantics;
mod signature;
mod special;
mod symbols;
mod sync;
mod table;
mod texture;
mod version;
mod video;

pub use initializer::initial_bytes;
pub use program::{RedZones, lower_kernel};
pub use symbols::{ModuleVariable, Symbols};
pub use version::needed_version;

use ptxkit_ptx::Diagnostic;
use ptxkit_ptx::ast::Span;

#[derive(Clone, Debug)]
pub enum Error {
    /// No GPU would take this PTX either.
    Invalid(Diagnostic),
    /// The CPU device cannot run this yet.
    Unsupported(Diagnostic),
}

impl Error {
    fn invalid(message: impl Into<String>, span: Span) -> Self {
        Self::Invalid(Diagnostic::new(message, span))
    }

    fn unsupported(feature: impl std::fmt::Display, span: Span) -> Self {
        Self::Unsupported(Diagnostic::new(format!("the CPU device does not support {feature}"), span))
    }
}

type Result<T> = std::result::Result<T, Error>;

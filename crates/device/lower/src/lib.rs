//! Lowers PTX to the IR: names are resolved, and modifiers are decoded once.
#![forbid(unsafe_code)]

mod approximate;
mod asynchronous;
mod bits;
mod builder;
mod call;
mod compare;
mod convert;
mod convert_small;
mod float;
mod forms;
mod function;
mod half;
mod initializer;
mod instruction;
mod integer;
mod matrix;
mod matrix_transfer;
mod memory;
mod oldest_arch;
mod operand;
mod program;
mod scope;
mod special;
mod symbols;
mod sync;
mod texture;
mod video;

pub use initializer::initial_bytes;
pub use program::{lower_kernel, lower_kernel_for_checking};
pub use symbols::{ModuleVariable, Symbols};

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

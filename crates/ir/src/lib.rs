//! PTX lowered to a small typed IR: names resolved, modifiers decoded once.
//!
//! Most PTX instructions become a few [`Operation`]s: `mad.wide` is two extensions, a multiplication and an addition,
//! and `.ftz` is an operation of its own. So the engines have little to agree on, and [`Operation::evaluate`] says
//! what that is.
//!
//! Registers are mutable, as in PTX. The blocks of a function stand in the order in which a diverged warp runs them;
//! see [`order_blocks`].
#![forbid(unsafe_code)]

mod evaluate;
mod id;
mod initializer;
mod instruction;
mod liveness;
mod lower;
pub mod matrix;
pub mod mbarrier;
mod notes;
mod operands;
mod operation;
mod order;
mod print;
mod program;
pub mod simplify;
mod small_float;
mod soft_float;
mod specialise;
mod symbols;
pub mod texture;
mod verify;
mod wait;
pub mod window;

pub use evaluate::{Evaluator, sign_extend};
pub use id::{BlockId, FunctionId, Id, IdVec, OriginId, Reg, SiteId, VariableId};
pub use initializer::initial_bytes;
pub use instruction::*;
pub use liveness::live_in;
pub use lower::{lower_kernel, lower_kernel_for_checking};
pub use notes::{InstructionNote, Notes, SharedVariable, alloca_margin};
pub use operation::{BitOp, FloatCondition, FloatOp, Format, IntCondition, IntOp, Operation, Rounding, Width};
pub use order::{TooTangled, order_blocks};
pub use program::*;
pub use small_float::SmallFloat;
pub use specialise::{reuse_registers, specialise};
pub use symbols::{ModuleVariable, Symbols};
pub use verify::verify;
pub use wait::waiting_latches;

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

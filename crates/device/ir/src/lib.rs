//! The CPU device's small typed IR: its meaning, its text form and its verifier. It knows no PTX.
//!
//! Most PTX instructions become a few [`Operation`]s: `mad.wide` is two extensions, a multiplication and an addition,
//! and `.ftz` is an operation of its own. So the engines have little to agree on, and [`Operation::evaluate`] says
//! what that is.
//!
//! Registers are mutable, as in PTX. The blocks of a function stand in the order in which a diverged warp runs them;
//! see [`order_blocks`].
#![forbid(unsafe_code)]

mod directed;
mod effects;
mod evaluate;
mod id;
mod instruction;
mod liveness;
pub mod matrix;
pub mod mbarrier;
mod operands;
mod operation;
mod order;
mod origin;
mod program;
mod semantics;
mod small_float;
mod text;
pub mod texture;
mod types;
mod verify;
mod wait;
pub mod window;

pub use effects::{Control, Effects};
pub use evaluate::{Evaluator, sign_extend};
pub use id::{BasicBlockId, CallSiteId, FunctionId, Id, IdVec, OriginId, Reg, SiteId, VariableId};
pub use instruction::*;
pub use liveness::live_in;
pub use operation::{BitOp, FloatCondition, FloatOp, IntCondition, IntOp, Operation};
pub use order::{MOST_BLOCKS_IN_LOOPS, TooTangled, order_blocks};
pub use origin::{Location, Origin, SourcePosition};
pub use program::*;
pub use semantics::{Order, Proxy, Scope, Semantics};
pub use small_float::SmallFloat;
pub use text::ParseError;
pub use types::{Format, Rounding, Width};
pub use verify::{verify, verify_after, verify_function_after};
pub use wait::waiting_latches;

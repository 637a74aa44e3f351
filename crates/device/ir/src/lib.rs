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
mod instruction;
mod liveness;
pub mod matrix;
pub mod mbarrier;
mod notes;
mod operands;
mod operation;
mod order;
mod print;
mod program;
mod small_float;
mod soft_float;
pub mod texture;
mod verify;
mod wait;
pub mod window;

pub use evaluate::{Evaluator, sign_extend};
pub use id::{BasicBlockId, FunctionId, Id, IdVec, OriginId, Reg, SiteId, VariableId};
pub use instruction::*;
pub use liveness::live_in;
pub use notes::{InstructionNote, Notes, SHARED_GAP, SharedVariable, alloca_margin};
pub use operation::{BitOp, FloatCondition, FloatOp, Format, IntCondition, IntOp, Operation, Rounding, Width};
pub use order::{MOST_BLOCKS_IN_LOOPS, TooTangled, order_blocks};
pub use program::*;
pub use small_float::SmallFloat;
pub use verify::verify;
pub use wait::waiting_latches;

//! What the checker needs to know of a kernel, and the engines do not.

use crate::{IdVec, OriginId};

/// Before each shared variable, and before dynamic shared memory.
pub const SHARED_GAP: u32 = 256 << 10;

/// What an `alloca` takes on each side of its bytes, in a kernel that is lowered for checking.
pub fn alloca_margin(align: u32) -> u64 {
    align.max(256).into()
}

#[derive(Debug, Default)]
pub struct Notes {
    pub instructions: IdVec<OriginId, InstructionNote>,
    /// In the order of their addresses.
    pub shared_variables: Vec<SharedVariable>,
}

#[derive(Debug, Default)]
pub struct InstructionNote {
    /// With its modifiers, among them the scope and the memory order.
    pub opcode: String,
    /// False if the compiler merged or moved it, so that its position is only that of the code before.
    pub has_own_line: bool,
}

#[derive(Debug)]
pub struct SharedVariable {
    pub name: String,
    pub address: u32,
    pub size: u32,
}

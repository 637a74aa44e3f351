//! The ways in which a kernel can be wrong.

use std::fmt;

use ptxkit_ir::{OriginId, Space};

#[derive(Clone, Debug)]
pub struct Fault {
    pub cause: Cause,
    pub block: [u32; 3],
    pub thread: [u32; 3],
    pub origin: OriginId,
    /// The calls under way, innermost first. It lacks those that the JIT has inlined.
    pub callers: Vec<OriginId>,
}

/// The lane at fault, and what it did.
pub(crate) type LaneResult<T> = Result<T, Box<(usize, Cause)>>;

#[derive(Clone, Debug)]
pub enum Cause {
    IllegalAddress(BadAccess),
    MisalignedAddress(BadAccess),
    ReadOnly(BadAccess),
    /// PTX has atomics only on global and shared memory.
    LocalAtomic(BadAccess),
    /// The host has no room for the registers of the block.
    OutOfHostMemory,
    Trap,
    /// With the text of the assertion and where it stands.
    Assert(String),
    StackOverflow,
    /// The address is no function, or is one with other parameters.
    InvalidCall(u64),
    InvalidFree(u64),
    InvalidBarrier,
    InvalidTexture(u64),
    /// With the byte, row, plane and layer.
    OutsideSurface([i64; 4]),
    /// A matrix instruction needs all 32 lanes.
    IncompleteWarp,
    Deadlock,
}

#[derive(Clone, Copy, Debug)]
pub struct BadAccess {
    pub space: Space,
    pub address: u64,
    pub size: u32,
    pub writes: bool,
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::IllegalAddress(access) => write!(f, "illegal {access}"),
            Self::MisalignedAddress(access) => write!(f, "misaligned {access}"),
            Self::ReadOnly(access) => write!(f, "illegal {access}, which is read-only"),
            Self::LocalAtomic(access) => write!(f, "atomic {access}, where only global and shared memory have atomics"),
            Self::OutOfHostMemory => write!(f, "the host has no memory for the registers of the block"),
            Self::Trap => write!(f, "trap"),
            Self::Assert(assertion) => write!(f, "failed assertion {assertion}"),
            Self::StackOverflow => write!(f, "stack overflow"),
            Self::InvalidCall(address) => write!(f, "call to {address:#x}, which is no function of that type"),
            Self::InvalidFree(address) => {
                write!(f, "free of {address:#x}, which the kernel's malloc has not handed out")
            }
            Self::InvalidTexture(object) => {
                write!(f, "use of {object:#x}, which is no texture or surface object of that kind")
            }
            Self::OutsideSurface([x, y, z, layer]) => {
                write!(f, "access outside a surface, at byte {x} of row {y}, plane {z}, layer {layer}")
            }
            Self::InvalidBarrier => write!(f, "barrier with a bad number or thread count"),
            Self::IncompleteWarp => write!(f, "matrix instruction in a warp that lacks some of its 32 threads"),
            Self::Deadlock => write!(f, "deadlock at a barrier or warp collective that other threads will never reach"),
        }
    }
}

impl fmt::Display for BadAccess {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let space = match self.space {
            Space::Generic | Space::Global => "",
            Space::Shared => "shared ",
            Space::Local => "local ",
            Space::Param => "parameter ",
        };
        let verb = if self.writes { "write to" } else { "read from" };
        write!(f, "{}-byte {verb} {space}address {:#x}", self.size, self.address)
    }
}

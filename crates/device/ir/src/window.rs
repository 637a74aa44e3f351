//! Where the state spaces lie among generic addresses. PTX ISA, "Generic Addressing".
//!
//! Global and constant addresses are host addresses. The other spaces count from zero, and each has a window above
//! all that a host can map.

use crate::Space;

pub const SHARED: u64 = 0x0100_0000_0000_0000;
pub const LOCAL: u64 = 0x0200_0000_0000_0000;
pub const PARAM: u64 = 0x0300_0000_0000_0000;
/// Function pointers. Each module has a window of its own from here on.
pub const FUNCTIONS: u64 = 0x0400_0000_0000_0000;
pub const SIZE: u64 = 1 << 32;

/// What to add to an address in this space to make it generic.
#[inline]
pub fn of(space: Space) -> u64 {
    match space {
        Space::Generic | Space::Global => 0,
        Space::Shared => SHARED,
        Space::Local => LOCAL,
        Space::Param => PARAM,
    }
}

/// The start of the window that a generic address would be in.
pub fn holding(address: u64) -> u64 {
    address / SIZE * SIZE
}

/// The window that a constant is meant for, if an index is yet to be added to it. It may lie a little below.
pub fn nearest(constant: u64) -> u64 {
    holding(constant.wrapping_add(SIZE / 2))
}

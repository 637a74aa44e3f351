//! Limits of the architectures from sm_50 on.

use crate::Arch;

pub const WARP_SIZE: u32 = 32;
pub const MAX_THREADS_PER_BLOCK: u32 = 1024;
pub const MAX_BLOCK_DIM: [u32; 3] = [1024, 1024, 64];
pub const MAX_GRID_DIM: [u32; 3] = [i32::MAX as u32, 65535, 65535];
pub const BARRIERS_PER_BLOCK: u32 = 16;
/// Bytes of shared memory that a block gets without opting in to more.
pub const SHARED_MEMORY_PER_BLOCK: u32 = 48 * 1024;
pub const CONSTANT_MEMORY: u32 = 64 * 1024;
pub const LOCAL_MEMORY_PER_THREAD: u32 = 512 * 1024;
/// The most that any architecture allows for a kernel's parameters.
pub const PARAMETER_BYTES: u32 = 32764;

/// Bytes of parameters that a kernel may have before PTX 8.1, and before sm_70.
pub const SMALL_PARAMETER_BYTES: u32 = 4352;

/// Bytes of parameters that a kernel for this architecture may have.
pub const fn parameter_bytes(arch: Arch) -> u32 {
    if arch.number() >= 70 { PARAMETER_BYTES } else { SMALL_PARAMETER_BYTES }
}

/// Bytes of shared memory that a block may opt in to.
pub const fn opt_in_shared_memory(board: Arch) -> u32 {
    match board.number() {
        ..70 => SHARED_MEMORY_PER_BLOCK,
        70..75 => 96 << 10,
        75 => 64 << 10,
        80 | 87 => 163 << 10,
        90..120 => 227 << 10,
        _ => 99 << 10,
    }
}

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

/// What one multiprocessor of a board holds. CUDA C++ Programming Guide, "Technical Specifications per Compute
/// Capability".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Multiprocessor {
    pub threads: u32,
    pub blocks: u32,
    pub registers: u32,
    pub registers_per_block: u32,
    pub shared_bytes: u32,
    /// The most that one block may opt in to.
    pub shared_bytes_per_block: u32,
    /// What the driver takes for itself from the shared memory of each block.
    pub reserved_shared_bytes: u32,
}

impl Multiprocessor {
    pub const fn of(board: Arch) -> Self {
        let (threads, blocks, shared_kib, per_block_kib) = match board.number() {
            52 | 61 => (2048, 32, 96, 48),
            ..70 => (2048, 32, 64, 48),
            70..75 => (2048, 32, 96, 96),
            75 => (1024, 16, 64, 64),
            80 => (2048, 32, 164, 163),
            87 => (1536, 16, 164, 163),
            89 | 120.. => (1536, 24, 100, 99),
            90 | 100 | 103 => (2048, 32, 228, 227),
            91.. => (1536, 24, 228, 227),
            _ => (1536, 16, 100, 99),
        };
        Self {
            threads,
            blocks,
            registers: 64 << 10,
            registers_per_block: if matches!(board.number(), 53 | 62) { 32 << 10 } else { 64 << 10 },
            shared_bytes: shared_kib << 10,
            shared_bytes_per_block: per_block_kib << 10,
            reserved_shared_bytes: if board.number() >= 80 { 1 << 10 } else { 0 },
        }
    }
}

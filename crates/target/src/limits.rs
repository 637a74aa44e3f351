//! Limits that every architecture from sm_50 on shares.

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

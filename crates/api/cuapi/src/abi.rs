//! The plain data and the constants of the driver API, as `cuda.h` declares them.
//!
//! C enumerations are integers here, since a caller may pass any value.

pub mod texture;

use std::ffi::{c_int, c_uint};
use std::mem::MaybeUninit;

use ptxkit_target::limits;

use crate::Context;

/// `CUdeviceptr`, and any other address in the one space that the host and the devices share.
pub type Address = u64;

/// A symbol that only ptxkit's own driver exports.
pub const CPU_DRIVER_MARK: &str = "ptxkitCpuDriver";

/// Stands for the host where a device's ordinal is expected.
pub const HOST_ORDINAL: c_int = -1;
pub const INVALID_ORDINAL: c_int = -2;

pub type Uuid = [u8; 16];

/// `CUhostFn`. The argument is the caller's own pointer.
pub type HostFunction = unsafe extern "C" fn(usize);
/// `CUstreamCallback`, for a library's own type of stream handle.
pub type StreamCallback<Stream> = unsafe extern "C" fn(Stream, crate::Status, usize);

/// Is given the address and the length of the text that explains a kernel's fault, before any call returns the error.
pub type FaultListener = unsafe extern "C" fn(*const u8, usize);

/// What stands between `<<<` and `>>>`, apart from the stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct LaunchShape {
    pub grid: [u32; 3],
    pub block: [u32; 3],
    pub shared_bytes: u32,
}

impl LaunchShape {
    pub fn threads_per_block(&self) -> u32 {
        self.block.into_iter().fold(1, u32::saturating_mul)
    }

    pub fn has_valid_dimensions(&self) -> bool {
        let within = |sizes: [u32; 3], most: [u32; 3]| (0..3).all(|axis| (1..=most[axis]).contains(&sizes[axis]));
        within(self.grid, limits::MAX_GRID_DIM)
            && within(self.block, limits::MAX_BLOCK_DIM)
            && self.threads_per_block() <= limits::MAX_THREADS_PER_BLOCK
    }
}

/// `CUDA_MEMCPY2D`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Copy2d {
    pub from: Copy2dSide,
    pub to: Copy2dSide,
    pub width: usize,
    pub height: usize,
}

#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Copy2dSide {
    pub x: usize,
    pub y: usize,
    pub memory_type: c_uint,
    pub host: Address,
    pub device: Address,
    pub array: usize,
    pub pitch: usize,
}

impl Copy2dSide {
    pub fn new(memory_type: c_uint, address: Address, pitch: usize) -> Self {
        let side = Self { memory_type, pitch, ..Self::default() };
        if memory_type == memory_type::HOST { Self { host: address, ..side } } else { Self { device: address, ..side } }
    }

    /// `x` is in bytes.
    pub fn of_array(array: usize, x: usize, y: usize) -> Self {
        Self { memory_type: memory_type::ARRAY, array, x, y, ..Self::default() }
    }
}

/// `CUDA_MEMCPY3D`, and `CUDA_MEMCPY3D_PEER`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Copy3d {
    pub from: Copy3dSide,
    pub to: Copy3dSide,
    pub width: usize,
    pub height: usize,
    pub depth: usize,
}

#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Copy3dSide {
    pub x: usize,
    pub y: usize,
    pub z: usize,
    pub level: usize,
    pub memory_type: c_uint,
    pub host: Address,
    pub device: Address,
    pub array: usize,
    /// Only a copy between peers has one.
    pub context: Context,
    pub pitch: usize,
    /// The rows from one slice to the next.
    pub height: usize,
}

impl Copy3d {
    pub fn linear(to: Address, from: Address, width: usize, direction: Direction) -> Self {
        let (from_type, to_type) = direction.memory_types();
        let (from, to) = (Copy2dSide::new(from_type, from, width), Copy2dSide::new(to_type, to, width));
        Copy2d { from, to, width, height: 1 }.into()
    }
}

impl From<Copy2d> for Copy3d {
    fn from(Copy2d { from, to, width, height }: Copy2d) -> Self {
        let one_slice = |side: Copy2dSide| Copy3dSide { height: side.y.saturating_add(height), ..side.into() };
        Self { from: one_slice(from), to: one_slice(to), width, height, depth: 1 }
    }
}

impl From<Copy2dSide> for Copy3dSide {
    fn from(Copy2dSide { x, y, memory_type, host, device, array, pitch }: Copy2dSide) -> Self {
        Self { x, y, memory_type, host, device, array, pitch, ..Self::default() }
    }
}

impl Copy3dSide {
    /// The address that the position counts from.
    pub fn base(&self) -> Address {
        if self.memory_type == memory_type::HOST { self.host } else { self.device }
    }
}

/// `CUDA_KERNEL_NODE_PARAMS_v1` and `cudaKernelNodeParams`, which differ in how they name the kernel.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct KernelParameters<Function> {
    pub function: Function,
    pub shape: LaunchShape,
    pub arguments: *const *const u8,
    pub extra: *const usize,
}

/// `CUlaunchConfig`, for a library's own type of stream handle.
#[repr(C)]
pub struct LaunchConfig<Stream> {
    pub shape: LaunchShape,
    pub stream: Stream,
    pub attributes: *const LaunchAttribute,
    pub attribute_count: c_uint,
}

/// `CUlaunchAttribute` and `cudaLaunchAttribute`.
#[repr(C, align(8))]
pub struct LaunchAttribute {
    /// A [`launch_attribute`].
    pub id: c_uint,
    padding: c_uint,
    /// A union, of which the attribute's own part is set.
    pub value: [MaybeUninit<c_uint>; 16],
}

/// What a copy's caller says of its two addresses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    HostToDevice,
    DeviceToHost,
    DeviceToDevice,
    /// The driver tells from the addresses.
    Inferred,
}

impl Direction {
    /// The [`memory_type`] of the source, and that of the destination.
    pub fn memory_types(self) -> (c_uint, c_uint) {
        use memory_type::{DEVICE, HOST, UNIFIED};
        match self {
            Self::HostToDevice => (HOST, DEVICE),
            Self::DeviceToHost => (DEVICE, HOST),
            Self::DeviceToDevice => (DEVICE, DEVICE),
            Self::Inferred => (UNIFIED, UNIFIED),
        }
    }
}

/// Whether `cuMemAdvise` heeds its device for this [`advice`].
pub fn advice_names_a_device(advice: c_uint) -> bool {
    matches!(advice, advice::SET_PREFERRED_LOCATION | advice::SET_ACCESSED_BY | advice::UNSET_ACCESSED_BY)
}

macro_rules! constants {
    ($($(#[$doc:meta])* $group:ident { $($name:ident = $value:literal),* $(,)? })*) => {$(
        $(#[$doc])*
        pub mod $group {
            $(pub const $name: std::ffi::c_uint = $value;)*
        }
    )*};
}

constants! {
    /// `CUmemorytype`.
    memory_type { HOST = 1, DEVICE = 2, ARRAY = 3, UNIFIED = 4 }
    /// `CUctx_flags`.
    context_flag { BLOCKING_SYNC = 4, SCHEDULE_MASK = 7, MAP_HOST = 8, KEEP_LOCAL_MEMORY = 16 }
    /// `CUstream_flags`.
    stream_flag { NON_BLOCKING = 1 }
    /// `CUevent_flags`.
    event_flag { BLOCKING_SYNC = 1, DISABLE_TIMING = 2, INTERPROCESS = 4 }
    /// `CU_MEMHOSTALLOC_*`. The first two are also `CU_MEMHOSTREGISTER_*`.
    host_memory_flag { PORTABLE = 1, MAPPED = 2, WRITE_COMBINED = 4 }
    /// `CUmemAttach_flags`.
    attach_flag { GLOBAL = 1, HOST = 2, SINGLE = 4 }
    /// `CUlaunchAttributeID`.
    launch_attribute {
        IGNORE = 0, COOPERATIVE = 2, CLUSTER_DIMENSION = 4, CLUSTER_SCHEDULING = 5, MAY_OVERLAP_PREDECESSOR = 6,
        PRIORITY = 8, SYNC_DOMAIN_MAP = 9, SYNC_DOMAIN = 10, SHARED_CARVEOUT = 14,
    }
    /// `CUmem_advise`.
    advice {
        SET_READ_MOSTLY = 1, UNSET_READ_MOSTLY = 2, SET_PREFERRED_LOCATION = 3, UNSET_PREFERRED_LOCATION = 4,
        SET_ACCESSED_BY = 5, UNSET_ACCESSED_BY = 6,
    }
    /// `CUlimit`.
    limit { STACK_SIZE = 0, PRINTF_FIFO_SIZE = 1, MALLOC_HEAP_SIZE = 2, LAST = 6 }
    /// `CUfunc_cache`.
    cache_preference { NONE = 0, LAST = 3 }
    /// `CUjit_option`.
    jit_option {
        MAX_REGISTERS = 0, THREADS_PER_BLOCK = 1, WALL_TIME = 2, INFO_LOG_BUFFER = 3, INFO_LOG_BUFFER_SIZE = 4,
        ERROR_LOG_BUFFER = 5, ERROR_LOG_BUFFER_SIZE = 6, OPTIMIZATION_LEVEL = 7, DEBUG_INFO = 11, LINE_INFO = 13,
        CACHE_MODE = 14,
    }
    /// `CUpointer_attribute`.
    pointer_attribute {
        CONTEXT = 1, MEMORY_TYPE = 2, DEVICE_POINTER = 3, HOST_POINTER = 4, IS_MANAGED = 8, DEVICE_ORDINAL = 9,
        IS_IPC_CAPABLE = 10, RANGE_START = 11, RANGE_SIZE = 12, IS_MAPPED = 13, POOL = 17,
    }
    /// `CUfunction_attribute`.
    function_attribute {
        MAX_THREADS_PER_BLOCK = 0, SHARED_BYTES = 1, CONSTANT_BYTES = 2, LOCAL_BYTES = 3, REGISTERS = 4,
        PTX_VERSION = 5, BINARY_VERSION = 6, CACHE_MODE_CA = 7, MAX_DYNAMIC_SHARED_BYTES = 8, SHARED_CARVEOUT = 9,
        FIRST_OF_CLUSTERS = 10, LAST_OF_CLUSTERS = 15,
    }
    /// `CUdevice_attribute`. `cudaDeviceAttr` has the same values.
    device_attribute {
        MAX_THREADS_PER_BLOCK = 1, MAX_BLOCK_DIM_X = 2, MAX_BLOCK_DIM_Z = 4, MAX_GRID_DIM_X = 5, MAX_GRID_DIM_Z = 7,
        SHARED_MEMORY_PER_BLOCK = 8, CONSTANT_MEMORY = 9, WARP_SIZE = 10, MAX_PITCH = 11, REGISTERS_PER_BLOCK = 12,
        CLOCK_RATE = 13, TEXTURE_ALIGNMENT = 14, OVERLAP = 15, MULTIPROCESSOR_COUNT = 16, CAN_MAP_HOST_MEMORY = 19,
        CONCURRENT_KERNELS = 31, PCI_BUS_ID = 33, L2_CACHE_SIZE = 38, THREADS_PER_MULTIPROCESSOR = 39,
        ASYNC_ENGINE_COUNT = 40, UNIFIED_ADDRESSING = 41, TEXTURE_PITCH_ALIGNMENT = 51, COMPUTE_CAPABILITY_MAJOR = 75,
        COMPUTE_CAPABILITY_MINOR = 76, GLOBAL_L1_CACHE = 79, LOCAL_L1_CACHE = 80, SHARED_MEMORY_PER_MULTIPROCESSOR = 81,
        REGISTERS_PER_MULTIPROCESSOR = 82, MANAGED_MEMORY = 83, HOST_NATIVE_ATOMICS = 86, SINGLE_TO_DOUBLE_RATIO = 87,
        CONCURRENT_MANAGED_ACCESS = 89, HOST_POINTER_FOR_REGISTERED_MEMORY = 91, SHARED_MEMORY_PER_BLOCK_OPT_IN = 97,
        HOST_REGISTER = 99, DIRECT_MANAGED_ACCESS_FROM_HOST = 101, BLOCKS_PER_MULTIPROCESSOR = 106,
        SURFACE_ALIGNMENT = 30, COOPERATIVE_LAUNCH = 95, MEMORY_POOLS = 115, LAST = 147,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_dimension_and_the_block_as_a_whole_have_a_limit() {
        let is_valid = |grid, block| LaunchShape { grid, block, shared_bytes: 0 }.has_valid_dimensions();
        assert!(is_valid([i32::MAX as u32, 65535, 65535], [4, 4, 64]));
        assert!(!is_valid([1, 0, 1], [1, 1, 1]));
        assert!(!is_valid([1, 65536, 1], [1, 1, 1]));
        assert!(!is_valid([1, 1, 1], [1, 1, 65]));
        assert!(!is_valid([1, 1, 1], [33, 32, 1]));
        assert!(!is_valid([1, 1, 1], [1 << 16, 1 << 16, 1]));
    }
}

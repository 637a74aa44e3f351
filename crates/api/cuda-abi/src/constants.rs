//! The constants of the driver API, as `cuda.h` declares them.

use std::ffi::{c_int, c_uint};

/// A symbol that only ptxkit's own driver exports.
pub const CPU_DRIVER_MARK: &str = "ptxkitCpuDriver";

/// Stands for the host where a device's ordinal is expected.
pub const HOST_ORDINAL: c_int = -1;
pub const INVALID_ORDINAL: c_int = -2;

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
        IGNORE = 0, ACCESS_POLICY_WINDOW = 1, COOPERATIVE = 2, SYNC_POLICY = 3, CLUSTER_DIMENSION = 4,
        CLUSTER_SCHEDULING = 5, MAY_OVERLAP_PREDECESSOR = 6, PROGRAMMATIC_EVENT = 7, PRIORITY = 8, SYNC_DOMAIN_MAP = 9,
        SYNC_DOMAIN = 10, PREFERRED_CLUSTER_DIMENSION = 11, COMPLETION_EVENT = 12, DEVICE_UPDATABLE = 13,
        SHARED_CARVEOUT = 14, NVLINK_SCHEDULING = 16,
    }
    /// `CUgraphNodeType`. `cudaGraphNodeType` has the same values.
    node_type {
        KERNEL = 0, COPY = 1, FILL = 2, HOST = 3, CHILD = 4, EMPTY = 5, WAIT = 6, RECORD = 7, SIGNAL_SEMAPHORES = 8,
        WAIT_FOR_SEMAPHORES = 9, ALLOCATE = 10, FREE = 11, BATCH = 12, CONDITIONAL = 13,
    }
    /// `CUmem_advise`.
    advice {
        SET_READ_MOSTLY = 1, UNSET_READ_MOSTLY = 2, SET_PREFERRED_LOCATION = 3, UNSET_PREFERRED_LOCATION = 4,
        SET_ACCESSED_BY = 5, UNSET_ACCESSED_BY = 6,
    }
    /// `CUlimit`.
    limit {
        STACK_SIZE = 0, PRINTF_FIFO_SIZE = 1, MALLOC_HEAP_SIZE = 2, SYNC_DEPTH = 3, PENDING_LAUNCHES = 4,
        L2_FETCH_GRANULARITY = 5, PERSISTING_L2_CACHE_SIZE = 6, LAST = 6,
    }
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
        IS_IPC_CAPABLE = 10, RANGE_START = 11, RANGE_SIZE = 12, IS_MAPPED = 13, POOL = 17, BUFFER_ID = 7,
        HANDLE_TYPES = 14, IS_FOR_RDMA = 15, MAPPING_SIZE = 18, MAPPING_START = 19, CAN_DECOMPRESS = 21,
    }
    /// `CUfunction_attribute`.
    function_attribute {
        MAX_THREADS_PER_BLOCK = 0, SHARED_BYTES = 1, CONSTANT_BYTES = 2, LOCAL_BYTES = 3, REGISTERS = 4,
        PTX_VERSION = 5, BINARY_VERSION = 6, CACHE_MODE_CA = 7, MAX_DYNAMIC_SHARED_BYTES = 8, SHARED_CARVEOUT = 9,
        NEEDS_CLUSTER_SIZE = 10, CLUSTER_WIDTH = 11, LARGE_CLUSTERS = 14, CLUSTER_SCHEDULING = 15,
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
        RESERVED_SHARED_MEMORY_PER_BLOCK = 111, PAGEABLE_MEMORY_ACCESS = 88, PAGEABLE_BY_HOST_PAGE_TABLES = 100,
        HOST_REGISTER = 99, DIRECT_MANAGED_ACCESS_FROM_HOST = 101, BLOCKS_PER_MULTIPROCESSOR = 106,
        SURFACE_ALIGNMENT = 30, COOPERATIVE_LAUNCH = 95, MEMORY_POOLS = 115, MEMORY_CLOCK_RATE = 36,
        MEMORY_BUS_WIDTH = 37, STREAM_PRIORITIES = 78, COMPUTE_PREEMPTION = 90, FIRST_OF_OLD_MEMORY_OPERATIONS = 92,
        LAST_OF_OLD_MEMORY_OPERATIONS = 94, VIRTUAL_MEMORY = 102, SHARING_BY_DESCRIPTOR = 103, MAX_POLICY_WINDOW = 109,
        POOL_HANDLE_TYPES = 119, WIDE_MEMORY_OPERATIONS = 122, WAIT_FOR_NOR = 123, IPC_EVENTS = 125,
        SYNC_DOMAIN_COUNT = 126, NUMA_ID = 131, HOST_NUMA_ID = 134, LAST = 148,
    }
}

//! The plain data that clang and the device runtime share with this library.

use std::ffi::{c_char, c_void};

use ptxkit_cuda_abi::Address;

/// Says where a construct is.
#[repr(C)]
pub struct Ident {
    _reserved: [i32; 4],
    pub text: *const c_char,
}

/// What a program or shared library registers.
#[repr(C)]
pub struct Descriptor {
    pub image_count: i32,
    pub images: *const ImageBytes,
    /// The section `omp_offloading_entries`.
    pub entries: Bytes,
}

#[repr(C)]
pub struct ImageBytes {
    pub code: Bytes,
    /// The section `llvm_offload_entries`. Programs that were linked before ptxkit knew it repeat the descriptor's.
    pub entries: Bytes,
}

/// The first byte and the end of some constant data. Both may be null.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(C)]
pub struct Bytes {
    start: *const u8,
    end: *const u8,
}

impl Bytes {
    /// # Safety
    /// The two pointers are equal, or the ends of an array that lives for `'a`.
    pub unsafe fn get<'a>(self) -> &'a [u8] {
        let Self { start, end } = self;
        // SAFETY: the contract above.
        if start == end { &[] } else { unsafe { std::slice::from_raw_parts(start, end.offset_from_unsigned(start)) } }
    }
}

pub mod requirement {
    pub const REVERSE_OFFLOAD: u32 = 2;
    pub const UNIFIED_SHARED_MEMORY: u32 = 8;
}

/// The list items of a construct, as parallel arrays.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Clauses {
    /// `use_device_ptr` gets its results here.
    pub bases: *mut Address,
    pub starts: *const Address,
    pub sizes: *const i64,
    pub types: *const MapType,
    /// Null without debug information.
    pub names: *const *const c_char,
    /// Null if no item has a mapper.
    pub mappers: *const Option<Mapper>,
}

/// A `declare mapper`. It passes its first argument on to `__tgt_push_mapper_component`.
pub type Mapper = unsafe extern "C" fn(*mut c_void, Address, Address, i64, MapType, *const c_char);

#[repr(C)]
pub struct KernelArguments {
    pub version: u32,
    pub count: u32,
    pub clauses: Clauses,
    /// Of the loop that `distribute` shares out, or zero.
    pub trip_count: u64,
    _flags: u64,
    /// Zero leaves the choice to us, and -1 stands for a region without `teams`.
    pub teams: [i32; 3],
    pub threads: [i32; 3],
    pub dynamic_shared_bytes: u32,
}

impl KernelArguments {
    pub const VERSION: u32 = 3;
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    #[repr(transparent)]
    pub struct MapType: u64 {
        const TO = 1;
        const FROM = 2;
        const ALWAYS = 4;
        const DELETE = 8;
        /// The base is the address of a pointer, which is to be attached to the item.
        const POINTEE = 0x10;
        const KERNEL_PARAMETER = 0x20;
        /// `use_device_ptr` or `use_device_addr`.
        const RETURNED = 0x40;
        /// With `TO`, firstprivate.
        const PRIVATE = 0x80;
        /// The base is a value to pass as it is.
        const LITERAL = 0x100;
        const IMPLICIT = 0x200;
        /// Under unified shared memory, the item still gets storage on the device.
        const CLOSE = 0x400;
        const PRESENT = 0x1000;
        /// `ompx_hold`.
        const HOLD = 0x2000;
        /// Since clang 22: the item maps nothing. The pointer at its base is to be attached to what is mapped at its start.
        const ATTACH = 0x4000;
        /// With `RETURNED`, a pointer without a mapping becomes null.
        const NULL_IF_ABSENT = 0x8000;
        /// The start is the address of [`Dimension`]s.
        const NON_CONTIGUOUS = 1 << 44;
        /// The position, from 1, of the item that spans this one and its fellow members.
        const MEMBER_OF = 0xffff << 48;
    }
}

impl MapType {
    pub fn parent(self) -> Option<usize> {
        ((self.bits() >> Self::MEMBER_OF.bits().trailing_zeros()) as usize).checked_sub(1)
    }
}

/// One dimension of a non-contiguous section. The last stands for a single element.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Dimension {
    pub lower_bound: u64,
    pub count: u64,
    /// In bytes, with the section's step multiplied in.
    pub stride: u64,
}

/// The start of `KERNEL_kernel_environment`, which the compiler fills.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct KernelEnvironment {
    _hints: [u8; 2],
    pub mode: u8,
    _min_threads: i32,
    pub max_threads: i32,
    _teams: [i32; 2],
    pub reduction_record_bytes: u32,
    pub reduction_records: u32,
}

/// `__omp_rtl_device_environment`, which the host fills.
#[repr(C)]
pub struct DeviceEnvironment {
    /// Unused by ptxkit's device runtime, and 0.
    pub debug_kind: u32,
    pub device_count: u32,
    pub device_number: u32,
    pub dynamic_shared_bytes: u32,
    pub clock_hertz: u64,
    /// Pairs of the addresses on the host and on the device of a function, or of a slot of a virtual table, sorted.
    pub indirect_functions: Address,
    pub indirect_function_count: u64,
    pub resident_warps: u64,
}

/// What a kernel's first parameter points to.
#[repr(C)]
pub struct LaunchEnvironment {
    pub reduction_counters: [u32; 2],
    pub reduction_buffer: Address,
}

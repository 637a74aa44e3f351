//! The plain data of the driver API, as `cuda.h` declares them.
//!
//! C enumerations are integers here, since a caller may pass any value.

use std::ffi::{c_int, c_uint};
use std::mem::MaybeUninit;

use ptxkit_target::limits;

use crate::constants::memory_type;
use crate::error::{Result, Status, require};
use crate::handle::Context;

/// `CUdeviceptr`, and any other address in the one space that the host and the devices share.
pub type Address = u64;

pub type Uuid = [u8; 16];

/// `CUhostFn`. The argument is the caller's own pointer.
pub type HostFunction = unsafe extern "C" fn(usize);
/// `CUstreamCallback`, for a library's own type of stream handle.
pub type StreamCallback<Stream> = unsafe extern "C" fn(Stream, Status, usize);

/// A callback that gets the address and the length of the explanation of a kernel's fault, before any call fails.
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

    /// A position in an array, whose `x` counts bytes.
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
    /// The memory's context, which only a copy between peers names.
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
#[repr(C)]
pub struct LaunchAttribute {
    /// A [`launch_attribute`](crate::launch_attribute).
    pub id: c_uint,
    pub value: AttributeValue,
}

/// `CUlaunchAttributeValue` and `cudaLaunchAttributeValue`: a union, of which the attribute's own part is set.
#[derive(Clone, Copy)]
#[repr(C, align(8))]
pub struct AttributeValue(pub [MaybeUninit<c_uint>; 16]);

impl AttributeValue {
    /// Starts with these words, and goes on with zeros.
    pub fn of(words: &[c_uint]) -> Self {
        Self(std::array::from_fn(|index| MaybeUninit::new(words.get(index).copied().unwrap_or(0))))
    }
}

/// `CUgraphNodeParams` and `cudaGraphNodeParams`: a tagged union whose unused bytes are zero.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct NodeParameters {
    /// A [`node_type`](crate::node_type).
    pub kind: c_uint,
    reserved_before: [c_int; 3],
    member: [MaybeUninit<u64>; 29],
    reserved_after: u64,
}

impl NodeParameters {
    /// With a member that is all zeros.
    pub fn new(kind: c_uint) -> Self {
        Self { kind, reserved_before: [0; 3], member: [MaybeUninit::new(0); 29], reserved_after: 0 }
    }

    /// Refuses reserved fields that are not zero.
    pub fn check(&self) -> Result<()> {
        require(self.reserved_before == [0; 3] && self.reserved_after == 0)
    }

    /// # Safety
    /// The member holds a `T`.
    pub unsafe fn member<T>(&mut self) -> &mut T {
        const { assert!(size_of::<T>() <= size_of::<[u64; 29]>() && align_of::<T>() <= align_of::<u64>()) };
        // SAFETY: the contract above, and it fits.
        unsafe { &mut *self.member.as_mut_ptr().cast() }
    }
}

/// `CUDA_MEMCPY_NODE_PARAMS` and `cudaMemcpyNodeParams`, which differ in how they describe the copy.
#[repr(C)]
pub struct CopyNode<Copy> {
    /// The flags and a reserved field, which must both be zero.
    pub zeros: [c_int; 2],
    pub context: Context,
    pub copy: Copy,
}

/// The other members of [`NodeParameters`] that name a context, which follows the rest.
#[repr(C)]
pub struct InContext<T> {
    pub parameters: T,
    pub context: Context,
}

/// `CUDA_CONDITIONAL_NODE_PARAMS` without its context, for a library's own type of graph handle.
#[repr(C)]
pub struct ConditionalParameters<Graph> {
    pub handle: u64,
    pub kind: c_uint,
    pub body_count: c_uint,
    pub bodies: *const Graph,
}

/// The bytes by which another process opens an allocation or an event: `CUipcMemHandle` and its like.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct IpcHandle(pub [u8; 64]);

/// `CUmemLocation` and `cudaMemLocation`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Location {
    pub kind: c_uint,
    pub id: c_int,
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

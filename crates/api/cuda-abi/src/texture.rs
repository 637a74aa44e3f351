//! The plain data of arrays, textures and surfaces.

use std::ffi::c_uint;

use crate::data::Address;

/// `CUDA_ARRAY3D_DESCRIPTOR`. The size is in texels, and zero along an axis that the array lacks.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct ArrayShape {
    pub size: [usize; 3],
    pub format: Format,
    pub flags: c_uint,
}

/// A `CUarray_format`, and a number of channels.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Format {
    pub code: c_uint,
    pub channels: c_uint,
}

/// The kind of number in a channel, with the values of `cudaChannelFormatKind`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Number {
    Signed = 0,
    Unsigned = 1,
    Float = 2,
}

/// `CUDA_RESOURCE_DESC`, whose union is spelled out as its longest member.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Resource {
    pub kind: c_uint,
    /// The handle of an array, which needs no more, or else the start of the memory.
    pub source: Address,
    pub format: Format,
    /// The bytes of linear memory, or the width, height and pitch of pitched memory.
    pub sizes: [usize; 3],
    pub reserved: [usize; 11],
    pub flags: c_uint,
}

/// `CUDA_TEXTURE_DESC`.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Sampling {
    pub address_modes: [c_uint; 3],
    pub filter: c_uint,
    pub flags: c_uint,
    pub anisotropy: c_uint,
    pub level_filter: c_uint,
    pub level_bias: f32,
    pub level_range: [f32; 2],
    pub border: [f32; 4],
    pub reserved: [c_uint; 12],
}

impl Format {
    /// The plain formats, each with its kind of number and the bytes of a channel.
    pub const PLAIN: [(c_uint, Number, u32); 8] = [
        (1, Number::Unsigned, 1),
        (2, Number::Unsigned, 2),
        (3, Number::Unsigned, 4),
        (8, Number::Signed, 1),
        (9, Number::Signed, 2),
        (10, Number::Signed, 4),
        (16, Number::Float, 2),
        (32, Number::Float, 4),
    ];

    /// A channel's kind of number and its bytes. The packed, planar and compressed formats have none.
    pub fn channel(self) -> Option<(Number, u32)> {
        Self::PLAIN.into_iter().find(|&(code, ..)| code == self.code).map(|(_, number, bytes)| (number, bytes))
    }
}

impl Resource {
    pub const ARRAY: c_uint = 0;
    pub const MIPMAPPED_ARRAY: c_uint = 1;
    pub const LINEAR: c_uint = 2;
    pub const PITCHED: c_uint = 3;
}

impl Sampling {
    pub const LINEAR_FILTER: c_uint = 1;

    // The flags.
    pub const READ_AS_INTEGER: c_uint = 1;
    pub const NORMALIZED_COORDINATES: c_uint = 2;
    pub const SRGB: c_uint = 16;
    pub const EXACT_TRILINEAR: c_uint = 32;
    pub const SEAMLESS_CUBE: c_uint = 64;
}

const _: () = assert!(size_of::<Resource>() == 144 && size_of::<Sampling>() == 104);

//! How the runtime describes texels, resources and sampling, and the same as the driver wants it.

use std::ffi::{c_int, c_uint};

use ptxkit_cuapi::Driver;
use ptxkit_cuda_abi::boundary::say;
use ptxkit_cuda_abi::texture::{ArrayShape, Format, Number, Resource, Sampling};
use ptxkit_cuda_abi::{Address, Array, Error, MipmappedArray, Result, require};

/// `cudaChannelFormatKindNone`. The kinds that follow it are packed, planar or compressed.
const NO_KIND: c_uint = 3;
/// `cudaReadModeNormalizedFloat`.
const READ_AS_FRACTIONS: c_uint = 1;

/// `cudaChannelFormatDesc`.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Channels {
    pub bits: [c_int; 4],
    pub kind: c_uint,
}

/// `cudaResourceDesc`, whose union is spelled out as in [`Resource`].
#[derive(Clone, Copy)]
#[repr(C)]
pub struct ResourceDescription {
    kind: c_uint,
    source: Address,
    channels: Channels,
    sizes: [usize; 3],
}

/// `cudaTextureDesc`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct TextureDescription {
    address_modes: [c_uint; 3],
    filter: c_uint,
    read_mode: c_uint,
    is_srgb: c_int,
    border: [f32; 4],
    is_normalized: c_int,
    anisotropy: c_uint,
    level_filter: c_uint,
    level_bias: f32,
    level_range: [f32; 2],
    is_exact_trilinear: c_int,
    is_seamless: c_int,
}

impl Channels {
    /// One, two or four channels, all alike.
    pub fn for_driver(self) -> Result<Format> {
        if self.kind > NO_KIND {
            say(format_args!("cudaChannelFormatKind {} is not supported", self.kind));
            return Err(Error::NOT_SUPPORTED);
        }
        let formats =
            Format::PLAIN.into_iter().flat_map(|(code, ..)| [1, 2, 4].map(|channels| Format { code, channels }));
        let mut same =
            formats.filter(|&format| Self::from(format).bits == self.bits && Self::from(format).kind == self.kind);
        same.next().ok_or(Error::INVALID_CHANNEL_DESCRIPTOR)
    }
}

impl From<Format> for Channels {
    fn from(format: Format) -> Self {
        let (kind, bits) =
            format.channel().map_or((NO_KIND, 0), |(number, bytes)| (number as c_uint, 8 * bytes as c_int));
        Self { bits: [0, 1, 2, 3].map(|index| if index < format.channels { bits } else { 0 }), kind }
    }
}

impl ResourceDescription {
    pub fn for_driver(&self) -> Result<Resource> {
        let resource = Resource { kind: self.kind, source: self.source, ..Resource::default() };
        Ok(match self.kind {
            Resource::LINEAR => {
                Resource { format: self.channels.for_driver()?, sizes: [self.sizes[0], 0, 0], ..resource }
            }
            Resource::PITCHED => Resource { format: self.channels.for_driver()?, sizes: self.sizes, ..resource },
            _ => resource,
        })
    }
}

impl From<Resource> for ResourceDescription {
    fn from(Resource { kind, source, format, sizes, .. }: Resource) -> Self {
        Self { kind, source, channels: format.into(), sizes }
    }
}

impl TextureDescription {
    pub fn for_driver(&self, driver: &Driver, resource: &Resource) -> Result<Sampling> {
        let Self {
            address_modes, filter, read_mode, border, anisotropy, level_filter, level_bias, level_range, ..
        } = *self;
        require(read_mode <= READ_AS_FRACTIONS)?;
        let reads_integers =
            integer_bytes(driver, resource)?.is_some_and(|bytes| bytes == 4 || read_mode != READ_AS_FRACTIONS);
        if reads_integers && filter == Sampling::LINEAR_FILTER && resource.kind != Resource::LINEAR {
            return Err(Error::INVALID_FILTER_SETTING);
        }
        let choices = [
            (reads_integers.into(), Sampling::READ_AS_INTEGER),
            (self.is_normalized, Sampling::NORMALIZED_COORDINATES),
            (self.is_srgb, Sampling::SRGB),
            (self.is_exact_trilinear, Sampling::EXACT_TRILINEAR),
            (self.is_seamless, Sampling::SEAMLESS_CUBE),
        ];
        let flags = choices.into_iter().filter(|&(is_set, _)| is_set != 0).map(|(_, flag)| flag).sum();
        Ok(Sampling {
            address_modes,
            filter,
            flags,
            anisotropy,
            level_filter,
            level_bias,
            level_range,
            border,
            reserved: [0; 12],
        })
    }

    pub fn of(driver: &Driver, resource: &Resource, sampling: Sampling) -> Result<Self> {
        let Sampling {
            address_modes, filter, flags, anisotropy, level_filter, level_bias, level_range, border, ..
        } = sampling;
        let has = |flag| c_int::from(flags & flag != 0);
        Ok(Self {
            address_modes,
            filter,
            read_mode: (integer_bytes(driver, resource)?.is_some() && has(Sampling::READ_AS_INTEGER) == 0).into(),
            is_srgb: has(Sampling::SRGB),
            border,
            is_normalized: has(Sampling::NORMALIZED_COORDINATES),
            anisotropy,
            level_filter,
            level_bias,
            level_range,
            is_exact_trilinear: has(Sampling::EXACT_TRILINEAR),
            is_seamless: has(Sampling::SEAMLESS_CUBE),
        })
    }
}

pub fn shape_of(driver: &Driver, array: Array) -> Result<ArrayShape> {
    let mut shape = ArrayShape::default();
    // SAFETY: the structure is writable.
    unsafe { driver.symbols().cuArray3DGetDescriptor_v2(&mut shape, array) }.map(|()| shape)
}

pub fn texel_bytes(format: Format) -> Result<usize> {
    format.channel().map(|(_, bytes)| (bytes * format.channels) as usize).ok_or(Error::INVALID_CHANNEL_DESCRIPTOR)
}

/// The size of a channel, if it holds an integer.
fn integer_bytes(driver: &Driver, resource: &Resource) -> Result<Option<u32>> {
    let source = resource.source as usize;
    let format = match resource.kind {
        // SAFETY: the program or the driver gave the source as an array's handle.
        Resource::ARRAY => shape_of(driver, unsafe { Array::from_address(source) })?.format,
        Resource::MIPMAPPED_ARRAY => {
            let mut level = Array::default();
            // SAFETY: the program or the driver gave the source as a mipmapped array's handle.
            unsafe { driver.symbols().cuMipmappedArrayGetLevel(&mut level, MipmappedArray::from_address(source), 0) }?;
            shape_of(driver, level)?.format
        }
        _ => resource.format,
    };
    Ok(format.channel().filter(|&(number, _)| number != Number::Float).map(|(_, bytes)| bytes))
}

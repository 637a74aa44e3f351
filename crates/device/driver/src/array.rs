//! CUDA arrays. Each is one range of device memory with unpadded rows, and so are all the levels of a mipmapped one.

use std::ffi::c_uint;

use ptxkit_cuda_abi::boundary::say;
use ptxkit_cuda_abi::texture::{ArrayShape, Format, Number};
use ptxkit_cuda_abi::{Copy3dSide, Error, Result, memory_type, require};
use ptxkit_memory::Owner;
use ptxkit_memory::texture::{Texture, flag, number};

use crate::{Driver, Handle};

// `CUDA_ARRAY3D_*`.
const LAYERED: c_uint = 1;
pub(crate) const FOR_SURFACES: c_uint = 2;
const CUBE: c_uint = 4;
const FOR_GATHER: c_uint = 8;

const FACES: usize = 6;

/// The device attributes that limit one kind of texture, each with its value. They are an A100's.
type Limits = &'static [(c_uint, u32)];

const TEXTURE_1D: Limits = &[(21, 131_072)];
const TEXTURE_2D: Limits = &[(22, 131_072), (23, 65_536)];
const TEXTURE_3D: Limits = &[(24, 16_384), (25, 16_384), (26, 16_384)];
const LAYERED_1D: Limits = &[(42, 32_768), (43, 2048)];
const LAYERED_2D: Limits = &[(27, 32_768), (28, 32_768), (29, 2048)];
const CUBE_2D: Limits = &[(52, 32_768)];
const LAYERED_CUBE: Limits = &[(53, 32_768), (53, 32_768), (54, 2046)];
const GATHER: Limits = &[(45, 32_768), (46, 32_768)];
const MIPMAPPED_1D: Limits = &[(77, 32_768)];
const MIPMAPPED_2D: Limits = &[(73, 32_768), (74, 32_768)];
const SURFACE_1D: Limits = &[(55, 32_768)];
pub(crate) const LINEAR: Limits = &[(69, 1 << 28)];
/// The last is the pitch.
pub(crate) const PITCHED: Limits = &[(70, 131_072), (71, 65_000), (72, 2_097_120)];

pub struct Array {
    pub(crate) owner: Owner,
    pub(crate) shape: ArrayShape,
    pub(crate) layout: Texture,
    /// Whether it belongs to a mipmapped array.
    is_level: bool,
}

pub struct MipmappedArray {
    pub(crate) owner: Owner,
    pub(crate) layout: Texture,
    levels: Vec<Handle<Array>>,
}

impl Driver {
    pub fn create_array(&self, shape: ArrayShape) -> Result<Handle<Array>> {
        let (owner, layout) = self.allocate_levels(layout_of(shape, false)?)?;
        Ok(self.arrays.add(Array { owner, shape, layout, is_level: false }))
    }

    pub fn destroy_array(&self, handle: Handle<Array>) -> Result<()> {
        let array = self.arrays.get(handle)?;
        require(!array.is_level)?;
        self.free(array.layout.start).and_then(|()| self.arrays.remove(handle).map(drop))
    }

    pub fn array_shape(&self, handle: Handle<Array>) -> Result<ArrayShape> {
        Ok(self.arrays.get(handle)?.shape)
    }

    /// There is at least one level, and none after that of a single texel.
    pub fn create_mipmapped_array(&self, shape: ArrayShape, levels: c_uint) -> Result<Handle<MipmappedArray>> {
        let first = layout_of(shape, true)?;
        let levels = levels.clamp(1, 1 + first.size.into_iter().fold(1, u32::max).ilog2());
        let (owner, layout) =
            self.allocate_levels(Texture { levels, flags: first.flags | flag::MIPMAPPED, ..first })?;
        let level = |index| {
            let layout = Texture { levels: 1, flags: first.flags, ..layout.from_level(index) };
            let mut shape = shape;
            for axis in (0..3).filter(|&axis| first.size[axis] > 1) {
                shape.size[axis] = layout.size[axis] as usize;
            }
            self.arrays.add(Array { owner, shape, layout, is_level: true })
        };
        Ok(self.mipmapped_arrays.add(MipmappedArray { owner, layout, levels: (0..levels).map(level).collect() }))
    }

    pub fn destroy_mipmapped_array(&self, handle: Handle<MipmappedArray>) -> Result<()> {
        self.free(self.mipmapped_arrays.get(handle)?.layout.start)?;
        self.mipmapped_arrays.remove(handle)?.levels.iter().try_for_each(|&level| self.arrays.remove(level).map(drop))
    }

    pub fn array_level(&self, handle: Handle<MipmappedArray>, level: c_uint) -> Result<Handle<Array>> {
        self.mipmapped_arrays.get(handle)?.levels.get(level as usize).copied().ok_or(Error::INVALID_VALUE)
    }

    /// An array's end of a copy, as the same bytes of device memory. Layers and faces count as slices.
    pub(crate) fn array_side(&self, side: &Copy3dSide, [width, height, depth]: [usize; 3]) -> Result<Copy3dSide> {
        let layout = self.arrays.get(Handle::reserved(side.array))?.layout;
        let (pitch, rows) = (layout.pitch as usize, layout.size[1] as usize);
        let slices = layout.size[2] as usize * layout.layers as usize;
        let fits = |start: usize, length: usize, room: usize| start.checked_add(length).is_some_and(|end| end <= room);
        require(fits(side.x, width, pitch) && fits(side.y, height, rows) && fits(side.z, depth, slices))?;
        require((side.x as u64).is_multiple_of(layout.texel_bytes()))?;
        Ok(Copy3dSide { memory_type: memory_type::DEVICE, device: layout.start, pitch, height: rows, ..*side })
    }

    fn allocate_levels(&self, layout: Texture) -> Result<(Owner, Texture)> {
        let start = self.allocate(layout.from_level(layout.levels).start as usize)?;
        Ok((self.current()?.owner, Texture { start, ..layout }))
    }
}

/// The value of a device attribute that is a limit of textures or surfaces.
pub(crate) fn limit(attribute: c_uint) -> Option<u32> {
    let all = [
        TEXTURE_1D,
        TEXTURE_2D,
        TEXTURE_3D,
        LAYERED_1D,
        LAYERED_2D,
        CUBE_2D,
        LAYERED_CUBE,
        GATHER,
        MIPMAPPED_1D,
        MIPMAPPED_2D,
        SURFACE_1D,
        LINEAR,
        PITCHED,
    ];
    // The other limits of surfaces, and the alternative ones of 3-D textures, repeat those of textures.
    let attribute = match attribute {
        47..=49 => attribute - 47 + 24,
        56..=60 => attribute - 56 + 22,
        61..=62 => attribute - 61 + 42,
        63..=65 => attribute - 63 + 27,
        66..=68 => attribute - 66 + 52,
        other => other,
    };
    all.into_iter().flatten().find(|(name, _)| *name == attribute).map(|&(_, value)| value)
}

pub(crate) fn check_limits(sizes: &[usize], limits: Limits) -> Result<()> {
    require(sizes.iter().zip(limits).all(|(size, &(_, most))| (1..=most as usize).contains(size)))
}

/// A single texel at address zero.
pub(crate) fn texel_of(format: Format) -> Result<Texture> {
    require(format.code != 0 && matches!(format.channels, 1 | 2 | 4))?;
    let Some((kind, channel_bytes)) = format.channel() else {
        say(format_args!("the CPU device does not support CUarray_format {:#x}", format.code));
        return Err(Error::NOT_SUPPORTED);
    };
    let number = match kind {
        Number::Signed => number::SIGNED,
        Number::Unsigned => number::UNSIGNED,
        Number::Float => number::FLOAT,
    };
    let Format { code: format_code, channels } = format;
    let texel = Texture { channels, channel_bytes, number, format_code, ..Texture::default() };
    Ok(Texture { size: [1; 3], layers: 1, levels: 1, pitch: texel.texel_bytes(), ..texel })
}

fn layout_of(ArrayShape { size, format, flags }: ArrayShape, is_mipmapped: bool) -> Result<Texture> {
    let texel = texel_of(format)?;
    if flags & !(LAYERED | FOR_SURFACES | CUBE | FOR_GATHER) != 0 {
        say(format_args!("the CPU device does not support arrays with flags {flags:#x}"));
        return Err(Error::NOT_SUPPORTED);
    }
    let (has, [width, height, depth]) = (|flag| flags & flag != 0, size);
    let is_cubes = width == height && depth.is_multiple_of(FACES);
    match (has(LAYERED), has(CUBE), height, depth) {
        (false, false, 1.., 0) if has(FOR_GATHER) => check_limits(&size, GATHER),
        _ if has(FOR_GATHER) => Err(Error::INVALID_VALUE),
        (false, false, 0, 0) if is_mipmapped => check_limits(&size, MIPMAPPED_1D),
        (false, false, 0, 0) => check_limits(&size, if has(FOR_SURFACES) { SURFACE_1D } else { TEXTURE_1D }),
        (false, false, _, 0) => check_limits(&size, if is_mipmapped { MIPMAPPED_2D } else { TEXTURE_2D }),
        (false, false, _, _) => check_limits(&size, TEXTURE_3D),
        (true, false, 0, _) => check_limits(&[width, depth], LAYERED_1D),
        (true, false, _, _) => check_limits(&size, LAYERED_2D),
        (false, true, _, _) => require(is_cubes && depth == FACES).and(check_limits(&size, CUBE_2D)),
        (true, true, _, _) => require(is_cubes).and(check_limits(&size, LAYERED_CUBE)),
    }?;
    let axes = match size {
        [_, 0, _] => flag::ONE_AXIS,
        [_, _, depth] if depth > 0 && !has(LAYERED | CUBE) => flag::THREE_AXES,
        _ => 0,
    };
    let [width, height, depth] = size.map(|length| length.max(1) as u32);
    let (size, layers) = if has(LAYERED | CUBE) { ([width, height, 1], depth) } else { ([width, height, depth], 1) };
    let flags = axes | if has(LAYERED) { flag::LAYERED } else { 0 } | if has(CUBE) { flag::CUBE } else { 0 };
    Ok(Texture { size, layers, flags, pitch: texel.pitch * u64::from(width), ..texel })
}

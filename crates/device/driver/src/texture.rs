//! Texture and surface objects. A handle is the address of the description that kernels read.

use std::ffi::c_uint;
use std::sync::Arc;

use ptxkit_cuda_abi::boundary::say;
use ptxkit_cuda_abi::texture::{Resource, Sampling};
use ptxkit_cuda_abi::{Address, Error, Result, require};
use ptxkit_memory::texture::{Texture, address_mode, flag, number};
use ptxkit_memory::{Kind, Owner, Range};

use crate::array::{self, check_limits, texel_of};
use crate::device::PITCH_ALIGNMENT;
use crate::{Driver, Handle};

/// What the pitch of a texture over the program's own rows is a multiple of.
pub(crate) const ROW_ALIGNMENT: usize = 32;

/// What the program gave, to be read back.
pub(crate) struct Object {
    pub owner: Owner,
    resource: Resource,
    /// `None` for a surface.
    sampling: Option<Sampling>,
}

impl Driver {
    pub fn create_texture(&self, resource: &Resource, sampling: &Sampling) -> Result<Address> {
        let texture = sampled(self.layout_of(resource)?, sampling, resource.kind == Resource::LINEAR)?;
        self.create_object(Texture { mark: Texture::TEXTURE, ..texture }, resource, Some(*sampling))
    }

    pub fn create_surface(&self, resource: &Resource) -> Result<Address> {
        require(resource.kind == Resource::ARRAY)?;
        require(self.array_shape(Handle::reserved(resource.source as usize))?.flags & array::FOR_SURFACES != 0)?;
        self.create_object(Texture { mark: Texture::SURFACE, ..self.layout_of(resource)? }, resource, None)
    }

    pub fn texture_description(&self, handle: Address) -> Result<(Resource, Sampling)> {
        let (resource, sampling) = self.description(handle)?;
        Ok((resource, sampling.ok_or(Error::INVALID_VALUE)?))
    }

    pub fn surface_description(&self, handle: Address) -> Result<Resource> {
        let (resource, sampling) = self.description(handle)?;
        require(sampling.is_none()).map(|()| resource)
    }

    /// Waits for the kernels that may use it, and leaves its resource alone.
    pub fn destroy_object(&self, handle: Address) -> Result<()> {
        self.description(handle)?;
        self.release(handle, &[Kind::Constant], Error::INVALID_VALUE)?;
        self.objects.remove(Handle::reserved(handle as usize)).map(drop)
    }

    /// In texels, whatever their format.
    pub fn longest_linear_texture(&self) -> usize {
        array::LINEAR[0].1 as usize
    }

    fn description(&self, handle: Address) -> Result<(Resource, Option<Sampling>)> {
        let object = self.objects.get(Handle::reserved(handle as usize)).or(Err(Error::INVALID_VALUE))?;
        Ok((object.resource, object.sampling))
    }

    fn create_object(&self, texture: Texture, resource: &Resource, sampling: Option<Sampling>) -> Result<Address> {
        let (owner, bytes) = (self.current()?.owner, texture.as_bytes());
        let range = self.memory.allocate(bytes.len() as u64, Kind::Constant, owner).or(Err(Error::OUT_OF_MEMORY))?;
        range.write(0, bytes);
        self.objects.insert(Handle::reserved(range.start() as usize), Object { owner, resource: *resource, sampling });
        Ok(range.start())
    }

    fn layout_of(&self, &Resource { kind, source, format, sizes, flags, .. }: &Resource) -> Result<Texture> {
        require(flags == 0)?;
        let (texel, [width, height, pitch]) = match kind {
            Resource::ARRAY => return Ok(self.arrays.get(Handle::reserved(source as usize))?.layout),
            Resource::MIPMAPPED_ARRAY => {
                return Ok(self.mipmapped_arrays.get(Handle::reserved(source as usize))?.layout);
            }
            Resource::LINEAR => {
                let texel = texel_of(format)?;
                let width = sizes[0] / texel.pitch as usize;
                check_limits(&[width], array::LINEAR).map(|()| (texel, [width, 1, sizes[0]]))?
            }
            Resource::PITCHED => {
                require(sizes[2].is_multiple_of(ROW_ALIGNMENT)).and(check_limits(&sizes, array::PITCHED))?;
                (texel_of(format)?, sizes)
            }
            _ => return Err(Error::INVALID_VALUE),
        };
        let row = width * texel.pitch as usize;
        // Adjacent mappings count as one.
        let is_mapping = |range: &Arc<Range>| range.kind() == Kind::Mapped;
        let next =
            |range: &Arc<Range>| self.memory.find(range.end()).filter(|next| is_mapping(range) && is_mapping(next));
        let mut ranges = std::iter::successors(self.memory.find(source), next);
        let is_inside = ranges.any(|range| range.end() - source >= ((height - 1) * pitch + row) as u64);
        require(is_inside && row <= pitch && (source as usize).is_multiple_of(PITCH_ALIGNMENT))?;
        Ok(Texture { start: source, pitch: pitch as u64, size: [width as u32, height as u32, 1], ..texel })
    }
}

/// Settles what the reference says is ignored or replaced, so that kernels need not.
fn sampled(layout: Texture, sampling: &Sampling, is_linear_memory: bool) -> Result<Texture> {
    let &Sampling { address_modes, filter, flags, level_filter, level_bias, level_range, border, .. } = sampling;
    let has = |flag| flags & flag != 0;
    let known = Sampling::READ_AS_INTEGER
        | Sampling::NORMALIZED_COORDINATES
        | Sampling::SRGB
        | Sampling::EXACT_TRILINEAR
        | Sampling::SEAMLESS_CUBE;
    require(flags & !known == 0 && filter.max(level_filter) <= Sampling::LINEAR_FILTER)?;
    require(address_modes.iter().all(|&mode| mode <= address_mode::BORDER))?;
    let is_integer = layout.number != number::FLOAT;
    let is_promoted = is_integer && layout.channel_bytes < 4 && !has(Sampling::READ_AS_INTEGER);
    let flag_if = |is_set: bool, flag: c_uint| if is_set { flag } else { 0 };
    let flags = layout.flags | flag_if(is_promoted, flag::NORMALIZED_VALUES) | flag_if(has(Sampling::SRGB), flag::SRGB);
    if is_linear_memory {
        return Ok(Texture { flags, address_modes: [address_mode::BORDER; 3], ..layout });
    }
    let is_normalized = has(Sampling::NORMALIZED_COORDINATES);
    let (is_filtered, is_blended) = (filter != 0, level_filter != 0 && layout.has(flag::MIPMAPPED));
    require(is_promoted || !is_integer || !(is_filtered || is_blended))?;
    require(is_normalized || !layout.has(flag::MIPMAPPED))?;
    require(layout.has(flag::CUBE) || !has(Sampling::SEAMLESS_CUBE))?;
    if has(Sampling::SEAMLESS_CUBE) && is_filtered {
        say("the CPU device does not filter across the edges of a cube");
        return Err(Error::NOT_SUPPORTED);
    }
    let settle = |mode| {
        let repeats = matches!(mode, address_mode::WRAP | address_mode::MIRROR);
        if has(Sampling::SEAMLESS_CUBE) || (repeats && !is_normalized) { address_mode::CLAMP } else { mode }
    };
    let flags = flags
        | flag_if(is_normalized, flag::NORMALIZED_COORDINATES)
        | flag_if(is_filtered, flag::LINEAR_FILTER)
        | flag_if(is_blended, flag::LINEAR_BETWEEN_LEVELS);
    Ok(Texture { flags, address_modes: address_modes.map(settle), border, level_bias, level_range, ..layout })
}

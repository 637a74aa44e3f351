//! What a thread can ask of a texture or surface object.

mod sample;

use ptxkit_ir::texture::{Outside, SurfacePlace, TextureLookup, TextureQuery};
use ptxkit_memory::texture::{Texture, address_mode, flag};

use crate::Cause;
use crate::translate::AddressSpaces;

impl AddressSpaces<'_> {
    /// The four channels. `argument` gives the call's arguments by number.
    pub fn look_up_texel(&mut self, lookup: TextureLookup, argument: impl Fn(usize) -> u64) -> Result<[u32; 4], Cause> {
        let texture = self.object(argument(0), &[Texture::TEXTURE])?;
        let words = |first: usize| [0, 1, 2].map(|axis| argument(first + axis) as u32);
        let request = sample::Request {
            layer: argument(1) as u32,
            coordinates: words(2),
            offsets: words(5).map(u32::cast_signed),
            levels: [words(8), words(11)],
        };
        sample::sample(texture, lookup, request, &mut |address, bytes| self.read_global(address, bytes))
    }

    pub fn locate_in_surface(&mut self, place: SurfacePlace, argument: impl Fn(usize) -> u64) -> Result<u64, Cause> {
        let (surface, bytes) = (self.object(argument(0), &[Texture::SURFACE])?, i64::from(place.bytes));
        let [layer, x, y, z] = [1, 2, 3, 4].map(|index| i64::from(argument(index) as i32));
        let wanted = [if place.is_scaled { x * bytes } else { x }, y, z, layer];
        let last_x = (surface.texel_bytes().wrapping_mul(surface.size[0].into()) as i64 / bytes - 1) * bytes;
        let [last_y, last_z, last_layer] = [surface.size[1], surface.size[2], surface.layers].map(|n| i64::from(n) - 1);
        let last = [last_x, last_y, last_z, last_layer];
        let nearest @ [x, y, z, layer] = std::array::from_fn(|axis| wanted[axis].min(last[axis]).max(0));
        match place.outside {
            Outside::Trap if nearest != wanted => Err(Cause::OutsideSurface(wanted)),
            Outside::Skip if nearest != wanted => Ok(0),
            _ => Ok(surface.row_address(y as u32, z as u32, layer as u32).wrapping_add(x as u64)),
        }
    }

    pub fn query_texture(&mut self, query: TextureQuery, object: u64, level: u32) -> Result<u32, Cause> {
        if let TextureQuery::IsMarked { as_surface } = query {
            let mark = if as_surface { Texture::SURFACE } else { Texture::TEXTURE };
            return Ok(self.object(object, &[mark]).is_ok().into());
        }
        let texture = self.object(object, &[Texture::TEXTURE, Texture::SURFACE])?;
        Ok(match query {
            TextureQuery::Size(axis) => texture.from_level(level).size[usize::from(axis)],
            TextureQuery::ChannelType => texture.format_code,
            TextureQuery::Channels => texture.channels,
            TextureQuery::NormalizedCoordinates => texture.has(flag::NORMALIZED_COORDINATES).into(),
            TextureQuery::Layers if texture.has(flag::LAYERED) => {
                texture.layers / if texture.has(flag::CUBE) { 6 } else { 1 }
            }
            TextureQuery::Levels if texture.has(flag::MIPMAPPED) => texture.levels,
            TextureQuery::Filter => texture.has(flag::LINEAR_FILTER).into(),
            // PTX numbers the modes in an order of its own.
            TextureQuery::AddressMode(axis) => match texture.address_modes[usize::from(axis)] {
                address_mode::WRAP => 0,
                address_mode::MIRROR => 1,
                address_mode::CLAMP => 3,
                _ => 4,
            },
            _ => 0,
        })
    }

    fn object(&mut self, address: u64, marks: &[u64]) -> Result<Texture, Cause> {
        let mut texture = Texture::default();
        match self.read_global(address, texture.as_bytes_mut()) {
            Ok(()) if marks.contains(&texture.mark) => Ok(texture),
            _ => Err(Cause::InvalidTexture(address)),
        }
    }
}

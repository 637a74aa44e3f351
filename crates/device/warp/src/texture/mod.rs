//! What a thread can ask of a texture or surface object.

mod each;
mod filter;
mod footprint;
mod sample;
mod texels;

use ptxkit_ir::texture::{Outside, SurfacePlace, TextureLookup, TextureQuery};
use ptxkit_ir::{Call, Id, Value};
use ptxkit_memory::texture::{Texture, address_mode, flag};

use self::sample::{Request, Sampler, Steps};
use self::texels::{Texels, is_readable};
use crate::fault::LaneResult;
use crate::translate::AddressSpaces;
use crate::{Cause, LaneMask, Lanes, ThreadBlock, WARP_SIZE, in_widest_vectors};

/// The most arguments that a look-up has.
const MOST_ARGUMENTS: usize = 14;

/// Room for a look-up. A thread block keeps it, since to clear or copy as much would take as long as the look-up.
#[derive(Default)]
pub struct TextureWorkspace {
    /// For the arguments that are constants.
    constants: [Lanes; MOST_ARGUMENTS],
    steps: Steps,
    texels: Texels,
}

impl ThreadBlock<'_> {
    /// Looks up a texel in each active lane, for all the lanes that name the same object at once.
    #[inline(never)]
    pub(crate) fn look_up_texels(
        &mut self,
        lookup: TextureLookup,
        call: &Call,
        mut active: LaneMask,
        registers: &mut [Lanes],
    ) -> LaneResult<()> {
        let TextureWorkspace { constants, steps, texels } = &mut **self.texture_workspace.get_or_insert_default();
        in_widest_vectors(
            #[inline(always)]
            || {
                while !active.is_empty() {
                    let [objects, layer, x, y, z, i, j, k, s, t, u, p, q, r] = arguments(call, registers, constants);
                    let object = objects[active.lowest()];
                    let lanes = active & LaneMask::from_fn(|lane| objects[lane] == object);
                    let texture = self.spaces.object(object, &[Texture::TEXTURE]).ok().filter(is_readable);
                    let texture = texture.ok_or_else(|| Box::new((lanes.lowest(), Cause::InvalidTexture(object))))?;
                    let (coordinates, offsets, levels) = ([x, y, z], [i, j, k], [[s, t, u], [p, q, r]]);
                    let request = Request { lookup, lanes, layer, coordinates, offsets, levels };
                    Sampler { spaces: &mut self.spaces, steps }.sample(&texture, &request, texels)?;
                    for (dst, bits) in call.results.iter().zip(&*texels) {
                        registers[dst.index()].assign(lanes, &Lanes::from_fn(|lane| bits[lane].into()));
                    }
                    active = active.without(lanes);
                }
                Ok(())
            },
        )
    }
}

/// A call's arguments in every lane, and zeros for those that it lacks.
#[inline(always)]
fn arguments<'a>(call: &Call, registers: &'a [Lanes], constants: &'a mut [Lanes]) -> [&'a Lanes; MOST_ARGUMENTS] {
    static ZEROS: Lanes = Lanes([0; WARP_SIZE]);
    let mut arguments = [&ZEROS; MOST_ARGUMENTS];
    for ((argument, value), constant) in arguments.iter_mut().zip(&call.arguments).zip(constants) {
        match *value {
            Value::Reg(reg) => *argument = &registers[reg.index()],
            Value::ZERO => {}
            Value::Const(bits) => {
                constant.fill(bits);
                *argument = constant;
            }
        }
    }
    arguments
}

impl AddressSpaces<'_> {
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

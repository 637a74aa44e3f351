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

static ZEROS: Lanes = Lanes([0; WARP_SIZE]);

/// Room for a look-up. A thread block keeps it, since to clear or copy as much would take as long as the look-up.
#[derive(Default)]
pub struct TextureWorkspace {
    /// For the arguments that are constants other than zero.
    constants: [Lanes; MOST_ARGUMENTS],
    texture: Texture,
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
        let TextureWorkspace { constants, texture, steps, texels } =
            &mut **self.texture_workspace.get_or_insert_default();
        for (constant, value) in constants.iter_mut().zip(&call.arguments) {
            if let Value::Const(bits @ 1..) = *value {
                constant.fill(bits);
            }
        }
        in_widest_vectors(
            #[inline(always)]
            || {
                while !active.is_empty() {
                    let argument = |index: usize| match call.arguments.get(index) {
                        Some(Value::Reg(reg)) => &registers[reg.index()],
                        Some(Value::Const(1..)) => &constants[index],
                        _ => &ZEROS,
                    };
                    let (objects, axes) = (argument(0), |x: usize| [argument(x), argument(x + 1), argument(x + 2)]);
                    let object = objects[active.lowest()];
                    let is_common = objects.iter().fold(0, |differences, own| differences | own ^ object) == 0;
                    let lanes =
                        if is_common { active } else { active & LaneMask::from_fn(|lane| objects[lane] == object) };
                    if !(self.spaces.read_object(object, &[Texture::TEXTURE], texture) && is_readable(texture)) {
                        return Err(Box::new((lanes.lowest(), Cause::InvalidTexture(object))));
                    }
                    let (layer, coordinates, levels) = (argument(1), axes(2), [axes(8), axes(11)]);
                    let offsets =
                        [5, 6, 7].map(|index| (call.arguments[index] != Value::ZERO).then(|| argument(index)));
                    let request = Request { lookup, lanes, layer, coordinates, offsets, levels };
                    Sampler { spaces: &mut self.spaces, steps }.sample(texture, &request, texels)?;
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
        let faces = if texture.has(flag::CUBE) { 6 } else { 1 };
        let layers = if texture.has(flag::LAYERED) { texture.layers / faces } else { 0 };
        Ok(match query {
            // The number of layers follows the last axis, and a depth that is neither is 0.
            TextureQuery::Size(1) if texture.has(flag::LAYERED) && texture.has(flag::ONE_AXIS) => texture.layers,
            TextureQuery::Size(2) if texture.has(flag::ONE_AXIS) => 0,
            TextureQuery::Size(2) if !texture.has(flag::THREE_AXES) => layers,
            TextureQuery::Size(axis) => texture.from_level(level).size[usize::from(axis)],
            TextureQuery::ChannelType => texture.format_code,
            TextureQuery::Channels => texture.channels,
            TextureQuery::NormalizedCoordinates => texture.has(flag::NORMALIZED_COORDINATES).into(),
            TextureQuery::Layers => layers,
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
        self.read_object(address, marks, &mut texture).then_some(texture).ok_or(Cause::InvalidTexture(address))
    }

    /// Tells whether there is an object with one of these marks at the address.
    #[inline(always)]
    fn read_object(&mut self, address: u64, marks: &[u64], texture: &mut Texture) -> bool {
        self.read_global(address, texture.as_bytes_mut()).is_ok() && marks.contains(&texture.mark)
    }
}

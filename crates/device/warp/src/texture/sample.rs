//! Addressing and filtering. CUDA Programming Guide, "Texture Fetching".

use ptxkit_ir::texture::{Geometry, Level, TextureLookup};
use ptxkit_ir::{SmallFloat, Width, sign_extend};
use ptxkit_memory::texture::{Texture, address_mode, flag, number};

use crate::Cause;

/// The bits of a lookup's operands.
pub struct Request {
    pub layer: u32,
    pub coordinates: [u32; 3],
    pub offsets: [i32; 3],
    /// The two gradients, or the level in the first element.
    pub levels: [[u32; 3]; 2],
}

type Texel = [u32; 4];
type Read<'a> = &'a mut dyn FnMut(u64, &mut [u8]) -> Result<(), Cause>;

/// A GPU holds the weights of a filter in eight bits.
const WEIGHT_STEPS: f32 = 256.0;

pub fn sample(mut texture: Texture, lookup: TextureLookup, request: Request, read: Read<'_>) -> Result<Texel, Cause> {
    let (mut point, mut gradients) =
        (request.coordinates.map(f32::from_bits), request.levels.map(|g| g.map(f32::from_bits)));
    let (axes, layer) = match lookup.geometry {
        Geometry::Flat(axes) => (axes.into(), request.layer.min(texture.layers.saturating_sub(1))),
        Geometry::Cube => {
            let face;
            (face, point, gradients) = project_onto_cube(point, gradients);
            texture.flags |= flag::NORMALIZED_COORDINATES;
            (2, request.layer.min((texture.layers / 6).saturating_sub(1)) * 6 + face)
        }
    };
    let mut sampler = Sampler { texture, axes, layer, offsets: request.offsets, read };
    if lookup.has_integer_coordinates {
        let level = (request.levels[0][0] as i32).max(0) as u32;
        sampler.texture = texture.from_level(level.min(texture.levels.saturating_sub(1)));
        return sampler.texel(request.coordinates.map(|bits| (bits as i32).into()));
    }
    if let Some(channel) = lookup.gathered {
        let ([x, y, _], _) = sampler.footprint(point);
        let mut corners = Texel::default();
        for (corner, [right, up]) in corners.iter_mut().zip([[0, 1], [1, 1], [1, 0], [0, 0]]) {
            *corner = sampler.texel([x + right, y + up, 0])?[usize::from(channel)];
        }
        return Ok(corners);
    }
    let level = match lookup.level {
        Level::Base => return sampler.filtered(point),
        Level::Explicit => gradients[0][0],
        Level::ByGradients => {
            let length =
                |gradient: [f32; 3]| (0..axes).map(|axis| (gradient[axis] * sampler.scale(axis)).powi(2)).sum();
            f32::max(length(gradients[0]), length(gradients[1])).log2() / 2.0
        }
    };
    let [lowest, highest] = texture.level_range;
    let level = (level + texture.level_bias).max(lowest).min(highest).min(texture.levels as f32 - 1.0).max(0.0);
    let mut at_level = |level: f32| {
        sampler.texture = texture.from_level(level as u32);
        sampler.filtered(point)
    };
    if !texture.has(flag::LINEAR_BETWEEN_LEVELS) {
        return at_level(level + 0.5);
    }
    Ok(mix(at_level(level.floor())?, at_level(level.ceil())?, weight(level.fract())))
}

struct Sampler<'a> {
    texture: Texture,
    axes: usize,
    layer: u32,
    offsets: [i32; 3],
    read: Read<'a>,
}

impl Sampler<'_> {
    fn scale(&self, axis: usize) -> f32 {
        if self.texture.has(flag::NORMALIZED_COORDINATES) { self.texture.size[axis] as f32 } else { 1.0 }
    }

    /// The texel whose centre is the last one before the point, and how far the point is towards the next.
    fn footprint(&self, point: [f32; 3]) -> ([i64; 3], [f32; 3]) {
        let from_centre: [f32; 3] = std::array::from_fn(|axis| point[axis] * self.scale(axis) - 0.5);
        (from_centre.map(floor), from_centre.map(|position| weight(position - position.floor())))
    }

    fn filtered(&mut self, point: [f32; 3]) -> Result<Texel, Cause> {
        if !self.texture.has(flag::LINEAR_FILTER) {
            return self.texel(std::array::from_fn(|axis| floor(point[axis] * self.scale(axis))));
        }
        let (corner, weights) = self.footprint(point);
        self.interpolated(self.axes, corner, weights)
    }

    fn interpolated(&mut self, axes: usize, mut corner: [i64; 3], weights: [f32; 3]) -> Result<Texel, Cause> {
        let Some(axis) = axes.checked_sub(1) else { return self.texel(corner) };
        let near = self.interpolated(axis, corner, weights)?;
        corner[axis] += 1;
        Ok(mix(near, self.interpolated(axis, corner, weights)?, weights[axis]))
    }

    fn texel(&mut self, position: [i64; 3]) -> Result<Texel, Cause> {
        let (texture, mut inside) = (&self.texture, [0; 3]);
        let gives_floats = texture.number == number::FLOAT || texture.has(flag::NORMALIZED_VALUES);
        for axis in 0..self.axes {
            let (index, length) =
                (position[axis] + i64::from(self.offsets[axis]), i64::from(texture.size[axis].max(1)));
            inside[axis] = match texture.address_modes[axis] {
                address_mode::WRAP => index.rem_euclid(length),
                address_mode::MIRROR => index.rem_euclid(2 * length).min((-1 - index).rem_euclid(2 * length)),
                address_mode::BORDER if !(0..length).contains(&index) => {
                    return Ok(texture
                        .border
                        .map(|colour| if gives_floats { colour.to_bits() } else { colour as i64 as u32 }));
                }
                _ => index.clamp(0, length - 1),
            } as u32;
        }
        let (width, mut bytes) = (Width::holding(texture.channel_bytes.min(4)), [0; 16]);
        let bytes = &mut bytes[..(texture.channels.min(4) * width.bytes()) as usize];
        let row = texture.row_address(inside[1], inside[2], self.layer);
        (self.read)(row.wrapping_add(u64::from(inside[0]) * bytes.len() as u64), bytes)?;
        let mut texel = [0, 0, 0, if gives_floats { 1f32.to_bits() } else { 1 }];
        for (index, channel) in bytes.chunks(width.bytes() as usize).enumerate() {
            let bits = channel.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
            texel[index] = decode(texture, bits, width, index < 3);
        }
        Ok(texel)
    }
}

fn decode(texture: &Texture, bits: u64, width: Width, is_colour: bool) -> u32 {
    let is_signed = texture.number == number::SIGNED;
    let integer = if is_signed { sign_extend(bits, width) } else { bits as i64 };
    match texture.number {
        number::FLOAT if width == Width::B16 => SmallFloat::F16.widen(bits).to_bits(),
        _ if texture.has(flag::NORMALIZED_VALUES) => {
            let fraction = (integer as f32 / (width.mask() >> u32::from(is_signed)) as f32).max(-1.0);
            if is_colour && texture.has(flag::SRGB) { from_srgb(fraction) } else { fraction }.to_bits()
        }
        _ => integer as u32,
    }
}

fn from_srgb(fraction: f32) -> f32 {
    if fraction <= 0.04045 { fraction / 12.92 } else { ((fraction + 0.055) / 1.055).powf(2.4) }
}

/// Far enough from overflow for offsets and neighbours to be added.
fn floor(position: f32) -> i64 {
    (position.floor() as i32).into()
}

fn weight(fraction: f32) -> f32 {
    (fraction * WEIGHT_STEPS).round() / WEIGHT_STEPS
}

fn mix(near: Texel, far: Texel, weight: f32) -> Texel {
    let blend = |near, far| ((1.0 - weight) * f32::from_bits(near) + weight * f32::from_bits(far)).to_bits();
    if weight > 0.0 { std::array::from_fn(|channel| blend(near[channel], far[channel])) } else { near }
}

/// The face that a direction points at, and the place and gradients on it. CUDA Programming Guide, "Cubemap Textures".
fn project_onto_cube(direction: [f32; 3], gradients: [[f32; 3]; 2]) -> (u32, [f32; 3], [[f32; 3]; 2]) {
    let [x, y, z] = direction.map(f32::abs);
    let axis = if z >= x && z >= y { 2 } else { usize::from(y >= x) };
    let face = 2 * axis as u32 + u32::from(direction[axis] < 0.0);
    let on_face = |[x, y, z]: [f32; 3]| {
        let (s, t) = [(-z, -y), (z, -y), (x, z), (x, -z), (x, -y), (-x, -y)][face as usize];
        [s, t].map(|side| side / direction[axis].abs() / 2.0)
    };
    let [s, t] = on_face(direction);
    (face, [s + 0.5, t + 0.5, 0.0], gradients.map(on_face).map(|[s, t]| [s, t, 0.0]))
}

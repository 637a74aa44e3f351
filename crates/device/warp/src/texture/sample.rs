//! Chooses the face and the levels of a look-up, and samples those. CUDA Programming Guide, "Texture Fetching".

use ptxkit_ir::texture::{Geometry, Level, TextureLookup};
use ptxkit_memory::texture::{Texture, flag};

use super::each::{Each, groups};
use super::filter::{WHOLE, blend, weigh_corners, weight};
use super::footprint::{Footprint, scale};
use super::texels::{CHANNELS, Texels, blank, read};
use crate::fault::LaneResult;
use crate::translate::AddressSpaces;
use crate::{LaneMask, Lanes};

const MOST_CORNERS: usize = 8;

/// One look-up, by the lanes that share a texture.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub lookup: TextureLookup,
    pub lanes: LaneMask,
    pub layer: &'a Lanes,
    pub coordinates: [&'a Lanes; 3],
    pub offsets: [&'a Lanes; 3],
    /// The two gradients, or the level in the first element.
    pub levels: [[&'a Lanes; 3]; 2],
}

/// What the steps of a look-up pass on to each other.
#[derive(Default)]
pub struct Steps {
    footprint: Footprint,
    corners: [Texels; MOST_CORNERS],
    weights: [Each<u32>; MOST_CORNERS],
}

/// Each method fills `texels` in its request's lanes, and leaves anything in the others.
pub struct Sampler<'s, 'a> {
    pub spaces: &'s mut AddressSpaces<'a>,
    pub steps: &'s mut Steps,
}

impl Sampler<'_, '_> {
    pub fn sample(&mut self, texture: &Texture, request: &Request<'_>, texels: &mut Texels) -> LaneResult<()> {
        match request.lookup {
            TextureLookup { geometry: Geometry::Cube, .. } => self.sample_cube(texture, request, texels),
            TextureLookup { level: Level::Base, .. } => self.sample_first_level(texture, request, texels),
            _ => self.sample_mipmap(texture, request, texels),
        }
    }

    /// A cube is a layered texture of two axes, with normalised coordinates and a layer for each face.
    #[inline(never)]
    fn sample_cube(&mut self, texture: &Texture, request: &Request<'_>, texels: &mut Texels) -> LaneResult<()> {
        let (mut layer, mut projected) = (Lanes::default(), [[Lanes::default(); 2]; 3]);
        for lane in request.lanes.iter() {
            let vectors = [request.coordinates, request.levels[0], request.levels[1]];
            let (face, on_face) = project_onto_cube(vectors.map(|vector| vector.map(|it| float(it, lane))));
            layer[lane] = ((request.layer[lane] as u32).min((texture.layers / 6).saturating_sub(1)) * 6 + face).into();
            for (operand, number) in projected.as_flattened_mut().iter_mut().zip(on_face.as_flattened()) {
                operand[lane] = number.to_bits().into();
            }
        }
        let [coordinates, gradients @ ..] = projected.each_ref().map(|[s, t]| [s, t, t]);
        let lookup = TextureLookup { geometry: Geometry::Flat(2), ..request.lookup };
        let levels = if lookup.level == Level::ByGradients { gradients } else { request.levels };
        let texture = Texture { flags: texture.flags | flag::NORMALIZED_COORDINATES, ..*texture };
        self.sample(&texture, &Request { lookup, layer: &layer, coordinates, levels, ..*request }, texels)
    }

    #[inline(never)]
    fn sample_mipmap(&mut self, texture: &Texture, request: &Request<'_>, texels: &mut Texels) -> LaneResult<()> {
        if request.lookup.has_integer_coordinates {
            let (wanted, last) = (request.levels[0][0], texture.levels.saturating_sub(1));
            let levels = Each::from_fn(|lane| ((wanted[lane] as i32).max(0) as u32).min(last));
            return self.sample_levels(texture, request, &levels, texels);
        }
        let mut levels = Each::<f32>::default();
        request.lanes.iter().for_each(|lane| levels[lane] = level_of(texture, request, lane));
        if !texture.has(flag::LINEAR_BETWEEN_LEVELS) {
            return self.sample_levels(texture, request, &Each::from_fn(|lane| (levels[lane] + 0.5) as u32), texels);
        }
        let (mut both, far) = ([Texels::default(); 2], Each::from_fn(|lane| weight(levels[lane].fract())));
        self.sample_levels(texture, request, &Each::from_fn(|lane| levels[lane] as u32), &mut both[0])?;
        self.sample_levels(texture, request, &Each::from_fn(|lane| levels[lane].ceil() as u32), &mut both[1])?;
        blend::<2>(texture, &both, &[Each::from_fn(|lane| WHOLE - far[lane]), far], texels);
        Ok(())
    }

    fn sample_levels(
        &mut self,
        texture: &Texture,
        request: &Request<'_>,
        levels: &Each<u32>,
        texels: &mut Texels,
    ) -> LaneResult<()> {
        let mut found = Texels::default();
        for (level, lanes) in groups(request.lanes, levels) {
            self.sample_first_level(&texture.from_level(level), &Request { lanes, ..*request }, &mut found)?;
            for (bits, found) in texels.iter_mut().zip(&found) {
                lanes.for_each(|lane| bits[lane] = found[lane]);
            }
        }
        Ok(())
    }

    fn sample_first_level(&mut self, texture: &Texture, request: &Request<'_>, texels: &mut Texels) -> LaneResult<()> {
        let (Steps { footprint, corners, weights }, Request { lookup, lanes, .. }) = (&mut *self.steps, *request);
        let is_box = !lookup.has_integer_coordinates && (lookup.gathered.is_some() || texture.has(flag::LINEAR_FILTER));
        footprint.cover(texture, request, is_box);
        if !is_box {
            return read(self.spaces, texture, footprint, lanes, (std::slice::from_mut(texels), CHANNELS));
        }
        // PTX ISA, "tld4".
        if let Some(channel) = lookup.gathered {
            read(self.spaces, texture, footprint, lanes, (&mut corners[..4], CHANNELS))?;
            *texels = [0b10, 0b11, 0b01, 0b00].map(|corner: usize| corners[corner][usize::from(channel)]);
            return Ok(());
        }
        // Away from the border, the channels that the texture lacks are the same in every texel.
        let meets_border = !((footprint.outside(0) | footprint.outside(MOST_CORNERS - 1)) & lanes).is_empty();
        let channels = if meets_border { CHANNELS } else { texture.channels as usize };
        let count = if request.axes() == 3 { MOST_CORNERS } else { 4 };
        read(self.spaces, texture, footprint, lanes, (&mut corners[..count], channels))?;
        weigh_corners(footprint.fractions(), &mut weights[..count]);
        let blend = if count == 4 { blend::<4> } else { blend::<MOST_CORNERS> };
        blend(texture, corners, weights, &mut texels[..channels]);
        (channels..CHANNELS).for_each(|channel| texels[channel].fill(blank(texture, channel)));
        Ok(())
    }
}

impl Request<'_> {
    #[inline(always)]
    pub fn axes(&self) -> usize {
        match self.lookup.geometry {
            Geometry::Flat(axes) => axes.into(),
            Geometry::Cube => 2,
        }
    }
}

fn float(operand: &Lanes, lane: usize) -> f32 {
    f32::from_bits(operand[lane] as u32)
}

/// The level that a lane asks for, within those that the texture allows.
fn level_of(texture: &Texture, request: &Request<'_>, lane: usize) -> f32 {
    let length = |gradient: [&Lanes; 3]| {
        (0..request.axes()).map(|axis| (float(gradient[axis], lane) * scale(texture, axis)).powi(2)).sum()
    };
    let level = match request.lookup.level {
        Level::ByGradients => f32::max(length(request.levels[0]), length(request.levels[1])).log2() / 2.0,
        _ => float(request.levels[0][0], lane),
    };
    let [lowest, highest] = texture.level_range;
    (level + texture.level_bias).max(lowest).min(highest).min(texture.levels as f32 - 1.0).max(0.0)
}

/// The face that a direction points at, and the place and gradients on it. CUDA Programming Guide, "Cubemap Textures".
fn project_onto_cube([direction, gradients @ ..]: [[f32; 3]; 3]) -> (u32, [[f32; 2]; 3]) {
    let [x, y, z] = direction.map(f32::abs);
    let axis = if z >= x && z >= y { 2 } else { usize::from(y >= x) };
    let face = 2 * axis as u32 + u32::from(direction[axis] < 0.0);
    let on_face = |[x, y, z]: [f32; 3]| {
        let (s, t) = [(-z, -y), (z, -y), (x, z), (x, -z), (x, -y), (-x, -y)][face as usize];
        [s, t].map(|side| side / direction[axis].abs() / 2.0)
    };
    (face, [on_face(direction).map(|side| side + 0.5), on_face(gradients[0]), on_face(gradients[1])])
}

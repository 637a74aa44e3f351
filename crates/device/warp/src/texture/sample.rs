//! Chooses the face and the levels of a look-up, and samples those. CUDA Programming Guide, "Texture Fetching".

use std::f32::consts::FRAC_1_SQRT_2;

use ptxkit_ir::texture::{Geometry, Level, TextureLookup};
use ptxkit_memory::texture::{Texture, address_mode, flag};

use super::each::{Each, groups};
use super::filter::{WHOLE, blend, weigh_corners};
use super::footprint::{Footprint, scale};
use super::texels::{CHANNELS, Texels, read};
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
    pub offsets: [Option<&'a Lanes>; 3],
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
        let far = Each::from_fn(|lane| (levels[lane].fract() * WHOLE as f32) as u32);
        let sides = [f32::floor, f32::ceil].map(|round| Each::from_fn(|lane| round(levels[lane]) as u32));
        if texture.has(flag::LINEAR_FILTER) && request.axes() < 3 {
            return self.filter_across_levels(texture, request, (&sides, &far), texels);
        }
        let mut both = [Texels::default(); 2];
        self.sample_levels(texture, request, &sides[0], &mut both[0])?;
        self.sample_levels(texture, request, &sides[1], &mut both[1])?;
        blend::<2>(texture, &both, &[Each::from_fn(|lane| WHOLE - far[lane]), far], texels);
        Ok(())
    }

    /// A GPU weighs the corners in two levels all at once, with the level in the place of z.
    fn filter_across_levels(
        &mut self,
        texture: &Texture,
        request: &Request<'_>,
        (sides, far): (&[Each<u32>; 2], &Each<u32>),
        texels: &mut Texels,
    ) -> LaneResult<()> {
        let (Steps { footprint, corners, weights }, mut found) = (&mut *self.steps, [Texels::default(); 4]);
        let mut their_weights = [Each::default(); MOST_CORNERS];
        for (first, levels) in [0, found.len()].into_iter().zip(sides) {
            for (level, lanes) in groups(request.lanes, levels) {
                let level = texture.from_level(level);
                footprint.cover(&level, request, true);
                read(self.spaces, &level, footprint, lanes, (&mut found, CHANNELS))?;
                let [x, y, _] = footprint.fractions();
                weigh_corners([x, y, far], &mut their_weights);
                for (corner, found) in (first..).zip(&found) {
                    copy_lanes(lanes, found, &mut corners[corner]);
                    copy_lanes(lanes, &their_weights[corner..=corner], &mut weights[corner..=corner]);
                }
            }
        }
        blend::<MOST_CORNERS>(texture, corners, weights, texels);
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
            copy_lanes(lanes, &found, texels);
        }
        Ok(())
    }

    fn sample_first_level(&mut self, texture: &Texture, request: &Request<'_>, texels: &mut Texels) -> LaneResult<()> {
        let (Steps { footprint, corners, weights }, Request { lookup, lanes, .. }) = (&mut *self.steps, *request);
        let is_box = !lookup.has_integer_coordinates && (lookup.gathered.is_some() || texture.has(flag::LINEAR_FILTER));
        // Integer coordinates give zero beyond the edge, whatever the texture's mode and border.
        let texture = match lookup.has_integer_coordinates {
            true => &Texture { address_modes: [address_mode::BORDER; 3], border: [0.0; 4], ..*texture },
            false => texture,
        };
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
        let channels = texture.channels as usize;
        let count = if request.axes() == 3 { MOST_CORNERS } else { 4 };
        read(self.spaces, texture, footprint, lanes, (&mut corners[..count], channels))?;
        weigh_corners(footprint.fractions(), &mut weights[..count]);
        let blend = if count == 4 { blend::<4> } else { blend::<MOST_CORNERS> };
        blend(texture, corners, weights, &mut texels[..channels]);
        texels[channels..].iter_mut().for_each(|lacking| lacking.fill(0));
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

fn copy_lanes(lanes: LaneMask, from: &[Each<u32>], to: &mut [Each<u32>]) {
    for (to, from) in to.iter_mut().zip(from) {
        lanes.for_each(|lane| to[lane] = from[lane]);
    }
}

fn float(operand: &Lanes, lane: usize) -> f32 {
    f32::from_bits(operand[lane] as u32)
}

/// The level that a lane asks for, within those that the texture allows.
fn level_of(texture: &Texture, request: &Request<'_>, lane: usize) -> f32 {
    let level = match request.lookup.level {
        // The longest of the gradients and of the two diagonals between them, which a GPU only approximates.
        Level::ByGradients => {
            let squared_length = |parts: [f32; 2]| {
                let along = |axis| (0..2).map(|it| parts[it] * float(request.levels[it][axis], lane)).sum::<f32>();
                (0..request.axes()).map(|axis| (along(axis) * scale(texture, axis)).powi(2)).sum::<f32>()
            };
            let directions = [[1.0, 0.0], [0.0, 1.0], [FRAC_1_SQRT_2; 2], [FRAC_1_SQRT_2, -FRAC_1_SQRT_2]];
            directions.map(squared_length).into_iter().fold(0.0, f32::max).log2() / 2.0
        }
        _ => (float(request.levels[0][0], lane) * WHOLE as f32).trunc() / WHOLE as f32,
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
        [s, t].map(|side| if side == 0.0 { 0.0 } else { side / direction[axis].abs() / 2.0 })
    };
    (face, [on_face(direction).map(|side| side + 0.5), on_face(gradients[0]), on_face(gradients[1])])
}

//! From coordinates to the indices of texels. CUDA Programming Guide, "Texture Fetching".

use ptxkit_memory::texture::{Texture, address_mode, flag};

use super::each::{Each, all_lanes, all_ones_if};
use super::filter::WHOLE;
use super::sample::Request;
use crate::{LaneMask, Lanes, in_widest_vectors};

/// Indices saturate here, far enough from overflow for offsets and neighbours to be added.
const FARTHEST: i32 = 1 << 30;

/// The texels that each lane of a look-up reads: the nearest one, or the corners of a box around its point.
#[derive(Default)]
pub struct Footprint {
    axes: [Axis; 3],
    layers: Axis,
}

/// No index in any lane is beyond `last`, which lets a reader check all the texels at once.
#[derive(Default)]
pub struct Axis {
    last: u32,
    /// Of the near and the far side of the box. Without a box, only the near side means anything.
    indices: [Each<u32>; 2],
    /// For each side, the lanes that get the border's colour instead.
    outside: [LaneMask; 2],
    /// The weight of the far side, as a part of [`WHOLE`].
    fractions: Each<u32>,
}

impl Footprint {
    pub fn cover(&mut self, texture: &Texture, request: &Request<'_>, is_box: bool) {
        in_widest_vectors(
            #[inline(always)]
            || {
                // A GPU filters one axis as the row at y = 0, so half of the weight lies in a border above it.
                let has_row_above = is_box && texture.address_modes[1] == address_mode::BORDER;
                for (number, axis) in self.axes.iter_mut().enumerate() {
                    if number < request.axes() || number == 1 && has_row_above {
                        axis.locate(texture, number, request, is_box);
                        axis.bring_inside(texture.size[number], texture.address_modes[number], is_box);
                    } else {
                        axis.clear();
                    }
                }
                self.layers.choose_layers(texture, request.layer);
            },
        );
    }

    /// x, y, z and the layer.
    #[inline(always)]
    pub fn axes(&self) -> [&Axis; 4] {
        [&self.axes[0], &self.axes[1], &self.axes[2], &self.layers]
    }

    #[inline(always)]
    pub fn fractions(&self) -> [&Each<u32>; 3] {
        self.axes.each_ref().map(|axis| &axis.fractions)
    }

    /// The lanes in which a corner, which has x in bit 0, is on the border.
    #[inline(always)]
    pub fn outside(&self, corner: usize) -> LaneMask {
        (0..3).fold(LaneMask::NONE, |lanes, axis| lanes | self.axes[axis].outside[corner >> axis & 1])
    }
}

impl Axis {
    #[inline(always)]
    pub fn last(&self) -> u32 {
        self.last
    }

    #[inline(always)]
    pub fn side(&self, side: usize) -> &Each<u32> {
        &self.indices[side]
    }

    #[inline(always)]
    fn clear(&mut self) {
        *self = Self::default();
    }

    #[inline(always)]
    fn choose_layers(&mut self, texture: &Texture, wanted: &Lanes) {
        let last = texture.layers.saturating_sub(1);
        self.indices[0].update(|lane, _| (wanted[lane] as u32).min(last));
        self.last = last;
    }

    /// Finds the near side, as a signed index that may be anywhere.
    #[inline(always)]
    fn locate(&mut self, texture: &Texture, number: usize, request: &Request<'_>, is_box: bool) {
        let (coordinates, near) = (request.coordinates[number], &mut self.indices[0]);
        near.update(|lane, _| coordinates[lane] as u32);
        if request.lookup.has_integer_coordinates {
            near.update(|_, bits| bits.cast_signed().clamp(-FARTHEST, FARTHEST).cast_unsigned());
        } else {
            let (scale, mode) = (f64::from(scale(texture, number)), texture.address_modes[number]);
            if texture.has(flag::NORMALIZED_COORDINATES) {
                let longest = texture.size.into_iter().fold(0, u32::max);
                near.update(|_, bits| to_fixed_point(f32::from_bits(bits), longest, mode).to_bits());
            }
            // A box goes from the centre of one texel to that of the next, and its point is rounded to a weight.
            let shift = if is_box { 0.5 / f64::from(WHOLE) - 0.5 } else { 0.0 };
            for lane in all_lanes() {
                let coordinate = f32::from_bits(near[lane]);
                let coordinate = if coordinate.abs() >= f32::MIN_POSITIVE { coordinate } else { 0.0 };
                let position = (f64::from(coordinate) * scale + shift).clamp((-FARTHEST).into(), FARTHEST.into());
                self.fractions[lane] = whole_number(((position - position.floor()) * f64::from(WHOLE)).floor());
                near[lane] = whole_number(position.floor());
            }
        }
        if let Some(offsets) = request.offsets[number] {
            near.update(|lane, index| index.wrapping_add(offsets[lane] as u32));
        }
    }

    /// Applies an address mode to what [`Self::locate`] has found.
    #[inline(always)]
    fn bring_inside(&mut self, size: u32, mode: u32, is_box: bool) {
        let (last, [near, far]) = (size.clamp(1, FARTHEST as u32) - 1, &mut self.indices);
        far.update(|lane, _| if is_box { near[lane].wrapping_add(1) } else { 0 });
        (self.last, self.outside) = (last, Default::default());
        for (indices, outside) in self.indices.iter_mut().zip(&mut self.outside).take(1 + usize::from(is_box)) {
            match mode {
                address_mode::WRAP => indices.update(|_, index| remainder(index, last + 1)),
                address_mode::MIRROR => indices.update(|_, index| {
                    let forwards = remainder(index, 2 * (last + 1));
                    forwards.min((2 * last + 1).wrapping_sub(forwards))
                }),
                address_mode::BORDER => *outside = LaneMask::from_fn(|lane| indices[lane] > last),
                _ => {}
            }
            indices.update(|_, index| index.cast_signed().max(0).cast_unsigned().min(last));
        }
        // A GPU clamps the point itself, which shows in how the weights are rounded.
        if is_box && mode == address_mode::CLAMP {
            let [near, far] = &self.indices;
            self.fractions.update(|lane, fraction| fraction & all_ones_if(near[lane] != far[lane]));
        }
    }
}

/// What a coordinate is multiplied by to count texels.
#[inline(always)]
pub fn scale(texture: &Texture, axis: usize) -> f32 {
    if texture.has(flag::NORMALIZED_COORDINATES) { texture.size[axis] as f32 } else { 1.0 }
}

/// A normalised coordinate as a GPU holds it: rounded down to 21 bits after the point, or more if any axis is long.
#[inline(always)]
fn to_fixed_point(coordinate: f32, longest: u32, mode: u32) -> f32 {
    let steps = (1 << 21 << u32::from(longest > 1 << 13) << u32::from(longest > 1 << 16)) as f32;
    let coordinate = if coordinate.abs() >= f32::MIN_POSITIVE { coordinate } else { 0.0 };
    let fixed = (coordinate * steps).floor() / steps;
    // What repeats loses its whole periods. An infinity becomes a NaN, which counts as 0.
    if matches!(mode, address_mode::WRAP | address_mode::MIRROR) { fixed - 2.0 * (fixed / 2.0).trunc() } else { fixed }
}

/// The low bits of a whole number, which this sum has as its own. `as` would saturate, and spoil the vector code.
#[inline(always)]
fn whole_number(number: f64) -> u32 {
    (number + (3u64 << (f64::MANTISSA_DIGITS - 2)) as f64).to_bits() as u32
}

/// `rem_euclid` of a signed index. Doubles are exact for this, and hosts can divide vectors of them.
#[inline(always)]
fn remainder(index: u32, period: u32) -> u32 {
    let (index, period) = (f64::from(index.cast_signed()), f64::from(period));
    whole_number(index - (index / period).floor() * period)
}

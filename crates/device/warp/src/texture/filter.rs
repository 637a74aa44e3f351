//! The arithmetic of a linear filter, which gives an H100's bits.

use ptxkit_ir::Format;
use ptxkit_memory::texture::{Texture, flag, number};

use super::each::{Each, all_lanes};
use super::texels::Texels;
use crate::in_widest_vectors;

/// A GPU holds the weights of a filter in eight bits after the point.
pub const WEIGHT_BITS: u32 = 8;
pub const WHOLE: u32 = 1 << WEIGHT_BITS;

/// The bits after a float's last one that a texel keeps when it is aligned to the largest.
const GUARD_BITS: i32 = 4;

/// A fraction from 0 to 1 as a part of [`WHOLE`]. A NaN counts as 0.
#[inline(always)]
pub fn weight(fraction: f32) -> u32 {
    let steps = if fraction > 0.0 { (fraction * WHOLE as f32).round() } else { 0.0 };
    // This sum has the whole number in its lowest bits. `as u32` would saturate, which spoils the vector code.
    (steps + (1 << (f32::MANTISSA_DIGITS - 1)) as f32).to_bits() % (2 * WHOLE)
}

/// Sets the weights of four or eight corners, with x in bit 0. The fractions say how far the point is towards the far one.
///
/// The whole is split along z, x and y in turn. Each split is rounded, so the weights always add up.
pub fn weigh_corners([x, y, z]: [&Each<u32>; 3], weights: &mut [Each<u32>]) {
    let split = |weight: u32, fraction: u32, bias: u32| {
        let far = weight.wrapping_mul(fraction).wrapping_add(bias) >> WEIGHT_BITS;
        [weight.wrapping_sub(far), far]
    };
    in_widest_vectors(
        #[inline(always)]
        || {
            for (plane, [near_left, near_right, far_left, far_right]) in
                weights.as_chunks_mut().0.iter_mut().enumerate()
            {
                for lane in all_lanes() {
                    let [left, right] = split(if plane == 0 { WHOLE - z[lane] } else { z[lane] }, x[lane], WHOLE / 2);
                    [near_left[lane], far_left[lane]] = split(left, y[lane], WHOLE / 2 - 1);
                    [near_right[lane], far_right[lane]] = split(right, y[lane], WHOLE / 2);
                }
            }
        },
    );
}

/// Sets each of `sums` to the weighted sum of that channel of `N` texels. In each lane the weights add up to [`WHOLE`].
pub fn blend<const N: usize>(texture: &Texture, texels: &[Texels], weights: &[Each<u32>], sums: &mut [Each<u32>]) {
    let (texels, weights) = (&texels[..N], &weights[..N]);
    in_widest_vectors(
        #[inline(always)]
        || {
            for (channel, sums) in sums.iter_mut().enumerate() {
                let terms = Terms::<N> { texels, weights, channel };
                match (texture.number, texture.channel_bytes) {
                    (number::FLOAT, 2) => terms.blend_floats(10, -14, 0x7fff_e000, sums),
                    (number::FLOAT, _) => terms.blend_floats(23, -126, Format::F32.nan() as u32, sums),
                    _ if texture.has(flag::SRGB) => terms.blend_plainly(sums),
                    (kind, bytes) => terms.blend_fractions(kind == number::SIGNED, bytes, sums),
                }
            }
        },
    );
}

/// One channel of `N` texels, each with a weight.
#[derive(Clone, Copy)]
struct Terms<'a, const N: usize> {
    texels: &'a [Texels],
    weights: &'a [Each<u32>],
    channel: usize,
}

impl<const N: usize> Terms<'_, N> {
    #[inline(always)]
    fn blend_plainly(self, sums: &mut Each<u32>) {
        for lane in all_lanes() {
            let sum = self.fold(lane, -0.0, |sum, weight, number| sum + weight as f32 * number);
            sums[lane] = (sum / WHOLE as f32).to_bits();
        }
    }

    /// A sum of fractions is a fraction of 16 bits, however wide they were.
    #[inline(always)]
    fn blend_fractions(self, is_signed: bool, bytes: u32, sums: &mut Each<u32>) {
        let largest = |bytes: u32| f64::from(u16::MAX >> (16 - 8 * bytes.min(2)) >> u32::from(is_signed));
        let (own, widest) = (largest(bytes), largest(2));
        for lane in all_lanes() {
            let sum = self
                .fold(lane, -0.0, |sum, weight, number| sum + f64::from(weight) * (f64::from(number) * own).round());
            sums[lane] = ((sum / f64::from(WHOLE) * widest / own + 0.5).floor() as f32 / widest as f32).to_bits();
        }
    }

    /// Texels are aligned to the largest and cut off, and their sum is rounded to their own format, with ties away from zero.
    #[inline(always)]
    fn blend_floats(self, fraction_bits: i32, least: i32, nan: u32, sums: &mut Each<u32>) {
        let power = |exponent: i32| f64::from_bits(((exponent + 1023) as u64) << 52);
        let inverse = |power: f64| f64::from_bits(2f64.powi(1023).to_bits().wrapping_sub(power.to_bits()));
        // The value of the last of so many bits after a number's first. An infinity's is only very large.
        let last_place = |number: f64, bits: i32| {
            let first = f64::from_bits(number.to_bits() & f64::INFINITY.to_bits());
            first.clamp(power(least), power(128)) * power(-bits)
        };
        // The sums hold the largest texels at first, so that this loop's vectors have twice the lanes.
        for lane in all_lanes() {
            sums[lane] = self.fold(lane, 0, |largest, _, number| number.abs().to_bits().max(largest));
        }
        for lane in all_lanes() {
            let unit = last_place(f32::from_bits(sums[lane]).into(), fraction_bits + GUARD_BITS);
            let units = self.fold(lane, -0.0, |units, weight, number| {
                units + f64::from(weight) * (f64::from(flush(number)) * inverse(unit)).trunc()
            });
            let sum = units * unit / f64::from(WHOLE);
            let step = last_place(sum, fraction_bits);
            sums[lane] = (((sum * inverse(step)).round() * step) as f32).to_bits();
        }
        sums.update(|_, sum| if f32::from_bits(sum).is_nan() { nan } else { flush(f32::from_bits(sum)).to_bits() });
    }

    /// Goes through the terms of a lane. `next` takes the total so far, a weight and a number.
    #[inline(always)]
    fn fold<T>(self, lane: usize, mut total: T, next: impl Fn(T, i32, f32) -> T) -> T {
        for term in 0..N {
            let (weight, number) = (self.weights[term][lane], f32::from_bits(self.texels[term][self.channel][lane]));
            // A texel with no weight has no effect, even if it is a NaN or the largest.
            total = next(total, weight.cast_signed(), if weight == 0 { -0.0 } else { number });
        }
        total
    }
}

#[inline(always)]
fn flush(number: f32) -> f32 {
    if number.abs() < f32::MIN_POSITIVE { 0f32.copysign(number) } else { number }
}

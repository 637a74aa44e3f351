//! The arithmetic of a linear filter, which gives an H100's bits.

use ptxkit_ir::Format;
use ptxkit_memory::texture::{Texture, flag, number};

use super::each::{Each, all_lanes, all_ones_if};
use super::texels::Texels;
use crate::in_widest_vectors;

/// A GPU holds the weights of a filter in eight bits after the point.
pub const WEIGHT_BITS: u32 = 8;
pub const WHOLE: u32 = 1 << WEIGHT_BITS;

/// The bits after a float's last one that a texel keeps when it is aligned to the largest.
const GUARD_BITS: i32 = 4;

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
            // A GPU only approximates the ratio for signed bytes, in steps of 2^12.
            let steps = match (is_signed, bytes) {
                (true, 1) => sum + (sum + 16.0 * (sum / 4096.0).floor()) / 128.0,
                _ => sum / f64::from(WHOLE) * widest / own,
            };
            sums[lane] = ((steps + 0.5).floor() as f32 / widest as f32).to_bits();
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
        // In short loops the host overlaps more lanes, and those over singles have wider vectors.
        let (mut numbers, mut exact) = ([Each::default(); N], Each::default());
        for (term, numbers) in numbers.iter_mut().enumerate() {
            let (weights, bits) = (&self.weights[term], &self.texels[term][self.channel]);
            numbers.update(|lane, _| flush(counted(weights[lane], bits[lane])));
        }
        // Four terms are one plane. Two or eight are two planes or levels, and each is aligned by itself.
        let (per_plane, mut units) = (if N == 4 { N } else { N / 2 }, Each::default());
        exact.fill(-0.0);
        for (plane, numbers) in numbers.chunks_exact(per_plane).enumerate() {
            sums.update(|lane, _| numbers.iter().fold(0, |largest, it| it[lane].abs().to_bits().max(largest)));
            units.update(|lane, _| last_place(f32::from_bits(sums[lane]).into(), fraction_bits + GUARD_BITS));
            exact.update(
                #[inline(always)]
                |lane, exact| {
                    let count = numbers.iter().enumerate().fold(-0.0, |count, (term, numbers)| {
                        let cut = (f64::from(numbers[lane]) * inverse(units[lane])).trunc();
                        count + f64::from(self.weight(plane * per_plane + term, lane)) * cut
                    });
                    exact + count * (units[lane] / f64::from(WHOLE))
                },
            );
        }
        sums.update(|lane, _| {
            let step = last_place(exact[lane], fraction_bits);
            (((exact[lane] * inverse(step)).round() * step) as f32).to_bits()
        });
        sums.update(|_, sum| if f32::from_bits(sum).is_nan() { nan } else { flush(f32::from_bits(sum)).to_bits() });
    }

    /// Goes through the terms of a lane. `next` takes the total so far, a weight and a number.
    #[inline(always)]
    fn fold<T>(self, lane: usize, mut total: T, next: impl Fn(T, i32, f32) -> T) -> T {
        for term in 0..N {
            total = next(
                total,
                self.weight(term, lane),
                counted(self.weights[term][lane], self.texels[term][self.channel][lane]),
            );
        }
        total
    }

    #[inline(always)]
    fn weight(self, term: usize, lane: usize) -> i32 {
        self.weights[term][lane].cast_signed()
    }
}

/// A texel with no weight has no effect, even if it is a NaN or the largest.
#[inline(always)]
fn counted(weight: u32, bits: u32) -> f32 {
    let has_weight = all_ones_if(weight != 0);
    f32::from_bits(bits & has_weight | (-0f32).to_bits() & !has_weight)
}

#[inline(always)]
fn flush(number: f32) -> f32 {
    if number.abs() < f32::MIN_POSITIVE { 0f32.copysign(number) } else { number }
}

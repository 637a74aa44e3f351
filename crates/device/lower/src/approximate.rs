//! PTX ISA, "ex2", "lg2", "sin", "cos" and "tanh". Fast-math kernels are full of them, so they are spelled out in
//! arithmetic that vectorises.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E, TAU};

use ptxkit_ir::{FloatCondition, FloatOp, Format, IntOp, Operation, Rounding, Width};

use crate::builder::{Builder, Term};

const FRACTION_BITS: u64 = 23;
const EXPONENT_BIAS: u64 = 127;
const SIGN_BIT: u64 = 1 << 31;
pub const LESS: FloatCondition = FloatCondition { less: true, equal: false, greater: false, unordered: false };

impl Builder {
    /// Within the 2 ulps that PTX allows.
    pub fn exp2(&mut self, x: Term) -> Term {
        // Adding this rounds the fraction away, and leaves the integer in the low bits.
        let shift = number(1.5 * 2f64.powi(FRACTION_BITS as i32));
        let (is_low, is_high) = (self.holds(LESS, x, number(-160.0)), self.holds(LESS, number(130.0), x));
        let at_least = self.select(is_low, number(-160.0), x);
        let limited = self.select(is_high, number(130.0), at_least);
        let shifted = self.single(FloatOp::Add, &[limited, shift]);
        let whole = self.single(FloatOp::Sub, &[shifted, shift]);
        let fraction = self.single(FloatOp::Sub, &[limited, whole]);
        let mut result = self.polynomial(fraction, (0..8).rev().map(|power| taylor(LN_2, power)));
        // In two steps, since 2^whole alone may be out of range where the result is not.
        let whole = self.sub(shifted, shift);
        let half = self.int(IntOp::Shr { signed: true }, whole, 1);
        for exponent in [half, self.sub(whole, half)] {
            let biased = self.add(exponent, EXPONENT_BIAS);
            let power = self.shl(biased, FRACTION_BITS);
            result = self.single(FloatOp::Mul, &[result, power]);
        }
        result
    }

    /// Within the 2^-22 that PTX allows, absolute between 0.5 and 2 and relative elsewhere.
    pub fn log2(&mut self, x: Term) -> Term {
        const SUBNORMAL_SHIFT: i32 = 24;
        let is_subnormal = self.less(false, x, Format::F32.min_normal());
        let raised = self.single(FloatOp::Mul, &[x, number(2f64.powi(SUBNORMAL_SHIFT))]);
        let (normal, shift) =
            (self.select(is_subnormal, raised, x), self.select(is_subnormal, number(SUBNORMAL_SHIFT.into()), 0));
        // The mantissa is taken between the square roots of 1/2 and 2, where the series converges fastest.
        let from_lower_end = self.sub(normal, number(FRAC_1_SQRT_2));
        let exponent = self.int(IntOp::Shr { signed: true }, from_lower_end, FRACTION_BITS);
        let exponent_bits = self.shl(exponent, FRACTION_BITS);
        let mantissa = self.sub(normal, exponent_bits);
        let sides = [FloatOp::Sub, FloatOp::Add].map(|op| self.single(op, &[mantissa, number(1.0)]));
        let ratio = self.single(FloatOp::Div, &sides);
        let square = self.single(FloatOp::Mul, &[ratio, ratio]);
        let series = self.polynomial(square, [9.0, 7.0, 5.0, 3.0, 1.0].map(|odd| 2.0 / (odd * LN_2)).into_iter());
        let to_float =
            Operation::IntToFloat { from: Width::B32, signed: true, to: Format::F32, rounding: Rounding::Nearest };
        let exponent = self.compute(to_float, &[exponent.value]);
        let exponent = self.single(FloatOp::Sub, &[exponent, shift]);
        let mut result = self.single(FloatOp::Fma, &[ratio, series, exponent]);
        let equal = FloatCondition { less: false, equal: true, greater: false, unordered: false };
        let less_or_nan = FloatCondition { less: true, ..FloatCondition::UNORDERED };
        for (condition, bound, special) in
            [(equal, f64::INFINITY, f64::INFINITY), (equal, 0.0, f64::NEG_INFINITY), (less_or_nan, 0.0, f64::NAN)]
        {
            let applies = self.holds(condition, x, number(bound));
            result = self.select(applies, number(special), result);
        }
        result
    }

    /// Within the 2^-20.5 that PTX allows up to a turn, and the 2^-14.7 that it allows up to 50 turns.
    pub fn sin(&mut self, x: Term) -> Term {
        let (angle, sign) = self.fold_angle(x);
        let square = self.single(FloatOp::Mul, &[angle, angle]);
        let series = self.polynomial(square, (0..6).rev().map(|term| alternating_taylor(2 * term + 1)));
        let size = self.single(FloatOp::Mul, &[angle, series]);
        // The series may round to a little more than 1.
        let is_over = self.holds(LESS, number(1.0), size);
        let size = self.select(is_over, number(1.0), size);
        let sign = self.xor(sign.of_sine, x);
        self.times_sign_of(sign, size)
    }

    /// Within the same bounds as [`Self::sin`].
    pub fn cos(&mut self, x: Term) -> Term {
        let (angle, sign) = self.fold_angle(x);
        let square = self.single(FloatOp::Mul, &[angle, angle]);
        let size = self.polynomial(square, (0..7).rev().map(|term| alternating_taylor(2 * term)));
        self.times_sign_of(sign.of_cosine, size)
    }

    /// Within 2^-20 of the result, where PTX allows 2^-11.
    pub fn tanh(&mut self, x: Term) -> Term {
        let (size, square) = (self.single(FloatOp::Abs, &[x]), self.single(FloatOp::Mul, &[x, x]));
        let series = self.polynomial(square, [62.0 / 2835.0, -17.0 / 315.0, 2.0 / 15.0, -1.0 / 3.0, 1.0].into_iter());
        let near = self.single(FloatOp::Mul, &[size, series]);
        let exponent = self.single(FloatOp::Mul, &[size, number(2.0 * LOG2_E)]);
        let exponential = self.exp2(exponent);
        let divisor = self.single(FloatOp::Add, &[exponential, number(1.0)]);
        let shortfall = self.single(FloatOp::Div, &[number(2.0), divisor]);
        let far = self.single(FloatOp::Sub, &[number(1.0), shortfall]);
        let is_near = self.holds(LESS, size, number(0.3));
        let result = self.select(is_near, near, far);
        self.times_sign_of(x, result)
    }

    /// The angle in the first quadrant, in turns, whose sine and cosine are as large as those of |x|, and their signs.
    fn fold_angle(&mut self, x: Term) -> (Term, Signs) {
        let size = self.single(FloatOp::Abs, &[x]);
        let (high, low) = (number(1.0 / TAU), number(1.0 / TAU - f64::from((1.0 / TAU) as f32)));
        let turns = self.single(FloatOp::Mul, &[size, number(-1.0 / TAU)]);
        let whole = self.single(FloatOp::RoundToIntegral, &[turns]);
        let rest = self.single(FloatOp::Fma, &[size, high, whole]);
        let rest = self.single(FloatOp::Fma, &[size, low, rest]);
        // A huge angle leaves a rounding error of many turns.
        let whole = self.single(FloatOp::RoundToIntegral, &[rest]);
        let rest = self.single(FloatOp::Sub, &[rest, whole]);
        let near = self.single(FloatOp::Abs, &[rest]);
        let far = self.single(FloatOp::Sub, &[number(0.5), near]);
        // As on a GPU, the angle has a fixed point, so the sine of a tiny one is zero.
        let near = self.single(FloatOp::Sub, &[number(0.5), far]);
        let of_cosine = self.single(FloatOp::Sub, &[far, near]);
        let is_far = self.holds(LESS, far, near);
        (self.select(is_far, far, near), Signs { of_sine: rest, of_cosine })
    }

    /// A product and not a change of bits, so that a NaN stays the canonical one.
    fn times_sign_of(&mut self, sign: Term, x: Term) -> Term {
        let sign = self.and(sign, SIGN_BIT);
        let unit = self.or(sign, number(1.0));
        self.single(FloatOp::Mul, &[x, unit])
    }

    /// The coefficients run from the highest power down.
    fn polynomial(&mut self, x: Term, coefficients: impl Iterator<Item = f64>) -> Term {
        let horner = |sum, coefficient| self.single(FloatOp::Fma, &[sum, x, coefficient]);
        coefficients.map(number).reduce(horner).unwrap_or(number(0.0))
    }

    pub fn single(&mut self, op: FloatOp, arguments: &[Term]) -> Term {
        self.float(op, Format::F32, Rounding::Nearest, arguments)
    }

    pub fn holds(&mut self, condition: FloatCondition, a: Term, b: Term) -> Term {
        self.compute(Operation::FloatCompare(condition, Format::F32), &[a.value, b.value])
    }
}

/// Numbers that have the signs of a sine and a cosine.
struct Signs {
    of_sine: Term,
    of_cosine: Term,
}

/// The coefficient of x^power in e^(rate x).
fn taylor(rate: f64, power: i32) -> f64 {
    (1..=power).map(|factor| rate / f64::from(factor)).product()
}

/// The coefficient of x^power in the sine of x turns if the power is odd, and otherwise in the cosine.
fn alternating_taylor(power: i32) -> f64 {
    taylor(TAU, power) * if power % 4 < 2 { 1.0 } else { -1.0 }
}

/// A constant in single precision.
pub fn number(value: f64) -> Term {
    if value.is_nan() { Term::constant(Format::F32.nan(), Width::B32) } else { Term::float(value, Format::F32) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use ptxkit_ir::OriginId;

    /// Pairs of an argument and its result, across every exponent and both signs. The builder folds constants.
    fn samples(function: fn(&mut Builder, Term) -> Term) -> impl Iterator<Item = (f64, f64)> {
        let mut builder = Builder::new("test", OriginId(0));
        (0..=u32::MAX).step_by(16_411).map(move |bits| {
            let result = function(&mut builder, Term::constant(bits.into(), Width::B32)).value.constant().unwrap();
            (f32::from_bits(bits).into(), f32::from_bits(result as u32).into())
        })
    }

    #[track_caller]
    fn assert_near(x: f64, actual: f64, exact: f64, tolerance: f64) {
        let is_same = actual == f64::from(exact as f32) || (actual.is_nan() && exact.is_nan());
        assert!(is_same || (actual - exact).abs() <= tolerance, "{x:e} gives {actual:e}, not {exact:e}");
    }

    #[test]
    fn exp2_is_within_two_ulps() {
        for (x, actual) in samples(Builder::exp2) {
            assert_near(x, actual, x.exp2(), 2.0 * (x.floor().clamp(-126.0, 127.0) - 23.0).exp2());
        }
    }

    #[test]
    fn sin_and_cos_are_within_their_bounds() {
        let tolerance = |x: f64| if x.abs() <= 50.0 * TAU { 2f64.powf(-20.5) } else { 2.0 };
        for ((x, sine), (_, cosine)) in samples(Builder::sin).zip(samples(Builder::cos)) {
            assert_near(x, sine, x.sin(), tolerance(x));
            assert_near(x, cosine, x.cos(), tolerance(x));
            assert!(!x.is_finite() || sine.abs() <= 1.0 && cosine.abs() <= 1.0, "{x:e} gives {sine} and {cosine}");
        }
    }

    #[test]
    fn tanh_is_within_its_bound() {
        for (x, actual) in samples(Builder::tanh) {
            assert_near(x, actual, x.tanh(), 2f64.powi(-20) * x.tanh().abs());
        }
    }

    #[test]
    fn log2_is_within_its_bound() {
        for (x, actual) in samples(Builder::log2) {
            assert_near(x, actual, x.log2(), 2f64.powi(-22) * x.log2().abs().clamp(1.0, 150.0));
        }
    }
}

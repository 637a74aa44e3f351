//! PTX ISA, "ex2" and "lg2". Fast-math kernels are full of them, so they are spelled out in arithmetic that vectorises.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2};

use ptxkit_ir::{FloatCondition, FloatOp, Format, IntOp, Operation, Rounding, Width};

use crate::builder::{Builder, Term};

const FRACTION_BITS: u64 = 23;
const EXPONENT_BIAS: u64 = 127;

impl Builder {
    /// Within the 2 ulps that PTX allows.
    pub fn exp2(&mut self, x: Term) -> Term {
        let at_least = self.single(FloatOp::Max, &[x, number(-160.0)]);
        let limited = self.single(FloatOp::Min, &[at_least, number(130.0)]);
        let whole = self.single(FloatOp::RoundToIntegral, &[limited]);
        let fraction = self.single(FloatOp::Sub, &[limited, whole]);
        let taylor = |power: i32| LN_2.powi(power) / f64::from((1..=power).product::<i32>());
        let mut result = self.polynomial(fraction, (0..8).rev().map(taylor));
        // In two steps, since 2^whole alone may be out of range where the result is not.
        let whole =
            self.compute(Operation::FloatToInt { from: Format::F32, to: Width::B32, signed: true }, &[whole.value]);
        let half = self.int(IntOp::Shr { signed: true }, whole, 1);
        for exponent in [half, self.sub(whole, half)] {
            let biased = self.add(exponent, EXPONENT_BIAS);
            let power = self.shl(biased, FRACTION_BITS);
            result = self.single(FloatOp::Mul, &[result, power]);
        }
        let is_nan = self.holds(FloatCondition::UNORDERED, x, x);
        self.select(is_nan, number(f64::NAN), result)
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

fn number(value: f64) -> Term {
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
    fn log2_is_within_its_bound() {
        for (x, actual) in samples(Builder::log2) {
            assert_near(x, actual, x.log2(), 2f64.powi(-22) * x.log2().abs().clamp(1.0, 150.0));
        }
    }
}

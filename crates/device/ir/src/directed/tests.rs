//! Holds directed rounding to soft floats. `PTXKIT_TEST_SEED` picks other operands.

use fastrand::Rng;
use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single};
use rustc_apfloat::{Float, FloatConvert};

use super::mode;
use crate::{FloatOp, Format, Operation, Rounding, SmallFloat, Width, sign_extend};

fn for_many(mut test: impl FnMut(&mut Rng, Rounding)) {
    let mut random = Rng::with_seed(std::env::var("PTXKIT_TEST_SEED").map_or(0, |seed| seed.parse().unwrap()));
    for _ in 0..30_000 {
        [Rounding::Zero, Rounding::Down, Rounding::Up].into_iter().for_each(|rounding| test(&mut random, rounding));
    }
}

/// Bits with long runs of zeros or ones, which make results exact or nearly so.
fn runs(random: &mut Rng) -> u64 {
    let [high, low] = [random.u64(..) << random.u32(..64), random.u64(..) >> random.u32(..64)];
    let bits = [0, high, low, high ^ low, random.u64(..)][random.usize(..5)];
    if random.bool() { bits } else { !bits }
}

/// Often near 1, near an end of the range, or where a product reaches one.
fn number<F: Float>(random: &mut Rng) -> F {
    let top = (1 << (F::BITS - F::PRECISION)) - 1;
    let around = [0, top / 4, top / 2, top / 2, top - top / 4, top, random.i32(0..top)];
    let spread = [0, 2, F::PRECISION as i32 + 2][random.usize(..3)];
    let exponent = (around[random.usize(..7)] + random.i32(-spread..=spread)).clamp(0, top);
    let fraction = u128::from(runs(random)) >> (65 - F::PRECISION);
    F::from_bits(u128::from(random.bool()) << (F::BITS - 1) | (exponent as u128) << (F::PRECISION - 1) | fraction)
}

#[track_caller]
fn check<F: Float>(operation: Operation, arguments: [u64; 3], expected: F) {
    let found = F::from_bits(operation.evaluate(arguments).into());
    let agree = found.bitwise_eq(expected) || found.is_nan() && expected.is_nan();
    assert!(agree, "{operation:?} of {arguments:x?} is {:x} and not {:x}", found.to_bits(), expected.to_bits());
}

fn check_arithmetic<F: FloatConvert<Quad>>(format: Format) {
    for_many(|random, rounding| {
        let ([a, b, any], mode) = ([(); 3].map(|()| number::<F>(random)), mode(rounding));
        let cancelling = |term: u128| F::from_bits(term ^ 1 << (F::BITS - 1) ^ any.to_bits() & 3);
        let c = [any, any, cancelling((a * b).value.to_bits()), cancelling(a.to_bits())][random.usize(..4)];
        let check = |op, arguments: &[F], expected: F| {
            let arguments = [0, 1, 2].map(|index| arguments.get(index).map_or(0, |number| number.to_bits() as u64));
            check(Operation::Float(op, format, rounding), arguments, expected);
        };
        check(FloatOp::Add, &[a, c], a.add_r(c, mode).value);
        check(FloatOp::Sub, &[a, b], a.sub_r(b, mode).value);
        check(FloatOp::Mul, &[a, b], a.mul_r(b, mode).value);
        check(FloatOp::Div, &[a, b], a.div_r(b, mode).value);
        check(FloatOp::Fma, &[a, b, c], a.mul_add_r(b, c, mode).value);
        let nearest = Operation::Float(FloatOp::Sqrt, format, Rounding::Nearest).evaluate([a.to_bits() as u64, 0, 0]);
        let (nearest, widen) = (F::from_bits(nearest.into()), |number: F| -> Quad { number.convert(&mut false).value });
        let root = match (widen(nearest) * widen(nearest)).value {
            square if square < widen(a) && rounding == Rounding::Up => nearest.next_up().value,
            square if square > widen(a) && rounding != Rounding::Up => nearest.next_down().value,
            _ => nearest,
        };
        check(FloatOp::Sqrt, &[a], root);
    });
}

#[test]
fn arithmetic_agrees_with_soft_floats() {
    check_arithmetic::<Single>(Format::F32);
    check_arithmetic::<Double>(Format::F64);
}

#[test]
fn conversions_agree_with_soft_floats() {
    for_many(|random, rounding| {
        let (from, signed) = ([Width::B16, Width::B32, Width::B64][random.usize(..3)], random.bool());
        let (bits, mode) = (runs(random) & from.mask(), mode(rounding));
        let integer = if signed { sign_extend(bits, from).into() } else { bits.into() };
        let to_float = |to| Operation::IntToFloat { from, signed, to, rounding };
        check(to_float(Format::F32), [bits, 0, 0], Single::from_i128_r(integer, mode).value);
        check(to_float(Format::F64), [bits, 0, 0], Double::from_i128_r(integer, mode).value);

        let single = number::<Single>(random);
        let near_single: Double = single.convert(&mut false).value;
        let near_single = Double::from_bits(near_single.to_bits() ^ u128::from(runs(random) >> 34));
        for double in [number(random), near_single] {
            let operation = Operation::FloatToFloat { from: Format::F64, to: Format::F32, rounding };
            check::<Single>(operation, [double.to_bits() as u64, 0, 0], double.convert_r(mode, &mut false).value);
        }
        for single in [single, single.scalbn(random.i32(-26..18))] {
            let (narrow, arguments) = (|to| Operation::Narrow(to, rounding), [single.to_bits() as u64, 0, 0]);
            check::<Half>(narrow(SmallFloat::F16), arguments, single.convert_r(mode, &mut false).value);
            check::<BFloat>(narrow(SmallFloat::Bf16), arguments, single.convert_r(mode, &mut false).value);
        }
    });
}

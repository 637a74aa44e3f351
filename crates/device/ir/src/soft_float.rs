//! Directed rounding, done in software so that the host stays in its default mode.

use std::cmp::Ordering;

use rustc_apfloat::ieee::{Double, Quad, Single};
use rustc_apfloat::{Float, FloatConvert, Round};

use crate::{Format, Rounding};

/// Evaluates `$result` with each named operand turned into a float of the format, whose type is `$float`.
macro_rules! in_format {
    ($format:expr, $float:ident, [$($operand:ident),*], $result:expr) => {
        match $format {
            Format::F32 => in_format!(@ Single, $format, $float, [$($operand),*], $result),
            Format::F64 => in_format!(@ Double, $format, $float, [$($operand),*], $result),
        }
    };
    (@ $concrete:ty, $format:expr, $float:ident, [$($operand:ident),*], $result:expr) => {{
        type $float = $concrete;
        $(let $operand = <$float>::from_bits($operand.into());)*
        bits($result, $format)
    }};
}

pub fn add(format: Format, a: u64, b: u64, rounding: Rounding) -> u64 {
    in_format!(format, F, [a, b], a.add_r(b, mode(rounding)).value)
}

pub fn mul(format: Format, a: u64, b: u64, rounding: Rounding) -> u64 {
    in_format!(format, F, [a, b], a.mul_r(b, mode(rounding)).value)
}

pub fn div(format: Format, a: u64, b: u64, rounding: Rounding) -> u64 {
    in_format!(format, F, [a, b], a.div_r(b, mode(rounding)).value)
}

pub fn fma(format: Format, a: u64, b: u64, c: u64, rounding: Rounding) -> u64 {
    in_format!(format, F, [a, b, c], a.mul_add_r(b, c, mode(rounding)).value)
}

/// Corrects `nearest`, the root rounded to nearest, by comparing its exact square with `a`.
pub fn sqrt(format: Format, a: u64, nearest: u64, rounding: Rounding) -> u64 {
    in_format!(format, F, [a, nearest], {
        let widen = |number: F| -> Quad { number.convert(&mut false).value };
        match ((widen(nearest) * widen(nearest)).value.partial_cmp(&widen(a)), rounding) {
            (Some(Ordering::Less), Rounding::Up) => nearest.next_up().value,
            (Some(Ordering::Greater), Rounding::Down | Rounding::Zero) => nearest.next_down().value,
            _ => nearest,
        }
    })
}

pub fn from_int(integer: i128, format: Format, rounding: Rounding) -> u64 {
    in_format!(format, F, [], F::from_i128_r(integer, mode(rounding)).value)
}

/// From f64 to f32.
pub fn narrow(a: u64, rounding: Rounding) -> u64 {
    bits::<Single>(Double::from_bits(a.into()).convert_r(mode(rounding), &mut false).value, Format::F32)
}

fn bits<F: Float>(number: F, format: Format) -> u64 {
    if number.is_nan() { format.nan() } else { number.to_bits() as u64 }
}

pub fn mode(rounding: Rounding) -> Round {
    match rounding {
        Rounding::Nearest => Round::NearestTiesToEven,
        Rounding::Zero => Round::TowardZero,
        Rounding::Down => Round::TowardNegative,
        Rounding::Up => Round::TowardPositive,
    }
}

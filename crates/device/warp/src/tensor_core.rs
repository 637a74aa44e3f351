//! How each board's tensor cores add up products of floats. PTX leaves it open, and programs' tolerances follow it.
//!
//! Products are taken in groups along the inner dimension. They are exact, and each has the sum of its factors'
//! exponents. They and the running sum are aligned to the largest exponent, cut off towards zero, and added exactly.
//! The parameters are from Khattak and Mikaitis, "Accurate Models of NVIDIA Tensor Cores", and Xie et al., "MMA-Sim".

mod ordinary;

use ptxkit_ir::matrix::Element;
use ptxkit_ir::{Format, Rounding, SmallFloat};
use ptxkit_target::Arch;

pub use self::ordinary::{MOST_ELEMENTS, Product};

/// The exponent of a zero, which takes no part in the alignment.
const NO_EXPONENT: i32 = -400;
/// The most columns that a result has.
const MOST_COLUMNS: usize = 32;

#[derive(Clone, Copy)]
pub struct TensorCore {
    /// How many products make a group.
    pub group: usize,
    /// The bits after the point that each term keeps.
    term_bits: i32,
    /// Those that an `f32` sum keeps.
    sum_bits: u32,
    result: Element,
}

/// An element of a matrix, with the exponent that its format gives it.
#[derive(Clone, Copy, Default)]
pub struct Number {
    pub value: f64,
    pub exponent: i32,
}

impl Number {
    #[inline(always)]
    pub fn of(element: Element, bits: u64) -> Self {
        let value = match element {
            Element::Small(format) => format.widen(bits),
            Element::Tf32 => f32::from_bits(bits as u32 >> 13 << 13),
            _ => f32::from_bits(bits as u32),
        };
        Self::with_value(element, value.into())
    }

    /// A subnormal has its format's least normal exponent.
    #[inline(always)]
    fn with_value(element: Element, value: f64) -> Self {
        let least = least_exponent(element);
        let exponent = ((value.to_bits() >> 52) as i32 & 0x7ff) - 1023;
        Self { value, exponent: if value == 0.0 { NO_EXPONENT } else { exponent.clamp(least, 128) } }
    }
}

impl TensorCore {
    pub fn of(board: Arch, factors: Element, result: Element) -> Self {
        let (group, term_bits, sum_bits) = match (board.number(), factors.bits()) {
            (..75, _) => (4, 23, 23),
            (89, 8) => (16, 13, 13),
            (..90, 32) => (4, 24, 23),
            (..90, _) => (8, 24, 23),
            (_, 32) => (8, 25, 23),
            (_, _) => (16, 25, 23),
        };
        Self { group, term_bits, sum_bits, result }
    }

    /// Adds one group of products to a row of sums. Each factor of the left matrix comes with its row of the right one.
    #[inline(always)]
    pub fn accumulate<'a>(self, sums: &mut [Number], terms: impl Iterator<Item = (Number, &'a [Number])> + Clone) {
        let (mut largest, mut totals, mut scales) = ([0; MOST_COLUMNS], [0.0; MOST_COLUMNS], [0.0; MOST_COLUMNS]);
        let largest = &mut largest[..sums.len()];
        largest.iter_mut().zip(&*sums).for_each(|(exponent, sum)| *exponent = sum.exponent);
        for (factor, others) in terms.clone() {
            for (exponent, other) in largest.iter_mut().zip(others) {
                *exponent = (*exponent).max(factor.exponent + other.exponent);
            }
        }
        for (((total, scale), &exponent), sum) in totals.iter_mut().zip(&mut scales).zip(&*largest).zip(&*sums) {
            *scale = power_of_two(self.term_bits - exponent);
            // The adder has no negative zero.
            *total = (sum.value * *scale).trunc() + 0.0;
        }
        // A double holds each of these exactly, and passes infinities and NaNs on as the hardware does.
        for (factor, others) in terms {
            for ((total, scale), other) in totals.iter_mut().zip(&scales).zip(others) {
                *total += (factor.value * other.value * scale).trunc();
            }
        }
        for ((sum, total), &exponent) in sums.iter_mut().zip(totals).zip(&*largest) {
            *sum = Number::with_value(self.result, self.round(total * power_of_two(exponent - self.term_bits)));
        }
    }

    /// The bits of a finished sum.
    #[inline(always)]
    pub fn encode(self, sum: Number) -> u64 {
        match self.result {
            Element::Small(format) => format.narrow(sum.value as f32, Rounding::Nearest),
            _ if sum.value.is_nan() => Format::F32.nan(),
            _ => (sum.value as f32).to_bits().into(),
        }
    }

    /// An `f32` sum is cut off towards zero, and an `f16` one is rounded to nearest even.
    #[inline(always)]
    fn round(self, exact: f64) -> f64 {
        let exponent = Number::with_value(self.result, exact).exponent.max(-126);
        let (rounded, limit) = match self.result {
            Element::Small(_) => {
                ((exact * power_of_two(10 - exponent)).round_ties_even() * power_of_two(exponent - 10), 65536.0)
            }
            _ => {
                let bits = self.sum_bits as i32;
                ((exact * power_of_two(bits - exponent)).trunc() * power_of_two(exponent - bits), power_of_two(128))
            }
        };
        if rounded.abs() >= limit { rounded * f64::INFINITY } else { rounded }
    }
}

#[inline(always)]
fn least_exponent(element: Element) -> i32 {
    match element {
        Element::Small(SmallFloat::F16 | SmallFloat::E5m2) => -14,
        Element::Small(SmallFloat::E4m3) => -6,
        _ => -126,
    }
}

#[inline(always)]
fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}

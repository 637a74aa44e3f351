//! How each board's tensor cores add up products of floats. PTX leaves it open, and programs' tolerances follow it.
//!
//! Products are taken in groups along the inner dimension. They are exact, and each has the sum of its factors'
//! exponents. They and the running sum are aligned to the largest exponent, cut off towards zero, and added exactly.
//! The parameters are from Khattak and Mikaitis, "Accurate Models of NVIDIA Tensor Cores", and Xie et al., "MMA-Sim".
//! What they leave out is from an H100's recordings.

mod ordinary;

use ptxkit_ir::matrix::{Element, MatrixProduct};
use ptxkit_ir::{Format, Rounding, SmallFloat};
use ptxkit_target::Arch;

pub use self::ordinary::{MOST_ELEMENTS, Product};

/// The exponent of a zero, which takes no part in the alignment.
const NO_EXPONENT: i32 = -400;
/// No term keeps a bit below 2 to this power.
const LEAST_KEPT_BIT: i32 = -158;
const HALF: Element = Element::Small(SmallFloat::F16);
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
    /// The format of the sums, which is `f32` if that of C or D is.
    sum: Element,
    result: Element,
    /// sm_90 has no `mma` of bytes. It widens them to `.f16`, takes the products in two groups, and adds C last.
    widens_bytes: bool,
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
        Self { group, term_bits, sum_bits, sum: result, result, widens_bytes: false }
    }

    /// With the ways in which the board's compiler splits this product into smaller ones.
    pub fn for_product(board: Arch, product: &MatrixProduct) -> Self {
        let sum = if product.c.element == Element::F32 { Element::F32 } else { product.d.element };
        let core = Self { result: product.d.element, ..Self::of(board, product.a.element, sum) };
        match product.a.element {
            // Only `wmma` has so many columns.
            Element::Tf32 if product.b.lines > 8 => Self { group: 4, ..core },
            bytes if bytes.bits() == 8 && board.number() == 90 => {
                Self { group: usize::from(product.a.length) / 2, widens_bytes: true, ..core }
            }
            _ => core,
        }
    }

    /// Which element of a row on the left gives the product that is taken at `step`.
    #[inline(always)]
    pub fn inner_at(self, step: usize) -> usize {
        // The lower halves of all the registers come first.
        if self.widens_bytes { step % self.group / 2 * 4 + step / self.group * 2 + step % 2 } else { step }
    }

    /// An element of any of the three matrices, as the core sees it.
    #[inline(always)]
    pub fn decode(self, element: Element, bits: u64) -> Number {
        let number = Number::of(element, bits);
        if element.bits() == 8 && self.widens_bytes { Number::with_value(HALF, number.value) } else { number }
    }

    /// The sum that the first group is added to, given the element of C. That is widened to the format of the sums.
    #[inline(always)]
    pub fn first_sum(self, addend: Number) -> Number {
        match self.sum {
            _ if self.widens_bytes => Number::with_value(self.sum, 0.0),
            Element::F32 => Number::with_value(self.sum, addend.value),
            _ => addend,
        }
    }

    /// The result, given the sum after the last group and the element of C.
    #[inline(always)]
    pub fn last_sum(self, sum: f32, addend: f32) -> f32 {
        if self.widens_bytes { sum + addend } else { sum }
    }

    /// Adds one group of products to a row of sums. Each factor of the left matrix comes with its row of the right one.
    #[inline(always)]
    pub fn accumulate<'a>(self, sums: &mut [Number], terms: impl Iterator<Item = (Number, &'a [Number])> + Clone) {
        let (mut largest, mut totals, mut scales) = ([0; MOST_COLUMNS], [0.0; MOST_COLUMNS], [0.0; MOST_COLUMNS]);
        let (largest, least) = (&mut largest[..sums.len()], LEAST_KEPT_BIT + self.term_bits);
        largest.iter_mut().zip(&*sums).for_each(|(exponent, sum)| *exponent = sum.exponent.max(least));
        for (factor, others) in terms.clone() {
            for (exponent, other) in largest.iter_mut().zip(others) {
                *exponent = (*exponent).max(factor.exponent + other.exponent);
            }
        }
        for (((total, scale), &exponent), sum) in totals.iter_mut().zip(&mut scales).zip(&*largest).zip(&*sums) {
            *scale = power_of_two(self.term_bits - exponent);
            *total = (sum.value * *scale).trunc();
        }
        // A double holds each of these exactly, and passes infinities and NaNs on as the hardware does.
        for (factor, others) in terms {
            for ((total, scale), other) in totals.iter_mut().zip(&scales).zip(others) {
                *total += (factor.value * other.value * scale).trunc();
            }
        }
        for ((sum, total), &exponent) in sums.iter_mut().zip(totals).zip(&*largest) {
            *sum = Number::with_value(self.sum, self.round(total * power_of_two(exponent - self.term_bits)));
        }
    }

    /// The bits of a finished sum.
    #[inline(always)]
    pub fn encode(self, sum: f32) -> u64 {
        match self.result {
            Element::Small(format) => format.narrow(sum, Rounding::Nearest),
            _ if sum.is_nan() => Format::F32.nan(),
            _ => sum.to_bits().into(),
        }
    }

    /// An `f32` sum is cut off towards zero, and an `f16` one is rounded to nearest even. Neither is ever -0.
    #[inline(always)]
    fn round(self, exact: f64) -> f64 {
        let exponent = Number::with_value(self.sum, exact).exponent.max(-126);
        let (rounded, limit) = match self.sum {
            Element::Small(_) => {
                ((exact * power_of_two(10 - exponent)).round_ties_even() * power_of_two(exponent - 10), 65536.0)
            }
            _ => {
                let bits = self.sum_bits as i32;
                ((exact * power_of_two(bits - exponent)).trunc() * power_of_two(exponent - bits), power_of_two(128))
            }
        };
        if rounded.abs() >= limit { rounded * f64::INFINITY } else { rounded + 0.0 }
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

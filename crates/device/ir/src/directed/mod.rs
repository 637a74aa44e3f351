//! Directed rounding, with the host in its default mode.
//!
//! Each function takes the result that is rounded to nearest, finds exactly on which side of it the true result lies,
//! and steps to the neighbour if the mode asks for that. There are no branches, so a loop over lanes becomes vector
//! code. A NaN that comes out may be any NaN.

use rustc_apfloat::ieee::Double;
use rustc_apfloat::{Float, Round};

use crate::Rounding;

/// How the true result compares with a rounded one. Neither holds if that is exact or a NaN.
#[derive(Clone, Copy)]
pub struct Side {
    pub is_below: bool,
    pub is_above: bool,
}

impl Side {
    #[inline(always)]
    pub fn of<T: PartialOrd>(exact: T, rounded: T) -> Self {
        Self { is_below: exact < rounded, is_above: exact > rounded }
    }

    #[inline(always)]
    fn flipped_if(self, flips: bool) -> Self {
        let changes = flips & (self.is_below | self.is_above);
        Self { is_below: self.is_below ^ changes, is_above: self.is_above ^ changes }
    }

    /// What to add to the bits of the rounded result. That also leads from an overflow back to the largest number.
    #[inline(always)]
    pub fn step(self, is_negative: bool, rounding: Rounding) -> i8 {
        let Self { is_below: is_smaller, is_above: is_larger } = self.flipped_if(is_negative);
        let rounds_away = (rounding == Rounding::Up) & !is_negative | (rounding == Rounding::Down) & is_negative;
        i8::from(is_larger & rounds_away) - i8::from(is_smaller & !rounds_away)
    }
}

macro_rules! arithmetic {
    ($float:ty) => {
        use super::Side;
        use crate::Rounding;

        #[inline(always)]
        pub fn add(a: $float, b: $float, rounding: Rounding) -> $float {
            let sum = with_zero_for(rounding, |sign| sign * a + sign * b);
            step(sum, Side::of(error_of_sum(a, b, sum), 0.0), rounding)
        }

        #[inline(always)]
        pub fn mul(a: $float, b: $float, rounding: Rounding) -> $float {
            step(a * b, side_of_product(a, b, a * b), rounding)
        }

        #[inline(always)]
        pub fn div(a: $float, b: $float, rounding: Rounding) -> $float {
            step(a / b, side_of_product(a / b, b, a).flipped_if(b.is_sign_positive()), rounding)
        }

        #[inline(always)]
        pub fn sqrt(a: $float, rounding: Rounding) -> $float {
            let root = a.sqrt();
            step(root, side_of_product(root, root, a.abs()).flipped_if(true), rounding)
        }

        #[inline(always)]
        fn step(nearest: $float, side: Side, rounding: Rounding) -> $float {
            let step = side.step(nearest.is_sign_negative(), rounding);
            <$float>::from_bits(nearest.to_bits().wrapping_add_signed(step.into()))
        }

        /// A sum whose terms are each multiplied by a sign. Terms that cancel give -0 when rounding down.
        #[inline(always)]
        pub(super) fn with_zero_for(rounding: Rounding, sum: impl Fn($float) -> $float) -> $float {
            let sign = if rounding == Rounding::Down { -1.0 } else { 1.0 };
            sign * sum(sign)
        }

        /// What `sum` lacks of `a + b`, exactly (Dekker's Fast2Sum). After an overflow it is an infinity of the right sign.
        #[inline(always)]
        pub(super) fn error_of_sum(a: $float, b: $float, sum: $float) -> $float {
            let (large, small) = if a.abs() > b.abs() { (a, b) } else { (b, a) };
            small - (sum - large)
        }

        /// Compares the exact `a * b` with `c`. A difference that underflows to zero still has its sign.
        #[inline(always)]
        fn side_of_product(a: $float, b: $float, c: $float) -> Side {
            let is_negative = |difference: $float| difference.is_sign_negative() & !difference.is_nan();
            Side { is_below: is_negative(a.mul_add(b, -c)), is_above: is_negative((-a).mul_add(b, c)) }
        }
    };
}

pub mod single {
    use super::double;

    arithmetic!(f32);

    #[inline(always)]
    pub fn fma(a: f32, b: f32, c: f32, rounding: Rounding) -> f32 {
        sum_of_doubles(f64::from(a) * f64::from(b), c.into(), rounding)
    }

    #[inline(always)]
    pub fn narrow(a: f64, rounding: Rounding) -> f32 {
        step(a as f32, Side::of(a, (a as f32).into()), rounding)
    }

    #[inline(always)]
    pub fn sum_of_doubles(a: f64, b: f64, rounding: Rounding) -> f32 {
        let sum = double::with_zero_for(rounding, |sign| sign * a + sign * b);
        let error = (sum - f64::from(sum as f32)) + double::error_of_sum(a, b, sum);
        step(sum as f32, Side::of(error, 0.0), rounding)
    }
}

pub mod double {
    arithmetic!(f64);

    /// The error is by Boldo and Muller's ErrFma. Terms near the ends of the range go to software instead.
    #[inline(always)]
    pub fn fma(a: f64, b: f64, c: f64, rounding: Rounding) -> f64 {
        let (product, is_moderate) = (a * b, |term: f64| (1e-240..1e300).contains(&term.abs()));
        if !((is_moderate(product) | (a == 0.0) | (b == 0.0)) & (is_moderate(c) | (c == 0.0))) {
            return super::fma_in_software(a, b, c, rounding);
        }
        let nearest = with_zero_for(rounding, |sign| (sign * a).mul_add(b, sign * c));
        let split_sum = |a: f64, b: f64| (a + b, error_of_sum(a, b, a + b));
        let (low, lowest) = split_sum(c, a.mul_add(b, -product));
        let (high, middle) = split_sum(product, low);
        step(nearest, Side::of(((high - nearest) + middle) + lowest, 0.0), rounding)
    }
}

/// Two doubles whose sum is exactly an integer. `bits` has been extended to 64 bits.
#[inline(always)]
pub fn halves(bits: u64, signed: bool) -> (f64, f64) {
    let high = (bits >> 32) as u32;
    let high = if signed { f64::from(high.cast_signed()) } else { f64::from(high) };
    (high * (1u64 << 32) as f64, f64::from(bits as u32))
}

#[cold]
fn fma_in_software(a: f64, b: f64, c: f64, rounding: Rounding) -> f64 {
    let [a, b, c] = [a, b, c].map(|number| Double::from_bits(number.to_bits().into()));
    f64::from_bits(a.mul_add_r(b, c, mode(rounding)).value.to_bits() as u64)
}

/// The soft floats' name for a rounding.
pub fn mode(rounding: Rounding) -> Round {
    match rounding {
        Rounding::Nearest => Round::NearestTiesToEven,
        Rounding::Zero => Round::TowardZero,
        Rounding::Down => Round::TowardNegative,
        Rounding::Up => Round::TowardPositive,
    }
}

#[cfg(test)]
mod tests;

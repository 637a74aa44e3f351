//! Floating-point formats of 16 and 8 bits. They are only converted; arithmetic on them is done in single precision.

use half::{bf16, f16};
use rustc_apfloat::ieee::{Float8E4M3FN, Float8E5M2, Single};
use rustc_apfloat::{Float, FloatConvert};

use crate::directed::{Side, mode};
use crate::{Rounding, Width};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SmallFloat {
    F16,
    Bf16,
    /// It has no infinities.
    E4m3,
    E5m2,
}

impl SmallFloat {
    pub const fn width(self) -> Width {
        match self {
            Self::F16 | Self::Bf16 => Width::B16,
            Self::E4m3 | Self::E5m2 => Width::B8,
        }
    }

    pub const fn fraction_bits(self) -> u32 {
        match self {
            Self::F16 => 10,
            Self::Bf16 => 7,
            Self::E4m3 => 3,
            Self::E5m2 => 2,
        }
    }

    /// The one NaN that a conversion gives.
    pub const fn nan(self) -> u64 {
        self.width().mask() >> 1
    }

    pub fn largest(self) -> f32 {
        match self {
            Self::F16 => f16::MAX.to_f32(),
            Self::Bf16 => bf16::MAX.to_f32(),
            Self::E4m3 => 448.0,
            Self::E5m2 => 57344.0,
        }
    }

    #[inline(always)]
    pub fn widen(self, bits: u64) -> f32 {
        match self {
            Self::F16 => f16::from_bits(bits as u16).to_f32_const(),
            Self::Bf16 => bf16::from_bits(bits as u16).to_f32_const(),
            Self::E4m3 => widen::<Float8E4M3FN>(bits),
            Self::E5m2 => widen::<Float8E5M2>(bits),
        }
    }

    #[inline(always)]
    pub fn narrow(self, number: f32, rounding: Rounding) -> u64 {
        match (self, rounding) {
            _ if number.is_nan() => self.nan(),
            (Self::F16, _) => self.direct(number, f16::from_f32_const(number).to_bits(), rounding),
            (Self::Bf16, _) => self.direct(number, bf16::from_f32_const(number).to_bits(), rounding),
            (Self::E4m3, _) => narrow::<Float8E4M3FN>(number, rounding),
            (Self::E5m2, _) => narrow::<Float8E5M2>(number, rounding),
        }
    }

    /// Rounds a number to 16 bits, given the nearest ones.
    #[inline(always)]
    fn direct(self, number: f32, nearest: u16, rounding: Rounding) -> u64 {
        if rounding == Rounding::Nearest {
            return nearest.into();
        }
        let step = Side::of(number, self.widen(nearest.into())).step(number.is_sign_negative(), rounding);
        nearest.wrapping_add_signed(step.into()).into()
    }
}

fn widen<Small: FloatConvert<Single>>(bits: u64) -> f32 {
    f32::from_bits(Small::from_bits(bits.into()).convert(&mut false).value.to_bits() as u32)
}

fn narrow<Small: Float>(number: f32, rounding: Rounding) -> u64
where
    Single: FloatConvert<Small>,
{
    Single::from_bits(number.to_bits().into()).convert_r(mode(rounding), &mut false).value.to_bits() as u64
}

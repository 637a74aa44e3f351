//! Floating-point formats of 16 and 8 bits. They are only converted; arithmetic on them is done in single precision.

use half::{bf16, f16};
use rustc_apfloat::ieee::{BFloat, Float8E4M3FN, Float8E5M2, Half, Single};
use rustc_apfloat::{Float, FloatConvert};

use crate::soft_float::mode;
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
            (Self::F16, Rounding::Nearest) => f16::from_f32_const(number).to_bits().into(),
            (Self::Bf16, Rounding::Nearest) => bf16::from_f32_const(number).to_bits().into(),
            (Self::F16, _) => narrow::<Half>(number, rounding),
            (Self::Bf16, _) => narrow::<BFloat>(number, rounding),
            (Self::E4m3, _) => narrow::<Float8E4M3FN>(number, rounding),
            (Self::E5m2, _) => narrow::<Float8E5M2>(number, rounding),
        }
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

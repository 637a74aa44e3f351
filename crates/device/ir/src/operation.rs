//! What one lane can compute from its own registers. Every operation is total and has no other effect.

use crate::SmallFloat;

/// The size of a register. A value is its bits, zero-extended to 64; only operations tell integers from floats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Width {
    Pred,
    B8,
    B16,
    B32,
    B64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    Move(Width),
    /// The second argument if the first is true, else the third.
    Select(Width),
    /// Truncates, or extends with zeros or the sign.
    Resize {
        from: Width,
        to: Width,
        signed: bool,
    },
    Int(IntOp, Width),
    Bits(BitOp, Width),
    IntCompare(IntCondition, Width),
    /// PTX's `fns`: mask, base and offset.
    FindNthSet,
    /// Any NaN result is [`Format::nan`], except from `Neg` and `Abs`.
    Float(FloatOp, Format, Rounding),
    FloatCompare(FloatCondition, Format),
    IntToFloat {
        from: Width,
        signed: bool,
        to: Format,
        rounding: Rounding,
    },
    /// Rounds towards zero and saturates. NaN gives 0.
    FloatToInt {
        from: Format,
        to: Width,
        signed: bool,
    },
    /// Between two different formats.
    FloatToFloat {
        from: Format,
        to: Format,
        rounding: Rounding,
    },
    /// To single precision, which is exact. A NaN gives [`Format::nan`].
    Widen(SmallFloat),
    /// From single precision. A NaN gives [`SmallFloat::nan`].
    Narrow(SmallFloat, Rounding),
}

/// Both arguments and the result have the same width, and arithmetic wraps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[rustfmt::skip]
pub enum IntOp {
    Add, Sub, Mul,
    And, Or, Xor,
    MulHigh { signed: bool },
    /// Division by zero gives all ones.
    Div { signed: bool },
    /// Division by zero leaves the dividend.
    Rem { signed: bool },
    Min { signed: bool },
    Max { signed: bool },
    /// An amount of the width or more shifts every bit out.
    Shl,
    Shr { signed: bool },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BitOp {
    CountOnes,
    LeadingZeros,
    Reverse,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum IntCondition {
    Equal,
    NotEqual,
    Less { signed: bool },
    LessOrEqual { signed: bool },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[rustfmt::skip]
pub enum FloatOp {
    Add, Sub, Mul, Div, Fma, Sqrt,
    /// A number wins over a NaN, and -0 is less than +0.
    Min, Max,
    /// These two touch the sign bit alone.
    Neg, Abs,
    RoundToIntegral,
    /// Turns a subnormal into a zero of its sign.
    Flush,
    /// Clamps to 0..=1. NaN and -0 give +0.
    Saturate,
    Sin, Cos, Tanh,
}

/// The outcomes of a comparison for which it is true.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FloatCondition {
    pub less: bool,
    pub equal: bool,
    pub greater: bool,
    pub unordered: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    F32,
    F64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rounding {
    Nearest,
    Zero,
    Down,
    Up,
}

impl Width {
    pub const fn bits(self) -> u32 {
        match self {
            Self::Pred => 1,
            Self::B8 => 8,
            Self::B16 => 16,
            Self::B32 => 32,
            Self::B64 => 64,
        }
    }

    pub const fn bytes(self) -> u32 {
        self.bits().div_ceil(8)
    }

    /// The narrowest width that holds this many bytes, up to eight.
    pub const fn holding(bytes: u32) -> Self {
        match bytes {
            0..=1 => Self::B8,
            2 => Self::B16,
            3..=4 => Self::B32,
            _ => Self::B64,
        }
    }

    pub const fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits())
    }

    pub const fn sign_bit(self) -> u64 {
        1 << (self.bits() - 1)
    }
}

impl Format {
    pub const fn width(self) -> Width {
        match self {
            Self::F32 => Width::B32,
            Self::F64 => Width::B64,
        }
    }

    /// The one NaN that arithmetic gives. Hosts differ in the payloads that they pass on, and so would the engines.
    pub const fn nan(self) -> u64 {
        match self {
            Self::F32 => 0x7fff_ffff,
            Self::F64 => 0xfff8_0000_0000_0000,
        }
    }

    /// The bits of the nearest number in this format.
    pub const fn bits_of(self, number: f64) -> u64 {
        match self {
            Self::F32 => (number as f32).to_bits() as u64,
            Self::F64 => number.to_bits(),
        }
    }

    /// The bits of the smallest normal number.
    pub const fn min_normal(self) -> u64 {
        match self {
            Self::F32 => 1 << 23,
            Self::F64 => 1 << 52,
        }
    }
}

impl FloatCondition {
    pub const UNORDERED: Self = Self { less: false, equal: false, greater: false, unordered: true };
}

impl Operation {
    pub fn arity(self) -> usize {
        match self {
            Self::Select(_) | Self::FindNthSet | Self::Float(FloatOp::Fma, ..) => 3,
            Self::Int(..) | Self::IntCompare(..) | Self::FloatCompare(..) => 2,
            Self::Float(
                FloatOp::Add | FloatOp::Sub | FloatOp::Mul | FloatOp::Div | FloatOp::Min | FloatOp::Max,
                ..,
            ) => 2,
            _ => 1,
        }
    }

    pub fn argument_width(self, index: usize) -> Width {
        match self {
            Self::Select(_) if index == 0 => Width::Pred,
            Self::Resize { from, .. } | Self::IntToFloat { from, .. } | Self::IntCompare(_, from) => from,
            Self::FloatCompare(_, from) | Self::FloatToInt { from, .. } | Self::FloatToFloat { from, .. } => {
                from.width()
            }
            Self::Widen(from) => from.width(),
            Self::Narrow(..) => Width::B32,
            _ => self.result_width(),
        }
    }

    pub fn result_width(self) -> Width {
        match self {
            Self::Move(width) | Self::Select(width) | Self::Int(_, width) | Self::Bits(_, width) => width,
            Self::Resize { to, .. } | Self::FloatToInt { to, .. } => to,
            Self::Float(_, to, _) | Self::IntToFloat { to, .. } | Self::FloatToFloat { to, .. } => to.width(),
            Self::IntCompare(..) | Self::FloatCompare(..) => Width::Pred,
            Self::FindNthSet | Self::Widen(_) => Width::B32,
            Self::Narrow(to, _) => to.width(),
        }
    }

    /// Whether the host has no instruction for this, so that both engines call [`Operation::evaluate`].
    pub fn is_rare(self) -> bool {
        match self {
            Self::FindNthSet => true,
            Self::Float(FloatOp::Sin | FloatOp::Cos | FloatOp::Tanh, ..) => true,
            Self::Widen(from) => from.width() == Width::B8,
            Self::Narrow(to, rounding) => to.width() == Width::B8 || rounding != Rounding::Nearest,
            Self::Float(FloatOp::RoundToIntegral, ..) => false,
            Self::Float(_, _, rounding) | Self::IntToFloat { rounding, .. } | Self::FloatToFloat { rounding, .. } => {
                rounding != Rounding::Nearest
            }
            _ => false,
        }
    }
}

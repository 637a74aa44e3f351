//! What one lane can compute from its own registers. Every operation is total and has no other effect.

use crate::{Format, Rounding, SmallFloat, Width};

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
    /// A NaN result is [`Format::nan`], except from `Neg` and `Abs` and where it [keeps a payload](Self::keeps_payload).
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
    /// Between two different formats. A NaN keeps its sign and the top of its payload, and is made quiet.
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
    /// Division by zero gives all ones here too, as on a GPU. The manual leaves both to the machine.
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
}

/// The outcomes of a comparison for which it is true.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FloatCondition {
    pub less: bool,
    pub equal: bool,
    pub greater: bool,
    pub unordered: bool,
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

    /// Whether a NaN result is the first argument that is a NaN, made quiet. A GPU's double arithmetic does that.
    pub fn keeps_payload(self) -> bool {
        use FloatOp::*;
        matches!(self, Self::Float(Add | Sub | Mul | Div | Fma | Sqrt | Min | Max | RoundToIntegral, Format::F64, _))
    }

    /// Whether the host has no instruction for this, so that both engines call [`Operation::evaluate`].
    pub fn is_rare(self) -> bool {
        match self {
            Self::FindNthSet => true,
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

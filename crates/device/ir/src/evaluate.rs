//! The meaning of each [`Operation`], written once for the interpreter, constant folding and the JIT's rare cases.

use crate::{
    BitOp, FloatCondition, FloatOp, Format, IntCondition, IntOp, Operation, Rounding, SmallFloat, Width, directed,
};

/// Takes the function that an operation stands for. It is generic so that a loop over lanes inlines the function.
pub trait Evaluator {
    type Output;

    /// `function` is a few machine instructions, so running it on idle lanes too costs less than skipping them.
    fn cheap(self, function: impl Fn(u64, u64, u64) -> u64 + 'static) -> Self::Output;

    /// As [`Self::cheap`], for a [rare](Operation::is_rare) operation, which generated code does not do inline.
    #[inline(always)]
    fn rare(self, function: impl Fn(u64, u64, u64) -> u64 + 'static) -> Self::Output
    where
        Self: Sized,
    {
        self.cheap(function)
    }

    fn costly(self, function: &dyn Fn(u64, u64, u64) -> u64) -> Self::Output;
}

#[inline(always)]
pub fn sign_extend(bits: u64, width: Width) -> i64 {
    let unused = 64 - width.bits();
    ((bits << unused) as i64) >> unused
}

impl Operation {
    /// The result for one lane. Arguments beyond the operation's arity are ignored.
    #[inline]
    pub fn evaluate(self, arguments: [u64; 3]) -> u64 {
        struct OneLane([u64; 3]);

        impl Evaluator for OneLane {
            type Output = u64;

            fn cheap(self, function: impl Fn(u64, u64, u64) -> u64) -> u64 {
                function(self.0[0], self.0[1], self.0[2])
            }

            fn costly(self, function: &dyn Fn(u64, u64, u64) -> u64) -> u64 {
                function(self.0[0], self.0[1], self.0[2])
            }
        }
        self.evaluate_with(OneLane(arguments))
    }

    #[inline(always)]
    pub fn evaluate_with<E: Evaluator>(self, evaluator: E) -> E::Output {
        match self {
            Self::Move(_) => evaluator.cheap(|a, _, _| a),
            Self::Select(_) => evaluator.cheap(|condition, a, b| if condition != 0 { a } else { b }),
            Self::Resize { from, to, signed } => {
                let (sign, mask) = (if signed { from.sign_bit() } else { 0 }, to.mask());
                evaluator.cheap(move |a, _, _| (a ^ sign).wrapping_sub(sign) & mask)
            }
            Self::Int(op, width) => int(op, width, evaluator),
            Self::Bits(BitOp::CountOnes, _) => evaluator.cheap(|a, _, _| a.count_ones().into()),
            Self::Bits(BitOp::LeadingZeros, width) => {
                let unused = 64 - width.bits();
                evaluator.cheap(move |a, _, _| a.leading_zeros().wrapping_sub(unused).into())
            }
            Self::Bits(BitOp::Reverse, width) => evaluator.costly(&|a, _, _| a.reverse_bits() >> (64 - width.bits())),
            Self::IntCompare(condition, width) => compare_ints(condition, width, evaluator),
            Self::FindNthSet => evaluator.costly(&|mask, base, offset| find_nth_set(mask, base, offset as i32)),
            Self::Float(op, Format::F32, rounding) => single::float(op, rounding, evaluator),
            Self::Float(op, Format::F64, rounding) => double::float(op, rounding, evaluator),
            Self::FloatCompare(condition, Format::F32) => single::compare(condition, evaluator),
            Self::FloatCompare(condition, Format::F64) => double::compare(condition, evaluator),
            Self::IntToFloat { from, signed, to, rounding: Rounding::Nearest } => match (to, signed) {
                (Format::F32, true) => evaluator.cheap(move |a, _, _| single::bits(sign_extend(a, from) as f32)),
                (Format::F32, false) => evaluator.cheap(|a, _, _| single::bits(a as f32)),
                (Format::F64, true) => evaluator.cheap(move |a, _, _| double::bits(sign_extend(a, from) as f64)),
                (Format::F64, false) => evaluator.cheap(|a, _, _| double::bits(a as f64)),
            },
            Self::IntToFloat { from, signed, to, rounding } => {
                let sign = order_bias(signed, from);
                let halves = move |a: u64| directed::halves((a ^ sign).wrapping_sub(sign), signed);
                match to {
                    Format::F32 => evaluator.rare(
                        #[inline(always)]
                        move |a, _, _| {
                            let (high, low) = halves(a);
                            single::bits(directed::single::sum_of_doubles(high, low, rounding))
                        },
                    ),
                    Format::F64 => evaluator.rare(
                        #[inline(always)]
                        move |a, _, _| {
                            let (high, low) = halves(a);
                            double::bits(directed::double::add(high, low, rounding))
                        },
                    ),
                }
            }
            Self::FloatToInt { from: Format::F32, to: Width::B32, signed: true } => {
                evaluator.cheap(|a, _, _| (single::number(a) as i32 as u32).into())
            }
            Self::FloatToInt { from, to, signed } => evaluator.costly(&|a, _, _| {
                let number = if from == Format::F32 { single::number(a).into() } else { double::number(a) };
                let limit = (to.mask() >> 1) as i64;
                if signed {
                    (number as i64).clamp(!limit, limit) as u64 & to.mask()
                } else {
                    (number as u64).min(to.mask())
                }
            }),
            Self::FloatToFloat { to: Format::F64, .. } => evaluator.cheap(|a, _, _| widened(a)),
            Self::FloatToFloat { rounding: Rounding::Nearest, .. } => {
                evaluator.cheap(|a, _, _| narrowed(a, single::bits(double::number(a) as f32)))
            }
            Self::FloatToFloat { rounding, .. } => evaluator.rare(move |a, _, _| {
                narrowed(a, directed::single::narrow(double::number(a), rounding).to_bits().into())
            }),
            Self::Widen(SmallFloat::F16) => evaluator.cheap(|a, _, _| single::bits(SmallFloat::F16.widen(a))),
            Self::Widen(from) => evaluator.costly(&|a, _, _| single::bits(from.widen(a))),
            Self::Narrow(SmallFloat::F16, Rounding::Nearest) => {
                evaluator.cheap(|a, _, _| SmallFloat::F16.narrow(single::number(a), Rounding::Nearest))
            }
            Self::Narrow(to, rounding) => evaluator.costly(&|a, _, _| to.narrow(single::number(a), rounding)),
        }
    }
}

/// The digits that double precision has more than single.
const EXTRA_DIGITS: u32 = f64::MANTISSA_DIGITS - f32::MANTISSA_DIGITS;

#[inline(always)]
fn widened(a: u64) -> u64 {
    let nan = a >> 31 << 63 | 0x7ff8 << 48 | a << EXTRA_DIGITS;
    if single::number(a).is_nan() { nan } else { f64::from(single::number(a)).to_bits() }
}

/// `rounded`, unless the double `a` is a NaN.
#[inline(always)]
fn narrowed(a: u64, rounded: u64) -> u64 {
    let nan = a >> 63 << 31 | 0x7fc0 << 16 | a >> EXTRA_DIGITS & 0x7f_ffff;
    if double::number(a).is_nan() { nan } else { rounded }
}

/// Flipping this bit of both sides turns a signed comparison into an unsigned one.
#[inline(always)]
fn order_bias(signed: bool, width: Width) -> u64 {
    if signed { width.sign_bit() } else { 0 }
}

#[inline(always)]
fn int<E: Evaluator>(op: IntOp, width: Width, evaluator: E) -> E::Output {
    let (mask, bits, sign) = (width.mask(), u64::from(width.bits()), width.sign_bit());
    let extend = move |a: u64| (a ^ sign).wrapping_sub(sign) as i64;
    match op {
        IntOp::Add => evaluator.cheap(move |a, b, _| a.wrapping_add(b) & mask),
        IntOp::Sub => evaluator.cheap(move |a, b, _| a.wrapping_sub(b) & mask),
        // Hosts multiply vectors of whole words slowly.
        IntOp::Mul if width < Width::B64 => {
            evaluator.cheap(move |a, b, _| (u64::from(a as u32) * u64::from(b as u32)) & mask)
        }
        IntOp::Mul => evaluator.cheap(move |a, b, _| a.wrapping_mul(b) & mask),
        IntOp::And => evaluator.cheap(|a, b, _| a & b),
        IntOp::Or => evaluator.cheap(|a, b, _| a | b),
        IntOp::Xor => evaluator.cheap(|a, b, _| a ^ b),
        IntOp::Min { signed } => {
            let bias = order_bias(signed, width);
            evaluator.cheap(move |a, b, _| (a ^ bias).min(b ^ bias) ^ bias)
        }
        IntOp::Max { signed } => {
            let bias = order_bias(signed, width);
            evaluator.cheap(move |a, b, _| (a ^ bias).max(b ^ bias) ^ bias)
        }
        IntOp::Shl => evaluator.cheap(move |a, b, _| if b < bits { a.wrapping_shl(b as u32) & mask } else { 0 }),
        IntOp::Shr { signed: false } => {
            evaluator.cheap(move |a, b, _| if b < bits { a.wrapping_shr(b as u32) } else { 0 })
        }
        IntOp::Shr { signed: true } => evaluator.cheap(move |a, b, _| (extend(a) >> b.min(63)) as u64 & mask),
        IntOp::MulHigh { signed } if width < Width::B64 => {
            let sign = order_bias(signed, width);
            let widen = move |a: u64| (a ^ sign).wrapping_sub(sign);
            evaluator.cheap(move |a, b, _| widen(a).wrapping_mul(widen(b)) >> bits & mask)
        }
        IntOp::MulHigh { signed } => evaluator.costly(&|a, b, _| {
            let product = if signed {
                (i128::from(extend(a)) * i128::from(extend(b))) as u128
            } else {
                u128::from(a) * u128::from(b)
            };
            (product >> bits) as u64 & mask
        }),
        IntOp::Div { signed } => evaluator.costly(&|a, b, _| match (b, signed) {
            (0, _) => mask,
            (_, true) => extend(a).wrapping_div(extend(b)) as u64 & mask,
            (_, false) => a / b,
        }),
        IntOp::Rem { signed } => evaluator.costly(&|a, b, _| match (b, signed) {
            (0, _) => mask,
            (_, true) => extend(a).wrapping_rem(extend(b)) as u64 & mask,
            (_, false) => a % b,
        }),
    }
}

#[inline(always)]
fn compare_ints<E: Evaluator>(condition: IntCondition, width: Width, evaluator: E) -> E::Output {
    match condition {
        IntCondition::Equal => evaluator.cheap(|a, b, _| (a == b).into()),
        IntCondition::NotEqual => evaluator.cheap(|a, b, _| (a != b).into()),
        IntCondition::Less { signed } => {
            let bias = order_bias(signed, width);
            evaluator.cheap(move |a, b, _| (a ^ bias < b ^ bias).into())
        }
        IntCondition::LessOrEqual { signed } => {
            let bias = order_bias(signed, width);
            evaluator.cheap(move |a, b, _| (a ^ bias <= b ^ bias).into())
        }
    }
}

/// PTX ISA, "fns".
fn find_nth_set(mask: u64, base: u64, offset: i32) -> u64 {
    let is_set = |bit: &u64| mask >> bit & 1 != 0;
    let skipped = offset.unsigned_abs().saturating_sub(1) as usize;
    let found = match offset {
        _ if base >= 32 => None,
        0 => Some(base).filter(is_set),
        1.. => (base..32).filter(is_set).nth(skipped),
        _ => (0..=base).rev().filter(is_set).nth(skipped),
    };
    found.unwrap_or(u32::MAX.into())
}

macro_rules! float_semantics {
    ($module:ident, $float:ty, $format:expr) => {
        mod $module {
            use super::*;
            use crate::directed::$module::{add, div, fma, mul, sqrt};

            const SIGN: u64 = $format.width().sign_bit();

            #[inline(always)]
            pub fn number(bits: u64) -> $float {
                <$float>::from_bits(bits as _)
            }

            #[inline(always)]
            pub fn bits(number: $float) -> u64 {
                // Choosing before widening halves the vector code. Between floats, LLVM would take one NaN for another.
                (if number.is_nan() { $format.nan() as _ } else { number.to_bits() }).into()
            }

            /// Wraps an operation that [keeps a payload](Operation::keeps_payload) in double precision.
            struct Payloads<E>(E);

            impl<E: Evaluator> Payloads<E> {
                #[inline(always)]
                fn cheap(self, function: impl Fn(u64, u64, u64) -> u64 + 'static) -> E::Output {
                    self.0.cheap(move |a, b, c| with_payload(function(a, b, c), a, b, c))
                }

                /// `function` gives a number, and takes numbers.
                #[inline(always)]
                fn rare(self, function: impl Fn($float, $float, $float) -> $float + 'static) -> E::Output {
                    self.0.rare(
                        #[inline(always)]
                        move |a, b, c| with_payload(bits(function(number(a), number(b), number(c))), a, b, c),
                    )
                }
            }

            /// Arguments beyond the operation's arity are no NaNs.
            #[inline(always)]
            fn with_payload(result: u64, a: u64, b: u64, c: u64) -> u64 {
                let or = |first: u64, rest| if number(first).is_nan() { first | $format.quiet_bit() } else { rest };
                if $format == Format::F64 { or(a, or(b, or(c, result))) } else { result }
            }

            /// `tie` picks between zeros of different signs.
            #[inline(always)]
            fn pick(a: u64, b: u64, first_wins: bool, tie: u64) -> u64 {
                match () {
                    _ if number(a) == number(b) => tie,
                    _ if first_wins || number(b).is_nan() => with_payload(bits(number(a)), a, 0, 0),
                    _ => b,
                }
            }

            #[inline(always)]
            pub fn float<E: Evaluator>(op: FloatOp, rounding: Rounding, evaluator: E) -> E::Output {
                match (op, rounding) {
                    (FloatOp::Add, Rounding::Nearest) => {
                        Payloads(evaluator).cheap(|a, b, _| bits(number(a) + number(b)))
                    }
                    (FloatOp::Sub, Rounding::Nearest) => {
                        Payloads(evaluator).cheap(|a, b, _| bits(number(a) - number(b)))
                    }
                    (FloatOp::Mul, Rounding::Nearest) => {
                        Payloads(evaluator).cheap(|a, b, _| bits(number(a) * number(b)))
                    }
                    (FloatOp::Div, Rounding::Nearest) => {
                        Payloads(evaluator).cheap(|a, b, _| bits(number(a) / number(b)))
                    }
                    (FloatOp::Sqrt, Rounding::Nearest) => Payloads(evaluator).cheap(|a, _, _| bits(number(a).sqrt())),
                    (FloatOp::Fma, Rounding::Nearest) => {
                        Payloads(evaluator).cheap(|a, b, c| bits(number(a).mul_add(number(b), number(c))))
                    }
                    (FloatOp::Add, _) => Payloads(evaluator).rare(move |a, b, _| add(a, b, rounding)),
                    (FloatOp::Sub, _) => Payloads(evaluator).rare(move |a, b, _| add(a, -b, rounding)),
                    (FloatOp::Mul, _) => Payloads(evaluator).rare(move |a, b, _| mul(a, b, rounding)),
                    (FloatOp::Div, _) => Payloads(evaluator).rare(move |a, b, _| div(a, b, rounding)),
                    (FloatOp::Sqrt, _) => Payloads(evaluator).rare(move |a, _, _| sqrt(a, rounding)),
                    (FloatOp::Fma, _) => Payloads(evaluator).rare(
                        #[inline(always)]
                        move |a, b, c| fma(a, b, c, rounding),
                    ),
                    (FloatOp::Min, _) => evaluator.cheap(|a, b, _| pick(a, b, number(a) < number(b), a | b)),
                    (FloatOp::Max, _) => evaluator.cheap(|a, b, _| pick(a, b, number(a) > number(b), a & b)),
                    (FloatOp::Neg, _) => evaluator.cheap(|a, _, _| a ^ SIGN),
                    (FloatOp::Abs, _) => evaluator.cheap(|a, _, _| a & !SIGN),
                    (FloatOp::RoundToIntegral, _) => match rounding {
                        Rounding::Nearest => Payloads(evaluator).cheap(|a, _, _| bits(number(a).round_ties_even())),
                        Rounding::Zero => Payloads(evaluator).cheap(|a, _, _| bits(number(a).trunc())),
                        Rounding::Down => Payloads(evaluator).cheap(|a, _, _| bits(number(a).floor())),
                        Rounding::Up => Payloads(evaluator).cheap(|a, _, _| bits(number(a).ceil())),
                    },
                    (FloatOp::Flush, _) => evaluator
                        .cheap(|a, _, _| if a & !SIGN < $format.min_normal() { a & SIGN } else { bits(number(a)) }),
                    (FloatOp::Saturate, _) => {
                        evaluator.cheap(|a, _, _| if number(a) > 0.0 { bits(number(a).min(1.0)) } else { 0 })
                    }
                }
            }

            #[inline(always)]
            pub fn compare<E: Evaluator>(condition: FloatCondition, evaluator: E) -> E::Output {
                let FloatCondition { less, equal, greater, unordered } = condition;
                evaluator.cheap(move |a, b, _| {
                    let (a, b) = (number(a), number(b));
                    (less & (a < b) | equal & (a == b) | greater & (a > b) | unordered & (a.is_nan() | b.is_nan()))
                        .into()
                })
            }
        }
    };
}

float_semantics!(single, f32, Format::F32);
float_semantics!(double, f64, Format::F64);

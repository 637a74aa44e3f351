//! PTX ISA, "Half Precision Floating Point Instructions" and "Half Precision Comparison Instructions".
//!
//! Operands are widened to single precision. That has more than twice their digits, so a sum or a product comes out
//! the same for being rounded twice. A fused one need not, and is rounded to odd on the way.

use ptxkit_ir::{FloatCondition, FloatOp, Format, Operation, Rounding, SmallFloat, Width};
use ptxkit_ptx::ast::Operand;
use smallvec::SmallVec;

use crate::Result;
use crate::approximate::{LESS, number};
use crate::builder::{Builder, Term};
use crate::function::Lowerer;
use crate::instruction::Instruction;

/// One number of a small format, or two in one register.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Packed {
    pub format: SmallFloat,
    pub count: u32,
}

impl Packed {
    pub fn named(name: &str) -> Option<Self> {
        let (format, count) = match name {
            "f16" => (SmallFloat::F16, 1),
            "f16x2" => (SmallFloat::F16, 2),
            "bf16" => (SmallFloat::Bf16, 1),
            "bf16x2" => (SmallFloat::Bf16, 2),
            "e4m3x2" => (SmallFloat::E4m3, 2),
            "e5m2x2" => (SmallFloat::E5m2, 2),
            _ => return None,
        };
        Some(Self { format, count })
    }

    pub fn take(inst: &mut Instruction<'_>) -> Result<Self> {
        inst.take_with(Self::named).ok_or_else(|| inst.unsupported())
    }

    pub fn width(self) -> Width {
        Width::holding(self.format.width().bytes() * self.count)
    }
}

impl<'a> Lowerer<'a, '_> {
    pub fn half_arithmetic(&mut self, inst: &mut Instruction<'a>) -> Result<()> {
        let ty @ Packed { format, count } = Packed::take(inst)?;
        inst.discard(|modifier| matches!(modifier, "rn" | "approx"));
        let (flushes, saturates, rectifies) = (inst.take("ftz"), inst.take("sat"), inst.take("relu"));
        let arity = match inst.mnemonic {
            "fma" => 3,
            "neg" | "abs" | "tanh" | "ex2" => 1,
            _ => 2,
        };
        let operands = inst.all_operands().split_first().filter(|(_, sources)| sources.len() == arity);
        let (d, sources) = operands.ok_or_else(|| inst.wrong_operand_count())?;
        let sources = sources.iter().map(|source| self.read_halves(source, ty, flushes)).collect::<Result<Vec<_>>>()?;
        let extreme = crate::float::Extreme::take(inst);
        let mut results = SmallVec::<[Term; 2]>::new();
        for index in 0..count as usize {
            let halves: SmallVec<[Term; 3]> = sources.iter().map(|source| source[index]).collect();
            let wide: SmallVec<[Term; 3]> = halves.iter().map(|&half| self.b.widen(format, half)).collect();
            let result = match inst.mnemonic {
                "add" => self.b.single(FloatOp::Add, &wide),
                "sub" => self.b.single(FloatOp::Sub, &wide),
                "mul" => self.b.single(FloatOp::Mul, &wide),
                "fma" => self.b.fused_for(format, [wide[0], wide[1], wide[2]]),
                "neg" => self.b.single(FloatOp::Neg, &wide),
                "abs" => self.b.single(FloatOp::Abs, &wide),
                "min" => self.extreme(FloatOp::Min, Format::F32, extreme, &wide, [halves[0], halves[1]]),
                "max" => self.extreme(FloatOp::Max, Format::F32, extreme, &wide, [halves[0], halves[1]]),
                "tanh" => self.b.tanh(wide[0]),
                _ => self.b.exp2(wide[0]),
            };
            let result = self.b.float_if(saturates, FloatOp::Saturate, Format::F32, result);
            let result = if rectifies { self.b.clamp_number(result, 0.0, f32::INFINITY) } else { result };
            let result = if flushes { self.b.flush_before_narrowing(format, result) } else { result };
            results.push(self.b.narrow(format, Rounding::Nearest, result));
        }
        let packed = self.b.pack(&results);
        self.write(d, packed)
    }

    /// The numbers in an operand, the lowest first.
    pub fn read_halves(&mut self, operand: &'a Operand, ty: Packed, flushes: bool) -> Result<SmallVec<[Term; 2]>> {
        let (whole, width) = (self.read_bits(operand, ty.width())?, ty.format.width());
        let part = |index| {
            let part = self.b.extract(whole, index * width.bits(), width);
            if flushes { self.b.flush_small(ty.format, part) } else { part }
        };
        Ok((0..ty.count).map(part).collect())
    }
}

const DIFFERENT: FloatCondition = FloatCondition { less: true, equal: false, greater: true, unordered: false };

impl Builder {
    pub fn widen(&mut self, format: SmallFloat, a: Term) -> Term {
        self.compute(Operation::Widen(format), &[a.value])
    }

    pub fn narrow(&mut self, format: SmallFloat, rounding: Rounding, a: Term) -> Term {
        self.compute(Operation::Narrow(format, rounding), &[a.value])
    }

    /// One word of equally wide parts, the first lowest.
    pub fn pack(&mut self, parts: &[Term]) -> Term {
        let width = Width::holding(parts[0].width.bytes() * parts.len() as u32);
        (0..).zip(parts).fold(Term::constant(0, width), |whole, (index, &part)| {
            let placed = self.place(part, index * part.width.bits(), width);
            self.or(whole, placed)
        })
    }

    /// Limits a single-precision number. A NaN stays one.
    pub fn clamp_number(&mut self, a: Term, min: f32, max: f32) -> Term {
        let at_least = self.single(FloatOp::Max, &[a, Term::float(min.into(), Format::F32)]);
        let limited = self.single(FloatOp::Min, &[at_least, Term::float(max.into(), Format::F32)]);
        let is_nan = self.holds(FloatCondition::UNORDERED, a, a);
        self.select(is_nan, a, limited)
    }

    /// To single precision, rounding to odd: a later rounding to fewer digits then gives what one rounding would.
    pub fn double_to_odd_single(&mut self, a: Term) -> Term {
        let convert = |this: &mut Self, from, to, a: Term| {
            this.compute(Operation::FloatToFloat { from, to, rounding: Rounding::Nearest }, &[a.value])
        };
        let nearest = convert(self, Format::F64, Format::F32, a);
        let kept = convert(self, Format::F32, Format::F64, nearest);
        let error = self.float(FloatOp::Sub, Format::F64, Rounding::Nearest, &[a, kept]);
        self.make_odd(nearest, error, Format::F64)
    }

    /// Makes a number zero if it is subnormal in `format` once rounded as if the exponent had no limit, as a GPU does.
    fn flush_before_narrowing(&mut self, format: SmallFloat, a: Term) -> Term {
        let least_normal = f64::from(format.widen(1 << format.fraction_bits()));
        let half_step_below = least_normal * (1.0 - 0.5f64.powi(format.fraction_bits() as i32 + 2));
        self.zero_if_below(a, half_step_below, a)
    }

    /// `a`, or a zero of its sign if the magnitude of `judged` is below `limit`. All are in single precision.
    pub fn zero_if_below(&mut self, judged: Term, limit: f64, a: Term) -> Term {
        let (size, sign) = (self.single(FloatOp::Abs, &[judged]), self.and(a, a.width.sign_bit()));
        let is_tiny = self.holds(LESS, size, number(limit));
        self.select(is_tiny, sign, a)
    }

    fn flush_small(&mut self, format: SmallFloat, a: Term) -> Term {
        let exponent = self.and(a, format.narrow(f32::INFINITY, Rounding::Nearest));
        let (is_tiny, sign) = (self.equal(exponent, 0), self.and(a, a.width.sign_bit()));
        self.select(is_tiny, sign, a)
    }

    /// `a * b + c`, rounded to odd. The product is exact, and Knuth's two-sum finds the error of the sum.
    fn fused_for(&mut self, small: SmallFloat, terms: [Term; 3]) -> Term {
        // Only `.bf16` has products beyond the range of single precision.
        let format = if small == SmallFloat::Bf16 { Format::F64 } else { Format::F32 };
        let to_double = Operation::FloatToFloat { from: Format::F32, to: Format::F64, rounding: Rounding::Nearest };
        let [a, b, c] =
            terms.map(|term| if format == Format::F64 { self.compute(to_double, &[term.value]) } else { term });
        let mut apply = |op, left, right| self.float(op, format, Rounding::Nearest, &[left, right]);
        let product = apply(FloatOp::Mul, a, b);
        let sum = apply(FloatOp::Add, product, c);
        let from_c = apply(FloatOp::Sub, sum, product);
        let from_product = apply(FloatOp::Sub, sum, from_c);
        let errors = [apply(FloatOp::Sub, product, from_product), apply(FloatOp::Sub, c, from_c)];
        let error = apply(FloatOp::Add, errors[0], errors[1]);
        let odd = self.make_odd(sum, error, format);
        if format == Format::F64 { self.double_to_odd_single(odd) } else { odd }
    }

    /// Of the two numbers around `nearest + error`, the one whose last digit is odd. `error` has this format.
    fn make_odd(&mut self, nearest: Term, error: Term, format: Format) -> Term {
        let is_inexact =
            self.compute(Operation::FloatCompare(DIFFERENT, format), &[error.value, ptxkit_ir::Value::ZERO]);
        let [is_negative, errs_below] = [nearest, error].map(|term| self.less(true, term, 0));
        let is_too_large = self.xor(is_negative, errs_below);
        let step = self.select(is_too_large, Term::constant(1, nearest.width), 0);
        let truncated = self.sub(nearest, step);
        let odd = self.or(truncated, 1);
        self.select(is_inexact, odd, nearest)
    }
}

#[cfg(test)]
mod tests {
    use rustc_apfloat::ieee::{BFloat, Double, Half};
    use rustc_apfloat::{Float, FloatConvert};

    use super::*;
    use ptxkit_ir::OriginId;

    /// The builder folds constants, so it gives the result.
    fn agrees_with_soft_float<F: Float>(format: SmallFloat)
    where
        Double: FloatConvert<F>,
    {
        let (mut builder, mut rng) = (Builder::new("test", OriginId(0)), fastrand::Rng::with_seed(0));
        let mut check = |exact: F, odd: &dyn Fn(&mut Builder) -> Term, inputs: &[u64]| {
            let odd = odd(&mut builder);
            let expected = if exact.is_nan() { format.nan() } else { exact.to_bits() as u64 };
            assert_eq!(builder.narrow(format, Rounding::Nearest, odd).value.constant(), Some(expected), "{inputs:x?}");
        };
        for _ in 0..100_000 {
            let inputs = [(); 3].map(|()| rng.u64(..1 << 16));
            let [a, b, c] = inputs.map(|bits| F::from_bits(bits.into()));
            let wide = inputs.map(|bits| Term::float(format.widen(bits).into(), Format::F32));
            check(a.mul_add(b, c).value, &|builder| builder.fused_for(format, wide), &inputs);

            // Close to half way between two neighbours.
            let [low, high] = [inputs[0], inputs[0] + 1].map(|bits| f64::from(format.widen(bits)));
            let double = low.midpoint(high).to_bits().wrapping_add_signed(rng.i64(-1..=1));
            let exact = Double::from_bits(double.into()).convert(&mut false).value;
            check(exact, &|builder| builder.double_to_odd_single(Term::constant(double, Width::B64)), &[double]);
        }
    }

    #[test]
    fn rounding_to_odd_first_gives_the_once_rounded_result() {
        agrees_with_soft_float::<Half>(SmallFloat::F16);
        agrees_with_soft_float::<BFloat>(SmallFloat::Bf16);
    }
}

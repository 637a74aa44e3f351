//! PTX ISA, "Floating-Point Instructions".
//!
//! The `.approx` forms stay within their bounds, but do not give the same bits as on a GPU. An `add`
//! after a `mul` is never fused, though a GPU's compiler may do so where neither names a rounding mode.

use ptxkit_ir::{FloatCondition, FloatOp, Format, IntCondition, Operation, Rounding, Width};
use ptxkit_ptx::ast::Operand;
use smallvec::SmallVec;

use crate::Result;
use crate::approximate::{LESS, number};
use crate::builder::{Builder, Term};
use crate::function::Lowerer;
use crate::instruction::{Instruction, ScalarType};

pub const ROUNDINGS: &[(&str, Rounding)] =
    &[("rn", Rounding::Nearest), ("rz", Rounding::Zero), ("rm", Rounding::Down), ("rp", Rounding::Up)];

/// What the modifiers that most instructions share ask for.
#[derive(Clone, Copy)]
struct Mode {
    format: Format,
    rounding: Rounding,
    is_approximate: bool,
    flushes: bool,
}

impl Mode {
    fn take(inst: &mut Instruction<'_>) -> Result<Self> {
        Ok(Self {
            format: inst.format()?,
            rounding: inst.choose(ROUNDINGS).unwrap_or(Rounding::Nearest),
            is_approximate: inst.take("approx") || inst.take("full"),
            flushes: inst.take("ftz"),
        })
    }
}

/// The modifiers of `min` and `max`.
#[derive(Clone, Copy)]
pub struct Extreme {
    keeps_nan: bool,
    xors_signs: bool,
    compares_magnitudes: bool,
}

impl Extreme {
    pub fn take(inst: &mut Instruction<'_>) -> Self {
        Self { keeps_nan: inst.take("NaN"), xors_signs: inst.take("xorsign"), compares_magnitudes: inst.take("abs") }
    }
}

impl<'a> Lowerer<'a, '_> {
    pub fn float_arithmetic(&mut self, inst: &mut Instruction<'a>, op: FloatOp) -> Result<()> {
        let mode = Mode::take(inst)?;
        let arity = Operation::Float(op, mode.format, mode.rounding).arity();
        let (d, arguments) = self.float_operands(inst, mode, arity..=arity)?;
        let result = self.b.float(op, mode.format, mode.rounding, &arguments);
        let result = if mode.flushes { self.flush_result(op, mode, &arguments, result) } else { result };
        let result = self.b.float_if(inst.take("sat"), FloatOp::Saturate, mode.format, result);
        self.write(d, result)
    }

    /// Makes a subnormal result zero. A GPU judges it after rounding to full precision, as if the exponent had no limit,
    /// so some that round up to the least normal number are zero too. Sums that small are exact. `fma` is judged by its
    /// own result, since anything else would double the cost of the commonest instruction in fast math.
    fn flush_result(&mut self, op: FloatOp, mode: Mode, arguments: &[Term], result: Term) -> Term {
        if !matches!(op, FloatOp::Mul | FloatOp::Div) || mode.is_approximate || mode.format != Format::F32 {
            return self.b.float_if(true, FloatOp::Flush, mode.format, result);
        }
        // Both sides are divided by the least normal number, so no step is subnormal, which is slow on a CPU. That is
        // exact, or overflows where the result is not tiny.
        let scaled = self.b.single(FloatOp::Mul, &[arguments[0], number(1.0 / f64::from(f32::MIN_POSITIVE))]);
        let sides = match op {
            // No quotient is close enough below 1 to round up to it.
            FloatOp::Div => [scaled, arguments[1]],
            _ => [self.b.float(op, Format::F32, mode.rounding, &[scaled, arguments[1]]), number(1.0)],
        };
        let [size, limit] = sides.map(|side| self.b.single(FloatOp::Abs, &[side]));
        let is_tiny = self.b.holds(LESS, size, limit);
        let factor = self.b.select(is_tiny, number(0.0), number(1.0));
        self.b.single(FloatOp::Mul, &[result, factor])
    }

    pub fn approximate(&mut self, inst: &mut Instruction<'a>, function: fn(&mut Builder, Term) -> Term) -> Result<()> {
        let mode =
            Some(Mode::take(inst)?).filter(|mode| mode.format == Format::F32).ok_or_else(|| inst.unsupported())?;
        let (d, arguments) = self.float_operands(inst, mode, 1..=1)?;
        let result = function(&mut self.b, arguments[0]);
        let result = self.b.float_if(mode.flushes, FloatOp::Flush, mode.format, result);
        self.write(d, result)
    }

    /// The product with a reciprocal, which is zero for a divisor beyond 2^126.
    pub fn approximate_division(&mut self, inst: &mut Instruction<'a>) -> Result<()> {
        let mode @ Mode { format, rounding, .. } = Mode::take(inst)?;
        let (d, mut arguments) = self.float_operands(inst, mode, 2..=2)?;
        if !mode.flushes {
            // The reciprocal of a subnormal divisor could overflow, so both sides are raised.
            let size = self.b.single(FloatOp::Abs, &[arguments[1]]);
            let is_subnormal = self.b.holds(LESS, size, number(f32::MIN_POSITIVE.into()));
            let factor = self.b.select(is_subnormal, number(2f64.powi(24)), number(1.0));
            arguments.iter_mut().for_each(|side| *side = self.b.single(FloatOp::Mul, &[*side, factor]));
        }
        let reciprocal = self.b.float(FloatOp::Div, format, rounding, &[Term::float(1.0, format), arguments[1]]);
        let reciprocal = self.b.float(FloatOp::Flush, format, rounding, &[reciprocal]);
        let result = self.b.float(FloatOp::Mul, format, rounding, &[arguments[0], reciprocal]);
        let result = self.b.float_if(mode.flushes, FloatOp::Flush, format, result);
        self.write(d, result)
    }

    /// `min` and `max`.
    pub fn float_extreme(&mut self, inst: &mut Instruction<'a>, op: FloatOp) -> Result<()> {
        let mode = Mode::take(inst)?;
        let (d, mut arguments) = self.float_operands(inst, Mode { flushes: false, ..mode }, 2..=3)?;
        let signs = [arguments[0], arguments[1]];
        arguments.iter_mut().for_each(|a| *a = self.b.float_if(mode.flushes, FloatOp::Flush, mode.format, *a));
        let result = self.extreme(op, mode.format, Extreme::take(inst), &arguments, signs);
        self.write(d, result)
    }

    /// `originals` are the first two operands before any step that loses the sign of a NaN.
    pub fn extreme(
        &mut self,
        op: FloatOp,
        format: Format,
        modifiers: Extreme,
        arguments: &[Term],
        originals: [Term; 2],
    ) -> Term {
        let Extreme { keeps_nan, xors_signs, compares_magnitudes } = modifiers;
        let mut result = self.b.float_if(compares_magnitudes, FloatOp::Abs, format, arguments[0]);
        for &argument in &arguments[1..] {
            let (a, b) = (result, self.b.float_if(compares_magnitudes, FloatOp::Abs, format, argument));
            result = self.b.float(op, format, Rounding::Nearest, &[a, b]);
            if keeps_nan {
                let has_nan = self.unordered(format, a, b);
                result = self.b.select(has_nan, Term::constant(format.nan(), format.width()), result);
            }
        }
        if xors_signs {
            let signs = self.b.xor(originals[0], originals[1]);
            let signs = self.b.place(signs, format.width().bits() - signs.width.bits(), format.width());
            let (signed, is_nan) = (self.with_sign_of(signs, result), self.unordered(format, result, result));
            result = self.b.select(is_nan, result, signed);
        }
        result
    }

    /// `rcp` and `rsqrt`.
    pub fn reciprocal(&mut self, inst: &mut Instruction<'a>) -> Result<()> {
        const UPPER_WORD: u64 = 0xffff_ffff << 32;
        let mode @ Mode { format, .. } = Mode::take(inst)?;
        let (d, arguments) = self.float_operands(inst, Mode { flushes: false, ..mode }, 1..=1)?;
        // These forms see and give the upper word alone.
        let is_gross = format == Format::F64 && mode.is_approximate && mode.flushes;
        let a = if is_gross { self.b.and(arguments[0], UPPER_WORD) } else { arguments[0] };
        let a = self.b.float_if(mode.flushes, FloatOp::Flush, format, a);
        let divisor = self.b.float_if(inst.mnemonic == "rsqrt", FloatOp::Sqrt, format, a);
        let result = self.b.float(FloatOp::Div, format, mode.rounding, &[Term::float(1.0, format), divisor]);
        let mut result = self.b.float_if(mode.flushes, FloatOp::Flush, format, result);
        if is_gross {
            let (is_nan, upper) = (self.unordered(format, result, result), self.b.and(result, UPPER_WORD));
            result = self.b.select(is_nan, Term::constant(0x7fff_ffff << 32, Width::B64), upper);
        }
        self.write(d, result)
    }

    pub fn copysign(&mut self, inst: &mut Instruction<'a>) -> Result<()> {
        let ty = ScalarType::float(inst.format()?);
        let [d, sign, magnitude] = inst.operands()?;
        let (sign, magnitude) = (self.read(sign, ty)?, self.read(magnitude, ty)?);
        let result = self.with_sign_of(sign, magnitude);
        self.write(d, result)
    }

    pub fn testp(&mut self, inst: &mut Instruction<'a>) -> Result<()> {
        let format = inst.format()?;
        let (normal, infinity) = (format.min_normal(), format.bits_of(f64::INFINITY));
        // Each class is a range of magnitudes. Zero counts as normal too.
        let (first, last) = inst.require_one(&[
            ("finite", (0, infinity - 1)),
            ("infinite", (infinity, infinity)),
            ("number", (0, infinity)),
            ("notanumber", (infinity + 1, format.width().mask())),
            ("normal", (normal, infinity - 1)),
            ("subnormal", (1, normal - 1)),
        ])?;
        let [d, a] = inst.operands()?;
        let a = self.read(a, ScalarType::float(format))?;
        let magnitude = self.b.and(a, !format.width().sign_bit());
        let offset = self.b.sub(magnitude, first);
        let mut result = self.b.compare(IntCondition::LessOrEqual { signed: false }, offset, last - first);
        if first == normal {
            let is_zero = self.b.equal(magnitude, 0);
            result = self.b.or(result, is_zero);
        }
        self.write(d, result)
    }

    pub fn unordered(&mut self, format: Format, a: Term, b: Term) -> Term {
        self.b.compute(Operation::FloatCompare(FloatCondition::UNORDERED, format), &[a.value, b.value])
    }

    fn with_sign_of(&mut self, sign: Term, magnitude: Term) -> Term {
        self.blend(Term::constant(sign.width.sign_bit(), sign.width), sign, magnitude)
    }

    /// The destination, and the sources after any flushing.
    fn float_operands(
        &mut self,
        inst: &Instruction<'a>,
        mode: Mode,
        arity: std::ops::RangeInclusive<usize>,
    ) -> Result<(&'a Operand, SmallVec<[Term; 3]>)> {
        let operands = inst.all_operands().split_first().filter(|(_, sources)| arity.contains(&sources.len()));
        let (d, sources) = operands.ok_or_else(|| inst.wrong_operand_count())?;
        let read = |source| {
            let term = self.read(source, ScalarType::float(mode.format))?;
            Ok(self.b.float_if(mode.flushes, FloatOp::Flush, mode.format, term))
        };
        Ok((d, sources.iter().map(read).collect::<Result<_>>()?))
    }
}

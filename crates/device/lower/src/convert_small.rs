//! PTX ISA, "cvt" to or from a format with fewer digits than single precision, and "cvt.pack".

use ptxkit_ir::{FloatOp, Format, Operation, Rounding, SmallFloat, Width};
use ptxkit_ptx::ast::{Literal, Operand};
use smallvec::SmallVec;

use crate::Result;
use crate::approximate::number;
use crate::builder::Term;
use crate::convert::INTEGER_ROUNDINGS;
use crate::float::ROUNDINGS;
use crate::function::Lowerer;
use crate::half::Packed;
use crate::instruction::{Instruction, ScalarType};

#[derive(Clone, Copy)]
enum Side {
    Small(Packed),
    Tf32,
    Ordinary(ScalarType),
}

const FRACTION_BITS: u32 = f32::MANTISSA_DIGITS - 1;
/// The digits of single precision that `.tf32` lacks.
const TF32_DROPPED: u64 = (1 << 13) - 1;

impl Side {
    fn take(inst: &mut Instruction<'_>) -> Result<Self> {
        let side = inst.take_with(|name| match name {
            "tf32" => Some(Self::Tf32),
            _ => Packed::named(name).map(Self::Small).or_else(|| ScalarType::named(name).map(Self::Ordinary)),
        });
        side.ok_or_else(|| inst.unsupported())
    }
}

impl<'a> Lowerer<'a, '_> {
    /// Every such conversion goes by way of single precision.
    pub fn cvt_small(&mut self, inst: &mut Instruction<'a>) -> Result<()> {
        let (to, from) = (Side::take(inst)?, Side::take(inst)?);
        let (d, sources) = inst.all_operands().split_first().ok_or_else(|| inst.wrong_operand_count())?;
        if inst.has("rna") && matches!(sources, [Operand::Literal(Literal::F64(_))]) {
            return Err(self.invalid("a constant for `.rna` must be written with `0f`"));
        }
        let mut numbers = SmallVec::<[Term; 2]>::new();
        // The first operand goes to the upper half.
        for source in sources.iter().rev() {
            numbers.extend(self.read_as_singles(inst, source, from, to)?);
        }
        if numbers.len() != if let Side::Small(ty) = to { ty.count as usize } else { 1 } {
            return Err(inst.wrong_operand_count());
        }
        // Against the manual, a GPU flushes nothing on the way to `.f16`.
        let flushes = inst.take("ftz") && !matches!(to, Side::Small(Packed { format: SmallFloat::F16, .. }));
        let (saturates, rectifies, stays_finite) = (inst.take("sat"), inst.take("relu"), inst.take("satfinite"));
        let whole = inst.choose(INTEGER_ROUNDINGS);
        let limit = match to {
            Side::Small(ty) if stays_finite => ty.format.largest(),
            Side::Tf32 if stays_finite => f32::from_bits(f32::MAX.to_bits() & !(TF32_DROPPED as u32)),
            _ => f32::INFINITY,
        };
        for number in &mut numbers {
            *number = self.b.float_if(flushes, FloatOp::Flush, Format::F32, *number);
            if let Some(rounding) = whole {
                *number = self.b.float(FloatOp::RoundToIntegral, Format::F32, rounding, &[*number]);
            }
            let is_to_integer = matches!(to, Side::Ordinary(ty) if ty.format().is_none());
            *number = self.b.float_if(saturates && !is_to_integer, FloatOp::Saturate, Format::F32, *number);
            if rectifies || stays_finite {
                *number = self.b.clamp_number(*number, if rectifies { 0.0 } else { -limit }, limit);
            }
        }
        let result = match to {
            Side::Small(ty) => {
                let rounding = inst.choose(ROUNDINGS).unwrap_or(Rounding::Nearest);
                let keeps_payload =
                    !saturates && matches!(from, Side::Ordinary(ty) if ty.format() == Some(Format::F64));
                for number in &mut numbers {
                    let narrowed = self.b.narrow(ty.format, rounding, *number);
                    *number = if keeps_payload { self.narrow_nan(ty.format, *number, narrowed) } else { narrowed };
                }
                self.b.pack(&numbers)
            }
            Side::Tf32 => self.round_to_tf32(inst, numbers[0], stays_finite)?,
            Side::Ordinary(ty) => match ty.format() {
                Some(Format::F32) => numbers[0],
                Some(to) => {
                    let widening = Operation::FloatToFloat { from: Format::F32, to, rounding: Rounding::Nearest };
                    self.b.compute(widening, &[numbers[0].value])
                }
                None => self.float_to_int(numbers[0], Format::F32, ty, Rounding::Zero),
            },
        };
        self.write_widening(d, result, matches!(to, Side::Ordinary(ty) if ty.is_signed()))
    }

    pub fn cvt_pack(&mut self, inst: &mut Instruction<'a>) -> Result<()> {
        let (bits, signed) = inst.take_with(crate::matrix::small_integer).ok_or_else(|| inst.unsupported())?;
        inst.discard(|modifier| matches!(modifier, "pack" | "sat" | "s32" | "b32"));
        let ([d, a, b], rest) = inst.operands_and_optional()?;
        if rest.is_some() == (bits == 16) {
            return Err(inst.wrong_operand_count());
        }
        let (mask, word) = ((1 << bits) - 1, ScalarType::bits(Width::B32));
        let (min, max) = if signed { (!(mask >> 1), mask >> 1) } else { (0, mask) };
        let mut result = rest.map_or(Ok(Term::constant(0, Width::B32)), |rest| self.read_narrowing(rest, word))?;
        for source in [a, b] {
            let number = self.read_narrowing(source, word)?;
            let number = self.b.clamp(number, min, max);
            let (part, above) = (self.b.and(number, mask as u64), self.b.shl(result, u64::from(bits)));
            result = self.b.or(above, part);
        }
        self.write_widening(d, result, false)
    }

    /// Exactly, or else rounded to odd.
    fn read_as_singles(
        &mut self,
        inst: &Instruction<'a>,
        source: &'a Operand,
        from: Side,
        to: Side,
    ) -> Result<SmallVec<[Term; 2]>> {
        let ty = match from {
            Side::Small(Packed { format, count: 1 }) => {
                let half = self.read_narrowing(source, ScalarType::bits(format.width()))?;
                return Ok(smallvec::smallvec![match (format, to) {
                    // On a GPU these two keep a NaN's sign and payload.
                    (SmallFloat::Bf16, _) => self.b.place(half, 16, Width::B32),
                    (_, Side::Ordinary(ty)) if ty.format() == Some(Format::F64) => self.widen_with_payload(half),
                    _ => self.b.widen(format, half),
                }]);
            }
            Side::Small(ty) => {
                let halves = self.read_halves(source, ty, false)?;
                return Ok(halves.into_iter().map(|half| self.b.widen(ty.format, half)).collect());
            }
            Side::Tf32 => return Err(inst.unsupported()),
            Side::Ordinary(ty) => ty,
        };
        let a = self.read_narrowing(source, ty)?;
        let mut convert = |to, rounding| {
            self.b.compute(Operation::IntToFloat { from: ty.width, signed: ty.is_signed(), to, rounding }, &[a.value])
        };
        Ok(smallvec::smallvec![match (ty.format(), ty.width) {
            (Some(Format::F32), _) => a,
            (Some(Format::F64), _) => self.b.double_to_odd_single(a),
            (None, Width::B64) => {
                let (down, up) = (convert(Format::F32, Rounding::Down), convert(Format::F32, Rounding::Up));
                let is_odd = self.b.resize(down, Width::Pred, false);
                self.b.select(is_odd, down, up)
            }
            (None, Width::B32) => {
                let exact = convert(Format::F64, Rounding::Nearest);
                self.b.double_to_odd_single(exact)
            }
            (None, _) => convert(Format::F32, Rounding::Nearest),
        }])
    }

    /// An `.f16` in single precision.
    fn widen_with_payload(&mut self, half: Term) -> Term {
        let (widened, extended) = (self.b.widen(SmallFloat::F16, half), self.b.resize(half, Width::B32, true));
        let placed = self.b.shl(extended, u64::from(FRACTION_BITS - SmallFloat::F16.fraction_bits()));
        let (nan, is_nan) = (self.b.or(placed, number(f64::INFINITY)), self.unordered(Format::F32, widened, widened));
        self.b.select(is_nan, nan, widened)
    }

    /// `narrowed`, or if `single` is a NaN then its sign and the top of its payload, as a GPU converts an `.f64`.
    fn narrow_nan(&mut self, format: SmallFloat, single: Term, narrowed: Term) -> Term {
        let (upper, is_nan) = (self.b.extract(single, 16, Width::B16), self.unordered(Format::F32, single, single));
        // The exponent is all ones, so any part of it will do.
        let lower = self.b.extract(single, FRACTION_BITS - format.fraction_bits(), Width::B16);
        let nan = self.blend(Term::constant(Width::B16.sign_bit(), Width::B16), upper, lower);
        self.b.select(is_nan, nan, narrowed)
    }

    fn round_to_tf32(&mut self, inst: &mut Instruction<'a>, a: Term, stays_finite: bool) -> Result<Term> {
        // With `.rna` a GPU only cuts a NaN off, and then `.satfinite` takes one from its last place.
        let nan = if inst.has("rna") { a } else { number(f64::NAN) };
        let nan = self.b.sub(nan, if stays_finite && inst.has("rna") { TF32_DROPPED + 1 } else { 0 });
        let (bias, is_to_even) = inst.require_one(&[
            ("rz", (0, false)),
            ("rn", (TF32_DROPPED / 2, true)),
            ("rna", (TF32_DROPPED / 2 + 1, false)),
        ])?;
        let mut raised = self.b.add(a, bias);
        if is_to_even {
            let kept = self.b.shr(a, u64::from(TF32_DROPPED.count_ones()));
            let last_digit = self.b.and(kept, 1);
            raised = self.b.add(raised, last_digit);
        }
        let is_nan = self.unordered(Format::F32, a, a);
        let chosen = self.b.select(is_nan, nan, raised);
        Ok(self.b.and(chosen, !TF32_DROPPED))
    }
}

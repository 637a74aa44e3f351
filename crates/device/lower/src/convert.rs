//! PTX ISA, "mov" and "cvt".

use ptxkit_ir::{FloatOp, Format, IntOp, Operation, Rounding, Width};
use ptxkit_ptx::ast::Operand;
use smallvec::SmallVec;

use crate::Result;
use crate::builder::Term;
use crate::float::ROUNDINGS;
use crate::function::Lowerer;
use crate::instruction::{Instruction, ScalarType};
use crate::memory::take_elements;

pub const INTEGER_ROUNDINGS: &[(&str, Rounding)] =
    &[("rni", Rounding::Nearest), ("rzi", Rounding::Zero), ("rmi", Rounding::Down), ("rpi", Rounding::Up)];

impl<'a> Lowerer<'a, '_> {
    pub fn mov(&mut self, inst: &mut Instruction<'a>) -> Result<()> {
        let (count, ty) = take_elements(inst)?;
        let [d, a] = inst.operands()?;
        if inst.has("b128") && matches!((d, a), (Operand::Vector(_), Operand::Vector(_))) {
            return Err(self.invalid("a `mov` either packs or unpacks"));
        }
        if count > 1 {
            let elements = self.read_vector(a, count.into(), ty)?;
            let copies: SmallVec<[Term; 4]> = elements.into_iter().map(|element| self.b.copy(element)).collect();
            return self.write_vector(d, &copies, ty);
        }
        let part_type = |parts: usize| match parts {
            2 | 4 if parts as u32 <= ty.width.bytes() => {
                Ok(ScalarType::bits(Width::holding(ty.width.bytes() / parts as u32)))
            }
            _ => Err(inst.unsupported()),
        };
        if let Some(count) = self.vector_length(d)? {
            let (whole, part) = (self.read(a, ty)?, part_type(count)?);
            let extract = |index| self.b.extract(whole, index * part.width.bits(), part.width);
            let parts: SmallVec<[Term; 4]> = (0..count as u32).map(extract).collect();
            return self.write_vector(d, &parts, part);
        }
        let Some(count) = self.vector_length(a)? else {
            let value = self.read(a, ty)?;
            return self.write(d, value);
        };
        let parts = self.read_vector(a, count, part_type(count)?)?;
        let whole = self.b.pack(&parts);
        self.write(d, whole)
    }

    pub fn cvt(&mut self, inst: &mut Instruction<'a>) -> Result<()> {
        let (to, from) = (inst.ty()?, inst.ty()?);
        if to.width == Width::Pred || from.width == Width::Pred {
            return Err(inst.unsupported());
        }
        let [d, a] = inst.operands()?;
        let (flushes, saturates) = (inst.take("ftz"), inst.take("sat"));
        let a = self.read_narrowing(a, from)?;
        let a = self.b.float_if(flushes && from.format() == Some(Format::F32), FloatOp::Flush, Format::F32, a);
        let result = match (from.format(), to.format()) {
            (None, None) => {
                let a = if saturates { self.clamp_to(a, from, to) } else { a };
                self.b.resize(a, to.width, from.is_signed())
            }
            (None, Some(to)) => {
                let rounding = inst.require_one(ROUNDINGS)?;
                self.b.compute(
                    Operation::IntToFloat { from: from.width, signed: from.is_signed(), to, rounding },
                    &[a.value],
                )
            }
            (Some(from), None) => self.float_to_int(a, from, to, inst.require_one(INTEGER_ROUNDINGS)?),
            (Some(from), Some(to)) if from == to => match inst.choose(INTEGER_ROUNDINGS) {
                Some(rounding) => self.b.float(FloatOp::RoundToIntegral, to, rounding, &[a]),
                None => a,
            },
            (Some(from), Some(to)) => {
                let rounding = if to == Format::F32 { inst.require_one(ROUNDINGS)? } else { Rounding::Nearest };
                let conversion = Operation::FloatToFloat { from, to, rounding };
                let result = self.b.compute(conversion, &[a.value]);
                if flushes && to == Format::F32 { self.flush_narrowed(conversion, a, result) } else { result }
            }
        };
        let result = to.format().map_or(result, |format| self.b.float_if(saturates, FloatOp::Saturate, format, result));
        self.write_widening(d, result, to.is_signed())
    }

    /// Makes `result` zero if the double `a` is subnormal once rounded as if the exponent had no limit, as a GPU does.
    fn flush_narrowed(&mut self, conversion: Operation, a: Term, result: Term) -> Term {
        let factor = Term::float(1.0 / f64::from(f32::MIN_POSITIVE), Format::F64);
        let scaled = self.b.float(FloatOp::Mul, Format::F64, Rounding::Nearest, &[a, factor]);
        let rounded = self.b.compute(conversion, &[scaled.value]);
        self.b.zero_if_below(rounded, 1.0, result)
    }

    pub fn float_to_int(&mut self, a: Term, from: Format, to: ScalarType, rounding: Rounding) -> Term {
        let whole =
            if rounding == Rounding::Zero { a } else { self.b.float(FloatOp::RoundToIntegral, from, rounding, &[a]) };
        let result =
            self.b.compute(Operation::FloatToInt { from, to: to.width, signed: to.is_signed() }, &[whole.value]);
        if from == Format::F32 && to.width != Width::B64 {
            return result;
        }
        let is_nan = self.unordered(from, a, a);
        self.b.select(is_nan, Term::constant(to.width.sign_bit(), to.width), result)
    }

    /// Limits an integer to what another type can hold.
    fn clamp_to(&mut self, mut a: Term, from: ScalarType, to: ScalarType) -> Term {
        let largest = |ty: ScalarType| ty.width.mask() >> u32::from(ty.is_signed());
        if from.is_signed() && (!to.is_signed() || to.width < from.width) {
            a = self.b.int(IntOp::Max { signed: true }, a, if to.is_signed() { !largest(to) } else { 0 });
        }
        if largest(to) < largest(from) {
            a = self.b.int(IntOp::Min { signed: from.is_signed() }, a, largest(to));
        }
        a
    }
}

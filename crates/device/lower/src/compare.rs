//! PTX ISA, "Comparison and Selection Instructions".

use ptxkit_ir::{FloatCondition, FloatOp, Format, IntCondition, IntOp, Operation, Rounding, Width};
use ptxkit_ptx::ast::Operand;
use smallvec::SmallVec;

use crate::Result;
use crate::builder::Term;
use crate::function::Lowerer;
use crate::half::Packed;
use crate::instruction::{Instruction, ScalarType};

impl<'a> Lowerer<'a, '_> {
    /// `set` and `setp`.
    pub fn set(&mut self, inst: &mut Instruction<'a>) -> Result<()> {
        let truth = (inst.mnemonic == "set").then(|| take_truth(inst)).transpose()?;
        let combiner = inst.choose(&[("and", IntOp::And), ("or", IntOp::Or), ("xor", IntOp::Xor)]);
        let ([d, a, b], other) = inst.operands_and_optional()?;
        let combination = match (combiner, other) {
            (Some(op), Some(other)) => Some((op, self.read_bits(other, Width::Pred)?)),
            (None, None) => None,
            _ => return Err(inst.wrong_operand_count()),
        };
        let combine = |this: &mut Self, holds| combination.map_or(holds, |(op, other)| this.b.int(op, holds, other));
        let holds = self.comparisons(inst, a, b)?;
        let results: SmallVec<[Term; 2]> = holds.iter().map(|&holds| combine(self, holds)).collect();
        let Some(truth) = truth else {
            return self.write_pair(d, results[0], |this| match results.get(1) {
                Some(&upper) => upper,
                None => {
                    let fails = this.b.not(holds[0]);
                    combine(this, fails)
                }
            });
        };
        let truth = self.b.resize(truth, Width::holding(truth.width.bytes() / results.len() as u32), false);
        let parts: SmallVec<[Term; 2]> = results.iter().map(|&result| self.b.select(result, truth, 0)).collect();
        let result = self.b.pack(&parts);
        self.write(d, result)
    }

    pub fn selp(&mut self, inst: &mut Instruction<'a>) -> Result<()> {
        let ty = inst.ty()?;
        let [d, a, b, condition] = inst.operands()?;
        let (a, b, condition) = (self.read(a, ty)?, self.read(b, ty)?, self.read_bits(condition, Width::Pred)?);
        let result = self.b.select(condition, a, b);
        self.write(d, result)
    }

    pub fn slct(&mut self, inst: &mut Instruction<'a>) -> Result<()> {
        let (ty, selector_type) = (inst.ty()?, inst.ty()?);
        let [d, a, b, selector] = inst.operands()?;
        let (a, b, selector) = (self.read(a, ty)?, self.read(b, ty)?, self.read(selector, selector_type)?);
        let zero = Term::constant(0, selector.width);
        let is_at_least_zero = match selector_type.format() {
            Some(format) => {
                let at_most = FloatCondition { less: true, equal: true, greater: false, unordered: false };
                self.compare_floats(inst, at_most, format, [zero, selector])
            }
            None => self.b.compare(IntCondition::LessOrEqual { signed: true }, zero, selector),
        };
        let result = self.b.select(is_at_least_zero, a, b);
        self.write(d, result)
    }

    /// Two for a pair of halves, the lower first, and else one.
    fn comparisons(
        &mut self,
        inst: &mut Instruction<'a>,
        a: &'a Operand,
        b: &'a Operand,
    ) -> Result<SmallVec<[Term; 2]>> {
        let float_condition =
            |inst: &mut Instruction<'a>| inst.take_with(float_condition).ok_or_else(|| inst.unsupported());
        if let Some(ty) = inst.take_with(Packed::named) {
            let (condition, flushes) = (float_condition(inst)?, inst.take("ftz"));
            let pairs = self.read_halves(a, ty, flushes)?.into_iter().zip(self.read_halves(b, ty, flushes)?);
            let compare = |(a, b)| {
                let [a, b] = [a, b].map(|half| self.b.widen(ty.format, half));
                self.b.holds(condition, a, b)
            };
            return Ok(pairs.map(compare).collect());
        }
        let ty = inst.ty()?;
        let (a, b) = (self.read(a, ty)?, self.read(b, ty)?);
        Ok(smallvec::smallvec![match ty.format() {
            Some(format) =>
                float_condition(inst).map(|condition| self.compare_floats(inst, condition, format, [a, b]))?,
            None => self.compare_integers(inst, ty, a, b)?,
        }])
    }

    pub fn compare_integers(&mut self, inst: &mut Instruction<'a>, ty: ScalarType, a: Term, b: Term) -> Result<Term> {
        let (condition, is_swapped) =
            inst.take_with(|name| int_condition(name, ty)).ok_or_else(|| inst.unsupported())?;
        Ok(if is_swapped { self.b.compare(condition, b, a) } else { self.b.compare(condition, a, b) })
    }

    fn compare_floats(
        &mut self,
        inst: &mut Instruction<'a>,
        condition: FloatCondition,
        format: Format,
        sides: [Term; 2],
    ) -> Term {
        let flushes = inst.take("ftz") && format == Format::F32;
        let sides = sides.map(|side| self.b.float_if(flushes, FloatOp::Flush, format, side).value);
        self.b.compute(Operation::FloatCompare(condition, format), &sides)
    }
}

/// Takes the type of `set`'s result, and gives what stands for true in it. A pair has that in its lower half.
fn take_truth(inst: &mut Instruction<'_>) -> Result<Term> {
    let truth = inst.take_with(|name| match Packed::named(name) {
        Some(ty) => Some(Term::constant(ty.format.narrow(1.0, Rounding::Nearest), ty.width())),
        None => ScalarType::named(name)
            .map(|ty| Term::constant(ty.format().map_or(u64::MAX, |format| format.bits_of(1.0)), ty.width)),
    });
    truth.ok_or_else(|| inst.unsupported())
}

/// The condition, and whether it holds with the sides swapped.
fn int_condition(name: &str, ty: ScalarType) -> Option<(IntCondition, bool)> {
    let signed = ty.is_signed() && matches!(name, "lt" | "le" | "gt" | "ge");
    Some(match name {
        "eq" => (IntCondition::Equal, false),
        "ne" => (IntCondition::NotEqual, false),
        "lt" | "lo" => (IntCondition::Less { signed }, false),
        "le" | "ls" => (IntCondition::LessOrEqual { signed }, false),
        "gt" | "hi" => (IntCondition::Less { signed }, true),
        "ge" | "hs" => (IntCondition::LessOrEqual { signed }, true),
        _ => return None,
    })
}

fn float_condition(name: &str) -> Option<FloatCondition> {
    let (relation, unordered) = name.strip_suffix('u').map_or((name, name == "nan"), |relation| (relation, true));
    let (less, equal, greater) = match relation {
        "eq" => (false, true, false),
        "ne" => (true, false, true),
        "lt" => (true, false, false),
        "le" => (true, true, false),
        "gt" => (false, false, true),
        "ge" => (false, true, true),
        "num" => (true, true, true),
        "nan" => (false, false, false),
        _ => return None,
    };
    Some(FloatCondition { less, equal, greater, unordered })
}

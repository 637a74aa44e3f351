//! Shifts and bit fields. PTX ISA, "Logic and Shift Instructions", and the manual's page for each other mnemonic.

use ptxkit_ir::{BitOp, IntOp, Operation, Width};
use ptxkit_ptx::ast::Operand;

use crate::Result;
use crate::builder::Term;
use crate::function::Lowerer;
use crate::instruction::Instruction;

/// For each mode of `prmt`, the selectors that it picks among, the first in the lowest bits.
const PERMUTE_MODES: &[(&str, u64)] = &[
    ("f4e", 0x6543_5432_4321_3210),
    ("b4e", 0x0123_7012_6701_5670),
    ("rc8", 0x3333_2222_1111_0000),
    ("ecl", 0x3333_3222_3211_3210),
    ("ecr", 0x3210_2210_1110_0000),
    ("rc16", 0x3232_1010_3232_1010),
];

impl<'a> Lowerer<'a, '_> {
    pub fn shift(&mut self, inst: &mut Instruction<'a>) -> Result<()> {
        let ty = inst.int_type()?;
        let [d, a, amount] = inst.operands()?;
        let (a, mut amount) = (self.read(a, ty)?, self.read_bits(amount, Width::B32)?);
        if ty.width < Width::B32 {
            amount = self.b.min_unsigned(amount, u64::from(ty.width.bits()));
        }
        let amount = self.b.resize(amount, ty.width, false);
        let op = if inst.mnemonic == "shl" { IntOp::Shl } else { IntOp::Shr { signed: ty.is_signed() } };
        let result = self.b.int(op, a, amount);
        self.write(d, result)
    }

    pub fn funnel_shift(&mut self, inst: &mut Instruction<'a>) -> Result<()> {
        let is_left = inst.require_one(&[("l", true), ("r", false)])?;
        let clamps = clamp_mode(inst)?;
        inst.require("b32")?;
        let [d, low, high, amount] = inst.operands()?;
        let (low, high) = (self.read_bits(low, Width::B32)?, self.read_bits(high, Width::B32)?);
        let amount = self.bit_count(amount, clamps)?;
        let rest = self.b.sub(Term::constant(32, Width::B32), amount);
        let (up, down) = if is_left { (amount, rest) } else { (rest, amount) };
        let (high, low) = (self.b.shl(high, up), self.b.shr(low, down));
        let result = self.b.or(high, low);
        self.write(d, result)
    }

    pub fn scan_bits(&mut self, inst: &mut Instruction<'a>, op: BitOp) -> Result<()> {
        let ty = inst.word_type()?;
        let [d, a] = inst.operands()?;
        let a = self.read(a, ty)?;
        let result = self.b.compute(Operation::Bits(op, ty.width), &[a.value]);
        let result = self.b.resize(result, if op == BitOp::Reverse { ty.width } else { Width::B32 }, false);
        self.write(d, result)
    }

    pub fn bfind(&mut self, inst: &mut Instruction<'a>) -> Result<()> {
        let (counts_from_top, ty) = (inst.take("shiftamt"), inst.word_type()?);
        let [d, a] = inst.operands()?;
        let (mut a, top) = (self.read(a, ty)?, u64::from(ty.width.bits() - 1));
        if ty.is_signed() {
            let sign = self.b.int(IntOp::Shr { signed: true }, a, top);
            a = self.b.xor(a, sign);
        }
        let zeros = self.b.compute(Operation::Bits(BitOp::LeadingZeros, ty.width), &[a.value]);
        let zeros = self.b.resize(zeros, Width::B32, false);
        let result = if counts_from_top {
            let is_found = self.b.is_nonzero(a);
            self.b.select(is_found, zeros, u64::MAX)
        } else {
            self.b.sub(Term::constant(top, Width::B32), zeros)
        };
        self.write(d, result)
    }

    pub fn fns(&mut self, inst: &mut Instruction<'a>) -> Result<()> {
        inst.require("b32")?;
        let [d, sources @ ..] = inst.operands::<4>()?;
        let result = self.read_words(sources)?.map(|term| term.value);
        let result = self.b.compute(Operation::FindNthSet, &result);
        self.write(d, result)
    }

    pub fn bfe(&mut self, inst: &mut Instruction<'a>) -> Result<()> {
        let ty = inst.word_type()?;
        let [d, a, position, length] = inst.operands()?;
        let a = self.read(a, ty)?;
        let (position, length) = (self.field_bound(position, ty.width)?, self.field_bound(length, ty.width)?);
        let lowered = self.b.int(IntOp::Shr { signed: ty.is_signed() }, a, position);
        let result = self.extend_field(lowered, length, ty.is_signed());
        self.write(d, result)
    }

    pub fn bfi(&mut self, inst: &mut Instruction<'a>) -> Result<()> {
        let ty = inst.word_type()?;
        let [d, field, into, position, length] = inst.operands()?;
        let (field, into) = (self.read(field, ty)?, self.read(into, ty)?);
        let (position, length) = (self.field_bound(position, ty.width)?, self.field_bound(length, ty.width)?);
        let mask = self.b.low_bits(length);
        let (mask, field) = (self.b.shl(mask, position), self.b.shl(field, position));
        let result = self.blend(mask, field, into);
        self.write(d, result)
    }

    pub fn bmsk_or_szext(&mut self, inst: &mut Instruction<'a>) -> Result<()> {
        let (clamps, ty) = (clamp_mode(inst)?, inst.word_type()?);
        let [d, a, length] = inst.operands()?;
        let length = self.bit_count(length, clamps)?;
        let result = if inst.mnemonic == "bmsk" {
            let (position, mask) = (self.bit_count(a, clamps)?, self.b.low_bits(length));
            self.b.shl(mask, position)
        } else {
            let a = self.read_bits(a, Width::B32)?;
            self.extend_field(a, length, ty.is_signed())
        };
        self.write(d, result)
    }

    pub fn lop3(&mut self, inst: &mut Instruction<'a>) -> Result<()> {
        inst.require("b32")?;
        let combine = inst.choose(&[("or", IntOp::Or), ("and", IntOp::And)]);
        let ([d, sources @ .., table], other) = inst.operands_and_optional::<5>()?;
        let [a, b, c] = self.read_words(sources)?;
        let table = self.read_bits(table, Width::B32)?.value.constant();
        let table = table.ok_or_else(|| self.invalid("the truth table must be a constant"))?;
        let result = self.truth_table(table, &[a, b, c]);
        match (combine, other) {
            (None, None) => self.write(d, result),
            (Some(op), Some(other)) => {
                let (other, is_nonzero) = (self.read_bits(other, Width::Pred)?, self.b.is_nonzero(result));
                self.write_pair(d, result, |this| this.b.int(op, is_nonzero, other))
            }
            _ => Err(inst.wrong_operand_count()),
        }
    }

    pub fn prmt(&mut self, inst: &mut Instruction<'a>) -> Result<()> {
        inst.require("b32")?;
        let [d, sources @ ..] = inst.operands::<4>()?;
        let [low, high, mut selectors] = self.read_words(sources)?;
        if let Some(choices) = inst.choose(PERMUTE_MODES) {
            let choice = self.b.and(selectors, 3);
            let first_bit = self.b.place(choice, 4, Width::B64);
            let chosen = self.b.shr(Term::constant(choices, Width::B64), first_bit);
            selectors = self.b.resize(chosen, Width::B32, false);
        }
        let mut result = Term::constant(0, Width::B32);
        for position in 0..4 {
            let selector = self.b.shr(selectors, 4 * position);
            let mut has_bit = |bit| {
                let bit = self.b.and(selector, bit);
                self.b.is_nonzero(bit)
            };
            let (is_high, spreads_sign) = (has_bit(4u64), has_bit(8));
            let word = self.b.select(is_high, high, low);
            let byte_index = self.b.and(selector, 3);
            let first_bit = self.b.shl(byte_index, 3);
            let mut byte = self.b.shr(word, first_bit);
            if spreads_sign.value.constant() != Some(0) {
                let raised = self.b.shl(byte, 24);
                let sign = self.b.int(IntOp::Shr { signed: true }, raised, 31);
                byte = self.b.select(spreads_sign, sign, byte);
            }
            let byte = self.b.and(byte, 0xff);
            let placed = self.b.shl(byte, 8 * position);
            result = self.b.or(result, placed);
        }
        self.write(d, result)
    }

    /// The bits of `a` where `mask` is set, and those of `b` elsewhere.
    pub fn blend(&mut self, mask: Term, a: Term, b: Term) -> Term {
        let difference = self.b.xor(a, b);
        let chosen = self.b.and(mask, difference);
        self.b.xor(b, chosen)
    }

    /// The first input picks a half of the table, and the others pick within that.
    fn truth_table(&mut self, table: u64, inputs: &[Term]) -> Term {
        let [first, rest @ ..] = inputs else { return Term::constant((table & 1).wrapping_neg(), Width::B32) };
        let (if_set, if_clear) = (self.truth_table(table >> (1 << rest.len()), rest), self.truth_table(table, rest));
        self.blend(*first, if_set, if_clear)
    }

    /// Extends the lowest `length` bits of `a` to a whole word.
    fn extend_field(&mut self, a: Term, length: Term, signed: bool) -> Term {
        if !signed {
            let mask = self.b.low_bits(length);
            return self.b.and(a, mask);
        }
        let bits = Term::constant(a.width.bits().into(), a.width);
        let length = self.b.min_unsigned(length, bits);
        let unused = self.b.sub(bits, length);
        let raised = self.b.shl(a, unused);
        self.b.int(IntOp::Shr { signed }, raised, unused)
    }

    /// A position or a length. The manual takes the lowest byte, but a GPU does so only for a 32-bit field.
    fn field_bound(&mut self, operand: &'a Operand, width: Width) -> Result<Term> {
        let word = self.read_bits(operand, Width::B32)?;
        Ok(if width == Width::B32 { self.b.and(word, 0xff) } else { self.b.resize(word, width, false) })
    }

    fn bit_count(&mut self, operand: &'a Operand, clamps: bool) -> Result<Term> {
        let count = self.read_bits(operand, Width::B32)?;
        Ok(if clamps { self.b.min_unsigned(count, 32) } else { self.b.and(count, 31) })
    }

    pub fn read_words(&mut self, [a, b, c]: &'a [Operand; 3]) -> Result<[Term; 3]> {
        Ok([self.read_bits(a, Width::B32)?, self.read_bits(b, Width::B32)?, self.read_bits(c, Width::B32)?])
    }
}

fn clamp_mode(inst: &mut Instruction<'_>) -> Result<bool> {
    inst.require_one(&[("clamp", true), ("wrap", false)])
}

//! PTX ISA, "Integer Arithmetic Instructions" and "Extended-Precision Integer Arithmetic Instructions".

use ptxkit_ir::{IntOp, Reg, Width};

use crate::Result;
use crate::builder::Term;
use crate::function::Lowerer;
use crate::instruction::{Instruction, ScalarType};

#[derive(Clone, Copy, PartialEq)]
enum ProductPart {
    Low,
    High,
    Whole,
}

impl<'a> Lowerer<'a, '_> {
    pub fn binary(&mut self, inst: &mut Instruction<'a>, op: fn(bool) -> IntOp) -> Result<()> {
        let ty = inst.int_type()?;
        let op = op(ty.is_signed());
        if ty.width == Width::Pred && !matches!(op, IntOp::And | IntOp::Or | IntOp::Xor) {
            return Err(inst.unsupported());
        }
        let [d, a, b] = inst.operands()?;
        let (a, b) = (self.read(a, ty)?, self.read(b, ty)?);
        let mut result = self.b.int(op, a, b);
        if matches!(op, IntOp::Min { signed: true } | IntOp::Max { signed: true }) && inst.take("relu") {
            result = self.b.int(IntOp::Max { signed: true }, result, 0);
        }
        self.write(d, result)
    }

    pub fn unary(&mut self, inst: &mut Instruction<'a>) -> Result<()> {
        let ty = inst.int_type()?;
        let [d, a] = inst.operands()?;
        let a = self.read(a, ty)?;
        let result = match inst.mnemonic {
            "not" => self.b.not(a),
            "cnot" => {
                let is_zero = self.b.equal(a, 0);
                self.b.resize(is_zero, ty.width, false)
            }
            "neg" => self.b.sub(Term::constant(0, ty.width), a),
            _ => {
                let negated = self.b.sub(Term::constant(0, ty.width), a);
                self.b.int(IntOp::Max { signed: true }, a, negated)
            }
        };
        self.write(d, result)
    }

    pub fn add_or_sub(&mut self, inst: &mut Instruction<'a>, op: IntOp) -> Result<()> {
        let ty = inst.int_type()?;
        let [d, a, b] = inst.operands()?;
        let (a, b) = (self.read(a, ty)?, self.read(b, ty)?);
        let result = self.accumulate(inst, op, a, b);
        self.write(d, result)
    }

    /// `mul`, `mad`, and their 24-bit and carrying forms.
    pub fn multiply(&mut self, inst: &mut Instruction<'a>) -> Result<()> {
        let part =
            inst.require_one(&[("lo", ProductPart::Low), ("hi", ProductPart::High), ("wide", ProductPart::Whole)])?;
        let ty = inst.int_type()?;
        let ([d, a, b], addend) = inst.operands_and_optional()?;
        if addend.is_some() != inst.mnemonic.starts_with("mad") {
            return Err(inst.wrong_operand_count());
        }
        let (a, b, signed) = (self.read(a, ty)?, self.read(b, ty)?, ty.is_signed());
        let mut result = match (part, ty.width) {
            (ProductPart::Low | ProductPart::High, Width::B32) if inst.mnemonic.ends_with("24") => {
                let (a, b) = (self.low_24_bits(a, signed), self.low_24_bits(b, signed));
                let product = self.wide_product(a, b, signed);
                self.b.extract(product, if part == ProductPart::High { 16 } else { 0 }, Width::B32)
            }
            _ if inst.mnemonic.ends_with("24") => return Err(inst.unsupported()),
            (ProductPart::Low, _) => self.b.mul(a, b),
            (ProductPart::High, _) => self.b.int(IntOp::MulHigh { signed }, a, b),
            (ProductPart::Whole, Width::B16 | Width::B32) => self.wide_product(a, b, signed),
            (ProductPart::Whole, _) => return Err(inst.unsupported()),
        };
        if let Some(addend) = addend {
            let addend = self.read_bits(addend, result.width)?;
            result = self.accumulate(inst, IntOp::Add, result, addend);
        }
        self.write(d, result)
    }

    pub fn sad(&mut self, inst: &mut Instruction<'a>) -> Result<()> {
        let ty = inst.int_type()?;
        let [d, a, b, c] = inst.operands()?;
        let (a, b, c, signed) = (self.read(a, ty)?, self.read(b, ty)?, self.read(c, ty)?, ty.is_signed());
        let (larger, smaller) = (self.b.int(IntOp::Max { signed }, a, b), self.b.int(IntOp::Min { signed }, a, b));
        let distance = self.b.sub(larger, smaller);
        let result = self.b.add(distance, c);
        self.write(d, result)
    }

    pub fn dot_product(&mut self, inst: &mut Instruction<'a>) -> Result<()> {
        let (a_width, first_byte) = match inst.mnemonic {
            "dp4a" => (Width::B8, 0),
            _ => (Width::B16, inst.require_one(&[("lo", 0), ("hi", 2)])?),
        };
        let (a_type, b_type) = (inst.int_type()?, inst.int_type()?);
        let [d, a, b, c] = inst.operands()?;
        let (a, b) = (self.read_bits(a, Width::B32)?, self.read_bits(b, Width::B32)?);
        let mut sum = self.read_bits(c, Width::B32)?;
        for index in 0..32 / a_width.bits() {
            let mut element = |word, index: u32, width: Width, ty: ScalarType| {
                let bits = self.b.extract(word, index * width.bits(), width);
                self.b.resize(bits, Width::B32, ty.is_signed())
            };
            let (x, y) = (element(a, index, a_width, a_type), element(b, first_byte + index, Width::B8, b_type));
            let product = self.b.mul(x, y);
            sum = self.b.add(sum, product);
        }
        self.write(d, sum)
    }

    /// Adds or subtracts, with whatever the instruction says about saturation and the carry flag.
    ///
    /// A GPU subtracts by adding the complement, so to a subtraction the flag means "no borrow". The manual has it the
    /// other way round, which gives the same results until a chain mixes additions and subtractions.
    fn accumulate(&mut self, inst: &mut Instruction<'a>, op: IntOp, a: Term, b: Term) -> Term {
        if a.width == Width::B32 && inst.take("sat") {
            let (a, b) = (self.b.resize(a, Width::B64, true), self.b.resize(b, Width::B64, true));
            let exact = self.b.int(op, a, b);
            let clamped = self.b.clamp(exact, i32::MIN.into(), i32::MAX.into());
            return self.b.resize(clamped, Width::B32, false);
        }
        let sets_carry = inst.take("cc");
        let mut carry_out = Term::constant(0, Width::Pred);
        let mut step = |this: &mut Self, a: Term, b: Term| {
            let result = this.b.int(op, a, b);
            if sets_carry {
                let wrapped = if op == IntOp::Add { this.b.less(false, result, a) } else { this.b.less(false, a, b) };
                carry_out = this.b.or(carry_out, wrapped);
            }
            result
        };
        let borrow_or_flag = |this: &mut Self, bit| if op == IntOp::Sub { this.b.not(bit) } else { bit };
        let mut result = step(self, a, b);
        if inst.mnemonic.ends_with('c') {
            let flag = self.carry_flag();
            let carry_in = borrow_or_flag(self, self.b.term(flag));
            let carry_in = self.b.resize(carry_in, a.width, false);
            result = step(self, result, carry_in);
        }
        if sets_carry {
            let (flag, carry_out) = (self.carry_flag(), borrow_or_flag(self, carry_out));
            self.b.assign(flag, carry_out);
        }
        result
    }

    fn carry_flag(&mut self) -> Reg {
        *self.carry.get_or_insert_with(|| self.b.register(Width::Pred))
    }

    fn wide_product(&mut self, a: Term, b: Term, signed: bool) -> Term {
        let wide = Width::holding(2 * a.width.bytes());
        let (a, b) = (self.b.resize(a, wide, signed), self.b.resize(b, wide, signed));
        self.b.mul(a, b)
    }

    fn low_24_bits(&mut self, a: Term, signed: bool) -> Term {
        let raised = self.b.shl(a, 8);
        self.b.int(IntOp::Shr { signed }, raised, 8)
    }
}

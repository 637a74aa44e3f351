//! Takes an instruction's opcode apart.
//!
//! Each modifier has to be taken by the code that lowers the instruction. One that is left over is an error, so none
//! is ever ignored by accident.

use ptxkit_ir::{Format, Width};
use ptxkit_ptx::ast::{self, Literal, Operand};
use smallvec::SmallVec;

use crate::{Error, Result};

#[derive(Clone)]
pub struct Instruction<'a> {
    source: &'a ast::Instruction,
    pub mnemonic: &'a str,
    modifiers: SmallVec<[&'a str; 8]>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ScalarType {
    pub class: Class,
    pub width: Width,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    /// Untyped bits, and predicates.
    Bits,
    Unsigned,
    Signed,
    Float(Format),
}

impl<'a> Instruction<'a> {
    pub fn new(source: &'a ast::Instruction) -> Self {
        let mut parts = source.opcode.split('.');
        Self { source, mnemonic: parts.next().unwrap_or_default(), modifiers: parts.collect() }
    }

    /// Whether every modifier has been taken.
    pub fn is_decoded(&self) -> bool {
        self.modifiers.is_empty()
    }

    pub fn unsupported(&self) -> Error {
        Error::unsupported(format_args!("`{}`", self.source.opcode), self.source.span)
    }

    /// Takes the first modifier to which `decode` gives a meaning.
    pub fn take_with<T>(&mut self, decode: impl Fn(&str) -> Option<T>) -> Option<T> {
        let (index, meaning) =
            self.modifiers.iter().enumerate().find_map(|(index, name)| Some((index, decode(name)?)))?;
        self.modifiers.remove(index);
        Some(meaning)
    }

    /// Whether the opcode has this modifier, taken or not.
    pub fn has(&self, modifier: &str) -> bool {
        self.source.opcode.split('.').skip(1).any(|own| own == modifier)
    }

    pub fn take(&mut self, modifier: &str) -> bool {
        self.choose(&[(modifier, ())]).is_some()
    }

    pub fn require(&mut self, modifier: &str) -> Result<()> {
        self.require_one(&[(modifier, ())])
    }

    pub fn choose<T: Copy>(&mut self, choices: &[(&str, T)]) -> Option<T> {
        self.take_with(|modifier| choices.iter().find(|(name, _)| *name == modifier).map(|&(_, meaning)| meaning))
    }

    pub fn require_one<T: Copy>(&mut self, choices: &[(&str, T)]) -> Result<T> {
        self.choose(choices).ok_or_else(|| self.unsupported())
    }

    /// Takes every modifier that makes no difference on this device.
    pub fn discard(&mut self, is_irrelevant: impl Fn(&str) -> bool) {
        self.modifiers.retain(|modifier| !is_irrelevant(modifier));
    }

    /// Lowers an instruction whose effect no program can see.
    pub fn ignore(&mut self) -> Result<()> {
        self.modifiers.clear();
        Ok(())
    }

    /// What the mnemonic stands for, in a row that has several.
    pub fn by_mnemonic<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T> {
        let found = choices.iter().find(|(mnemonic, _)| *mnemonic == self.mnemonic);
        found.map(|&(_, meaning)| meaning).ok_or_else(|| self.unsupported())
    }

    /// Takes the first type.
    pub fn ty(&mut self) -> Result<ScalarType> {
        self.take_with(ScalarType::named).ok_or_else(|| self.unsupported())
    }

    pub fn int_type(&mut self) -> Result<ScalarType> {
        Some(self.ty()?).filter(|ty| ty.format().is_none()).ok_or_else(|| self.unsupported())
    }

    /// Takes an integer type of 32 or 64 bits.
    pub fn word_type(&mut self) -> Result<ScalarType> {
        Some(self.int_type()?).filter(|ty| ty.width >= Width::B32).ok_or_else(|| self.unsupported())
    }

    pub fn format(&mut self) -> Result<Format> {
        self.ty()?.format().ok_or_else(|| self.unsupported())
    }

    pub fn all_operands(&self) -> &'a [Operand] {
        &self.source.operands
    }

    pub fn operands<const N: usize>(&self) -> Result<&'a [Operand; N]> {
        self.all_operands().try_into().map_err(|_| self.wrong_operand_count())
    }

    /// The first `N` operands, and one more that may follow.
    pub fn operands_and_optional<const N: usize>(&self) -> Result<(&'a [Operand; N], Option<&'a Operand>)> {
        match self.all_operands().split_first_chunk() {
            Some((required, optional @ ([] | [_]))) => Ok((required, optional.first())),
            _ => Err(self.wrong_operand_count()),
        }
    }

    pub fn wrong_operand_count(&self) -> Error {
        let ast::Instruction { opcode, operands, span, .. } = self.source;
        Error::invalid(format!("`{opcode}` does not take {} operands", operands.len()), *span)
    }
}

impl ScalarType {
    pub fn named(name: &str) -> Option<Self> {
        Self::of(ast::Type::from_name(name)?)
    }

    pub fn of(ty: ast::Type) -> Option<Self> {
        use ast::Type::*;
        let class = match ty {
            Pred => return Some(Self::bits(Width::Pred)),
            B8 | B16 | B32 | B64 => Class::Bits,
            U8 | U16 | U32 | U64 => Class::Unsigned,
            S8 | S16 | S32 | S64 => Class::Signed,
            F32 => Class::Float(Format::F32),
            F64 => Class::Float(Format::F64),
            _ => return None,
        };
        Some(Self { class, width: Width::holding(ty.size()?) })
    }

    pub fn bits(width: Width) -> Self {
        Self { class: Class::Bits, width }
    }

    pub fn signed(width: Width) -> Self {
        Self { class: Class::Signed, width }
    }

    pub fn float(format: Format) -> Self {
        Self { class: Class::Float(format), width: format.width() }
    }

    pub fn is_signed(self) -> bool {
        self.class == Class::Signed
    }

    pub fn format(self) -> Option<Format> {
        match self.class {
            Class::Float(format) => Some(format),
            _ => None,
        }
    }

    /// What a constant becomes where this type is expected. PTX ISA, "Constants".
    pub fn bits_of(self, literal: Literal) -> Option<u64> {
        match (literal, self.format(), self.width) {
            (Literal::Integer(bits), _, Width::Pred) => Some((bits != 0).into()),
            (Literal::Integer(bits), None, width) => Some(bits & width.mask()),
            (Literal::Integer(bits), Some(format), _) => Some(format.bits_of(bits as i64 as f64)),
            (Literal::F32(bits), _, Width::B32) => Some(bits.into()),
            (Literal::F64(bits), _, Width::B64) => Some(bits),
            (Literal::F32(bits), Some(format), _) => Some(format.bits_of(f32::from_bits(bits).into())),
            (Literal::F64(bits), _, Width::B32) => Some(Format::F32.bits_of(f64::from_bits(bits))),
            _ => None,
        }
    }
}

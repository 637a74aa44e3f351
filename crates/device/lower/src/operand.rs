//! Reads and writes operands. PTX ISA, "Instruction Operands".

use ptxkit_ir::{Reg, Space, Special, Width};
use ptxkit_ptx::ast::{self, Operand};
use smallvec::SmallVec;

use crate::Result;
use crate::builder::Term;
use crate::function::Lowerer;
use crate::instruction::ScalarType;
use crate::scope::Binding;
use crate::symbols::Symbol;

/// Where a variable or function is.
pub struct Location {
    /// Within `space`, and 64 bits wide.
    pub address: Term,
    pub space: Space,
}

impl<'a> Lowerer<'a, '_> {
    pub fn read(&mut self, operand: &'a Operand, ty: ScalarType) -> Result<Term> {
        match operand {
            Operand::Name(name) => self.read_name(name, ty.width),
            Operand::Literal(literal) => match ty.bits_of(*literal) {
                Some(bits) => Ok(Term::constant(bits, ty.width)),
                None => Err(self.invalid("the constant does not fit the instruction's type")),
            },
            Operand::Not(name) if ty.width == Width::Pred => {
                let predicate = self.read_name(name, Width::Pred)?;
                Ok(self.b.not(predicate))
            }
            Operand::Offset(name, offset) => {
                let base = self.read_name(name, ty.width)?;
                Ok(self.b.add(base, *offset as u64))
            }
            Operand::Element(name, index) if index.base.is_none() && index.offset == 0 => {
                self.read_name(name, ty.width)
            }
            Operand::Element(..) => Err(self.unsupported("array elements as operands")),
            _ => Err(self.invalid("expected a register or a constant")),
        }
    }

    pub fn read_bits(&mut self, operand: &'a Operand, width: Width) -> Result<Term> {
        self.read(operand, ScalarType::bits(width))
    }

    /// For `ld`, `st` and `cvt`, whose registers may be wider than their type.
    pub fn read_narrowing(&mut self, operand: &'a Operand, ty: ScalarType) -> Result<Term> {
        match self.operand_register(operand)? {
            Some(reg) if self.b.term(reg).width > ty.width => Ok(self.b.resize(self.b.term(reg), ty.width, false)),
            _ => self.read(operand, ty),
        }
    }

    pub fn read_name(&mut self, name: &'a str, width: Width) -> Result<Term> {
        if let Some(reg) = self.register(name)? {
            return self.check_width(name, reg, width).map(|()| self.b.term(reg));
        }
        if let Some(special) = self.special_register(name)? {
            return Ok(self.b.resize(special, width, false));
        }
        match self.locate(name)? {
            Location { space: Space::Global, .. } if width < Width::B64 => {
                Err(self.unsupported(format_args!("a {}-bit address of `{name}`", width.bits())))
            }
            Location { address, .. } => Ok(self.b.resize(address, width, false)),
        }
    }

    pub fn write(&mut self, operand: &'a Operand, term: Term) -> Result<()> {
        if *operand == Operand::Sink {
            return Ok(());
        }
        self.write_name(self.name(operand)?, term)
    }

    pub fn write_name(&mut self, name: &'a str, term: Term) -> Result<()> {
        let reg = self.register(name)?.ok_or_else(|| self.invalid(format!("`{name}` is not a declared register")))?;
        self.check_width(name, reg, term.width)?;
        self.b.assign(reg, term);
        Ok(())
    }

    /// The counterpart of [`Self::read_narrowing`].
    pub fn write_widening(&mut self, operand: &'a Operand, term: Term, signed: bool) -> Result<()> {
        let width = self.operand_register(operand)?.map_or(term.width, |reg| self.b.term(reg).width.max(term.width));
        let widened = self.b.resize(term, width, signed);
        self.write(operand, widened)
    }

    /// Writes `d` or `d|p`. The second result is computed only if there is a place for it.
    pub fn write_pair(
        &mut self,
        operand: &'a Operand,
        first: Term,
        second: impl FnOnce(&mut Self) -> Term,
    ) -> Result<()> {
        let Operand::Pair(pair) = operand else { return self.write(operand, first) };
        let second = second(self);
        let second = self.b.copy(second);
        self.write(&pair.0, first)?;
        self.write(&pair.1, second)
    }

    /// Reads `{a, b}` or a vector register, or a scalar if `count` is one.
    pub fn read_vector(&mut self, operand: &'a Operand, count: usize, ty: ScalarType) -> Result<SmallVec<[Term; 4]>> {
        if let (Operand::Name(name), 4) = (operand, count)
            && matches!(name.as_str(), "%tid" | "%ntid" | "%ctaid" | "%nctaid")
        {
            let mut parts = SmallVec::new();
            for axis in ["x", "y", "z", "w"] {
                let part = self.special_register(&format!("{name}.{axis}"))?;
                parts.extend(part.map(|part| self.b.resize(part, ty.width, false)));
            }
            return Ok(parts);
        }
        match self.vector_register(operand, count, ty.width)? {
            Some(registers) => Ok(registers.iter().map(|&reg| self.b.term(reg)).collect()),
            None => self.elements(operand, count)?.iter().map(|element| self.read_narrowing(element, ty)).collect(),
        }
    }

    pub fn write_vector(&mut self, operand: &'a Operand, terms: &[Term], ty: ScalarType) -> Result<()> {
        if let Some(registers) = self.vector_register(operand, terms.len(), ty.width)? {
            registers.iter().zip(terms).for_each(|(&reg, &term)| self.b.assign(reg, term));
            return Ok(());
        }
        let elements = self.elements(operand, terms.len())?;
        elements.iter().zip(terms).try_for_each(|(element, &term)| self.write_widening(element, term, ty.is_signed()))
    }

    /// The elements of a vector operand, or `None` for a scalar.
    pub fn vector_length(&mut self, operand: &'a Operand) -> Result<Option<usize>> {
        Ok(match operand {
            Operand::Vector(elements) => Some(elements.len()),
            Operand::Name(name) => match self.find(name)? {
                Some(Binding::Registers(registers, _)) if registers.len() > 1 => Some(registers.len()),
                _ => None,
            },
            _ => None,
        })
    }

    pub fn operand_register(&mut self, operand: &'a Operand) -> Result<Option<Reg>> {
        match operand {
            Operand::Name(name) => self.register(name),
            _ => Ok(None),
        }
    }

    /// A scalar register, or one element of a vector register.
    pub fn register(&mut self, name: &'a str) -> Result<Option<Reg>> {
        let (base, selector) = name.split_once('.').unwrap_or((name, ""));
        let Some(Binding::Registers(registers, _)) = self.find(base)? else { return Ok(None) };
        let element = match selector {
            "" if registers.len() == 1 => Some(0),
            "x" | "r" => Some(0),
            "y" | "g" => Some(1),
            "z" | "b" => Some(2),
            "w" | "a" => Some(3),
            _ => None,
        };
        match element.and_then(|index| registers.get(index)) {
            Some(&reg) => Ok(Some(reg)),
            None => Err(self.invalid(format!("`{name}` is not a single register"))),
        }
    }

    pub fn locate(&mut self, name: &'a str) -> Result<Location> {
        let constant = |address: u64, space| Ok(Location { address: Term::constant(address, Width::B64), space });
        let symbol = match self.find(name)? {
            Some(Binding::KernelParameter { offset }) => return constant(offset.into(), Space::Param),
            Some(Binding::Local { offset }) => return Ok(self.in_frame(offset)),
            Some(Binding::OpenParameter { address }) => {
                return Ok(Location { address: self.b.term(address), space: Space::Local });
            }
            Some(Binding::Cells(cells)) => return self.spill_parameter(&cells).map(|offset| self.in_frame(offset)),
            Some(Binding::Shared(variable)) => Symbol::Shared(variable),
            Some(Binding::Variable(id)) => Symbol::Variable(id),
            Some(_) => return Err(self.invalid(format!("`{name}` has no address"))),
            None => self.program.symbols.resolve(name, self.span)?,
        };
        match symbol {
            Symbol::Variable(id) => {
                Ok(Location { address: self.b.special(Special::Address(id)), space: Space::Global })
            }
            Symbol::Function(item, function) => constant(self.program.take_address(item, function), Space::Global),
            Symbol::Shared(variable) => match self.program.shared_address(variable)? {
                Some(address) => constant(address.into(), Space::Shared),
                None => Ok(Location { address: self.b.special(Special::DynamicSharedAddress), space: Space::Shared }),
            },
        }
    }

    pub fn in_frame(&mut self, offset: u32) -> Location {
        let frame = self.b.special(Special::FrameAddress);
        Location { address: self.b.add(frame, u64::from(offset)), space: Space::Local }
    }

    pub fn address(&self, operand: &'a Operand) -> Result<&'a ast::Address> {
        match operand {
            Operand::Address(address) | Operand::UnifiedAddress(address) => Ok(address),
            Operand::Element(..) => Err(self.unsupported("array elements as operands")),
            _ => Err(self.invalid("expected an address in brackets")),
        }
    }

    fn elements(&self, operand: &'a Operand, count: usize) -> Result<&'a [Operand]> {
        let elements = match operand {
            Operand::Vector(elements) => elements,
            scalar => std::slice::from_ref(scalar),
        };
        if elements.len() == count { Ok(elements) } else { Err(self.invalid(format!("expected {count} elements"))) }
    }

    fn vector_register(
        &mut self,
        operand: &'a Operand,
        count: usize,
        width: Width,
    ) -> Result<Option<SmallVec<[Reg; 1]>>> {
        let Operand::Name(name) = operand else { return Ok(None) };
        match self.find(name)? {
            Some(Binding::Registers(registers, _)) if count > 1 && registers.len() == count => {
                self.check_width(name, registers[0], width).map(|()| Some(registers))
            }
            _ => Ok(None),
        }
    }

    fn check_width(&self, name: &str, reg: Reg, width: Width) -> Result<()> {
        let describe = |width: Width| match width {
            Width::Pred => "a predicate".to_owned(),
            _ => format!("{} bits wide", width.bits()),
        };
        match self.b.term(reg).width {
            actual if actual == width => Ok(()),
            actual => Err(self.invalid(format!("`{name}` is {}, and should be {}", describe(actual), describe(width)))),
        }
    }
}

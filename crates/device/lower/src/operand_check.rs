//! Holds an instruction's operands to what its row lists. PTX ISA, "Type Checking Rules", as ptxas applies them.

use ptxkit_ptx::ast::{Address, Item, Literal, Operand, StateSpace, Type};

use crate::function::Lowerer;
use crate::scope::Binding;
use crate::signature::{Expected, Kind, OperandType, PREDICATE, Shape};
use crate::special::register_bits;
use crate::{Error, Result};

/// What a name in an operand stands for.
#[derive(Clone, Copy, PartialEq)]
enum Named {
    Register(OperandType),
    /// A register of this many elements.
    Vector(OperandType, u32),
    /// With the fewest and the most bits at which it can be read.
    Special(u32, u32),
    Variable(StateSpace),
    Function,
}

const LAYER: OperandType = OperandType { kind: Kind::Integer, bits: 32 };

impl<'a> Lowerer<'a, '_> {
    pub fn check_operands(&mut self, opcode: &str, operands: &'a [Operand], expected: &[Expected]) -> Result<()> {
        for (number, (operand, expected)) in (1..).zip(operands.iter().zip(expected)) {
            if !self.is_fitting_register(operand, expected) && !self.fits(operand, expected)? {
                return Err(self.invalid(format!("`{opcode}` cannot take `{operand}` as operand {number}")));
            }
        }
        Ok(())
    }

    /// A short cut for the commonest operand.
    fn is_fitting_register(&self, operand: &Operand, expected: &Expected) -> bool {
        let Operand::Name(name) = operand else { return false };
        matches!(expected.shape, Shape::Scalar | Shape::Vector)
            && !(expected.needs_pair || expected.needs_vector)
            && matches!(self.scopes.used_registers(name), Some((ty, 1)) if expected.takes_register(OperandType::of(ty)))
    }

    /// ptxas takes some operands, in some places, to which the manual gives no meaning. An instruction that failed and
    /// has such an operand may be valid, so this makes its error that of an unsupported feature.
    pub fn excuse(&mut self, error: Error, operands: &'a [Operand], expected: &[Expected]) -> Error {
        let oddity = operands.iter().zip(expected).find_map(|(operand, expected)| self.oddity(operand, expected));
        match (error, oddity) {
            (Error::Invalid(cause), Some(oddity)) => self.unsupported(format_args!("{oddity}: {}", cause.message)),
            (error, _) => error,
        }
    }

    fn oddity(&mut self, operand: &'a Operand, expected: &Expected) -> Option<&'static str> {
        let Expected { shape, ty, .. } = *expected;
        if matches!(shape, Shape::Other(_)) {
            return None;
        }
        if expected.is_loosely_checked && (shape == Shape::Vector || !self.fits(operand, expected).ok()?) {
            return Some("these operands");
        }
        match operand {
            Operand::Not(_) if ty.kind == Kind::Alternate => Some("a predicate as a number"),
            Operand::Name(name) => match self.named(name).ok()?? {
                Named::Register(PREDICATE) if ty.kind == Kind::Alternate => Some("a predicate as a number"),
                Named::Register(OperandType { kind: Kind::Halves, .. })
                    if matches!(ty.kind, Kind::Integer | Kind::Predicate)
                        || expected.is_fragment && ty.kind == Kind::Bits =>
                {
                    Some("an `.f16x2` register for another type")
                }
                Named::Register(OperandType { bits: 128, .. }) if expected.may_be_wider && ty.bits < 128 => {
                    Some("a `.b128` register for a narrower type")
                }
                Named::Register(PREDICATE) if shape == Shape::Vector => Some("a vector of predicates"),
                Named::Variable(_) if ty.bits == 128 => Some("an address of 128 bits"),
                Named::Function if !expected.may_be_symbol => Some("the name of a function as this operand"),
                _ => None,
            },
            Operand::Offset(name, _) => match self.named(name).ok()?? {
                Named::Register(_) => Some("an offset from this register"),
                _ => None,
            },
            Operand::Vector(_) if shape == Shape::Scalar => {
                (ty.kind == Kind::Alternate).then_some("a vector as a number")
            }
            Operand::Literal(_) if ty.bits == 128 => Some("a constant of 128 bits"),
            Operand::Vector(elements) | Operand::Coordinates(elements) => {
                elements.iter().find_map(|element| self.oddity(element, expected))
            }
            Operand::Pair(pair) => self.oddity(&pair.0, expected),
            Operand::Address(Address { base: Some(base), .. }) => match self.named(base).ok()?? {
                Named::Register(OperandType { bits: 8 | 16, .. }) => Some("an address of under 32 bits"),
                Named::Variable(StateSpace::Local) if expected.spaces == "global|shared" => {
                    Some("atomics on a local variable")
                }
                _ => None,
            },
            _ => None,
        }
    }

    fn fits(&mut self, operand: &'a Operand, expected: &Expected) -> Result<bool> {
        Ok(match (expected.shape, operand) {
            (Shape::Other(_), _) => true,
            (Shape::Address, Operand::Address(address) | Operand::UnifiedAddress(address)) => {
                match address.base.as_deref().map(|base| self.named(base)).transpose()? {
                    Some(Some(Named::Register(ty))) => matches!(ty.kind, Kind::Bits | Kind::Integer),
                    Some(Some(Named::Variable(space))) => expected.takes_variable_in(space),
                    Some(_) => false,
                    None => expected.spaces == "local",
                }
            }
            (Shape::Coordinates { has_layer }, Operand::Coordinates(parts)) => {
                let vector = Expected { shape: Shape::Vector, ..*expected };
                match (&parts[parts.len() - 1], has_layer) {
                    (Operand::Vector(all), true) if all.len() > 1 => {
                        let layer = Expected { ty: LAYER, ..vector };
                        let words = Expected { ty: OperandType { kind: Kind::Bits, ..LAYER }, ..vector };
                        self.elements_fit(all, &vector)?
                            || self.elements_fit(&all[..1], &layer)?
                                && (self.elements_fit(&all[1..], &words)? || self.elements_fit(&all[1..], &vector)?)
                    }
                    (coordinates, _) => self.fits(coordinates, &vector)?,
                }
            }
            (Shape::Address | Shape::Coordinates { .. }, _) => false,
            (_, Operand::Literal(constant)) => {
                !(expected.needs_register || expected.needs_vector) && expected.takes_constant(*constant)
            }
            (Shape::Constant, _) => false,
            (_, Operand::Pair(pair)) => {
                let first = Expected { may_be_pair: false, needs_pair: false, ..*expected };
                let second = Expected { shape: Shape::Scalar, ty: PREDICATE, may_be_sink: true, ..first };
                expected.may_be_pair && self.fits(&pair.0, &first)? && self.fits(&pair.1, &second)?
            }
            _ if expected.needs_pair => false,
            (Shape::Vector, Operand::Vector(elements)) => self.elements_fit(elements, expected)?,
            (_, Operand::Sink) => expected.may_be_sink,
            (_, Operand::Not(_)) if expected.ty != PREDICATE && !expected.may_be_predicate => false,
            (_, Operand::Negated(_)) if !expected.may_select => false,
            (_, Operand::Name(name) | Operand::Not(name) | Operand::Negated(name)) => self.name_fits(name, expected)?,
            (_, Operand::Offset(..) | Operand::Element(..)) => expected.ty.can_be_integer(),
            _ => false,
        })
    }

    fn name_fits(&mut self, name: &'a str, expected: &Expected) -> Result<bool> {
        let ty = expected.ty;
        Ok(match self.named(name)? {
            Some(Named::Register(register)) => !expected.needs_vector && expected.takes_register(register),
            Some(Named::Vector(element, count)) if expected.may_be_parts => element.bits * count == ty.bits,
            Some(Named::Vector(element, _)) => {
                let fits = expected.takes_register(element) || expected.takes_integers_as_floats(element);
                expected.shape == Shape::Vector && fits
            }
            Some(Named::Special(fewest, most)) => {
                let is_wide_enough = ty.bits <= most && (expected.may_be_wider || ty.bits >= fewest);
                expected.may_be_special && ty.can_be_integer() && is_wide_enough
            }
            Some(Named::Variable(space)) => {
                expected.may_be_symbol && ty.can_be_integer() && expected.takes_variable_in(space)
            }
            Some(Named::Function) => expected.may_be_symbol && ty.can_be_integer(),
            None => false,
        })
    }

    /// A vector has the type that its registers share, or plain bits if they differ. Neighbours must be of one kind,
    /// unless one of them is plain bits.
    fn elements_fit(&mut self, elements: &'a [Operand], expected: &Expected) -> Result<bool> {
        let mut wanted = *expected;
        if expected.may_be_parts {
            wanted.ty.bits /= elements.len().max(1) as u32;
        }
        let (mut shared, mut previous, mut constants_fit) = (None::<OperandType>, Kind::Bits, None);
        for element in elements {
            let kind = match element {
                Operand::Sink => continue,
                Operand::Literal(constant) => {
                    *constants_fit.get_or_insert(true) &= wanted.takes_constant(*constant);
                    if matches!(constant, Literal::Integer(_)) { Kind::Integer } else { Kind::Float }
                }
                Operand::Name(name) => {
                    let ty = match self.named(name)? {
                        Some(Named::Register(ty)) => ty,
                        Some(Named::Special(_, bits)) => OperandType { kind: Kind::Bits, bits },
                        _ => return Ok(false),
                    };
                    shared = match shared {
                        Some(others) if others.bits != ty.bits => return Ok(false),
                        Some(others) if others != ty => Some(OperandType { kind: Kind::Bits, ..ty }),
                        _ => Some(ty),
                    };
                    ty.kind
                }
                _ => return Ok(false),
            };
            if kind != previous && kind != Kind::Bits && previous != Kind::Bits {
                return Ok(false);
            }
            previous = kind;
        }
        Ok(match shared {
            Some(ty) => wanted.takes_register(ty) || wanted.takes_integers_as_floats(ty),
            None => constants_fit == Some(true),
        })
    }

    /// `None` for a label and the like.
    fn named(&mut self, name: &'a str) -> Result<Option<Named>> {
        let base = name.split_once('.').map_or(name, |(base, _)| base);
        let symbols = self.program.symbols;
        Ok(Some(match self.find(base)? {
            Some(Binding::Registers(registers, ty)) if registers.len() > 1 && ty != Type::B128 && base == name => {
                Named::Vector(OperandType::of(ty), registers.len() as u32)
            }
            Some(Binding::Registers(_, ty)) => Named::Register(OperandType::of(ty)),
            Some(Binding::Cells(_) | Binding::OpenParameter { .. } | Binding::KernelParameter { .. }) => {
                Named::Variable(StateSpace::Param)
            }
            Some(Binding::Local { .. }) => Named::Variable(StateSpace::Local),
            Some(Binding::Shared(_)) => Named::Variable(StateSpace::Shared),
            Some(Binding::Variable(id)) => Named::Variable(symbols.variables()[id].declaration.space),
            Some(_) => return Ok(None),
            None => match symbols.item(base) {
                Some(Item::Variable(variable)) => Named::Variable(variable.space),
                Some(_) => Named::Function,
                None => Named::Special(*register_bits(base).start(), *register_bits(base).end()),
            },
        }))
    }
}

impl Expected {
    fn takes_register(&self, register: OperandType) -> bool {
        let wanted = self.ty;
        match (wanted.kind, register.kind) {
            (_, Kind::Predicate) if self.may_be_predicate => true,
            (Kind::Bits, Kind::Halves) if self.is_fragment => false,
            (Kind::Predicate, _) | (_, Kind::Predicate) => register == wanted,
            (Kind::Bits, _) | (_, Kind::Bits) | (Kind::Integer, Kind::Integer) => {
                register.bits == wanted.bits || self.may_be_wider && register.bits > wanted.bits
            }
            _ => register == wanted,
        }
    }

    /// Whether a vector of integer registers will do for one of floats, as it mostly does.
    fn takes_integers_as_floats(&self, registers: OperandType) -> bool {
        !self.is_fragment
            && !self.needs_exact_kind
            && self.ty.kind == Kind::Float
            && registers == OperandType { kind: Kind::Integer, ..self.ty }
    }

    fn takes_constant(&self, constant: Literal) -> bool {
        match (self.ty.kind, constant) {
            (Kind::Predicate | Kind::Bits | Kind::Integer, Literal::Integer(_)) => true,
            (Kind::Float, Literal::F32(_) | Literal::F64(_)) => self.ty.bits >= 32,
            (Kind::Bits, Literal::F32(_)) => self.ty.bits == 32,
            (Kind::Bits, Literal::F64(_)) => self.ty.bits == 64,
            _ => false,
        }
    }

    fn takes_variable_in(&self, space: StateSpace) -> bool {
        self.spaces.is_empty() || self.spaces.split('|').any(|name| name == space.name())
    }
}

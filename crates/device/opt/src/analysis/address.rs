//! The one analysis of addresses: each is a constant plus a sum of scaled registers, which may have been extended.
//!
//! Accesses with the same terms lie at known distances, so one check can serve them. A term that is the same in all
//! lanes stays a scalar, and one that was extended stays narrow.

use ptxkit_ir::{Access, Check, IntOp, Intent, Op, Operation, Reg, Space, Value, Width, window};
use smallvec::SmallVec;

use super::Definitions;

/// How many operations the analysis looks through for one address.
const MOST_STEPS: u32 = 24;

/// The sum wraps at `width`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    pub area: Area,
    pub width: Width,
    /// It counts from the start of the area.
    pub constant: u64,
    /// In the order of their registers.
    pub terms: SmallVec<[Term; 4]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Term {
    pub reg: Reg,
    /// Whether a register that is narrower than the address is extended with its sign.
    pub signed: bool,
    pub scale: u64,
}

/// Where an access is expected to fall. A generic one may yet fall elsewhere, and then its check fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Area {
    Shared,
    Local,
    Param,
    /// Any range, which has to be looked up.
    Ranges,
}

impl Area {
    /// What an access in `space` adds to a place in the area.
    pub fn window(self, space: Space) -> u64 {
        match (space, self) {
            (Space::Generic, Self::Shared) => window::SHARED,
            (Space::Generic, Self::Local) => window::LOCAL,
            (Space::Generic, Self::Param) => window::PARAM,
            _ => 0,
        }
    }
}

impl Address {
    /// `None` unless the op is an access or a check.
    pub fn of(op: &Op, definitions: &Definitions<'_>) -> Option<Self> {
        let (space, intent, base, width, offset) = match (op, op.access()) {
            (Op::Check(check), _) => {
                let Check { space, intent, base, base_width, offset, .. } = **check;
                (space, intent, base, base_width, offset)
            }
            (_, Some(&Access { space, base, base_width, offset, .. })) => {
                (space, op.intent()?, base, base_width, offset)
            }
            _ => return None,
        };
        let mut address = Self::of_value(base, width, definitions);
        address.constant = address.constant.wrapping_add_signed(offset);
        let generic = (space == Space::Generic && width == Width::B64).then_some(window::nearest(address.constant));
        address.area = match (space, generic) {
            (Space::Shared, _) | (_, Some(window::SHARED)) => Area::Shared,
            (Space::Local, _) | (_, Some(window::LOCAL)) if intent < Intent::Update => Area::Local,
            (Space::Param, _) | (_, Some(window::PARAM)) if intent == Intent::Read => Area::Param,
            _ => Area::Ranges,
        };
        address.constant = address.constant.wrapping_sub(address.area.window(space)) & width.mask();
        Some(address)
    }

    /// Any integer, taken apart in the same way.
    pub fn of_value(value: Value, width: Width, definitions: &Definitions<'_>) -> Self {
        let mut sum = Self { area: Area::Ranges, width, constant: 0, terms: SmallVec::new() };
        sum.add(value, 1, definitions, &mut { MOST_STEPS });
        sum.terms.retain(|term| term.scale != 0);
        sum.terms.sort();
        sum.constant &= width.mask();
        sum
    }

    /// How far on from `self` another address is, if that is a constant.
    pub fn distance_to(&self, other: &Self) -> Option<i64> {
        let is_alike = (self.area, self.width, &self.terms) == (other.area, other.width, &other.terms);
        is_alike.then(|| ptxkit_ir::sign_extend(other.constant.wrapping_sub(self.constant), self.width))
    }

    fn add(&mut self, value: Value, scale: u64, definitions: &Definitions<'_>, steps_left: &mut u32) {
        let reg = match value {
            Value::Const(bits) => return self.constant = self.constant.wrapping_add(bits.wrapping_mul(scale)),
            Value::Reg(reg) => reg,
        };
        *steps_left = steps_left.saturating_sub(1);
        match definitions.computation(reg).filter(|_| *steps_left > 0) {
            Some((Operation::Int(op @ (IntOp::Add | IntOp::Sub), _), [a, b, _])) => {
                self.add(a, scale, definitions, steps_left);
                self.add(b, if op == IntOp::Add { scale } else { scale.wrapping_neg() }, definitions, steps_left);
            }
            Some((Operation::Int(IntOp::Mul, _), [a, Value::Const(factor), _])) => {
                self.add(a, scale.wrapping_mul(factor), definitions, steps_left);
            }
            Some((Operation::Int(IntOp::Shl, _), [a, Value::Const(amount @ ..64), _])) => {
                self.add(a, scale << amount, definitions, steps_left);
            }
            Some((Operation::Resize { from, to, signed }, [Value::Reg(narrow), ..]))
                if Width::Pred < from && from < to =>
            {
                self.add_term(Term { reg: narrow, signed, scale });
            }
            _ => self.add_term(Term { reg, signed: false, scale }),
        }
    }

    fn add_term(&mut self, term: Term) {
        let mask = self.width.mask();
        match self.terms.iter_mut().find(|it| (it.reg, it.signed) == (term.reg, term.signed)) {
            Some(same) => same.scale = same.scale.wrapping_add(term.scale) & mask,
            None => self.terms.push(Term { scale: term.scale & mask, ..term }),
        }
    }
}

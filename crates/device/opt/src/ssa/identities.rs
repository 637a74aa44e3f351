//! Algebraic identities. They are those that the analyses need, and LLVM has many more.

use ptxkit_ir::{IdVec, IntCondition, IntOp, Operation, Reg, Value, Width};

/// How deep [`Computations::field`] looks.
const MOST_DEPTH: u32 = 6;

/// The operation that each register is the result of, as far as that is known.
pub struct Computations(pub IdVec<Reg, Option<(Operation, [Value; 3])>>);

pub enum Simpler {
    Value(Value),
    Computation(Operation, [Value; 3]),
}

impl Computations {
    pub fn of(&self, value: Value) -> Option<(Operation, [Value; 3])> {
        self.0[value.reg()?]
    }

    pub fn simplify(&self, operation: Operation, args @ [a, b, c]: [Value; 3]) -> Simpler {
        let simpler = match (operation, args) {
            (_, [Value::Const(a), Value::Const(b), Value::Const(c)]) => {
                Some(Simpler::Value(Value::Const(operation.evaluate([a, b, c]))))
            }
            (Operation::Move(_), _) => Some(Simpler::Value(a)),
            (Operation::Select(width), _) => self.select(width, a, b, c),
            (Operation::Resize { from, to, signed }, _) => self.resize(a, from, to, signed),
            (Operation::Int(op, width), _) => self.int(op, width, a, b),
            (
                Operation::IntCompare(condition @ (IntCondition::Equal | IntCondition::NotEqual), _),
                [_, Value::Const(bit @ 0..=1), _],
            ) => {
                let is_opposite = (condition == IntCondition::Equal) == (bit == 0);
                self.as_predicate(a).map(|it| self.binary(IntOp::Xor, Width::Pred, it, is_opposite.into()))
            }
            _ => None,
        };
        simpler.unwrap_or(Simpler::Computation(operation, args))
    }

    /// The predicate that this one is the negation of.
    pub fn negated(&self, predicate: Value) -> Option<Value> {
        let (Operation::Int(IntOp::Xor, Width::Pred), [opposite, Value::Const(1), _]) = self.of(predicate)? else {
            return None;
        };
        Some(opposite)
    }

    fn binary(&self, op: IntOp, width: Width, a: Value, constant: u64) -> Simpler {
        self.simplify(Operation::Int(op, width), [a, Value::Const(constant & width.mask()), Value::ZERO])
    }

    fn select(&self, width: Width, condition: Value, a: Value, b: Value) -> Option<Simpler> {
        if let Some(opposite) = self.negated(condition) {
            return Some(self.simplify(Operation::Select(width), [opposite, b, a]));
        }
        let side = |value, index: usize| match self.of(value) {
            Some((Operation::Select(_), args)) if args[0] == condition => args[index],
            _ => value,
        };
        Some(match (condition, side(a, 1), side(b, 2)) {
            (Value::Const(0), _, b) => Simpler::Value(b),
            (_, a, b) if a == b || condition.reg().is_none() => Simpler::Value(a),
            (_, a, b) => Simpler::Computation(Operation::Select(width), [condition, a, b]),
        })
    }

    fn resize(&self, a: Value, from: Width, to: Width, signed: bool) -> Option<Simpler> {
        if let Some(value) = (to <= from).then(|| self.field(a, from, 0, to, MOST_DEPTH)).flatten() {
            return Some(Simpler::Value(value));
        }
        let (Operation::Resize { from: first, signed: was_signed, .. }, args) = self.of(a)? else { return None };
        let is_one_step = to < from || first < from && (signed || !was_signed);
        is_one_step
            .then(|| self.simplify(Operation::Resize { from: first, to, signed: was_signed && first < to }, args))
    }

    fn int(&self, op: IntOp, width: Width, a: Value, b: Value) -> Option<Simpler> {
        use IntOp::*;
        let (is_associative, all) = (matches!(op, Add | Mul | And | Or | Xor), width.mask());
        let constant = match (a, b) {
            (_, Value::Const(constant)) => constant,
            (Value::Const(constant), _) if is_associative => return Some(self.binary(op, width, b, constant)),
            _ if a == b && matches!(op, And | Or) => return Some(Simpler::Value(a)),
            _ => return None,
        };
        Some(match (op, constant) {
            (Add | Sub | Or | Xor | Shl | Shr { .. }, 0) | (Mul, 1) => Simpler::Value(a),
            (And, _) if constant == all => Simpler::Value(a),
            (Mul | And, 0) => Simpler::Value(b),
            (Or, _) if constant == all => Simpler::Value(b),
            (Sub, _) => self.binary(Add, width, a, constant.wrapping_neg()),
            (Div { signed: false }, _) if constant.is_power_of_two() => {
                self.binary(Shr { signed: false }, width, a, constant.ilog2().into())
            }
            (Rem { signed: false }, _) if constant.is_power_of_two() => self.binary(And, width, a, constant - 1),
            _ => match self.of(a)? {
                (inner, [x, Value::Const(first), _]) if is_associative && inner == Operation::Int(op, width) => {
                    self.binary(op, width, x, inner.evaluate([first, constant, 0]))
                }
                _ => return None,
            },
        })
    }

    /// The predicate of which a number is the 1 or the 0.
    fn as_predicate(&self, number: Value) -> Option<Value> {
        match self.of(number)? {
            (Operation::Select(_), [condition, Value::Const(1), Value::ZERO]) => Some(condition),
            (Operation::Resize { from: Width::Pred, signed: false, .. }, [predicate, ..]) => Some(predicate),
            (Operation::Resize { from, to, .. }, [a, ..]) if from.min(to) > Width::Pred => self.as_predicate(a),
            (Operation::Int(IntOp::And, _), [a, Value::Const(mask), _]) if mask & 1 == 1 => self.as_predicate(a),
            _ => None,
        }
    }

    /// The value that was packed into `value` at bit `first`. Arguments and stack slots travel packed like that.
    fn field(&self, value: Value, width: Width, first: u32, wanted: Width, depth: u32) -> Option<Value> {
        let (end, inner) =
            (first + wanted.bits(), |a, width, first| self.field(a, width, first, wanted, depth.checked_sub(1)?));
        match value {
            Value::Const(bits) => return Some(Value::Const(bits >> first & wanted.mask())),
            _ if width == wanted => return Some(value),
            _ => {}
        }
        match self.of(value)? {
            (Operation::Resize { from, signed: false, .. }, _) if first >= from.bits() => Some(Value::ZERO),
            (Operation::Resize { from, .. }, [a, ..]) if end <= from.bits() => inner(a, from, first),
            (Operation::Int(IntOp::Or, _), [a, b, _]) => match (inner(a, width, first)?, inner(b, width, first)?) {
                (Value::ZERO, other) | (other, Value::ZERO) => Some(other),
                _ => None,
            },
            (Operation::Int(IntOp::And, _), [a, Value::Const(mask), _]) => match mask >> first & wanted.mask() {
                0 => Some(Value::ZERO),
                kept => inner(a, width, first).filter(|_| kept == wanted.mask()),
            },
            (Operation::Int(IntOp::Shl, _), [_, Value::Const(amount), _]) if amount >= end.into() => Some(Value::ZERO),
            (Operation::Int(IntOp::Shl, _), [a, Value::Const(amount), _]) => {
                inner(a, width, first.checked_sub(amount as u32)?)
            }
            (Operation::Int(IntOp::Shr { .. }, _), [a, Value::Const(amount), _])
                if amount <= (width.bits() - end).into() =>
            {
                inner(a, width, first + amount as u32)
            }
            _ => None,
        }
    }
}

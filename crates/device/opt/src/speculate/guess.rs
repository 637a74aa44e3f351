//! Finds the registers that keep an address from being a pattern, and guesses what they are. A wrong guess costs time.

use ptxkit_ir::{Function, IntOp, Op, Operation, Reg, Value, Width, sign_extend};

use crate::analysis::{Address, Definitions};
use crate::shape::Shapes;

/// How many operations are looked through for one address.
const MOST_STEPS: u32 = 200;
/// The most that the last lane of a counter may be ahead of the first.
const LONGEST_SPAN: u64 = 128;

/// What a register is taken to be.
#[derive(Clone, Copy)]
pub struct Guess {
    pub reg: Reg,
    pub kind: Kind,
}

#[derive(Clone, Copy)]
pub enum Kind {
    Uniform,
    /// This linear register plus something uniform.
    Beside(Reg),
    /// The quotient or the remainder of a counter by a uniform divisor, where the quotient is uniform.
    Division {
        span: u64,
    },
}

/// What a register would be if some guesses held.
#[derive(Clone, Copy)]
struct Outlook {
    is_uniform: bool,
    /// The one to make first.
    guess: Option<Guess>,
}

struct Guesser<'a> {
    definitions: Definitions<'a>,
    shapes: &'a Shapes,
    steps_left: u32,
}

pub fn find(function: &Function, shapes: &Shapes) -> Option<Guess> {
    let mut guesser = Guesser { definitions: Definitions::of(function), shapes, steps_left: 0 };
    function.ops().filter(|op| op.access().is_some()).find_map(|op| {
        guesser.steps_left = MOST_STEPS;
        guesser.of_address(op)?.guess
    })
}

impl Outlook {
    const UNIFORM: Self = Self { is_uniform: true, guess: None };

    fn and(self, other: Self) -> Self {
        Self { is_uniform: self.is_uniform && other.is_uniform, guess: self.guess.or(other.guess) }
    }
}

impl Guesser<'_> {
    fn of_address(&mut self, op: &Op) -> Option<Outlook> {
        let terms = Address::of(op, &self.definitions)?.terms;
        terms.iter().try_fold(Outlook::UNIFORM, |so_far, term| Some(so_far.and(self.of(Value::Reg(term.reg))?)))
    }

    /// `None` if it would stay a vector.
    fn of(&mut self, value: Value) -> Option<Outlook> {
        if let Some(linear) = self.shapes.of_value(value, Width::B64).linear() {
            return Some(Outlook { is_uniform: linear.is_flat(), guess: None });
        }
        self.steps_left = self.steps_left.checked_sub(1)?;
        let reg = value.reg()?;
        let (operation, args) = match *self.definitions.op(reg)? {
            Op::Compute { operation, args, .. } if !matches!(operation, Operation::Move(_)) => (operation, args),
            ref load @ Op::Load { access, .. }
                if !self.shapes.is_per_thread(access.space, access.base, access.offset) =>
            {
                return self.of_address(load).filter(|it| it.is_uniform && it.guess.is_some());
            }
            _ => return None,
        };
        if let Some(kind) = self.kind_of(reg, operation, args).filter(|_| operation.result_width() >= Width::B32) {
            let is_uniform =
                matches!((kind, operation), (Kind::Uniform, _) | (_, Operation::Int(IntOp::Div { .. }, _)));
            return Some(Outlook { is_uniform, guess: Some(Guess { reg, kind }) });
        }
        let [a, b, c] = [self.of(args[0])?, self.of(args[1])?, self.of(args[2])?];
        let all = a.and(b).and(c);
        let is_uniform = match operation {
            _ if all.is_uniform => true,
            Operation::Int(IntOp::Add | IntOp::Sub, _) | Operation::Resize { .. } => false,
            Operation::Int(IntOp::Mul | IntOp::Shl, _) if args[1].reg().is_none() => false,
            Operation::Select(_) if a.is_uniform && b.is_uniform == c.is_uniform => false,
            // These get guesses of their own, once their operands are linear.
            Operation::Int(IntOp::Div { .. } | IntOp::Shr { .. }, _) if b.is_uniform => true,
            Operation::Int(IntOp::Rem { .. } | IntOp::Min { .. } | IntOp::Max { .. }, _) if b.is_uniform => false,
            _ => return None,
        };
        Some(Outlook { is_uniform, guess: Some(all.guess?) })
    }

    /// The guess for the result of an operation, if its operands need none first.
    fn kind_of(&self, reg: Reg, operation: Operation, [a, b, _]: [Value; 3]) -> Option<Kind> {
        let is_by_uniform = self.shapes.is_uniform(b);
        match operation {
            Operation::Int(IntOp::Div { .. } | IntOp::Rem { .. }, _) if is_by_uniform => {
                let span = self.span(a)?;
                b.constant().is_none_or(|divisor| divisor > span).then_some(Kind::Division { span })
            }
            // A division by a constant is a multiplication and a shift.
            Operation::Int(IntOp::Shr { .. }, _) if b.reg().is_none() => {
                self.growth(Value::Reg(reg), 8).filter(|growth| growth.abs() < 1.0).map(|_| Kind::Uniform)
            }
            Operation::Int(IntOp::Shr { .. }, _) if is_by_uniform => self.span(a).map(|_| Kind::Uniform),
            Operation::Int(IntOp::And, _)
                if b.constant().is_some_and(|mask| 1 << mask.trailing_zeros().min(63) > LONGEST_SPAN) =>
            {
                self.counter_beside(a, 4).map(|_| Kind::Uniform)
            }
            _ => self.counter_beside(Value::Reg(reg), 4).map(Kind::Beside),
        }
    }

    /// How far the last lane is ahead of the first, if the value is a counter: linear, rising, and not by much.
    fn span(&self, value: Value) -> Option<u64> {
        let offsets = self.shapes.offsets(self.shapes.of_reg(value.reg()?).linear()?);
        offsets.last().copied().filter(|&span| (1..=LONGEST_SPAN).contains(&span) && offsets.is_sorted())
    }

    /// Roughly the same, for arithmetic on a counter.
    fn growth(&self, value: Value, depth: u32) -> Option<f64> {
        if let Some(span) = self.span(value).or(self.shapes.is_uniform(value).then_some(0)) {
            return Some(span as f64);
        }
        let (operation, [a, b, _]) = self.definitions.computation(value.reg()?)?;
        let (own, depth) = (self.growth(a, depth.checked_sub(1)?)?, depth - 1);
        let number =
            |bits: u64, width: Width, signed| if signed { sign_extend(bits, width) as f64 } else { bits as f64 };
        Some(match (operation, b) {
            (Operation::Resize { .. }, _) => own,
            (Operation::Int(IntOp::Add, _), _) => own + self.growth(b, depth)?,
            (Operation::Int(IntOp::Sub, _), _) => own - self.growth(b, depth)?,
            (Operation::Int(IntOp::Mul, width), Value::Const(factor)) => own * number(factor, width, true),
            (Operation::Int(IntOp::MulHigh { signed }, width), Value::Const(factor)) => {
                own * number(factor, width, signed) / 2f64.powi(width.bits() as i32)
            }
            (Operation::Int(IntOp::Shr { .. }, _), Value::Const(amount)) => own / 2f64.powi(amount.min(64) as i32),
            _ => return None,
        })
    }

    /// The counter that a value mostly keeps its distance to, as one that is clamped or masked does.
    fn counter_beside(&self, value: Value, depth: u32) -> Option<Reg> {
        if self.span(value).is_some() {
            return value.reg();
        }
        let (operation, [a, b, c]) = self.definitions.computation(value.reg()?)?;
        let beside = |side: Value| self.counter_beside(side, depth.checked_sub(1)?);
        let with_uniform = |a: Value, b: Value| match (self.shapes.is_uniform(a), self.shapes.is_uniform(b)) {
            (true, false) => beside(b),
            (false, true) => beside(a),
            _ => None,
        };
        // A constant that changes the lanes' own bits is sure to part them.
        let keeps_low_bits =
            |neutral: u64| b.constant().is_none_or(|bits| (bits ^ neutral).trailing_zeros() >= LONGEST_SPAN.ilog2());
        match operation {
            Operation::Int(IntOp::Min { .. } | IntOp::Max { .. }, _) => with_uniform(a, b),
            Operation::Int(IntOp::And, _) if keeps_low_bits(u64::MAX) => with_uniform(a, b),
            Operation::Int(IntOp::Or | IntOp::Xor, _) if keeps_low_bits(0) => with_uniform(a, b),
            Operation::Select(_) if self.compares_counter(a) => with_uniform(b, c).or_else(|| beside(b).and(beside(c))),
            _ => None,
        }
    }

    /// Whether a predicate changes at most once or twice along the lanes.
    fn compares_counter(&self, predicate: Value) -> bool {
        let is_linear = |side: Value| self.shapes.is_uniform(side) || self.span(side).is_some();
        let computation = predicate.reg().and_then(|reg| self.definitions.computation(reg));
        matches!(computation, Some((Operation::IntCompare(..), [a, b, _])) if is_linear(a) && is_linear(b))
    }
}

//! Scalar evolution: writes code before a loop that tells how its values change from trip to trip, and how many trips
//! it makes at most.

use ptxkit_ir::{BasicBlockId, IntCondition, IntOp, Operation, Reg, Terminator, Value, Width, sign_extend};
use rustc_hash::FxHashMap;

use crate::analysis::{Definitions, Loop};
use crate::edit::Builder;
use crate::shape::Shapes;
use crate::ssa::Induction;

pub const TRUE: Value = Value::Const(1);
/// Trips and steps are below this, so their product does not overflow.
const LIMIT: u64 = 1 << 31;
const MOST_DEPTH: u32 = 16;

/// On trip `k` the value is `start + k * step`, provided that `condition` holds. The step is the same in all lanes.
#[derive(Clone, Copy)]
pub struct Recurrence {
    pub start: Value,
    pub step: Value,
    pub condition: Value,
}

pub struct Evolution<'a, 'f> {
    pub builder: Builder<'a>,
    within: Loop,
    definitions: &'a Definitions<'f>,
    shapes: &'a Shapes,
    /// The number of the last trip, counting from 0, once that is known.
    pub last_trip: Option<Value>,
    known: FxHashMap<Reg, Recurrence>,
}

impl<'a, 'f> Evolution<'a, 'f> {
    pub fn new(builder: Builder<'a>, within: Loop, definitions: &'a Definitions<'f>, shapes: &'a Shapes) -> Self {
        Self { builder, within, definitions, shapes, last_trip: None, known: FxHashMap::default() }
    }

    pub fn of(&mut self, value: Value) -> Option<Recurrence> {
        self.within_depth(value, MOST_DEPTH)
    }

    pub fn both(&mut self, a: Value, b: Value) -> Value {
        self.builder.int(IntOp::And, Width::Pred, a, b)
    }

    /// Whether a 64-bit step is small, and a multiple of `align`.
    pub fn is_modest(&mut self, step: Value, align: u32) -> Value {
        let biased = self.builder.int(IntOp::Add, Width::B64, step, Value::Const(LIMIT));
        let stray =
            self.builder.int(IntOp::And, Width::B64, biased, Value::Const(!(2 * LIMIT - 1) | u64::from(align - 1)));
        self.compare(IntCondition::Equal, Width::B64, stray, Value::ZERO)
    }

    /// Sets [`Self::last_trip`] from a branch that each trip passes, and gives the condition under which it is right.
    pub fn count_trips(&mut self, branch: Terminator) -> Option<Value> {
        let Terminator::Branch { condition, then, otherwise } = branch else { return None };
        let stays = |target: BasicBlockId| self.within.contains(target);
        let (Operation::IntCompare(test, width), [a, b, _]) = self.definitions.computation(condition)? else {
            return None;
        };
        if stays(then) == stays(otherwise)
            || width < Width::B32
            || !self.shapes.is_uniform(a)
            || !self.shapes.is_uniform(b)
        {
            return None;
        }
        // The loop goes on while `a test b`.
        let (test, a, b) = match test {
            _ if stays(then) => (test, a, b),
            IntCondition::Equal => (IntCondition::NotEqual, a, b),
            IntCondition::NotEqual => return None,
            IntCondition::Less { signed } => (IntCondition::LessOrEqual { signed }, b, a),
            IntCondition::LessOrEqual { signed } => (IntCondition::Less { signed }, b, a),
        };
        let (a, b) = (self.of(a)?, self.of(b)?);
        let (a_step, b_step) = (sign_extend(a.step.constant()?, width), sign_extend(b.step.constant()?, width));
        let (closing, size) = (a_step.wrapping_sub(b_step), a_step.wrapping_sub(b_step).unsigned_abs());
        if a_step != 0 && b_step != 0 || !(1..LIMIT).contains(&size) {
            return None;
        }
        let (last, is_right) = match test {
            IntCondition::NotEqual => {
                self.trips_until_equal(if closing > 0 { [a.start, b.start] } else { [b.start, a.start] }, size, width)
            }
            IntCondition::Less { signed } | IntCondition::LessOrEqual { signed } if closing > 0 => {
                // Flipping bits makes the comparison unsigned, and the counter the side that rises.
                let flipped = if signed { width.sign_bit() } else { 0 } ^ if a_step == 0 { width.mask() } else { 0 };
                let ends = if a_step == 0 { [b.start, a.start] } else { [a.start, b.start] };
                let ends = ends.map(|end| self.builder.int(IntOp::Xor, width, end, Value::Const(flipped)));
                self.trips_while_below(ends, size, width, matches!(test, IntCondition::LessOrEqual { .. }))
            }
            _ => return None,
        };
        let is_few = self.compare(IntCondition::Less { signed: false }, width, last, Value::Const(LIMIT));
        self.last_trip = Some(self.builder.resize(last, width, Width::B64, false));
        Some(self.both(is_right, is_few))
    }

    fn trips_until_equal(&mut self, [from, to]: [Value; 2], step: u64, width: Width) -> (Value, Value) {
        let distance = self.builder.int(IntOp::Sub, width, to, from);
        let [trips, rest] = [IntOp::Div { signed: false }, IntOp::Rem { signed: false }]
            .map(|op| self.builder.int(op, width, distance, Value::Const(step)));
        (trips, self.compare(IntCondition::Equal, width, rest, Value::ZERO))
    }

    fn trips_while_below(
        &mut self,
        [from, bound]: [Value; 2],
        step: u64,
        width: Width,
        is_inclusive: bool,
    ) -> (Value, Value) {
        let spare = step - 1 + u64::from(is_inclusive);
        let cannot_wrap =
            self.compare(IntCondition::LessOrEqual { signed: false }, width, bound, Value::Const(width.mask() - spare));
        let end = self.builder.int(IntOp::Add, width, bound, Value::Const(spare));
        let end = self.builder.int(IntOp::Max { signed: false }, width, end, from);
        let distance = self.builder.int(IntOp::Sub, width, end, from);
        (self.builder.int(IntOp::Div { signed: false }, width, distance, Value::Const(step)), cannot_wrap)
    }

    fn compare(&mut self, condition: IntCondition, width: Width, a: Value, b: Value) -> Value {
        self.builder.compute(Operation::IntCompare(condition, width), &[a, b])
    }

    fn within_depth(&mut self, value: Value, depth: u32) -> Option<Recurrence> {
        let changes = |reg: &Reg| self.definitions.writes(*reg).iter().any(|&(block, _)| self.within.contains(block));
        let Some(reg) = value.reg().filter(changes) else {
            return Some(Recurrence { start: value, step: Value::ZERO, condition: TRUE });
        };
        if let Some(&known) = self.known.get(&reg) {
            return Some(known);
        }
        let found = self.of_changing(reg, depth.checked_sub(1)?)?;
        self.known.insert(reg, found);
        Some(found)
    }

    fn of_changing(&mut self, reg: Reg, depth: u32) -> Option<Recurrence> {
        if let Some(&ptxkit_ir::Op::Special { special, .. }) = self.definitions.op(reg) {
            let dst = self.builder.registers.push(special.width());
            self.builder.push(ptxkit_ir::Op::Special { special, dst });
            return special.is_fixed().then_some(Recurrence {
                start: Value::Reg(dst),
                step: Value::ZERO,
                condition: TRUE,
            });
        }
        let (operation, args) = self.definitions.computation(reg)?;
        if let Some(Induction { step, .. }) =
            Induction::of(reg, operation.result_width(), self.within, self.definitions)
        {
            let is_uniform = step.terms.iter().all(|term| self.shapes.of_reg(term.reg).is_uniform());
            // Before the loop, the phi register holds what it starts with.
            let start = self.builder.compute(operation, &args);
            return is_uniform.then(|| Recurrence { start, step: self.builder.sum(&step), condition: TRUE });
        }
        if matches!(operation, Operation::Move(_)) {
            return None;
        }
        let [a, b, c] = [
            self.within_depth(args[0], depth)?,
            self.within_depth(args[1], depth)?,
            self.within_depth(args[2], depth)?,
        ];
        let is_factor = |side: Recurrence, value| side.step == Value::ZERO && self.shapes.is_uniform(value);
        let (mut condition, start) = (
            self.builder.int(IntOp::And, Width::Pred, a.condition, b.condition),
            self.builder.compute(operation, &[a.start, b.start, c.start]),
        );
        let step = match operation {
            _ if [a, b, c].iter().all(|it| it.step == Value::ZERO) => Value::ZERO,
            Operation::Int(IntOp::Add | IntOp::Sub, _) => self.builder.compute(operation, &[a.step, b.step]),
            Operation::Int(IntOp::Mul | IntOp::Shl, _) if is_factor(b, args[1]) => {
                self.builder.compute(operation, &[a.step, b.start])
            }
            Operation::Int(IntOp::Mul, _) if is_factor(a, args[0]) => {
                self.builder.compute(operation, &[a.start, b.step])
            }
            Operation::Resize { from, to, .. } if to < from => self.builder.compute(operation, &[a.step]),
            Operation::Resize { from: Width::B32, to: Width::B64, .. } => {
                // The narrow value must not wrap before the last trip.
                let step = self.builder.resize(a.step, Width::B32, Width::B64, true);
                let way = self.builder.int(IntOp::Mul, Width::B64, step, self.last_trip?);
                let end = self.builder.int(IntOp::Add, Width::B64, start, way);
                let narrow = self.builder.resize(end, Width::B64, Width::B32, false);
                let again = self.builder.compute(operation, &[narrow]);
                let fits = self.compare(IntCondition::Equal, Width::B64, end, again);
                condition = self.both(condition, fits);
                step
            }
            _ => return None,
        };
        Some(Recurrence { start, step, condition: self.both(condition, c.condition) })
    }
}

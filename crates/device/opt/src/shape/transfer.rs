//! The shape of an operation's result.
//!
//! Whenever the result is linear, its first lane is the operation applied to the arguments' first lanes. So the rules
//! here are all that there is to scalar code. Each rule evaluates the operation on the known bits of every lane, and
//! says why the unknown ones add the same to all lanes.

use ptxkit_ir::{IntCondition, IntOp, Operation, Width};

use super::lattice::{Linear, Patterns, Shape, low_bits};

impl Patterns {
    pub fn result_shape(&mut self, operation: Operation, shapes: [Shape; 3]) -> Shape {
        let [Shape::Linear(a), Shape::Linear(b), Shape::Linear(c)] = shapes else {
            return if shapes.contains(&Shape::Varying) { Shape::Varying } else { Shape::Unknown };
        };
        let (arguments, width) = ([a, b, c], operation.result_width());
        let is_constant = |index: usize| {
            index >= operation.arity() || arguments[index].known >= operation.argument_width(index).bits()
        };
        let are_flat = arguments.iter().all(|it| it.is_flat());
        let known = match operation {
            _ if (0..3).all(is_constant) => Some(width.bits()),
            Operation::Move(_) => return shapes[0],
            Operation::Select(_) if a.is_flat() => return shapes[1].join(shapes[2]),
            Operation::Resize { from, to, .. } => {
                (to < from || self.changing_bits(a, from).is_some()).then_some(a.known)
            }
            Operation::Int(op, _) => self.known_bits(op, width, a, b, [is_constant(0), is_constant(1)]),
            Operation::IntCompare(condition, from) if !are_flat => {
                return if self.compares_alike(condition, from, a, b) { Shape::UNIFORM } else { Shape::Varying };
            }
            _ => None,
        };
        match known {
            None if are_flat => Shape::UNIFORM,
            None => Shape::Varying,
            Some(known) if are_flat => {
                Shape::Linear(a.knowing(known.min(width.bits()), operation.evaluate([a.low, b.low, c.low])))
            }
            Some(known) => {
                let [a, b, c] = [0, 1, 2].map(|index| self.values(arguments[index], operation.argument_width(index)));
                let results = Vec::from_iter((0..a.len()).map(|lane| operation.evaluate([a[lane], b[lane], c[lane]])));
                Shape::Linear(self.like(&results, width, known))
            }
        }
    }

    /// How many low bits of the result are known. `None` if it is not linear, or no rule says so.
    fn known_bits(&self, op: IntOp, width: Width, a: Linear, b: Linear, is_constant: [bool; 2]) -> Option<u32> {
        let (both, amount) = (a.known.min(b.known), b.low.min(64) as u32);
        let is_by_constant = is_constant[1] && b.is_flat();
        match op {
            IntOp::Add | IntOp::Sub => Some(both),
            IntOp::Mul if a.is_flat() && b.is_flat() || is_by_constant || is_constant[0] && a.is_flat() => {
                let all_zeros = |it: Linear| if it.is_flat() { it.zeros() } else { 0 };
                Some((a.known + all_zeros(b)).min(b.known + all_zeros(a)))
            }
            IntOp::Shl if is_by_constant => Some(a.known + amount),
            IntOp::Shr { .. } if is_by_constant => self.changing_bits(a, width).map(|_| a.known.saturating_sub(amount)),
            // A mask that keeps only known bits leaves a constant.
            IntOp::And if is_by_constant && b.low <= low_bits(a.known) => Some(width.bits()),
            IntOp::And | IntOp::Or | IntOp::Xor => {
                let changing = self.changing_bits(a, width)?.max(self.changing_bits(b, width)?);
                let cleared = if op == IntOp::And && b.is_flat() { b.zeros() } else { 0 };
                (changing <= both).then_some(both.max(cleared))
            }
            _ => None,
        }
    }

    /// As in `%tid.x < 32`: where the high bits are equal, the known low ones give the same answer in all lanes.
    fn compares_alike(&self, condition: IntCondition, width: Width, a: Linear, b: Linear) -> bool {
        if matches!(condition, IntCondition::Equal | IntCondition::NotEqual) && a.pattern == b.pattern {
            return true;
        }
        let changing = self.changing_bits(a, width).zip(self.changing_bits(b, width)).map(|(a, b)| a.max(b));
        let Some(mask) = changing.filter(|&bits| bits <= a.known.min(b.known) && bits < width.bits()).map(low_bits)
        else {
            return false;
        };
        let (a, b) = (self.values(a, width), self.values(b, width));
        let answer =
            |lane: usize| Operation::IntCompare(condition, width).evaluate([a[lane] & mask, b[lane] & mask, 0]);
        (0..a.len()).all(|lane| answer(lane) == answer(0))
    }

    /// How many low bits can differ between lanes, if those are all known, so that nothing carries into the others.
    pub fn changing_bits(&self, a: Linear, width: Width) -> Option<u32> {
        let values = self.offsets(a).iter().map(|offset| a.low.wrapping_add(*offset) & width.mask());
        let differences = values.fold(0, |bits, value| bits | value ^ a.low);
        Some(u64::BITS - differences.leading_zeros()).filter(|&bits| bits <= a.known)
    }
}

//! Predicates, as a vector of `i1` and as a mask: an `i32` with a bit for each lane.

use ptxkit_ir::{IntCondition, Operation, Width};

use super::Emitter;
use super::shaped::Shaped;
use super::value::{Type, Val};
use crate::analysis::Shape;
use crate::rows::LANES;

impl Emitter<'_> {
    /// The lanes in which a predicate holds.
    pub fn mask_of(&mut self, predicate: &Shaped) -> Val {
        if predicate.shape == Shape::Varying {
            let lanes = &predicate.parts[0];
            return self.masks.get(&lanes.name).cloned().unwrap_or_else(|| self.text.cast("bitcast", lanes, Type::I32));
        }
        let length = LANES / predicate.parts.len() as u32;
        let add_row = |mask: Val, (row, holds): (u32, &Val)| {
            let lanes =
                self.text.select(holds, &Type::I32.constant(((1 << length) - 1) << (row * length)), &Type::I32.zero());
            self.text.binary("or", &mask, &lanes)
        };
        (0..).zip(&predicate.parts).fold(Type::I32.zero(), add_row)
    }

    pub fn lanes_of(&mut self, mask: &Val) -> Val {
        if self.analysis.vectors.has_mask_registers() {
            return self.text.cast("bitcast", mask, Type::BOOL.per_lane());
        }
        // Elsewhere LLVM would carry out that cast bit by bit.
        let copies = self.text.splat(mask, LANES);
        let own = self.text.binary("and", &copies, &Type::I32.list((0..LANES).map(|lane| 1 << lane)));
        let lanes = self.text.compare_with("ne", &own, 0);
        self.masks.insert(lanes.name.clone(), mask.clone());
        lanes
    }

    pub fn active_lanes(&mut self) -> Val {
        self.lanes_of(&self.active.clone())
    }

    pub fn holds_in_active_lanes(&mut self, predicate: Val) -> Val {
        let holds = self.mask_of(&Shaped::single(predicate));
        let holds_and_is_active = self.text.binary("and", &holds, &self.active);
        self.text.compare("eq", &holds_and_is_active, &self.active)
    }

    pub fn active_in_row(&mut self, row: u32) -> Val {
        let length = self.rows.length;
        self.text.binary_with("and", &self.active, ((1 << length) - 1) << (row * length))
    }

    /// Whether every active lane holds less than the scalar `bound`, without sign.
    pub fn active_are_below(&mut self, values: &Val, bound: &Val) -> Val {
        if self.analysis.vectors.has_mask_registers() {
            let bounds = self.text.splat(bound, LANES);
            let is_below = self.text.compare("ult", values, &bounds);
            return self.holds_in_active_lanes(is_below);
        }
        let greatest = self.reduce_active("umax", values);
        self.text.compare("ult", &greatest, bound)
    }

    /// The mask of an operation's result, if there is a way to it without vectors.
    pub fn mask_of_result(&mut self, operation: Operation, args: &[Shaped]) -> Option<Val> {
        match operation {
            Operation::Int(_, Width::Pred) | Operation::Select(Width::Pred) => {
                Some(self.combine_masks(operation, args))
            }
            Operation::IntCompare(..) if self.analysis.vectors.has_mask_registers() => None,
            Operation::IntCompare(condition, width) => {
                self.compare_with_counter(condition, width, [&args[0], &args[1]])
            }
            _ => None,
        }
    }

    /// Logic on vectors of `i1` can send LLVM 19 into an endless loop.
    fn combine_masks(&mut self, operation: Operation, args: &[Shaped]) -> Val {
        let masks: Vec<Val> = args.iter().map(|arg| self.mask_of(arg)).collect();
        let [condition, a, b] = &masks[..] else { return self.text.operation(operation, &masks, false) };
        let difference = self.text.binary("xor", a, b);
        let chosen = self.text.binary("and", condition, &difference);
        self.text.binary("xor", b, &chosen)
    }

    /// As in `i < n`, where `i` counts up along each row without wrapping. The lanes on one side are the row's first.
    fn compare_with_counter(&mut self, condition: IntCondition, width: Width, sides: [&Shaped; 2]) -> Option<Val> {
        let length = self.rows.length;
        let counts = |side: &Shaped| {
            side.shape.linear().is_some_and(|it| it.stride == 1 && it.wrap.is_none() && it.zeros >= length.ilog2())
        };
        let is_swapped = counts(sides[1]);
        let (counter, bound) = (sides[usize::from(is_swapped)], sides[usize::from(!is_swapped)]);
        if !counts(counter) || !bound.shape.linear()?.is_flat() {
            return None;
        }
        let mut mask = Type::I32.zero();
        for row in 0..self.rows.count() {
            let ends = [counter, bound].map(|side| side.base(row as usize));
            let mut before = |signed, is_inclusive| self.lanes_before(ends, signed, is_inclusive, width);
            let lanes = match condition {
                IntCondition::Less { signed } => before(signed, is_swapped),
                IntCondition::LessOrEqual { signed } => before(signed, !is_swapped),
                IntCondition::Equal | IntCondition::NotEqual => {
                    let [below, up_to] = [false, true].map(|is_inclusive| before(false, is_inclusive));
                    self.text.binary("xor", &below, &up_to)
                }
            };
            let lanes = self.text.binary_with("shl", &lanes, (row * length).into());
            mask = self.text.binary("or", &mask, &lanes);
        }
        let is_inverse = condition == IntCondition::NotEqual || is_swapped && condition != IntCondition::Equal;
        Some(self.text.binary_with("xor", &mask, if is_inverse { u64::MAX } else { 0 }))
    }

    /// The mask of those lanes of a row that have yet to reach `bound`, counting from `first`.
    fn lanes_before(&mut self, [first, bound]: [&Val; 2], signed: bool, is_inclusive: bool, width: Width) -> Val {
        let [first, bound] =
            [first, bound].map(|end| self.text.binary_with("xor", end, if signed { width.sign_bit() } else { 0 }));
        let distance = self.text.call("usub.sat", &[&bound, &first]);
        let most = distance.ty.constant((self.rows.length - u32::from(is_inclusive)).into());
        let count = self.text.call("umin", &[&distance, &most]);
        let mut count = self.text.resize(&count, 64, false);
        if is_inclusive {
            let has_any = self.text.compare("uge", &bound, &first);
            let one_more = self.text.resize(&has_any, 64, false);
            count = self.text.binary("add", &count, &one_more);
        }
        let next = self.text.binary("shl", &Type::I64.constant(1), &count);
        let lanes = self.text.binary_with("sub", &next, 1);
        self.text.resize(&lanes, 32, false)
    }
}

//! Predicates, as a vector of `i1` and as a mask: an integer with a bit for each lane.

use ptxkit_ir::{IntCondition, Operation, Value, Width};

use super::Emitter;
use super::registers::Form;
use crate::llvm::{Text, Type, Val};

impl Emitter<'_, '_> {
    pub fn all_lanes(&self) -> Val {
        Type::int(self.lanes).constant(u64::MAX)
    }

    pub fn mask_of(&mut self, lanes: &Val) -> Val {
        let mask = self.text.mask(lanes);
        self.registers.remember(Form::Lanes(mask.name.clone()), lanes.clone());
        mask
    }

    pub fn lanes_of(&mut self, mask: &Val) -> Val {
        if let Ok(bits) = mask.name.parse::<u64>() {
            return Type::BOOL.list((0..self.lanes).map(|lane| bits >> lane & 1));
        }
        self.once(Form::Lanes(mask.name.clone()), |this| {
            if this.vectors.has_mask_registers() {
                return this.text.cast("bitcast", mask, Type::BOOL.times(this.lanes));
            }
            // Elsewhere LLVM would carry out that cast bit by bit.
            let word = this.text.resize(mask, 32, false);
            let copies = this.text.splat(&word, this.lanes);
            let signs =
                this.text.binary("shl", &copies, &Type::I32.list((0..this.lanes).map(|lane| (31 - lane).into())));
            this.text.compare_with("slt", &signs, 0)
        })
    }

    pub fn active_lanes(&mut self) -> Val {
        self.lanes_of(&self.gang.active.clone())
    }

    /// The active lanes as 32 bits, which is how Rust and the unit's own functions take them.
    pub fn active_word(&mut self) -> Val {
        self.text.resize(&self.gang.active, 32, false)
    }

    pub fn are_all_active(&mut self) -> Val {
        self.text.compare("eq", &self.gang.active, &self.all_lanes())
    }

    /// Whether a mask has no active lane.
    pub fn none_active(&mut self, mask: &Val) -> Val {
        let active = self.text.binary("and", mask, &self.gang.active);
        self.text.compare_with("eq", &active, 0)
    }

    /// The mask of the lanes below the first active one in which a predicate fails.
    ///
    /// Mostly there is none. A branch on that lets the host go on before it knows, where a computed mask would hold it up.
    pub fn leading_lanes(&mut self, predicate: Value, is_sure: Value) -> Val {
        let all = |this: &mut Self| vec![this.all_lanes()];
        let test = |this: &mut Self| {
            let holds = this.varying(predicate, Width::Pred);
            let idle = this.text.binary_with("xor", &this.gang.active, u64::MAX);
            let passed = this.text.binary("or", &holds, &idle);
            let is_whole = this.text.compare("eq", &passed, &this.all_lanes());
            this.either(&is_whole, true, all, |this| {
                let passed = this.text.opaque(&passed);
                let carried = this.text.binary_with("add", &passed, 1);
                let changed = this.text.binary_with("xor", &carried, u64::MAX);
                vec![this.text.binary("and", &passed, &changed)]
            })
        };
        let is_sure = self.of_first_active(is_sure, Width::Pred);
        if is_sure.name == "0" { test(self) } else { self.either(&is_sure, true, all, test) }.remove(0)
    }

    /// Whether each active lane's value is below a scalar, as unsigned numbers.
    pub fn are_below(&mut self, values: &Val, bound: &Val) -> Val {
        let greatest = self.fold_active(values, |text, a, b| text.call("umax", &[a, b]));
        let bounds = self.text.splat_like(bound, &greatest);
        self.holds_nowhere("uge", &greatest, &bounds)
    }

    /// Whether no active lane's value has any of these bits.
    pub fn lack_bits(&mut self, values: &Val, bits: u64) -> Val {
        let all = self.fold_active(values, |text, a, b| text.binary("or", a, b));
        let present = self.text.binary_with("and", &all, bits);
        self.holds_nowhere("ne", &present, &present.ty.constant(0))
    }

    /// Combines the active lanes into one register, by an operation to which 0 adds nothing.
    fn fold_active(&mut self, values: &Val, op: impl Fn(&mut Text, &Val, &Val) -> Val) -> Val {
        let active = self.gang.active.clone();
        let kept = if self.gang.is_full { values.clone() } else { self.blend(&active, values, &values.ty.zero()) };
        self.text.fold_to(&kept, self.lanes_in_register(values.ty), op)
    }

    fn holds_nowhere(&mut self, condition: &str, a: &Val, b: &Val) -> Val {
        let flags = self.text.compare(condition, a, b);
        let mask = self.text.mask(&flags);
        self.text.compare_with("eq", &mask, 0)
    }

    /// `a` in the lanes of the mask, and `b` in the others. Both are vectors, or both masks.
    pub fn blend(&mut self, mask: &Val, a: &Val, b: &Val) -> Val {
        if a.ty.lanes.is_some() {
            let lanes = self.lanes_of(mask);
            return self.text.select(&lanes, a, b);
        }
        let difference = self.text.binary("xor", a, b);
        let chosen = self.text.binary("and", mask, &difference);
        self.text.binary("xor", b, &chosen)
    }

    /// Combines the active lanes by one of LLVM's reductions, to which `neutral` adds nothing.
    pub fn reduce_active(&mut self, name: &str, values: &Val, neutral: u64) -> Val {
        if values.ty.lanes.is_none() {
            return values.clone();
        }
        let kept = if self.gang.is_full {
            values.clone()
        } else {
            self.blend(&self.gang.active.clone(), values, &values.ty.constant(neutral))
        };
        self.text.intrinsic(&format!("vector.reduce.{name}"), &[kept.ty], Some(kept.ty.scalar()), &[&kept])
    }

    /// The mask of an operation's result, if there is a way to it without vectors.
    pub fn mask_of_result(&mut self, operation: Operation, args: [Value; 3]) -> Option<Val> {
        match operation {
            // Logic on vectors of `i1` can send LLVM 19 into an endless loop.
            Operation::Select(Width::Pred) => {
                let [condition, a, b] = args.map(|arg| self.varying(arg, Width::Pred));
                Some(self.blend(&condition, &a, &b))
            }
            Operation::Move(Width::Pred) | Operation::Int(_, Width::Pred) => {
                let masks = args.map(|arg| self.varying(arg, Width::Pred));
                Some(self.text.operation(operation, &masks[..operation.arity()], false))
            }
            Operation::IntCompare(condition, width) if !self.vectors.has_mask_registers() && self.lanes > 8 => {
                self.compare_with_counter(condition, width, [args[0], args[1]])
            }
            _ => None,
        }
    }

    /// As in `i < n`, where `i` counts the lanes without wrapping. The lanes on one side are the gang's first.
    fn compare_with_counter(&mut self, condition: IntCondition, width: Width, sides: [Value; 2]) -> Option<Val> {
        let shapes = &self.body.shapes;
        let counts = |side: Value| {
            let linear = shapes.of_value(side, width).linear();
            linear.is_some_and(|it| {
                shapes.offsets(it).iter().copied().eq(0..self.lanes.into()) && shapes.cannot_wrap(it, width)
            })
        };
        let is_swapped = counts(sides[1]);
        let (counter, bound) = (sides[usize::from(is_swapped)], sides[usize::from(!is_swapped)]);
        if !counts(counter) || !shapes.is_uniform(bound) {
            return None;
        }
        let ends = [counter, bound].map(|side| self.held(side, width));
        let mut before = |signed, is_inclusive| self.lanes_before(&ends, signed, is_inclusive, width);
        let mask = match condition {
            IntCondition::Less { signed } => before(signed, is_swapped),
            IntCondition::LessOrEqual { signed } => before(signed, !is_swapped),
            IntCondition::Equal | IntCondition::NotEqual => {
                let [below, up_to] = [false, true].map(|is_inclusive| before(false, is_inclusive));
                self.text.binary("xor", &below, &up_to)
            }
        };
        let is_inverse = condition == IntCondition::NotEqual || is_swapped && condition != IntCondition::Equal;
        Some(self.text.binary_with("xor", &mask, if is_inverse { u64::MAX } else { 0 }))
    }

    /// The mask of the lanes that have yet to reach `bound`, counting from `first`.
    fn lanes_before(&mut self, [first, bound]: &[Val; 2], signed: bool, is_inclusive: bool, width: Width) -> Val {
        let [first, bound] =
            [first, bound].map(|end| self.text.binary_with("xor", end, if signed { width.sign_bit() } else { 0 }));
        let distance = self.text.call("usub.sat", &[&bound, &first]);
        let most = distance.ty.constant((self.lanes - u32::from(is_inclusive)).into());
        let count = self.text.call("umin", &[&distance, &most]);
        let mut count = self.text.resize(&count, 64, false);
        if is_inclusive {
            let has_any = self.text.compare("uge", &bound, &first);
            let one_more = self.text.resize(&has_any, 64, false);
            count = self.text.binary("add", &count, &one_more);
        }
        self.text.first_lanes(&count, self.lanes)
    }
}

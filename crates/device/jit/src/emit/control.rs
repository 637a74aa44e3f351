//! A warp's way from basic block to basic block.

use std::collections::{BTreeMap, BTreeSet};

use ptxkit_ir::{BasicBlockId, Op, Terminator};

use super::Emitter;
use super::value::{Type, Val};
use crate::analysis::{Entry, Route};

pub fn mask_variable(block: BasicBlockId) -> String {
    format!("%mask{}", block.0)
}

impl<'a> Emitter<'a> {
    pub fn basic_block(&mut self, block: BasicBlockId, entry: &'a Entry) {
        self.text.begin(&format!("bb{}", block.0));
        self.block = block;
        self.forget_registers();
        self.active = self.get(&mask_variable(block));
        if entry.may_be_empty {
            let (is_empty, skip, run) =
                (self.text.compare_with("eq", &self.active, 0), self.text.fresh("skip"), self.text.fresh("run"));
            self.text.branch(&is_empty, &skip, &run);
            self.text.begin(&skip);
            self.send(&entry.waiting, &[]);
            self.text.begin(&run);
        }
        let waiting = self.analysis.flow.waiting_during(block, &self.analysis.safepoints);
        if !self.pass_safepoint(entry) {
            return;
        }
        self.has_all_lanes = waiting.is_empty() && !entry.may_lack_lanes;
        if self.has_all_lanes {
            self.active = Type::I32.constant(u64::MAX);
        }
        if let Some(code) = self.analysis.scalar_loop_at(block) {
            self.consider_scalar_loop(code, waiting);
        }
        if !self.has_all_lanes && self.gains_by_whole_copy(block) {
            let [whole, partial] = ["whole", "partial"].map(|stem| self.text.fresh(stem));
            let is_whole = self.text.compare_with("eq", &self.active, u64::MAX);
            self.text.branch(&is_whole, &whole, &partial);
            self.text.begin(&whole);
            let active = std::mem::replace(&mut self.active, Type::I32.constant(u64::MAX));
            self.has_all_lanes = true;
            self.body(waiting);
            (self.active, self.has_all_lanes) = (active, false);
            self.text.begin(&partial);
            self.forget_registers();
        }
        self.body(waiting);
    }

    /// Lanes mostly agree, and without mask registers a mask costs more than what it guards.
    fn gains_by_whole_copy(&self, block: BasicBlockId) -> bool {
        let needs_mask = |op: &Op| {
            op.access().is_some_and(|access| self.parameter_offset(access).is_none())
                || self.loop_depths[block] > 0 && op.writes().iter().any(|&reg| self.analysis.must_blend(reg, block))
        };
        self.has_whole_copies
            && self.kernel.blocks[block].instructions.iter().any(|instruction| needs_mask(&instruction.op))
    }

    fn body(&mut self, waiting: &BTreeSet<BasicBlockId>) {
        let code = &self.kernel.blocks[self.block];
        code.instructions.iter().for_each(|instruction| self.instruction(instruction));
        self.terminator(code.terminator, waiting);
    }

    fn terminator(&mut self, terminator: Terminator, waiting: &BTreeSet<BasicBlockId>) {
        let active = self.active.clone();
        let Terminator::Branch { condition, then, otherwise } = terminator else {
            return self.send(waiting, &Vec::from_iter(terminator.successors().map(|target| (target, active.clone()))));
        };
        let condition = self.read_register(condition);
        if !condition.shape.is_uniform() {
            let holds = self.mask_of(&condition);
            let taken = self.text.binary("and", &active, &holds);
            let not_taken = self.text.binary("xor", &active, &taken);
            return self.send(waiting, &[(then, taken), (otherwise, not_taken)]);
        }
        let labels = [self.text.fresh("then"), self.text.fresh("else")];
        self.text.branch(condition.base(0), &labels[0], &labels[1]);
        for (label, target) in labels.iter().zip([then, otherwise]) {
            self.text.begin(label);
            self.send(waiting, &[(target, active.clone())]);
        }
    }

    /// Adds lanes to the masks of their targets, and goes to the earliest block that may have any.
    pub fn send(&mut self, waiting: &BTreeSet<BasicBlockId>, targets: &[(BasicBlockId, Val)]) {
        let mut masks = BTreeMap::<BasicBlockId, Val>::new();
        for (target, lanes) in targets.iter().filter(|(target, _)| !self.kernel.blocks[*target].is_bare_end()) {
            let earlier =
                masks.remove(target).or_else(|| waiting.contains(target).then(|| self.get(&mask_variable(*target))));
            masks.insert(*target, earlier.map_or(lanes.clone(), |earlier| self.text.binary("or", &earlier, lanes)));
        }
        let Some(route) = Route::new(waiting, masks.keys().copied()) else { return self.text.jump("ended") };
        let expected =
            &self.analysis.flow.entries[route.next].as_ref().expect("the analysis took this route too").waiting;
        masks.extend(expected.difference(&route.waiting).map(|&block| (block, Type::I32.zero())));
        for (block, mask) in masks {
            self.set(&mask_variable(block), &mask);
        }
        if route.next > self.block {
            self.renew_spin_budget(route.next);
        }
        self.text.jump(&format!("bb{}", route.next.0));
    }

    pub fn get(&mut self, variable: &str) -> Val {
        self.text.load(Type::I32, &Type::POINTER.named(variable))
    }

    pub fn set(&mut self, variable: &str, value: &Val) {
        self.text.store(value, &Type::POINTER.named(variable));
    }

    pub fn add_to(&mut self, variable: &str, amount: &Val) -> Val {
        let old = self.get(variable);
        let sum = self.text.binary("add", &old, amount);
        self.set(variable, &sum);
        sum
    }
}

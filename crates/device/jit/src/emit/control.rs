//! A gang's way from basic block to basic block.

use std::collections::{BTreeMap, BTreeSet};

use ptxkit_ir::{BasicBlockId, Guard, Instruction, Op, Operation, Terminator, Width};
use ptxkit_opt::shape::{Entry, Route};
use rustc_hash::FxHashSet;

use super::Emitter;
use crate::llvm::{Type, Val};
use crate::manifest::Action;
use crate::plan::Role;

type Waiting = BTreeSet<BasicBlockId>;

impl<'a> Emitter<'a, '_> {
    pub fn basic_block(&mut self, block: BasicBlockId, entry: &'a Entry) {
        let (body, shapes) = (self.body, &self.body.shapes);
        self.text.begin(&format!("bb{}", block.0));
        self.block = block;
        self.registers.forget_since(0);
        let waiting = shapes.flow.waiting_during(block, &shapes.safepoints);
        self.gang.is_full = entry.waiting.is_empty() && !entry.may_lack_lanes && !entry.may_be_empty;
        self.gang.active = if self.gang.is_full {
            self.all_lanes()
        } else {
            self.text.load(Type::int(self.lanes), &self.variables.active)
        };
        if entry.may_be_empty {
            let (is_empty, [skip, run]) =
                (self.text.compare_with("eq", &self.gang.active, 0), ["skip", "run"].map(|stem| self.text.fresh(stem)));
            self.text.branch(&is_empty, &skip, &run);
            self.text.begin(&skip);
            self.send(&entry.waiting, &[]);
            self.text.begin(&run);
        }
        if !self.pass_safepoint(entry) {
            return;
        }
        if waiting.is_empty() && !entry.may_lack_lanes {
            (self.gang.active, self.gang.is_full) = (self.all_lanes(), true);
        }
        let (code, mut index, mut on_exit) = (&body.function.blocks[block], 0, Vec::new());
        while let Some(instruction) = code.instructions.get(index) {
            match self.exit_that_needs(instruction) {
                Some(exit) => (on_exit.push((exit, index)), index += 1).1,
                None => index += self.instruction(index),
            }
        }
        if on_exit.is_empty() {
            self.clear_dead_variables(waiting);
        }
        self.terminator(code.terminator, waiting, &on_exit);
    }

    /// A blend that only lanes which leave a loop need is put off until some do. This gives the block that they go to.
    fn exit_that_needs(&self, instruction: &Instruction) -> Option<BasicBlockId> {
        let (shapes, within) = (&self.body.shapes, self.body.loops.around(self.block).next()?);
        let Op::Compute { operation: Operation::Move(_), dst, .. } = instruction.op else { return None };
        let code = &self.body.function.blocks[self.block];
        let Terminator::Branch { condition, then, otherwise } = code.terminator else { return None };
        let (exit, stay) = if within.contains(then) { (otherwise, then) } else { (then, otherwise) };
        let is_only_for_exit =
            !within.contains(exit) && shapes.must_blend(dst, self.block) && !shapes.is_live_in(dst, stay);
        let is_read = condition == dst || code.instructions.iter().any(|it| it.op.reads().any(|reg| reg == dst));
        (is_only_for_exit && !is_read).then_some(exit)
    }

    /// Otherwise a blend would seem to need the value from the loop's last trip, and keep it alive.
    fn clear_dead_variables(&mut self, waiting: &Waiting) {
        let (shapes, terminator) = (&self.body.shapes, self.body.function.blocks[self.block].terminator);
        if self.body.loops.depth(self.block) > 0 {
            let is_needed_later = |reg| {
                terminator.condition() == Some(reg)
                    || terminator.successors().chain(waiting.iter().copied()).any(|it| shapes.is_live_in(reg, it))
            };
            let is_dead =
                |&reg: &_| shapes.is_live_in(reg, self.block) && !is_needed_later(reg) && !self.body.is_term[reg];
            Vec::from_iter(self.registers.blended.iter().copied().filter(is_dead))
                .into_iter()
                .for_each(|reg| self.clear(reg));
        }
    }

    fn terminator(&mut self, terminator: Terminator, waiting: &Waiting, on_exit: &[(BasicBlockId, usize)]) {
        let active = self.gang.active.clone();
        let (condition, then, otherwise) = match terminator {
            Terminator::Branch { condition, then, otherwise } => (ptxkit_ir::Value::Reg(condition), then, otherwise),
            Terminator::Return if self.body.role == Role::Callee => return self.return_results(),
            Terminator::Exit if self.body.role == Role::Callee && self.lanes == 1 => {
                self.fail(Action::Exit, &[]);
                return self.text.line(format_args!("unreachable"));
            }
            _ => {
                return self
                    .send(waiting, &Vec::from_iter(terminator.successors().map(|target| (target, active.clone()))));
            }
        };
        let blend_for = |this: &mut Self, target| {
            on_exit.iter().filter(|it| it.0 == target).for_each(|it| _ = this.instruction(it.1))
        };
        if !self.shape(condition).is_uniform() {
            let holds = self.varying(condition, Width::Pred);
            let taken = self.text.binary("and", &active, &holds);
            let not_taken = self.text.binary("xor", &active, &taken);
            if let Some(&(exit, _)) = on_exit.first() {
                let leaves = self.text.compare_with("ne", if exit == then { &taken } else { &not_taken }, 0);
                self.only_if(&leaves, |this| blend_for(this, exit));
            }
            return self.send(waiting, &[(then, taken), (otherwise, not_taken)]);
        }
        let condition = self.held(condition, Width::Pred);
        let labels =
            [then, otherwise].map(|target| self.direct_label(waiting, target).ok_or_else(|| self.text.fresh("edge")));
        let [first, second] = labels.each_ref().map(|(Ok(label) | Err(label))| label);
        self.text.branch(&condition, first, second);
        for (label, target) in labels.iter().zip([then, otherwise]) {
            let (Err(label), mark) = (label, self.registers.mark()) else { continue };
            self.text.begin(label);
            blend_for(self, target);
            self.send(waiting, &[(target, active.clone())]);
            self.registers.forget_since(mark);
        }
    }

    /// Where all the active lanes go, if no mask changes on the way.
    fn direct_label(&self, waiting: &Waiting, target: BasicBlockId) -> Option<String> {
        let shapes = &self.body.shapes;
        match () {
            _ if !waiting.is_empty() => None,
            _ if shapes.drops(&self.body.function, target) => Some("ended".to_owned()),
            _ => shapes.flow.entries[target].as_ref()?.waiting.is_empty().then(|| format!("bb{}", target.0)),
        }
    }

    /// Adds lanes to the masks of their targets, and goes to the earliest block that may have any.
    fn send(&mut self, waiting: &Waiting, targets: &[(BasicBlockId, Val)]) {
        let mut masks = BTreeMap::<BasicBlockId, Val>::new();
        for (target, lanes) in
            targets.iter().filter(|(target, _)| !self.body.shapes.drops(&self.body.function, *target))
        {
            let earlier = masks.remove(target).or_else(|| waiting.contains(target).then(|| self.waiting_at(*target)));
            masks.insert(*target, earlier.map_or(lanes.clone(), |earlier| self.text.binary("or", &earlier, lanes)));
        }
        let Some(route) = Route::new(waiting, masks.keys().copied()) else { return self.text.jump("ended") };
        let expected =
            &self.body.shapes.flow.entries[route.next].as_ref().expect("the analysis took this route too").waiting;
        let next = masks.remove(&route.next).unwrap_or_else(|| self.waiting_at(route.next));
        if next.name != self.gang.active.name {
            self.text.store(&next, &self.variables.active);
        }
        masks.extend(expected.difference(&route.waiting).map(|&block| (block, next.ty.constant(0))));
        for (block, mask) in masks {
            let place = self.waiting_place(block);
            self.text.store(&mask, &place);
        }
        if route.next > self.block || self.is_for_loop_vectoriser() {
            return self.text.jump(&format!("bb{}", route.next.0));
        }
        // The front end has unrolled what gains by it.
        let hints = self.text.loop_hints("disable_nonforced");
        self.text.line(format_args!("br label %bb{}, !llvm.loop !{hints}", route.next.0));
    }

    /// Whether the loop that ends here has no checks, and so is one that LLVM can vectorise. One that has been unrolled
    /// is better left to the vectoriser of straight code.
    fn is_for_loop_vectoriser(&self) -> bool {
        const UNROLLED: usize = 4;
        let Some(within) = self.body.loops.around(self.block).next().filter(|it| it.is_innermost && self.lanes == 1)
        else {
            return false;
        };
        let mut ops = within.blocks().flat_map(|id| &self.body.function.blocks[id].instructions).map(|it| &it.op);
        let guards = Vec::from_iter(ops.clone().filter_map(|op| op.access()?.guard.results()));
        let is_unrolled = guards.len() >= UNROLLED * FxHashSet::from_iter(&guards).len().max(1);
        !is_unrolled
            && ops.all(|op| {
                op.access().map_or(op.effects().is_pure, |it| matches!(it.guard, Guard::Proven | Guard::Passed(_)))
            })
    }

    fn waiting_place(&mut self, block: BasicBlockId) -> Val {
        self.variables.waiting.entry(block).or_insert_with(|| self.text.variable(Type::int(self.lanes))).clone()
    }

    pub fn waiting_at(&mut self, block: BasicBlockId) -> Val {
        let place = self.waiting_place(block);
        self.text.load(Type::int(self.lanes), &place)
    }
}

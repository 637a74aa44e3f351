//! The round over the warps, and the way from block to block within one.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::offset_of;

use ptxkit_ir::{BarrierKind, BlockId, Op, Terminator, Value, Width};

use super::Emitter;
use super::held::{Held, stored_type};
use super::scattered::{LANE_INDICES, LANE_VALUES, WIDEST_ACCESS};
use super::text::{Type, Val};
use super::vouch::VOUCHED;
use crate::analysis::{Entry, Gate, Route};
use crate::frame::{ENDED, FIRST_STOP, NOT_STARTED, mask_offset};
use crate::rows::LANES;
use crate::run::{Context, FAILED, FINISHED, HANDED_OVER};

/// The function's own `i32` variables.
pub const BLOCK_X: &str = "%block_x";
const NEXT_WARP: &str = "%next_warp";
const ANY_AT_BARRIER: &str = "%any_at_barrier";
const ANY_HANDED_OVER: &str = "%any_handed_over";
const VOTES: &str = "%votes";
const LAST_VOTES: &str = "%last_votes";

pub const FAULT_LABEL: &str = "fault";

fn mask_variable(block: BlockId) -> String {
    format!("%mask{}", block.0)
}

impl<'a> Emitter<'a> {
    pub fn function(&mut self) {
        self.declare_variables();
        self.start_block();
        self.start_round();
        for (block, entry) in self.analysis.flow.entries.entries() {
            if let Some(entry) = entry {
                self.basic_block(block, entry);
            }
        }
        self.end_round();
    }

    fn declare_variables(&mut self) {
        self.text.begin("entry");
        let own = [BLOCK_X, NEXT_WARP, ANY_AT_BARRIER, ANY_HANDED_OVER, VOTES, LAST_VOTES, VOUCHED].map(str::to_owned);
        let masks = self.kernel.blocks.ids().map(mask_variable);
        for variable in
            own.into_iter().chain(masks).chain(self.patience_variables()).chain(self.scalar_loop_variables())
        {
            self.text.line(format_args!("{variable} = alloca i32"));
            self.set(&variable, &Type::I32.zero());
        }
        for (variable, bytes) in [(LANE_INDICES, 8), (LANE_VALUES, WIDEST_ACCESS)] {
            self.text.line(format_args!("{variable} = alloca [{} x i8], align 64", bytes * LANES));
        }
        self.declare_scalar_registers();
        for (ty, variable) in self.register_variables() {
            self.text.line(format_args!("{} = alloca {}", variable.name, stored_type(ty)));
        }
    }

    fn start_block(&mut self) {
        let first = self.context(Type::I32, offset_of!(Context, first_block));
        self.set(BLOCK_X, &first);
        self.text.jump("new_block");
        self.text.begin("new_block");
        let (x, shown) = (self.get(BLOCK_X), self.context(Type::POINTER, offset_of!(Context, block_x)));
        self.text.store(&x, &shown);
        self.patience_variables().iter().for_each(|variable| self.set(variable, &Type::I32.zero()));
        self.vouch_for_blocks();
    }

    fn start_round(&mut self) {
        let frames = Type::POINTER.named("%frames");
        let barriers: Vec<_> = (FIRST_STOP..).zip(&self.layout.stops).filter(|(_, stop)| !stop.is_hand_over).collect();
        for warp in (0..self.rows.warps()).filter(|_| !barriers.is_empty()) {
            let frame = self.text.offset_by(&frames, u64::from(warp) * u64::from(self.layout.size));
            self.text.store(&Type::I32.constant(NOT_STARTED.into()), &frame);
        }
        self.text.jump("warp");

        self.text.begin("warp");
        // The mask tells LLVM the range of every index that comes from the warp's number.
        let warp = self.get(NEXT_WARP);
        self.warp = self.text.binary_with("and", &warp, (self.rows.warps().next_power_of_two() - 1).into());
        let wide = self.text.resize(&self.warp, 64, false);
        let offset = self.text.binary_with("mul", &wide, self.layout.size.into());
        self.frame = self.text.offset(&frames, &offset);
        // Otherwise a blend would seem to need the previous warp's value, and keep it alive.
        for (ty, variable) in self.register_variables() {
            self.text.store(&stored_type(ty).zero(), &variable);
        }
        if barriers.is_empty() {
            self.text.jump("start");
        } else {
            let state = self.text.load(Type::I32, &self.frame);
            let resumes: String = barriers
                .iter()
                .map(|(number, stop)| format!(" i32 {number}, label %resume{}", stop.blocks[0].0))
                .collect();
            self.text.line(format_args!("switch {state}, label %impossible [ i32 {NOT_STARTED}, label %start i32 {ENDED}, label %next{resumes} ]"));
            self.text.begin("impossible");
            self.text.line(format_args!("unreachable"));
        }

        self.text.begin("start");
        let is_last = self.text.compare_with("eq", &self.warp, (self.rows.warps() - 1).into());
        let last_lanes = Type::I32.constant((1 << (self.rows.threads() - LANES * (self.rows.warps() - 1))) - 1);
        let lanes = self.text.select(&is_last, &last_lanes, &Type::I32.constant(u64::MAX));
        self.set(&mask_variable(BlockId::ENTRY), &lanes);
        self.text.jump("block0");
    }

    fn end_round(&mut self) {
        self.text.begin("ended");
        if !self.layout.stops.is_empty() {
            self.text.store(&Type::I32.constant(ENDED.into()), &self.frame);
        }
        self.text.jump("next");

        self.text.begin("next");
        let next = self.add_to(NEXT_WARP, &Type::I32.constant(1));
        let has_more = self.text.compare_with("ult", &next, self.rows.warps().into());
        self.text.branch(&has_more, "warp", "round_over");

        self.text.begin("round_over");
        let (handed_over, at_barrier, votes) = (self.get(ANY_HANDED_OVER), self.get(ANY_AT_BARRIER), self.get(VOTES));
        let [handed_over, at_barrier] = [handed_over, at_barrier].map(|flag| self.text.compare_with("ne", &flag, 0));
        self.set(LAST_VOTES, &votes);
        for variable in [NEXT_WARP, ANY_AT_BARRIER, VOTES] {
            self.set(variable, &Type::I32.zero());
        }
        self.text.branch(&handed_over, "hand_over", "keep");
        self.text.begin("keep");
        self.text.branch(&at_barrier, "warp", "block_over");
        self.text.begin("block_over");
        let (next, last) =
            (self.add_to(BLOCK_X, &Type::I32.constant(1)), self.context(Type::I32, offset_of!(Context, last_block_x)));
        let has_more = self.text.compare("ule", &next, &last);
        self.text.branch(&has_more, "new_block", "finish");
        for (label, code) in [("finish", FINISHED), ("hand_over", HANDED_OVER), (FAULT_LABEL, FAILED)] {
            self.text.begin(label);
            self.text.line(format_args!("ret i32 {code}"));
        }
    }

    fn basic_block(&mut self, block: BlockId, entry: &'a Entry) {
        self.text.begin(&format!("block{}", block.0));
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
        let waiting = self.analysis.flow.waiting_during(block, &self.analysis.gates);
        if !self.pass_gate(entry) {
            return;
        }
        self.has_all_lanes = waiting.is_empty() && !entry.may_lack_lanes;
        if self.has_all_lanes {
            self.active = Type::I32.constant(u64::MAX);
        }
        if let Some(code) = self.analysis.scalar_loop_at(block) {
            self.consider_scalar_loop(code, waiting);
        }
        let code = &self.kernel.blocks[block];
        code.instructions.iter().for_each(|instruction| self.instruction(instruction));
        self.terminator(code.terminator, waiting);
    }

    fn terminator(&mut self, terminator: Terminator, waiting: &BTreeSet<BlockId>) {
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
    pub fn send(&mut self, waiting: &BTreeSet<BlockId>, targets: &[(BlockId, Val)]) {
        let mut masks = BTreeMap::<BlockId, Val>::new();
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
            self.renew_patience(route.next);
        }
        self.text.jump(&format!("block{}", route.next.0));
    }

    /// False if no way leads past the gate.
    fn pass_gate(&mut self, entry: &Entry) -> bool {
        let gate = self.analysis.gates[self.block];
        if self.layout.stop_at(self.block, true).is_some() {
            let may_pass = match gate {
                Gate::Open | Gate::HandOver => {
                    self.stop(true);
                    return false;
                }
                Gate::Barrier => self.none_waits(entry, Value::Const(u32::MAX.into())),
                Gate::Collective { members } => self.none_waits(entry, members),
                Gate::Wait { head } => self.has_patience(head),
            };
            let (stop, pass, known) = (self.text.fresh("stop"), self.text.fresh("pass"), self.registers.clone());
            self.text.expect(&may_pass, &stop);
            self.text.jump(&pass);
            self.text.begin(&stop);
            self.stop(true);
            self.text.begin(&pass);
            self.registers = known;
        }
        if gate == Gate::Barrier {
            self.suspend_at_barrier();
        }
        true
    }

    /// Whether none of the lanes that the active ones name as members waits at another block.
    fn none_waits(&mut self, entry: &Entry, members: Value) -> Val {
        let mut named = self.read(members, Width::B32);
        if !named.shape.is_uniform() {
            let each = self.vector(&named);
            named = Held::single(self.reduce_active("or", &each));
        }
        let mut elsewhere = Type::I32.zero();
        for &block in &entry.waiting {
            let lanes = self.get(&mask_variable(block));
            elsewhere = self.text.binary("or", &elsewhere, &lanes);
        }
        let missing = self.text.binary("and", &elsewhere, named.base(0));
        self.text.compare_with("eq", &missing, 0)
    }

    fn suspend_at_barrier(&mut self) {
        if let Op::Barrier { kind: BarrierKind::Count { predicate, .. }, .. } =
            self.kernel.blocks[self.block].instructions[0].op
        {
            let predicate = self.read(predicate, Width::Pred);
            let holds = self.mask_of(&predicate);
            let in_favour = self.text.binary("and", &holds, &self.active);
            let count = self.text.call("ctpop", &[&in_favour]);
            self.add_to(VOTES, &count);
        }
        self.stop(false);

        self.text.begin(&format!("resume{}", self.block.0));
        self.forget_registers();
        let (frame, layout) = (self.frame.clone(), self.layout);
        let mask = self.text.offset_by(&frame, mask_offset(0).into());
        self.active = self.text.load(Type::I32, &mask);
        for &reg in layout.stop_at(self.block, false).iter().flat_map(|(_, stop)| &stop.live) {
            let held = self.restore(layout.slots[reg].expect("what is live at a stop has a slot"), &frame);
            self.overwrite(reg, held);
        }
    }

    /// What the barrier that has just been passed counted.
    pub fn last_votes(&mut self) -> Val {
        self.get(LAST_VOTES)
    }

    /// Saves the warp at the current block's gate, and goes on to the next warp.
    fn stop(&mut self, is_hand_over: bool) {
        let (frame, layout) = (self.frame.clone(), self.layout);
        let (number, stop) = layout.stop_at(self.block, is_hand_over).expect("the layout has every stop");
        self.text.store(&Type::I32.constant(number.into()), &frame);
        for (index, &block) in stop.blocks.iter().enumerate() {
            let (mask, place) =
                (self.get(&mask_variable(block)), self.text.offset_by(&frame, mask_offset(index).into()));
            self.text.store(&mask, &place);
        }
        for &reg in &stop.unsaved {
            let held = self.read_register(reg);
            self.save(&held, layout.slots[reg].expect("what is live at a stop has a slot"), &frame);
        }
        self.set(if is_hand_over { ANY_HANDED_OVER } else { ANY_AT_BARRIER }, &Type::I32.constant(1));
        self.text.jump("next");
    }

    fn register_variables(&self) -> Vec<(Type, Val)> {
        self.kernel
            .registers
            .ids()
            .filter(|&reg| self.outlives_block[reg])
            .flat_map(|reg| self.variables_of(reg))
            .collect()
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

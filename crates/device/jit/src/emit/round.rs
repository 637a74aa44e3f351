//! The function's skeleton: it takes one block after another, and goes round the warps of each.

use std::mem::offset_of;

use ptxkit_ir::BasicBlockId;

use super::Emitter;
use super::control::mask_variable;
use super::hoist::HOISTED;
use super::scattered::{LANE_INDICES, LANE_VALUES, WIDEST_ACCESS};
use super::shaped::stored_type;
use super::value::{Type, Val};
use crate::frame::{ENDED, NOT_STARTED, Reason};
use crate::rows::LANES;
use crate::run::{Context, DEOPTIMISED, FAILED, FINISHED, SUSPENDED};

/// The function's own `i32` variables.
pub const BLOCK_X: &str = "%block_x";
const NEXT_WARP: &str = "%next_warp";
pub const ANY_AT_BARRIER: &str = "%any_at_barrier";
pub const ANY_DEOPTIMISED: &str = "%any_deoptimised";
pub const ANY_SPINNING: &str = "%any_spinning";
/// Nonzero during the first round of a call that resumes a block.
const IS_RESUMING: &str = "%is_resuming";
pub const VOTES: &str = "%votes";
pub const LAST_VOTES: &str = "%last_votes";

pub const FAULT_LABEL: &str = "fault";

impl Emitter<'_> {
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
        let own = [
            BLOCK_X,
            NEXT_WARP,
            ANY_AT_BARRIER,
            ANY_DEOPTIMISED,
            ANY_SPINNING,
            IS_RESUMING,
            VOTES,
            LAST_VOTES,
            HOISTED,
        ]
        .map(str::to_owned);
        let masks = self.kernel.blocks.ids().map(mask_variable);
        for variable in own.into_iter().chain(masks).chain(self.spin_variables()).chain(self.scalar_loop_variables()) {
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
        if self.can_suspend() {
            let (resumes, place) = (self.context(Type::I32, offset_of!(Context, resumes)), self.saved_votes());
            let votes = self.text.load(Type::I32, &place);
            self.set(IS_RESUMING, &resumes);
            self.set(VOTES, &votes);
        }
        self.text.jump("thread_block");
        self.text.begin("thread_block");
        let (x, shown) = (self.get(BLOCK_X), self.context(Type::POINTER, offset_of!(Context, block_x)));
        self.text.store(&x, &shown);
        self.spin_variables().iter().for_each(|variable| self.set(variable, &Type::I32.zero()));
        self.hoist_checks();
        if self.can_suspend() {
            // Nothing ties the saved registers to this block's index and parameters, so its corners prove nothing.
            let (flag, hoisted) = (self.get(IS_RESUMING), self.get(HOISTED));
            let is_fresh = self.text.compare_with("eq", &flag, 0);
            let kept = self.text.select(&is_fresh, &hoisted, &Type::I32.zero());
            self.set(HOISTED, &kept);
        }
    }

    fn start_round(&mut self) {
        let frames = Type::POINTER.named("%frames");
        let barriers = self.resume_cases(Reason::Barrier);
        if self.can_suspend() {
            self.leave_if_resuming("warp");
        }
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
        if self.can_suspend() {
            self.resume_spinning_warp();
        }
        if barriers.is_empty() {
            self.text.jump("start");
        } else {
            let state = self.text.load(Type::I32, &self.frame);
            self.text.line(format_args!("switch {state}, label %impossible [ i32 {NOT_STARTED}, label %start i32 {ENDED}, label %next{barriers} ]"));
            self.text.begin("impossible");
            self.text.line(format_args!("unreachable"));
        }

        self.text.begin("start");
        let is_last = self.text.compare_with("eq", &self.warp, (self.rows.warps() - 1).into());
        let last_lanes = Type::I32.constant((1 << (self.rows.threads() - LANES * (self.rows.warps() - 1))) - 1);
        let lanes = self.text.select(&is_last, &last_lanes, &Type::I32.constant(u64::MAX));
        self.set(&mask_variable(BasicBlockId::ENTRY), &lanes);
        self.text.jump("bb0");
    }

    /// The cases of a `switch` that takes a warp back to its stop, for the stops that have this reason.
    fn resume_cases(&self, reason: Reason) -> String {
        let stops = self.layout.numbered_stops().filter(|(_, stop)| stop.reason == reason);
        stops.map(|(number, stop)| format!(" i32 {number}, label %resume{}", stop.blocks[0].0)).collect()
    }

    fn can_suspend(&self) -> bool {
        self.layout.stops.iter().any(|stop| stop.reason == Reason::Spin)
    }

    fn saved_votes(&mut self) -> Val {
        self.context(Type::POINTER, offset_of!(Context, votes))
    }

    fn leave_if_resuming(&mut self, label: &str) {
        let flag = self.get(IS_RESUMING);
        let is_fresh = self.text.compare_with("eq", &flag, 0);
        self.text.expect(&is_fresh, label);
    }

    /// In the round that a suspension interrupted, only the warps that spun go on. Those at the barrier stay there.
    fn resume_spinning_warp(&mut self) {
        self.leave_if_resuming("resuming");
        self.text.jump("fresh_round");
        self.text.begin("resuming");
        let (state, cases) = (self.text.load(Type::I32, &self.frame), self.resume_cases(Reason::Spin));
        self.text.line(format_args!("switch {state}, label %at_barrier [ i32 {ENDED}, label %next{cases} ]"));
        self.text.begin("at_barrier");
        self.set(ANY_AT_BARRIER, &Type::I32.constant(1));
        self.text.jump("next");
        self.text.begin("fresh_round");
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
        let (deoptimised, at_barrier, votes) = (self.get(ANY_DEOPTIMISED), self.get(ANY_AT_BARRIER), self.get(VOTES));
        let [deoptimised, at_barrier] = [deoptimised, at_barrier].map(|flag| self.text.compare_with("ne", &flag, 0));
        self.set(LAST_VOTES, &votes);
        for variable in [NEXT_WARP, ANY_AT_BARRIER, IS_RESUMING, VOTES] {
            self.set(variable, &Type::I32.zero());
        }
        self.text.branch(&deoptimised, "deoptimise", "keep");
        self.text.begin("keep");
        if self.can_suspend() {
            let flag = self.get(ANY_SPINNING);
            let is_spinning = self.text.compare_with("ne", &flag, 0);
            self.text.branch(&is_spinning, "suspend", "go_on");
            self.text.begin("suspend");
            let place = self.saved_votes();
            self.text.store(&votes, &place);
            self.text.line(format_args!("ret i32 {SUSPENDED}"));
            self.text.begin("go_on");
        }
        self.text.branch(&at_barrier, "warp", "thread_block_over");
        self.text.begin("thread_block_over");
        let (next, last) =
            (self.add_to(BLOCK_X, &Type::I32.constant(1)), self.context(Type::I32, offset_of!(Context, last_block_x)));
        let has_more = self.text.compare("ule", &next, &last);
        self.text.branch(&has_more, "thread_block", "finish");
        for (label, code) in [("finish", FINISHED), ("deoptimise", DEOPTIMISED), (FAULT_LABEL, FAILED)] {
            self.text.begin(label);
            self.text.line(format_args!("ret i32 {code}"));
        }
    }

    fn register_variables(&self) -> Vec<(Type, Val)> {
        self.kernel
            .registers
            .ids()
            .filter(|&reg| self.outlives_block[reg])
            .flat_map(|reg| self.variables_of(reg))
            .collect()
    }
}

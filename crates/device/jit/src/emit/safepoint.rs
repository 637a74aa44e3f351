//! Where a warp may stop: it saves itself at a barrier, in a wait, or for the interpreter.

use ptxkit_ir::{BarrierKind, Op, Value, Width};

use super::Emitter;
use super::control::mask_variable;
use super::round::{ANY_AT_BARRIER, ANY_DEOPTIMISED, ANY_SPINNING, LAST_VOTES, VOTES};
use super::shaped::Shaped;
use super::value::{Type, Val};
use crate::analysis::{Entry, Safepoint};
use crate::frame::{Reason, Stop, mask_offset};

impl Emitter<'_> {
    /// Writes the tests and the stops at the start of the current basic block. False if no way leads past them.
    pub fn pass_safepoint(&mut self, entry: &Entry) -> bool {
        let (safepoint, layout) = (self.analysis.safepoints[self.block], self.layout);
        let (barrier, rare): (Vec<_>, Vec<_>) =
            layout.stops_at(self.block).partition(|(_, stop)| stop.reason == Reason::Barrier);
        if let [(number, stop)] = rare[..] {
            let may_pass = match safepoint {
                Safepoint::None | Safepoint::Deoptimise => {
                    self.stop(number, stop);
                    return false;
                }
                Safepoint::Barrier => self.none_waits(entry, Value::Const(u32::MAX.into())),
                Safepoint::Collective { members } => self.none_waits(entry, members),
                Safepoint::Wait { head } => self.has_spin_budget(head),
            };
            let [stopping, pass] = ["stop", "pass"].map(|stem| self.text.fresh(stem));
            let (known, active) = (self.registers.clone(), self.active.clone());
            self.text.expect(&may_pass, &stopping);
            self.text.jump(&pass);
            self.text.begin(&stopping);
            self.stop(number, stop);
            if let (Safepoint::Wait { head }, Reason::Spin) = (safepoint, stop.reason) {
                // Going straight to the head leaves the loop with one entry, which LLVM needs to optimise it.
                self.resume(stop);
                self.renew_spin_budget(head);
                self.send(&entry.waiting, &[(head, self.active.clone())]);
            }
            self.text.begin(&pass);
            (self.registers, self.active) = (known, active);
        }
        if let [(number, stop)] = barrier[..] {
            self.vote();
            self.stop(number, stop);
            self.resume(stop);
        }
        true
    }

    /// Whether none of the lanes that the active ones name as members waits at another block.
    fn none_waits(&mut self, entry: &Entry, members: Value) -> Val {
        let mut named = self.read(members, Width::B32);
        if !named.shape.is_uniform() {
            let each = self.vector(&named);
            named = Shaped::single(self.reduce_active("or", &each));
        }
        let mut elsewhere = Type::I32.zero();
        for &block in &entry.waiting {
            let lanes = self.get(&mask_variable(block));
            elsewhere = self.text.binary("or", &elsewhere, &lanes);
        }
        let missing = self.text.binary("and", &elsewhere, named.base(0));
        self.text.compare_with("eq", &missing, 0)
    }

    /// Adds to the count of the barrier, if it keeps one.
    fn vote(&mut self) {
        if let Op::Barrier { kind: BarrierKind::Count { predicate, .. }, .. } =
            self.kernel.blocks[self.block].instructions[0].op
        {
            let predicate = self.read(predicate, Width::Pred);
            let holds = self.mask_of(&predicate);
            let in_favour = self.text.binary("and", &holds, &self.active);
            let count = self.text.call("ctpop", &[&in_favour]);
            self.add_to(VOTES, &count);
        }
    }

    /// Starts the code that a warp comes back to, and restores what the stop saved.
    fn resume(&mut self, stop: &Stop) {
        self.text.begin(&format!("resume{}", self.block.0));
        self.forget_registers();
        let (frame, layout) = (self.frame.clone(), self.layout);
        for (index, &block) in stop.blocks.iter().enumerate() {
            let place = self.text.offset_by(&frame, mask_offset(index).into());
            match self.text.load(Type::I32, &place) {
                mask if index == 0 => self.active = mask,
                mask => self.set(&mask_variable(block), &mask),
            }
        }
        for &reg in &stop.live {
            let shaped = self.restore(layout.slots[reg].expect("what is live at a stop has a slot"), &frame);
            self.overwrite(reg, shaped);
        }
    }

    /// What the barrier that has just been passed counted.
    pub fn last_votes(&mut self) -> Val {
        self.get(LAST_VOTES)
    }

    /// Saves the warp at the current block's safepoint, and goes on to the next warp.
    fn stop(&mut self, number: u32, stop: &Stop) {
        let (frame, layout) = (self.frame.clone(), self.layout);
        self.text.store(&Type::I32.constant(number.into()), &frame);
        for (index, &block) in stop.blocks.iter().enumerate() {
            let (mask, place) =
                (self.get(&mask_variable(block)), self.text.offset_by(&frame, mask_offset(index).into()));
            self.text.store(&mask, &place);
        }
        for &reg in &stop.unsaved {
            let shaped = self.read_register(reg);
            self.save(&shaped, layout.slots[reg].expect("what is live at a stop has a slot"), &frame);
        }
        let flag = match stop.reason {
            Reason::Barrier => ANY_AT_BARRIER,
            Reason::Spin => ANY_SPINNING,
            Reason::Deoptimise => ANY_DEOPTIMISED,
        };
        self.set(flag, &Type::I32.constant(1));
        self.text.jump("next");
    }
}

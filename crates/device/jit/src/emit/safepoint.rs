//! Where a warp may stop: it saves itself at a barrier, or for the interpreter.

use ptxkit_ir::{BarrierKind, Op, Value, Width};

use super::Emitter;
use super::control::mask_variable;
use super::round::{ANY_AT_BARRIER, ANY_DEOPTIMISED, LAST_VOTES, VOTES};
use super::shaped::Shaped;
use super::value::{Type, Val};
use crate::analysis::{Entry, Safepoint};
use crate::frame::mask_offset;

impl Emitter<'_> {
    /// False if no way leads past the safepoint.
    pub fn pass_safepoint(&mut self, entry: &Entry) -> bool {
        let safepoint = self.analysis.safepoints[self.block];
        if self.layout.stop_at(self.block, true).is_some() {
            let may_pass = match safepoint {
                Safepoint::None | Safepoint::Deoptimise => {
                    self.stop(true);
                    return false;
                }
                Safepoint::Barrier => self.none_waits(entry, Value::Const(u32::MAX.into())),
                Safepoint::Collective { members } => self.none_waits(entry, members),
                Safepoint::Wait { head } => self.has_spin_budget(head),
            };
            let (stop, pass, known) = (self.text.fresh("stop"), self.text.fresh("pass"), self.registers.clone());
            self.text.expect(&may_pass, &stop);
            self.text.jump(&pass);
            self.text.begin(&stop);
            self.stop(true);
            self.text.begin(&pass);
            self.registers = known;
        }
        if safepoint == Safepoint::Barrier {
            self.suspend_at_barrier();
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
            let shaped = self.restore(layout.slots[reg].expect("what is live at a stop has a slot"), &frame);
            self.overwrite(reg, shaped);
        }
    }

    /// What the barrier that has just been passed counted.
    pub fn last_votes(&mut self) -> Val {
        self.get(LAST_VOTES)
    }

    /// Saves the warp at the current block's safepoint, and goes on to the next warp.
    fn stop(&mut self, deoptimises: bool) {
        let (frame, layout) = (self.frame.clone(), self.layout);
        let (number, stop) = layout.stop_at(self.block, deoptimises).expect("the layout has every stop");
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
        self.set(if deoptimises { ANY_DEOPTIMISED } else { ANY_AT_BARRIER }, &Type::I32.constant(1));
        self.text.jump("next");
    }
}

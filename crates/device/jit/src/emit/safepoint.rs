//! Where a warp may stop: at a barrier, in a loop that waits, or for the interpreter to take over.

use ptxkit_ir::{BasicBlockId, Callee, Control, Op, Reg, Terminator, Value, Width};
use ptxkit_opt::shape::{Entry, Safepoint};

use super::Emitter;
use super::step::Argument;
use crate::llvm::{Type, Val};
use crate::manifest::{Action, Coverage, OpText};
use crate::plan::Role;

impl Emitter<'_, '_> {
    /// Writes the tests at the start of the current basic block. False if no way leads past them.
    pub fn pass_safepoint(&mut self, entry: &Entry) -> bool {
        let (block, may_deoptimise) = (self.block, self.body.may_deoptimise_at(self.block));
        let first = self.body.function.blocks[block].instructions.first();
        self.origin = first.map_or(self.origin, |instruction| instruction.origin);
        let may_pass = match self.body.shapes.safepoints[block] {
            Safepoint::Wait => self.end_trip(entry),
            _ if !may_deoptimise => return true,
            Safepoint::None | Safepoint::Deoptimise => {
                self.output.header.coverage = Coverage::Deoptimises;
                self.deoptimise(entry);
                return false;
            }
            Safepoint::Collective { members } => self.none_waits(entry, members),
            Safepoint::Gather => {
                let none_waits = self.none_waits(entry, Value::Const(u32::MAX.into()));
                match first.map(|instruction| &instruction.op) {
                    Some(Op::Call(call)) if let Callee::Indirect(address) = call.callee => {
                        let (all, one) = (self.vector(address, Width::B64), self.of_first_active(address, Width::B64));
                        let others = self.differing(&all, &one);
                        let has_one_callee = self.none_active(&others);
                        self.text.binary("and", &none_waits, &has_one_callee)
                    }
                    _ => none_waits,
                }
            }
        };
        if may_deoptimise {
            self.unless(&may_pass, |this| {
                this.deoptimise(entry);
                let label = this.text.fresh("never");
                this.text.begin(&label);
            });
        }
        true
    }

    /// The mask of the lanes that do not hold this scalar.
    pub fn differing(&mut self, values: &Val, scalar: &Val) -> Val {
        let copies = self.text.splat(scalar, self.lanes);
        let differs = self.text.compare("ne", values, &copies);
        self.mask_of(&differs)
    }

    fn lanes_at(&mut self, blocks: impl Iterator<Item = BasicBlockId>) -> Val {
        blocks.fold(Type::int(self.lanes).constant(0), |so_far, block| {
            let lanes = self.waiting_at(block);
            self.text.binary("or", &lanes, &so_far)
        })
    }

    /// Whether none of the lanes that the active ones name as members waits at another block.
    fn none_waits(&mut self, entry: &Entry, members: Value) -> Val {
        let named = self.operand(members, Width::B32);
        let (named, elsewhere) = (self.reduce_active("or", &named, 0), self.lanes_at(entry.waiting.iter().copied()));
        let missing = self.text.binary("and", &elsewhere, &named);
        self.text.compare_with("eq", &missing, 0)
    }

    /// Notes the results of an instruction that polls, as the interpreter does.
    pub fn observe(&mut self, results: &[Val]) {
        if self.plan.grid.is_some() {
            return;
        }
        let place = self.digest_place();
        let mut digest = self.text.load(Type::I64, &place);
        for result in results {
            let sum = self.reduce_active("add", result, 0);
            let sum = self.text.resize(&sum, 64, false);
            digest = self.text.binary("add", &digest, &sum);
        }
        let doubled = self.text.binary_with("shl", &digest, 1);
        let marked = self.text.binary_with("or", &doubled, 1);
        self.text.store(&marked, &place);
    }

    /// Lets the scheduler count a trip that has polled. Tells whether the warp is to stay in compiled code.
    fn end_trip(&mut self, entry: &Entry) -> Val {
        let place = self.digest_place();
        let digest = self.text.load(Type::I64, &place);
        let has_polled = self.text.compare_with("ne", &digest, 0);
        let report = |this: &mut Self| {
            let starved = Vec::from_iter(entry.waiting.iter().copied().filter(|&block| this.may_do_work(block)));
            let held_back = this.lanes_at(starved.into_iter());
            let held_back = Argument { value: this.text.resize(&held_back, 32, false), width: Width::B32 };
            let (answer, _) = this.step(Action::Trip, &[held_back], &[]);
            vec![this.text.compare_with("eq", &answer, 0)]
        };
        self.either(&has_polled, false, report, |_| vec![Type::BOOL.constant(1)]).remove(0)
    }

    /// Whether lanes that go on from `block` may do more than compute, before they come to a barrier or end.
    fn may_do_work(&self, mut block: BasicBlockId) -> bool {
        loop {
            let code = &self.body.function.blocks[block];
            let effect =
                code.instructions.iter().map(|instruction| instruction.op.effects()).find(|effects| !effects.is_pure);
            match (effect, code.terminator) {
                (Some(effects), _) => {
                    return effects.control != Control::Barrier
                        || !matches!(
                            code.instructions[0].op,
                            Op::Barrier {
                                kind: ptxkit_ir::BarrierKind::Wait | ptxkit_ir::BarrierKind::Count { .. },
                                ..
                            }
                        );
                }
                (None, Terminator::Jump(next)) if next > block => block = next,
                (None, Terminator::Return) => return self.body.role == Role::Callee,
                (None, terminator) => return terminator != Terminator::Exit,
            }
        }
    }

    /// Waits for the other warps, and gives what the barrier has counted.
    pub fn barrier(&mut self, op: &Op) -> Vec<Val> {
        let (op, arguments, _) = self.operands_of(op);
        vec![self.step(Action::Barrier(OpText(ptxkit_ir::Instruction { op, origin: self.origin })), &arguments, &[]).0]
    }

    /// Saves the warp at the start of the current block, and returns.
    fn deoptimise(&mut self, entry: &Entry) {
        let blocks = Vec::from_iter([self.block].into_iter().chain(entry.waiting.iter().copied()));
        let live =
            std::collections::BTreeSet::from_iter(blocks.iter().flat_map(|&block| self.body.shapes.live_in(block)));
        self.stop(&blocks, live.into_iter());
    }

    /// Saves the warp in the call that starts the current block, whose callee has been deoptimised, and returns.
    pub fn deoptimise_caller(&mut self) {
        let (shapes, code) = (&self.body.shapes, &self.body.function.blocks[self.block]);
        let is_read_later = |&reg: &Reg| {
            let rest = code.instructions[1..].iter().flat_map(|instruction| instruction.op.reads());
            rest.chain(code.terminator.condition()).any(|read| read == reg)
                || code.terminator.successors().any(|it| shapes.is_live_in(reg, it))
        };
        self.stop(&[self.block], shapes.live_in(self.block).filter(is_read_later));
    }

    fn stop(&mut self, blocks: &[BasicBlockId], live: impl Iterator<Item = Reg>) {
        let (mut values, mut inputs) = (Vec::new(), Vec::new());
        let mut add = |this: &Self, register: u32, value: Val, width| {
            inputs.push(crate::manifest::Input { cell: this.cell(value.ty, width), register, term: None });
            values.push(value);
        };
        for reg in live {
            let width = self.body.function.registers[reg];
            let value = self.operand(Value::Reg(reg), width);
            add(self, reg.0, value, width);
        }
        let top = self.text.load(Type::I64, &self.variables.top);
        [self.variables.frame.clone(), self.variables.callers_top.clone(), top]
            .into_iter()
            .for_each(|it| add(self, 0, it, Width::B64));
        for &block in blocks {
            let lanes = if block == self.block { self.gang.active.clone() } else { self.waiting_at(block) };
            add(self, 0, lanes, Width::B32);
        }
        let action = Action::Stop { function: self.body.id.0, blocks: blocks.iter().map(|block| block.0).collect() };
        let step = self.add_step(inputs, Vec::new(), action);
        self.take_step(&step, &Vec::from_iter(&values), &[]);
        self.return_deoptimised();
    }
}

//! Picks the inline code for an instruction, or else calls Rust for it.

use std::mem::offset_of;

use ptxkit_ir::matrix::MatrixProduct;
use ptxkit_ir::{Access, Callee, Collective, Id, Instruction, Op, Reg, SystemCall};

use super::Emitter;
use super::matrix::is_inline_product;
use super::operation::is_inline;
use super::round::FAULT_LABEL;
use super::shaped::Shaped;
use super::value::Type;
use crate::analysis::is_inline_atomic;
use crate::frame::{Slot, SlowStep};
use crate::run::Context;

/// Whether generated code carries out the op itself, and calls Rust only if a check fails or to report a fault.
pub fn is_call_for_miss(op: &Op) -> bool {
    matches!(op, Op::Trap) || inline_access(op).is_some() || inline_product(op).is_some()
}

fn inline_access(op: &Op) -> Option<&Access> {
    op.access()
        .filter(|access| !access.is_indivisible_vector())
        .filter(|_| !op.effects().touches_copies && !matches!(op, Op::Atomic { op, .. } if !is_inline_atomic(*op)))
}

fn inline_product(op: &Op) -> Option<&MatrixProduct> {
    let Op::Call(call) = op else { return None };
    let Callee::System(SystemCall::MultiplyMatrices(product)) = &call.callee else { return None };
    is_inline_product(product).then_some(product)
}

impl Emitter<'_> {
    pub fn instruction(&mut self, instruction: &Instruction) {
        let op = &instruction.op;
        let inline = match *op {
            Op::Compute { operation, dst, args: values } if is_inline(operation) => {
                let args: Vec<Shaped> = (0..operation.arity())
                    .map(|index| self.read(values[index], operation.argument_width(index)))
                    .collect();
                let (result, form) = (
                    self.apply(operation, &args, self.analysis.shows_nan[dst]),
                    self.indexed_result(operation, &values, &args),
                );
                self.write(dst, &result);
                return self.indexed.extend(form.map(|form| (dst, form)));
            }
            Op::Special { special, .. } => self.special(special, self.written_shape(op)).map(|shaped| vec![shaped]),
            Op::Call(ref call) if let Some(product) = inline_product(op) => {
                Some(self.multiply_matrices(instruction, product, call))
            }
            _ if let Some(access) = inline_access(op) => Some(self.access(instruction, access)),
            Op::Collective { kind: Collective::Ballot, members, args: [predicate, _], .. } => {
                Some(vec![self.ballot(members, predicate)])
            }
            Op::Collective { kind: Collective::Shuffle, args: [value, source], .. } => {
                Some(vec![self.shuffle(value, source)])
            }
            Op::Barrier { .. } => Some(vec![Shaped::single(self.last_votes())]),
            Op::Fence { .. } => {
                self.text.line(format_args!("fence seq_cst"));
                Some(Vec::new())
            }
            _ => None,
        };
        let results = inline.unwrap_or_else(|| self.slow_step(instruction));
        if op.effects().polls {
            self.observe(&results);
        }
        for (&dst, result) in op.writes().iter().zip(&results) {
            self.write(dst, result);
        }
    }

    /// Has Rust carry out the instruction, and gives its results.
    pub fn slow_step(&mut self, instruction: &Instruction) -> Vec<Shaped> {
        let scratch = self.context(Type::POINTER, offset_of!(Context, scratch));
        let result_shape = self.written_shape(&instruction.op);
        let (mut instruction, mut slots, mut end) = (instruction.clone(), Vec::new(), 0);
        instruction.op.rename_reads(|reg| {
            let shaped = self.read_register(reg);
            slots.push(Slot::at(&mut end, self.kernel.registers[reg], shaped.shape, self.rows));
            self.save(&shaped, slots[slots.len() - 1], &scratch);
            Reg::new(slots.len() - 1)
        });
        if let Some(access) = instruction.op.access_mut() {
            access.site = self.range_holder(access.site);
        }
        let input_count = slots.len();
        for reg in instruction.op.writes_mut() {
            slots.push(Slot::at(&mut end, self.kernel.registers[*reg], result_shape, self.rows));
            *reg = Reg::new(slots.len() - 1);
        }
        let function = self.context(Type::POINTER, offset_of!(Context, slow_step));
        let server = self.context(Type::POINTER, offset_of!(Context, server));
        let (step, warp, active) = (self.slow_steps.len(), &self.warp, &self.active);
        let status = self
            .text
            .value(Type::I32, format_args!("call i32 {}({server}, i32 {step}, {warp}, {active})", function.name));
        let went_well = self.text.compare_with("ne", &status, 0);
        self.text.expect(&went_well, FAULT_LABEL);
        self.invalidate_hoisted_checks();
        let results = slots[input_count..].iter().map(|&slot| self.restore(slot, &scratch)).collect();
        self.slow_steps.push(SlowStep { instruction, slots, input_count, scratch_bytes: end });
        results
    }
}

//! The instructions that do not touch memory, and the call into Rust for what is not done inline.

use std::mem::offset_of;

use ptxkit_ir::matrix::MatrixProduct;
use ptxkit_ir::{Access, Callee, Collective, Id, Instruction, Op, Reg, Special, SystemCall, Value, Width};

use super::Emitter;
use super::control::{BLOCK_X, FAULT_LABEL};
use super::held::Held;
use super::matrix::is_inline_product;
use super::operation::is_inline;
use super::text::{Type, Val};
use crate::analysis::{Shape, is_inline_atomic};
use crate::frame::{Slot, SlowStep};
use crate::rows::LANES;
use crate::run::Context;

/// Whether generated code carries out the op itself, and calls Rust only if a check fails.
pub fn is_call_for_miss(op: &Op) -> bool {
    inline_access(op).is_some() || inline_product(op).is_some()
}

fn inline_access(op: &Op) -> Option<&Access> {
    op.access().filter(|_| !matches!(op, Op::Atomic { op, .. } if !is_inline_atomic(*op)))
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
                let args: Vec<Held> = (0..operation.arity())
                    .map(|index| self.read(values[index], operation.argument_width(index)))
                    .collect();
                let (result, form) = (
                    self.apply(operation, &args, self.analysis.shows_nan[dst]),
                    self.indexed_result(operation, &values, &args),
                );
                self.write(dst, &result);
                return self.indexed.extend(form.map(|form| (dst, form)));
            }
            Op::Special { special, .. } => self.special(special, self.written_shape(op)).map(|held| vec![held]),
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
            Op::Barrier { .. } => Some(vec![Held::single(self.last_votes())]),
            Op::Fence => {
                self.text.line(format_args!("fence seq_cst"));
                Some(Vec::new())
            }
            _ => None,
        };
        let results = inline.unwrap_or_else(|| self.slow_step(instruction));
        if op.polls() {
            self.observe(&results);
        }
        for (&dst, result) in op.writes().iter().zip(&results) {
            self.write(dst, result);
        }
    }

    /// Has Rust carry out the instruction, and gives its results.
    pub fn slow_step(&mut self, instruction: &Instruction) -> Vec<Held> {
        let scratch = self.context(Type::POINTER, offset_of!(Context, scratch));
        let result_shape = self.written_shape(&instruction.op);
        let (mut instruction, mut slots, mut end) = (instruction.clone(), Vec::new(), 0);
        instruction.op.rename_reads(|reg| {
            let held = self.read_register(reg);
            slots.push(Slot::at(&mut end, self.kernel.registers[reg], held.shape, self.rows));
            self.save(&held, slots[slots.len() - 1], &scratch);
            Reg::new(slots.len() - 1)
        });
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
        self.withdraw_vouching();
        let results = slots[input_count..].iter().map(|&slot| self.restore(slot, &scratch)).collect();
        self.slow_steps.push(SlowStep { instruction, slots, input_count, scratch_bytes: end });
        results
    }

    /// The number within its block of the thread in each lane.
    pub fn thread_numbers(&mut self) -> Val {
        let first = self.text.binary_with("mul", &self.warp, LANES.into());
        let firsts = self.text.splat(&first, LANES);
        self.text.binary("add", &firsts, &Type::I32.list(0..LANES.into()))
    }

    /// `None` for the registers that are seldom read.
    pub fn special(&mut self, special: Special, shape: Shape) -> Option<Held> {
        let row_starts =
            |count: usize| (0..count as u64).map(|row| row * u64::from(self.rows.length)).collect::<Vec<_>>();
        let row_starts = row_starts(shape.linear().map_or(0, |linear| linear.base_count(self.rows)));
        let parts = match special {
            Special::ThreadIndex(axis) if let Some(thread) = self.lone_thread() => vec![self.coordinate(&thread, axis)],
            Special::Lane if let Some(lane) = &self.lane => vec![lane.number.clone()],
            Special::ThreadIndex(axis) if shape == Shape::Varying => {
                let threads = self.thread_numbers();
                vec![self.coordinate(&threads, axis)]
            }
            Special::ThreadIndex(axis) => {
                let first = self.text.binary_with("mul", &self.warp, LANES.into());
                let threads: Vec<Val> =
                    row_starts.into_iter().map(|start| self.text.binary_with("add", &first, start)).collect();
                threads.iter().map(|thread| self.coordinate(thread, axis)).collect()
            }
            Special::Lane => row_starts.into_iter().map(|start| Type::I32.constant(start)).collect(),
            Special::Warp => vec![self.warp.clone()],
            Special::ActiveMask => vec![self.active.clone()],
            Special::BlockIndex(0) => vec![self.get(BLOCK_X)],
            Special::BlockIndex(axis) => {
                vec![self.context(Type::I32, offset_of!(Context, first_block) + 4 * usize::from(axis))]
            }
            Special::GridSize(axis) => {
                vec![self.context(Type::I32, offset_of!(Context, grid_size) + 4 * usize::from(axis))]
            }
            Special::Address(variable) => {
                let addresses = self.context(Type::POINTER, offset_of!(Context, variables));
                vec![self.text.load_invariant(Type::I64, &addresses, 8 * u64::from(variable.0))]
            }
            _ => return None,
        };
        Some(Held::new(shape, parts))
    }

    fn coordinate(&mut self, thread: &Val, axis: u8) -> Val {
        let (inner, outer) = self.rows.block_size.split_at(axis.into());
        let steps = self.text.binary_with("udiv", thread, inner.iter().product::<u32>().into());
        let is_outermost = outer[1..].iter().all(|&length| length == 1);
        if is_outermost { steps } else { self.text.binary_with("urem", &steps, outer[0].into()) }
    }

    fn ballot(&mut self, members: Value, predicate: Value) -> Held {
        let (members, predicate) = (self.read(members, Width::B32), self.read(predicate, Width::Pred));
        let holds = self.mask_of(&predicate);
        let votes = self.text.binary("and", &holds, &self.active);
        let (votes, members) = match members.shape.is_uniform() {
            true => (votes, members.base(0).clone()),
            false => (self.text.splat(&votes, LANES), self.vector(&members)),
        };
        Held::single(self.text.binary("and", &votes, &members))
    }

    fn shuffle(&mut self, value: Value, source: Value) -> Held {
        let (value, source) = (self.read(value, Width::B32), self.read(source, Width::B32));
        let values = self.vector(&value);
        let sources = if source.shape.is_uniform() { source.base(0).clone() } else { self.vector(&source) };
        let sources = self.text.binary_with("and", &sources, (LANES - 1).into());
        let taken = if source.shape.is_uniform() {
            self.text.extract(&values, &sources)
        } else {
            self.permute(&values, &sources)
        };
        // Idle sources are zeroed afterwards. Permuting a masked constant can send LLVM 19 into an endless loop.
        let active = self.text.splat_like(&self.active, &sources);
        let from_source = self.text.binary("lshr", &active, &sources);
        let is_active = self.text.resize(&from_source, 1, false);
        Held::single(self.text.select(&is_active, &taken, &taken.ty.zero()))
    }

    /// The sources are mostly constants, and LLVM then makes one instruction of all this.
    fn permute(&mut self, values: &Val, sources: &Val) -> Val {
        let take = |lane| {
            let source = self.text.extract(sources, &Type::I32.constant(lane));
            self.text.extract(values, &source)
        };
        let taken: Vec<Val> = (0..LANES.into()).map(take).collect();
        self.text.gather_scalars(&taken)
    }
}

//! Finds where lanes can diverge, and which registers need no vector.
//!
//! One rule ties the two together. A register can be a scalar only if it is never written while lanes that still need
//! its old value wait at another block. That covers both the join after a divergent branch and a loop that lanes
//! leave at different times, with no need for SSA form or for reducible control flow.

mod flow;
mod origin;
mod safepoint;
mod scalar;
mod shape;
mod taint;
mod transfer;

use fixedbitset::FixedBitSet;
use ptxkit_ir::{BasicBlockId, Collective, Function, Id, IdVec, Op, Reg, Space, Special, Value};

pub use flow::{Entry, Flow, Route};
pub use origin::range_holders;
pub use safepoint::{Safepoint, may_deoptimise};
pub use scalar::{GATHER_COST, ScalarLoop, is_inline_atomic};
pub use shape::{Linear, Shape, Wrap};
pub use taint::shows_nan_itself;
pub use transfer::{Argument, result_shape};

use crate::host::Vectors;
use crate::rows::Rows;

pub struct Analysis {
    pub rows: Rows,
    pub vectors: Vectors,
    pub safepoints: IdVec<BasicBlockId, Safepoint>,
    pub flow: Flow,
    pub shapes: IdVec<Reg, Shape>,
    /// Whether the bits of a NaN in the register can be seen, so that it has to be the canonical one.
    pub shows_nan: IdVec<Reg, bool>,
    /// Whether the register probably holds a generic address of local memory. A wrong guess only costs time.
    pub points_to_local: IdVec<Reg, bool>,
    pub scalar_loops: Vec<ScalarLoop>,
    live_in: IdVec<BasicBlockId, FixedBitSet>,
}

impl Analysis {
    pub fn of(kernel: &Function, rows: Rows, vectors: Vectors) -> Self {
        let safepoints = safepoint::find(kernel);
        let mut analysis = Self {
            rows,
            vectors,
            flow: Flow::at_start(kernel, rows),
            safepoints,
            shapes: kernel.registers.table(Shape::Unknown),
            shows_nan: taint::shows_nan(kernel),
            points_to_local: taint::points_to_local(kernel),
            scalar_loops: Vec::new(),
            live_in: ptxkit_ir::live_in(kernel),
        };
        analysis.settle(kernel);
        analysis.scalar_loops = scalar::find(kernel, &analysis);
        if !analysis.scalar_loops.is_empty() {
            analysis.settle(kernel);
        }
        analysis
    }

    pub fn scalar_loop_at(&self, head: BasicBlockId) -> Option<&ScalarLoop> {
        self.scalar_loops.iter().find(|code| code.head == head)
    }

    pub fn live_in(&self, block: BasicBlockId) -> impl Iterator<Item = Reg> {
        self.live_in[block].ones().map(Reg::new)
    }

    /// Whether a write in `block` must leave the register as it is in the lanes that wait elsewhere.
    pub fn must_blend(&self, reg: Reg, block: BasicBlockId) -> bool {
        self.flow.waiting_during(block, &self.safepoints).iter().any(|&other| self.live_in[other].contains(reg.index()))
    }

    /// The shape of what an op writes, before other writes and waiting lanes are taken into account.
    pub fn written_shape(&self, op: &Op, kernel: &Function) -> Shape {
        let uniform_if = |value: Value| match self.argument(value).shape {
            Shape::Unknown => Shape::Unknown,
            shape if shape.is_uniform() => Shape::UNIFORM,
            _ => Shape::Varying,
        };
        match op {
            Op::Compute { operation, args, .. } => {
                result_shape(*operation, args.map(|value| self.argument(value)), self.rows)
            }
            Op::Special { special, .. } => special_shape(*special, self.rows),
            // The same local address names other bytes in each thread.
            Op::Load { access, .. } if access.space == Space::Local => Shape::Varying,
            Op::Load { access, .. } if access.space == Space::Generic && kernel.frame.size > 0 => Shape::Varying,
            Op::Load { access, .. } => uniform_if(access.base),
            Op::Collective { kind: Collective::Ballot, members, .. } => uniform_if(*members),
            Op::Collective { kind: Collective::Shuffle, args: [_, source], .. } => uniform_if(*source),
            Op::Barrier { .. } => Shape::UNIFORM,
            _ => Shape::Varying,
        }
    }

    fn argument(&self, value: Value) -> Argument {
        match value {
            Value::Reg(reg) => Argument { shape: self.shapes[reg], constant: None },
            Value::Const(bits) => Argument::constant(bits),
        }
    }

    /// Shapes only ever widen, and divergence only ever grows with them.
    fn settle(&mut self, kernel: &Function) {
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for (id, block) in kernel.blocks.entries() {
                if self.flow.entries[id].is_none() {
                    continue;
                }
                for op in block.instructions.iter().map(|instruction| &instruction.op) {
                    let written = self.written_shape(op, kernel);
                    for &reg in op.writes() {
                        let shape =
                            if self.must_blend(reg, id) { Shape::Varying } else { self.shapes[reg].join(written) };
                        has_changed |= std::mem::replace(&mut self.shapes[reg], shape) != shape;
                    }
                }
                for (next, arrival) in self.flow.departures(id, kernel, self) {
                    has_changed |= self.flow.arrive(next, arrival);
                }
            }
        }
    }
}

fn special_shape(special: Special, rows: Rows) -> Shape {
    let has_rows = rows.count() > 1;
    let counting =
        |per_row| Shape::Linear(Linear { per_row, stride: 1, zeros: rows.length.trailing_zeros(), wrap: None });
    match special {
        Special::ThreadIndex(_) if !rows.are_regular => Shape::Varying,
        Special::ThreadIndex(0) => counting(false),
        Special::ThreadIndex(_) => Shape::Linear(Linear { per_row: has_rows, ..Linear::UNIFORM }),
        Special::Lane => counting(has_rows),
        _ => Shape::UNIFORM,
    }
}

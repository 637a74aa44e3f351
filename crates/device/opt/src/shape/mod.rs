//! Finds where the lanes of a gang can diverge, and which registers need no vector.
//!
//! One rule ties the two together. A register can be a scalar only if it is never written while lanes that still need
//! its old value wait at another block. That covers both the join after a divergent branch and a loop that lanes
//! leave at different times, with no need for reducible control flow.

mod flow;
mod gang;
mod lattice;
mod safepoint;
mod transfer;

use fixedbitset::FixedBitSet;
use ptxkit_ir::{BasicBlockId, Collective, Function, Id, IdVec, Op, Reg, Space, Special, Value, Width, window};

pub use self::flow::{Entry, Flow, Route};
pub use self::gang::{Gang, Layout, WARP_LANES};
use self::lattice::Patterns;
pub use self::lattice::{Linear, Shape};
pub use self::safepoint::{Safepoint, Safepoints};

/// How a function is to be run.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub gang: Gang,
    /// Whether lanes that return have ended. Those of a callee wait in its last block, which is its only return.
    pub is_kernel: bool,
    pub may_lack_lanes: bool,
    /// Whether a generic address may be one of local memory, which names other bytes in each thread.
    pub has_local_pointers: bool,
    /// Tells whether the parameter with this index is the same in all lanes.
    pub is_uniform_parameter: &'a dyn Fn(usize) -> bool,
}

pub struct Shapes {
    pub gang: Gang,
    pub is_kernel: bool,
    pub has_local_pointers: bool,
    pub safepoints: Safepoints,
    pub flow: Flow,
    shapes: IdVec<Reg, Shape>,
    /// Those of the special registers that differ between lanes.
    specials: Vec<(Special, Shape)>,
    patterns: Patterns,
    live_in: IdVec<BasicBlockId, FixedBitSet>,
}

impl Shapes {
    /// For code that never leaves lock step.
    pub fn of(function: &Function, setting: Setting<'_>) -> Self {
        Self::with_safepoints(function, setting, function.blocks.table(Safepoint::None))
    }

    pub fn with_safepoints(function: &Function, setting: Setting<'_>, safepoints: Safepoints) -> Self {
        let Setting { gang, is_kernel, has_local_pointers, .. } = setting;
        let is_scalar = gang.lanes == 1 && gang.layout != Layout::Block;
        let mut shapes = Self {
            gang,
            is_kernel,
            has_local_pointers,
            safepoints,
            flow: Flow::at_start(function, setting.may_lack_lanes && !is_scalar),
            shapes: function.registers.table(if is_scalar { Shape::UNIFORM } else { Shape::Unknown }),
            specials: Vec::new(),
            patterns: Patterns::new(gang.lanes),
            live_in: ptxkit_ir::live_in(function),
        };
        let indices = (0..3).flat_map(|axis| [Special::ThreadIndex(axis), Special::BlockIndex(axis)]);
        for special in indices.chain([Special::Lane]).filter(|_| !is_scalar) {
            let Some(samples) = gang.samples(special) else { continue };
            let each = samples.map(|values| Shape::Linear(shapes.patterns.like(&values, Width::B32, 32)));
            shapes.specials.push((special, each.fold(Shape::Unknown, Shape::join)));
        }
        for (index, &reg) in function.parameters.iter().enumerate().filter(|_| !is_scalar) {
            shapes.shapes[reg] = if (setting.is_uniform_parameter)(index) { Shape::UNIFORM } else { Shape::Varying };
        }
        shapes.settle(function, is_scalar);
        shapes
    }

    pub fn of_reg(&self, reg: Reg) -> Shape {
        self.shapes[reg]
    }

    pub fn of_value(&self, value: Value, width: Width) -> Shape {
        match value {
            Value::Reg(reg) => self.shapes[reg],
            Value::Const(bits) => Shape::Linear(Linear::constant(bits, width)),
        }
    }

    pub fn is_uniform(&self, value: Value) -> bool {
        value.reg().is_none_or(|reg| self.shapes[reg].is_uniform())
    }

    /// What each lane adds to the first one's value, modulo the register's width.
    pub fn offsets(&self, linear: Linear) -> &[u64] {
        self.patterns.offsets(linear)
    }

    /// Whether the lanes agree on the sign and on all the unknown bits, so that an extension keeps their distances.
    pub fn cannot_wrap(&self, linear: Linear, width: Width) -> bool {
        self.patterns.changing_bits(linear, width).is_some_and(|bits| bits < width.bits())
    }

    /// Each lane's value, if all are known.
    pub fn constants(&self, value: Value, width: Width) -> Option<Vec<u64>> {
        let linear = self.of_value(value, width).linear().filter(|it| it.known >= width.bits())?;
        Some(self.patterns.values(linear, width))
    }

    pub fn live_in(&self, block: BasicBlockId) -> impl Iterator<Item = Reg> {
        self.live_in[block].ones().map(Reg::new)
    }

    pub fn is_live_in(&self, reg: Reg, block: BasicBlockId) -> bool {
        self.live_in[block].contains(reg.index())
    }

    /// Whether a write in `block` must leave the register as it is in the lanes that wait elsewhere.
    pub fn must_blend(&self, reg: Reg, block: BasicBlockId) -> bool {
        self.flow.waiting_during(block, &self.safepoints).iter().any(|&other| self.is_live_in(reg, other))
    }

    /// Whether the same address may name other bytes in each lane.
    pub fn is_per_thread(&self, space: Space, base: Value, offset: i64) -> bool {
        let constant = base.constant().unwrap_or(0).wrapping_add_signed(offset);
        space == Space::Local
            || space == Space::Generic && (self.has_local_pointers || window::nearest(constant) == window::LOCAL)
    }

    /// The shape of what an op writes, before other writes and waiting lanes are taken into account.
    fn written_shape(&mut self, op: &Op) -> Shape {
        let is_warp = self.gang.layout != Layout::Block;
        let uniform_if = |value: Value| match self.of_value(value, Width::B64) {
            Shape::Unknown => Shape::Unknown,
            shape if shape.is_uniform() => Shape::UNIFORM,
            _ => Shape::Varying,
        };
        match *op {
            Op::Compute { operation, args, .. } => {
                let shapes = [0, 1, 2].map(|index| self.of_value(args[index], operation.argument_width(index)));
                self.patterns.result_shape(operation, shapes)
            }
            Op::Special { special, .. } => self.of_special(special),
            Op::Load { access, .. } if self.is_per_thread(access.space, access.base, access.offset) => Shape::Varying,
            Op::Load { access, .. } if is_warp || access.semantics.is_weak() => uniform_if(access.base),
            Op::Collective { kind: Collective::Ballot | Collective::Reduce(_), members, .. } if is_warp => {
                uniform_if(members)
            }
            Op::Collective { kind: Collective::Shuffle, args: [_, source], .. } if is_warp => uniform_if(source),
            Op::Barrier { .. } | Op::Check(_) | Op::FirstLane { .. } => Shape::UNIFORM,
            _ => Shape::Varying,
        }
    }

    pub fn of_special(&self, special: Special) -> Shape {
        use Special::*;
        if self.gang.layout == Layout::Block {
            let differs = matches!(special, ThreadIndex(_) | Lane | Warp | ActiveMask | Nanoseconds | StackTop);
            return if differs { Shape::Varying } else { Shape::UNIFORM };
        }
        self.specials.iter().find(|(it, _)| *it == special).map_or(Shape::UNIFORM, |&(_, shape)| shape)
    }

    /// Shapes only ever widen, and divergence only ever grows with them.
    fn settle(&mut self, function: &Function, is_scalar: bool) {
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for (id, block) in function.blocks.entries() {
                if self.flow.entries[id].is_none() {
                    continue;
                }
                for op in block.instructions.iter().map(|instruction| &instruction.op).filter(|_| !is_scalar) {
                    if op.writes().iter().all(|&reg| self.shapes[reg] == Shape::Varying) {
                        continue;
                    }
                    let written = self.written_shape(op);
                    for &reg in op.writes() {
                        let shape =
                            if self.must_blend(reg, id) { Shape::Varying } else { self.shapes[reg].join(written) };
                        has_changed |= std::mem::replace(&mut self.shapes[reg], shape) != shape;
                    }
                }
                for (next, arrival) in self.flow.departures(id, function, self) {
                    has_changed |= self.flow.arrive(next, arrival);
                }
            }
        }
    }

    /// Whether lanes that are sent to a block need not go there, since all that it does is to end them.
    pub fn drops(&self, function: &Function, block: BasicBlockId) -> bool {
        self.is_kernel && function.blocks[block].is_bare_end()
    }
}

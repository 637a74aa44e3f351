//! Finds the loops that may run faster one lane at a time, and what a trip costs either way.
//!
//! A vector trip costs the same however few lanes are left, and most of that is its gathers. Whether an access will
//! gather, and how many lanes there will be, is only known at run time. So generated code decides before each trip.

use std::collections::BTreeSet;

use ptxkit_ir::{
    AtomicOp, Block, BlockId, Function, Id, IdVec, IntOp, Op, Operation, Order, Reg, Space, Terminator, Value, Width,
};

use super::{Analysis, Gate, Shape};
use crate::rows::LANES;

/// Costs are in host instructions. This one is of a gather, a scatter or an atomic, with its checks.
pub const GATHER_COST: u32 = 140;
/// Of a wrong guess at a branch. A loop's own exit is guessed wrongly once for each lane.
const MISPREDICTION_COST: u32 = 10;
/// Of a load that one lane alone has to wait for, where a warp would have overlapped it or shared its cache line.
const STALL_COST: u32 = 20;

/// A loop is not worth compiling twice more if it can only gain with fewer lanes than this.
const FEWEST_LANES: u32 = 6;
/// The most instructions in all of a kernel's scalar loops.
const BUDGET: usize = 1000;

/// An innermost loop in which no lane needs another.
pub struct ScalarLoop {
    pub head: BlockId,
    pub latch: BlockId,
    pub exits: Vec<BlockId>,
    pub written: BTreeSet<Reg>,
    /// What a lane brings to the loop, and what it takes away. The latter are all varying.
    pub inputs: Vec<Reg>,
    pub outputs: Vec<Reg>,
    /// Of one trip: for the warp, gathers aside, and for one lane.
    pub vector_cost: u32,
    pub lane_cost: u32,
}

impl ScalarLoop {
    pub fn blocks(&self) -> impl Iterator<Item = BlockId> + Clone + use<> {
        (self.head.0..=self.latch.0).map(BlockId)
    }

    pub fn contains(&self, block: BlockId) -> bool {
        (self.head..=self.latch).contains(&block)
    }
}

pub fn find(kernel: &Function, analysis: &Analysis) -> Vec<ScalarLoop> {
    let (mut loops, mut last_latch, mut size) = (Vec::new(), None, 0);
    for (latch, block) in kernel.blocks.entries() {
        let Terminator::Jump(head) = block.terminator else { continue };
        if head > latch || last_latch.replace(latch).is_some_and(|inner| inner >= head) {
            continue;
        }
        let body = Body { kernel, analysis, head, latch };
        if size + body.ops().count() <= BUDGET
            && let Some(found) = body.as_scalar_loop()
        {
            size += body.ops().count();
            loops.push(found);
        }
    }
    loops
}

struct Body<'a> {
    kernel: &'a Function,
    analysis: &'a Analysis,
    head: BlockId,
    latch: BlockId,
}

impl<'a> Body<'a> {
    fn as_scalar_loop(&self) -> Option<ScalarLoop> {
        let Self { analysis, head, latch, .. } = *self;
        analysis.flow.entries[head].as_ref()?;
        let is_open = analysis.gates[latch] == Gate::Open;
        let gathers = self.ops().filter(|op| self.may_gather(op)).count() as u32;
        if !is_open || gathers == 0 || !self.ops().all(|op| self.needs_no_other_lane(op)) {
            return None;
        }
        let targets = self.blocks().iter().flat_map(|block| block.terminator.successors());
        let exits = BTreeSet::from_iter(targets.filter(|&target| target > latch));
        let written: BTreeSet<Reg> = self.ops().flat_map(Op::writes).copied().collect();
        let conditions = self.blocks().iter().filter_map(|block| block.terminator.condition());
        let read: BTreeSet<Reg> = self.ops().flat_map(Op::reads).chain(conditions).collect();
        let live_after: BTreeSet<Reg> = exits.iter().flat_map(|&exit| analysis.live_in(exit)).collect();
        let outputs: Vec<Reg> = live_after.intersection(&written).copied().collect();
        let (vector_cost, lane_cost) = (self.ops().map(|op| self.vector_cost(op)).sum(), self.lane_cost());

        let may_thin_out = self.blocks().iter().any(|block| self.diverges(block) && self.has_exit(block));
        let has_idle_lanes = may_thin_out || !analysis.flow.waiting_during(head, &analysis.gates).is_empty();
        let needed_lanes = if has_idle_lanes { FEWEST_LANES } else { LANES };
        let may_gain = vector_cost + gathers * GATHER_COST > needed_lanes * lane_cost;
        // Vector code elsewhere must not be the worse for it.
        let keeps_shapes =
            outputs.iter().all(|&reg| analysis.shapes[reg] == Shape::Varying) && (may_thin_out || exits.len() == 1);
        (may_gain && keeps_shapes).then(|| ScalarLoop {
            head,
            latch,
            exits: Vec::from_iter(exits),
            inputs: analysis.live_in(head).filter(|reg| read.contains(reg) || written.contains(reg)).collect(),
            written,
            outputs,
            vector_cost,
            lane_cost,
        })
    }

    fn blocks(&self) -> &'a [Block] {
        &(*self.kernel.blocks)[self.head.index()..=self.latch.index()]
    }

    fn ops(&self) -> impl Iterator<Item = &'a Op> + Clone + use<'a> {
        self.blocks().iter().flat_map(|block| &block.instructions).map(|instruction| &instruction.op)
    }

    fn needs_no_other_lane(&self, op: &Op) -> bool {
        match op {
            Op::Compute { .. } => true,
            Op::Special { special, .. } => special.is_fixed(),
            Op::Load { access, .. } | Op::Store { access, .. } => access.order == Order::Weak,
            Op::Atomic { op: kind, .. } => {
                is_inline_atomic(*kind) && (!op.polls() || self.kernel.waiting_latches.is_empty())
            }
            _ => false,
        }
    }

    fn diverges(&self, block: &Block) -> bool {
        block.terminator.condition().is_some_and(|condition| !self.analysis.shapes[condition].is_uniform())
    }

    fn has_exit(&self, block: &Block) -> bool {
        block.terminator.successors().any(|target| target > self.latch)
    }

    fn may_gather(&self, op: &Op) -> bool {
        op.access().is_some_and(|access| {
            let address = self.analysis.argument(access.base).shape.linear();
            let is_far_apart = |stride: i64| stride < 0 || stride > 4 * i64::from(access.size());
            let is_local =
                access.space == Space::Local || access.base.reg().is_some_and(|reg| self.analysis.points_to_local[reg]);
            is_local || matches!(op, Op::Atomic { .. }) || address.is_none_or(|linear| is_far_apart(linear.stride))
        })
    }

    fn vector_cost(&self, op: &Op) -> u32 {
        match op {
            Op::Compute { dst, .. } if self.analysis.shapes[*dst] == Shape::Varying => {
                if self.kernel.registers[*dst] == Width::B64 { 4 } else { 2 }
            }
            Op::Compute { .. } | Op::Special { .. } => 1,
            _ => 10,
        }
    }

    fn lane_cost(&self) -> u32 {
        let chased = self.chased();
        let op_cost = |op: &Op| match (op, op.access()) {
            (_, Some(access)) => {
                let is_chased = matches!(op, Op::Load { .. }) && access.base.reg().is_some_and(|reg| chased[reg]);
                let is_coalesced =
                    self.analysis.argument(access.base).shape.linear().is_some_and(|linear| {
                        access.space != Space::Shared && linear.stride != 0 && !self.may_gather(op)
                    });
                2 + if is_chased || is_coalesced { STALL_COST } else { 0 }
            }
            // These become part of an address.
            (Op::Compute { operation: Operation::Move(_) | Operation::Resize { .. }, .. }, _) => 0,
            (Op::Compute { operation: Operation::Int(IntOp::Mul | IntOp::Shl, _), args, .. }, _) => {
                u32::from(!matches!(args[1], Value::Const(..=8)))
            }
            _ => 1,
        };
        let branches = self.blocks().iter().filter(|block| self.diverges(block)).count() as u32;
        1 + self.ops().map(op_cost).sum::<u32>() + branches * MISPREDICTION_COST
    }

    /// The registers that depend on what an earlier trip loaded, as in a walk down a list or a tree.
    fn chased(&self) -> IdVec<Reg, bool> {
        let following = |is_source: &dyn Fn(&Op) -> bool| {
            self.kernel.spread(self.ops(), |op, marked| {
                if is_source(op) || op.reads().any(|reg| marked[reg]) { op.writes().to_vec() } else { Vec::new() }
            })
        };
        let loaded = following(&|op| matches!(op, Op::Load { .. }));
        let carried: Vec<Reg> = self.analysis.live_in(self.head).filter(|&reg| loaded[reg]).collect();
        let mut chased = following(&|op| op.reads().any(|reg| carried.contains(&reg)));
        carried.iter().for_each(|&reg| chased[reg] = true);
        chased
    }
}

/// Rust carries out the others.
pub fn is_inline_atomic(op: AtomicOp) -> bool {
    !matches!(op, AtomicOp::HalfAdd(_) | AtomicOp::Arrive { .. })
}

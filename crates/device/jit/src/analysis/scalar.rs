//! Finds the loops that may run faster one lane at a time, and what a trip costs either way.
//!
//! A vector trip costs the same however few lanes are left, and most of that is its gathers. Whether an access will
//! gather, and how many lanes there will be, is only known at run time. So generated code decides before each trip.

use std::collections::BTreeSet;

use ptxkit_ir::{
    AtomicOp, BasicBlock, BasicBlockId, Function, Id, IdVec, IntOp, Op, Operation, Reg, Space, Terminator, Value, Width,
};

use super::{Analysis, Safepoint, Shape};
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
/// What compilers put around an unrolled loop is no more than this.
const MOST_BLOCKS_BEFORE: usize = 4;
const MOST_OPS_BETWEEN: usize = 48;

/// An innermost loop in which no lane needs another, or all of an unrolled one and the loop for its odd trips.
pub struct ScalarLoop {
    pub head: BasicBlockId,
    /// The head of the loop that has these costs, and whose gathers are counted.
    pub main_head: BasicBlockId,
    pub latch: BasicBlockId,
    pub exits: Vec<BasicBlockId>,
    pub written: BTreeSet<Reg>,
    /// Those of them that are written on each trip, and those of these that the next trip reads.
    pub changing: BTreeSet<Reg>,
    pub carried: BTreeSet<Reg>,
    /// What a lane brings to the loop, and what it takes away. The latter are all varying.
    pub inputs: Vec<Reg>,
    pub outputs: Vec<Reg>,
    /// Of one trip: for the warp, gathers aside, and for one lane.
    pub vector_cost: u32,
    pub lane_cost: u32,
}

impl ScalarLoop {
    pub fn is_main(&self) -> bool {
        self.head == self.main_head
    }

    pub fn blocks(&self) -> impl Iterator<Item = BasicBlockId> + Clone + use<> {
        (self.head.0..=self.latch.0).map(BasicBlockId)
    }

    pub fn contains(&self, block: BasicBlockId) -> bool {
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
    let mut index = 1;
    while index < loops.len() {
        let earliest =
            index.checked_sub(2).map_or(BasicBlockId::ENTRY, |before| BasicBlockId(loops[before].latch.0 + 1));
        if let Some(pair) = joined([&loops[index - 1], &loops[index]], earliest, kernel, analysis) {
            let odd_trips = if pair.main_head == loops[index].head { index - 1 } else { index };
            loops[odd_trips] = pair;
            index += 1;
        }
        index += 1;
    }
    loops
}

/// A lane that goes straight from one loop to the next finds its data at hand, and its branches are guessed better.
fn joined(
    pair @ [first, second]: [&ScalarLoop; 2],
    earliest: BasicBlockId,
    kernel: &Function,
    analysis: &Analysis,
) -> Option<ScalarLoop> {
    let main = if first.lane_cost > second.lane_cost { first } else { second };
    let heads = (earliest.0..first.head.0).rev().take(MOST_BLOCKS_BEFORE).map(BasicBlockId);
    let body = heads.map(|head| Body { kernel, analysis, head, latch: second.latch }).find(Body::has_one_entry)?;
    let is_plain = |(id, block): (u32, &BasicBlock)| {
        let is_latch = pair.iter().any(|code| code.latch.0 == id);
        let goes_on = block.terminator.successors().map(|target| target.0 > id || is_latch).reduce(|a, b| a && b);
        goes_on == Some(true) && analysis.safepoints[BasicBlockId(id)] == Safepoint::None
    };
    let inner = pair.map(|code| Body { head: code.head, latch: code.latch, ..body });
    let inside: usize = inner.iter().map(|body| body.ops().count()).sum();
    if !inner.iter().all(Body::has_one_entry)
        || !(body.head.0..).zip(body.blocks()).all(is_plain)
        || body.ops().count() > inside + MOST_OPS_BETWEEN
    {
        return None;
    }
    Some(ScalarLoop {
        main_head: main.head,
        changing: &first.changing | &second.changing,
        carried: &first.carried | &second.carried,
        vector_cost: main.vector_cost,
        lane_cost: main.lane_cost,
        ..body.for_one_lane()?
    })
}

#[derive(Clone, Copy)]
struct Body<'a> {
    kernel: &'a Function,
    analysis: &'a Analysis,
    head: BasicBlockId,
    latch: BasicBlockId,
}

impl<'a> Body<'a> {
    fn as_scalar_loop(&self) -> Option<ScalarLoop> {
        let Self { analysis, head, latch, .. } = *self;
        let gathers = self.ops().filter(|op| self.may_gather(op)).count() as u32;
        if analysis.safepoints[latch] != Safepoint::None || gathers == 0 {
            return None;
        }
        let code = self.for_one_lane()?;
        let has_idle_lanes =
            self.may_thin_out() || !analysis.flow.waiting_during(head, &analysis.safepoints).is_empty();
        let needed_lanes = if has_idle_lanes { FEWEST_LANES } else { LANES };
        (code.vector_cost + gathers * GATHER_COST > needed_lanes * code.lane_cost).then_some(code)
    }

    /// `None` if a lane cannot run it alone, or if vector code elsewhere would be the worse for that.
    fn for_one_lane(&self) -> Option<ScalarLoop> {
        let Self { analysis, head, latch, .. } = *self;
        if analysis.flow.entries[head].is_none() || !self.ops().all(|op| self.needs_no_other_lane(op)) {
            return None;
        }
        let targets = self.blocks().iter().flat_map(|block| block.terminator.successors());
        let exits = BTreeSet::from_iter(targets.filter(|&target| target > latch));
        let written: BTreeSet<Reg> = self.ops().flat_map(Op::writes).copied().collect();
        let conditions = self.blocks().iter().filter_map(|block| block.terminator.condition());
        let read: BTreeSet<Reg> = self.ops().flat_map(Op::reads).chain(conditions).collect();
        let live_after: BTreeSet<Reg> = exits.iter().flat_map(|&exit| analysis.live_in(exit)).collect();
        let outputs: Vec<Reg> = live_after.intersection(&written).copied().collect();
        let keeps_shapes = outputs.iter().all(|&reg| analysis.shapes[reg] == Shape::Varying)
            && (self.may_thin_out() || exits.len() == 1);
        keeps_shapes.then(|| ScalarLoop {
            head,
            main_head: head,
            latch,
            exits: Vec::from_iter(exits),
            inputs: analysis.live_in(head).filter(|reg| read.contains(reg) || written.contains(reg)).collect(),
            carried: analysis.live_in(head).filter(|reg| written.contains(reg)).collect(),
            changing: written.clone(),
            written,
            outputs,
            vector_cost: self.ops().map(|op| self.vector_cost(op)).sum(),
            lane_cost: self.lane_cost(),
        })
    }

    fn may_thin_out(&self) -> bool {
        self.blocks().iter().any(|block| self.diverges(block) && self.has_exit(block))
    }

    fn has_one_entry(&self) -> bool {
        let mut before = self.kernel.blocks.iter().take(self.head.index()).flat_map(|it| it.terminator.successors());
        before.all(|target| target <= self.head || target > self.latch)
    }

    fn blocks(&self) -> &'a [BasicBlock] {
        &(*self.kernel.blocks)[self.head.index()..=self.latch.index()]
    }

    fn ops(&self) -> impl Iterator<Item = &'a Op> + Clone + use<'a> {
        self.blocks().iter().flat_map(|block| &block.instructions).map(|instruction| &instruction.op)
    }

    fn needs_no_other_lane(&self, op: &Op) -> bool {
        match op {
            Op::Compute { .. } => true,
            Op::Special { special, .. } => special.is_fixed(),
            Op::Load { access, .. } | Op::Store { access, .. } => access.semantics.is_weak() && !access.is_async,
            Op::Atomic { op: kind, .. } => {
                is_inline_atomic(*kind) && (!op.effects().polls || self.kernel.waiting_latches.is_empty())
            }
            _ => false,
        }
    }

    fn diverges(&self, block: &BasicBlock) -> bool {
        block.terminator.condition().is_some_and(|condition| !self.analysis.shapes[condition].is_uniform())
    }

    fn has_exit(&self, block: &BasicBlock) -> bool {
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
                LANES * self.kernel.registers[*dst].max(Width::B32).bits() / self.analysis.vectors.bits()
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

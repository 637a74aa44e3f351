//! Guesses how many cycles a body takes for each thread. It only has to tell which mappings are worth timing.

use ptxkit_ir::{BasicBlock, FloatOp, Guard, IntOp, Op, Operation, Reg, Terminator, Value, Width};
use ptxkit_opt::analysis::{Area, Definitions};
use rustc_hash::FxHashSet;

use super::Body;

use super::place::{Place, Spread};
use crate::host::Vectors;

/// The trips of a loop, and how many times as many a gang makes if its lanes leave apart.
const TRIPS: f64 = 16.0;
const DIVERGENCE: f64 = 2.0;
/// The share of threads that run a block which some may skip.
const TAKEN: f64 = 0.7;
/// What is left of a scalar loop's time once LLVM has vectorised it.
const VECTORISED: f64 = 0.4;
/// Lanes that each walk a row of their own compete for the cache, once there are more than it has ways.
const CACHE_WAYS: f64 = 8.0;
const SIMPLE: f64 = 0.3;
const CHECK: f64 = 1.0;
/// For each lane.
const GATHER: f64 = 1.3;
const SCATTER: f64 = 2.0;
const LOOK_UP: f64 = 2.0;
const CALL: f64 = 12.0;
/// One thread waits for a load whose address depends on its last result, and often mispredicts a branch on that.
const CHASE: f64 = 10.0;

/// `threads` is how many lanes of a gang have one.
pub fn cycles_for_each_thread(body: &Body, vectors: Vectors, threads: u32) -> f64 {
    let (function, shapes, lanes) = (&body.function, &body.shapes, f64::from(body.shapes.gang.lanes));
    let registers = |width: Width| (lanes * f64::from(width.bits().max(32)) / f64::from(vectors.bits())).max(1.0);
    let is_vector = |reg: Reg| shapes.of_reg(reg).linear().is_none();
    let diverges = |within: ptxkit_opt::analysis::Loop| {
        within.blocks().any(|id| match function.blocks[id].terminator {
            it @ Terminator::Branch { condition, .. } => {
                !shapes.of_reg(condition).is_uniform() && it.successors().any(|to| !within.contains(to))
            }
            _ => false,
        })
    };
    // The version of a loop that checks each trip seldom runs, if there is another.
    let hoisted = FxHashSet::from_iter(
        function.ops().filter_map(Op::access).filter(|it| matches!(it.guard, Guard::Passed(_))).map(|it| it.site),
    );
    let is_spare = |block: &BasicBlock| {
        let mut accesses = block.instructions.iter().filter_map(|it| it.op.access());
        accesses.any(|it| matches!(it.guard, Guard::If(_)) && hoisted.contains(&it.site))
    };
    let definitions = Definitions::of(function);
    let mut total = if lanes == 1.0 { SIMPLE } else { 4.0 };
    for (id, block) in function.blocks.entries().filter(|(_, block)| !is_spare(block)) {
        let trips = body
            .loops_around(id)
            .take(3)
            .map(|it| if diverges(it) { TRIPS * DIVERGENCE } else { TRIPS })
            .product::<f64>();
        let share = match () {
            _ if lanes > 1.0 || id.0 == 0 => 1.0,
            _ if is_vectorisable(block) => TAKEN * VECTORISED,
            _ => TAKEN,
        };
        let mut cycles = match block.terminator.condition() {
            Some(condition) if !shapes.of_reg(condition).is_uniform() => 1.5 + SIMPLE * registers(Width::B32),
            Some(_) => 2.0 * SIMPLE,
            None => 0.0,
        };
        let mut previous = None;
        for (op, place) in block.instructions.iter().map(|it| &it.op).zip(&body.places[id]) {
            let base = op.access().map(|access| access.base).filter(|_| matches!(op, Op::Load { .. }));
            let is_clustered = base.is_some() && std::mem::replace(&mut previous, base) == base;
            cycles += match (op, place) {
                (&Op::Compute { operation: Operation::Int(op, Width::B64), dst, .. }, _)
                    if matches!(op, IntOp::Div { .. } | IntOp::Rem { .. } | IntOp::MulHigh { .. })
                        && is_vector(dst) =>
                {
                    // No host has these for vectors.
                    lanes * if matches!(op, IntOp::MulHigh { .. }) { 1.5 } else { 3.0 }
                }
                (&Op::Compute { operation, dst, .. }, _) if body.is_needed[dst] => {
                    weight(operation, lanes == 1.0)
                        * if is_vector(dst) { registers(operation.argument_width(1)) } else { 1.0 }
                }
                (Op::Check(_), Some(place @ Place { spread: Spread::Each { .. }, .. })) => {
                    3.0 * CHECK + registers(Width::B32) + if place.has_own_pointers() { LOOK_UP * lanes } else { 0.0 }
                }
                (Op::Check(_), _) => CHECK,
                (Op::FirstLane { .. } | Op::LeadingLanes { .. }, _) => 2.0 * CHECK,
                _ if op.effects().is_pure => 0.0,
                (Op::Load { .. }, _) if lanes == 1.0 && feeds_itself(op, &definitions) => CHASE,
                (_, Some(place)) => access(op, place, is_clustered, lanes, registers(Width::B32)),
                _ => CALL + registers(Width::B64),
            };
        }
        total += trips * share * cycles;
    }
    total / f64::from(threads)
}

/// Whether a block reads memory with no check, and has no floats, whose sums could not be reordered.
fn is_vectorisable(block: &BasicBlock) -> bool {
    let mut ops = block.instructions.iter().map(|it| &it.op);
    ops.clone().any(|op| op.access().is_some())
        && ops.all(|op| match op.access() {
            Some(access) => matches!(access.guard, Guard::Passed(_)),
            None => !matches!(op, Op::Compute { operation: Operation::Float(..), .. }),
        })
}

/// Whether a load's address follows in a few steps from what it has read before, as in a search.
fn feeds_itself(load: &Op, definitions: &Definitions<'_>) -> bool {
    const MOST_STEPS: usize = 40;
    let mut found = Vec::from_iter(load.inputs().filter_map(Value::reg));
    for step in 0..MOST_STEPS {
        let Some(&reg) = found.get(step) else { break };
        for source in definitions.writes(reg).iter().flat_map(|(_, op)| op.inputs()).filter_map(Value::reg) {
            found.extend((!found.contains(&source)).then_some(source));
        }
    }
    load.writes().iter().any(|reg| found.contains(reg))
}

fn weight(operation: Operation, is_scalar: bool) -> f64 {
    match operation {
        Operation::Move(_) => SIMPLE / 3.0,
        Operation::Int(IntOp::Div { .. } | IntOp::Rem { .. }, _)
        | Operation::Float(FloatOp::Div | FloatOp::Sqrt, ..) => 4.0,
        // One thread waits for each result, where a gang has others to work on.
        Operation::Float(..) if is_scalar => 1.5,
        Operation::Float(..) => 0.5,
        _ => SIMPLE,
    }
}

fn access(op: &Op, place: &Place, is_clustered: bool, lanes: f64, registers: f64) -> f64 {
    let Some(access) = op.access() else { return 0.0 };
    let check = if access.guard == Guard::None { CALL } else { 0.0 };
    let for_each = match op {
        Op::Load { .. } if is_clustered => 0.1,
        Op::Load { .. } => GATHER,
        Op::Atomic { .. } if place.area != Area::Shared => return check + 8.0 * lanes,
        _ => SCATTER,
    };
    let is_dense = |offsets: &[i64]| {
        offsets.windows(2).filter(|pair| pair[0].abs_diff(pair[1]) > 2 * u64::from(access.size())).count()
            <= offsets.len() / 8
    };
    let is_row_walk = matches!((access.guard, &place.spread), (Guard::Passed(_), Spread::Each { .. }));
    let for_each = if is_row_walk { for_each * (lanes / CACHE_WAYS).max(1.0) } else { for_each };
    check
        + match &place.spread {
            Spread::Scalar if place.area == Area::Local => 0.7 * registers,
            Spread::Scalar => 0.5,
            _ if matches!(op, Op::Atomic { .. }) => for_each * lanes,
            Spread::Pattern(offsets) if is_dense(offsets) => 0.7 * registers * f64::from(access.count),
            Spread::Each { may_be_adjacent: true } => 4.0 + 2.0 * registers + 0.2 * for_each * lanes,
            _ => for_each * lanes,
        }
}

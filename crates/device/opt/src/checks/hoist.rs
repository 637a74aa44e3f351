//! Checks a loop's accesses once, before it starts.
//!
//! The loop gets a fast version, in which those accesses have no check. The slow one runs if a hoisted check fails, so
//! a fault is still found on the trip that makes it.

use ptxkit_ir::{
    BasicBlock, BasicBlockId, Check, Control, Function, Guard, Id, IdVec, Instruction, IntOp, Op, Reg, Terminator,
    Value, Width,
};
use rustc_hash::FxHashMap;

use super::recurrence::{Evolution, Recurrence, TRUE};
use crate::analysis::{Address, Definitions, Dominators, Loop, Loops, predecessors};
use crate::edit::{Builder, origin_in};
use crate::shape::Shapes;

/// The most instructions in a loop that is copied, and in all the copies of a function.
const MOST_IN_LOOP: usize = 300;
const MOST_IN_FUNCTION: usize = 1200;

/// What is to be added for one loop.
struct Versions {
    within: Loop,
    preheader: Vec<Instruction>,
    all_passed: Value,
    fast: Vec<BasicBlock>,
}

/// A check that has been hoisted.
struct Hoisted {
    dsts: [Reg; 2],
    address: Address,
    offset: i64,
    start: Value,
    /// The bytes that the address has moved by so far, and those that each trip adds.
    moved: Reg,
    step: Value,
}

/// Tells whether it has copied any loop, and then the form needs restoring.
pub fn hoist_checks(function: &mut Function, shapes: &Shapes) -> bool {
    let mut registers = function.registers.clone();
    let (edges, definitions) = (predecessors(function), Definitions::of(function));
    let (dominators, loops, mut budget) = (Dominators::new(&edges), Loops::of(function), MOST_IN_FUNCTION);
    let mut candidates = Vec::from_iter(loops.iter().filter(|it| it.is_innermost && it.is_reducible(&edges)));
    candidates.sort_by_key(|it| std::cmp::Reverse(it.depth));
    let mut planned = Vec::new();
    for within in candidates {
        let ops = within.blocks().flat_map(|id| &function.blocks[id].instructions).map(|it| &it.op);
        let (size, is_plain) = (ops.clone().count(), |op: &Op| {
            op.effects().control == Control::InPlace && !op.effects().polls && !matches!(op, Op::Call(_))
        });
        if size <= budget.min(MOST_IN_LOOP)
            && ops.clone().all(is_plain)
            && let Some(versions) = plan(function, &mut registers, within, (&definitions, &dominators, shapes))
        {
            budget -= size;
            planned.push(versions);
        }
    }
    drop(definitions);
    let has_copied = !planned.is_empty();
    function.registers = registers;
    planned.into_iter().for_each(|versions| add(function, versions));
    has_copied
}

fn plan(
    function: &Function,
    registers: &mut IdVec<Reg, Width>,
    within: Loop,
    (definitions, dominators, shapes): (&Definitions<'_>, &Dominators, &Shapes),
) -> Option<Versions> {
    let origin = origin_in(function, within.head);
    let mut evolution = Evolution::new(Builder::new(registers, origin), within, definitions, shapes);
    let on_each_trip = || within.blocks().filter(|&id| dominators.dominates(id, within.latch));
    let (test, is_counted) =
        on_each_trip().find_map(|id| Some((id, evolution.count_trips(function.blocks[id].terminator)?)))?;
    let (mut hoisted, mut all_passed) = (FxHashMap::default(), TRUE);
    for id in on_each_trip() {
        for op in function.blocks[id].instructions.iter().map(|instruction| &instruction.op) {
            let Op::Check(check) = op else { continue };
            let Some(Recurrence { start, step, condition }) =
                evolution.of(check.base).filter(|_| check.base_width == Width::B64)
            else {
                continue;
            };
            // What follows the test does not run on the last trip.
            let trips =
                evolution.builder.int(IntOp::Sub, Width::B64, evolution.last_trip?, Value::Const((id > test).into()));
            let (reach, is_modest) =
                (evolution.builder.int(IntOp::Mul, Width::B64, step, trips), evolution.is_modest(step, check.align));
            let condition = [is_modest, condition].into_iter().fold(is_counted, |a, b| evolution.both(a, b));
            let [passed, delta, moved] =
                [Width::Pred, Width::B64, Width::B64].map(|width| evolution.builder.registers.push(width));
            evolution.builder.push(Op::Check(Box::new(Check {
                base: start,
                reach,
                condition,
                dsts: [passed, delta],
                ..**check
            })));
            evolution.builder.assign(moved, Value::ZERO);
            all_passed = evolution.both(all_passed, Value::Reg(passed));
            let address = Address::of(op, definitions)?;
            hoisted.insert(
                check.dsts[0],
                Hoisted { dsts: [passed, delta], address, offset: check.offset, start, moved, step },
            );
        }
    }
    // A scalar loop with any check left is not vectorised, and may be too short to repay the hoisted ones.
    let checks = within
        .blocks()
        .flat_map(|id| &function.blocks[id].instructions)
        .filter(|it| matches!(it.op, Op::Check(_)))
        .count();
    if hoisted.is_empty() || shapes.gang.lanes == 1 && hoisted.len() < checks {
        return None;
    }
    let mut builder = evolution.builder;
    let preheader = std::mem::take(&mut builder.code);
    let mut copy = |id: BasicBlockId| {
        function.blocks[id].instructions.iter().for_each(|it| copy_unchecked(it, &hoisted, definitions, &mut builder));
        for &Hoisted { moved, step, .. } in hoisted.values().filter(|_| id == within.latch) {
            let next = builder.int(IntOp::Add, Width::B64, Value::Reg(moved), step);
            builder.assign(moved, next);
        }
        BasicBlock { instructions: std::mem::take(&mut builder.code), terminator: function.blocks[id].terminator }
    };
    Some(Versions { within, preheader, all_passed, fast: within.blocks().map(&mut copy).collect() })
}

/// An access takes its address from the one that was checked, so that the two cannot differ.
fn copy_unchecked(
    instruction: &Instruction,
    hoisted: &FxHashMap<Reg, Hoisted>,
    definitions: &Definitions<'_>,
    builder: &mut Builder<'_>,
) {
    let mut op = instruction.op.clone();
    builder.origin = instruction.origin;
    if matches!(&op, Op::Check(check) if hoisted.contains_key(&check.dsts[0])) {
        return;
    }
    if let Some(access) = op.access_mut()
        && let Some(check) = access.guard.results().and_then(|[passed, _]| hoisted.get(&passed))
    {
        access.guard = Guard::None;
        if let Some(distance) =
            Address::of(&instruction.op, definitions).and_then(|own| check.address.distance_to(&own))
        {
            access.base = builder.int(IntOp::Add, Width::B64, check.start, Value::Reg(check.moved));
            (access.offset, access.guard) = (check.offset.wrapping_add(distance), Guard::Passed(check.dsts));
        }
    }
    builder.push(op);
}

fn add(function: &mut Function, Versions { within, preheader, all_passed, fast }: Versions) {
    let (first, end) = (function.blocks.len(), BasicBlockId::new(function.blocks.len() + fast.len()));
    for id in function.blocks.ids().filter(|&id| !within.contains(id)) {
        function.blocks[id].terminator.retarget(|target| if target == within.head { end } else { target });
    }
    let copy_of = |target: BasicBlockId| {
        if within.contains(target) { BasicBlockId::new(first + target.index() - within.head.index()) } else { target }
    };
    for mut block in fast {
        block.terminator.retarget(copy_of);
        function.blocks.push(block);
    }
    let branch = |condition| Terminator::Branch { condition, then: copy_of(within.head), otherwise: within.head };
    function.blocks.push(BasicBlock {
        instructions: preheader,
        terminator: all_passed.reg().map_or(Terminator::Jump(within.head), branch),
    });
}

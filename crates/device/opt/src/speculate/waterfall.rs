//! Puts a loop round the code that follows a guess. Each trip runs it for the leading lanes in which the guess holds.

use ptxkit_ir::{
    BasicBlock, BasicBlockId, Control, Function, Id, IdVec, IntCondition, IntOp, Op, Operation, Reg, Terminator, Value,
    Width,
};

use super::guess::{Guess, Kind};
use crate::analysis::{Definitions, Dominators, Loop, Loops};
use crate::edit::Builder;
use crate::shape::Shapes;

pub fn add(function: &mut Function, shapes: &Shapes, guess: Guess) {
    let (loops, dominators, definitions) = (Loops::of(function), Dominators::of(function), Definitions::of(function));
    let (home, op) = definitions.writes(guess.reg)[0];
    let (op, written) =
        (op.clone(), function.blocks[home].instructions.iter().position(|it| it.op.writes() == [guess.reg]));
    let written = written.expect("a guess is about the result of an operation");
    let origin = function.blocks[home].instructions[written].origin;
    let (before, index) = match first_user(function, guess, home, (&loops, &dominators)) {
        Some(block) => (block, 0),
        None => (home, written + 1),
    };
    drop(definitions);

    // The loop's body is what only follows the guess, up to the end of its trip round any other loop or up to a barrier.
    let within = loops.around(before).next();
    let follows = |id| {
        id != before && dominators.dominates(before, id) && within.is_none_or(|it| it.contains(id) && id != it.latch)
    };
    let mut body = Vec::from_iter(function.blocks.ids().filter(|&id| follows(id)));
    let next_trip = within.and_then(|within| split_off_phi_moves(function, within));
    body.insert(0, split(function, before, index));
    let end = function.blocks.push(BasicBlock::empty(Terminator::Exit));
    for &id in &body {
        match function.blocks[id].instructions.iter().position(|it| it.op.effects().control == Control::Barrier) {
            Some(barrier) => _ = split(function, id, barrier),
            None if function.blocks[id].terminator.successors().next().is_none() => {
                function.blocks[id].terminator = Terminator::Jump(end)
            }
            None => {}
        }
    }
    let mut is_inside = function.blocks.table(false);
    body.iter().for_each(|&id| is_inside[id] = true);
    keep_outside(function, shapes, &body, before);

    let mut builder = Builder::new(&mut function.registers, origin);
    let Trial { value: guessed, holds, is_sure } = test(&mut builder, guess, &op);
    let is_leading = builder.registers.push(Width::Pred);
    builder.push(Op::LeadingLanes { dst: is_leading, predicate: holds, is_sure });
    let instructions = builder.code;
    for &id in &body {
        let ops = function.blocks[id].instructions.iter_mut().map(|it| &mut it.op);
        ops.for_each(|op| op.substitute(|reg| if reg == guess.reg { guessed } else { Value::Reg(reg) }));
    }

    // Lanes that leave by other ways than this one wait there, as they do after any loop.
    let ways_out = body.iter().flat_map(|&id| function.blocks[id].terminator.successors()).filter(|&it| !is_inside[it]);
    let after = ways_out
        .max_by_key(|&it| (Some(it) == next_trip || within.is_none_or(|within| within.contains(it)), it))
        .unwrap_or(end);
    let (head, tail) = (BasicBlockId::new(function.blocks.len()), BasicBlockId::new(function.blocks.len() + 1));
    let branch = |then, otherwise| Terminator::Branch { condition: is_leading, then, otherwise };
    function.blocks.push(BasicBlock { instructions, terminator: branch(body[0], tail) });
    function.blocks.push(BasicBlock::empty(branch(after, head)));
    function.blocks[before].terminator = Terminator::Jump(head);
    body.iter().for_each(|&id| function.blocks[id].terminator.retarget(|it| if it == after { tail } else { it }));
}

/// A later block at whose start the guess is better made, since fewer lanes come there and nothing needs it before.
fn first_user(
    function: &Function,
    guess: Guess,
    home: BasicBlockId,
    (loops, dominators): (&Loops, &Dominators),
) -> Option<BasicBlockId> {
    let needs = |op: &Op| {
        !matches!(op, Op::Compute { operation: Operation::IntCompare(..), .. })
            && op.reads().any(|reg| reg == guess.reg)
    };
    let mut users = function.blocks.ids().filter(|&id| function.blocks[id].instructions.iter().any(|it| needs(&it.op)));
    let first = users.next().filter(|&first| first != home && !matches!(guess.kind, Kind::Division { .. }))?;
    (loops.around(first).next() == loops.around(home).next() && users.all(|it| dominators.dominates(first, it)))
        .then_some(first)
}

/// Moves a block's instructions from `index` on into a new one, and gives that.
fn split(function: &mut Function, block: BasicBlockId, index: usize) -> BasicBlockId {
    let (instructions, terminator) =
        (function.blocks[block].instructions.split_off(index), function.blocks[block].terminator);
    let rest = function.blocks.push(BasicBlock { instructions, terminator });
    function.blocks[block].terminator = Terminator::Jump(rest);
    rest
}

/// Gives the moves that start a loop's next trip a block of their own, so that its counters can stay scalars.
fn split_off_phi_moves(function: &mut Function, within: Loop) -> Option<BasicBlockId> {
    let write_counts = function.write_counts();
    let phis = Vec::from_iter(
        function.blocks[within.head]
            .instructions
            .iter()
            .flat_map(|it| it.op.reads())
            .filter(|&reg| write_counts[reg] > 1),
    );
    let (block, index) = within.blocks().rev().take(2).find_map(|id| {
        Some((
            id,
            function.blocks[id]
                .instructions
                .iter()
                .position(|it| it.op.writes().iter().any(|reg| phis.contains(reg)))?,
        ))
    })?;
    Some(split(function, block, index))
}

/// Moves the scalars that need nothing of the body to before it. One that left the loop would become a vector.
fn keep_outside(function: &mut Function, shapes: &Shapes, body: &[BasicBlockId], before: BasicBlockId) {
    let write_counts = function.write_counts();
    let mut stays: IdVec<Reg, bool> = write_counts.iter().map(|&count| count > 1).collect();
    for &id in body {
        let is_movable = |op: &Op, stays: &IdVec<Reg, bool>| {
            op.effects().is_pure
                && !matches!(op, Op::Special { special, .. } if !special.is_fixed())
                && op
                    .reads()
                    .chain(op.writes().iter().copied())
                    .all(|reg| !stays[reg] && shapes.of_reg(reg).linear().is_some())
        };
        let moved = Vec::from_iter(function.blocks[id].instructions.extract_if(.., |it| {
            let moves = is_movable(&it.op, &stays);
            it.op.writes().iter().for_each(|&reg| stays[reg] |= !moves);
            moves
        }));
        function.blocks[before].instructions.extend(moved);
    }
}

/// What the first active lane makes of a guess.
struct Trial {
    value: Value,
    /// The operands of [`Op::LeadingLanes`].
    holds: Value,
    is_sure: Value,
}

/// `op` is the one that wrote the register.
fn test(builder: &mut Builder<'_>, Guess { reg, kind }: Guess, op: &Op) -> Trial {
    let width = builder.registers[reg];
    let counter = match (kind, op) {
        (
            Kind::Division { span },
            &Op::Compute { operation: Operation::Int(op, _), args: [counter, divisor, _], .. },
        ) => {
            return test_division(builder, op, width, [counter, divisor], span);
        }
        (Kind::Beside(counter), _) => Value::Reg(counter),
        _ => Value::ZERO,
    };
    let distance = builder.int(IntOp::Sub, width, Value::Reg(reg), counter);
    let first = of_first_lane(builder, distance, width);
    let holds = builder.compute(Operation::IntCompare(IntCondition::Equal, width), &[distance, first]);
    Trial { value: builder.int(IntOp::Add, width, counter, first), holds, is_sure: Value::ZERO }
}

/// It divides no vector. It finds how far the counter can go on from the first lane with the same quotient.
fn test_division(
    builder: &mut Builder<'_>,
    op: IntOp,
    width: Width,
    [counter, divisor]: [Value; 2],
    span: u64,
) -> Trial {
    let signed = matches!(op, IntOp::Div { signed: true } | IntOp::Rem { signed: true });
    let first = of_first_lane(builder, counter, width);
    let [quotient, remainder] =
        [IntOp::Div { signed }, IntOp::Rem { signed }].map(|op| builder.int(op, width, first, divisor));
    let last = builder.int(IntOp::Sub, width, divisor, Value::Const(1));
    let ends = [(last, remainder), (Value::Const(width.mask() >> u32::from(signed)), first)];
    let [to_change, to_wrap] = ends.map(|(end, now)| builder.int(IntOp::Sub, width, end, now));
    let mut room = builder.int(IntOp::Min { signed: false }, width, to_change, to_wrap);
    if signed {
        let signs = builder.int(IntOp::Or, width, first, divisor);
        let is_negative =
            builder.compute(Operation::IntCompare(IntCondition::Less { signed }, width), &[signs, Value::ZERO]);
        room = builder.compute(Operation::Select(width), &[is_negative, Value::ZERO, room]);
    }
    let ahead = builder.int(IntOp::Sub, width, counter, first);
    let is_near = Operation::IntCompare(IntCondition::LessOrEqual { signed: false }, width);
    let [holds, is_sure] = [ahead, Value::Const(span)].map(|distance| builder.compute(is_near, &[distance, room]));
    let value = if op == (IntOp::Div { signed }) { quotient } else { builder.int(IntOp::Add, width, ahead, remainder) };
    Trial { value, holds, is_sure }
}

fn of_first_lane(builder: &mut Builder<'_>, value: Value, width: Width) -> Value {
    let dst = builder.registers.push(width);
    builder.push(Op::FirstLane { dst, value });
    Value::Reg(dst)
}

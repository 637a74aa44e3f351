//! Optimises a function and those that it can call, callees first, as far as that goes whatever the lanes are.

use ptxkit_ir::{
    BasicBlock, Callee, Function, FunctionId, IdVec, Instruction, MOST_BLOCKS_IN_LOOPS, Op, OriginId, Program,
    Terminator, Value,
};

use crate::analysis::CallGraph;
use crate::edit::size;
use crate::passes::Passes;
use crate::simplify::known_from_block_size;
use crate::ssa::{
    construct, inline_calls, mark_rereads, name_frame, promote_slots, resolve_calls, resume_at, separate_inductions,
    settle_frame, sink_nan_fixes, unroll_copies,
};

/// A callee of this size costs no more than its call.
const TINY: usize = 24;
/// For vector code, whose calls lose all shapes: the size of a callee that is copied as often as it is called, and the
/// size of a caller up to which that goes on.
const SMALL: usize = 400;
const ROOMY: usize = 6000;
/// No caller grows beyond this.
const MOST: usize = 60_000;
/// Inlining uncovers constant addresses of callees, and a promoted slot can decide the branch that let another escape.
const MOST_ROUNDS: usize = 8;

/// Where compiled code starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Start {
    pub function: FunctionId,
    /// The head of a loop at which a call that is under way goes on, or `None` for a new call.
    pub head: Option<ptxkit_ir::BasicBlockId>,
}

/// Functions that are compiled together.
pub struct Unit {
    /// A function that is no member has only its signature.
    pub program: Program,
    /// The function that has the [`Start`] as its entry. One that goes on at a loop is new.
    pub root: FunctionId,
    /// The root, and the functions that members call, as far as the budget reached.
    pub members: Vec<FunctionId>,
    /// The registers of the original function that the root's parameters stand for.
    pub arguments: Vec<ptxkit_ir::Reg>,
}

#[derive(Clone, Copy)]
pub struct Goal {
    pub start: Start,
    pub block_size: [u32; 3],
    /// How many instructions the members may have before they are optimised. Calls of others stay calls.
    pub budget: usize,
}

struct Optimiser<'a> {
    original: &'a Program,
    calls: &'a CallGraph,
    goal: Goal,
    inlines_frames: bool,
    /// Whether a function is within the budget, and has yet to be started on.
    is_due: IdVec<FunctionId, bool>,
    done: IdVec<FunctionId, Option<Function>>,
}

impl Start {
    pub const KERNEL: Self = Self { function: FunctionId::KERNEL, head: None };
}

impl Unit {
    /// `calls` is of `original`.
    pub fn optimise(original: &Program, calls: &CallGraph, goal: Goal) -> Self {
        let unit = Optimiser::run(original, calls, goal, true);
        // A caller holds the frames of its inlined callees while it calls others, which could overflow the stack.
        let before = stack_need(original, goal.start.function);
        let fits = unit.program.functions[unit.root].frame.size <= original.info.local_bytes
            || goal.start.function != FunctionId::KERNEL;
        if fits && stack_need(&unit.program, unit.root) <= before {
            unit
        } else {
            Optimiser::run(original, calls, goal, false)
        }
    }
}

impl<'a> Optimiser<'a> {
    fn run(original: &'a Program, calls: &'a CallGraph, goal: Goal, inlines_frames: bool) -> Unit {
        let Start { function: first, head } = goal.start;
        let resumed = head.map(|head| resume_at(&original.functions[first], head));
        let arguments = resumed.as_ref().unwrap_or(&original.functions[first]).parameters.clone();
        let (mut is_due, mut budget) = (original.functions.table(false), goal.budget);
        let affordable = |id| budget.checked_sub(size(&original.functions[id])).map(|left| budget = left).is_some();
        reachable(original, resumed.as_ref().unwrap_or(&original.functions[first]), affordable)
            .into_iter()
            .for_each(|id| is_due[id] = true);
        let mut optimiser =
            Self { original, calls, goal, inlines_frames, is_due, done: original.functions.table(None) };
        let resumed = resumed.map(|function| optimiser.optimise(first, function, true));
        optimiser.is_due[first] |= resumed.is_none();
        original
            .functions
            .ids()
            .filter(|&id| id == first)
            .chain(original.functions.ids())
            .for_each(|id| optimiser.visit(id));

        let is_done = Vec::from_iter(optimiser.done.iter().map(Option::is_some));
        let bodies = optimiser.done.iter_mut().zip(original.functions.iter());
        let functions = bodies.map(|(done, function)| done.take().unwrap_or_else(|| signature(function))).collect();
        let mut program = original.with_functions(functions);
        let root = resumed.map_or(first, |function| program.functions.push(function));
        let callees = reachable(&program, &program.functions[root], |id| is_done[id.0 as usize]);
        let members = std::iter::once(root).chain(callees.into_iter().filter(|&id| id != root)).collect();
        Unit { program, root, members, arguments }
    }

    fn visit(&mut self, id: FunctionId) {
        if std::mem::take(&mut self.is_due[id]) {
            self.done[id] = Some(self.optimise(id, self.original.functions[id].clone(), false));
        }
    }

    /// A function that `is_resumed` finds its frame in use, and may find the stack grown beyond it.
    fn optimise(&mut self, id: FunctionId, mut function: Function, is_resumed: bool) -> Function {
        let (passes, own_frame) = (Passes { program: self.original, id }, function.frame.size);
        for op in function.ops_mut() {
            if let (Some(bits), &[dst]) = (known_from_block_size(op, self.goal.block_size), op.writes()) {
                *op = Op::moving(dst, Value::Const(bits), ptxkit_ir::Width::B32);
            }
        }
        if !is_resumed {
            name_frame(&mut function);
        }
        passes.run("construct", &mut function, construct);
        passes.simplify(&mut function);
        let mut has_promoted = false;
        for round in 0..MOST_ROUNDS {
            resolve_calls(&mut function, self.original);
            direct_callees(&function).collect::<Vec<_>>().into_iter().for_each(|callee| self.visit(callee));
            let has_inlined = passes.rewrite("inline", &mut function, |function| self.inline(id, function));
            if has_inlined {
                passes.simplify(&mut function);
            } else if round > 0 && !has_promoted {
                break;
            }
            if function.frame.size > 0 && passes.rewrite("unroll-copies", &mut function, unroll_copies) {
                passes.simplify(&mut function);
            }
            has_promoted = passes.rewrite("promote-slots", &mut function, promote_slots);
            if has_promoted {
                passes.simplify(&mut function);
            }
        }
        settle_frame(&mut function, id == FunctionId::KERNEL);
        // Recursion has to overflow the stack where it does on the interpreter.
        if is_resumed || self.calls.is_recursive[id] {
            function.frame.size = function.frame.size.max(own_frame);
        }
        passes.simplify(&mut function);
        if passes.rewrite("separate-inductions", &mut function, separate_inductions) {
            passes.simplify(&mut function);
        }
        passes.run("mark-rereads", &mut function, mark_rereads);
        passes.run("sink-nan-fixes", &mut function, sink_nan_fixes);
        function
    }

    fn inline(&self, id: FunctionId, function: &mut Function) -> bool {
        let is_vector = self.goal.block_size != [1; 3];
        let takes_frames = self.inlines_frames && !self.calls.is_recursive[id] && !self.calls.of_callee(id).moves_stack;
        let depth = |function: &Function| function.loop_depths().iter().max().map_or(1, |&depth| depth as usize + 1);
        let (mut total, own_depth) = (size(function), depth(function));
        let has_frame = function.frame.size > 0;
        inline_calls(function, |callee| {
            let (body, summary) = (self.done[callee].as_ref()?, self.calls.of_callee(callee));
            let own = size(body);
            // What sleeps is going to wait, so a call costs it nothing.
            let sleeps = body.ops().any(|op| op.effects().sleeps);
            let gains = match () {
                _ if own <= TINY => true,
                _ if !is_vector => has_frame && own <= 4 * TINY && total < ROOMY,
                _ => {
                    self.calls.call_counts[callee] == 1
                        || total < ROOMY && own <= SMALL && !sleeps
                        || summary.stops && !sleeps
                }
            };
            let may = (takes_frames || body.frame.size == 0)
                && !self.calls.is_recursive[callee]
                && !body.ops().any(|op| op.effects().control == ptxkit_ir::Control::Stack)
                && total + own <= MOST
                && (total + own) * (own_depth + depth(body)) <= MOST_BLOCKS_IN_LOOPS / 4;
            (gains && may).then(|| total += own).map(|()| body)
        })
    }
}

fn direct_callees(function: &Function) -> impl Iterator<Item = FunctionId> {
    function.ops().filter_map(|op| match op {
        Op::Call(call) if let Callee::Direct(id) = call.callee => Some(id),
        _ => None,
    })
}

/// What a function can call, nearest first, going only through those that `admits` takes.
fn reachable(program: &Program, first: &Function, mut admits: impl FnMut(FunctionId) -> bool) -> Vec<FunctionId> {
    let mut callable = Vec::from_iter(program.callable.values().copied());
    callable.sort_by_key(|&id| (size(&program.functions[id]), id));
    let (mut found, mut is_seen, mut next, mut done) = (Vec::new(), program.functions.table(false), Some(first), 0);
    while let Some(function) = next {
        let mut callees = Vec::from_iter(direct_callees(function));
        for op in function.ops() {
            if let Op::Call(call) = op
                && let Callee::Indirect(_) = call.callee
            {
                callees.extend(
                    callable.extract_if(.., |id| program.functions[*id].parameters.len() == call.arguments.len()),
                );
            }
        }
        found.extend(callees.into_iter().filter(|&id| !std::mem::replace(&mut is_seen[id], true) && admits(id)));
        (next, done) = (found.get(done).map(|&id| &program.functions[id]), done + 1);
    }
    found
}

/// The bytes of stack that the deepest chain of calls takes, if it goes round no cycle.
fn stack_need(program: &Program, root: FunctionId) -> u64 {
    fn need(program: &Program, id: FunctionId, known: &mut IdVec<FunctionId, Option<u64>>) -> u64 {
        if let Some(bytes) = known[id] {
            return bytes;
        }
        let function = &program.functions[id];
        known[id] = Some(0);
        let is_indirect = |op: &Op| matches!(op, Op::Call(call) if matches!(call.callee, Callee::Indirect(_)));
        let others = function.ops().any(is_indirect).then(|| program.callable.values().copied());
        let deepest = direct_callees(function)
            .chain(others.into_iter().flatten())
            .map(|callee| need(program, callee, known))
            .max();
        *known[id]
            .insert(u64::from(function.frame.size.next_multiple_of(16) + function.frame.align) + deepest.unwrap_or(0))
    }
    need(program, root, &mut program.functions.table(None))
}

/// Stands for a function that is compiled elsewhere or not at all. It seems to wait, as any function might.
fn signature(function: &Function) -> Function {
    let mut registers = IdVec::default();
    let [parameters, results] = [&function.parameters, &function.results]
        .map(|list| Vec::from_iter(list.iter().map(|&reg| registers.push(function.registers[reg]))));
    let block = BasicBlock {
        instructions: vec![Instruction { op: Op::Sleep, origin: OriginId(0) }],
        terminator: Terminator::Return,
    };
    let (name, zeroed) = (function.name.clone(), results.clone());
    Function {
        name,
        registers,
        parameters,
        results,
        zeroed,
        frame: function.frame,
        blocks: IdVec::from_iter([block]),
        waiting_latches: Vec::new(),
    }
}

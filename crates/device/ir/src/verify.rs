//! Checks what the passes and the engines take for granted. A failure is a bug in ptxkit.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::{
    Access, AtomicOp, BarrierKind, BasicBlock, BasicBlockId, Call, Callee, Collective, FRAME_ALIGN, Function,
    FunctionId, Id, Op, Order, Program, Proxy, Reg, Terminator, Value, Width, live_in,
};

/// Debug builds always verify. The tests set the variable, since the libraries that they run are release builds.
static IS_WANTED: LazyLock<bool> =
    LazyLock::new(|| cfg!(debug_assertions) || std::env::var_os("PTXKIT_VERIFY").is_some_and(|value| value == "1"));

type Verdict = Result<(), String>;

/// Verifies what a `stage` has made, if that is asked for.
///
/// # Panics
/// If the program is malformed.
pub fn verify_after(stage: &str, program: &Program) {
    if *IS_WANTED && let Err(problem) = verify(program) {
        panic!("the IR is malformed after {stage}: {problem}");
    }
}

/// As [`verify_after`], for a function that a pass has made of one of the program's.
pub fn verify_function_after(stage: &str, function: &Function, program: &Program) {
    let ops = |()| {
        function.ops().try_for_each(|op| Verifier { program, function }.op(op).map_err(|it| format!("`{op}`: {it}")))
    };
    let verdict = || verify_names(function, program).and_then(|()| verify_control_flow(function)).and_then(ops);
    if *IS_WANTED && let Err(problem) = verdict() {
        panic!("the IR is malformed after {stage}: in {}: {problem}", function.name);
    }
}

/// Gives the first rule that the program breaks, and where.
pub fn verify(program: &Program) -> Verdict {
    let kernel = program.functions.first().ok_or("there is no kernel")?;
    require(kernel.parameters.is_empty() && kernel.results.is_empty(), "the kernel has register parameters")?;
    require(kernel.frame.size <= program.info.local_bytes, "the kernel's frame is larger than its stack")?;
    require(program.callable.values().all(|&id| is_callee(id, program)), "something callable is no function")?;
    // So every chain of inlined calls ends.
    let has_caller_first = |(id, call): (_, &crate::Location)| call.inlined_at.is_none_or(|outer| outer < id);
    require(program.call_sites.entries().all(has_caller_first), "a call site is inlined at a later one")?;
    for origin in program.origins.iter() {
        let has_call = origin.location.inlined_at.is_none_or(|call| call.index() < program.call_sites.len());
        require(has_call && origin.function.index() < program.functions.len(), "an origin names what is not there")?;
    }
    // A call is checked against its callee's registers, so those come first.
    let within = |function: &Function, verdict: Verdict| verdict.map_err(|it| format!("in {}: {it}", function.name));
    program.functions.iter().try_for_each(|function| within(function, verify_names(function, program)))?;
    let mut sites = FxHashMap::default();
    for function in program.functions.iter() {
        within(function, verify_control_flow(function))?;
        for op in function.ops() {
            let verdict = Verifier { program, function }.op(op).and_then(|()| match op.access() {
                // A site remembers addresses in one space. It compares sizes as it runs, so a pass may mix those.
                Some(access) => {
                    let kind = (access.space, op.effects().writes_memory);
                    require(*sites.entry(access.site).or_insert(kind) == kind, "its site has accesses of another kind")
                }
                None => Ok(()),
            });
            within(function, verdict.map_err(|problem| format!("`{op}`: {problem}")))?;
        }
    }
    Ok(())
}

fn require(holds: bool, problem: &str) -> Verdict {
    if holds { Ok(()) } else { Err(problem.to_owned()) }
}

fn is_callee(id: FunctionId, program: &Program) -> bool {
    id != FunctionId::KERNEL && id.index() < program.functions.len()
}

/// Checks that each register, block and origin that a function names exists.
fn verify_names(function: &Function, program: &Program) -> Verdict {
    require(!function.blocks.is_empty(), "there is no block")?;
    let operands = function.ops().flat_map(|op| op.reads().chain(op.writes().iter().copied()));
    let conditions = function.blocks.iter().filter_map(|block| block.terminator.condition());
    let listed = [&function.parameters, &function.results, &function.zeroed].into_iter().flatten().copied();
    if let Some(reg) = operands.chain(conditions).chain(listed).find(|reg| reg.index() >= function.registers.len()) {
        return Err(format!("{reg} is not declared"));
    }
    for (id, block) in function.blocks.entries() {
        if block.terminator.successors().any(|successor| successor.index() >= function.blocks.len()) {
            return Err(format!("{id} goes to a block that is not there"));
        }
        require(block.instructions.iter().all(|it| it.origin.index() < program.origins.len()), "an origin is missing")?;
    }
    let frame = function.frame;
    require(frame.align.is_power_of_two() && frame.align >= FRAME_ALIGN, "the frame has a bad alignment")
}

/// Checks the order of the blocks, and the facts that are derived from the paths through them.
fn verify_control_flow(function: &Function) -> Verdict {
    // The heads of the loops around the block, outermost first.
    let mut heads: Vec<BasicBlockId> = Vec::new();
    for (id, BasicBlock { instructions, terminator }) in function.blocks.entries().rev() {
        heads.retain(|&head| head <= id);
        if let Some(head) = terminator.successors().find(|&successor| successor <= id) {
            if !instructions.is_empty() || !matches!(terminator, Terminator::Jump(_)) {
                return Err(format!("{id} goes back, but is not a latch"));
            }
            if heads.last().is_some_and(|&outer| head < outer) {
                return Err(format!("the loop that ends at {id} starts outside the loop around it"));
            }
            heads.push(head);
        }
        if terminator.condition().is_some_and(|condition| function.registers[condition] != Width::Pred) {
            return Err(format!("{id} branches on a number"));
        }
    }
    let mut unwritten = std::mem::take(&mut live_in(function)[BasicBlockId::ENTRY]);
    function.parameters.iter().chain(&function.zeroed).for_each(|reg| unwritten.remove(reg.index()));
    if let Some(reg) = unwritten.ones().next() {
        return Err(format!("{} may be read before it is written, and is not zeroed", Reg::new(reg)));
    }
    // The list cannot be worked out anew: once registers are reused, more loops would seem to wait.
    let goes_back = |id: BasicBlockId| {
        function.blocks.get(id.index()).is_some_and(|it| it.terminator.successors().any(|to| to <= id))
    };
    match function.waiting_latches.iter().find(|&&latch| !goes_back(latch)) {
        Some(latch) => Err(format!("{latch} is listed as waiting, but is not a latch")),
        None => Ok(()),
    }
}

struct Verifier<'a> {
    program: &'a Program,
    function: &'a Function,
}

impl Verifier<'_> {
    fn op(&self, op: &Op) -> Verdict {
        let writes = |width| op.writes().iter().try_for_each(|&reg| self.fits(Value::Reg(reg), width));
        let all_fit = |values: &[Value], width| values.iter().try_for_each(|&value| self.fits(value, width));
        match op {
            Op::Compute { operation, args, .. } => {
                let (used, spare) = args.split_at(operation.arity());
                require(spare.iter().all(|arg| arg.reg().is_none()), "it has too many arguments")?;
                (0..).zip(used).try_for_each(|(index, &arg)| self.fits(arg, operation.argument_width(index)))?;
                writes(operation.result_width())
            }
            Op::Special { special, .. } => {
                require(special.axis().is_none_or(|axis| axis < 3), "there is no such axis")?;
                writes(special.width())
            }
            Op::Load { access, dsts } => {
                require(!access.semantics.order.releases(), "a load cannot release")?;
                self.access(access, dsts.len()).and_then(|()| writes(access.width))
            }
            Op::Store { access, values } => {
                require(!access.semantics.order.acquires(), "a store cannot acquire")?;
                self.access(access, values.len()).and_then(|()| all_fit(values, access.width))
            }
            Op::Atomic { op, access, args, .. } => {
                require(access.semantics.order.is_atomic(), "an atomic needs an atomic order")?;
                let needs_word = matches!(op, AtomicOp::FloatAdd | AtomicOp::Arrive { .. });
                require(access.width >= if needs_word { Width::B32 } else { Width::B16 }, "it is too narrow")?;
                self.access(access, 1).and_then(|()| all_fit(args, access.width)).and_then(|()| writes(access.width))
            }
            Op::Check(check) => {
                require(check.align.is_power_of_two() && check.bytes > 0, "it checks no aligned bytes")?;
                let operands =
                    [(check.base, check.base_width), (check.reach, Width::B64), (check.condition, Width::Pred)];
                operands.into_iter().try_for_each(|(value, width)| self.fits(value, width))?;
                self.check_results(check.dsts)
            }
            Op::FirstLane { dst, value } => {
                self.fits(*value, *self.function.registers.get(dst.index()).ok_or("its result is no register")?)
            }
            Op::LeadingLanes { predicate, is_sure, .. } => {
                all_fit(&[*predicate, *is_sure], Width::Pred).and_then(|()| writes(Width::Pred))
            }
            Op::Fence { semantics: it, .. } => require(it.order.acquires() || it.order.releases(), "it orders nothing"),
            Op::Collective { kind, members, args, .. } => {
                let width = match kind {
                    Collective::Ballot => Width::Pred,
                    Collective::Match(width) => *width,
                    Collective::Shuffle | Collective::Reduce(_) => Width::B32,
                };
                self.fits(args[0], width)?;
                all_fit(&[*members, args[1]], Width::B32).and_then(|()| writes(Width::B32))
            }
            Op::Barrier { kind, id, threads, .. } => {
                match kind {
                    BarrierKind::Wait => Ok(()),
                    BarrierKind::Arrive => require(threads.is_some(), "an arrival needs a count of threads"),
                    BarrierKind::Count { predicate, .. } => self.fits(*predicate, Width::Pred),
                }?;
                all_fit(&[*id, threads.unwrap_or(*id)], Width::B32).and_then(|()| writes(Width::B32))
            }
            Op::Call(call) => self.call(call),
            Op::Alloca { size, align, .. } => {
                require(align.is_power_of_two() && *align >= FRAME_ALIGN, "it has a bad alignment")?;
                self.fits(*size, Width::B64).and_then(|()| writes(Width::B64))
            }
            Op::RestoreStack { top } => self.fits(*top, Width::B64),
            Op::AsyncCommit | Op::AsyncWait { .. } | Op::Sleep | Op::Trap => Ok(()),
        }
    }

    fn fits(&self, value: Value, width: Width) -> Verdict {
        let fits = match value {
            Value::Reg(reg) => self.function.registers[reg] == width,
            Value::Const(bits) => bits <= width.mask(),
        };
        if fits { Ok(()) } else { Err(format!("{value} is not {} bits wide", width.bits())) }
    }

    fn access(&self, access: &Access, count: usize) -> Verdict {
        require(access.site.0 < self.program.site_count, "its site is not there")?;
        require(count == access.count.into() && count.is_power_of_two(), "it has a bad number of elements")?;
        require(access.width != Width::Pred, "predicates are not in memory")?;
        let is_for_fences = access.semantics.order == Order::SequentiallyConsistent || access.proxy == Proxy::Alias;
        require(!is_for_fences, "only a fence can have that order or proxy")?;
        require(access.base_width >= Width::B32, "its address is too narrow")?;
        access.guard.results().into_iter().try_for_each(|results| self.check_results(results))?;
        self.fits(access.base, access.base_width)
    }

    fn check_results(&self, [passed, delta]: [Reg; 2]) -> Verdict {
        self.fits(Value::Reg(passed), Width::Pred).and_then(|()| self.fits(Value::Reg(delta), Width::B64))
    }

    fn call(&self, Call { callee, arguments, results }: &Call) -> Verdict {
        let (parameters, returned): (Vec<_>, Vec<_>) = match *callee {
            Callee::Direct(id) => {
                require(is_callee(id, self.program), "it calls no function")?;
                let callee = &self.program.functions[id];
                let widths = |list: &[Reg]| list.iter().map(|&reg| callee.registers[reg]).collect();
                (widths(&callee.parameters), widths(&callee.results))
            }
            // The engines match the callee as they reach it.
            Callee::Indirect(address) => return self.fits(address, Width::B64),
            Callee::System(function) => match function.signature() {
                Some(signature) => signature,
                None => return Ok(()),
            },
        };
        require(arguments.len() == parameters.len(), "it has the wrong number of arguments")?;
        require(results.len() == returned.len(), "it has the wrong number of results")?;
        let values = arguments.iter().copied().chain(results.iter().map(|&reg| Value::Reg(reg)));
        values.zip(parameters.into_iter().chain(returned)).try_for_each(|(value, width)| self.fits(value, width))
    }
}

//! `__restrict__` across barriers. To LLVM, `noalias` says that nothing else touches the memory while the function runs,
//! other threads included, so it deletes a store before `__syncthreads()` and keeps a load from before one.
//!
//! A device function that may synchronise loses the attribute. A kernel keeps it, since it still tells the arguments
//! apart, but each such pointer is seen to escape, so that a barrier may read and write through it. After the
//! optimiser, only the pointers that the kernel never writes through stay `noalias`, which gives `ld.global.nc`.

use ptxkit_link::SYSTEM_CALLS;
use rustc_hash::FxHashSet;

use crate::call::{Call, typed_value};
use crate::edits::Edits;
use crate::kernels::Kernels;
use crate::lexer::Token;
use crate::module::{Global, Instruction, Module};
use crate::syntax::{Tokens, find};

/// It has a result and may not return, so it captures its argument and is never deleted. It touches no memory, so the
/// argument can still be found to be read-only.
const ESCAPE: &str = "@__ptxkit_escape";

/// How the intrinsics start that order memory between threads, after `llvm.nvvm.`.
const ORDERING: [&str; 8] = ["bar", "membar", "fence", "mbarrier", "cp.async", "atomic", "cluster", "griddepcontrol"];

pub(crate) fn run(module: &Module<'_>, edits: &mut Edits) {
    let restricted = Vec::from_iter(module.globals.iter().filter(|it| !restricted_parameters(it).is_empty()));
    if restricted.is_empty() {
        return;
    }
    let (synchronising, kernels) = (synchronising_functions(module), Kernels::of(module));
    for function in restricted.into_iter().filter(|function| synchronising.contains(function.name.text())) {
        for (parameter, attribute) in restricted_parameters(function) {
            match (typed_value(parameter), function.first_instruction()) {
                (Some(("ptr", name)), Some(first)) if kernels.contains(function) && !is_openmps(function) => {
                    edits.add(module, ESCAPE, format!("declare i1 {ESCAPE}(ptr) nounwind memory(none)"));
                    let result = edits.name();
                    edits.insert_before(&first.tokens, format!("{result} = call i1 {ESCAPE}(ptr {name})\n  "));
                }
                _ => edits.replace_one(attribute, ""),
            }
        }
    }
}

pub(crate) fn finish(module: &Module<'_>, edits: &mut Edits) {
    for kernel in module.globals.iter().filter(|_| module.global(ESCAPE).is_some()) {
        let is_escape = |line: &&Instruction<'_>| Call::of(line).is_some_and(|call| call.name() == ESCAPE);
        if kernel.body.iter().filter(is_escape).map(|escape| edits.replace(&escape.tokens, "")).count() == 0 {
            continue;
        }
        // The back end would send even an atomic load through the read-only cache.
        let polls = kernel.body.iter().any(|line| line.opcode() == "load" && find(&line.tokens, "atomic").is_some());
        for (parameter, attribute) in restricted_parameters(kernel) {
            if polls || find(parameter, "readonly").is_none() {
                edits.replace_one(attribute, "");
            }
        }
    }
}

/// The one restricted parameter of a target region is the runtime's, which all teams share.
fn is_openmps(kernel: &Global<'_>) -> bool {
    kernel.name.text().starts_with("@__omp_offloading_")
}

/// Each with its `noalias`. The place for a result is the caller's own.
fn restricted_parameters<'a>(function: &'a Global<'a>) -> Vec<(Tokens<'a>, &'a Token<'a>)> {
    let has_any = !function.body.is_empty() && function.head.iter().any(|token| token.is("noalias"));
    let parameters = has_any.then(|| function.prototype()).flatten().into_iter().flat_map(|it| it.parameters);
    let given = parameters.filter(|parameter| find(parameter, "sret").is_none());
    given.filter_map(|parameter| Some((parameter, &parameter[find(parameter, "noalias")?]))).collect()
}

/// Those that may synchronise with another thread, themselves or in a callee.
fn synchronising_functions<'a>(module: &'a Module<'a>) -> FxHashSet<&'a str> {
    let mut callers = vec![Vec::new(); module.globals.len()];
    let mut pending = Vec::new();
    for (position, function) in module.globals.iter().enumerate() {
        let mut synchronises = !function.is_defined() && may_synchronise_elsewhere(&function.name.unquoted());
        for instruction in &function.body {
            match Call::of(instruction) {
                Some(call) if call.is_assembly() => synchronises |= find(call.callee, "sideeffect").is_some(),
                Some(call) => match module.position(call.name()) {
                    Some(callee) => callers[callee].push(position),
                    None => synchronises = true,
                },
                None => synchronises |= is_ordered(instruction),
            }
        }
        // An alias has no body to look at.
        pending.extend((synchronises || function.is_defined() && function.body.is_empty()).then_some(position));
    }
    let mut found = FxHashSet::default();
    while let Some(position) = pending.pop() {
        if found.insert(module.globals[position].name.text()) {
            pending.append(&mut callers[position]);
        }
    }
    found
}

fn may_synchronise_elsewhere(function: &str) -> bool {
    match function.strip_prefix("llvm.") {
        Some(intrinsic) => {
            intrinsic.strip_prefix("nvvm.").is_some_and(|it| ORDERING.iter().any(|start| it.starts_with(start)))
        }
        None => !function.starts_with("__nv_") && !SYSTEM_CALLS.contains(&function),
    }
}

fn is_ordered(instruction: &Instruction<'_>) -> bool {
    match instruction.opcode() {
        "fence" | "atomicrmw" | "cmpxchg" | "invoke" => true,
        "load" | "store" => instruction.operation().get(1).is_some_and(|it| it.is("atomic") || it.is("volatile")),
        _ => false,
    }
}

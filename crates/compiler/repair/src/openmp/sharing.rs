//! Shares the variables that OpenMP shares, and that clang leaves on one thread's stack.
//!
//! Each such variable gets the mark by which the link moves it. In an SPMD kernel every thread runs the serial code, and
//! so has a copy of each of its variables. That is right only while no parallel region changes one, so a kernel whose
//! region does is made generic.

use rustc_hash::FxHashSet;

use super::environment::{self, GENERIC_MODE, SPMD_MODE, kernels_in_mode, mode_of};
use super::escape::{Analysis, Phase, Use, Uses};
use super::locals::{ALLOCATE, MARK};
use super::references::serial_code_of;
use super::{WRAPPER_ARGUMENT, is_parallel};
use crate::call::Call;
use crate::edits::Edits;
use crate::module::{Global, Instruction, Module};

pub(super) fn run(module: &Module<'_>, edits: &mut Edits) {
    let mut analysis = Analysis::new(module);
    let mut uses_in = |function| Vec::from_iter(variables_of(function).map(|it| (it, analysis.uses(function, it))));

    let mut of_main_threads = FxHashSet::default();
    for kernel in kernels_in_mode(module, SPMD_MODE) {
        let serial = serial_code_of(module, kernel);
        let needs_main_thread = serial
            .iter()
            .filter_map(|name| module.global(name))
            .any(|function| uses_in(function).iter().any(|(_, uses)| is_changed(uses)));
        if needs_main_thread {
            let mode = module.global(&format!("{kernel}{}", environment::SUFFIX)).and_then(mode_of);
            mode.into_iter().for_each(|mode| edits.replace_one(mode, GENERIC_MODE));
            of_main_threads.extend(serial);
        }
    }
    of_main_threads.extend(kernels_in_mode(module, GENERIC_MODE).flat_map(|kernel| serial_code_of(module, kernel)));

    for function in &module.globals {
        let calls = Vec::from_iter(function.body.iter().filter_map(Call::of));
        // clang itself asks the runtime for the variables of other functions.
        let name = function.name.text();
        if !name.contains("omp_outlined") && !calls.iter().any(|call| call.name().starts_with("@__kmpc_")) {
            continue;
        }
        let has_workers = of_main_threads.contains(name)
            || calls.iter().any(|call| is_parallel(call) && call.value(WRAPPER_ARGUMENT) != Some("null"));
        let is_shared = |uses: &Uses| {
            uses.iter().any(|&(phase, found)| {
                matches!(found, Use::Published | Use::Atomic) || (has_workers && phase != Phase::Own)
            })
        };
        let shared = uses_in(function).into_iter().filter(|(_, uses)| is_shared(uses));
        let shared = FxHashSet::from_iter(shared.map(|(variable, _)| variable));
        for token in function.body.iter().flat_map(|line| &line.tokens).filter(|it| shared.contains(it.text())) {
            let name = &token.text()[1..];
            let marked = name.strip_prefix('"').map(|quoted| format!("%\"{}{quoted}", &MARK[1..]));
            edits.replace_one(token, marked.unwrap_or_else(|| format!("{MARK}{name}")));
        }
    }
}

/// Those with names, on the stack or from the runtime.
fn variables_of<'a>(function: &'a Global<'a>) -> impl Iterator<Item = &'a str> {
    let is_variable = |line: &&Instruction<'_>| {
        line.allocated_type().is_some() || Call::of(line).is_some_and(|call| call.name() == ALLOCATE)
    };
    let names = function.body.iter().filter(is_variable).filter_map(|line| line.result());
    names.filter(|name| !name.starts_with(MARK) && name[1..].parse::<u32>().is_err())
}

/// A result that is only copied out is right even so: `lastprivate.rs` and the reduction over teams know which thread has it.
fn is_changed(uses: &Uses) -> bool {
    let changes = |phase| uses.iter().any(|&found| found.0 == phase && found.1 != Use::Read);
    changes(Phase::Region) || (changes(Phase::CopyOut) && uses.contains(&(Phase::Region, Use::Read)))
}

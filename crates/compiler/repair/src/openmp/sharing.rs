//! Shares the variables that OpenMP shares, and that clang leaves on one thread's stack. Each gets the mark by which the
//! link moves it, if the optimiser leaves a need to.

use rustc_hash::{FxHashMap, FxHashSet};

use super::environment::{GENERIC_MODE, SPMD_MODE, environment_of, kernels_in_mode, mode_of};
use super::escape::{Analysis, Phase, Use, Uses};
use super::locals::{ALLOCATE, MARK, marked};
use super::references::{ANY_POINTER, References, closure, serial_code_of};
use super::{WRAPPER_ARGUMENT, is_parallel};
use crate::call::Call;
use crate::edits::Edits;
use crate::lexer::text;
use crate::module::{Global, Instruction, Module};
use crate::syntax::{after, attribute, inside};

/// How the names of `malloc`, `new` and their like start.
const ALLOCATORS: [&str; 6] = ["@malloc", "@calloc", "@omp_alloc", "@omp_aligned_alloc", "@_Znwm", "@_Znam"];

/// In an SPMD kernel every thread runs the serial code, and so has a copy of each of its variables. That is wrong if a
/// parallel region changes one, or if a constructor gives one memory of its own. Such a kernel is made generic.
pub(super) fn make_generic(module: &Module<'_>, edits: &mut Edits) {
    let mut analysis = Analysis::new(module);
    for kernel in kernels_in_mode(module, SPMD_MODE) {
        let callees = |name| module.global(name).map(|it| References::of(module, it).callees).unwrap_or_default();
        let allocates = closure([kernel], callees).iter().any(|name| ALLOCATORS.iter().any(|it| name.starts_with(it)));
        let mut serial = serial_code_of(module, kernel).into_iter().filter_map(|name| module.global(name));
        if allocates || serial.any(|function| variables_of(function).any(|it| is_changed(&analysis.uses(function, it))))
        {
            environment_of(module, kernel)
                .and_then(mode_of)
                .into_iter()
                .for_each(|it| edits.replace_one(it, GENERIC_MODE));
        }
    }
}

/// A result that is only copied out is right even so: `lastprivate.rs` and the reduction over teams know which thread has it.
fn is_changed(uses: &Uses) -> bool {
    let changes = |phase| uses.iter().any(|&found| found.0 == phase && found.1 != Use::Read);
    changes(Phase::Region) || (changes(Phase::CopyOut) && uses.contains(&(Phase::Region, Use::Read)))
}

/// For the locals whose addresses a construct's own code gives away: to a task, to `copyprivate` or through a pointer.
pub(super) fn mark_published(module: &Module<'_>, edits: &mut Edits) {
    let mut analysis = Analysis::new(module);
    let is_runtimes = |call: Call<'_>| call.name().starts_with("@__kmpc_");
    // clang itself asks the runtime for the variables of other functions.
    let has_construct = |it: &&Global<'_>| {
        it.name.text().contains("omp_outlined") || it.body.iter().filter_map(Call::of).any(is_runtimes)
    };
    for function in module.globals.iter().filter(has_construct) {
        let published =
            variables_of(function).filter(|&it| analysis.uses(function, it).iter().any(|it| it.1 == Use::Published));
        rename(function, &published.collect(), edits);
    }
}

/// Takes the joined IR of a link. Marks every local of the functions that a main thread may be in while it waits for its
/// workers, since any of those may be reached from what the region captures.
pub(super) fn mark_main_threads_variables(module: &Module<'_>, edits: &mut Edits) {
    let mut callers = FxHashMap::<_, Vec<_>>::default();
    let mut starts = Vec::from_iter(kernels_in_mode(module, GENERIC_MODE).flat_map(|it| serial_code_of(module, it)));
    for global in &module.globals {
        let (name, references) = (global.name.text(), References::of(module, global));
        let callees = references.callees.into_iter().chain(references.has_indirect_call.then_some(ANY_POINTER));
        callees.for_each(|callee| callers.entry(callee).or_default().push(name));
        references.addresses.iter().for_each(|taken| callers.entry(taken.text()).or_default().push(ANY_POINTER));
        let hands_over = |call: Call<'_>| is_parallel(&call) && call.value(WRAPPER_ARGUMENT) != Some("null");
        starts.extend(global.body.iter().filter_map(Call::of).any(hands_over).then_some(name));
    }
    let waiting = closure(starts, |name| callers.get(name).cloned().unwrap_or_default());
    for function in module.globals.iter().filter(|it| waiting.contains(it.name.text())) {
        let on_stack = function.body.iter().filter(|line| line.allocated_type().is_some()).filter_map(|it| it.result());
        let copies = copy_parameters(module, function, edits);
        rename(function, &on_stack.chain(copies).filter(|name| !name.starts_with(MARK)).collect(), edits);
    }
}

/// A structure that is passed by value is on the stack too. This gives each a marked copy, and returns their names.
fn copy_parameters<'a>(module: &Module<'_>, function: &'a Global<'a>, edits: &mut Edits) -> Vec<&'a str> {
    const COPY: &str = "@llvm.memcpy.p0.p0.i64";
    let mut copy = |parameter: &'a [_]| {
        let (ty, name) = (inside(attribute(parameter, "byval")?, 1), parameter.last()?.text());
        let (size, align) = (module.layout(ty)?.size, after(parameter, "align").map_or("16", |it| it.text()));
        let own = marked(name);
        edits.add(module, COPY, format!("declare void {COPY}(ptr, ptr, i64, i1)"));
        let code = format!(
            "{own} = alloca {}, align {align}\n  call void {COPY}(ptr {own}, ptr {name}, i64 {size}, i1 false)\n  ",
            text(ty)
        );
        edits.insert_before(&function.first_instruction()?.tokens, code);
        Some(name)
    };
    function.prototype().into_iter().flat_map(|it| it.parameters).filter_map(&mut copy).collect()
}

fn rename(function: &Global<'_>, variables: &FxHashSet<&str>, edits: &mut Edits) {
    for token in function.body.iter().flat_map(|line| &line.tokens).filter(|it| variables.contains(it.text())) {
        edits.replace_one(token, marked(token.text()));
    }
}

/// Those on the stack or from the runtime that have no mark yet.
fn variables_of<'a>(function: &'a Global<'a>) -> impl Iterator<Item = &'a str> {
    let is_variable = |line: &&Instruction<'_>| {
        line.allocated_type().is_some() || Call::of(line).is_some_and(|call| call.name() == ALLOCATE)
    };
    function.body.iter().filter(is_variable).filter_map(|line| line.result()).filter(|name| !name.starts_with(MARK))
}

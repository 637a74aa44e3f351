//! The edits that only OpenMP's device code needs. They go by what clang 19 to 22 write, and fit it to the runtime in
//! `sysroot/openmp`.
//!
//! A source takes its [`amendments`], and its IR [`mend`] and [`prepare`](crate::prepare). The IR of a link takes
//! [`before_runtime`], [`before_optimising`] and [`finish`].

mod allocated;
mod clauses;
mod conditional;
mod constructs;
mod directives;
mod environment;
mod escape;
mod kernels;
mod lastprivate;
mod locals;
mod loops;
mod reductions;
mod references;
mod regions;
mod scalars;
mod selectors;
mod sharing;
mod team_variables;
mod thread_state;

use ptxkit_target::Arch;

pub use self::clauses::{Amendment, Trial, amendments};
use crate::Unsupported;
use crate::call::Call;
use crate::edits::Edits;
use crate::module::Module;
use crate::passes::invokes;
use crate::rewrite::rewrite;

/// The flags that the front end needs. The edits know variables and constructs by the names of values.
pub const FRONT_END_FLAGS: &[&str] = &["-fno-discard-value-names"];

/// For each run of the optimiser. LLVM's OpenMP passes assume LLVM's device runtime.
/// The names of values hold marks, and clang would drop them from the objects that it joins to the first.
pub const OPTIMISER_FLAGS: &[&str] = &["-mllvm", "-openmp-opt-disable", "-fno-discard-value-names"];

/// Of the arguments that start a parallel region: its function; clang's entrance to that, which is null in an SPMD
/// kernel; and the array of what it captures.
const REGION_ARGUMENT: usize = 5;
const WRAPPER_ARGUMENT: usize = 6;
const LIST_ARGUMENT: usize = 7;

/// A region's first two parameters point to numbers of the thread, which clang's code only passes to the runtime.
const THREAD_PARAMETERS: usize = 2;

/// How a label starts that only the scan of a `for` loop has.
const SCAN_LABEL: &str = "omp.outer.log.scan.body";

const START_KERNEL: &str = "@__kmpc_target_init";
/// A function that calls this has the state of its thread on its stack.
const START_THREAD: &str = "@__ptxkit_start_thread";

/// Edits the front end's IR where it would give a wrong value, and fails where no edit helps. `preprocessed` is its source.
pub fn mend(ir: String, preprocessed: &str) -> Result<String, Unsupported> {
    let directives = directives::of(preprocessed);
    constructs::refusals(&Module::parse(&ir), &directives).check()?;
    rewrite(
        ir,
        &[
            &|module, edits| allocated::run(module, edits, &directives),
            &conditional::run,
            &|module, edits| {
                sharing::make_generic(module, edits);
                sharing::mark_published(module, edits);
            },
            &kernels::send_workers_away_first,
            &team_variables::run,
            &|module, edits| {
                reductions::run(module, edits);
                loops::run(module, edits);
                lastprivate::run(module, edits);
            },
        ],
    )
}

/// Edits the joined IR of a link's objects. What it then calls of the runtime is all that has to be linked.
pub fn before_runtime(ir: String, arch: Arch) -> Result<String, Unsupported> {
    rewrite(
        ir,
        &[
            &crate::meaning::by_value::pointers::resolve,
            &|module, edits| {
                invokes::run(module, edits);
                kernels::call_constructors(module, edits);
            },
            &locals::move_to_stack,
            &sharing::mark_main_threads_variables,
            &|module, edits| {
                kernels::start_threads(module, edits);
                kernels::configure_runtime(module, edits, arch);
                regions::run(module, edits);
            },
        ],
    )
}

/// Edits IR that has the runtime. Unless it `keeps_functions`, those that no kernel needs will be dropped.
pub fn before_optimising(ir: String, keeps_functions: bool) -> Result<String, Unsupported> {
    let edit = |module: &Module<'_>, edits: &mut Edits| {
        thread_state::run(module, edits);
        if !keeps_functions {
            thread_state::internalise(module, edits);
        }
    };
    rewrite(ir, &[&edit])
}

/// Edits linked and optimised IR, so that libomptarget has only to launch what it finds.
pub fn finish(ir: String) -> Result<String, Unsupported> {
    let edit = |module: &Module<'_>, edits: &mut Edits| {
        locals::move_escaping(module, edits);
        kernels::make_room_for_main_threads(module, edits);
    };
    rewrite(ir, &[&edit])
}

/// clang 22 calls the second.
fn is_parallel(call: &Call<'_>) -> bool {
    ["@__kmpc_parallel_51", "@__kmpc_parallel_60"].contains(&call.name())
}

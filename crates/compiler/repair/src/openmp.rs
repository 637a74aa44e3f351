//! The edits that only OpenMP's device code needs. They go by what clang 19 writes, and send it to `sysroot/openmp`.
//! Objects name the functions that are called here, so the meaning of each never changes.

mod chunks;
mod constructs;
mod directives;
mod effects;
mod lastprivate;
mod linked;
mod loops;
mod static_loop;

use crate::Unsupported;
use crate::edits::Edits;
use crate::module::{Global, Module};
use crate::rewrite::rewrite;
use crate::syntax::{inside, split_commas, split_type};

/// The flags that the front end needs. [`refuse_miscompiled`] knows variables and constructs by the names of values.
pub const FRONT_END_FLAGS: &[&str] = &["-fno-discard-value-names"];

const PARALLEL: &str = "@__kmpc_parallel_51";
const ENVIRONMENT: &str = "_kernel_environment";
/// The modes in a kernel's environment. A generic kernel has a main thread and workers, and in an SPMD one all threads
/// run all of the code.
const GENERIC_MODE: &str = "1";
const SPMD_MODE: &str = "2";

/// Fails if the front end's IR has a construct that would give a wrong value. `preprocessed` is its source.
pub fn refuse_miscompiled(ir: &str, preprocessed: &str) -> Result<(), Unsupported> {
    constructs::refusals(&Module::parse(ir), &directives::of(preprocessed)).check()
}

/// Edits linked IR before each run of the optimiser.
pub fn before_optimising(ir: String) -> Result<String, Unsupported> {
    rewrite(ir, &[&effects::forget])
}

/// Edits linked and optimised IR, so that libomptarget has only to launch what it finds.
pub fn finish(ir: String) -> Result<String, Unsupported> {
    rewrite(ir, &[&linked::run])
}

pub fn has_generic_kernel(ir: &str) -> bool {
    kernels_in_mode(&Module::parse_without_bodies(ir), GENERIC_MODE).next().is_some()
}

/// Edits the front end's IR.
pub(crate) fn prepare(module: &Module<'_>, edits: &mut Edits) {
    loops::run(module, edits);
    chunks::run(module, edits);
    lastprivate::run(module, edits);
}

/// The names of the kernels, each with its `@`.
fn kernels_in_mode<'a>(module: &'a Module<'a>, mode: &'a str) -> impl Iterator<Item = &'a str> {
    let kernel = |environment: &'a Global<'a>| environment.name.text().strip_suffix(ENVIRONMENT);
    module.globals.iter().filter_map(move |it| kernel(it).filter(|_| mode_of(it) == Some(mode)))
}

/// The mode is the third field of the environment's first.
fn mode_of<'a>(environment: &'a Global<'a>) -> Option<&'a str> {
    let (_, configuration) = split_type(split_commas(inside(environment.content()?.1, 0)).first()?)?;
    Some(split_commas(inside(configuration, 0)).get(2)?.last()?.text())
}

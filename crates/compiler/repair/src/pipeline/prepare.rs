//! The order of the passes that run on the front end's IR.

use crate::meaning::{
    atomics, by_value, conversions, front_end, launches, memory, operands, promises, qualifiers, restrict,
    strided_loops, unset, variadic,
};
use crate::passes::{math, vectors};
use crate::rewrite::{Pass, rewrite};
use crate::{Kind, Settings, Unsupported, checking};

/// Edits the front end's IR, before any optimisation.
pub fn prepare(ir: String, settings: Settings) -> Result<String, Unsupported> {
    let kind = settings.kind;
    let passes: &[Pass<'_>] = &[
        &|module, edits| front_end::run(module, edits, kind),
        &variadic::run,
        &launches::run,
        &|module, edits| by_value::run(module, edits, kind),
        &|module, edits| {
            if kind == Kind::Cuda {
                by_value::pointers::resolve(module, edits);
            }
        },
        &|module, edits| {
            if kind.is_cuda() {
                memory::join_dynamic_shared(module, edits);
            }
        },
        // Unoptimised IR is large, so these share one look at it. Each edits tokens that the others leave alone.
        &|module, edits| {
            promises::run(module, edits, kind);
            restrict::run(module, edits);
            unset::run(module, edits, settings.is_for_checking);
            operands::run(module, edits);
            conversions::run(module, edits);
            vectors::run(module, edits);
            if kind.is_cuda() {
                memory::align_arrays(module, edits);
                atomics::run(module, edits);
                qualifiers::run(module, edits);
                strided_loops::run(module, edits);
                // So that the library's functions are inlined. The other front ends write calls to begin with.
                math::run(module, edits);
            } else if kind == Kind::OpenMp && settings.is_for_checking {
                checking::flag_openmp_calls(module, edits);
            }
        },
    ];
    rewrite(front_end::with_libraries_wchar(ir), passes)
}

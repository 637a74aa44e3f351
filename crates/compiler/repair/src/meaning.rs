//! The edits to the front end's IR. Device code is debugged against nvcc and against real boards, so the optimiser may
//! not conclude from undefined behaviour what they do not. [`flags::MEANING`](crate::flags::MEANING) has the part of
//! that for which clang has flags.
//!
//! Some of these leave a placeholder, which their `finish` takes away once the optimiser has run.

mod atomics;
pub(crate) mod conversions;
mod front_end;
mod memory;
pub(crate) mod operands;
mod promises;
mod registers;
pub(crate) mod restrict;
mod unset;
mod variadic;

use crate::passes::{math, vectors};
use crate::{Kind, Pass, Settings, Unsupported, checking, openmp, rewrite};

pub(crate) fn run(ir: String, settings: Settings) -> Result<String, Unsupported> {
    let kind = settings.kind;
    let passes: &[Pass<'_>] = &[
        &|module, edits| front_end::run(module, edits, kind),
        &variadic::run,
        &|module, edits| {
            if kind.is_cuda() {
                memory::join_dynamic_shared(module, edits);
            } else if kind == Kind::OpenMp {
                openmp::prepare(module, edits);
            }
        },
        // Unoptimised IR is large, so these share one look at it. Each edits tokens that the others leave alone.
        &|module, edits| {
            promises::run(module, edits, kind);
            restrict::run(module, edits);
            unset::run(module, edits);
            operands::run(module, edits);
            conversions::run(module, edits);
            vectors::run(module, edits);
            if kind.is_cuda() {
                memory::align_arrays(module, edits);
                atomics::run(module, edits);
                registers::run(module, edits);
                // So that the library's functions are inlined. The other front ends write calls to begin with.
                math::run(module, edits);
            } else if kind == Kind::OpenMp && settings.is_for_checking {
                checking::flag_openmp_calls(module, edits);
            }
        },
    ];
    rewrite(ir, passes)
}

//! The order of the passes that run on optimised IR. Names come early, since marks spell them; calls come after all
//! that adds one.

use crate::edits::Edits;
use crate::meaning::{by_value, conversions, operands, restrict};
use crate::module::Module;
use crate::passes::{
    aliases, atomics, barriers, calls, constructors, flush, invokes, labels, local_atomics, math, names, refusals,
    registers, signs, stack, structures, unreachable, variables, vectors, weak, wide,
};
use crate::rewrite::{Pass, rewrite};
use crate::{Kind, Settings, Unsupported, checking};

/// Edits optimised IR, which is all that the back end will see.
pub fn repair(ir: String, settings: Settings) -> Result<String, Unsupported> {
    let Settings { kind, is_for_checking, max_registers } = settings;
    let only_if = |holds: bool, pass: fn(&Module<'_>, &mut Edits)| {
        move |module: &Module<'_>, edits: &mut Edits| {
            if holds {
                pass(module, edits)
            }
        }
    };
    let is_whole = kind == Kind::WholeProgram;
    let passes: &[Pass<'_>] = &[
        &|module, edits| {
            invokes::run(module, edits);
            by_value::pointers::finish(module, edits);
            restrict::finish(module, edits);
            operands::finish(module, edits);
            conversions::finish(module, edits);
            vectors::run(module, edits);
            flush::run(module, edits);
            registers::run(module, edits, max_registers);
        },
        &refusals::run,
        &|module, edits| names::run(module, edits, kind),
        &labels::run,
        &aliases::run,
        &weak::run,
        &only_if(is_whole, constructors::run),
        &constructors::refuse_others,
        &unreachable::run,
        // In CUDA such an atomic is the program's own fault, and a test before each would slow the rest.
        &only_if(is_whole, local_atomics::run),
        &math::run,
        &signs::run,
        &wide::run,
        &atomics::run,
        &stack::run,
        &barriers::run,
        &|module, edits| structures::run(module, edits, kind),
        &calls::redeclare_mismatched,
        &only_if(is_whole, calls::dispatch_indirect),
        &variables::drop_unread_shared_addresses,
        &variables::break_cycles,
        &|module, edits| calls::mark_variadic(module, edits, kind),
        &variables::wrap_odd_scalars,
        &only_if(is_for_checking, checking::run),
    ];
    rewrite(ir, passes)
}

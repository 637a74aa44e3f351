//! One module for each kind of repair.

mod aliases;
mod atomics;
mod barriers;
mod calls;
mod constructors;
pub(crate) mod invokes;
mod labels;
mod local_atomics;
mod math;
mod names;
pub(crate) mod refusals;
mod stack;
mod structures;
mod unreachable;
mod variables;
mod weak;
mod wide;
mod wide_atomics;

use crate::Kind;
use crate::edits::Edits;
use crate::module::Module;

pub(crate) type Pass = fn(&Module<'_>, &mut Edits);

/// In their order. Names come first, since marks spell them; calls come after all that adds one.
pub(crate) fn list(kind: Kind) -> Vec<Pass> {
    let mut passes: Vec<Pass> = vec![names::run, labels::run, aliases::run, weak::run];
    if kind == Kind::WholeProgram {
        passes.extend::<[Pass; _]>([constructors::run, unreachable::run, local_atomics::run]);
    }
    passes.extend::<[Pass; _]>([math::run, wide::run, atomics::run, stack::run, barriers::run]);
    passes.extend::<[Pass; _]>([structures::run, calls::redeclare_mismatched]);
    if kind == Kind::WholeProgram {
        passes.push(calls::dispatch_indirect);
    }
    passes.extend::<[Pass; _]>([calls::mark_variadic, variables::break_cycles, variables::wrap_odd_integers]);
    passes
}

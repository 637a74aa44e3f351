//! One module for each kind of repair.

mod aliases;
mod atomics;
mod calls;
mod constructors;
mod empty;
mod labels;
mod math;
mod names;
pub(crate) mod refusals;
mod stack;
mod unreachable;
mod variables;
mod weak;
mod wide;

use crate::Kind;
use crate::edits::Edits;
use crate::module::Module;

type Pass = fn(&Module<'_>, &mut Edits);

/// In their order. Names come first, since marks spell them; calls come after all that adds one.
pub(crate) fn list(kind: Kind) -> Vec<Pass> {
    let mut passes: Vec<Pass> = vec![names::run, labels::run, aliases::run, weak::run];
    if kind == Kind::WholeProgram {
        passes.extend::<[Pass; _]>([constructors::run, unreachable::run, atomics::allow_on_the_stack]);
    }
    passes.extend::<[Pass; _]>([math::run, wide::run, atomics::order_with_fences, stack::run, empty::run]);
    passes.push(calls::redeclare_mismatched);
    if kind == Kind::WholeProgram {
        passes.push(calls::dispatch_indirect);
    }
    passes.extend::<[Pass; _]>([calls::mark_variadic, variables::break_cycles, variables::wrap_odd_integers]);
    passes
}

//! Takes from linked IR two attributes that lead LLVM 19's OpenMP optimiser astray. It works each out again where it holds.
//!
//! - If a kernel passes a global or a team's variable to a function that is known to touch only what its arguments point
//!   to, the optimiser concludes that the call touches nothing, and drops it.
//! - The runtime's functions say that they are not recursive, though a parallel region or a task may have another in it.
//!   What the inner one stores in the outer one's variables is then lost.

use crate::edits::Edits;
use crate::module::Module;
use crate::syntax::{attribute, find, inside};

pub(super) fn forget(module: &Module<'_>, edits: &mut Edits) {
    let groups = module.definitions.iter().filter(|(name, _)| name.starts_with('#')).map(|(_, group)| inside(group, 3));
    // Intrinsics have no processor, and keep theirs.
    for group in groups.filter(|group| find(group, r#""target-cpu""#).is_some()) {
        let effects = attribute(group, "memory").filter(|it| it.iter().any(|token| token.text().ends_with("argmem")));
        effects.into_iter().for_each(|effects| edits.replace(effects, ""));
        find(group, "norecurse").into_iter().for_each(|at| edits.replace_one(&group[at], ""));
    }
}

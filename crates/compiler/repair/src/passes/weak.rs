//! The back end turns a weak declaration of a variable into a private definition, which is never null. A mark tells
//! the linker what was meant.

use ptxkit_link::Mark;
use rustc_hash::FxHashSet;

use crate::edits::Edits;
use crate::module::Module;

pub(crate) fn run(module: &Module<'_>, edits: &mut Edits) {
    let weak = module.globals.iter().filter(|global| global.has("extern_weak"));
    let names: FxHashSet<_> = weak.map(|global| global.name.text()).collect();
    for token in module.tokens().filter(|token| names.contains(token.text())) {
        edits.replace_one(token, format!("@{}", Mark::WeakReference(&token.unquoted(), 0)));
    }
}

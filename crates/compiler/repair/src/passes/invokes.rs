//! Nothing is ever thrown, so an `invoke` is a call, and the back end fails on one of a variadic function. An `invoke`
//! of nothing follows the call, which keeps the landing pad and its phis valid until the back end drops them.

use crate::edits::Edits;
use crate::module::Module;

const NOTHING: &str = "@llvm.donothing";

pub(crate) fn run(module: &Module<'_>, edits: &mut Edits) {
    for lines in module.globals.iter().flat_map(|function| function.body.windows(2)) {
        // The second line has the labels and the metadata.
        let [invoke, labels] = lines else { continue };
        if invoke.opcode() == "invoke" {
            edits.replace(&invoke.operation()[..1], "call");
            let location = labels.location().map_or_else(String::new, |name| format!(", !dbg {name}"));
            edits.insert_after(&invoke.tokens, format!("{location}\n  invoke void {NOTHING}()"));
            edits.add(module, NOTHING, format!("declare void {NOTHING}()"));
        }
    }
}

//! The pass manager.

use crate::Unsupported;
use crate::edits::Edits;
use crate::module::Module;

/// One look at a module. The edits that it asks for must not overlap.
pub(crate) type Pass<'a> = &'a dyn Fn(&Module<'_>, &mut Edits);

/// Runs the passes in turn. The text is parsed again only after a pass that changes it.
pub(crate) fn rewrite(mut text: String, passes: &[Pass<'_>]) -> Result<String, Unsupported> {
    let mut edits = Edits::default();
    let mut remaining = passes.iter();
    while remaining.len() > 0 {
        let module = Module::parse(&text);
        edits.avoid_names_in(&text);
        for pass in remaining.by_ref() {
            pass(&module, &mut edits);
            if !edits.is_empty() {
                break;
            }
        }
        if !edits.is_empty() {
            text = edits.apply(&text)?;
        }
    }
    Ok(text)
}

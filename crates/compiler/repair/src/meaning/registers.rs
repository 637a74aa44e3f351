//! `__maxnreg__(N)`, for which clang has no attribute. Our header makes it an annotation.

use crate::edits::Edits;
use crate::kernels::limit_registers;
use crate::module::Module;
use crate::syntax::{Tokens, inside, split_commas, split_type};

const ANNOTATION: &str = "ptxkit.maxnreg\0";

pub(crate) fn run(module: &Module<'_>, edits: &mut Edits) {
    let Some(list) = module.global("@llvm.global.annotations") else { return };
    let mut limits = Vec::new();
    // Each entry has the function, the text, the file, the line and the arguments.
    for entry in list.content().into_iter().flat_map(|(_, value)| split_commas(inside(value, 0))) {
        let fields = split_type(entry).map(|(_, value)| split_commas(inside(value, 0))).unwrap_or_default();
        let [function, text, _, _, arguments] = fields[..] else { continue };
        if value_of(module, text).and_then(|value| value.last()).is_none_or(|text| text.unquoted() != ANNOTATION) {
            continue;
        }
        let kernel = function.last().and_then(|name| module.global(name.text())).unwrap_or(list);
        match value_of(module, arguments).and_then(|value| inside(value, 0).last()?.text().parse().ok()) {
            Some(registers @ 1..) => limits.push((kernel.name.text(), registers)),
            _ => edits.refuse(module, kernel, None, "`__maxnreg__` takes a positive number"),
        }
    }
    // A declaration and the definition may each have it.
    limits.dedup();
    limit_registers(module, edits, &limits);
}

fn value_of<'a>(module: &'a Module<'a>, pointer: Tokens<'_>) -> Option<Tokens<'a>> {
    Some(module.global(pointer.last()?.text())?.content()?.1)
}

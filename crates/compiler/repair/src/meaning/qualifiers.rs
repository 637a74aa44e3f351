//! `__maxnreg__` and `__cluster_dims__`, for which clang has no attributes. Our header makes them annotations.

use crate::edits::Edits;
use crate::kernels::limit_registers;
use crate::module::Module;
use crate::syntax::{Tokens, inside, split_commas, split_type};

const REGISTERS: &str = "ptxkit.maxnreg\0";
const CLUSTER: &str = "ptxkit.cluster\0";

pub(crate) fn run(module: &Module<'_>, edits: &mut Edits) {
    let Some(list) = module.global("@llvm.global.annotations") else { return };
    let mut limits = Vec::new();
    // Each entry has the function, the text, the file, the line and the arguments.
    for entry in list.content().into_iter().flat_map(|(_, value)| split_commas(inside(value, 0))) {
        let fields = split_type(entry).map(|(_, value)| split_commas(inside(value, 0))).unwrap_or_default();
        let [function, text, _, _, arguments] = fields[..] else { continue };
        let Some(name) = value_of(module, text).and_then(|value| value.last()).map(|text| text.unquoted()) else {
            continue;
        };
        let kernel = function.last().and_then(|name| module.global(name.text())).unwrap_or(list);
        let numbers = value_of(module, arguments).map(|value| split_commas(inside(value, 0))).unwrap_or_default();
        let numbers: Vec<Option<u32>> = numbers.iter().map(|number| number.last()?.text().parse().ok()).collect();
        match (&*name, &numbers[..]) {
            (REGISTERS, &[Some(registers @ 1..)]) => limits.push((kernel.name.text(), registers)),
            (REGISTERS, _) => edits.refuse(module, kernel, None, "`__maxnreg__` takes a positive number"),
            (CLUSTER, _) if numbers.iter().any(|&blocks| blocks != Some(1)) => {
                edits.refuse(module, kernel, None, "`__cluster_dims__` of more than one block is not supported yet");
            }
            _ => {}
        }
    }
    // A declaration and the definition may each have it.
    limits.dedup();
    limit_registers(module, edits, &limits);
}

fn value_of<'a>(module: &'a Module<'a>, pointer: Tokens<'_>) -> Option<Tokens<'a>> {
    Some(module.global(pointer.last()?.text())?.content()?.1)
}

//! Structures of no size, as GNU C has. The back end makes them parameters of no length, which PTX lacks. Such an
//! argument travels as its address, and such a result not at all.

use crate::call::{Call, Prototype};
use crate::edits::Edits;
use crate::lexer::text;
use crate::module::Module;
use crate::syntax::{attribute, inside};

pub(super) fn run(module: &Module<'_>, edits: &mut Edits) {
    for function in &module.globals {
        let Some(own) = function.prototype() else { continue };
        let returns_nothing = shorten(module, &own, edits);
        for instruction in &function.body {
            if instruction.opcode() == "ret" && returns_nothing {
                edits.replace(instruction.operands()[0], "ret void");
            } else if let Some(call) = Call::of(instruction)
                && shorten(module, &call.prototype(), edits)
                && let Some(result) = instruction.result()
            {
                edits.replace(&instruction.tokens[..2], format!("{result} = freeze {} poison\n ", text(call.result)));
            }
        }
    }
}

/// Says whether it removed the result.
fn shorten(module: &Module<'_>, prototype: &Prototype<'_>, edits: &mut Edits) -> bool {
    for by_value in prototype.parameters.iter().filter_map(|parameter| attribute(parameter, "byval")) {
        if module.takes_no_room(inside(by_value, 1)) {
            edits.replace(by_value, "");
        }
    }
    let is_empty = module.takes_no_room(prototype.result);
    if is_empty {
        edits.replace(prototype.result, "void");
    }
    is_empty
}

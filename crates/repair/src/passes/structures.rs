//! Structures that are passed or returned by value.

use rustc_hash::FxHashMap;

use crate::call::{Call, Prototype, typed_value};
use crate::edits::Edits;
use crate::lexer::text;
use crate::module::{Global, Module};
use crate::syntax::{Tokens, after, attribute, inside};

/// The back end copies an argument word by word, and takes minutes over a large one. No kernel has a larger parameter.
const MOST_BYTES_BY_VALUE: u64 = 4096;

/// PTX has no parameter of no length, which GNU C's empty structures would need. Such an argument travels as its
/// address, as a very large one does, and such a result not at all.
pub(super) fn run(module: &Module<'_>, edits: &mut Edits) {
    for function in &module.globals {
        let Some(own) = function.prototype() else { continue };
        let returns_nothing = shorten(module, &own, edits);
        copy_arguments(module, function, &own, edits);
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

/// The `byval` attribute of a parameter that must lose it, and the size of its type.
fn unfit<'a>(module: &Module<'_>, parameter: Tokens<'a>) -> Option<(Tokens<'a>, u64)> {
    let by_value = attribute(parameter, "byval")?;
    let size = module.unpadded_size(inside(by_value, 1));
    (size == 0 || size > MOST_BYTES_BY_VALUE).then_some((by_value, size))
}

/// Says whether it removed the result.
fn shorten(module: &Module<'_>, prototype: &Prototype<'_>, edits: &mut Edits) -> bool {
    for (by_value, _) in prototype.parameters.iter().filter_map(|parameter| unfit(module, parameter)) {
        edits.replace(by_value, "");
    }
    let is_empty = module.unpadded_size(prototype.result) == 0;
    if is_empty {
        edits.replace(prototype.result, "void");
    }
    is_empty
}

/// The callee makes the copy that the caller no longer does.
fn copy_arguments(module: &Module<'_>, function: &Global<'_>, own: &Prototype<'_>, edits: &mut Edits) {
    let Some(first) = function.first_instruction() else { return };
    let mut copies = FxHashMap::default();
    for parameter in &own.parameters {
        let (Some((by_value, 1..)), Some((_, name))) = (unfit(module, parameter), typed_value(parameter)) else {
            continue;
        };
        let (ty, align) = (text(inside(by_value, 1)), after(parameter, "align").map_or("1", |bytes| bytes.text()));
        let mut code = edits.code_for(first);
        let copy = code.value(format!("alloca {ty}, align {align}"));
        let size = format!("ptrtoint (ptr getelementptr ({ty}, ptr null, i32 1) to i64)");
        let arguments = [("ptr", &*copy), ("ptr", name), ("i64", &size), ("i1", "false")];
        let call = code.call(module, "void", "@llvm.memcpy.p0.p0.i64", &arguments);
        code.line(call);
        code.insert_before();
        copies.insert(name, copy);
    }
    for token in function.body.iter().filter(|_| !copies.is_empty()).flat_map(|instruction| &instruction.tokens) {
        if let Some(copy) = copies.get(token.text()) {
            edits.replace_one(token, copy);
        }
    }
}

//! Structures that are passed or returned by value.

use rustc_hash::FxHashMap;

use crate::Kind;
use crate::call::{Call, typed_value};
use crate::edits::Edits;
use crate::kernels::Kernels;
use crate::lexer::text;
use crate::module::{Global, Module};
use crate::prototype::Prototype;
use crate::syntax::{Tokens, after, attribute, inside};

/// The back end copies an argument word by word, and takes minutes over a large one.
const MOST_BYTES_BY_VALUE: u64 = 4096;

/// PTX has no parameter of no length, which GNU C's empty structures would need. Such an argument travels as its
/// address, as a very large one does, and such a result not at all.
pub(crate) fn run(module: &Module<'_>, edits: &mut Edits, kind: Kind) {
    let kernels = Kernels::of(module);
    let sizes = &Sizes { module, most: if kind == Kind::RelocatableCuda { u64::MAX } else { MOST_BYTES_BY_VALUE } };
    for function in &module.globals {
        let Some(own) = function.prototype() else { continue };
        // The host passes a kernel's arguments.
        let is_kernel = kernels.contains(function);
        let returns_nothing = !is_kernel && shorten(sizes, &own, edits);
        if !is_kernel {
            copy_arguments(sizes, function, &own, edits);
        }
        for instruction in &function.body {
            if instruction.opcode() == "ret" && returns_nothing {
                edits.replace(instruction.operands()[0], "ret void");
            } else if let Some(call) = Call::of(instruction)
                && shorten(sizes, &call.prototype(), edits)
                && let Some(result) = instruction.result()
            {
                edits.replace(&instruction.tokens[..2], format!("{result} = freeze {} poison\n ", text(call.result)));
            }
        }
    }
}

struct Sizes<'a> {
    module: &'a Module<'a>,
    /// The most bytes that are passed by value.
    most: u64,
}

/// The `byval` attribute of a parameter that must lose it, and the size of its type.
fn unfit<'a>(sizes: &Sizes<'_>, parameter: Tokens<'a>) -> Option<(Tokens<'a>, u64)> {
    let by_value = attribute(parameter, "byval")?;
    let size = sizes.module.unpadded_size(inside(by_value, 1));
    (size == 0 || size > sizes.most).then_some((by_value, size))
}

/// Says whether it removed the result.
fn shorten(sizes: &Sizes<'_>, prototype: &Prototype<'_>, edits: &mut Edits) -> bool {
    for (by_value, _) in prototype.parameters.iter().filter_map(|parameter| unfit(sizes, parameter)) {
        edits.replace(by_value, "");
    }
    let is_empty = sizes.module.unpadded_size(prototype.result) == 0;
    if is_empty {
        edits.replace(prototype.result, "void");
    }
    is_empty
}

/// The callee makes the copy that the caller no longer does.
fn copy_arguments(sizes: &Sizes<'_>, function: &Global<'_>, own: &Prototype<'_>, edits: &mut Edits) {
    let Some(first) = function.first_instruction() else { return };
    let mut copies = FxHashMap::default();
    for parameter in &own.parameters {
        let (Some((by_value, 1..)), Some((_, name))) = (unfit(sizes, parameter), typed_value(parameter)) else {
            continue;
        };
        let (ty, align) = (text(inside(by_value, 1)), after(parameter, "align").map_or("1", |bytes| bytes.text()));
        let mut code = edits.code_for(first);
        let copy = code.value(format!("alloca {ty}, align {align}"));
        let size = format!("ptrtoint (ptr getelementptr ({ty}, ptr null, i32 1) to i64)");
        let arguments = [("ptr", &*copy), ("ptr", name), ("i64", &size), ("i1", "false")];
        let call = code.call(sizes.module, "void", "@llvm.memcpy.p0.p0.i64", &arguments);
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

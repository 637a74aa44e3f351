//! Calls whose prototype may not be the callee's. Each is left for the linker, which sees both sides.

use ptxkit_link::Mark;
use rustc_hash::FxHashMap;

use crate::Kind;
use crate::call::Call;
use crate::edits::Edits;
use crate::lexer::text;
use crate::module::{Instruction, Module, Sort};
use crate::prototype::Prototype;

/// PTX has one prototype for each name, so a call with another goes to a declaration of its own.
pub(crate) fn redeclare_mismatched(module: &Module<'_>, edits: &mut Edits) {
    let mut numbers = FxHashMap::default();
    for call in module.instructions().filter_map(|(_, instruction)| Call::of(instruction)) {
        let Some(callee) = call.direct().and_then(|name| module.global(name.text())) else { continue };
        let (Some(declared), prototype) = (callee.prototype(), call.prototype()) else { continue };
        if callee.is_llvms_own() || declared.to_string() == prototype.to_string() {
            continue;
        }
        let number = *numbers.entry(prototype.to_string()).or_insert_with(|| edits.number());
        let name = callee.name.unquoted();
        let mark = match Mark::parse(&name) {
            Some(Mark::WeakReference(name, _)) => Mark::WeakReference(name, number),
            Some(Mark::Reference(name, _)) => Mark::Reference(name, number),
            _ => Mark::Reference(&name, number),
        };
        let stand_in = declare(module, edits, mark, &prototype, None);
        edits.replace(call.callee, stand_in);
    }
}

/// C programs cast function pointers freely. C++ ones do not, and their virtual calls stay as fast as they are.
pub(crate) fn dispatch_indirect(module: &Module<'_>, edits: &mut Edits) {
    let mut numbers = FxHashMap::default();
    for (_, instruction) in module.instructions().filter(|(function, _)| !function.name.text().starts_with("@_Z")) {
        let Some(call) = Call::of(instruction).filter(|call| call.direct().is_none() && !call.is_assembly()) else {
            continue;
        };
        let prototype = call.prototype();
        let number = *numbers.entry(prototype.to_string()).or_insert_with(|| edits.number());
        let dispatcher = declare(module, edits, Mark::Dispatcher(number), &prototype, Some("ptr"));
        if prototype.is_variadic {
            edits.insert_before(&call.variadic_type[1..], "ptr, ");
        }
        edits.replace(call.callee, dispatcher);
        let separator = if call.arguments.is_empty() { "" } else { ", " };
        edits.insert_before(&call.list[1..], format!("ptr {}{separator}", text(call.callee)));
        allow_any_prototype(instruction, edits);
    }
}

/// In PTX the further arguments are one pointer, like any other parameter. Offloaded code that has no other mark gets
/// none here, and stays plain PTX that needs no link.
pub(crate) fn mark_variadic(module: &Module<'_>, edits: &mut Edits, kind: Kind) {
    if kind != Kind::WholeProgram && !module.globals.iter().any(|it| Mark::parse(&it.name.unquoted()).is_some()) {
        return;
    }
    edits.mark(module, Mark::Marked);
    for function in module.all(Sort::Function).filter(|function| !function.is_llvms_own()) {
        if function.prototype().is_some_and(|prototype| prototype.is_variadic) {
            edits.mark(module, Mark::Variadic(&function.name.unquoted()));
        }
    }
}

/// `musttail` wants the callee's prototype to be the caller's, and the back end makes no tail calls anyway.
fn allow_any_prototype(instruction: &Instruction<'_>, edits: &mut Edits) {
    if instruction.opcode() == "musttail" {
        edits.replace(&instruction.operation()[..1], "tail");
    }
}

fn declare(
    module: &Module<'_>,
    edits: &mut Edits,
    mark: Mark<'_>,
    called: &Prototype<'_>,
    first: Option<&str>,
) -> String {
    let name = format!("@{mark}");
    let parameters: Vec<_> = first.map(str::to_owned).into_iter().chain(called.list()).collect();
    edits.add(module, &name, format!("declare {} {name}({})", text(called.result), parameters.join(", ")));
    name
}

//! Passes each thread's state from the kernel to the runtime's functions, as a first parameter.
//!
//! PTX has no thread-local variables. Here the state is a variable of the kernel, so where the runtime is inlined the
//! optimiser reduces it to constants and registers. A call through a pointer cannot know its callee, so every function
//! whose address is taken has the parameter.

use ptxkit_link::SYSTEM_CALLS;
use rustc_hash::{FxHashMap, FxHashSet};

use super::START_THREAD;
use super::references::{References, closure, derived_name, is_indirect};
use crate::call::Call;
use crate::edits::Edits;
use crate::kernels::Kernels;
use crate::lexer::{Kind, Token, text};
use crate::module::{Global, Module, Sort};
use crate::syntax::{attribute, find, inside};

/// What the runtime calls for the state's address, with its size.
const THIS_THREAD: &str = "@__ptxkit_thread";
const STATE: &str = "%omp.thread";

pub(super) fn run(module: &Module<'_>, edits: &mut Edits) {
    let references = Vec::from_iter(module.globals.iter().map(|it| (it, References::of(module, it))));
    let owners = references.iter().filter(|(_, uses)| uses.callees.contains(&START_THREAD));
    let owners = FxHashSet::from_iter(owners.map(|(function, _)| function.name.text()));
    let takers = takers(module, &references, &owners);
    let size =
        module.instructions().find_map(|(_, line)| Call::of(line).filter(|it| it.name() == THIS_THREAD)?.value(0));

    for function in module.all(Sort::Function) {
        let name = function.name.text();
        if let (true, Some(first)) = (owners.contains(name), function.first_instruction()) {
            edits.insert_before(&first.tokens, format!("{STATE} = alloca [{} x i8], align 8\n  ", size.unwrap_or("0")));
        } else if takers.contains(name) {
            let list = function.head.iter().position(|token| token.kind == Kind::Global).map_or(0, |at| at + 1);
            prepend(&function.head[list..], &format!("ptr {STATE}"), edits);
        } else {
            continue;
        }
        pass_on(module, function, &takers, edits);
    }
    for address in references.iter().flat_map(|(_, uses)| &uses.addresses) {
        if SYSTEM_CALLS.contains(&&*address.unquoted()) {
            go_through_thunk(module, address, edits);
        }
    }
    forget_outdated_attributes(module, edits);
}

/// The functions that get the parameter.
fn takers<'a>(
    module: &Module<'_>,
    references: &[(&'a Global<'a>, References<'a>)],
    owners: &FxHashSet<&str>,
) -> FxHashSet<&'a str> {
    let (mut callers, mut needy) = (FxHashMap::<_, Vec<_>>::default(), Vec::new());
    for (global, uses) in references {
        uses.callees.iter().for_each(|&callee| callers.entry(callee).or_default().push(global.name.text()));
        needy.extend(uses.has_indirect_call.then_some(global.name.text()));
        needy.extend(uses.addresses.iter().map(|address| address.text()));
    }
    needy.extend(callers.get(THIS_THREAD).into_iter().flatten());
    let can_take = |name: &&str| !owners.contains(name) && module.global(name).is_some_and(|it| !it.body.is_empty());
    closure(needy.into_iter().filter(can_take), |name| {
        Vec::from_iter(callers.get(name).into_iter().flatten().copied().filter(can_take))
    })
}

fn pass_on(module: &Module<'_>, function: &Global<'_>, takers: &FxHashSet<&str>, edits: &mut Edits) {
    for (instruction, call) in function.body.iter().filter_map(|line| Some((line, Call::of(line)?))) {
        if call.name() == THIS_THREAD {
            edits.replace(instruction.operation(), format!("getelementptr i8, ptr {STATE}, i64 0"));
        } else if takers.contains(call.name()) || is_indirect(module, &call) {
            prepend(call.list, &format!("ptr {STATE}"), edits);
            prepend(call.variadic_type, "ptr", edits);
            // A tail call promises to leave its caller's stack alone.
            if instruction.opcode() == "tail" {
                edits.replace_one(&instruction.operation()[0], "");
            }
        }
    }
}

/// Puts an item first in the list that `tokens` start with, if there are any.
fn prepend(tokens: &[Token<'_>], item: &str, edits: &mut Edits) {
    if let [open, next, ..] = tokens {
        edits.replace_one(open, format!("({item}{}", if next.is(")") { "" } else { ", " }));
    }
}

/// The driver's functions cannot take the parameter, so a pointer to one points to a function that drops it.
fn go_through_thunk(module: &Module<'_>, address: &Token<'_>, edits: &mut Edits) {
    let Some(prototype) = module.global(address.text()).filter(|it| !it.is_defined()).and_then(Global::prototype)
    else {
        return;
    };
    let (function, thunk, result) = (address.text(), derived_name(address.text(), "_thunk"), text(prototype.result));
    let list = Vec::from_iter(prototype.list().iter().enumerate().map(|(at, ty)| format!("{ty} %in.{at}"))).join(", ");
    let (assignment, value) = if result == "void" { ("", "") } else { ("%out = ", "%out") };
    let body = format!("  {assignment}call {result} {function}({list})\n  ret {result} {value}");
    edits.add(module, &thunk, format!("define internal {result} {thunk}(ptr {STATE}, {list}) {{\n{body}\n}}"));
    edits.replace_one(address, thunk);
}

/// The optimiser works out again those that hold:
/// - `memory` does not allow for the new parameter, and `allocsize` counts parameters;
/// - clang says `norecurse` of regions and tasks, which may be within themselves.
fn forget_outdated_attributes(module: &Module<'_>, edits: &mut Edits) {
    let groups = module.definitions.iter().filter(|(name, _)| name.starts_with('#')).map(|(_, group)| group);
    for (group, attributes) in groups.map(|group| (group, inside(group, 3))) {
        // Intrinsics have no processor, and keep theirs.
        let is_of_function = find(attributes, r#""target-cpu""#).is_some();
        let effects = attribute(attributes, "memory").filter(|_| is_of_function);
        effects.into_iter().for_each(|effects| edits.replace(effects, ""));
        // No group may be left empty.
        attribute(attributes, "allocsize").into_iter().for_each(|size| edits.replace(size, "nounwind"));
        find(attributes, "norecurse")
            .filter(|_| is_of_function)
            .into_iter()
            .for_each(|at| edits.replace_one(&group[4 + at], ""));
    }
}

/// Lets the optimiser drop or change any function but the kernels, since nothing outside a link can call one.
pub(super) fn internalise(module: &Module<'_>, edits: &mut Edits) {
    const OUTWARD: [&str; 6] = ["weak", "weak_odr", "linkonce", "linkonce_odr", "hidden", "protected"];
    let kernels = Kernels::of(module);
    let is_exported =
        |it: &Global<'_>| !["internal", "private", "available_externally"].iter().any(|word| it.has(word));
    for function in module.all(Sort::Function).filter(|it| it.is_defined() && is_exported(it) && !kernels.contains(it))
    {
        edits.replace_one(&function.head[0], "define internal");
        let keywords = OUTWARD.iter().filter_map(|word| find(&function.head, word));
        keywords.for_each(|at| edits.replace_one(&function.head[at], ""));
    }
    for variable in module.all(Sort::Variable).filter(|it| it.name.text().starts_with("@__ptxkit_")) {
        if variable.is_defined() && is_exported(variable) {
            edits.replace_one(&variable.head[1], "= internal");
        }
    }
}

//! Finds the scalars that the threads of a combined `target` construct mean to share, and do not.
//!
//! A scalar that no clause names is one variable for the whole region, but clang gives each thread a copy. Programs that
//! were tried only with clang rely on that for their temporaries. So only a write that is synchronised shows the fault.

use super::directives::{Directive, names_in};
use super::references::derived_name;
use crate::call::Call;
use crate::module::{Global, Instruction, Module};

/// The constructs that one thread runs at a time. The runtime has a function of each name, and one that ends it.
const EXCLUSIVE: [&str; 4] = ["critical", "single", "master", "masked"];

/// A message for each such scalar.
pub(super) fn unshared(module: &Module<'_>, kernel: &Global<'_>, directive: &Directive<'_>) -> Vec<String> {
    let suffix = "_omp_outlined".repeat(1 + usize::from(directive.has("teams")));
    let region = module.global(&derived_name(kernel.name.text(), &suffix)).filter(|_| directive.has("parallel"));
    let is_copy = |name: &&str| {
        let is_parameter = |it: &Global<'_>| {
            it.head
                .windows(2)
                .any(|pair| pair[1].text() == format!("%{name}") && ["i64", "noundef"].contains(&pair[0].text()))
        };
        let is_asked_for = directive.arguments("firstprivate").flat_map(names_in).any(|it| it == *name);
        region.is_some_and(is_parameter) && !is_asked_for && !directive.has("default")
    };
    // If nothing reads it, nothing can tell.
    let is_read = |name: &&str| {
        let (place, lines) = (format!("%{name}.addr"), region.map_or(&[][..], |it| &it.body));
        let mentions = |line: &Instruction<'_>, value: &str| line.operation().iter().any(|token| token.is(value));
        let mut results = lines.iter().filter(|line| mentions(line, &place)).filter_map(|line| line.result());
        results.any(|result| lines.iter().any(|line| mentions(line, result)))
    };
    let message = |name| {
        format!(
            "the scalar `{name}` is not shared by the threads of this combined `target` construct: clang gives each a \
             copy; add `map(tofrom: {name})`, or `firstprivate({name})` if that is meant"
        )
    };
    region
        .map(synchronised_writes)
        .unwrap_or_default()
        .into_iter()
        .filter(is_copy)
        .filter(is_read)
        .map(message)
        .collect()
}

/// The parameters whose own places the function writes atomically, in an exclusive construct, or as a reduction's result.
fn synchronised_writes<'a>(function: &'a Global<'a>) -> Vec<&'a str> {
    let (mut written, mut is_exclusive) = (Vec::new(), false);
    for line in &function.body {
        let callee = Call::of(line).and_then(|call| call.name().strip_prefix("@__kmpc_"));
        let label = line.is_label().then(|| line.tokens[0].text()).and_then(|it| it.strip_prefix(".omp.reduction."));
        if callee.is_some_and(|it| EXCLUSIVE.contains(&it)) || label.is_some_and(|it| it.starts_with("then")) {
            is_exclusive = true;
        } else if callee.is_some_and(|it| it.starts_with("end_")) || label.is_some() {
            is_exclusive = false;
        }
        let address = match line.opcode() {
            "atomicrmw" | "cmpxchg" => line.operands().first().copied(),
            "store" if is_exclusive || line.operation().iter().any(|it| it.is("atomic")) => {
                line.operands().get(1).copied()
            }
            _ => None,
        };
        written
            .extend(address.into_iter().flatten().filter_map(|it| it.text().strip_prefix('%')?.strip_suffix(".addr")));
    }
    written
}

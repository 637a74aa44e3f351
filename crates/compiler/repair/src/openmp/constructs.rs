//! Finds the constructs that clang compiles to a wrong value for the device, and that no edit has mended.

use std::cell::LazyCell;

use rustc_hash::FxHashMap;

use super::conditional::is_latest_value;
use super::directives::{Directive, names_in, words_of};
use super::environment::environment_of;
use super::{SCAN_LABEL, scalars, selectors};
use crate::call::Call;
use crate::lexer::{Token, text};
use crate::location::Location;
use crate::module::{Global, Instruction, Module, Sort};
use crate::refusal::Refusals;
use crate::syntax::find;

pub(super) fn refusals(module: &Module<'_>, directives: &[Directive<'_>]) -> Refusals {
    let mut refusals = Refusals::default();
    let mut targets = FxHashMap::<_, Vec<_>>::default();
    directives.iter().filter(|it| it.name() == "target").for_each(|it| targets.entry(it.line).or_default().push(it));

    for directive in directives.iter().filter(|it| selectors::is_unsettled(it)) {
        let problem = "this `target_device` selector is not supported: clang matches it against the host; use `kind` and \
                       `arch`, or `device_num` alone, in a `#pragma omp` line";
        refusals.add(directive.location(), problem);
    }
    for directive in directives {
        let mut lists = ["map", "to", "from"].into_iter().flat_map(|clause| directive.arguments(clause));
        if lists.any(|list| words_of(list).iter().any(|&(word, range)| word == "iterator" && range.contains('='))) {
            let problem = "the `iterator` modifier of `map`, `to` and `from` is not supported: clang ignores it; write a \
                           loop around the directive";
            refusals.add(directive.location(), problem);
        }
    }
    for function in module.all(Sort::Function) {
        let is_kernel = environment_of(module, function.name.text()).is_some();
        let line = ptxkit_ptx::place_of_region(&function.name.unquoted()).filter(|_| is_kernel).map(|(_, line)| line);
        for directive in line.and_then(|line| targets.get(&line)).into_iter().flatten() {
            for problem in
                lost_in_copies(function, directive).into_iter().chain(scalars::unshared(module, function, directive))
            {
                refusals.add(directive.location(), problem);
            }
        }
        for (instruction, problem) in unserved_loops(function) {
            refusals.add(Location::of(module, function, instruction), problem);
        }
    }
    refusals
}

/// The variables that clang passes to a kernel by value, though the directive maps them.
fn lost_in_copies(kernel: &Global<'_>, directive: &Directive<'_>) -> Vec<String> {
    // The first is the runtime's. What is passed by reference has an alignment.
    let parameters = kernel.prototype().into_iter().flat_map(|it| it.parameters).skip(1);
    let copies = parameters.filter(|parameter| find(parameter, "align").is_none());
    let problem = |parameter: &[Token<'_>]| {
        let name = parameter.last()?.unquoted();
        let category = if parameter[0].is("ptr") { "pointer" } else { "scalar" };
        let is_present = |arguments| match Vec::from_iter(names_in(arguments))[..] {
            ["present"] | ["present", "all"] => true,
            ["present", given] => given == category,
            _ => false,
        };
        let is_made_up = name.starts_with('.') || name == "this" || name.trim_end_matches(char::is_numeric) == "vla";
        if directive.results().any(|result| result == name) {
            Some(format!(
                "`lastprivate({name})` or `linear({name})` on this combined `target` construct is not supported: clang \
                 never copies the value back; add `map(tofrom: {name})`"
            ))
        } else if directive.arguments("defaultmap").any(is_present)
            && !is_made_up
            && !directive.has_data_clause_for(&name)
        {
            Some(format!(
                "`defaultmap(present)` for the {category} `{name}` is not supported: this clang takes its address for its \
                 value; add `map(present, alloc: {name})`"
            ))
        } else {
            None
        }
    };
    copies.filter_map(problem).collect()
}

/// Each with an instruction of the construct.
fn unserved_loops<'a>(function: &'a Global<'a>) -> Vec<(Option<&'a Instruction<'a>>, &'static str)> {
    let is_start =
        |call: Call<'_>| ["_static_init_", "@__kmpc_dispatch_init_"].iter().any(|it| call.name().contains(it));
    let is_shared_out = LazyCell::new(|| function.body.iter().filter_map(Call::of).any(is_start));
    let tracks_assignments = || function.body.iter().flat_map(|line| &line.tokens).any(is_latest_value);
    let starts_block = |line: &Instruction<'_>, name: &str| line.is_label() && line.tokens[0].text().starts_with(name);
    let copies_out = |line: &Instruction<'_>| starts_block(line, ".omp.lastprivate.then");
    // A loop's copies come before the start of the next.
    let has_lastprivate =
        |at: usize| function.body[at..].iter().take_while(|line| !Call::of(line).is_some_and(is_start)).any(copies_out);
    let unserved = |(at, instruction): (usize, &Instruction<'_>)| {
        let is_conditional = instruction.allocated_type().is_some_and(|ty| text(ty).contains("lasprivate.conditional"));
        let problem = if starts_block(instruction, SCAN_LABEL) {
            "`reduction(inscan)` on a `for` loop is not supported on the device in a macro, an attribute or a \
             metadirective; write it and its `scan` as `#pragma omp` lines"
        } else if is_conditional && !tracks_assignments() {
            "`lastprivate(conditional:)` is not supported on the device by this clang, which does not keep the last \
             value; use clang 22, or find the last iteration with `reduction(max:)`"
        } else if starts_block(instruction, "omp.body.next") && *is_shared_out && has_lastprivate(at) {
            "`lastprivate` on collapsed loops that are not rectangular is not supported on the device: clang takes a \
             skipped iteration for the last; collapse fewer loops"
        } else {
            return None;
        };
        Some((function.body[at..].iter().find(|it| it.location().is_some()), problem))
    };
    function.body.iter().enumerate().filter_map(unserved).collect()
}

//! Finds the constructs that clang 19 compiles to a wrong value for the device.

use rustc_hash::{FxHashMap, FxHashSet};

use super::directives::{Directive, names_in};
use super::{WRAPPER_ARGUMENT, is_parallel};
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
    let allocating = Vec::from_iter(directives.iter().filter(|it| it.has("allocate")));

    for function in module.all(Sort::Function) {
        let is_kernel = module.global(&format!("{}{}", function.name.text(), super::environment::SUFFIX)).is_some();
        let line = ptxkit_ptx::place_of_region(&function.name.unquoted()).filter(|_| is_kernel).map(|(_, line)| line);
        for directive in line.and_then(|line| targets.get(&line)).into_iter().flatten() {
            for problem in lost_in_copies(function, directive) {
                refusals.add(directive.location(), problem);
            }
        }
        for (instruction, problem) in unserved_loops(function) {
            refusals.add(Location::of(module, function, instruction), problem);
        }
        for (directive, name) in allocated(&allocating, shared_with_workers(function)) {
            let problem = format!(
                "`allocate` of `{name}`, which a parallel region shares, is not supported: clang 19 leaves it on one \
                 thread's stack; remove it from the directive"
            );
            refusals.add(directive.location(), problem);
        }
    }
    for variable in module.all(Sort::Variable).filter(|it| is_made_for_allocator(it)) {
        // Programs ask for a team's memory with the directive. The clause is for a copy that is private to a thread.
        let is_wrong = |directive: &Directive<'_>| {
            let names_allocator =
                directive.has("allocator") || directive.arguments("allocate").any(|it| it.contains(':'));
            names_allocator && (variable.address_space() != "addrspace(3)" || directive.has("parallel"))
        };
        for (directive, name) in allocated(&allocating, [variable.name]).into_iter().filter(|(it, _)| is_wrong(it)) {
            let problem = format!(
                "`allocate` of the local `{name}` with this allocator is not supported: clang 19 makes one variable for \
                 all threads; use `omp_default_mem_alloc`"
            );
            refusals.add(directive.location(), problem);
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
        let has_own_clause =
            ["firstprivate", "is_device_ptr", "has_device_addr", "map"].iter().any(|it| directive.lists(it, &name));
        let is_result =
            |clause: &&str| directive.arguments(clause).any(|list| results_in(clause, list).any(|it| it == name));
        if let Some(clause) = ["lastprivate", "linear"].into_iter().find(is_result) {
            Some(format!(
                "`{clause}({name})` on a combined `target` construct is not supported without a `map` clause: clang 19 \
                 never copies the value back; add `map(tofrom: {name})`"
            ))
        } else if directive.arguments("defaultmap").any(is_present) && !is_made_up && !has_own_clause {
            Some(format!(
                "`defaultmap(present)` for the {category} `{name}` is not supported: clang 19 takes its address for its \
                 value; add `map(present, alloc: {name})`"
            ))
        } else {
            None
        }
    };
    copies.filter_map(problem).collect()
}

/// The step of a `linear` clause comes after the colon, and the modifier of `lastprivate` before it.
fn results_in<'a>(clause: &str, list: &'a str) -> impl Iterator<Item = &'a str> {
    names_in(list.split_once(':').map_or(list, |(before, after)| if clause == "linear" { before } else { after }))
}

/// Each with an instruction of the construct. Loops that one thread runs, such as `simd` ones, are right.
fn unserved_loops<'a>(function: &'a Global<'a>) -> Vec<(Option<&'a Instruction<'a>>, &'static str)> {
    let is_start =
        |call: Call<'_>| ["_static_init_", "@__kmpc_dispatch_init_"].iter().any(|it| call.name().contains(it));
    if !function.body.iter().filter_map(Call::of).any(is_start) {
        return Vec::new();
    }
    let starts_block = |line: &Instruction<'_>, name: &str| line.is_label() && line.tokens[0].text().starts_with(name);
    let copies_out = |line: &Instruction<'_>| starts_block(line, ".omp.lastprivate.then");
    // A loop's copies come before the start of the next.
    let has_lastprivate =
        |at: usize| function.body[at..].iter().take_while(|line| !Call::of(line).is_some_and(is_start)).any(copies_out);
    let unserved = |(at, instruction): (usize, &Instruction<'_>)| {
        let problem = if starts_block(instruction, "omp.outer.log.scan.body") {
            "`reduction(inscan)` on a `for` loop is not supported on the device: clang 19 gives each thread a buffer of \
             its own; scan in a `simd` loop, or by hand"
        } else if instruction.allocated_type().is_some_and(|ty| text(ty).contains("lasprivate.conditional")) {
            "`lastprivate(conditional:)` is not supported on the device: clang 19 does not keep the last value; \
             find the last iteration with `reduction(max:)`"
        } else if starts_block(instruction, "omp.body.next") && has_lastprivate(at) {
            "`lastprivate` on collapsed loops that are not rectangular is not supported on the device: clang 19 takes a \
             skipped iteration for the last; collapse fewer loops"
        } else {
            return None;
        };
        Some((function.body[at..].iter().find(|it| it.location().is_some()), problem))
    };
    function.body.iter().enumerate().filter_map(unserved).collect()
}

/// The stack variables whose addresses the function gives to a parallel region that other threads may run.
fn shared_with_workers<'a>(function: &'a Global<'a>) -> Vec<Token<'a>> {
    let regions = function.body.iter().filter_map(Call::of).filter(is_parallel);
    let regions = regions.filter(|call| call.value(WRAPPER_ARGUMENT) != Some("null"));
    let lists: FxHashSet<_> = regions.filter_map(|call| call.value(WRAPPER_ARGUMENT + 1)).collect();
    if lists.is_empty() {
        return Vec::new();
    }
    let values = function.values();
    let shared = |store: &'a Instruction<'a>| {
        let [value, address] = [0, 1].map(|at| values.get(store.operands().get(at)?.last()?.text()));
        let list = address.filter(|it| it.opcode() == "getelementptr")?.operands().get(1)?.last()?.text();
        value.filter(|it| it.opcode() == "alloca" && lists.contains(list)).map(|it| it.tokens[0])
    };
    function.body.iter().filter(|it| it.opcode() == "store").filter_map(shared).collect()
}

/// For some allocators clang makes a local variable a global one, with no initial value.
fn is_made_for_allocator(variable: &Global<'_>) -> bool {
    let is_unset = variable.content().is_some_and(|(_, value)| text(value) == "poison");
    is_unset && variable.has("internal")
}

/// Those of the variables that a directive allocates, each with its name in the source. LLVM adds digits to a name
/// that is taken.
fn allocated<'a>(
    directives: &[&'a Directive<'a>],
    variables: impl IntoIterator<Item = Token<'a>>,
) -> Vec<(&'a Directive<'a>, &'a str)> {
    let mut found = Vec::new();
    for variable in variables.into_iter().map(|variable| variable.unquoted()) {
        let is_same = |name: &&str| {
            variable.strip_prefix(name).is_some_and(|rest| rest.chars().all(|it| it.is_numeric() || it == '.'))
        };
        let naming = |&directive: &&'a Directive<'a>| {
            Some((directive, directive.arguments("allocate").flat_map(names_in).find(is_same)?))
        };
        found.extend(directives.iter().find_map(naming));
    }
    found
}

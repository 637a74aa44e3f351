//! Gives the runtime a way into each parallel region, and each generic kernel the function that its workers run.
//!
//! clang's function for a region takes each captured variable as a parameter, and the runtime has them in an array. So
//! a region gets a function that unpacks the array, and a number by which workers call that without a pointer.

use std::collections::BTreeMap;
use std::fmt::Write;

use rustc_hash::{FxHashMap, FxHashSet};

use super::environment::{GENERIC_MODE, kernels_in_mode};
use super::references::{ANY_POINTER, References, closure, derived_name};
use super::{
    LIST_ARGUMENT, REGION_ARGUMENT, START_KERNEL, START_THREAD, THREAD_PARAMETERS, WRAPPER_ARGUMENT, is_parallel,
};
use crate::call::Call;
use crate::edits::Edits;
use crate::lexer::{Kind, Token, text};
use crate::location::field;
use crate::module::{Global, Instruction, Module};
use crate::syntax::{after, split_type};

const ARGUMENTS: &str = "@__ptxkit_arguments";
const AWAIT_REGION: &str = "@__ptxkit_await_region";
const ENTER_REGION: &str = "@__ptxkit_enter_region";
const LEAVE_REGION: &str = "@__ptxkit_leave_region";
const ZERO: &str = "@__ptxkit_zero";
/// How the names of a region's `Region` and of its unpacking function end.
const DESCRIPTION: &str = "_region";
const ENTRANCE: &str = "_enter";

/// The regions' functions, each with its number.
type Regions<'a> = BTreeMap<&'a str, usize>;

pub(super) fn run(module: &Module<'_>, edits: &mut Edits) {
    let mut regions = Regions::new();
    for function in &module.globals {
        let calls = function.body.iter().filter_map(|line| Some((line, Call::of(line).filter(is_parallel)?)));
        for (instruction, call) in calls {
            if redirect(function, &call, &mut regions, edits).is_none() {
                edits.give_up(module, function, Some(instruction), "parallel region");
            }
        }
    }
    let counts = regions.iter().map(|(&name, &number)| describe(module, name, number, edits));
    let most = counts.max().unwrap_or(0).max(1);
    edits.append(format!("{ARGUMENTS} = addrspace(3) global [{most} x ptr] undef, align 8"));
    edits.append(format!("{ZERO} = internal constant i32 0"));

    let references = FxHashMap::from_iter(module.globals.iter().map(|it| (it.name.text(), References::of(module, it))));
    let mut node = module.first_free_node();
    for kernel in kernels_in_mode(module, GENERIC_MODE).filter_map(|name| module.global(name)) {
        let own = handed_over_by(kernel.name.text(), &regions, &references);
        if !own.is_empty() {
            add_workers(module, kernel, &own, node, edits);
            node += 1;
        }
    }
}

/// Passes the region's description in place of its function.
fn redirect<'a>(function: &'a Global<'a>, call: &Call<'a>, regions: &mut Regions<'a>, edits: &mut Edits) -> Option<()> {
    call.arguments.get(LIST_ARGUMENT)?;
    edits.replace(call.arguments[WRAPPER_ARGUMENT], "ptr null");
    // The optimiser may have merged the calls of two branches.
    let (mut pending, mut seen) = (vec![call.arguments[REGION_ARGUMENT].last()?], FxHashSet::default());
    while let Some(value) = pending.pop() {
        if value.kind == Kind::Global {
            let next = regions.len() + 1;
            regions.entry(value.text()).or_insert(next);
            edits.replace_one(value, derived_name(value.text(), DESCRIPTION));
        } else if seen.insert(value.text()) {
            pending.extend(choices_of(function.body.iter().find(|it| it.result() == Some(value.text()))?)?);
        }
    }
    Some(())
}

fn choices_of<'a>(choice: &'a Instruction<'a>) -> Option<Vec<&'a Token<'a>>> {
    match choice.opcode() {
        "select" => choice.operands().get(1..)?.iter().map(|operand| operand.last()).collect(),
        "phi" => Some(choice.tokens.windows(2).filter(|pair| pair[0].is("[")).map(|pair| &pair[1]).collect()),
        _ => None,
    }
}

/// Adds the `Region` of `openmp/parallel.c`, and returns how many variables the region captures.
fn describe(module: &Module<'_>, region: &str, number: usize, edits: &mut Edits) -> usize {
    let parameters = module.global(region).and_then(Global::prototype).map(|it| it.parameters).unwrap_or_default();
    let types =
        Vec::from_iter(parameters.iter().skip(THREAD_PARAMETERS).filter_map(|it| Some(text(split_type(it)?.0))));
    let (mut loads, mut arguments) = (String::new(), format!("ptr {ZERO}, ptr {ZERO}"));
    for (index, ty) in types.iter().enumerate() {
        _ = writeln!(loads, "  %at.{index} = getelementptr ptr, ptr %list, i64 {index}");
        _ = writeln!(loads, "  %value.{index} = load {ty}, ptr %at.{index}, align 8");
        _ = write!(arguments, ", {ty} %value.{index}");
    }
    let [description, entrance] = [DESCRIPTION, ENTRANCE].map(|suffix| derived_name(region, suffix));
    edits.append(format!("{description} = internal constant {{ ptr, i32 }} {{ ptr {entrance}, i32 {number} }}"));
    edits.append(format!(
        "define internal void {entrance}(ptr %list) alwaysinline convergent nounwind {{\n\
         {loads}  call void {region}({arguments})\n  ret void\n}}"
    ));
    types.len()
}

/// The regions that the kernel's main thread can come to. Those inside them are nested, and need no workers.
fn handed_over_by<'a>(
    kernel: &'a str,
    regions: &Regions<'a>,
    references: &FxHashMap<&'a str, References<'a>>,
) -> Regions<'a> {
    // clang's own entrance to a region, which only LLVM's runtime can use.
    let is_wrapper =
        |name: &str| references.get(name).is_some_and(|it| it.callees.contains(&"@__kmpc_get_shared_variables"));
    let addresses = |of: &References<'a>| Vec::from_iter(of.addresses.iter().map(|it| it.text()));
    let reached = closure([kernel], |name| match references.get(name) {
        _ if name == ANY_POINTER => {
            references.values().flat_map(addresses).filter(|it| !regions.contains_key(it) && !is_wrapper(it)).collect()
        }
        Some(found) if !regions.contains_key(name) && !is_wrapper(name) => {
            let indirect = found.has_indirect_call.then_some(ANY_POINTER);
            addresses(found).into_iter().chain(found.callees.iter().copied()).chain(indirect).collect()
        }
        _ => Vec::new(),
    });
    regions.iter().filter(|(name, _)| reached.contains(*name)).map(|(&name, &number)| (name, number)).collect()
}

/// The workers' function is never inlined, so what is left in the kernel is the main thread's alone. `node` is a free
/// number for metadata.
fn add_workers(module: &Module<'_>, kernel: &Global<'_>, regions: &Regions<'_>, node: usize, edits: &mut Edits) {
    let is_start = |line: &&Instruction<'_>| Call::of(line).is_some_and(|call| call.name() == START_KERNEL);
    let Some((start, role)) = kernel.body.iter().find(is_start).and_then(|line| Some((line, line.result()?))) else {
        return edits.give_up(module, kernel, None, "generic kernel");
    };
    let [workers, divert] = ["_workers", "_divert"].map(|suffix| derived_name(kernel.name.text(), suffix));
    let mut code = edits.code_for(start);
    code.line(format!("call void {divert}(i32 {role})"));
    code.insert_after();
    edits.append(format!(
        "define internal void {divert}(i32 %role) alwaysinline convergent nounwind {{\n  \
         %is_main = icmp eq i32 %role, -1\n  br i1 %is_main, label %end, label %work\n\
         work:\n  call void {workers}()\n  br label %end\nend:\n  ret void\n}}"
    ));

    let (scope, place) = match subprogram_like(module, kernel, &workers) {
        Some((subprogram, line)) => {
            edits.append(format!("!{node} = {subprogram}"));
            (format!("!dbg !{node} "), format!(", !dbg !DILocation(line: {line}, scope: !{node})"))
        }
        None => Default::default(),
    };
    let (mut cases, mut blocks) = (String::new(), String::new());
    for (region, number) in regions {
        let (entrance, list) = (derived_name(region, ENTRANCE), format!("ptr addrspace(3) {ARGUMENTS} to ptr"));
        _ = write!(cases, " i32 {number}, label %region.{number}");
        _ = writeln!(
            blocks,
            "region.{number}:\n  call void {entrance}(ptr addrspacecast ({list})){place}\n  br label %leave"
        );
    }
    edits.add(module, "@llvm.trap", "declare void @llvm.trap()");
    edits.add(module, ENTER_REGION, format!("declare i32 {ENTER_REGION}() nounwind"));
    edits.add(module, AWAIT_REGION, format!("declare i32 {AWAIT_REGION}() convergent nounwind"));
    edits.add(module, LEAVE_REGION, format!("declare void {LEAVE_REGION}() convergent nounwind"));
    edits.append(format!(
        "define internal void {workers}() noinline convergent nounwind {scope}{{\n  \
         call void {START_THREAD}(){place}\n  br label %wait\n\
         wait:\n  %region = call i32 {AWAIT_REGION}(){place}\n  switch i32 %region, label %enter [ i32 0, label %end ]\n\
         enter:\n  %is_in = call i32 {ENTER_REGION}(){place}\n  switch i32 %is_in, label %pick [ i32 0, label %leave ]\n\
         pick:\n  switch i32 %region, label %unknown [{cases} ]\n{blocks}\
         unknown:\n  call void @llvm.trap(){place}\n  unreachable\n\
         leave:\n  call void {LEAVE_REGION}(){place}\n  br label %wait\nend:\n  ret void\n}}"
    ));
}

/// Debug information for `function`, at the kernel's line, which is returned too. Without it, the regions that are
/// inlined there would lose their lines.
fn subprogram_like<'a>(module: &'a Module<'a>, kernel: &Global<'_>, function: &str) -> Option<(String, &'a str)> {
    let original = after(&kernel.head, "!dbg")?.text();
    let [file, line, ty, unit] =
        ["file", "line", "type", "unit"].map(|it| field(module, original, it).map(Token::text));
    let (name, file, line, ty, unit) = (function[1..].trim_matches('"'), file?, line?, ty?, unit?);
    let fields = format!("scope: {file}, file: {file}, line: {line}, type: {ty}, unit: {unit}");
    Some((format!("distinct !DISubprogram(name: \"{name}\", {fields}, spFlags: DISPFlagDefinition)"), line))
}

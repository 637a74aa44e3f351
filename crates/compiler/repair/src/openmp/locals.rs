//! Finds a place for the local variables that other threads may use. No thread can reach another's stack.
//!
//! clang asks the runtime for the memory of each local whose address is taken. Few of those addresses get away, so all
//! these variables are put on the stack for the optimiser, with a mark in their names. Afterwards, those whose
//! addresses still escape move out: to shared memory if they are a generic kernel's, and else to the heap. So does
//! any local that an atomic instruction may touch.

use rustc_hash::{FxHashMap, FxHashSet};

use super::environment::{GENERIC_MODE, kernels_in_mode};
use super::escape::{Analysis, Use};
use super::is_parallel;
use crate::call::Call;
use crate::edits::Edits;
use crate::module::{Global, Instruction, Module};
use crate::syntax::after;

/// How the names of such variables start. The optimiser only ever adds to the end of a name.
pub(super) const MARK: &str = "%omp.shared.";

pub(super) const ALLOCATE: &str = "@__kmpc_alloc_shared";
const ALLOCATE_FOR_MAIN_THREAD: &str = "@__ptxkit_alloc_for_main_thread";
pub(super) const FREE: &str = "@__kmpc_free_shared";
/// What `malloc` gives.
const HEAP_ALIGNMENT: u64 = 16;
/// How much of its shared memory a kernel gives to these variables, at each of two steps. More would let fewer teams be resident.
pub(super) const SHARED_BYTES: u64 = 8 << 10;

/// The name of a value, with the mark.
pub(super) fn marked(name: &str) -> String {
    match name.strip_prefix("%\"") {
        Some(quoted) => format!("%\"{}{quoted}", &MARK[1..]),
        None => format!("{MARK}{}", &name[1..]),
    }
}

/// Takes IR that awaits the link's optimiser.
pub(super) fn move_to_stack(module: &Module<'_>, edits: &mut Edits) {
    for function in &module.globals {
        let calls = Vec::from_iter(function.body.iter().filter_map(|line| Some((line, Call::of(line)?))));
        if calls.iter().any(|(_, call)| is_parallel(call)) {
            inline_always(module, function, edits);
        }
        let calls_of = |name: &'static str| calls.iter().filter(move |(_, call)| call.name() == name);
        let size_of = |call: &Call<'_>| call.value(0)?.parse::<u64>().ok();
        let sizes = FxHashMap::from_iter(calls_of(ALLOCATE).map(|(line, call)| (line.result(), size_of(call))));
        // If the optimiser has merged two frees, there is no telling which variable each is for.
        if sizes.is_empty() || calls_of(FREE).any(|(_, call)| !sizes.contains_key(&call.value(0))) {
            continue;
        }
        for (line, call) in &calls {
            let first = function.first_instruction().unwrap_or(line);
            if let Some(size) = size_of(call).filter(|_| call.name() == ALLOCATE) {
                let variable = format!("{MARK}{}.link.{}", source_name(line), edits.number());
                let align = alignment_of(line);
                edits.insert_before(&first.tokens, format!("{variable} = alloca [{size} x i8], align {align}\n  "));
                edits.replace(line.operation(), format!("getelementptr i8, ptr {variable}, i64 0"));
            } else if call.name() == FREE && sizes[&call.value(0)].is_some() {
                edits.replace(&line.tokens, "");
            } else if line.opcode() == "tail" {
                // A tail call promises to leave its caller's stack alone.
                edits.replace_one(&line.operation()[0], "");
            }
        }
    }
}

/// For a function that starts a parallel region. Within a kernel its variables can be in shared memory.
fn inline_always(module: &Module<'_>, function: &Global<'_>, edits: &mut Edits) {
    if let Some(group) = function.head.iter().rposition(|token| token.text().starts_with('#'))
        && !module.has_attribute(function, "noinline")
    {
        edits.insert_before(&function.head[group..=group], "alwaysinline ");
    }
}

/// Takes optimised IR.
pub(super) fn move_escaping(module: &Module<'_>, edits: &mut Edits) {
    let generic = FxHashSet::from_iter(kernels_in_mode(module, GENERIC_MODE));
    let mut analysis = Analysis::new(module);
    for function in &module.globals {
        let is_generic = generic.contains(function.name.text());
        let mut room = if is_generic { SHARED_BYTES } else { 0 };
        let mut moved = FxHashSet::default();
        for alloca in function.body.iter().filter(|line| line.opcode() == "alloca") {
            let Some(name) = alloca.result() else { continue };
            let is_marked = name.replacen('"', "", 1).starts_with(MARK);
            let needs_moving = |found| found == Use::Atomic || (is_marked && !matches!(found, Use::Read | Use::Write));
            if !analysis.uses(function, name).iter().any(|&(_, found)| needs_moving(found)) {
                continue;
            }
            let size = alloca.allocated_type().and_then(|ty| module.layout(ty)).map(|layout| layout.size);
            match size {
                Some(size) if is_generic && size <= room => {
                    room -= size;
                    let address = define_in_shared_memory(alloca, size, edits);
                    edits.replace(alloca.operation(), format!("addrspacecast {address}"));
                }
                Some(size) => {
                    let allocator = if is_generic { ALLOCATE_FOR_MAIN_THREAD } else { ALLOCATE };
                    move_to_heap(module, function, alloca, size, allocator, edits);
                }
                None => edits.give_up(module, function, Some(alloca), "shared variable"),
            }
            moved.insert(name);
        }
        // LLVM takes these only for what is on the stack.
        let marks_lifetime = |line: &&Instruction<'_>| {
            let call = Call::of(line).filter(|call| call.intrinsic() == Some("lifetime"));
            call.is_some_and(|call| call.list.iter().any(|token| moved.contains(token.text())))
        };
        function
            .body
            .iter()
            .filter(|_| !moved.is_empty())
            .filter(marks_lifetime)
            .for_each(|it| edits.replace(&it.tokens, ""));
    }
}

/// Adds a variable to take the place of what `original` allocates, and returns the operands of a cast to its generic address.
pub(super) fn define_in_shared_memory(original: &Instruction<'_>, size: u64, edits: &mut Edits) -> String {
    // The checker's reports have the last part of the name.
    let (name, align) = (format!("@of_team.{}.{}", edits.number(), source_name(original)), alignment_of(original));
    edits.append(format!("{name} = internal addrspace(3) global [{} x i8] undef, align {align}", size.max(1)));
    format!("ptr addrspace(3) {name} to ptr")
}

/// What is left of a variable's name without what clang and the mark have added.
fn source_name<'a>(allocation: &Instruction<'a>) -> &'a str {
    let name = allocation.result().unwrap_or_default();
    let mut words = name.strip_prefix(MARK).unwrap_or(name).split(|it: char| !it.is_ascii_alphanumeric() && it != '_');
    words.find(|word| !word.is_empty()).unwrap_or_default()
}

fn alignment_of(allocation: &Instruction<'_>) -> u64 {
    after(&allocation.tokens, "align").and_then(|align| align.text().parse().ok()).unwrap_or(HEAP_ALIGNMENT)
}

fn move_to_heap(
    module: &Module<'_>,
    function: &Global<'_>,
    alloca: &Instruction<'_>,
    size: u64,
    allocator: &str,
    edits: &mut Edits,
) {
    let align = alignment_of(alloca);
    let size = (size + align.saturating_sub(HEAP_ALIGNMENT)).to_string();
    let mut code = edits.code_for(alloca);
    let call = code.call(module, "ptr", allocator, &[("i64", &size)]);
    let block = code.value(call);
    let mut padding = "0".to_owned();
    if align > HEAP_ALIGNMENT {
        let address = code.value(format!("ptrtoint ptr {block} to i64"));
        let negated = code.value(format!("sub i64 0, {address}"));
        padding = code.value(format!("and i64 {negated}, {}", align - 1));
    }
    code.result(format!("getelementptr i8, ptr {block}, i64 {padding}"));
    code.replace();
    for end in function.body.iter().filter(|line| line.opcode() == "ret") {
        let mut code = edits.code_for(end);
        let call = code.call(module, "void", FREE, &[("ptr", &block), ("i64", &size)]);
        code.line(call);
        code.insert_before();
    }
}

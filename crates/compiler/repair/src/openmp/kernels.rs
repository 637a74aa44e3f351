//! Makes the kernels of a link fit for the runtime and for libomptarget.

use ptxkit_target::Arch;
use ptxkit_target::limits::{MAX_THREADS_PER_BLOCK, WARP_SIZE};
use rustc_hash::FxHashSet;

use super::environment::{GENERIC_MODE, environment_of, kernels_in_mode, mode_of};
use super::{START_KERNEL, START_THREAD};
use crate::call::Call;
use crate::edits::Edits;
use crate::kernels::{Kernels, annotations};
use crate::lexer::text;
use crate::module::{Global, Instruction, Module, Sort};
use crate::passes::constructors::take_list;
use crate::syntax::find;

/// LLVM's lists, the kernels that take their places, and whether those run backwards.
const LISTS: [(&str, &str, bool); 2] =
    [("@llvm.global_ctors", "nvptx$device$init", false), ("@llvm.global_dtors", "nvptx$device$fini", true)];

/// From this architecture on, the lanes of a warp can wait in different places.
const INDEPENDENT_LANES: &str = "sm_70";

/// The back end's own kernel would need its table filled in when the module is loaded.
pub(super) fn call_constructors(module: &Module<'_>, edits: &mut Edits) {
    for (list, kernel, is_backwards) in LISTS {
        let Some(list) = module.global(list) else { continue };
        let mut entries = take_list(module, list, edits);
        entries.sort_by_key(|&(priority, _)| priority);
        if is_backwards {
            entries.reverse();
        }
        let calls: String =
            entries.iter().map(|(_, function)| format!("  call void {}()\n", function.text())).collect();
        edits.append(format!("define ptx_kernel void @{kernel}() convergent {{\n{calls}  ret void\n}}"));
    }
}

/// Takes the front end's IR, in which a kernel stores its parameters before it sends its workers away. Those places may
/// become the team's, and so must be left to the main thread.
pub(super) fn send_workers_away_first(module: &Module<'_>, edits: &mut Edits) {
    for kernel in kernels_in_mode(module, GENERIC_MODE).filter_map(|name| module.global(name)) {
        let is_start = |line: &Instruction<'_>| Call::of(line).is_some_and(|call| call.name() == START_KERNEL);
        let Some(at) = kernel.body.iter().position(is_start) else { continue };
        let (Some(first), [start, _, branch, label, ..]) = (first_code_of(kernel), &kernel.body[at..]) else {
            continue;
        };
        if !label.is_label() || !label.tokens[0].is("user_code.entry") {
            edits.give_up(module, kernel, Some(start), "generic kernel");
        } else if !std::ptr::eq(first, start) {
            let lines = [
                format!("%omp.role = {}", text(start.operation())),
                "%exec_user_code = icmp eq i32 %omp.role, -1".into(),
                format!("{}\n{}\n  ", text(&branch.tokens), text(&label.tokens)),
            ];
            edits.insert_before(&first.tokens, lines.join("\n  "));
            kernel.body[at..at + 4].iter().for_each(|line| edits.replace(&line.tokens, ""));
        }
    }
}

/// The first instruction after a function's variables.
fn first_code_of<'a>(function: &'a Global<'a>) -> Option<&'a Instruction<'a>> {
    function.body.iter().find(|line| !["", "alloca"].contains(&line.opcode()) && !line.opcode().starts_with('#'))
}

/// Has each kernel set up its threads' state.
pub(super) fn start_threads(module: &Module<'_>, edits: &mut Edits) {
    edits.add(module, START_THREAD, format!("declare void {START_THREAD}() nounwind"));
    let kernels = Kernels::of(module);
    for kernel in module.all(Sort::Function).filter(|function| kernels.contains(function)) {
        if let Some(first) = first_code_of(kernel) {
            edits.insert_before(&first.tokens, format!("call void {START_THREAD}()\n  "));
        }
    }
}

/// Defines the variables that `openmp/runtime.h` leaves to the link.
pub(super) fn configure_runtime(module: &Module<'_>, edits: &mut Edits, arch: Arch) {
    let has_independent_lanes = INDEPENDENT_LANES.parse().is_ok_and(|first: Arch| arch >= first);
    let has_detached_tasks = module.global("@__kmpc_task_allow_completion_event").is_some();
    for (name, holds) in [("independent_lanes", has_independent_lanes), ("detached_tasks", has_detached_tasks)] {
        edits.append(format!("@__ptxkit_has_{name} = constant i8 {}", u8::from(holds)));
    }
    edits
        .append("@__omp_rtl_device_environment = addrspace(4) externally_initialized global [6 x i64] zeroinitializer");
}

/// clang bounds a block by the number of workers, but the main thread of a generic kernel has a warp of its own.
pub(super) fn make_room_for_main_threads(module: &Module<'_>, edits: &mut Edits) {
    let environments = module.all(Sort::Function).filter_map(|it| environment_of(module, it.name.text()));
    for unknown in environments.filter(|environment| mode_of(environment).is_none()) {
        edits.give_up(module, unknown, None, "kernel environment");
    }
    let generic: FxHashSet<_> = kernels_in_mode(module, GENERIC_MODE).collect();
    let mut understood = Vec::new();
    for bound in annotations(module).filter(|it| it.key == "maxntidx" && generic.contains(it.function)) {
        let raised = with_main_warp(bound.value.text()).map(|threads| edits.replace_one(bound.value, threads));
        understood.push((bound.function, raised));
    }
    for kernel in module.globals.iter().filter(|it| generic.contains(it.name.text())) {
        understood.push((kernel.name.text(), raise_attribute(module, kernel, edits)));
    }
    for kernel in understood.iter().filter(|(_, outcome)| outcome.is_none()).filter_map(|(it, _)| module.global(it)) {
        edits.give_up(module, kernel, None, "limit on threads");
    }
}

/// Other kernels may have the same group of attributes, so this one gets a copy.
fn raise_attribute(module: &Module<'_>, kernel: &Global<'_>, edits: &mut Edits) -> Option<()> {
    let attributes = module.attributes(kernel);
    let Some(key) = find(attributes, r#""nvvm.maxntid""#) else { return Some(()) };
    let threads = with_main_warp(&attributes.get(key + 2)?.unquoted())?;
    let copy = format!("{}\"{threads}\" {}", text(&attributes[..key + 2]), text(&attributes[key + 3..]));
    edits.replace_one(kernel.head.iter().rfind(|token| token.text().starts_with('#'))?, copy);
    Some(())
}

fn with_main_warp(workers: &str) -> Option<String> {
    let workers = workers.parse::<u32>().ok()?.min(MAX_THREADS_PER_BLOCK - WARP_SIZE);
    Some((workers.next_multiple_of(WARP_SIZE) + WARP_SIZE).to_string())
}

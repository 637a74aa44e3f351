//! The last edits to linked IR.

use ptxkit_link::SYSTEM_CALLS;
use ptxkit_target::limits::{MAX_THREADS_PER_BLOCK, WARP_SIZE};
use rustc_hash::FxHashSet;

use super::{ENVIRONMENT, GENERIC_MODE, kernels_in_mode, mode_of};
use crate::edits::Edits;
use crate::kernels::annotations;
use crate::module::{Module, Sort};
use crate::passes::constructors::take_list;
use crate::syntax::find;

/// LLVM's lists, the kernels that take their places, and whether those run backwards.
const LISTS: [(&str, &str, bool); 2] =
    [("@llvm.global_ctors", "nvptx$device$init", false), ("@llvm.global_dtors", "nvptx$device$fini", true)];

pub(super) fn run(module: &Module<'_>, edits: &mut Edits) {
    call_constructors(module, edits);
    make_room_for_main_threads(module, edits);
    // The device runtime refers weakly to the driver's `malloc` and `free`, which would make them null.
    for function in module.all(Sort::Function).filter(|it| SYSTEM_CALLS.contains(&&*it.name.unquoted())) {
        find(&function.head, "extern_weak").into_iter().for_each(|at| edits.replace_one(&function.head[at], ""));
    }
}

/// The back end's own kernel would need its table filled in when the module is loaded.
fn call_constructors(module: &Module<'_>, edits: &mut Edits) {
    for (list, kernel, is_backwards) in LISTS {
        let Some(list) = module.global(list) else { continue };
        let mut entries = take_list(module, list, edits);
        entries.sort_by_key(|&(priority, _)| priority);
        if is_backwards {
            entries.reverse();
        }
        let calls: String =
            entries.iter().map(|(_, function)| format!("  call void {}()\n", function.text())).collect();
        edits.append(format!("define ptx_kernel void @{kernel}() {{\n{calls}  ret void\n}}"));
    }
}

/// clang bounds a block by the number of workers, but the main thread of a generic kernel has a warp of its own.
fn make_room_for_main_threads(module: &Module<'_>, edits: &mut Edits) {
    let environments = module.all(Sort::Variable).filter(|it| it.name.text().ends_with(ENVIRONMENT));
    for unknown in environments.filter(|environment| mode_of(environment).is_none()) {
        edits.give_up(module, unknown, None, "kernel environment");
    }
    let generic: FxHashSet<_> = kernels_in_mode(module, GENERIC_MODE).collect();
    for bound in annotations(module).filter(|it| it.key == "maxntidx" && generic.contains(it.function)) {
        match (bound.value.text().parse::<u32>(), module.global(bound.function)) {
            (Ok(workers), _) => {
                let threads = workers.min(MAX_THREADS_PER_BLOCK - WARP_SIZE).next_multiple_of(WARP_SIZE) + WARP_SIZE;
                edits.replace_one(bound.value, threads.to_string());
            }
            (Err(_), kernel) => kernel.into_iter().for_each(|it| edits.give_up(module, it, None, "limit on threads")),
        }
    }
}

//! Edits to optimised IR, so that libomptarget has only to launch what it finds.

use std::collections::HashSet;

use ptxkit_link::SYSTEM_CALLS;
use ptxkit_target::limits::{MAX_THREADS_PER_BLOCK, WARP_SIZE};

/// LLVM's tables, the kernels that take their places, and whether those run backwards.
const TABLES: [(&str, &str, bool); 2] =
    [("@llvm.global_ctors = ", "nvptx$device$init", false), ("@llvm.global_dtors = ", "nvptx$device$fini", true)];

/// The third field of a kernel's environment, if it has a main thread and workers.
const GENERIC_MODE: &str = "1";

pub(super) fn finish(ir: &str) -> String {
    let generic: HashSet<_> = ir.lines().filter_map(generic_kernel).collect();
    let mut edited = String::with_capacity(ir.len());
    for line in ir.lines() {
        let table = TABLES.iter().find(|(start, ..)| line.starts_with(start));
        let kernel = table.map(|&(_, kernel, is_backwards)| kernel_that_calls(line, kernel, is_backwards));
        let other = || with_room_for_main_thread(line, &generic).or_else(|| as_strong_declaration(line));
        edited += kernel.or_else(other).as_deref().unwrap_or(line);
        edited.push('\n');
    }
    edited
}

pub(super) fn has_generic(ir: &str) -> bool {
    ir.lines().any(|line| generic_kernel(line).is_some())
}

/// The back end's own kernel would need its table filled in when the module is loaded.
fn kernel_that_calls(table: &str, kernel: &str, is_backwards: bool) -> String {
    let entries = table.split("} { i32 ").skip(1).filter_map(|entry| {
        let mut fields = entry.split(", ptr ");
        Some((fields.next()?.parse::<u32>().ok()?, fields.next()?))
    });
    let mut entries: Vec<_> = entries.collect();
    entries.sort_by_key(|&(priority, _)| priority);
    if is_backwards {
        entries.reverse();
    }
    let calls: String = entries.iter().map(|(_, function)| format!("  call void {function}()\n")).collect();
    format!("define ptx_kernel void @\"{kernel}\"() {{\n{calls}  ret void\n}}")
}

/// The device runtime refers weakly to the driver's `malloc` and `free`, which would make them null.
fn as_strong_declaration(line: &str) -> Option<String> {
    let rest = line.strip_prefix("declare extern_weak ")?;
    let (name, _) = rest.split_once('@')?.1.split_once('(')?;
    SYSTEM_CALLS.contains(&name).then(|| format!("declare {rest}"))
}

fn generic_kernel(line: &str) -> Option<&str> {
    let (kernel, environment) = line.strip_prefix('@')?.split_once("_kernel_environment = ")?;
    let mode = environment.split_once("{ i8 ")?.1.split(", i8 ").nth(2)?.split(',').next()?;
    (mode == GENERIC_MODE).then_some(kernel)
}

/// clang bounds a block by the number of workers, but the main thread has a warp of its own.
fn with_room_for_main_thread(annotation: &str, generic: &HashSet<&str>) -> Option<String> {
    let (start, limit) = annotation.strip_suffix('}')?.split_once(", !\"maxntidx\", i32 ")?;
    let workers: u32 =
        limit.parse().ok().filter(|_| start.split_once('@').is_some_and(|(_, name)| generic.contains(name)))?;
    let threads = (workers.next_multiple_of(WARP_SIZE) + WARP_SIZE).min(MAX_THREADS_PER_BLOCK);
    Some(format!("{start}, !\"maxntidx\", i32 {threads}}}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn constructors_run_by_priority_and_destructors_in_reverse() {
        let entry = |(priority, name)| format!("{{ i32, ptr, ptr }} {{ i32 {priority}, ptr @{name}, ptr null }}");
        let entries = [(65535, "a"), (101, "b"), (65535, "c")].map(entry).join(", ");
        let calls = |table| {
            let ir = finish(&format!("@llvm.global_{table} = appending global [3 x {{ i32, ptr, ptr }}] [{entries}]"));
            ir.lines().filter_map(|line| line.strip_prefix("  call void @")).collect::<String>()
        };
        assert_eq!([calls("ctors"), calls("dtors")], ["b()a()c()", "c()a()b()"]);
    }

    #[test]
    fn only_generic_kernels_get_another_warp() {
        for (mode, workers, expected) in [(1, 128, 160), (1, 5, 64), (1, 1024, 1024), (2, 128, 128), (3, 5, 5)] {
            let environment =
                format!("@k_kernel_environment = constant %E {{ %C {{ i8 1, i8 0, i8 {mode}, i32 1 }} }}");
            let ir = finish(&format!("{environment}\n!7 = !{{ptr @k, !\"maxntidx\", i32 {workers}}}"));
            assert!(ir.ends_with(&format!("i32 {expected}}}\n")), "{ir}");
        }
    }
}

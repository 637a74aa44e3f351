//! An edit to linked IR, before LLVM 19 optimises it for OpenMP.
//!
//! If a kernel passes a global or a team's variable to a function that is known to touch only what its arguments point
//! to, the optimiser concludes that the call touches nothing, and drops it. It works the attribute out again later.

pub(super) fn forget_argument_memory(ir: &str) -> String {
    let mut edited = String::with_capacity(ir.len());
    for line in ir.lines() {
        // Intrinsics have no processor, and keep theirs.
        let is_of_function = line.starts_with("attributes #") && line.contains("\"target-cpu\"");
        let parts = line.split_once(" memory(").and_then(|(before, rest)| Some((before, rest.split_once(')')?)));
        match parts.filter(|(_, (effects, _))| is_of_function && effects.contains("argmem")) {
            Some((before, (_, after))) => edited.extend([before, after, "\n"]),
            None => edited.extend([line, "\n"]),
        }
    }
    edited
}

//! An edit to IR as the front end leaves it: loops with the default `dist_schedule` go to `openmp/distribute.c`.
//!
//! Only here can they be told from those that the program gave a chunk size. The optimiser soon makes a constant of it.

const STOCK: &str = "@__kmpc_distribute_static_init_";
/// Objects name it, so its meaning never changes.
const OURS: &str = "@__ptxkit1_distribute_";
const DEFAULT_CHUNK: &str = "call i32 @__kmpc_get_hardware_num_threads_in_block()";

pub(super) fn use_large_chunks(ir: &str) -> String {
    let mut edited = String::with_capacity(ir.len());
    // The values of this function that hold the default size.
    let mut defaults = Vec::new();
    for line in ir.lines() {
        if line.starts_with("define ") {
            defaults.clear();
        }
        let assignment = line.trim_start().split_once(" = ");
        if let Some((name, value)) = assignment {
            let words = Vec::from_iter(value.splitn(4, ' '));
            let is_widened = matches!(*words, ["sext" | "zext", "i32", from, _] if defaults.contains(&from));
            if is_widened || value.starts_with(DEFAULT_CHUNK) {
                defaults.push(name);
            }
        }
        let chunk = line.split_once(STOCK).and_then(|(_, call)| call.rsplit_once(')')?.0.rsplit(' ').next());
        if line.starts_with("declare ") && chunk.is_some() {
            edited += &line.replace(STOCK, OURS);
            edited.push('\n');
        }
        match chunk {
            Some(chunk) if defaults.contains(&chunk) => edited += &line.replace(STOCK, OURS),
            _ => edited += line,
        }
        edited.push('\n');
    }
    edited
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_default_chunk_is_replaced() {
        let ir = format!(
            "define void @f() {{\n  %1 = {DEFAULT_CHUNK}, !dbg !3\n  %2 = zext i32 %1 to i64\n  \
             call void {STOCK}4(i32 91, i32 %1), !dbg !4\n  call void {STOCK}8u(i32 91, i64 %2)\n  \
             call void {STOCK}4(i32 91, i32 128)\n}}\n\
             define void @g(i32 %1) {{\n  call void {STOCK}4(i32 91, i32 %1)\n}}\ndeclare void {STOCK}4(i32, i32) #3\n"
        );
        let edited = use_large_chunks(&ir);
        let are_ours = edited.lines().filter(|line| line.contains("distribute")).map(|line| line.contains(OURS));
        assert!(are_ours.eq([true, true, false, false, true, false]), "{edited}");
    }
}

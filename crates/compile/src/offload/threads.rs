//! Edits to IR as the front end leaves it, which put `openmp/dispatch.c` and `openmp/team.c` to use.
//!
//! Objects name the functions that are called here, so their meaning never changes.

const STOCK_DISPATCH: &str = "@__kmpc_dispatch_";
const OUR_DISPATCH: &str = "@__ptxkit1_dispatch_";
/// The loops of one function run one after another, so they share it.
const LOOP: &str = "%ptxkit.loop";

const PARALLEL: &str = "call void @__kmpc_parallel_51(";
/// Of that call's arguments, the one that is `num_threads`.
const TEAM_SIZE_ARGUMENT: usize = 3;
const TEAM_SIZE: &str = "@__ptxkit1_team_size";

/// Our functions take the loop's state in place of its position in the source.
pub(super) fn use_our_dispatch(ir: &str) -> String {
    let edit_function = |text: &str| {
        let mut needs_room = text.lines().any(|line| line.starts_with(' ') && line.contains(STOCK_DISPATCH));
        let mut edited = String::with_capacity(text.len());
        for line in text.lines() {
            let is_instruction = line.starts_with(' ');
            if is_instruction && std::mem::take(&mut needs_room) {
                edited += &format!("  {LOOP} = alloca [6 x i64]\n");
            }
            let call = line.split_once(STOCK_DISPATCH).and_then(|(start, call)| Some((start, call.split_once('(')?)));
            edited += &match call.and_then(|(start, (name, rest))| Some((start, name, rest.split_once(", ")?.1))) {
                Some((start, name, rest)) if is_instruction => {
                    format!("{start}{OUR_DISPATCH}{name}(ptr {LOOP}, {rest}\n")
                }
                Some((start, name, rest)) => format!("{start}{OUR_DISPATCH}{name}(ptr, {rest}\n"),
                None => format!("{line}\n"),
            };
        }
        edited
    };
    let mut starts: Vec<_> = ir.match_indices("\ndefine ").map(|(at, _)| at + 1).collect();
    starts.insert(0, 0);
    starts.push(ir.len());
    starts.windows(2).map(|bounds| edit_function(&ir[bounds[0]..bounds[1]])).collect()
}

pub(super) fn round_team_sizes(ir: &str) -> String {
    let mut edited = String::with_capacity(ir.len());
    for (number, line) in ir.lines().enumerate() {
        let mut parts: Vec<_> = line.split(", ").collect();
        let rounded = format!("i32 %ptxkit.team.{number}");
        // Without the clause it is -1.
        if let Some(size) =
            parts.get_mut(TEAM_SIZE_ARGUMENT).filter(|size| line.contains(PARALLEL) && **size != "i32 -1")
        {
            edited += &format!("  %ptxkit.team.{number} = call i32 {TEAM_SIZE}({size})\n");
            *size = &rounded;
        }
        edited += &parts.join(", ");
        edited.push('\n');
    }
    edited + &format!("declare i32 {TEAM_SIZE}(i32) nounwind willreturn memory(none)\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_function_with_such_a_loop_gets_room_for_it() {
        let ir = "define void @f() {\n  ret void\n}\ndefine void @g() {\nentry:\n  %1 = call i32 \
                  @__kmpc_dispatch_next_4(ptr @3, i32 %0)\n}\ndeclare i32 @__kmpc_dispatch_next_4(ptr, i32)\n";
        let expected = "define void @f() {\n  ret void\n}\ndefine void @g() {\nentry:\n  \
                        %ptxkit.loop = alloca [6 x i64]\n  \
                        %1 = call i32 @__ptxkit1_dispatch_next_4(ptr %ptxkit.loop, i32 %0)\n}\n\
                        declare i32 @__ptxkit1_dispatch_next_4(ptr, i32)\n";
        assert_eq!(use_our_dispatch(ir), expected);
    }

    #[test]
    fn only_a_size_that_was_asked_for_is_rounded() {
        let call = |size| format!("  {PARALLEL}ptr @1, i32 %0, i32 1, i32 {size}, i32 -1, ptr @f)\n");
        let edited = round_team_sizes(&(call("-1") + &call("%7")));
        let rounding = format!("  %ptxkit.team.1 = call i32 {TEAM_SIZE}(i32 %7)\n");
        assert!(edited.starts_with(&[call("-1"), rounding, call("%ptxkit.team.1")].concat()), "{edited}");
    }
}

//! Sends to our library the loops and regions that LLVM's runtime serves badly.

use std::cell::LazyCell;

use rustc_hash::FxHashMap;

use super::PARALLEL;
use crate::call::Call;
use crate::edits::Edits;
use crate::lexer::text;
use crate::module::{Global, Instruction, Module};

/// Of the arguments that start a static loop, the flag for its last iteration. The bounds and the stride follow.
pub(super) const FLAG_ARGUMENT: usize = 3;
pub(super) const CHUNK_ARGUMENT: usize = 8;

pub(super) const STOCK_FOR: &str = "@__kmpc_for_static_init_";
pub(super) const STOCK_DISTRIBUTE: &str = "@__kmpc_distribute_static_init_";
const OUR_DISTRIBUTE: &str = "@__ptxkit1_distribute_";
const DEFAULT_CHUNK: &str = "@__kmpc_get_hardware_num_threads_in_block";

pub(super) const STOCK_DISPATCH: &str = "@__kmpc_dispatch_";
const OUR_DISPATCH: &str = "@__ptxkit1_dispatch_";
/// A `Loop` of `openmp/dispatch.c`.
const LOOP_STATE: &str = "[6 x i64]";

/// Of the arguments of [`PARALLEL`], the one that is `num_threads`.
const TEAM_SIZE_ARGUMENT: usize = 3;
const TEAM_SIZE: &str = "@__ptxkit1_team_size";

pub(super) fn run(module: &Module<'_>, edits: &mut Edits) {
    for function in &module.globals {
        let values = LazyCell::new(|| function.values());
        // The loops of one function run one after another, so they share it.
        let mut state = None;
        for (instruction, call) in function.body.iter().filter_map(|line| Some((line, Call::of(line)?))) {
            let outcome = if let Some(suffix) = call.name().strip_prefix(STOCK_DISTRIBUTE) {
                use_large_chunks(module, &call, suffix, &values, edits)
            } else if let Some(suffix) = call.name().strip_prefix(STOCK_DISPATCH) {
                use_our_dispatch(module, function, &call, suffix, &mut state, edits)
            } else if call.name() == PARALLEL {
                round_team_size(module, instruction, &call, edits)
            } else {
                continue;
            };
            if outcome.is_none() {
                edits.give_up(module, function, Some(instruction), "OpenMP loop or region");
            }
        }
    }
}

/// Loops with the default `dist_schedule` go to `openmp/distribute.c`. Only here can they be told from those that the
/// program gave a chunk size, since the optimiser soon makes a constant of it.
fn use_large_chunks(
    module: &Module<'_>,
    call: &Call<'_>,
    suffix: &str,
    values: &FxHashMap<&str, &Instruction<'_>>,
    edits: &mut Edits,
) -> Option<()> {
    if is_default_chunk(call.value(CHUNK_ARGUMENT)?, values) {
        redirect(module, call, format!("{OUR_DISTRIBUTE}{suffix}"), edits);
    }
    Some(())
}

pub(super) fn is_default_chunk(chunk: &str, values: &FxHashMap<&str, &Instruction<'_>>) -> bool {
    let mut chunk = values.get(chunk);
    if let Some(widening) = chunk.filter(|it| matches!(it.opcode(), "sext" | "zext")) {
        chunk = widening.operation().get(2).and_then(|operand| values.get(operand.text()));
    }
    chunk.and_then(|chunk| Call::of(chunk)).is_some_and(|source| source.name() == DEFAULT_CHUNK)
}

/// Our functions take the loop's state in place of its position in the source.
fn use_our_dispatch(
    module: &Module<'_>,
    function: &Global<'_>,
    call: &Call<'_>,
    suffix: &str,
    state: &mut Option<String>,
    edits: &mut Edits,
) -> Option<()> {
    let position = call.arguments.first()?;
    let state = state.get_or_insert_with(|| edits.reserve(function, LOOP_STATE));
    edits.replace(position, format!("ptr {state}"));
    redirect(module, call, format!("{OUR_DISPATCH}{suffix}"), edits);
    Some(())
}

/// Passes `num_threads` through `openmp/team.c`. Without the clause it is -1.
fn round_team_size(
    module: &Module<'_>,
    instruction: &Instruction<'_>,
    call: &Call<'_>,
    edits: &mut Edits,
) -> Option<()> {
    let wanted = call.value(TEAM_SIZE_ARGUMENT)?;
    if wanted != "-1" {
        edits.add(module, TEAM_SIZE, format!("declare i32 {TEAM_SIZE}(i32) nounwind willreturn memory(none)"));
        let mut code = edits.code_for(instruction);
        let size = code.value(format!("call i32 {TEAM_SIZE}(i32 {wanted})"));
        code.insert_before();
        edits.replace(call.arguments[TEAM_SIZE_ARGUMENT], format!("i32 {size}"));
    }
    Some(())
}

fn redirect(module: &Module<'_>, call: &Call<'_>, callee: String, edits: &mut Edits) {
    let parameters = call.prototype().list().join(", ");
    edits.add(module, &callee, format!("declare {} {callee}({parameters}) convergent nounwind", text(call.result)));
    edits.replace(call.callee, callee);
}

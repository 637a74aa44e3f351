//! Gives `distribute parallel for` larger chunks, where the program has not chosen a `dist_schedule`.

use std::cell::LazyCell;

use rustc_hash::FxHashMap;

use crate::call::Call;
use crate::edits::Edits;
use crate::module::{Instruction, Module};

/// Of the arguments that start a static loop, the flag for its last iteration.
pub(super) const FLAG_ARGUMENT: usize = 3;
const CHUNK_ARGUMENT: usize = 8;

/// How the names of the functions start that begin loops. They end with the size and sign of the loop's variable.
pub(super) const FOR: &str = "@__kmpc_for_static_init_";
pub(super) const DISTRIBUTE: &str = "@__kmpc_distribute_static_init_";
pub(super) const DISPATCH: &str = "@__kmpc_dispatch_";
const DISTRIBUTE_IN_ROWS: &str = "@__ptxkit1_distribute_";

/// The region of a `distribute parallel for` has this parameter, which is the start of its team's chunk.
pub(super) const CHUNK_PARAMETER: &str = "%.previous.lb.";

const DEFAULT_CHUNK: &str = "@__kmpc_get_hardware_num_threads_in_block";

/// Only the front end's IR tells such a loop from one with a chunk size, since the optimiser merges the calls.
pub(super) fn run(module: &Module<'_>, edits: &mut Edits) {
    for function in &module.globals {
        let values = LazyCell::new(|| function.values());
        for (instruction, call) in function.body.iter().filter_map(|line| Some((line, Call::of(line)?))) {
            let Some(suffix) = call.name().strip_prefix(DISTRIBUTE) else { continue };
            match call.value(CHUNK_ARGUMENT) {
                Some(chunk) if is_default_chunk(chunk, &values) => {
                    let (callee, parameters) = (format!("{DISTRIBUTE_IN_ROWS}{suffix}"), call.prototype().list());
                    edits.add(module, &callee, format!("declare void {callee}({}) nounwind", parameters.join(", ")));
                    edits.replace(call.callee, callee);
                }
                Some(_) => {}
                None => edits.give_up(module, function, Some(instruction), "OpenMP loop"),
            }
        }
    }
}

fn is_default_chunk(chunk: &str, values: &FxHashMap<&str, &Instruction<'_>>) -> bool {
    let mut chunk = values.get(chunk);
    if let Some(widening) = chunk.filter(|it| matches!(it.opcode(), "sext" | "zext")) {
        chunk = widening.operation().get(2).and_then(|operand| values.get(operand.text()));
    }
    chunk.and_then(|chunk| Call::of(chunk)).is_some_and(|source| source.name() == DEFAULT_CHUNK)
}

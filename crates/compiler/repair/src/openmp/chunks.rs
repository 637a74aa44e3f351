//! Static loops with large chunks. LLVM 19's runtime multiplies the chunk by the number of threads or teams, which
//! overflows, so `openmp/chunks.c` deals such chunks again.

use std::cell::LazyCell;

use super::loops::{CHUNK_ARGUMENT, FLAG_ARGUMENT, STOCK_DISTRIBUTE, STOCK_FOR, is_default_chunk};
use crate::call::Call;
use crate::edits::Edits;
use crate::module::Module;

const DEAL: &str = "@__ptxkit1_deal_chunks_";

pub(super) fn run(module: &Module<'_>, edits: &mut Edits) {
    for function in &module.globals {
        let values = LazyCell::new(|| function.values());
        for (instruction, call) in function.body.iter().filter_map(|line| Some((line, Call::of(line)?))) {
            let starts = [(STOCK_FOR, "0"), (STOCK_DISTRIBUTE, "1")];
            let start = starts.into_iter().find_map(|(name, flag)| Some((call.name().strip_prefix(name)?, flag)));
            let Some((suffix, is_for_teams)) = start else { continue };
            let [Some(lower), Some(upper), Some(stride), Some(chunk)] =
                [FLAG_ARGUMENT + 1, FLAG_ARGUMENT + 2, FLAG_ARGUMENT + 3, CHUNK_ARGUMENT].map(|at| call.value(at))
            else {
                edits.give_up(module, function, Some(instruction), "OpenMP loop");
                continue;
            };
            // A schedule with no chunk has 1 here too.
            if chunk == "1" || is_default_chunk(chunk, &values) {
                continue;
            }
            let ty = if suffix.starts_with('8') { "i64" } else { "i32" };
            let mut code = edits.code_for(instruction);
            let [first, last] = [lower, upper].map(|bound| code.value(format!("load {ty}, ptr {bound}")));
            code.insert_before();
            let mut code = edits.code_for(instruction);
            let inputs = [("i32", is_for_teams), (ty, &first), (ty, &last), (ty, chunk)];
            let arguments = [&inputs[..], &[("ptr", lower), ("ptr", upper), ("ptr", stride)]].concat();
            let call = code.call(module, "void", &format!("{DEAL}{suffix}"), &arguments);
            code.line(call);
            code.insert_after();
        }
    }
}

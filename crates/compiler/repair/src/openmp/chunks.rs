//! Static loops with large chunks. LLVM 19's runtime multiplies the chunk by the number of threads or teams, which
//! overflows, so `openmp/chunks.c` deals such chunks again.

use std::cell::LazyCell;

use super::loops::is_default_chunk;
use super::static_loop::StaticLoop;
use crate::edits::Edits;
use crate::module::Module;

const DEAL: &str = "@__ptxkit1_deal_chunks_";

pub(super) fn run(module: &Module<'_>, edits: &mut Edits) {
    for function in &module.globals {
        let values = LazyCell::new(|| function.values());
        for start in StaticLoop::all_in(module, function, edits) {
            // A schedule with no chunk has 1 here too.
            if start.chunk == "1" || is_default_chunk(start.chunk, &values) {
                continue;
            }
            let [first, last] = start.load_before(edits, [start.lower, start.upper]);
            let (ty, is_for_teams) = (start.index_type(), if start.is_distribute { "1" } else { "0" });
            let inputs = [("i32", is_for_teams), (ty, &first), (ty, &last), (ty, start.chunk)];
            start.call_after(module, edits, DEAL, &inputs);
        }
    }
}

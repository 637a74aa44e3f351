//! Mends the code that clang writes for a reduction.

use crate::call::Call;
use crate::edits::Edits;
use crate::module::{Instruction, Module};
use crate::syntax::{after, integer_width};

/// How the names of clang's functions start: of all, and of those that take variables apart.
const HELPER: &str = "@_omp_reduction_";
const MOVERS: [&str; 2] = ["shuffle_and_reduce_func", "inter_warp_copy_func"];

pub(super) fn run(module: &Module<'_>, edits: &mut Edits) {
    forget_alignments(module, edits);
    locate_calls(module, edits);
}

/// clang 21 gives a call of the runtime no place in the source. What is inlined there then has invalid debug information,
/// and the whole module loses its lines.
fn locate_calls(module: &Module<'_>, edits: &mut Edits) {
    for function in &module.globals {
        let mut latest = None;
        for line in &function.body {
            let is_reduction = || Call::of(line).is_some_and(|call| call.name().starts_with("@__kmpc_nvptx_"));
            if let (None, Some(location)) = (line.location(), latest)
                && is_reduction()
            {
                edits.insert_after(&line.tokens, format!(", !dbg {location}"));
            }
            latest = line.location().or(latest);
        }
    }
}

/// clang moves a variable between threads and teams in words of up to 8 bytes, and says that each is aligned, whatever the
/// variable's own alignment. Here none is said to be, and the optimiser works out which are.
fn forget_alignments(module: &Module<'_>, edits: &mut Edits) {
    for function in &module.globals {
        let Some(job) = function.name.text().strip_prefix(HELPER) else { continue };
        for line in &function.body {
            let operands = match Call::of(line) {
                Some(call) if call.intrinsic() == Some("memcpy") => call.arguments,
                None if moves_word(line) && MOVERS.iter().any(|it| job.starts_with(it)) => vec![&line.tokens[..]],
                _ => continue,
            };
            operands.iter().filter_map(|it| after(it, "align")).for_each(|align| edits.replace_one(align, "1"));
        }
    }
}

/// The function's parameters and its counter are in variables of their own, and its use of shared memory is volatile.
fn moves_word(line: &Instruction<'_>) -> bool {
    matches!(line.opcode(), "load" | "store")
        && line.operation().get(1).is_some_and(|ty| integer_width(ty.text()).is_some())
        && !line.tokens.iter().any(|token| token.text().contains(".addr"))
}

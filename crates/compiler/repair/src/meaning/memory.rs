//! Where CUDA's arrays lie.

use rustc_hash::FxHashSet;

use crate::edits::Edits;
use crate::lexer::Token;
use crate::module::layout::Shape;
use crate::module::{Global, Module, Sort};
use crate::passes::vectors::VECTOR_BYTES;
use crate::syntax::{Tokens, after};

const SHARED: &str = "addrspace(3)";
const CONSTANT: &str = "addrspace(4)";

/// All `extern __shared__` arrays start at one address, and LLVM takes it that no two variables overlap. So the one
/// with the widest alignment stands for them all.
pub(crate) fn join_dynamic_shared(module: &Module<'_>, edits: &mut Edits) {
    let arrays = Vec::from_iter(module.all(Sort::Variable).filter(|variable| is_dynamic_shared(module, variable)));
    let Some(kept) = arrays.iter().max_by_key(|array| alignment(&array.head).map(|(_, bytes)| bytes)) else { return };
    let others = arrays.iter().filter(|array| !array.name.is(kept.name.text()));
    let names: FxHashSet<_> = others.clone().map(|array| array.name.text()).collect();
    others.for_each(|array| edits.replace(&array.head, ""));
    let statements = module.statements().filter(|tokens| !names.is_empty() && !names.contains(tokens[0].text()));
    statements.flatten().filter(|it| names.contains(it.text())).for_each(|it| edits.replace_one(it, kept.name.text()));
}

/// Programs read arrays of `float` as `float4`, and with nvcc those are aligned for it: dynamic shared memory and local
/// arrays by the compiler, and the others as a rule by their sizes.
pub(crate) fn align_arrays(module: &Module<'_>, edits: &mut Edits) {
    let size =
        |ty: Tokens<'_>| Some(module.layout(ty).filter(|_| !matches!(module.shape(ty), Some(Shape::Scalar(_))))?.size);
    let variables = module.all(Sort::Variable).filter(|it| [SHARED, CONSTANT].contains(&it.address_space()));
    let variables = variables.filter(|it| it.is_defined() || is_dynamic_shared(module, it));
    // The largest power of two that divides the size adds no padding between such variables.
    let variables =
        variables.filter_map(|it| Some((&it.head, 1 << (size(it.content()?.0)? | VECTOR_BYTES).trailing_zeros())));
    let locals = module.globals.iter().flat_map(Global::entry_block);
    let locals =
        locals.filter_map(|it| Some((&it.tokens, 1 << size(it.allocated_type()?)?.min(VECTOR_BYTES).checked_ilog2()?)));
    for (tokens, wanted) in variables.chain(locals) {
        if let Some((token, _)) = alignment(tokens).filter(|&(_, bytes)| bytes < wanted) {
            edits.replace_one(token, wanted.to_string());
        }
    }
}

fn is_dynamic_shared(module: &Module<'_>, variable: &Global<'_>) -> bool {
    let shape = || module.shape(variable.content()?.0);
    !variable.is_defined()
        && variable.address_space() == SHARED
        && matches!(shape(), Some(Shape::Array { length: 0, .. }))
}

fn alignment(tokens: Tokens<'_>) -> Option<(&Token<'_>, u64)> {
    after(tokens, "align").and_then(|token| Some((token, token.text().parse().ok()?)))
}

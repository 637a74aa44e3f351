//! Which globals each function or variable names, and how.

use rustc_hash::FxHashSet;

use crate::call::Call;
use crate::lexer::{Kind, Token};
use crate::module::{Global, Module, Sort};

/// In a call graph, the node between the calls through pointers and the functions whose addresses are taken.
pub(super) const ANY_POINTER: &str = "*";

#[derive(Default)]
pub(super) struct References<'a> {
    /// The functions that it calls by name.
    pub callees: Vec<&'a str>,
    /// The other uses of globals.
    pub addresses: Vec<&'a Token<'a>>,
    pub has_indirect_call: bool,
}

impl<'a> References<'a> {
    pub fn of(module: &Module<'_>, global: &'a Global<'a>) -> Self {
        let mut references = Self::default();
        if global.sort != Sort::Function && !global.is_llvms_own() {
            references.addresses.extend(global.head[1..].iter().filter(is_global));
        }
        for instruction in &global.body {
            let mut operands = &instruction.tokens[..];
            match Call::of(instruction) {
                Some(call) if is_indirect(module, &call) => references.has_indirect_call = true,
                Some(call) => {
                    references.callees.push(call.name());
                    operands = call.list;
                }
                None => {}
            }
            references.addresses.extend(operands.iter().filter(is_global));
        }
        references
    }
}

/// A call of an alias counts as one through a pointer, since the alias takes its function's address.
pub(super) fn is_indirect(module: &Module<'_>, call: &Call<'_>) -> bool {
    let is_alias = |name: &Token<'_>| module.global(name.text()).is_some_and(|it| it.sort != Sort::Function);
    call.direct().map_or_else(|| !call.is_assembly(), is_alias)
}

/// The nodes that `next` leads to from `starts`, and those too.
pub(super) fn closure<'a, Next: IntoIterator<Item = &'a str>>(
    starts: impl IntoIterator<Item = &'a str>,
    mut next: impl FnMut(&'a str) -> Next,
) -> FxHashSet<&'a str> {
    let (mut reached, mut pending) = (FxHashSet::default(), Vec::from_iter(starts));
    while let Some(node) = pending.pop() {
        if reached.insert(node) {
            pending.extend(next(node));
        }
    }
    reached
}

/// The kernel and the function of its `teams` construct. Regions are not called by name.
pub(super) fn serial_code_of<'a>(module: &'a Module<'a>, kernel: &'a str) -> FxHashSet<&'a str> {
    closure([kernel], |name| {
        let calls = module.global(name).into_iter().flat_map(|function| function.body.iter().filter_map(Call::of));
        calls.map(|call| call.name()).filter(|callee| callee.starts_with(kernel.trim_end_matches('"')))
    })
}

/// The name of something that is made for `global`, with its `@`.
pub(super) fn derived_name(global: &str, suffix: &str) -> String {
    match global.strip_suffix('"') {
        Some(quoted) => format!("{quoted}{suffix}\""),
        None => format!("{global}{suffix}"),
    }
}

/// The local value of an operand, which an atomic access follows with its order.
pub(super) fn value_in<'a>(operand: &[Token<'a>]) -> Option<&'a str> {
    operand.iter().rfind(|token| token.kind == Kind::Local).map(Token::text)
}

fn is_global(token: &&Token<'_>) -> bool {
    token.kind == Kind::Global
}

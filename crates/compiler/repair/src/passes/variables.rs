//! Variables that the back end cannot write out.

use ptxkit_link::Mark;
use rustc_hash::FxHashSet;

use crate::edits::Edits;
use crate::lexer::{Kind, text};
use crate::module::{Module, Sort};
use crate::syntax::{find, integer_width};

/// The back end dies on initializers that form a cycle, and overflows its stack on a long chain. So each reference to
/// a variable that is not yet defined goes to a stand-in, and the linker puts the variables in order.
pub(crate) fn break_cycles(module: &Module<'_>, edits: &mut Edits) {
    if !has_cycle_or_long_chain(module) {
        return;
    }
    let mut redeclared = FxHashSet::default();
    for (position, variable) in module.globals.iter().enumerate() {
        if variable.sort != Sort::Variable || variable.is_llvms_own() {
            continue;
        }
        for mention in variable.head[1..].iter().filter(|token| token.kind == Kind::Global) {
            let later = module.position(mention.text()).filter(|&at| at >= position).map(|at| &module.globals[at]);
            let Some(target) = later.filter(|target| target.sort == Sort::Variable && target.is_defined()) else {
                continue;
            };
            let stand_in = format!("@{}", Mark::Reference(&mention.unquoted(), 0));
            edits.add(module, &stand_in, format!("{stand_in} = external {} global i8", target.address_space()));
            edits.replace_one(mention, stand_in);
            // A private variable would be dropped, now that nothing seems to use it.
            if let Some(keyword) = find(&target.head, "private").filter(|_| redeclared.insert(mention.text())) {
                edits.replace_one(&target.head[keyword], "internal");
            }
        }
    }
}

/// Takes away the variables that refer to none that is left, a layer at a time.
fn has_cycle_or_long_chain(module: &Module<'_>) -> bool {
    const MOST_LINKS: usize = 100;
    let is_variable = |at: &usize| module.globals[*at].sort == Sort::Variable;
    let mut users = vec![Vec::new(); module.globals.len()];
    let mut waits_for = vec![0; module.globals.len()];
    for user in (0..module.globals.len()).filter(is_variable) {
        let mentions = module.globals[user].head[1..].iter().filter(|token| token.kind == Kind::Global);
        for target in mentions.filter_map(|mention| module.position(mention.text())).filter(is_variable) {
            users[target].push(user);
            waits_for[user] += 1;
        }
    }
    let mut layer = Vec::from_iter((0..waits_for.len()).filter(|&at| waits_for[at] == 0));
    for _ in 0..MOST_LINKS {
        let freed = layer.iter().flat_map(|&target| &users[target]).copied().filter(|&user| {
            waits_for[user] -= 1;
            waits_for[user] == 0
        });
        layer = freed.collect();
    }
    waits_for.iter().any(|&count| count > 0)
}

/// PTX cannot initialise a variable with an address in shared memory. Unoptimised code keeps a constant reference to a
/// `__shared__` variable as such a one, although nothing reads it.
pub(crate) fn drop_unread_shared_addresses(module: &Module<'_>, edits: &mut Edits) {
    let is_shared = |name| module.global(name).is_some_and(|it| it.address_space() == "addrspace(3)");
    for variable in module.all(Sort::Variable).filter(|it| it.has("internal") || it.has("linkonce_odr")) {
        let mut mentions = variable.head[1..].iter().filter(|token| token.kind == Kind::Global);
        if mentions.any(|mention| is_shared(mention.text()))
            && module.tokens().filter(|token| token.text() == variable.name.text()).count() == 1
        {
            edits.replace(&variable.head, "");
        }
    }
}

/// The back end would declare a `.u24`, or give a half a double's literal. In a structure the same value is written as
/// bytes.
pub(crate) fn wrap_odd_scalars(module: &Module<'_>, edits: &mut Edits) {
    for (ty, value) in module.all(Sort::Variable).filter_map(|variable| variable.content()) {
        let is_odd_integer = integer_width(text(ty)).is_some_and(|width| ![1, 8, 16, 32, 64, 128].contains(&width));
        if is_odd_integer || matches!(text(ty), "half" | "bfloat") && text(value).starts_with("0x") {
            edits.replace(ty, format!("{{ {} }}", text(ty)));
            if !value.is_empty() {
                edits.replace(value, format!("{{ {} {} }}", text(ty), text(value)));
            }
        }
    }
}

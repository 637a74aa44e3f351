//! Writes the items in an order in which each name is declared before it is used, as ptxas demands.

use std::collections::BTreeMap;
use std::fmt::Write;

use ptxkit_ptx::ast::{Function, FunctionDirective, Item, Linkage, Signature, Variable};
use rustc_hash::FxHashSet;

use crate::kept::Kept;
use crate::resolve::SymbolId;

/// Writes function declarations, variables, function bodies and aliases, each group in link order as far as it can be.
pub(crate) fn write(mut kept: BTreeMap<SymbolId, Kept>, output: &mut String) {
    let used: FxHashSet<_> = kept.values().flat_map(|kept| kept.uses.iter().copied()).collect();
    let mut items = Vec::new();
    let mut aliases = Vec::new();
    for (id, Kept { item, uses, .. }) in &kept {
        let Item::Function(function) = item else { continue };
        if used.contains(id) || function.body.is_none() {
            items.push(Item::Function(declaration(function)));
        }
        if let (None, [target]) = (&function.body, &uses[..])
            && let Item::Function(aliasee) = &kept[target].item
        {
            aliases.push(Item::Alias {
                alias: function.name.clone(),
                aliasee: aliasee.name.clone(),
                span: function.span,
            });
        }
    }

    let (variables, in_cycles) = sort_variables(&kept);
    for id in in_cycles {
        if let Some(Kept { item: Item::Variable(variable), .. }) = kept.get_mut(&id) {
            // `.extern` is the only forward declaration of a variable, and a private one cannot answer it.
            if variable.linkage == Linkage::Internal {
                variable.linkage = Linkage::Visible;
            }
            items.push(Item::Variable(Variable { linkage: Linkage::Extern, initializer: None, ..variable.clone() }));
        }
    }
    items.extend(variables.iter().filter_map(|id| kept.remove(id)).map(|kept| kept.item));
    write_items(items, output);
    for kept in kept.into_values() {
        if let Kept { item: Item::Function(function), body: Some(body), .. } = kept {
            output.extend([&function.head().to_string(), "\n"]);
            body.write(output);
            output.push('\n');
        }
    }
    write_items(aliases, output);
}

pub(crate) fn write_items(items: impl IntoIterator<Item = Item>, output: &mut String) {
    // Writing to a string cannot fail.
    items.into_iter().for_each(|item| _ = writeln!(output, "{item}"));
}

fn declaration(function: &Function) -> Function {
    let Signature { results, parameters, directives } = &function.signature;
    // A function's directives must be repeated, and a kernel's must not.
    let repeats = |directive: &&_| !function.is_kernel && matches!(directive, FunctionDirective::Tuning { .. });
    let directives = directives.iter().filter(repeats).cloned().collect();
    Function {
        attributes: function.attributes.clone(),
        name: function.name.clone(),
        signature: Signature { results: results.clone(), parameters: parameters.clone(), directives },
        body: None,
        ..*function
    }
}

/// The variables, each after those that its initializer names, and the ones for which a cycle forbids that.
fn sort_variables(kept: &BTreeMap<SymbolId, Kept>) -> (Vec<SymbolId>, Vec<SymbolId>) {
    let is_variable = |id: &&SymbolId| matches!(kept[id].item, Item::Variable(_));
    let (mut sorted, mut in_cycles) = (Vec::new(), Vec::new());
    let (mut started, mut finished) = (FxHashSet::default(), FxHashSet::default());
    // A stack of our own, because a linked list in static data can be any length.
    let mut open = Vec::new();
    for &first in kept.keys().filter(is_variable) {
        if started.insert(first) {
            open.push((first, kept[&first].uses.iter()));
        }
        while let Some((id, uses)) = open.last_mut() {
            match uses.find(is_variable) {
                Some(&next) if started.insert(next) => open.push((next, kept[&next].uses.iter())),
                Some(next) if finished.contains(next) => {}
                Some(&next) => in_cycles.push(next),
                None => {
                    finished.insert(*id);
                    sorted.push(*id);
                    open.pop();
                }
            }
        }
    }
    in_cycles.sort_unstable();
    in_cycles.dedup();
    (sorted, in_cycles)
}

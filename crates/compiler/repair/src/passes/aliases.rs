//! PTX has aliases only of functions, and no weak ones. Each alias becomes a marked variable that holds its target's
//! address, for the linker to read and drop.

use ptxkit_link::Mark;
use rustc_hash::FxHashMap;

use crate::edits::Edits;
use crate::lexer::{Kind, text};
use crate::module::{Global, Module, Sort};
use crate::syntax::{Tokens, split_commas};

pub(crate) fn run(module: &Module<'_>, edits: &mut Edits) {
    let mut replacements = FxHashMap::default();
    for alias in module.all(Sort::Alias) {
        let Some((value, target)) = resolve(module, alias) else {
            edits.give_up(module, alias, None, "alias");
            continue;
        };
        let name = alias.name.unquoted();
        let is_exact = value[0].is("ptr");
        let replacement = if is_exact && !alias.is_replaceable() && !target.is_replaceable() {
            target.name.text().to_owned()
        } else {
            let stand_in = format!("@{}", Mark::Reference(&name, 0));
            let declaration = match target.sort {
                Sort::Function => format!("declare void {stand_in}()"),
                _ => format!("{stand_in} = external {} global i8", target.address_space()),
            };
            edits.add(module, &stand_in, declaration);
            stand_in
        };
        replacements.insert(alias.name.text(), replacement);

        let is_local = alias.has("internal") || alias.has("private");
        let linkage = if is_local {
            "internal "
        } else if alias.is_replaceable() {
            "weak "
        } else {
            ""
        };
        let ty = if is_exact { String::new() } else { format!("ptr {} ", target.address_space()) };
        edits.replace(&alias.head, "");
        // At the end, where its target is already defined.
        edits.append(format!("{} = {linkage}global {ty}{}", alias.name.text(), text(value)));
        edits.mark(module, Mark::Alias(&name));
    }

    for token in module.statements().filter(|tokens| !replacements.contains_key(tokens[0].text())).flatten() {
        if let Some(replacement) = replacements.get(token.text()) {
            edits.replace_one(token, replacement);
        }
    }
}

/// The address that an alias stands for, and the function or variable in it. An alias may name another.
fn resolve<'a>(module: &'a Module<'a>, mut alias: &'a Global<'a>) -> Option<(Tokens<'a>, &'a Global<'a>)> {
    for _ in &module.globals {
        let value = *split_commas(&alias.head).get(1)?;
        let target = module.global(value.iter().find(|token| token.kind == Kind::Global)?.text())?;
        if target.sort != Sort::Alias {
            return Some((value, target));
        }
        // An offset into another alias would be lost.
        value.first().filter(|first| first.is("ptr"))?;
        alias = target;
    }
    None
}

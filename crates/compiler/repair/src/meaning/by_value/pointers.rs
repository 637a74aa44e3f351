//! Finds the twin of a function from its address, for virtual calls and others through a pointer.
//!
//! Each module lists the functions whose addresses it takes, each with its twin. Where all the code meets as IR, as in
//! OpenMP and in CUDA without `-rdc`, [`resolve`] makes the look-up from that list. Elsewhere the list only keeps the twins
//! from the optimiser, and the linker makes the look-up: see [`Mark::TwinOf`].

use ptxkit_link::Mark;

use crate::edits::Edits;
use crate::lexer::Kind;
use crate::module::Module;

/// LLVM joins the lists of the modules that it links.
const LIST: &str = "@__ptxkit_twins";

/// Declares the look-up, and names it.
pub(super) fn declare(module: &Module<'_>, edits: &mut Edits) -> String {
    let name = format!("@{}", Mark::TwinOf);
    edits.add(module, &name, format!("declare ptr {name}(ptr) nounwind willreturn memory(none)"));
    name
}

pub(super) fn list(edits: &mut Edits, pairs: &[(&str, String)]) {
    let entries: Vec<_> = pairs.iter().map(|(function, twin)| format!("ptr {function}, ptr {twin}")).collect();
    if !entries.is_empty() {
        edits.append(format!("{LIST} = appending global [{} x ptr] [{}]", 2 * pairs.len(), entries.join(", ")));
    }
}

/// Defines the look-up in a module that has all the program's code, and drops the list.
pub(crate) fn resolve(module: &Module<'_>, edits: &mut Edits) {
    finish(module, edits);
    // LLVM prints a name that has a `$` in quotes.
    let spellings = [format!("@{}", Mark::TwinOf), format!("@\"{}\"", Mark::TwinOf)];
    let Some(look_up) = spellings.iter().find_map(|name| module.global(name)) else { return };
    let entries = module.global(LIST).map_or(&[][..], |list| &list.head[1..]);
    let names: Vec<_> = entries.iter().filter(|token| token.kind == Kind::Global).map(|name| name.text()).collect();
    let (mut body, mut found) = (String::new(), "null".to_owned());
    for (index, pair) in names.chunks_exact(2).enumerate() {
        if module.global(pair[1]).is_some_and(|twin| twin.is_defined()) {
            body += &format!("  %is{index} = icmp eq ptr %function, {}\n", pair[0]);
            body += &format!("  %twin{index} = select i1 %is{index}, ptr {}, ptr {found}\n", pair[1]);
            found = format!("%twin{index}");
        }
    }
    // Under another name, since the linker would take this one for a mark.
    let name = "@__ptxkit_twin_of";
    edits.replace(&look_up.head, format!("define internal ptr {name}(ptr %function) {{\n{body}  ret ptr {found}\n}}"));
    for token in module.instructions().flat_map(|(_, line)| &line.tokens).filter(|it| it.is(look_up.name.text())) {
        edits.replace_one(token, name);
    }
}

/// Drops the list.
pub(crate) fn finish(module: &Module<'_>, edits: &mut Edits) {
    module.global(LIST).into_iter().for_each(|list| edits.replace(&list.head, ""));
}

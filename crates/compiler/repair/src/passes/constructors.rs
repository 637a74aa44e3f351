//! Lists constructors and destructors as the variables that [`ptxkit_link::Constructor`] reads. The back end would too,
//! but under flags that differ between versions, and not for pointers that a program puts in `.init_array` itself.

use crate::edits::Edits;
use crate::lexer::{Kind, Token};
use crate::module::{Global, Module, Sort};
use crate::syntax::{Tokens, after, find, inside, split_commas, split_type};

const DEFAULT_PRIORITY: u32 = 65535;

pub(crate) fn run(module: &Module<'_>, edits: &mut Edits) {
    for (list, table) in [("@llvm.global_ctors", "init_array"), ("@llvm.global_dtors", "fini_array")] {
        let mut entries = Vec::new();
        for variable in module.all(Sort::Variable) {
            if variable.name.is(list) {
                entries.extend(take_list(module, variable, edits));
            } else if let Some(priority) = after(&variable.head, "section").and_then(|name| priority_in(name, table)) {
                let value = variable.content().map_or(&[][..], |(_, value)| value);
                entries.extend(value.iter().filter(|token| token.kind == Kind::Global).map(|name| (priority, name)));
                // PTX has no sections, and one that is left is refused.
                let keyword = find(&variable.head, "section").unwrap_or(1);
                edits.replace(&variable.head[keyword - 1..=keyword + 1], "");
            }
        }
        for (index, (priority, function)) in entries.into_iter().enumerate() {
            let name = format!("@__{table}_object_{}_{index}_{priority}", function.unquoted());
            edits.append(format!("{name} = addrspace(4) constant ptr {}", function.text()));
        }
    }
}

/// Refuses the lists in sections that [`run`] has not taken, since nothing would call their functions.
pub(crate) fn refuse_others(module: &Module<'_>, edits: &mut Edits) {
    const SECTIONS: [&str; 5] = [".init_array", ".fini_array", ".preinit_array", ".ctors", ".dtors"];
    for variable in module.all(Sort::Variable) {
        if let Some(section) = after(&variable.head, "section").map(Token::unquoted)
            && SECTIONS.iter().any(|start| section.starts_with(start))
        {
            let why = format!("the section `{section}` is not supported here: nothing would call its functions");
            edits.refuse(module, variable, None, why);
        }
    }
}

/// Removes `llvm.global_ctors` or `llvm.global_dtors`, and returns the priority and the name of each function in it.
pub(crate) fn take_list<'a>(module: &Module<'_>, list: &'a Global<'a>, edits: &mut Edits) -> Vec<(u32, &'a Token<'a>)> {
    edits.replace(&list.head, "");
    let entries = list.content().and_then(|(_, value)| split_commas(inside(value, 0)).into_iter().map(entry).collect());
    entries.unwrap_or_else(|| {
        edits.give_up(module, list, None, "list of constructors or destructors");
        Vec::new()
    })
}

/// Reads `{ i32, ptr, ptr } { i32 PRIORITY, ptr @FUNCTION, ptr KEY }`.
fn entry(element: Tokens<'_>) -> Option<(u32, &Token<'_>)> {
    let [priority, function, ..] = split_commas(inside(split_type(element)?.1, 0))[..] else { return None };
    Some((priority.last()?.text().parse().ok()?, function.last().filter(|name| name.kind == Kind::Global)?))
}

/// Reads `.init_array` or `.init_array.PRIORITY`.
fn priority_in(section: &Token<'_>, table: &str) -> Option<u32> {
    match section.unquoted().strip_prefix('.')?.strip_prefix(table)? {
        "" => Some(DEFAULT_PRIORITY),
        suffix => suffix.strip_prefix('.')?.parse().ok(),
    }
}

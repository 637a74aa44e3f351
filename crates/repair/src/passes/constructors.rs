//! Lists constructors and destructors as the variables that [`ptxkit_link::Constructor`] reads. The back end would too,
//! but under flags that differ between versions, and not for pointers that a program puts in `.init_array` itself.

use crate::edits::Edits;
use crate::lexer::{Kind, Token};
use crate::module::{Module, Sort};
use crate::syntax::{Tokens, after, inside, split_commas, split_type};

const DEFAULT_PRIORITY: u32 = 65535;

pub(super) fn run(module: &Module<'_>, edits: &mut Edits) {
    for (list, table) in [("@llvm.global_ctors", "init_array"), ("@llvm.global_dtors", "fini_array")] {
        let mut entries = Vec::new();
        for variable in module.all(Sort::Variable) {
            let Some((_, value)) = variable.content() else { continue };
            if variable.name.is(list) {
                entries.extend(split_commas(inside(value, 0)).into_iter().filter_map(entry));
                edits.replace(&variable.head, "");
            } else if let Some(priority) = after(&variable.head, "section").and_then(|name| priority_in(name, table)) {
                entries.extend(value.iter().filter(|token| token.kind == Kind::Global).map(|name| (priority, name)));
            }
        }
        for (index, (priority, function)) in entries.into_iter().enumerate() {
            let name = format!("@__{table}_object_{}_{index}_{priority}", function.unquoted());
            edits.append(format!("{name} = addrspace(4) constant ptr {}", function.text()));
        }
    }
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

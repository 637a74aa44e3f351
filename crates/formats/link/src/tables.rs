//! A whole program's tables of constructors and destructors, with the bounds that ELF linkers define.

use std::collections::BTreeMap;

use ptxkit_ptx::ast::{Initializer, Item, Linkage, Module};

use crate::kept::Kept;
use crate::object::Origin;
use crate::resolve::{Program, SymbolId};
use crate::{Constructor, Error, Input, Mark};

const TABLES: [(&str, bool); 2] = [("__init_array", false), ("__fini_array", true)];

/// Adds an object that defines the tables, as if it stood after the `inputs` that were named.
pub(crate) fn define(program: &mut Program, inputs: usize) -> Result<(), Error> {
    let Some(text) = object(program) else { return Ok(()) };
    program.tables = Some(program.objects.len());
    program.add(&Input { name: "the linker", bytes: text.as_bytes() }, Origin { input: inputs, member: Some(0) })
}

/// The text of an object that defines the tables, still empty.
fn object(program: &Program) -> Option<String> {
    let Module { version, version_span, target, address_size, .. } = &program.objects.first()?.module;
    let (version, version_span, target, address_size) = (*version, *version_span, target.clone(), *address_size);
    let mut text = Module { version, version_span, target, address_size, items: Vec::new() }.to_string();
    for (table, is_destructor) in TABLES {
        let [start, end] = [format!("{table}_start"), format!("{table}_end")];
        if program.exported(&start).is_some_and(|id| program.symbol(id).linkage != Linkage::Weak) {
            continue;
        }
        let length = entries(program, is_destructor).len();
        text += &format!(".visible .global .u{address_size} {start}[{}];\n", length.max(1));
        text +=
            &format!(".visible .global .u64 {end} = generic({start})+{};\n", length * usize::from(address_size / 8));
        text += &format!(".extern .global .b8 {};\n", Mark::Alias(&end));
    }
    Some(text)
}

/// Fills those tables of `object` that are used, now that the functions have their final names.
pub(crate) fn fill(program: &Program, object: usize, kept: &mut BTreeMap<SymbolId, Kept>) {
    for (table, is_destructor) in TABLES {
        let (mut functions, mut all_uses) = (Vec::new(), Vec::new());
        for id in entries(program, is_destructor) {
            if let Some(Kept { item: Item::Variable(entry), uses, .. }) = kept.get(&id) {
                functions.extend(entry.initializer.clone());
                all_uses.extend(uses);
            }
        }
        if let Some(index) = program.objects[object].find(&format!("{table}_start"))
            && let Some(Kept { item: Item::Variable(table), uses, .. }) = kept.get_mut(&SymbolId { object, index })
            && !functions.is_empty()
        {
            (table.initializer, *uses) = (Some(Initializer::List(functions)), all_uses);
        }
    }
}

/// The variables that list constructors or destructors, by priority and then in link order. An archive's members
/// count where the archive stands.
fn entries(program: &Program, is_destructor: bool) -> Vec<SymbolId> {
    let entry = |id: SymbolId| {
        let Item::Variable(variable) = program.item(id) else { return None };
        let constructor = Constructor::of(variable).filter(|found| found.is_destructor == is_destructor)?;
        (program.winner(id) == Some(id)).then_some((constructor.priority, program.objects[id.object].origin, id))
    };
    let mut entries: Vec<_> = program.symbols().filter_map(entry).collect();
    entries.sort_unstable();
    entries.into_iter().map(|(.., id)| id).collect()
}

//! The one `.version`, `.target` and `.address_size` that suit every object.

use std::collections::BTreeSet;

use ptxkit_ptx::ast::{Item, Module, Target};
use ptxkit_target::{Arch, IsaVersion, Variant};

use crate::Error;
use crate::body::Body;
use crate::kept::Kept;
use crate::object::Object;

/// A module whose only items are the pragmas that apply to all of it.
pub(crate) fn merge(objects: &[Object]) -> Result<Module, Error> {
    let first = objects.first().ok_or(Error::NoObjects)?;
    if let Some(other) = objects.iter().find(|other| other.module.address_size != first.module.address_size) {
        return Err(clash([first, other], |module| format!("{}-bit addresses", module.address_size)));
    }
    let arch = arch(first, objects)?;
    let versions = objects.iter().map(|object| object.module.version).chain(arch.first_isa());
    let mut options: Vec<_> = objects.iter().flat_map(|object| object.module.target.options.clone()).collect();
    options.sort();
    options.dedup();

    let having = |option: &str, wanted: bool| {
        objects.iter().find(|object| object.module.target.options.iter().any(|name| name == option) == wanted)
    };
    let texture_modes = having("texmode_unified", true).zip(having("texmode_independent", true));
    if let Some(pair) = texture_modes.or(having("map_f64_to_f32", true).zip(having("map_f64_to_f32", false))) {
        return Err(clash(pair.into(), |module| format!("the target options [{}]", module.target.options.join(", "))));
    }
    Ok(Module {
        version: versions.fold(first.module.version, Ord::max),
        version_span: Default::default(),
        target: Target { arch, options, span: Default::default() },
        address_size: first.module.address_size,
        items: pragmas(objects),
    })
}

fn pragmas(objects: &[Object]) -> Vec<Item> {
    let items = objects.iter().flat_map(|object| &object.module.items);
    let distinct: BTreeSet<_> =
        items.filter_map(|item| if let Item::Pragma(p) = item { Some(p) } else { None }).collect();
    distinct.into_iter().cloned().map(Item::Pragma).collect()
}

/// The newest architecture, tied to its boards as closely as any object is.
fn arch(first: &Object, objects: &[Object]) -> Result<Arch, Error> {
    let of = |object: &Object| object.module.target.arch;
    let newest = objects.iter().max_by_key(|object| of(object)).unwrap_or(first);
    if let Some(tied) = objects.iter().find(|object| !of(object).runs_on(of(newest))) {
        return Err(clash([tied, newest], |module| format!("code for {}", module.target.arch)));
    }
    let needs_family = objects.iter().any(|object| of(object).variant() == Variant::Family);
    match of(newest) {
        arch if needs_family && arch.variant() == Variant::Portable => Ok(format!("{arch}f").parse().unwrap_or(arch)),
        arch => Ok(arch),
    }
}

/// PTX ISA, "shfl" and "vote": the forms without `.sync` are gone from ISA 6.4 on sm_70 and later. They are the
/// only code that a newer header makes invalid.
pub(crate) fn check_still_valid(kept: &Kept, object: &Object, merged: &Module) -> Result<(), Error> {
    let needs_sync = |module: &Module| module.version >= IsaVersion::new(6, 4) && module.target.arch.major() >= 7;
    if let Item::Function(function) = &kept.item
        && needs_sync(merged)
        && !needs_sync(&object.module)
        && let Some(Body { text, unsynchronized: Some(instruction), .. }) = &kept.body
    {
        return Err(Error::Incompatible(format!(
            "`{}` in {} uses `{}`, but other inputs need PTX {} for {}, which has only the `.sync` form",
            ptxkit_ptx::demangle(&function.name),
            object.file,
            &text[instruction.clone()],
            merged.version,
            merged.target.arch,
        )));
    }
    Ok(())
}

fn clash(objects: [&Object; 2], describe: impl Fn(&Module) -> String) -> Error {
    let [first, second] = objects.map(|object| format!("{} has {}", object.file, describe(&object.module)));
    Error::Incompatible(format!("{first} and {second}; one module cannot hold both"))
}

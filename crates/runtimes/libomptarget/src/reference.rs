//! Mends the items for references that are members of a class.
//!
//! Such an item should have the member's address as its base, since the reference is attached there. clang gives the
//! object's address, so the object's first bytes would be overwritten on the device.

use anyhow::{Result, ensure};

use crate::abi::MapType;
use crate::item::Item;

/// The item as it should have been: once for each of the mapped members that refers to its storage.
pub fn with_true_base<'a>(item: &Item<'a>, items: &[Item<'a>]) -> Result<Vec<Item<'a>>> {
    let parent = item.kind.parent().and_then(|parent| items.get(parent));
    let is_suspect =
        |parent: &&Item| item.is(MapType::POINTEE) && !item.is(MapType::RETURNED) && parent.base == item.base;
    let Some(parent) = parent.filter(is_suspect) else { return Ok(vec![*item]) };
    let source = item.label.item();
    let name = source.name.as_str();
    // What a pointer leads to is written with a subscript, a star or an arrow. So is a member of an object that a
    // pointer leads to, but there the arrow is the first.
    let member = name.split_once("->").filter(|(object, _)| !object.contains('.')).map_or(name, |(_, member)| member);
    let is_through_pointer =
        member.ends_with(']') || member.starts_with('*') || name.starts_with('*') || member.contains("->");
    let members = parent.host()?;
    if is_through_pointer && members.contains(&item.base) {
        return Ok(vec![*item]);
    }
    let found = Vec::from_iter(item.attached_within(parent)?.filter(|candidate| candidate.origin() == item.start));
    let is_certain = source.has_name() || !members.contains(&item.base) || found.iter().any(|it| it.base == item.base);
    ensure!(
        found.is_empty() || is_certain,
        "clang does not say whether a mapped member is a reference or a pointer; build without -g0"
    );
    Ok(if found.is_empty() { vec![*item] } else { found })
}

//! From the items of a construct to the pieces of storage that they map.

use anyhow::Result;

use crate::abi::MapType;
use crate::item::Item;
use crate::reference;

/// What the items of a construct come to, once mappers have run.
pub struct Storage<'a> {
    /// Each pointee comes after its pointer.
    pub pieces: Vec<Item<'a>>,
    /// The items that only attach a pointer.
    pub attachments: Vec<Item<'a>>,
}

pub fn of<'a>(items: &[Item<'a>]) -> Result<Storage<'a>> {
    let mapped = items.iter().filter(|item| item.is_mapped()).map(|item| reference::with_true_base(item, items));
    let mapped = mapped.collect::<Result<Vec<_>>>()?;
    let components = mapped.iter().flatten().flat_map(Item::components);
    let (attachments, mut pieces): (Vec<_>, Vec<_>) =
        components.flat_map(|item| item.pointer().into_iter().chain([item])).partition(|item| item.is(MapType::ATTACH));
    // An item that spans the members of a structure may have no name of its own.
    for index in (1..pieces.len()).rev() {
        if pieces[index].is(MapType::MEMBER_OF) {
            pieces[index - 1].label = pieces[index - 1].label.or(pieces[index].label);
        }
    }
    Ok(Storage { pieces, attachments })
}

//! From the items of a construct to the pieces of storage that they map.

use anyhow::Result;

use crate::abi::MapType;
use crate::item::Item;
use crate::reference;

/// All the storage that `items` map: mappers are run, and each pointee comes after its pointer.
pub fn of<'a>(items: &[Item<'a>]) -> Result<Vec<Item<'a>>> {
    let mapped = items.iter().filter(|item| item.is_mapped()).map(|item| reference::with_true_base(item, items));
    let mapped = mapped.collect::<Result<Vec<_>>>()?;
    let components = mapped.iter().flatten().flat_map(Item::components);
    let mut storage: Vec<_> = components.flat_map(|item| item.pointer().into_iter().chain([item])).collect();
    // An item that spans the members of a structure may have no name of its own.
    for index in (1..storage.len()).rev() {
        if storage[index].is(MapType::MEMBER_OF) {
            storage[index - 1].label = storage[index - 1].label.or(storage[index].label);
        }
    }
    Ok(storage)
}

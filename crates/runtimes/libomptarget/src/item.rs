//! The list items of a construct, and what mappers make of them.

use std::ffi::c_char;
use std::fmt::Write;
use std::ops::Range;

use anyhow::{Context, Result};
use ptxkit_cuda_abi::Address;

use crate::abi::{Clauses, MapType, Mapper};
use crate::source::{Label, Place};
use crate::table::Count;

pub const POINTER_BYTES: u64 = size_of::<Address>() as u64;

/// One list item of a clause. The host memory that it names is valid, by the contracts of its two constructors.
#[derive(Clone, Copy)]
pub struct Item<'a> {
    pub base: Address,
    pub start: Address,
    pub size: i64,
    pub kind: MapType,
    pub label: Label<'a>,
    mapper: Option<(Mapper, *const c_char)>,
}

impl<'a> Item<'a> {
    /// # Safety
    /// The arrays have `count` elements, as clang fills them. They and the memory that they name are valid for `'a`.
    pub unsafe fn list(count: usize, clauses: Clauses) -> Vec<Self> {
        let Clauses { bases, starts, sizes, types, names, mappers } = clauses;
        // SAFETY: the contract above.
        let item = |index| unsafe {
            let name = if names.is_null() { std::ptr::null() } else { *names.add(index) };
            let mapper = if mappers.is_null() { None } else { *mappers.add(index) };
            let item =
                Self::component(*bases.add(index), *starts.add(index), *sizes.add(index), *types.add(index), name);
            Self { mapper: mapper.map(|mapper| (mapper, name)), ..item }
        };
        (0..count).map(item).collect()
    }

    /// # Safety
    /// As for [`Self::list`].
    pub unsafe fn component(base: Address, start: Address, size: i64, kind: MapType, name: *const c_char) -> Self {
        // SAFETY: the contract above.
        Self { base, start, size, kind, label: unsafe { Label::new(name) }, mapper: None }
    }

    pub fn is(&self, kind: MapType) -> bool {
        self.kind.intersects(kind)
    }

    /// Whether the item has to do with the table at all. One that only attaches a pointer does.
    pub fn is_mapped(&self) -> bool {
        !self.is(MapType::LITERAL | MapType::PRIVATE)
    }

    pub fn count(&self) -> Count {
        if self.is(MapType::HOLD) { Count::Hold } else { Count::Dynamic }
    }

    pub fn host(&self) -> Result<Range<Address>> {
        let end = u64::try_from(self.size).ok().and_then(|size| self.start.checked_add(size));
        Ok(self.start..end.with_context(|| format!("{} has a length of {} bytes", self.label.item(), self.size))?)
    }

    /// The host address that the program indexes from.
    pub fn origin(&self) -> Address {
        if !self.is(MapType::POINTEE | MapType::ATTACH) {
            return self.base;
        }
        // SAFETY: the base is the address of one of the program's pointers, perhaps in a packed structure.
        unsafe { std::ptr::with_exposed_provenance::<Address>(self.base as usize).read_unaligned() }
    }

    /// Copies of this item, each with another pointer-sized place in `parent`'s storage as its base.
    pub fn attached_within(self, parent: &Self) -> Result<impl Iterator<Item = Self> + use<'a>> {
        let Range { start, end } = parent.host()?;
        let places = start.next_multiple_of(POINTER_BYTES)..end.saturating_sub(POINTER_BYTES - 1);
        Ok(places.step_by(POINTER_BYTES as usize).map(move |base| Self { base, ..self }))
    }

    /// The part of this item that lies at `host`.
    pub fn part(&self, host: Range<Address>) -> Self {
        let (start, size) = (host.start, host.end.wrapping_sub(host.start) as i64);
        Self { start, size, kind: self.kind - MapType::NON_CONTIGUOUS, ..*self }
    }

    /// The pointer through which this item is reached. It needs a place on the device to be attached in.
    pub fn pointer(&self) -> Option<Self> {
        // By the end of the region, the base of a returned item has been replaced.
        (self.is(MapType::POINTEE) && !self.is(MapType::RETURNED)).then(|| {
            let kind = self.kind & MapType::HOLD | MapType::IMPLICIT;
            Self { start: self.base, size: POINTER_BYTES as i64, kind, ..*self }
        })
    }

    /// The items that this one's mapper makes of it, or else the item itself.
    pub fn components(&self) -> Vec<Self> {
        let Some((mapper, name)) = self.mapper.filter(|_| !self.is(MapType::ATTACH)) else { return vec![*self] };
        let mut components: Vec<Self> = Vec::new();
        // SAFETY: clang made the mapper for this item, and it only gives the list back to this library.
        unsafe { mapper((&raw mut components).cast(), self.base, self.start, self.size, self.kind, name) };
        // A mapper passes on only the direction of the clause that invoked it.
        for component in components.iter_mut().filter(|component| !component.is(MapType::ATTACH)) {
            component.kind |= self.kind & (MapType::ALWAYS | MapType::DELETE | MapType::HOLD);
            if !component.is(MapType::POINTEE) {
                component.kind |= self.kind & MapType::PRESENT;
            }
            component.label = component.label.or(self.label);
        }
        components
    }
}

/// The lines of `LIBOMPTARGET_INFO=1`.
pub fn listing(action: &str, place: &Place, items: &[Item]) -> String {
    let mut text = format!("{action} at {place} with {} arguments:\n", items.len());
    for item in items {
        let kind = match (item.is(MapType::TO), item.is(MapType::FROM)) {
            _ if item.is(MapType::ATTACH) => "attach",
            (true, true) => "tofrom",
            (true, false) => "to",
            (false, true) => "from",
            _ if item.is(MapType::PRIVATE) => "private",
            _ if item.is(MapType::LITERAL) => "firstprivate",
            _ if item.size != 0 => "alloc",
            _ => "use_address",
        };
        let remark = if item.is(MapType::IMPLICIT) { "(implicit)" } else { "" };
        let _ = writeln!(text, "{kind}({})[{}] {remark}", item.label.item().name, item.size);
    }
    text
}

//! The allocations and variables that exist, and those that did.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;
use std::sync::Arc;

use ptxkit_memory::Kind;

use crate::history::History;
use crate::host_call::HostCall;
use crate::place::Place;
use crate::wording::counted;
use crate::work::{Footprints, WorkOrder};
use crate::written::Written;

/// Beyond this many, the oldest freed allocation is forgotten.
const MOST_FREED: usize = 1 << 18;
/// An address further than this from an allocation has nothing to do with it.
const NEARBY: u64 = 64 << 20;
/// Registered memory has the host's other data close by.
const NEARBY_ON_HOST: u64 = 4096;
/// Pageable memory is followed in pieces of at most this size, so that a huge mapping needs no huge tables.
const PAGEABLE_PIECE: u64 = 64 << 20;

#[derive(Default)]
pub struct Objects {
    slots: Vec<Option<Object>>,
    vacant: Vec<usize>,
    /// Both go by where the driver's allocation starts.
    live: BTreeMap<u64, usize>,
    freed: Arc<BTreeMap<u64, Allocation>>,
    freed_in_order: VecDeque<u64>,
    /// The pieces of pageable memory that kernels have touched. Their ends are not those of the program's objects.
    pageable: BTreeMap<u64, usize>,
    /// Those that went with their context.
    pub abandoned: Vec<Allocation>,
}

pub struct Object {
    pub allocation: Allocation,
    pub written: Written,
    pub history: Option<Box<History>>,
    pub footprints: Footprints,
    pub can_race: bool,
    /// Whether other processes may use it.
    pub is_exported: bool,
    /// The address at which `written`, `history` and `footprints` start.
    pub origin: u64,
}

/// What a report says of an object. Addresses are generic.
#[derive(Clone)]
pub struct Allocation {
    pub start: u64,
    pub end: u64,
    pub sort: Sort,
    pub name: Option<String>,
    pub made_at: Option<Call>,
    pub freed_at: Option<Call>,
    pub is_freed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sort {
    Global(Kind),
    Shared,
    DynamicShared,
    Local,
}

#[derive(Clone)]
pub enum Call {
    Host(HostCall),
    /// The host has queued it in a stream.
    Stream(HostCall),
    Device(Place),
    /// The C library wanted it for itself.
    Library,
}

impl Objects {
    pub fn add(&mut self, object: Object) {
        let Allocation { start, end, .. } = object.allocation;
        // The program has registered that memory, or it has gone and the driver has its addresses.
        while let Some((&piece, &slot)) = self.pageable.range(..end).next_back()
            && self.allocation_in(slot).is_some_and(|it| start < it.end)
        {
            self.pageable.remove(&piece);
            self.slots[slot] = None;
            self.vacant.push(slot);
        }
        let slot = self.put_in_slot(object);
        self.live.insert(start, slot);
    }

    /// Adds the piece of `mapped` around an address that no object has, and gives its slot.
    pub fn add_pageable(&mut self, address: u64, mapped: Range<u64>) -> usize {
        let aligned = address / PAGEABLE_PIECE * PAGEABLE_PIECE;
        let (mut start, mut end) = (mapped.start.max(aligned), mapped.end.min(aligned + PAGEABLE_PIECE));
        for others in [&self.live, &self.pageable] {
            let before = others.range(..address).next_back().and_then(|(_, &slot)| self.allocation_in(slot));
            start = before.map_or(start, |it| start.max(it.end));
            end = others.range(address + 1..).next().map_or(end, |(&next, _)| end.min(next));
        }
        let slot = self.put_in_slot(Object::new(Allocation::new(start, end - start, Sort::Global(Kind::Pageable))));
        self.pageable.insert(start, slot);
        slot
    }

    /// The piece of pageable memory that has this address.
    pub fn pageable_at(&self, address: u64) -> Option<&Allocation> {
        self.allocation_in(self.pageable_before(address)?).filter(|it| it.holds(address))
    }

    /// `start` is the driver's.
    pub fn free(&mut self, start: u64, freed_at: Option<Call>) -> Option<&Allocation> {
        let slot = self.live.remove(&start)?;
        let allocation = self.slots[slot].take()?.allocation;
        // A stream has noted already where its free was queued.
        let allocation = Allocation { freed_at: allocation.freed_at.or(freed_at), is_freed: true, ..allocation };
        self.vacant.push(slot);
        // The host goes on using its own memory.
        if allocation.sort == Sort::Global(Kind::Registered) {
            return None;
        }
        let freed = Arc::make_mut(&mut self.freed);
        if self.freed_in_order.len() == MOST_FREED {
            self.freed_in_order.pop_front().and_then(|oldest| freed.remove(&oldest));
        }
        self.freed_in_order.push_back(start);
        Some(freed.entry(start).or_insert(allocation))
    }

    /// The slot of the live object that has this address. `hint` is tried first.
    #[inline]
    pub fn slot_of(&self, address: u64, hint: usize) -> Option<usize> {
        let has_it = |slot: &usize| matches!(self.slots.get(*slot), Some(Some(it)) if it.allocation.holds(address));
        let search =
            || self.slot_before(address).filter(has_it).or_else(|| self.pageable_before(address).filter(has_it));
        Some(hint).filter(has_it).or_else(search)
    }

    #[inline]
    pub fn in_slot(&mut self, slot: usize) -> &mut Object {
        self.slots[slot].as_mut().expect("a slot is used only while its object lives")
    }

    #[inline]
    pub fn try_slot(&mut self, slot: usize) -> Option<&mut Object> {
        self.slots.get_mut(slot)?.as_mut()
    }

    pub fn at(&mut self, address: u64) -> Option<&mut Object> {
        self.slot_of(address, 0).map(|slot| self.in_slot(slot))
    }

    /// `start` is the driver's.
    pub fn started_at(&self, start: u64) -> Option<&Allocation> {
        self.allocation_in(*self.live.get(&start)?)
    }

    /// The live allocation that a pointer to `address` points into, or just past.
    pub fn pointed_into(&self, address: u64) -> Option<&Allocation> {
        self.allocation_in(self.slot_before(address)?).filter(|allocation| address <= allocation.end)
    }

    /// The allocation, live or freed, that an access at `address` was probably meant for.
    pub fn nearest(&self, address: u64) -> Option<&Allocation> {
        let live = [self.live.range(..=address).next_back(), self.live.range(address..).next()];
        let freed = [self.freed.range(..=address).next_back(), self.freed.range(address..).next()];
        let live = live.into_iter().flatten().filter_map(|(_, &slot)| self.allocation_in(slot));
        let all = live.chain(freed.into_iter().flatten().map(|(_, allocation)| allocation));
        let reach = |it: &Allocation| if it.sort == Sort::Global(Kind::Registered) { NEARBY_ON_HOST } else { NEARBY };
        all.filter(|it| it.distance_to(address) < reach(it)).min_by_key(|it| it.distance_to(address))
    }

    /// Whether mappings lie side by side from one address to the other, so that a pointer may go from one to the other.
    pub fn are_mapped_together(&self, one: u64, other: u64) -> bool {
        let next = |&address: &u64| {
            let mapping = self.allocation_in(self.slot_before(address)?)?;
            (mapping.sort == Sort::Global(Kind::Mapped) && mapping.holds(address)).then_some(mapping.end)
        };
        std::iter::successors(Some(one.min(other)), next).skip(1).any(|end| end >= one.max(other))
    }

    pub fn live_allocations(&self) -> impl Iterator<Item = &Allocation> {
        self.live.values().filter_map(|&slot| self.allocation_in(slot))
    }

    /// By slot.
    pub fn slots(&self) -> &[Option<Object>] {
        &self.slots
    }

    /// A copy for one core of a team, with no history. Nothing else may be done to this one until [`Self::join`].
    pub fn fork(&mut self) -> Self {
        let fork = |it: &mut Object| {
            let (allocation, written, footprints) = (it.allocation.clone(), it.written.fork(), Footprints::default());
            Object { allocation, written, history: None, footprints, ..*it }
        };
        let slots = self.slots.iter_mut().map(|slot| slot.as_mut().map(fork)).collect();
        Self { slots, live: self.live.clone(), freed: Arc::clone(&self.freed), ..Self::default() }
    }

    /// Takes in what all its forks have learnt.
    pub fn join(&mut self, mut forks: Vec<Self>, order: &WorkOrder) {
        for (slot, object) in self.slots.iter_mut().enumerate().filter_map(|(slot, it)| Some((slot, it.as_mut()?))) {
            let (bytes, mut written) = (object.offset_of(object.allocation.end), Vec::new());
            for own in forks.iter_mut().filter_map(|fork| fork.slots[slot].take()) {
                object.footprints.join(own.footprints, order, bytes);
                written.push(own.written);
            }
            object.written.join(written);
        }
    }

    fn slot_before(&self, address: u64) -> Option<usize> {
        self.live.range(..=address).next_back().map(|(_, &slot)| slot)
    }

    fn pageable_before(&self, address: u64) -> Option<usize> {
        self.pageable.range(..=address).next_back().map(|(_, &slot)| slot)
    }

    fn put_in_slot(&mut self, object: Object) -> usize {
        let slot = self.vacant.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() - 1
        });
        self.slots[slot] = Some(object);
        slot
    }

    fn allocation_in(&self, slot: usize) -> Option<&Allocation> {
        self.slots[slot].as_ref().map(|object| &object.allocation)
    }
}

impl Object {
    /// All its bytes count as written.
    pub fn new(allocation: Allocation) -> Self {
        // OpenMP's runtime keeps its state without synchronising, wherever all threads would write the same.
        let is_runtimes = allocation.name.as_ref().is_some_and(|name| name.starts_with("_ZN4ompx"));
        let can_race = !is_runtimes && allocation.sort != Sort::Global(Kind::Constant);
        let (written, history, footprints, is_exported) = Default::default();
        Self { origin: allocation.start / 64 * 64, can_race, is_exported, allocation, written, history, footprints }
    }

    /// Whether the host or another process may use it unseen, and so pass signals on through it.
    #[inline]
    pub fn has_unseen_users(&self) -> bool {
        self.is_exported || self.allocation.is_visible_to_host()
    }

    pub fn forget_writes(&mut self) {
        self.written = Written::none(self.offset_of(self.allocation.start)..self.offset_of(self.allocation.end));
    }

    #[inline]
    pub fn offset_of(&self, address: u64) -> usize {
        (address - self.origin) as usize
    }
}

impl Allocation {
    pub fn new(start: u64, size: u64, sort: Sort) -> Self {
        Self { start, end: start + size, sort, name: None, made_at: None, freed_at: None, is_freed: false }
    }

    #[inline]
    pub fn holds(&self, address: u64) -> bool {
        (self.start..self.end).contains(&address)
    }

    pub fn is_visible_to_host(&self) -> bool {
        matches!(self.sort, Sort::Global(kind) if kind.is_visible_to_host())
    }

    /// As in "`tile`, 256 bytes of shared memory".
    pub fn describe(&self) -> String {
        let memory = match self.sort {
            Sort::Global(Kind::Mapped) => "mapped device memory",
            Sort::Global(Kind::Device) => "device memory",
            Sort::Global(Kind::Managed) => "managed memory",
            Sort::Global(Kind::Pinned) => "pinned host memory",
            Sort::Global(Kind::Registered) => "registered host memory",
            Sort::Global(Kind::Pageable) => "the host's memory",
            Sort::Global(Kind::Heap) => "the device's heap",
            Sort::Global(Kind::Variable) => "global memory",
            Sort::Global(Kind::Constant) => "constant memory",
            Sort::Shared => "shared memory",
            Sort::DynamicShared => "dynamic shared memory",
            Sort::Local => "local memory",
        };
        let mut text = self.name.as_ref().map_or_else(String::new, |name| format!("`{}`, ", readable(name)));
        text += &format!("{} of {memory}", counted(self.end - self.start, "byte"));
        if let Some(place) = self.made_at.as_ref().and_then(Call::place) {
            text += &format!(", allocated at {place}");
        }
        match self.freed_at.as_ref().and_then(Call::place) {
            Some(place) => format!("{text}, freed at {place}"),
            None if self.is_freed => format!("{text}, now freed"),
            None => text,
        }
    }

    /// Says where an address lies in relation to this.
    pub fn locate(&self, address: u64) -> String {
        if self.sort == Sort::Global(Kind::Pageable) {
            return format!("it is at {address:#x} in the host's memory");
        }
        let offset = address.wrapping_sub(self.start) as i64;
        let relation = if self.holds(address) { "in" } else { "from the start of" };
        format!("it is at offset {offset} {relation} {}", self.describe())
    }

    pub fn distance_to(&self, address: u64) -> u64 {
        self.start.saturating_sub(address).max(address.saturating_add(1).saturating_sub(self.end))
    }
}

impl Call {
    pub fn place(&self) -> Option<Place> {
        match self {
            Self::Host(call) | Self::Stream(call) => call.place(),
            Self::Device(place) => Some(place.clone()),
            Self::Library => None,
        }
    }
}

/// A variable's name as it was declared, without its function.
fn readable(symbol: &str) -> String {
    let name = ptxkit_ptx::demangle(ptxkit_ptx::quirks::name_in_object(symbol));
    name.rsplit(")::").next().and_then(|name| name.rsplit("_$_").next()).unwrap_or(&name).to_owned()
}

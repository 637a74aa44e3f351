//! What map and motion clauses do: references are counted, storage comes and goes, data moves, pointers are attached.
//!
//! As OpenMP 5.1 has it, a construct changes an entry's count once, however many of its items lie in that entry.

use std::ops::Range;

use anyhow::{Context, Result, bail};
use ptxkit_cuda_abi::{Address, Direction};
use rustc_hash::FxHashSet;

use crate::abi::MapType;
use crate::item::{Item, POINTER_BYTES};
use crate::release::Allocation;
use crate::report::{Hex, debug, info};
use crate::session::Session;
use crate::settings::settings;
use crate::storage::Storage;
use crate::table::{Count, Entry, Origin, Table};
use crate::{section, transfer, unified};

/// Every allocation of the driver's is aligned to this.
const DEVICE_ALIGNMENT: u64 = 256;

pub fn enter(session: &Session, table: &mut Table, storage: &Storage) -> Result<()> {
    let Storage { pieces, attachments } = storage;
    let mut counted = FxHashSet::default();
    let mut created = FxHashSet::default();
    // Pointers come last, since what they point to may be among the rest.
    let (pointers, sized): (Vec<_>, Vec<_>) = pieces.iter().enumerate().partition(|(_, item)| item.size == 0);
    for (index, item) in sized.into_iter().chain(pointers) {
        let host = item.host()?;
        if table.is_unified && table.find(host.clone()).is_none() && !unified::wants_copy(table, item, attachments) {
            debug!("{} stays in the host's memory", item.label.item());
            continue;
        }
        let entry = match find(table, item, "map type")? {
            Some(entry) => {
                if !item.is(MapType::IMPLICIT) {
                    require_within(entry, item, &host)?;
                }
                let is_first = counted.insert((entry.host.start, item.count()));
                if is_first {
                    entry.retain(item.count());
                }
                let action = if is_first { "incremented" } else { "update suppressed" };
                let remark = if item.is(MapType::IMPLICIT) { " (implicit)" } else { "" };
                info!(
                    MappingExists,
                    session.number(),
                    "Mapping exists{remark} with {}, Name={}",
                    counts(entry, item, action),
                    name(item)
                );
                entry
            }
            None if host.is_empty() => {
                if !item.is(MapType::IMPLICIT | MapType::MEMBER_OF) && !item.kind.is_empty() {
                    let name = name(item);
                    info!(NoCounterpart, session.number(), "variable {name} does not have a valid device counterpart");
                }
                continue;
            }
            None => {
                let spans_members = pieces[index + 1..].iter().take(2).any(|next| next.is(MapType::MEMBER_OF));
                counted.insert((host.start, item.count()));
                created.insert(host.start);
                table.insert(create(session, item, spans_members)?)
            }
        };
        if item.is(MapType::TO) && (item.is(MapType::ALWAYS) || created.contains(&entry.host.start)) {
            transfer::copy(session, entry, item, entry.part_of(&host), Direction::HostToDevice)?;
        }
    }
    for item in pieces.iter().filter(|item| item.is(MapType::POINTEE)) {
        let value = translate(table, item)?.unwrap_or(item.origin());
        attach(session, table, item.base, value)?;
    }
    // OpenMP attaches a pointer only if the construct has made storage for it or for what it points to.
    for item in attachments {
        let Some(pointer) = table.find_byte(item.base).map(|entry| entry.host.start) else { continue };
        let Some(pointee) = table.find(item.start..item.start) else { continue };
        let is_new = created.contains(&pointer) || created.contains(&pointee.host.start);
        if is_new || item.is(MapType::ALWAYS) || settings().attaches_always {
            let value = pointee.translate(item.origin());
            attach(session, table, item.base, value)?;
        }
    }
    Ok(())
}

/// Returns the allocations to release. That may wait for running kernels, so it is best done without the table's lock.
pub fn exit(session: &Session, table: &mut Table, storage: &Storage) -> Result<Vec<Allocation>> {
    let mut counted = FxHashSet::default();
    let mut found = Vec::new();
    for item in storage.pieces.iter().rev() {
        let Some(entry) = find(table, item, "map type")? else { continue };
        if item.is(MapType::FROM | MapType::PRESENT) && !item.is(MapType::IMPLICIT) {
            require_within(entry, item, &item.host()?)?;
        }
        let is_first = counted.insert((entry.host.start, item.count()));
        if item.is(MapType::DELETE) {
            entry.release_all(item.count());
        } else if is_first {
            entry.release(item.count());
        }
        let action = match (item.is(MapType::DELETE), entry.is_unused()) {
            (true, true) => "reset, delayed deletion",
            (false, _) if !is_first => "update suppressed",
            (false, true) => "decremented, delayed deletion",
            (_, false) => "decremented",
        };
        info!(MappingExists, session.number(), "Mapping exists with {}", counts(entry, item, action));
        found.push((item, entry.host.start));
    }

    for &(item, start) in found.iter().filter(|(item, _)| item.is(MapType::FROM)) {
        if let Some(entry) = table.find_byte(start).filter(|entry| entry.is_unused() || item.is(MapType::ALWAYS)) {
            transfer::copy(session, entry, item, entry.part_of(&item.host()?), Direction::DeviceToHost)?;
        }
    }

    let mut allocations = Vec::new();
    for (_, start) in found {
        let Some(entry) = table.find_byte(start).filter(|entry| entry.is_unused()) else { continue };
        let (host, device, size, name) = (Hex(start), Hex(entry.device), entry.size(), &entry.source.name);
        info!(
            MappingChanged,
            session.number(),
            "Removing map entry with HstPtrBegin={host}, TgtPtrBegin={device}, Size={size}, Name={name}"
        );
        if let Some(Entry { origin: Origin::Clause { allocation }, .. }) = table.remove(start) {
            allocations.push(allocation);
        }
    }
    if table.is_unified {
        // A pointer that outlasts its pointee's copy leads to the host's storage again.
        for item in storage.pieces.iter().filter(|item| item.is(MapType::POINTEE)).chain(&storage.attachments) {
            let is_attached = table.find_byte(item.base).is_some_and(|entry| entry.attached.contains_key(&item.base));
            if is_attached && table.find_byte(item.start).is_none() {
                attach(session, table, item.base, item.origin())?;
            }
        }
    }
    Ok(allocations)
}

pub fn update(session: &Session, table: &mut Table, items: &[Item]) -> Result<()> {
    for whole in items.iter().filter(|item| item.is(MapType::TO | MapType::FROM)) {
        if table.is_unified && !table.has_mappings() && table.find_byte(whole.base).is_none() {
            continue;
        }
        // A mapper takes adjacent elements, so it runs once for each run of them.
        for run in section::runs(whole, items, table)? {
            for item in whole.part(run).components().iter().filter(|item| item.is(MapType::TO | MapType::FROM)) {
                update_one(session, table, item)?;
            }
        }
    }
    Ok(())
}

fn update_one(session: &Session, table: &mut Table, item: &Item) -> Result<()> {
    let Some(entry) = find(table, item, "motion")? else {
        debug!("Not updating {}, which is not mapped", item.label.item());
        return Ok(());
    };
    let host = item.host()?;
    require_within(entry, item, &host)?;
    info!(MappingExists, session.number(), "Mapping exists with {}", counts(entry, item, "update suppressed"));
    let direction = if item.is(MapType::TO) { Direction::HostToDevice } else { Direction::DeviceToHost };
    transfer::copy(session, entry, item, host, direction)
}

/// The device's counterpart of the item's [origin](Item::origin).
pub fn translate(table: &mut Table, item: &Item) -> Result<Option<Address>> {
    Ok(table.find(item.host()?).map(|entry| entry.translate(item.origin())))
}

/// Sets the device's copy of the host's `pointer`, if it has one. Neither copy overwrites the other from now on.
pub fn attach(session: &Session, table: &mut Table, pointer: Address, value: Address) -> Result<()> {
    let host = pointer..pointer + POINTER_BYTES;
    let Some(entry) = table.find(host.clone()).filter(|entry| entry.covers(&host)) else { return Ok(()) };
    if entry.attached.insert(pointer, value) != Some(value) {
        debug!("Attaching the pointer at {} to {}", Hex(pointer), Hex(value));
        transfer::announce(session, entry, &host, Direction::HostToDevice);
        session.write(entry.translate(pointer), &value)?;
    }
    Ok(())
}

fn find<'a>(table: &'a mut Table, item: &Item, modifier: &str) -> Result<Option<&'a mut Entry>> {
    let must_exist = item.is(MapType::PRESENT) && !table.is_unified;
    let entry = table.find(item.host()?);
    if entry.is_none() && must_exist {
        bail!(
            "{} is not present: device mapping required by 'present' {modifier} modifier does not exist for host \
             address {} ({} bytes)",
            item.label.item(),
            Hex(item.start),
            item.size
        );
    }
    Ok(entry)
}

fn require_within(entry: &Entry, item: &Item, host: &Range<Address>) -> Result<()> {
    if entry.covers(host) {
        return Ok(());
    }
    bail!(
        "{} is only partly present, as {}: explicit extension not allowed: host address specified is {} ({} bytes), \
         but device allocation maps to host at {} ({} bytes)",
        item.label.item(),
        entry.source,
        Hex(host.start),
        item.size,
        Hex(entry.host.start),
        entry.size()
    )
}

fn create(session: &Session, item: &Item, spans_members: bool) -> Result<Entry> {
    let (host, base, source) = (item.host()?, item.origin(), item.label.item());
    if base == 0 || host.start == 0 {
        bail!("cannot map {source}: its pointer is null");
    }
    // Part of a structure must be aligned as it would be within the whole, which is at most as its base is.
    let alignment = if spans_members { 1 << (base | DEVICE_ALIGNMENT).trailing_zeros() } else { 1 };
    let padding = host.start % alignment;
    let allocation = session.allocate((padding + item.size as u64) as usize);
    let allocation = allocation.with_context(|| format!("cannot map {source} ({} bytes)", item.size))?;
    let mut entry = Entry::new(host, allocation.address + padding, Origin::Clause { allocation }, source);
    entry.base = base;
    entry.retain(item.count());
    info!(
        MappingChanged,
        session.number(),
        "Creating new map entry with HstPtrBase={}, HstPtrBegin={}, TgtAllocBegin={}, TgtPtrBegin={}, Size={}, \
         DynRefCount={}, HoldRefCount={}, Name={}",
        Hex(base),
        Hex(item.start),
        Hex(allocation.address),
        Hex(entry.device),
        item.size,
        entry.count(Count::Dynamic),
        entry.count(Count::Hold),
        entry.source.name
    );
    Ok(entry)
}

fn counts(entry: &Entry, item: &Item, action: &str) -> String {
    let [dynamic, hold] = [Count::Dynamic, Count::Hold].map(|count| {
        if count == item.count() { format!("{} ({action})", entry.count(count)) } else { entry.count(count) }
    });
    let (host, device, size) = (Hex(item.start), Hex(entry.translate(item.start)), item.size);
    format!("HstPtrBegin={host}, TgtPtrBegin={device}, Size={size}, DynRefCount={dynamic}, HoldRefCount={hold}")
}

fn name(item: &Item) -> String {
    item.label.item().name
}

//! Copies between mapped storage and its counterpart, around the attached pointers.

use std::ops::Range;

use anyhow::{Context, Result};
use ptxkit_cuda_abi::{Address, Direction};

use crate::item::{Item, POINTER_BYTES};
use crate::report::{Hex, info};
use crate::session::Session;
use crate::table::Entry;

/// `host` is part of both the entry and the item.
pub fn copy(session: &Session, entry: &Entry, item: &Item, host: Range<Address>, direction: Direction) -> Result<()> {
    if host.is_empty() {
        return Ok(());
    }
    announce(session, entry, &host, direction);
    let (device, size) = (entry.translate(host.start), (host.end - host.start) as usize);
    let is_upload = direction == Direction::HostToDevice;
    let copy_whole = |host| {
        let (to, from) = if is_upload { (device, host) } else { (host, device) };
        // SAFETY: the host's side is the item's storage, or a buffer of the same size.
        unsafe { session.copy(to, from, size, direction) }.with_context(|| format!("cannot copy {}", item.label.item()))
    };
    let mut attached = entry.attached.range(host.start.saturating_sub(POINTER_BYTES - 1)..host.end).peekable();
    if attached.peek().is_none() {
        return copy_whole(host.start);
    }

    // One transfer through a buffer costs far less than one for each gap between the pointers.
    let mut staged = vec![0u8; size];
    if !is_upload {
        copy_whole(staged.as_mut_ptr().expose_provenance() as Address)?;
    }
    let original = std::ptr::with_exposed_provenance_mut::<u8>(host.start as usize);
    let offset_of = |address: Address| (address.clamp(host.start, host.end) - host.start) as usize;
    let mut done = 0;
    for (&pointer, value) in attached.chain([(&host.end, &0)]) {
        let (start, end) = (offset_of(pointer).max(done), offset_of(pointer + POINTER_BYTES));
        let gap = &mut staged[done..start];
        // SAFETY: the gap is within the item's storage.
        unsafe {
            let original = original.add(done);
            if is_upload {
                original.copy_to(gap.as_mut_ptr(), gap.len())
            } else {
                original.copy_from(gap.as_ptr(), gap.len())
            }
        }
        let skipped = (host.start + start as u64 - pointer) as usize;
        staged[start..end].copy_from_slice(&value.to_ne_bytes()[skipped..][..end - start]);
        done = end;
    }
    if is_upload { copy_whole(staged.as_ptr().expose_provenance() as Address) } else { Ok(()) }
}

pub fn announce(session: &Session, entry: &Entry, host: &Range<Address>, direction: Direction) {
    announce_named(session, &entry.source.name, host, entry.translate(host.start), direction);
}

pub fn announce_named(session: &Session, name: &str, host: &Range<Address>, device: Address, direction: Direction) {
    let (size, host, device) = (host.end - host.start, Hex(host.start), Hex(device));
    let route = || match direction {
        Direction::HostToDevice => format!("host to device, HstPtr={host}, TgtPtr={device}"),
        _ => format!("device to host, TgtPtr={device}, HstPtr={host}"),
    };
    info!(Transfer, session.number(), "Copying data from {}, Size={size}, Name={name}", route());
}

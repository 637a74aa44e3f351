//! `requires unified_shared_memory`: the device uses the host's storage, and only `close` makes a copy.

use anyhow::{Result, ensure};
use ptxkit_cuda_abi::{Address, device_attribute};

use crate::abi::MapType;
use crate::item::Item;
use crate::session::Session;
use crate::table::{Origin, Table};

/// Whether the device can reach pageable memory.
pub fn has_access(session: &Session) -> Result<bool> {
    let handle = session.driver.device(session.number())?;
    Ok(session.driver.device_attribute(handle, device_attribute::PAGEABLE_MEMORY_ACCESS)? != 0)
}

pub fn require_access(session: &Session) -> Result<()> {
    ensure!(
        has_access(session)?,
        "`requires unified_shared_memory` needs a device that can reach pageable memory, as with HMM or ATS, and {} \
         cannot; map the data, or use llvm_omp_target_alloc_shared",
        session.driver.device_name(session.driver.device(session.number())?)?
    );
    Ok(())
}

/// Whether an item without a mapping is to get storage on the device.
///
/// `close` is a hint. It is passed over where the region would reach the item through a pointer in the host's memory,
/// which cannot be attached to the copy.
pub fn wants_copy(table: &mut Table, item: &Item, attachments: &[Item]) -> bool {
    if !item.is(MapType::CLOSE) {
        return false;
    }
    if item.is(MapType::POINTEE) {
        // A variable's reference stands for the variable, and not for what that points to.
        let is_whole = item.origin() == item.start;
        return table.find_byte(item.base).is_some_and(|it| is_whole || !matches!(it.origin, Origin::Declared(_)));
    }
    // A member is where its structure is.
    if item.is(MapType::MEMBER_OF) {
        return false;
    }
    let Some(pointer) = attachments.iter().find(|attachment| attachment.start == item.start) else { return true };
    // A region gets its own copy of a pointer that is a variable, unless that is declared for the target.
    let name = item.label.item().name;
    let is_variable = name.split_once('[').is_some_and(|(variable, rest)| {
        !rest.contains('[') && variable.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
    });
    item.is(MapType::KERNEL_PARAMETER)
        || table.find_byte(pointer.base).is_some()
        || is_variable && !table.has_pointer_to(pointer.base)
}

/// Whether these bytes are ordinary memory of the host, which the device can reach and its driver does not know.
pub fn is_pageable(session: &Session, start: Address, size: u64) -> Result<bool> {
    if !has_access(session)? || session.driver.pointer_info(start)?.is_some() {
        return Ok(false);
    }
    // SAFETY: it has no preconditions.
    let offset = start % unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as u64;
    let (page, size) =
        (std::ptr::without_provenance_mut((start - offset) as usize), size.max(1).saturating_add(offset));
    // SAFETY: this asks for no write-back and touches no memory. It fails only where nothing is mapped.
    Ok(size <= isize::MAX as u64 && unsafe { libc::msync(page, size as usize, libc::MS_ASYNC) } == 0)
}

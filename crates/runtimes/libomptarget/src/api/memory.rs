//! The routines that allocate device memory, and those that ask about the table or add to it.

use std::ffi::{c_int, c_void};

use anyhow::{Context, Result, bail, ensure};
use ptxkit_cuapi::Driver;
use ptxkit_cuda_abi::{Address, Error, attach_flag, host_memory_flag};

use super::{FAILED, open, routine};
use crate::report::Hex;
use crate::session::Session;
use crate::source::Source;
use crate::table::{Entry, Origin};
use crate::{image, unified};

const REACHED_BY_ALL_DEVICES: u32 = host_memory_flag::PORTABLE | host_memory_flag::MAPPED;

type Allocate = fn(&Session, usize) -> ptxkit_cuda_abi::Result<Address>;
type Free = unsafe fn(&Driver, Address) -> ptxkit_cuda_abi::Result<()>;

/// Under unified shared memory, the host may touch what `omp_target_alloc` gives.
fn allocate_for_program(session: &Session, size: usize) -> ptxkit_cuda_abi::Result<Address> {
    if image::need_unified_memory() { allocate_shared(session, size) } else { session.allocate_anew(size) }
}

fn allocate_shared(session: &Session, size: usize) -> ptxkit_cuda_abi::Result<Address> {
    session.driver.allocate_managed(size, attach_flag::GLOBAL)
}

fn allocate(size: usize, device: c_int, on_device: Allocate) -> Result<Address> {
    match open(device)? {
        _ if size == 0 => Ok(0),
        // SAFETY: it has no preconditions.
        None => Ok(unsafe { libc::malloc(size) }.expose_provenance() as Address),
        Some(session) => match on_device(&session, size) {
            // Programs try sizes until one fits.
            Err(Error::OUT_OF_MEMORY) => Ok(0),
            allocated => Ok(allocated?),
        },
    }
}

/// # Safety
/// `pointer` is null, or came from the matching routine for this device and is not used again.
unsafe fn free(pointer: *mut c_void, device: c_int, on_device: Free) -> Result<()> {
    // SAFETY: the contract above.
    unsafe {
        match open(device)? {
            _ if pointer.is_null() => {}
            None => libc::free(pointer),
            Some(session) => on_device(session.driver, pointer.addr() as Address)
                .with_context(|| format!("cannot free {pointer:p}"))?,
        }
    }
    Ok(())
}

macro_rules! allocators {
    ($($allocate:ident, $free:ident => $allocate_on_device:expr, $free_on_device:expr;)*) => {$(
        #[unsafe(no_mangle)]
        pub extern "C" fn $allocate(size: usize, device: c_int) -> Address {
            routine(stringify!($allocate), 0, || allocate(size, device, $allocate_on_device))
        }

        /// # Safety
        /// As for [`free`].
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $free(pointer: *mut c_void, device: c_int) {
            // SAFETY: the contract above.
            routine(stringify!($free), (), || unsafe { free(pointer, device, $free_on_device) });
        }

        versioned!($allocate, $free);
    )*};
}

allocators! {
    omp_target_alloc, omp_target_free => allocate_for_program, Driver::free;
    llvm_omp_target_alloc_device, llvm_omp_target_free_device => Session::allocate_anew, Driver::free;
    llvm_omp_target_alloc_host, llvm_omp_target_free_host =>
        |session, size| session.driver.allocate_pinned(size, REACHED_BY_ALL_DEVICES), Driver::free_pinned;
    llvm_omp_target_alloc_shared, llvm_omp_target_free_shared => allocate_shared, Driver::free;
}

/// Pins host memory, and returns its address for the device.
///
/// # Safety
/// The bytes stay valid until they are unlocked.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn llvm_omp_target_lock_mem(host: Address, size: usize, device: c_int) -> Address {
    routine("llvm_omp_target_lock_mem", 0, || {
        let Some(session) = open(device)? else { return Ok(host) };
        // SAFETY: the contract above.
        unsafe { session.driver.register(host, size, REACHED_BY_ALL_DEVICES) }?;
        Ok(session.driver.mapped_address(host, 0)?)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn llvm_omp_target_unlock_mem(host: Address, device: c_int) {
    routine("llvm_omp_target_unlock_mem", (), || {
        open(device)?.map_or(Ok(()), |session| Ok(session.driver.unregister(host)?))
    });
}

/// The host version of a region has no dynamic shared memory, but must link.
#[unsafe(no_mangle)]
pub extern "C" fn llvm_omp_target_dynamic_shared_alloc() -> Address {
    0
}

fn mapped_address(host: Address, device: c_int) -> Result<Address> {
    let Some(session) = open(device)? else { return Ok(host) };
    let table = &mut session.lock()?.table;
    let otherwise = if table.is_unified { host } else { 0 };
    Ok(table.find_byte(host).map_or(otherwise, |entry| entry.translate(host)))
}

#[unsafe(no_mangle)]
pub extern "C" fn omp_get_mapped_ptr(host: Address, device: c_int) -> Address {
    routine("omp_get_mapped_ptr", 0, || mapped_address(host, device))
}

#[unsafe(no_mangle)]
pub extern "C" fn omp_target_is_present(host: Address, device: c_int) -> c_int {
    routine("omp_target_is_present", false, || Ok(mapped_address(host, device)? != 0)).into()
}

#[unsafe(no_mangle)]
pub extern "C" fn omp_target_is_accessible(start: Address, size: u64, device: c_int) -> c_int {
    let is_accessible = routine("omp_target_is_accessible", false, || {
        let Some(session) = open(device)? else { return Ok(true) };
        let reaches = |address| -> Result<bool> {
            let info = session.driver.pointer_info(address)?.filter(|info| info.on_device == address);
            Ok(info.is_some_and(|info| info.on_host != 0 || info.device_ordinal == device))
        };
        Ok(unified::is_pageable(&session, start, size)?
            || reaches(start)? && reaches(start.saturating_add(size.saturating_sub(1)))?)
    });
    is_accessible.into()
}

#[unsafe(no_mangle)]
pub extern "C" fn omp_target_associate_ptr(
    start: Address,
    buffer: Address,
    size: u64,
    offset: u64,
    device: c_int,
) -> c_int {
    routine("omp_target_associate_ptr", FAILED, || {
        let session = open(device)?.context("the host has no mappings")?;
        let (host, on_device) = (start..start.saturating_add(size), buffer.wrapping_add(offset));
        ensure!(start != 0 && buffer != 0 && !host.is_empty(), "a pointer is null, or the size is 0");
        let table = &mut session.lock()?.table;
        match table.find(host.clone()) {
            None => drop(table.insert(Entry::new(host, on_device, Origin::Associated, Source::unknown()))),
            Some(entry) if entry.host.start == start && entry.device == on_device && entry.covers(&host) => {}
            Some(entry) => bail!("{} ({} bytes) is mapped already", Hex(entry.host.start), entry.size()),
        }
        Ok(0)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn omp_target_disassociate_ptr(host: Address, device: c_int) -> c_int {
    routine("omp_target_disassociate_ptr", FAILED, || {
        let session = open(device)?.context("the host has no mappings")?;
        let table = &mut session.lock()?.table;
        let entry =
            table.find_byte(host).filter(|entry| entry.host.start == host && entry.origin == Origin::Associated);
        let entry = entry.with_context(|| format!("{} was not given to omp_target_associate_ptr", Hex(host)))?;
        ensure!(!entry.is_held(), "{} is held by ompx_hold", Hex(host));
        table.remove(host);
        Ok(0)
    })
}

versioned!(
    llvm_omp_target_lock_mem,
    llvm_omp_target_unlock_mem,
    llvm_omp_target_dynamic_shared_alloc,
    omp_get_mapped_ptr,
    omp_target_is_present,
    omp_target_is_accessible,
    omp_target_associate_ptr,
    omp_target_disassociate_ptr,
);

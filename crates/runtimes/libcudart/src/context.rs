//! The runtime's implicit context.
//!
//! A thread's device is that of its current driver context, so a program may mix the two APIs. A thread that has
//! none gets the primary context of device 0.

use std::collections::BTreeMap;

use parking_lot::RwLock;
use ptxkit_cuapi::Driver;
use ptxkit_cuda_abi::{Context, Device, Error, Result};

use crate::managed;

static PRIMARIES: RwLock<Primaries> = RwLock::new(Primaries { retained: BTreeMap::new(), reset: BTreeMap::new() });

struct Primaries {
    retained: BTreeMap<Device, Context>,
    /// Contexts that were reset and not started again. Threads still have them current.
    reset: BTreeMap<Context, Device>,
}

/// Tells a context from an earlier one that had the same handle.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ContextKey {
    pub context: Context,
    id: Option<u64>,
}

/// Sees to it that a live context is current on this thread.
pub fn ensure_current(driver: &Driver) -> Result<Context> {
    match driver.current_context()? {
        Some(current) => device_if_reset(current).map_or(Ok(current), |device| activate(driver, device)),
        None => activate(driver, driver.device(0)?),
    }
}

pub fn key_of(driver: &Driver, context: Context) -> Result<ContextKey> {
    match driver.context_id(context) {
        Ok(id) => Ok(ContextKey { context, id: Some(id) }),
        Err(Error::CALL_REQUIRES_NEWER_DRIVER) => Ok(ContextKey { context, id: None }),
        Err(error) => Err(error),
    }
}

/// Makes the device's primary context current on this thread, and starts it if need be.
pub fn activate(driver: &Driver, device: Device) -> Result<Context> {
    primary(driver, device).and_then(|context| driver.set_current_context(context).map(|()| context))
}

/// The device's primary context, which is started if need be.
pub fn primary(driver: &Driver, device: Device) -> Result<Context> {
    let mut primaries = PRIMARIES.write();
    let context = match primaries.retained.get(&device) {
        Some(&context) => context,
        None => driver.retain_primary_context(device)?,
    };
    primaries.retained.insert(device, context);
    primaries.reset.remove(&context);
    Ok(context)
}

/// The thread's device. Asking starts no context.
pub fn current_device(driver: &Driver) -> Result<Device> {
    let Some(current) = driver.current_context()? else { return driver.device(0) };
    device_if_reset(current).map_or_else(|| driver.context_device(), Ok)
}

/// Destroys the primary context of the thread's device, and returns its handle if the runtime was using it.
///
/// # Safety
/// Nothing that was made in the context is used again.
pub unsafe fn reset(driver: &Driver) -> Result<Option<Context>> {
    let device = current_device(driver)?;
    if driver.current_context()?.is_some() {
        // This lets kernels finish printing. An error here is the very thing that a reset is meant to clear.
        let _ = driver.synchronize();
    }
    let mut primaries = PRIMARIES.write();
    // SAFETY: the contract above.
    unsafe { driver.reset_primary_context(device) }?;
    managed::doubt_mapping();
    let Some(context) = primaries.retained.remove(&device) else { return Ok(None) };
    primaries.reset.insert(context, device);
    // SAFETY: the context is empty now.
    unsafe { driver.release_primary_context(device) }.map(|()| Some(context))
}

fn device_if_reset(context: Context) -> Option<Device> {
    PRIMARIES.read().reset.get(&context).copied()
}

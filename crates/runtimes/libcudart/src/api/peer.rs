//! Access between devices.

use std::ffi::{c_int, c_uint};

use ptxkit_cuapi::Driver;
use ptxkit_cuda_abi::{Context, Error, Result, Status};

use crate::call::in_context;
use crate::context;

pub unsafe fn cudaDeviceEnablePeerAccess(peer: c_int, flags: c_uint) -> Status {
    // SAFETY: the arguments are a live context and a number.
    in_context(|driver| unsafe { driver.symbols().cuCtxEnablePeerAccess(context_of(driver, peer)?, flags) })
}

pub unsafe fn cudaDeviceDisablePeerAccess(peer: c_int) -> Status {
    // SAFETY: the argument is a live context.
    in_context(|driver| unsafe { driver.symbols().cuCtxDisablePeerAccess(context_of(driver, peer)?) })
}

/// The primary context of a peer. A device is not its own peer.
fn context_of(driver: &Driver, peer: c_int) -> Result<Context> {
    let peer = driver.device(peer)?;
    if peer == driver.context_device()? { Err(Error::INVALID_DEVICE) } else { context::primary(driver, peer) }
}

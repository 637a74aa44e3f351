//! Access between devices.

use std::ffi::{c_int, c_uint};

use ptxkit_cuapi::Driver;
use ptxkit_cuda_abi::{Context, Error, Result, Status};

use crate::call::{in_context, with_driver};
use crate::context;
use crate::forward::{Opaque, call_driver};

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaDeviceCanAccessPeer(can_access: Opaque, device: c_int, peer: c_int) -> Status {
    with_driver(|driver| {
        let (device, peer) = (driver.device(device)?, driver.device(peer)?);
        // SAFETY: the two have one contract.
        unsafe { call_driver!(driver, cuDeviceCanAccessPeer(can_access, device, peer)) }
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaDeviceGetP2PAttribute(value: Opaque, attribute: c_uint, device: c_int, peer: c_int) -> Status {
    with_driver(|driver| {
        let (device, peer) = (driver.device(device)?, driver.device(peer)?);
        // SAFETY: the two have one contract.
        unsafe { call_driver!(driver, cuDeviceGetP2PAttribute(value, attribute, device, peer)) }
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaDeviceEnablePeerAccess(peer: c_int, flags: c_uint) -> Status {
    // SAFETY: the arguments are a live context and a number.
    in_context(|driver| unsafe { call_driver!(driver, cuCtxEnablePeerAccess(context_of(driver, peer)?, flags)) })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaDeviceDisablePeerAccess(peer: c_int) -> Status {
    // SAFETY: the argument is a live context.
    in_context(|driver| unsafe { call_driver!(driver, cuCtxDisablePeerAccess(context_of(driver, peer)?)) })
}

/// A device is not its own peer.
fn context_of(driver: &Driver, peer: c_int) -> Result<Context> {
    let peer = driver.device(peer)?;
    if peer == driver.context_device()? { Err(Error::INVALID_DEVICE) } else { context::primary(driver, peer) }
}

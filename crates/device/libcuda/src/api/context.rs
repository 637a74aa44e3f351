//! Contexts.

use std::ffi::{c_int, c_uint};

use ptxkit_cuda_abi::boundary::{Out, say};
use ptxkit_cuda_abi::c_types::CUexecAffinityParam;
use ptxkit_cuda_abi::{Error, Status, require};
use ptxkit_driver::{Context, Handle, PRIORITIES};

use crate::call::with_driver;

/// `CUsharedconfig`. No board since Kepler can change the width of its banks.
const FOUR_BYTE_BANKS: c_uint = 1;
pub(super) const EIGHT_BYTE_BANKS: c_uint = 2;

/// `CUctxCreateParams`.
#[repr(C)]
pub struct CreationParameters {
    affinities: *const CUexecAffinityParam,
    affinity_count: c_int,
    graphics: usize,
}

pub fn cuDevicePrimaryCtxRetain(context: Out<Handle<Context>>, device: c_int) -> Status {
    with_driver(|driver| context.fill(|| driver.retain_primary(device)))
}

pub fn cuDevicePrimaryCtxRelease_v2(device: c_int) -> Status {
    with_driver(|driver| driver.release_primary(device))
}

pub fn cuDevicePrimaryCtxReset_v2(device: c_int) -> Status {
    with_driver(|driver| driver.reset_primary(device))
}

pub fn cuDevicePrimaryCtxSetFlags_v2(device: c_int, flags: c_uint) -> Status {
    with_driver(|driver| driver.set_primary_flags(device, flags))
}

pub fn cuDevicePrimaryCtxGetState(device: c_int, flags: Out<c_uint>, is_active: Out<c_int>) -> Status {
    with_driver(|driver| {
        flags.fill_both(&is_active, || driver.primary_state(device).map(|(flags, is_active)| (flags, is_active.into())))
    })
}

pub fn cuCtxCreate_v2(context: Out<Handle<Context>>, flags: c_uint, device: c_int) -> Status {
    with_driver(|driver| context.fill(|| driver.create_context(flags, device)))
}

pub fn cuCtxCreate_v3(
    context: Out<Handle<Context>>,
    affinities: *const CUexecAffinityParam,
    affinity_count: c_int,
    flags: c_uint,
    device: c_int,
) -> Status {
    cuCtxCreate_v4(context, Some(&CreationParameters { affinities, affinity_count, graphics: 0 }), flags, device)
}

pub fn cuCtxCreate_v4(
    context: Out<Handle<Context>>,
    parameters: Option<&CreationParameters>,
    flags: c_uint,
    device: c_int,
) -> Status {
    with_driver(|driver| match parameters {
        Some(it) if !it.affinities.is_null() && it.affinity_count != 0 => Err(Error::UNSUPPORTED_EXEC_AFFINITY),
        Some(it) if it.graphics != 0 => {
            say("the CPU device cannot share a context with a graphics API");
            Err(Error::NOT_SUPPORTED)
        }
        _ => context.fill(|| driver.create_context(flags, device)),
    })
}

/// Says that a context cannot be limited to some of the multiprocessors, which is the only kind of affinity.
pub fn cuDeviceGetExecAffinitySupport(is_supported: Out<c_int>, kind: c_uint, device: c_int) -> Status {
    with_driver(|driver| is_supported.fill(|| driver.check_device(device).and(require(kind == 0)).map(|()| 0)))
}

pub fn cuCtxDestroy_v2(context: Handle<Context>) -> Status {
    with_driver(|driver| driver.destroy_context(context))
}

pub fn cuCtxPushCurrent_v2(context: Handle<Context>) -> Status {
    with_driver(|driver| driver.push_current(context))
}

pub fn cuCtxPopCurrent_v2(context: Out<Handle<Context>>) -> Status {
    with_driver(|driver| driver.pop_current().map(|popped| context.fill_if_wanted(popped)))
}

pub fn cuCtxSetCurrent(context: Handle<Context>) -> Status {
    with_driver(|driver| driver.set_current(context))
}

pub fn cuCtxGetCurrent(context: Out<Handle<Context>>) -> Status {
    with_driver(|driver| context.fill(|| Ok(driver.current_handle())))
}

pub fn cuCtxGetId(context: Handle<Context>, id: Out<u64>) -> Status {
    with_driver(|driver| id.fill(|| Ok(driver.context(context)?.id())))
}

/// Gives the release that brought the `_v2` calls, with which alone a context can be made here.
pub fn cuCtxGetApiVersion(context: Handle<Context>, version: Out<c_uint>) -> Status {
    with_driver(|driver| version.fill(|| driver.context(context).map(|_| 3020)))
}

pub fn cuCtxGetDevice(device: Out<c_int>) -> Status {
    cuCtxGetDevice_v2(device, Handle::NULL)
}

pub fn cuCtxGetDevice_v2(device: Out<c_int>, context: Handle<Context>) -> Status {
    with_driver(|driver| device.fill(|| driver.device_of(context)))
}

pub fn cuCtxSetFlags(flags: c_uint) -> Status {
    with_driver(|driver| driver.set_context_flags(flags))
}

pub fn cuCtxGetFlags(flags: Out<c_uint>) -> Status {
    with_driver(|driver| flags.fill(|| Ok(driver.context(Handle::NULL)?.flags())))
}

pub fn cuCtxGetLimit(value: Out<usize>, limit: c_uint) -> Status {
    with_driver(|driver| value.fill(|| driver.current()?.limit(limit)))
}

pub fn cuCtxSetLimit(limit: c_uint, value: usize) -> Status {
    with_driver(|driver| driver.current()?.set_limit(limit, value))
}

pub fn cuCtxGetCacheConfig(preference: Out<c_uint>) -> Status {
    with_driver(|driver| preference.fill(|| Ok(driver.current()?.cache_preference())))
}

pub fn cuCtxSetCacheConfig(preference: c_uint) -> Status {
    with_driver(|driver| driver.current()?.set_cache_preference(preference))
}

pub fn cuCtxGetStreamPriorityRange(least: Out<c_int>, greatest: Out<c_int>) -> Status {
    with_driver(|driver| driver.current().map(|_| least.fill_both_if_wanted(&greatest, PRIORITIES)))
}

pub fn cuCtxGetSharedMemConfig(banks: Out<c_uint>) -> Status {
    with_driver(|driver| banks.fill(|| driver.current().map(|_| FOUR_BYTE_BANKS)))
}

pub fn cuCtxSetSharedMemConfig(banks: c_uint) -> Status {
    with_driver(|driver| driver.current().and(require(banks <= EIGHT_BYTE_BANKS)))
}

/// Only checks the context, since the device keeps no persisting lines in a cache.
pub fn cuCtxResetPersistingL2Cache() -> Status {
    with_driver(|driver| driver.current().map(drop))
}

pub fn cuCtxSynchronize() -> Status {
    cuCtxSynchronize_v2(Handle::NULL)
}

pub fn cuCtxSynchronize_v2(context: Handle<Context>) -> Status {
    with_driver(|driver| driver.synchronize(context))
}

/// Only checks the context: as on a GPU with no profiler attached, there is nothing to start or to stop.
pub fn cuProfilerStart() -> Status {
    with_driver(|driver| driver.current().map(drop))
}

pub fn cuProfilerStop() -> Status {
    cuProfilerStart()
}

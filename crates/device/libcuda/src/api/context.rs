//! Contexts.

use std::ffi::{c_int, c_uint};

use ptxkit_cuda_abi::boundary::{Out, say};
use ptxkit_cuda_abi::{Error, Status, require};
use ptxkit_driver::{Context, Handle};

use crate::call::with_driver;

/// `CUsharedconfig`. No board since Kepler can change the width of its banks.
const FOUR_BYTE_BANKS: c_uint = 1;
pub(super) const EIGHT_BYTE_BANKS: c_uint = 2;

/// `CUctxCreateParams`.
#[repr(C)]
struct CreationParameters {
    affinities: usize,
    affinity_count: c_int,
    graphics: usize,
}

#[unsafe(no_mangle)]
extern "C" fn cuDevicePrimaryCtxRetain(context: Out<Handle<Context>>, device: c_int) -> Status {
    with_driver(|driver| context.fill(|| driver.retain_primary(device)))
}

#[unsafe(no_mangle)]
pub(super) extern "C" fn cuDevicePrimaryCtxRelease_v2(device: c_int) -> Status {
    with_driver(|driver| driver.release_primary(device))
}

#[unsafe(no_mangle)]
pub(super) extern "C" fn cuDevicePrimaryCtxReset_v2(device: c_int) -> Status {
    with_driver(|driver| driver.reset_primary(device))
}

#[unsafe(no_mangle)]
pub(super) extern "C" fn cuDevicePrimaryCtxSetFlags_v2(device: c_int, flags: c_uint) -> Status {
    with_driver(|driver| driver.set_primary_flags(device, flags))
}

#[unsafe(no_mangle)]
extern "C" fn cuDevicePrimaryCtxGetState(device: c_int, flags: Out<c_uint>, is_active: Out<c_int>) -> Status {
    with_driver(|driver| {
        flags.fill_both(&is_active, || driver.primary_state(device).map(|(flags, is_active)| (flags, is_active.into())))
    })
}

#[unsafe(no_mangle)]
extern "C" fn cuCtxCreate_v2(context: Out<Handle<Context>>, flags: c_uint, device: c_int) -> Status {
    with_driver(|driver| context.fill(|| driver.create_context(flags, device)))
}

#[unsafe(no_mangle)]
extern "C" fn cuCtxCreate_v3(
    context: Out<Handle<Context>>,
    affinities: usize,
    affinity_count: c_int,
    flags: c_uint,
    device: c_int,
) -> Status {
    cuCtxCreate_v4(context, Some(&CreationParameters { affinities, affinity_count, graphics: 0 }), flags, device)
}

#[unsafe(no_mangle)]
extern "C" fn cuCtxCreate_v4(
    context: Out<Handle<Context>>,
    parameters: Option<&CreationParameters>,
    flags: c_uint,
    device: c_int,
) -> Status {
    with_driver(|driver| match parameters {
        Some(it) if it.affinities != 0 && it.affinity_count != 0 => Err(Error::UNSUPPORTED_EXEC_AFFINITY),
        Some(it) if it.graphics != 0 => {
            say("the CPU device cannot share a context with a graphics API");
            Err(Error::NOT_SUPPORTED)
        }
        _ => context.fill(|| driver.create_context(flags, device)),
    })
}

#[unsafe(no_mangle)]
pub(super) extern "C" fn cuCtxDestroy_v2(context: Handle<Context>) -> Status {
    with_driver(|driver| driver.destroy_context(context))
}

#[unsafe(no_mangle)]
pub(super) extern "C" fn cuCtxPushCurrent_v2(context: Handle<Context>) -> Status {
    with_driver(|driver| driver.push_current(context))
}

#[unsafe(no_mangle)]
pub(super) extern "C" fn cuCtxPopCurrent_v2(context: Out<Handle<Context>>) -> Status {
    with_driver(|driver| driver.pop_current().map(|popped| context.fill_if_wanted(popped)))
}

#[unsafe(no_mangle)]
extern "C" fn cuCtxSetCurrent(context: Handle<Context>) -> Status {
    with_driver(|driver| driver.set_current(context))
}

#[unsafe(no_mangle)]
extern "C" fn cuCtxGetCurrent(context: Out<Handle<Context>>) -> Status {
    with_driver(|driver| context.fill(|| Ok(driver.current_handle())))
}

#[unsafe(no_mangle)]
extern "C" fn cuCtxGetId(context: Handle<Context>, id: Out<u64>) -> Status {
    with_driver(|driver| id.fill(|| Ok(driver.context(context)?.id())))
}

/// The release that brought the `_v2` calls, with which alone a context can be made here.
#[unsafe(no_mangle)]
extern "C" fn cuCtxGetApiVersion(context: Handle<Context>, version: Out<c_uint>) -> Status {
    with_driver(|driver| version.fill(|| driver.context(context).map(|_| 3020)))
}

#[unsafe(no_mangle)]
extern "C" fn cuCtxGetDevice(device: Out<c_int>) -> Status {
    cuCtxGetDevice_v2(device, Handle::NULL)
}

#[unsafe(no_mangle)]
extern "C" fn cuCtxGetDevice_v2(device: Out<c_int>, context: Handle<Context>) -> Status {
    with_driver(|driver| device.fill(|| Ok(driver.context(context)?.device())))
}

#[unsafe(no_mangle)]
extern "C" fn cuCtxSetFlags(flags: c_uint) -> Status {
    with_driver(|driver| driver.set_context_flags(flags))
}

#[unsafe(no_mangle)]
extern "C" fn cuCtxGetFlags(flags: Out<c_uint>) -> Status {
    with_driver(|driver| flags.fill(|| Ok(driver.context(Handle::NULL)?.flags())))
}

#[unsafe(no_mangle)]
extern "C" fn cuCtxGetLimit(value: Out<usize>, limit: c_uint) -> Status {
    with_driver(|driver| value.fill(|| driver.current()?.limit(limit)))
}

#[unsafe(no_mangle)]
extern "C" fn cuCtxSetLimit(limit: c_uint, value: usize) -> Status {
    with_driver(|driver| driver.current()?.set_limit(limit, value))
}

#[unsafe(no_mangle)]
extern "C" fn cuCtxGetCacheConfig(preference: Out<c_uint>) -> Status {
    with_driver(|driver| preference.fill(|| Ok(driver.current()?.cache_preference())))
}

#[unsafe(no_mangle)]
extern "C" fn cuCtxSetCacheConfig(preference: c_uint) -> Status {
    with_driver(|driver| driver.current()?.set_cache_preference(preference))
}

/// Two zeros are how a device says that it has no priorities.
#[unsafe(no_mangle)]
extern "C" fn cuCtxGetStreamPriorityRange(least: Out<c_int>, greatest: Out<c_int>) -> Status {
    with_driver(|driver| driver.current().map(|_| least.fill_both_if_wanted(&greatest, (0, 0))))
}

#[unsafe(no_mangle)]
extern "C" fn cuCtxGetSharedMemConfig(banks: Out<c_uint>) -> Status {
    with_driver(|driver| banks.fill(|| driver.current().map(|_| FOUR_BYTE_BANKS)))
}

#[unsafe(no_mangle)]
extern "C" fn cuCtxSetSharedMemConfig(banks: c_uint) -> Status {
    with_driver(|driver| driver.current().and(require(banks <= EIGHT_BYTE_BANKS)))
}

/// The device keeps no lines in its cache, so none is left afterwards.
#[unsafe(no_mangle)]
extern "C" fn cuCtxResetPersistingL2Cache() -> Status {
    with_driver(|driver| driver.current().map(drop))
}

#[unsafe(no_mangle)]
extern "C" fn cuCtxSynchronize() -> Status {
    cuCtxSynchronize_v2(Handle::NULL)
}

#[unsafe(no_mangle)]
extern "C" fn cuCtxSynchronize_v2(context: Handle<Context>) -> Status {
    with_driver(|driver| driver.synchronize(context))
}

/// As on a GPU with no profiler attached, there is nothing to start or to stop.
#[unsafe(no_mangle)]
extern "C" fn cuProfilerStart() -> Status {
    with_driver(|driver| driver.current().map(drop))
}

#[unsafe(no_mangle)]
extern "C" fn cuProfilerStop() -> Status {
    cuProfilerStart()
}

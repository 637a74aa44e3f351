//! Contexts.

use std::ffi::{c_int, c_uint};

use ptxkit_cpu::{Context, Handle};
use ptxkit_cuapi::Status;
use ptxkit_cuapi::boundary::Out;

use crate::call::with_driver;

#[unsafe(no_mangle)]
extern "C" fn cuDevicePrimaryCtxRetain(context: Out<Handle<Context>>, device: c_int) -> Status {
    with_driver(|driver| context.fill(|| driver.retain_primary(device)))
}

#[unsafe(no_mangle)]
extern "C" fn cuDevicePrimaryCtxRelease_v2(device: c_int) -> Status {
    with_driver(|driver| driver.release_primary(device))
}

#[unsafe(no_mangle)]
extern "C" fn cuDevicePrimaryCtxReset_v2(device: c_int) -> Status {
    with_driver(|driver| driver.reset_primary(device))
}

#[unsafe(no_mangle)]
extern "C" fn cuDevicePrimaryCtxSetFlags_v2(device: c_int, flags: c_uint) -> Status {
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
extern "C" fn cuCtxDestroy_v2(context: Handle<Context>) -> Status {
    with_driver(|driver| driver.destroy_context(context))
}

#[unsafe(no_mangle)]
extern "C" fn cuCtxPushCurrent_v2(context: Handle<Context>) -> Status {
    with_driver(|driver| driver.push_current(context))
}

#[unsafe(no_mangle)]
extern "C" fn cuCtxPopCurrent_v2(context: Out<Handle<Context>>) -> Status {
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

#[unsafe(no_mangle)]
extern "C" fn cuCtxGetDevice(device: Out<c_int>) -> Status {
    with_driver(|driver| device.fill(|| Ok(driver.context(Handle::NULL)?.device())))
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
extern "C" fn cuCtxSynchronize() -> Status {
    // A context that has failed still has output to flush and callbacks to wait for.
    with_driver(|driver| driver.context(Handle::NULL)?.synchronize())
}

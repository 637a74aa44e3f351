//! Devices.

use std::ffi::{c_int, c_uint};

use ptxkit_cuapi::Driver;
use ptxkit_cuda_abi::boundary::Out;
use ptxkit_cuda_abi::{Error, Result, Status, context_flag, require};

use super::given;
use crate::call::{self, in_context, with_driver};
use crate::forward::{Opaque, call_driver, forwarded};
use crate::properties::DeviceProperties;
use crate::{context, registry};

#[unsafe(no_mangle)]
extern "C" fn cudaGetDeviceCount(count: Out<c_int>) -> Status {
    // Programs that look for a GPU often read the count and ignore the status.
    count.fill_if_wanted(0);
    call::plain(|| count.fill(|| call::driver()?.device_count()))
}

#[unsafe(no_mangle)]
extern "C" fn cudaGetDevice(ordinal: Out<c_int>) -> Status {
    with_driver(|driver| ordinal.fill(|| Ok(context::current_device(driver)?.ordinal())))
}

#[unsafe(no_mangle)]
extern "C" fn cudaSetDevice(ordinal: c_int) -> Status {
    with_driver(|driver| context::activate(driver, driver.device(ordinal)?).map(drop))
}

#[unsafe(no_mangle)]
extern "C" fn cudaChooseDevice(ordinal: Out<c_int>, wanted: Option<&DeviceProperties>) -> Status {
    with_driver(|driver| {
        ordinal.fill(|| {
            let wanted = given(wanted)?;
            let rank =
                |ordinal| Ok((DeviceProperties::of(driver, driver.device(ordinal)?)?.shortfall(wanted), ordinal));
            let ranks = (0..driver.device_count()?).map(rank).collect::<Result<Vec<_>>>()?;
            Ok(ranks.into_iter().min().ok_or(Error::NO_DEVICE)?.1)
        })
    })
}

// The runtime can always map host memory, and the driver does not take that flag for a primary context.

#[unsafe(no_mangle)]
extern "C" fn cudaGetDeviceFlags(flags: Out<c_uint>) -> Status {
    in_context(|driver| flags.fill(|| Ok(driver.context_flags()? | context_flag::MAP_HOST)))
}

#[unsafe(no_mangle)]
extern "C" fn cudaSetDeviceFlags(flags: c_uint) -> Status {
    with_driver(|driver| {
        driver.set_primary_context_flags(context::current_device(driver)?, flags & !context_flag::MAP_HOST)
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaInitDevice(ordinal: c_int, device_flags: c_uint, flags: c_uint) -> Status {
    const DEVICE_FLAGS_ARE_VALID: c_uint = 1;
    with_driver(|driver| {
        let device = driver.device(ordinal)?;
        require(flags <= DEVICE_FLAGS_ARE_VALID)?;
        if flags == DEVICE_FLAGS_ARE_VALID {
            driver.set_primary_context_flags(device, device_flags & !context_flag::MAP_HOST)?;
        }
        context::primary(driver, device).map(drop)
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaGetDeviceProperties_v2(properties: Out<DeviceProperties>, ordinal: c_int) -> Status {
    with_driver(|driver| properties.fill(|| DeviceProperties::of(driver, driver.device(ordinal)?)))
}

#[unsafe(no_mangle)]
extern "C" fn cudaDeviceGetAttribute(value: Out<c_int>, attribute: c_uint, ordinal: c_int) -> Status {
    with_driver(|driver| value.fill(|| driver.device_attribute(driver.device(ordinal)?, attribute)))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaDeviceGetPCIBusId(id: Opaque, capacity: c_int, ordinal: c_int) -> Status {
    // SAFETY: the caller's buffer has that capacity.
    with_driver(|driver| unsafe { call_driver!(driver, cuDeviceGetPCIBusId(id, capacity, driver.device(ordinal)?)) })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaDeviceGetByPCIBusId(ordinal: Opaque, id: Opaque) -> Status {
    // SAFETY: the two have one contract.
    with_driver(|driver| unsafe { call_driver!(driver, cuDeviceGetByPCIBusId(ordinal, id)) })
}

forwarded! {
    cudaDeviceGetSharedMemConfig = cuCtxGetSharedMemConfig(banks: Opaque);
    cudaDeviceSetSharedMemConfig = cuCtxSetSharedMemConfig(banks: c_uint);
    cudaCtxResetPersistingL2Cache = cuCtxResetPersistingL2Cache();
    cudaProfilerStart = cuProfilerStart();
    cudaProfilerStop = cuProfilerStop();
}

#[unsafe(no_mangle)]
extern "C" fn cudaDeviceGetLimit(value: Out<usize>, limit: c_uint) -> Status {
    in_context(|driver| value.fill(|| driver.limit(limit)))
}

#[unsafe(no_mangle)]
extern "C" fn cudaDeviceSetLimit(limit: c_uint, value: usize) -> Status {
    in_context(|driver| driver.set_limit(limit, value))
}

#[unsafe(no_mangle)]
extern "C" fn cudaDeviceGetCacheConfig(preference: Out<c_uint>) -> Status {
    in_context(|driver| preference.fill(|| driver.cache_preference()))
}

#[unsafe(no_mangle)]
extern "C" fn cudaDeviceSetCacheConfig(preference: c_uint) -> Status {
    in_context(|driver| driver.set_cache_preference(preference))
}

#[unsafe(no_mangle)]
extern "C" fn cudaDeviceGetStreamPriorityRange(least: Out<c_int>, greatest: Out<c_int>) -> Status {
    in_context(|driver| driver.stream_priority_range().map(|range| least.fill_both_if_wanted(&greatest, range)))
}

#[unsafe(no_mangle)]
extern "C" fn cudaDeviceSynchronize() -> Status {
    in_context(Driver::synchronize)
}

#[unsafe(no_mangle)]
extern "C" fn cudaThreadSynchronize() -> Status {
    in_context(Driver::synchronize)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaDeviceReset() -> Status {
    // SAFETY: the caller gives up all that it has on the device.
    with_driver(|driver| unsafe { reset(driver) })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaThreadExit() -> Status {
    // SAFETY: the caller gives up all that it has on the device.
    with_driver(|driver| unsafe { reset(driver) })
}

/// # Safety
/// The program does not use its streams, events and memory on the device again.
unsafe fn reset(driver: &Driver) -> Result<()> {
    // SAFETY: the contract above, and the runtime's own modules are forgotten next.
    if let Some(context) = unsafe { context::reset(driver) }? {
        registry::forget_context(context);
    }
    Ok(())
}

//! Devices.

use std::ffi::{c_int, c_uint};

use ptxkit_cuda_abi::boundary::Out;
use ptxkit_cuda_abi::{Error, Result, Status, context_flag, require};

use crate::call::{self, given, in_context, with_driver};
use crate::properties::DeviceProperties;
use crate::{context, registry};

pub fn cudaGetDeviceCount(count: Out<c_int>) -> Status {
    // Programs that look for a GPU often read the count and ignore the status.
    count.fill_if_wanted(0);
    call::plain(|| count.fill(|| call::driver()?.device_count()))
}

pub fn cudaGetDevice(ordinal: Out<c_int>) -> Status {
    with_driver(|driver| ordinal.fill(|| Ok(context::current_device(driver)?.ordinal())))
}

pub fn cudaSetDevice(ordinal: c_int) -> Status {
    with_driver(|driver| context::activate(driver, driver.device(ordinal)?).map(drop))
}

pub fn cudaChooseDevice(ordinal: Out<c_int>, wanted: Option<&DeviceProperties>) -> Status {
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

pub fn cudaGetDeviceFlags(flags: Out<c_uint>) -> Status {
    in_context(|driver| flags.fill(|| Ok(driver.context_flags()? | context_flag::MAP_HOST)))
}

pub fn cudaSetDeviceFlags(flags: c_uint) -> Status {
    with_driver(|driver| {
        driver.set_primary_context_flags(context::current_device(driver)?, flags & !context_flag::MAP_HOST)
    })
}

pub fn cudaInitDevice(ordinal: c_int, device_flags: c_uint, flags: c_uint) -> Status {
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

pub fn cudaGetDeviceProperties_v2(properties: Out<DeviceProperties>, ordinal: c_int) -> Status {
    with_driver(|driver| properties.fill(|| DeviceProperties::of(driver, driver.device(ordinal)?)))
}

pub fn cudaDeviceGetAttribute(value: Out<c_int>, attribute: c_uint, ordinal: c_int) -> Status {
    with_driver(|driver| value.fill(|| driver.device_attribute(driver.device(ordinal)?, attribute)))
}

pub fn cudaDeviceGetLimit(value: Out<usize>, limit: c_uint) -> Status {
    in_context(|driver| value.fill(|| driver.limit(limit)))
}

pub fn cudaDeviceGetCacheConfig(preference: Out<c_uint>) -> Status {
    in_context(|driver| preference.fill(|| driver.cache_preference()))
}

pub fn cudaDeviceGetStreamPriorityRange(least: Out<c_int>, greatest: Out<c_int>) -> Status {
    in_context(|driver| driver.stream_priority_range().map(|range| least.fill_both_if_wanted(&greatest, range)))
}

pub unsafe fn cudaDeviceReset() -> Status {
    with_driver(|driver| {
        // SAFETY: the caller gives up all that it has on the device, and the runtime's own modules are forgotten next.
        if let Some(context) = unsafe { context::reset(driver) }? {
            registry::forget_context(context);
        }
        Ok(())
    })
}

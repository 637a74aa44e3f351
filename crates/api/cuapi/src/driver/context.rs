use std::ffi::{c_int, c_uint};

use ptxkit_cuda_abi::{Context, Device, Result};

use super::{Driver, returned};

impl Driver {
    /// Starts the device's primary context if need be. It does not become current.
    pub fn retain_primary_context(&self, device: Device) -> Result<Context> {
        returned(|context| self.symbols.safe().cuDevicePrimaryCtxRetain(context, device))
    }

    /// # Safety
    /// If this is the last reference, nothing that was made in the context is used again.
    pub unsafe fn release_primary_context(&self, device: Device) -> Result<()> {
        // SAFETY: the contract above.
        unsafe { self.symbols.cuDevicePrimaryCtxRelease_v2(device) }
    }

    /// # Safety
    /// Nothing that was made in the context is used again.
    pub unsafe fn reset_primary_context(&self, device: Device) -> Result<()> {
        // SAFETY: the contract above.
        unsafe { self.symbols.cuDevicePrimaryCtxReset_v2(device) }
    }

    pub fn set_primary_context_flags(&self, device: Device, flags: c_uint) -> Result<()> {
        self.symbols.safe().cuDevicePrimaryCtxSetFlags_v2(device, flags)
    }

    pub fn current_context(&self) -> Result<Option<Context>> {
        let context = returned(|context| self.symbols.safe().cuCtxGetCurrent(context))?;
        Ok((context != Context::default()).then_some(context))
    }

    pub fn set_current_context(&self, context: Context) -> Result<()> {
        self.symbols.safe().cuCtxSetCurrent(context)
    }

    /// A number that, unlike the handle, no later context will have. Drivers have it from CUDA 12 on.
    pub fn context_id(&self, context: Context) -> Result<u64> {
        returned(|id| self.symbols.safe().cuCtxGetId(context, id))
    }

    pub fn context_device(&self) -> Result<Device> {
        returned(|device| self.symbols.safe().cuCtxGetDevice(device))
    }

    pub fn context_flags(&self) -> Result<c_uint> {
        returned(|flags| self.symbols.safe().cuCtxGetFlags(flags))
    }

    pub fn limit(&self, limit: c_uint) -> Result<usize> {
        returned(|value| self.symbols.safe().cuCtxGetLimit(value, limit))
    }

    pub fn set_limit(&self, limit: c_uint, value: usize) -> Result<()> {
        self.symbols.safe().cuCtxSetLimit(limit, value)
    }

    pub fn cache_preference(&self) -> Result<c_uint> {
        returned(|preference| self.symbols.safe().cuCtxGetCacheConfig(preference))
    }

    /// The least priority and the greatest, which is the lower number.
    pub fn stream_priority_range(&self) -> Result<(c_int, c_int)> {
        returned(|(least, greatest)| self.symbols.safe().cuCtxGetStreamPriorityRange(least, greatest))
    }

    pub fn synchronize(&self) -> Result<()> {
        self.symbols.safe().cuCtxSynchronize()
    }
}

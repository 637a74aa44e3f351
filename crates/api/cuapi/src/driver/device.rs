use std::ffi::{c_int, c_uint};

use ptxkit_cuda_abi::{Device, Result, Uuid, device_attribute};
use ptxkit_target::Arch;

use super::{Driver, returned, text_in};

impl Driver {
    pub fn device_count(&self) -> Result<c_int> {
        returned(|count| self.symbols.safe().cuDeviceGetCount(count))
    }

    pub fn device(&self, ordinal: c_int) -> Result<Device> {
        returned(|device| self.symbols.safe().cuDeviceGet(device, ordinal))
    }

    pub fn device_name(&self, device: Device) -> Result<String> {
        let mut name = [0u8; 256];
        // SAFETY: the capacity is the buffer's.
        unsafe { self.symbols.cuDeviceGetName(name.as_mut_ptr().cast(), name.len() as c_int, device) }?;
        Ok(text_in(&name))
    }

    /// The device's UUID. An old driver gives a whole board's for each of its MIG instances.
    pub fn device_uuid(&self, device: Device) -> Result<Uuid> {
        match self.symbols.has("cuDeviceGetUuid_v2") {
            true => returned(|uuid| self.symbols.safe().cuDeviceGetUuid_v2(uuid, device)),
            false => returned(|uuid| self.symbols.safe().cuDeviceGetUuid(uuid, device)),
        }
    }

    pub fn device_memory(&self, device: Device) -> Result<usize> {
        returned(|bytes| self.symbols.safe().cuDeviceTotalMem_v2(bytes, device))
    }

    pub fn device_attribute(&self, device: Device, attribute: c_uint) -> Result<c_int> {
        returned(|value| self.symbols.safe().cuDeviceGetAttribute(value, attribute, device))
    }

    pub fn device_arch(&self, device: Device) -> Result<Arch> {
        let major = self.device_attribute(device, device_attribute::COMPUTE_CAPABILITY_MAJOR)?;
        let minor = self.device_attribute(device, device_attribute::COMPUTE_CAPABILITY_MINOR)?;
        Ok(Arch::of_board(major as u16, minor as u16))
    }
}

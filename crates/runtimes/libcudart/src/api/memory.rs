//! Allocation. Unlike the driver, the runtime gives a null pointer for no bytes, and frees one without complaint.

use std::ffi::{c_int, c_uint};

use ptxkit_cuapi::{Driver, PointerInfo};
use ptxkit_cuda_abi::boundary::Out;
use ptxkit_cuda_abi::{
    Address, Device, HOST_ORDINAL, INVALID_ORDINAL, Location, Result, Status, Stream, advice_names_a_device,
    memory_type,
};

use crate::call::{in_context, with_driver};
use crate::shapes::{Extent, Pitched};
use crate::{bind, managed};

/// `cudaPointerAttributes`.
#[repr(C)]
pub struct PointerAttributes {
    memory_type: MemoryType,
    device_ordinal: c_int,
    on_device: Address,
    on_host: Address,
}

/// `cudaMemoryType`.
#[repr(C)]
enum MemoryType {
    Unregistered,
    Host,
    Device,
    Managed,
}

pub fn cudaMalloc(address: Out<Address>, size: usize) -> Status {
    in_context(|driver| address.fill(|| if size == 0 { Ok(0) } else { driver.allocate(size) }))
}

pub fn cudaMallocPitch(address: Out<Address>, pitch: Out<usize>, width: usize, height: usize) -> Status {
    in_context(|driver| address.fill_both(&pitch, || allocate_rows(driver, width, height)))
}

pub fn cudaMalloc3D(memory: Out<Pitched>, extent: Extent) -> Status {
    let Extent { width, height, depth } = extent;
    in_context(|driver| {
        memory.fill(|| {
            let (start, pitch) = allocate_rows(driver, width, height.saturating_mul(depth))?;
            Ok(Pitched { start, pitch, width, height })
        })
    })
}

pub fn cudaMallocManaged(address: Out<Address>, size: usize, flags: c_uint) -> Status {
    in_context(|driver| address.fill(|| driver.allocate_managed(size, flags)))
}

pub unsafe fn cudaFree(address: Address) -> Status {
    // SAFETY: the caller is done with the memory.
    in_context(|driver| if address == 0 { Ok(()) } else { unsafe { driver.free(address) } })
}

pub fn cudaMallocHost(address: Out<Address>, size: usize) -> Status {
    allocate_pinned(address, size, 0)
}

pub fn cudaHostAlloc(address: Out<Address>, size: usize, flags: c_uint) -> Status {
    allocate_pinned(address, size, flags)
}

pub unsafe fn cudaFreeHost(address: Address) -> Status {
    // SAFETY: the caller is done with the memory.
    in_context(|driver| if address == 0 { Ok(()) } else { unsafe { driver.free_pinned(address) } })
}

pub fn cudaHostGetDevicePointer(on_device: Out<Address>, on_host: Address, flags: c_uint) -> Status {
    in_context(|driver| on_device.fill(|| driver.mapped_address(on_host, flags)))
}

pub fn cudaMemGetInfo(free: Out<usize>, total: Out<usize>) -> Status {
    in_context(|driver| driver.memory_info().map(|info| free.fill_both_if_wanted(&total, info)))
}

pub fn cudaPointerGetAttributes(attributes: Out<PointerAttributes>, address: Address) -> Status {
    in_context(|driver| attributes.fill(|| Ok(PointerAttributes::new(address, driver.pointer_info(address)?))))
}

pub fn cudaMemPrefetchAsync(address: Address, size: usize, ordinal: c_int, stream: Stream) -> Status {
    hint(address, |driver| driver.prefetch(address, size, device_or_host(driver, ordinal)?, stream))
}

pub unsafe fn cudaMemPrefetchAsync_v2(
    address: Address,
    size: usize,
    to: Location,
    flags: c_uint,
    stream: Stream,
) -> Status {
    // SAFETY: the two have one contract.
    hint(address, |driver| unsafe { driver.symbols().cuMemPrefetchAsync_v2(address, size, to, flags, stream) })
}

pub unsafe fn cudaStreamAttachMemAsync(stream: Stream, address: Address, size: usize, flags: c_uint) -> Status {
    // SAFETY: the two have one contract.
    hint(address, |driver| unsafe { driver.symbols().cuStreamAttachMemAsync(stream, address, size, flags) })
}

pub fn cudaMemAdvise(address: Address, size: usize, advice: c_uint, ordinal: c_int) -> Status {
    hint(address, |driver| {
        let device = if advice_names_a_device(advice) { device_or_host(driver, ordinal)? } else { Device::HOST };
        driver.advise(address, size, advice, device)
    })
}

pub unsafe fn cudaMemAdvise_v2(address: Address, size: usize, advice: c_uint, location: Location) -> Status {
    // SAFETY: the two have one contract.
    hint(address, |driver| unsafe { driver.symbols().cuMemAdvise_v2(address, size, advice, location) })
}

pub fn cudaGetSymbolAddress(address: Out<Address>, symbol: usize) -> Status {
    with_driver(|driver| address.fill(|| Ok(bind::variable(driver, symbol)?.0)))
}

pub fn cudaGetSymbolSize(size: Out<usize>, symbol: usize) -> Status {
    with_driver(|driver| size.fill(|| Ok(bind::variable(driver, symbol)?.1)))
}

fn allocate_rows(driver: &Driver, width: usize, height: usize) -> Result<(Address, usize)> {
    if width == 0 || height == 0 { Ok((0, 0)) } else { driver.allocate_rows(width, height) }
}

/// Passes on a hint about managed memory. A `__managed__` variable never moves, so for one there is nothing to do.
fn hint(address: Address, give: impl FnOnce(&Driver) -> Result<()>) -> Status {
    in_context(|driver| if managed::contains(address) { Ok(()) } else { give(driver) })
}

fn allocate_pinned(address: Out<Address>, size: usize, flags: c_uint) -> Status {
    in_context(|driver| address.fill(|| if size == 0 { Ok(0) } else { driver.allocate_pinned(size, flags) }))
}

fn device_or_host(driver: &Driver, ordinal: c_int) -> Result<Device> {
    if ordinal == HOST_ORDINAL { Ok(Device::HOST) } else { driver.device(ordinal) }
}

impl PointerAttributes {
    fn new(address: Address, info: Option<PointerInfo>) -> Self {
        let Some(PointerInfo { memory_type, is_managed, device_ordinal, on_device, on_host }) = info else {
            let memory_type = MemoryType::Unregistered;
            return Self { memory_type, device_ordinal: INVALID_ORDINAL, on_device: 0, on_host: address };
        };
        let memory_type = match memory_type {
            _ if is_managed || managed::contains(address) => MemoryType::Managed,
            memory_type::HOST => MemoryType::Host,
            _ => MemoryType::Device,
        };
        Self { memory_type, device_ordinal, on_device, on_host }
    }
}

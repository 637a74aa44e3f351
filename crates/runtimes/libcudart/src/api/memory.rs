//! Allocation. Unlike the driver, the runtime gives a null pointer for no bytes, and frees one without complaint.

use std::ffi::{c_int, c_uint};

use ptxkit_cuapi::{Driver, PointerInfo};
use ptxkit_cuda_abi::boundary::Out;
use ptxkit_cuda_abi::{
    Address, Device, HOST_ORDINAL, INVALID_ORDINAL, Result, Status, Stream, advice_names_a_device, memory_type,
    with_per_thread_twin,
};

use crate::call::{in_context, with_driver};
use crate::forward::{Opaque, call_driver, forwarded};
use crate::shapes::{Extent, Pitched};
use crate::{managed, registry};

/// `cudaPointerAttributes`.
#[repr(C)]
struct PointerAttributes {
    memory_type: MemoryType,
    device_ordinal: c_int,
    on_device: Address,
    on_host: Address,
}

/// `cudaMemLocation`, which is the driver's too.
#[derive(Clone, Copy)]
#[repr(C)]
struct Location([c_int; 2]);

/// `cudaMemoryType`.
#[repr(C)]
enum MemoryType {
    Unregistered,
    Host,
    Device,
    Managed,
}

#[unsafe(no_mangle)]
extern "C" fn cudaMalloc(address: Out<Address>, size: usize) -> Status {
    in_context(|driver| address.fill(|| if size == 0 { Ok(0) } else { driver.allocate(size) }))
}

#[unsafe(no_mangle)]
extern "C" fn cudaMallocPitch(address: Out<Address>, pitch: Out<usize>, width: usize, height: usize) -> Status {
    in_context(|driver| address.fill_both(&pitch, || allocate_rows(driver, width, height)))
}

#[unsafe(no_mangle)]
extern "C" fn cudaMalloc3D(memory: Out<Pitched>, extent: Extent) -> Status {
    let Extent { width, height, depth } = extent;
    in_context(|driver| {
        memory.fill(|| {
            let (start, pitch) = allocate_rows(driver, width, height.saturating_mul(depth))?;
            Ok(Pitched { start, pitch, width, height })
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaMallocManaged(address: Out<Address>, size: usize, flags: c_uint) -> Status {
    in_context(|driver| address.fill(|| driver.allocate_managed(size, flags)))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaFree(address: Address) -> Status {
    // SAFETY: the caller is done with the memory.
    in_context(|driver| if address == 0 { Ok(()) } else { unsafe { driver.free(address) } })
}

#[unsafe(no_mangle)]
extern "C" fn cudaMallocHost(address: Out<Address>, size: usize) -> Status {
    allocate_pinned(address, size, 0)
}

#[unsafe(no_mangle)]
extern "C" fn cudaHostAlloc(address: Out<Address>, size: usize, flags: c_uint) -> Status {
    allocate_pinned(address, size, flags)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaFreeHost(address: Address) -> Status {
    // SAFETY: the caller is done with the memory.
    in_context(|driver| if address == 0 { Ok(()) } else { unsafe { driver.free_pinned(address) } })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaHostRegister(address: Address, size: usize, flags: c_uint) -> Status {
    // SAFETY: the caller keeps the memory until it unregisters it.
    in_context(|driver| unsafe { driver.register(address, size, flags) })
}

#[unsafe(no_mangle)]
extern "C" fn cudaHostUnregister(address: Address) -> Status {
    in_context(|driver| driver.unregister(address))
}

#[unsafe(no_mangle)]
extern "C" fn cudaHostGetDevicePointer(on_device: Out<Address>, on_host: Address, flags: c_uint) -> Status {
    in_context(|driver| on_device.fill(|| driver.mapped_address(on_host, flags)))
}

forwarded! {
    cudaHostGetFlags = cuMemHostGetFlags(flags: Opaque, address: Address);
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemGetInfo(free: Out<usize>, total: Out<usize>) -> Status {
    in_context(|driver| driver.memory_info().map(|info| free.fill_both_if_wanted(&total, info)))
}

#[unsafe(no_mangle)]
extern "C" fn cudaPointerGetAttributes(attributes: Out<PointerAttributes>, address: Address) -> Status {
    in_context(|driver| attributes.fill(|| Ok(PointerAttributes::new(address, driver.pointer_info(address)?))))
}

with_per_thread_twin! { "_ptsz"
    fn cudaMemPrefetchAsync(address: Address, size: usize, ordinal: c_int, stream: Stream) {
        hint(address, |driver| driver.prefetch(address, size, device_or_host(driver, ordinal)?, stream))
    }

    fn cudaMemPrefetchAsync_v2(address: Address, size: usize, to: Location, flags: c_uint, stream: Stream) {
        // SAFETY: the two have one contract.
        hint(address, |driver| unsafe { call_driver!(driver, cuMemPrefetchAsync_v2(address, size, to, flags, stream)) })
    }

    fn cudaStreamAttachMemAsync(stream: Stream, address: Address, size: usize, flags: c_uint) {
        // SAFETY: the two have one contract.
        hint(address, |driver| unsafe { call_driver!(driver, cuStreamAttachMemAsync(stream, address, size, flags)) })
    }
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemAdvise(address: Address, size: usize, advice: c_uint, ordinal: c_int) -> Status {
    hint(address, |driver| {
        let device = if advice_names_a_device(advice) { device_or_host(driver, ordinal)? } else { Device::HOST };
        driver.advise(address, size, advice, device)
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaMemAdvise_v2(address: Address, size: usize, advice: c_uint, location: Location) -> Status {
    // SAFETY: the two have one contract.
    hint(address, |driver| unsafe { call_driver!(driver, cuMemAdvise_v2(address, size, advice, location)) })
}

#[unsafe(no_mangle)]
extern "C" fn cudaGetSymbolAddress(address: Out<Address>, symbol: usize) -> Status {
    with_driver(|driver| address.fill(|| Ok(registry::variable(driver, symbol)?.0)))
}

#[unsafe(no_mangle)]
extern "C" fn cudaGetSymbolSize(size: Out<usize>, symbol: usize) -> Status {
    with_driver(|driver| size.fill(|| Ok(registry::variable(driver, symbol)?.1)))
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

//! Virtual memory management.

use std::ffi::c_uint;

use ptxkit_cuda_abi::boundary::Out;
use ptxkit_cuda_abi::{Address, Status, require};
use ptxkit_driver::{Access, Handle, Location, PhysicalAllocation, PhysicalProperties};

use crate::call::with_driver;
use crate::pointers::{given, items};

/// `CU_MEM_ALLOC_GRANULARITY_RECOMMENDED`. The device recommends its minimum.
const RECOMMENDED: c_uint = 1;

pub fn cuMemAddressReserve(start: Out<Address>, size: usize, align: usize, hint: Address, flags: u64) -> Status {
    with_driver(|driver| start.fill(|| require(flags == 0).and_then(|()| driver.reserve_addresses(size, align, hint))))
}

pub fn cuMemAddressFree(start: Address, size: usize) -> Status {
    with_driver(|driver| driver.free_addresses(start, size))
}

pub fn cuMemGetAllocationGranularity(
    bytes: Out<usize>,
    properties: Option<&PhysicalProperties>,
    option: c_uint,
) -> Status {
    with_driver(|driver| {
        require(option <= RECOMMENDED)?;
        bytes.fill(|| driver.mapping_granularity(given(properties)?))
    })
}

pub fn cuMemCreate(
    handle: Out<Handle<PhysicalAllocation>>,
    size: usize,
    properties: Option<&PhysicalProperties>,
    flags: u64,
) -> Status {
    with_driver(|driver| {
        require(flags == 0).and_then(|()| handle.fill(|| driver.create_physical(size, given(properties)?)))
    })
}

pub fn cuMemRelease(handle: Handle<PhysicalAllocation>) -> Status {
    with_driver(|driver| driver.release_physical(handle))
}

pub fn cuMemRetainAllocationHandle(handle: Out<Handle<PhysicalAllocation>>, address: Address) -> Status {
    with_driver(|driver| handle.fill(|| driver.retain_physical(address)))
}

pub fn cuMemGetAllocationPropertiesFromHandle(
    properties: Out<PhysicalProperties>,
    handle: Handle<PhysicalAllocation>,
) -> Status {
    with_driver(|driver| properties.fill(|| driver.physical_properties(handle)))
}

pub fn cuMemMap(start: Address, size: usize, offset: usize, handle: Handle<PhysicalAllocation>, flags: u64) -> Status {
    with_driver(|driver| require(offset == 0 && flags == 0).and_then(|()| driver.map(start, size, handle)))
}

pub fn cuMemUnmap(start: Address, size: usize) -> Status {
    with_driver(|driver| driver.unmap(start, size))
}

pub unsafe fn cuMemSetAccess(start: Address, size: usize, changes: *const Access, count: usize) -> Status {
    // SAFETY: the caller passes that many.
    with_driver(|driver| driver.set_access(start, size, unsafe { items(changes, count) }?))
}

pub fn cuMemGetAccess(flags: Out<u64>, location: Option<&Location>, address: Address) -> Status {
    with_driver(|driver| flags.fill(|| driver.access_at(address, *given(location)?).map(u64::from)))
}

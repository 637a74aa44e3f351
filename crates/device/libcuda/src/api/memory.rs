//! Allocation, and questions about pointers.

use std::ffi::{c_int, c_uint, c_void};

use ptxkit_cuda_abi::boundary::{Out, say};
use ptxkit_cuda_abi::{Address, Error, INVALID_ORDINAL, Result, Status, pointer_attribute, require};
use ptxkit_driver::{Allocation, Handle, Location, Stream};

use crate::call::with_driver;
use crate::pointers::items;

pub fn cuMemGetInfo_v2(free: Out<usize>, total: Out<usize>) -> Status {
    with_driver(|driver| driver.memory_info().map(|info| free.fill_both_if_wanted(&total, info)))
}

pub fn cuMemAlloc_v2(address: Out<Address>, size: usize) -> Status {
    with_driver(|driver| address.fill(|| driver.allocate(size)))
}

pub fn cuMemAllocPitch_v2(
    address: Out<Address>,
    pitch: Out<usize>,
    width: usize,
    height: usize,
    element_size: c_uint,
) -> Status {
    with_driver(|driver| address.fill_both(&pitch, || driver.allocate_rows(width, height, element_size)))
}

pub fn cuMemAllocManaged(address: Out<Address>, size: usize, flags: c_uint) -> Status {
    with_driver(|driver| address.fill(|| driver.allocate_managed(size, flags)))
}

pub fn cuMemFree_v2(address: Address) -> Status {
    with_driver(|driver| if address == 0 { driver.current().map(drop) } else { driver.free(address) })
}

pub fn cuMemAllocHost_v2(address: Out<Address>, size: usize) -> Status {
    with_driver(|driver| address.fill(|| driver.allocate_pinned(size, 0)))
}

pub fn cuMemHostAlloc(address: Out<Address>, size: usize, flags: c_uint) -> Status {
    with_driver(|driver| address.fill(|| driver.allocate_pinned(size, flags)))
}

pub fn cuMemFreeHost(address: Address) -> Status {
    with_driver(|driver| driver.free_pinned(address))
}

pub unsafe fn cuMemHostRegister_v2(address: Address, size: usize, flags: c_uint) -> Status {
    // SAFETY: the caller keeps the memory until it unregisters it.
    with_driver(|driver| unsafe { driver.register(address, size, flags) })
}

pub fn cuMemHostUnregister(address: Address) -> Status {
    with_driver(|driver| driver.unregister(address))
}

pub fn cuMemHostGetDevicePointer_v2(on_device: Out<Address>, on_host: Address, flags: c_uint) -> Status {
    with_driver(|driver| on_device.fill(|| driver.mapped_address(on_host, flags)))
}

pub fn cuMemHostGetFlags(flags: Out<c_uint>, address: Address) -> Status {
    with_driver(|driver| flags.fill(|| driver.pinned_flags(address)))
}

pub fn cuMemGetAddressRange_v2(start: Out<Address>, size: Out<usize>, address: Address) -> Status {
    with_driver(|driver| {
        driver.current()?;
        let allocation = driver.allocation_at(address).ok_or(Error::NOT_FOUND)?;
        start.fill_both_if_wanted(&size, (allocation.start, allocation.size));
        Ok(())
    })
}

pub unsafe fn cuPointerGetAttribute(value: *mut c_void, attribute: c_uint, address: Address) -> Status {
    with_driver(|driver| {
        let allocation = driver.allocation_at(address).ok_or(Error::INVALID_VALUE)?;
        require(attribute != pointer_attribute::HOST_POINTER || allocation.is_visible_to_host)?;
        // SAFETY: the caller's value has the attribute's type.
        unsafe { write_attribute(value, attribute, address, Some(&allocation)) }
    })
}

/// Gives several attributes. Unlike the call for one, it answers for ordinary host memory too, with null values.
pub unsafe fn cuPointerGetAttributes(
    count: c_uint,
    attributes: *const c_uint,
    values: *mut *mut c_void,
    address: Address,
) -> Status {
    with_driver(|driver| {
        require(!attributes.is_null() && !values.is_null())?;
        let allocation = driver.allocation_at(address);
        // SAFETY: the caller's arrays have `count` items, and each value has its attribute's type.
        (0..count as usize).try_for_each(|index| unsafe {
            write_attribute(values.add(index).read(), attributes.add(index).read(), address, allocation.as_ref())
        })
    })
}

pub fn cuMemPrefetchAsync(address: Address, size: usize, device: c_int, stream: Handle<Stream>) -> Status {
    with_driver(|driver| driver.prefetch(address, size, Location::of_ordinal(device), stream))
}

pub fn cuMemPrefetchAsync_v2(
    address: Address,
    size: usize,
    to: Location,
    flags: c_uint,
    stream: Handle<Stream>,
) -> Status {
    with_driver(|driver| require(flags == 0).and_then(|()| driver.prefetch(address, size, to, stream)))
}

pub fn cuStreamAttachMemAsync(stream: Handle<Stream>, address: Address, size: usize, flags: c_uint) -> Status {
    with_driver(|driver| driver.attach(stream, address, size, flags))
}

pub fn cuMemAdvise(address: Address, size: usize, advice: c_uint, device: c_int) -> Status {
    with_driver(|driver| driver.advise(address, size, advice, Location::of_ordinal(device)))
}

pub fn cuMemAdvise_v2(address: Address, size: usize, advice: c_uint, location: Location) -> Status {
    with_driver(|driver| driver.advise(address, size, advice, location))
}

pub unsafe fn cuMemRangeGetAttribute(
    value: *mut c_void,
    room: usize,
    attribute: c_uint,
    address: Address,
    size: usize,
) -> Status {
    // SAFETY: the two have one contract.
    unsafe { cuMemRangeGetAttributes(&value, &room, &attribute, 1, address, size) }
}

pub unsafe fn cuMemRangeGetAttributes(
    values: *const *mut c_void,
    rooms: *const usize,
    attributes: *const c_uint,
    count: usize,
    address: Address,
    size: usize,
) -> Status {
    with_driver(|driver| {
        // SAFETY: the caller's arrays have that many items.
        let (values, rooms, attributes) =
            unsafe { (items(values, count)?, items(rooms, count)?, items(attributes, count)?) };
        require(count > 0)?;
        values.iter().zip(rooms).zip(attributes).try_for_each(|((&value, &room), &attribute)| {
            require(!value.is_null() && room.is_multiple_of(size_of::<c_int>()))?;
            let found = driver.range_attribute(address, size, attribute, room / size_of::<c_int>())?;
            // SAFETY: the caller's value has that much room, which is as much as was found.
            unsafe { value.copy_from(found.as_ptr().cast(), room) };
            Ok(())
        })
    })
}

/// # Safety
/// `value` is null or points to a writable value of the attribute's type.
unsafe fn write_attribute(
    value: *mut c_void,
    attribute: c_uint,
    address: Address,
    allocation: Option<&Allocation>,
) -> Result<()> {
    use pointer_attribute::*;
    require(!value.is_null())?;
    // SAFETY: the contract above.
    unsafe {
        match attribute {
            CONTEXT => put(value, allocation.map_or(Handle::NULL, |it| it.context)),
            MEMORY_TYPE => put(value, allocation.map_or(0, |it| it.memory_type)),
            DEVICE_POINTER => put(value, allocation.map_or(0, |_| address)),
            HOST_POINTER => put(value, allocation.filter(|it| it.is_visible_to_host).map_or(0, |_| address)),
            IS_MANAGED => put(value, c_uint::from(allocation.is_some_and(|it| it.is_managed))),
            DEVICE_ORDINAL => put(value, allocation.map_or(INVALID_ORDINAL, |it| it.device)),
            RANGE_START => put(value, allocation.map_or(0, |it| it.addresses.start)),
            RANGE_SIZE => put(value, allocation.map_or(0, |it| it.addresses.end - it.addresses.start)),
            MAPPING_START => put(value, allocation.map_or(0, |it| it.start)),
            MAPPING_SIZE => put(value, allocation.map_or(0, |it| it.size)),
            BUFFER_ID => put(value, allocation.map_or(0, |it| it.id)),
            IS_MAPPED => put(value, allocation.is_some()),
            IS_IPC_CAPABLE => put(value, allocation.is_some_and(|it| it.is_ipc_capable)),
            HANDLE_TYPES => put(value, allocation.map_or(0, |it| it.handle_types)),
            IS_FOR_RDMA | CAN_DECOMPRESS => put(value, false),
            POOL => put(value, allocation.map_or(Handle::NULL, |it| it.pool)),
            _ => {
                say(format_args!("the CPU device does not support CUpointer_attribute {attribute}"));
                return Err(Error::NOT_SUPPORTED);
            }
        }
    }
    Ok(())
}

/// # Safety
/// `place` points to a writable `T`.
unsafe fn put<T>(place: *mut c_void, value: T) {
    // SAFETY: the contract above.
    unsafe { place.cast::<T>().write_unaligned(value) }
}

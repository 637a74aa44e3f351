//! Stream-ordered memory, and its pools.

use std::ffi::{c_int, c_uint, c_void};

use ptxkit_cuda_abi::boundary::Out;
use ptxkit_cuda_abi::{Address, Result, Status, require};
use ptxkit_driver::{Access, Driver, Handle, Location, Placement, Pool, PoolProperties, Stream};

use crate::call::with_driver;
use crate::pointers::{given, items};

pub fn cuMemAllocAsync(address: Out<Address>, size: usize, stream: Handle<Stream>) -> Status {
    with_driver(|driver| address.fill(|| driver.allocate_stream_ordered(size, None, stream)))
}

pub fn cuMemAllocFromPoolAsync(
    address: Out<Address>,
    size: usize,
    pool: Handle<Pool>,
    stream: Handle<Stream>,
) -> Status {
    with_driver(|driver| address.fill(|| driver.allocate_stream_ordered(size, Some(pool), stream)))
}

pub fn cuMemFreeAsync(address: Address, stream: Handle<Stream>) -> Status {
    with_driver(|driver| driver.free_stream_ordered(address, stream))
}

pub fn cuDeviceGetDefaultMemPool(pool: Out<Handle<Pool>>, device: c_int) -> Status {
    with_driver(|driver| pool.fill(|| driver.default_pool(device)))
}

pub fn cuDeviceGetMemPool(pool: Out<Handle<Pool>>, device: c_int) -> Status {
    with_driver(|driver| pool.fill(|| driver.current_pool(device)))
}

pub fn cuDeviceSetMemPool(device: c_int, pool: Handle<Pool>) -> Status {
    with_driver(|driver| driver.set_current_pool(device, pool))
}

pub fn cuMemGetDefaultMemPool(pool: Out<Handle<Pool>>, location: Option<&Location>, kind: c_uint) -> Status {
    with_driver(|driver| pool.fill(|| driver.default_pool(device_of(driver, location, kind)?)))
}

pub fn cuMemGetMemPool(pool: Out<Handle<Pool>>, location: Option<&Location>, kind: c_uint) -> Status {
    with_driver(|driver| pool.fill(|| driver.current_pool(device_of(driver, location, kind)?)))
}

pub fn cuMemSetMemPool(location: Option<&Location>, kind: c_uint, pool: Handle<Pool>) -> Status {
    with_driver(|driver| driver.set_current_pool(device_of(driver, location, kind)?, pool))
}

pub fn cuMemPoolCreate(pool: Out<Handle<Pool>>, properties: Option<&PoolProperties>) -> Status {
    with_driver(|driver| pool.fill(|| driver.create_pool(given(properties)?)))
}

pub fn cuMemPoolDestroy(pool: Handle<Pool>) -> Status {
    with_driver(|driver| driver.destroy_pool(pool))
}

/// Only checks the handle, since a pool holds nothing that is not in use.
pub fn cuMemPoolTrimTo(pool: Handle<Pool>, _bytes_to_keep: usize) -> Status {
    with_driver(|driver| driver.pool(pool).map(drop))
}

pub unsafe fn cuMemPoolGetAttribute(pool: Handle<Pool>, attribute: c_uint, value: *mut c_void) -> Status {
    with_driver(|driver| {
        require(!value.is_null())?;
        let found = driver.pool(pool)?.attribute(attribute)?;
        // SAFETY: the caller's value has the attribute's type.
        unsafe {
            if Pool::is_flag(attribute) {
                value.cast::<c_uint>().write(found as c_uint)
            } else {
                value.cast::<u64>().write(found)
            }
        }
        Ok(())
    })
}

pub unsafe fn cuMemPoolSetAttribute(pool: Handle<Pool>, attribute: c_uint, value: *const c_void) -> Status {
    with_driver(|driver| {
        let pool = driver.pool(pool)?;
        pool.attribute(attribute).and(require(!value.is_null()))?;
        // SAFETY: the caller's value has the type of the attribute, which is a known one.
        let value = unsafe {
            if Pool::is_flag(attribute) { value.cast::<c_uint>().read().into() } else { value.cast::<u64>().read() }
        };
        pool.set_attribute(attribute, value)
    })
}

pub fn cuMemPoolGetAccess(flags: Out<c_uint>, pool: Handle<Pool>, location: Option<&Location>) -> Status {
    with_driver(|driver| flags.fill(|| driver.pool_access(pool, *given(location)?)))
}

pub unsafe fn cuMemPoolSetAccess(pool: Handle<Pool>, changes: *const Access, count: usize) -> Status {
    // SAFETY: the caller passes that many.
    with_driver(|driver| driver.set_pool_access(pool, unsafe { items(changes, count) }?))
}

pub unsafe fn cuDeviceGetGraphMemAttribute(device: c_int, attribute: c_uint, value: *mut c_void) -> Status {
    // SAFETY: the caller's value has 64 bits, as each of these attributes does.
    with_driver(|driver| unsafe { Out::new(value.cast()) }.fill(|| driver.graph_memory(device, attribute)))
}

pub unsafe fn cuDeviceSetGraphMemAttribute(device: c_int, attribute: c_uint, value: *const c_void) -> Status {
    // SAFETY: the caller's value has 64 bits, as each of these attributes does.
    with_driver(|driver| driver.set_graph_memory(device, attribute, *given(unsafe { value.cast::<u64>().as_ref() })?))
}

pub fn cuDeviceGraphMemTrim(device: c_int) -> Status {
    with_driver(|driver| driver.trim_graph_memory(device))
}

fn device_of(driver: &Driver, location: Option<&Location>, allocation_type: c_uint) -> Result<c_int> {
    driver.device_for(Placement { allocation_type, handle_types: 0, location: *given(location)? })
}

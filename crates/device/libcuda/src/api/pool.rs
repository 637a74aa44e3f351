//! Stream-ordered memory, and its pools.

use std::ffi::{c_int, c_uint, c_void};

use ptxkit_cuda_abi::boundary::Out;
use ptxkit_cuda_abi::{Address, Status, require, with_per_thread_twin};
use ptxkit_driver::{Access, Handle, Location, Pool, PoolProperties, Stream};

use super::{given, items};
use crate::call::with_driver;

with_per_thread_twin! { "_ptsz"
    fn cuMemAllocAsync(address: Out<Address>, size: usize, stream: Handle<Stream>) {
        with_driver(|driver| address.fill(|| driver.allocate_in_turn(size, None, stream)))
    }

    fn cuMemAllocFromPoolAsync(address: Out<Address>, size: usize, pool: Handle<Pool>, stream: Handle<Stream>) {
        with_driver(|driver| address.fill(|| driver.allocate_in_turn(size, Some(pool), stream)))
    }

    fn cuMemFreeAsync(address: Address, stream: Handle<Stream>) {
        with_driver(|driver| driver.free_in_turn(address, stream))
    }
}

#[unsafe(no_mangle)]
extern "C" fn cuDeviceGetDefaultMemPool(pool: Out<Handle<Pool>>, device: c_int) -> Status {
    with_driver(|driver| pool.fill(|| driver.default_pool(device)))
}

#[unsafe(no_mangle)]
extern "C" fn cuDeviceGetMemPool(pool: Out<Handle<Pool>>, device: c_int) -> Status {
    with_driver(|driver| pool.fill(|| driver.current_pool(device)))
}

#[unsafe(no_mangle)]
extern "C" fn cuDeviceSetMemPool(device: c_int, pool: Handle<Pool>) -> Status {
    with_driver(|driver| driver.set_current_pool(device, pool))
}

#[unsafe(no_mangle)]
extern "C" fn cuMemPoolCreate(pool: Out<Handle<Pool>>, properties: Option<&PoolProperties>) -> Status {
    with_driver(|driver| pool.fill(|| driver.create_pool(given(properties)?)))
}

#[unsafe(no_mangle)]
extern "C" fn cuMemPoolDestroy(pool: Handle<Pool>) -> Status {
    with_driver(|driver| driver.destroy_pool(pool))
}

/// A pool holds nothing that is not in use.
#[unsafe(no_mangle)]
extern "C" fn cuMemPoolTrimTo(pool: Handle<Pool>, _bytes_to_keep: usize) -> Status {
    with_driver(|driver| driver.pool(pool).map(drop))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cuMemPoolGetAttribute(pool: Handle<Pool>, attribute: c_uint, value: *mut c_void) -> Status {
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

#[unsafe(no_mangle)]
unsafe extern "C" fn cuMemPoolSetAttribute(pool: Handle<Pool>, attribute: c_uint, value: *const c_void) -> Status {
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

#[unsafe(no_mangle)]
extern "C" fn cuMemPoolGetAccess(flags: Out<c_uint>, pool: Handle<Pool>, location: Option<&Location>) -> Status {
    with_driver(|driver| flags.fill(|| driver.pool_access(pool, *given(location)?)))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cuMemPoolSetAccess(pool: Handle<Pool>, changes: *const Access, count: usize) -> Status {
    // SAFETY: the caller passes that many.
    with_driver(|driver| driver.set_pool_access(pool, unsafe { items(changes, count) }?))
}

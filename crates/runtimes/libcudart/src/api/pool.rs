//! Stream-ordered memory, and its pools. Their handles and structures are the driver's.

use std::ffi::{c_int, c_uint};

use ptxkit_cuda_abi::boundary::Out;
use ptxkit_cuda_abi::{Address, Status, Stream, with_per_thread_twin};

use crate::call::in_context;
use crate::forward::{Opaque, call_driver, forwarded};

with_per_thread_twin! { "_ptsz"
    fn cudaMallocAsync(address: Out<Address>, size: usize, stream: Stream) {
        in_context(|driver| address.fill(|| if size == 0 { Ok(0) } else { driver.allocate_in_turn(size, stream) }))
    }

    fn cudaFreeAsync(address: Address, stream: Stream) {
        // SAFETY: the caller is done with the memory.
        in_context(|driver| if address == 0 { Ok(()) } else { unsafe { driver.free_in_turn(address, stream) } })
    }
}

forwarded! { "_ptsz"
    cudaMallocFromPoolAsync = cuMemAllocFromPoolAsync(address: Opaque, size: usize, pool: Opaque, stream: Stream);
}

forwarded! {
    cudaMemPoolCreate = cuMemPoolCreate(pool: Opaque, properties: Opaque);
    cudaMemPoolDestroy = cuMemPoolDestroy(pool: Opaque);
    cudaMemPoolTrimTo = cuMemPoolTrimTo(pool: Opaque, bytes_to_keep: usize);
    cudaMemPoolGetAttribute = cuMemPoolGetAttribute(pool: Opaque, attribute: c_uint, value: Opaque);
    cudaMemPoolSetAttribute = cuMemPoolSetAttribute(pool: Opaque, attribute: c_uint, value: Opaque);
    cudaMemPoolGetAccess = cuMemPoolGetAccess(flags: Opaque, pool: Opaque, location: Opaque);
    cudaMemPoolSetAccess = cuMemPoolSetAccess(pool: Opaque, changes: Opaque, count: usize);
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaDeviceGetDefaultMemPool(pool: Opaque, ordinal: c_int) -> Status {
    // SAFETY: the two have one contract.
    in_context(|driver| unsafe { call_driver!(driver, cuDeviceGetDefaultMemPool(pool, driver.device(ordinal)?)) })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaDeviceGetMemPool(pool: Opaque, ordinal: c_int) -> Status {
    // SAFETY: the two have one contract.
    in_context(|driver| unsafe { call_driver!(driver, cuDeviceGetMemPool(pool, driver.device(ordinal)?)) })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaDeviceSetMemPool(ordinal: c_int, pool: Opaque) -> Status {
    // SAFETY: the two have one contract.
    in_context(|driver| unsafe { call_driver!(driver, cuDeviceSetMemPool(driver.device(ordinal)?, pool)) })
}

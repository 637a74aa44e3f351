//! Stream memory operations.

use std::ffi::c_uint;

use ptxkit_cuda_abi::{Address, Status, require};
use ptxkit_driver::{Handle, MemoryOperation, Stream};

use crate::call::with_driver;
use crate::pointers::items;

/// Defines the entry points that queue one operation.
macro_rules! single_operations {
    ($($name:ident($value:ty) = $kind:ident;)*) => {$(
        pub fn $name(stream: Handle<Stream>, address: Address, value: $value, flags: c_uint) -> Status {
            let operation = MemoryOperation::new(MemoryOperation::$kind, address, value.into(), flags);
            with_driver(|driver| driver.operate_on_memory(&[operation], stream))
        }
    )*};
}

single_operations! {
    cuStreamWaitValue32_v2(u32) = WAIT_32;
    cuStreamWaitValue64_v2(u64) = WAIT_64;
    cuStreamWriteValue32_v2(u32) = WRITE_32;
    cuStreamWriteValue64_v2(u64) = WRITE_64;
}

pub unsafe fn cuStreamBatchMemOp_v2(
    stream: Handle<Stream>,
    count: c_uint,
    operations: *const MemoryOperation,
    flags: c_uint,
) -> Status {
    with_driver(|driver| {
        require(flags == 0)?;
        // SAFETY: the caller passes that many.
        driver.operate_on_memory(unsafe { items(operations, count as usize) }?, stream)
    })
}

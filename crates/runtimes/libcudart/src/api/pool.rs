//! Stream-ordered memory. Its pools are the driver's, and their functions are all forwarded.

use ptxkit_cuda_abi::boundary::Out;
use ptxkit_cuda_abi::{Address, Status, Stream};

use crate::call::in_context;

pub fn cudaMallocAsync(address: Out<Address>, size: usize, stream: Stream) -> Status {
    in_context(|driver| address.fill(|| if size == 0 { Ok(0) } else { driver.allocate_stream_ordered(size, stream) }))
}

pub unsafe fn cudaFreeAsync(address: Address, stream: Stream) -> Status {
    // SAFETY: the caller is done with the memory.
    in_context(|driver| if address == 0 { Ok(()) } else { unsafe { driver.free_stream_ordered(address, stream) } })
}

//! Access and copies between devices.

use std::ffi::{c_int, c_uint};

use ptxkit_cuda_abi::boundary::Out;
use ptxkit_cuda_abi::{Address, Copy3d, Direction, Status};
use ptxkit_driver::{Context, Handle, Stream};

use crate::call::with_driver;
use crate::pointers::given;

pub fn cuDeviceCanAccessPeer(can_access: Out<c_int>, device: c_int, peer: c_int) -> Status {
    with_driver(|driver| can_access.fill(|| driver.can_access_peer(device, peer).map(c_int::from)))
}

pub fn cuDeviceGetP2PAttribute(value: Out<c_int>, attribute: c_uint, device: c_int, peer: c_int) -> Status {
    with_driver(|driver| value.fill(|| driver.peer_attribute(attribute, device, peer)))
}

pub fn cuCtxEnablePeerAccess(peer: Handle<Context>, flags: c_uint) -> Status {
    with_driver(|driver| driver.enable_peer_access(peer, flags))
}

pub fn cuCtxDisablePeerAccess(peer: Handle<Context>) -> Status {
    with_driver(|driver| driver.disable_peer_access(peer))
}

pub fn cuMemcpyPeer(
    to: Address,
    to_context: Handle<Context>,
    from: Address,
    from_context: Handle<Context>,
    size: usize,
) -> Status {
    copy_bytes([from, to], [from_context, to_context], size, None)
}

pub unsafe fn cuMemcpy3DPeer(copy: Option<&Copy3d>) -> Status {
    // SAFETY: the caller passes valid host memory.
    unsafe { copy_slices(copy, None) }
}

pub fn cuMemcpyPeerAsync(
    to: Address,
    to_context: Handle<Context>,
    from: Address,
    from_context: Handle<Context>,
    size: usize,
    stream: Handle<Stream>,
) -> Status {
    copy_bytes([from, to], [from_context, to_context], size, Some(stream))
}

pub unsafe fn cuMemcpy3DPeerAsync(copy: Option<&Copy3d>, stream: Handle<Stream>) -> Status {
    // SAFETY: the caller passes valid host memory.
    unsafe { copy_slices(copy, Some(stream)) }
}

fn copy_bytes(
    [from, to]: [Address; 2],
    contexts: [Handle<Context>; 2],
    size: usize,
    stream: Option<Handle<Stream>>,
) -> Status {
    let copy = Copy3d::linear(to, from, size, Direction::DeviceToDevice);
    // SAFETY: the copy names no host memory.
    with_driver(|driver| unsafe { driver.copy_between_peers(&copy, contexts, stream) })
}

/// # Safety
/// Whatever ordinary host memory the copy names is valid.
unsafe fn copy_slices(copy: Option<&Copy3d>, stream: Option<Handle<Stream>>) -> Status {
    with_driver(|driver| {
        let copy = given(copy)?;
        // SAFETY: the contract above.
        unsafe { driver.copy_between_peers(copy, [copy.from.context.into(), copy.to.context.into()], stream) }
    })
}

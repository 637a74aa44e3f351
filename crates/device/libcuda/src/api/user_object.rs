//! User objects.

use std::ffi::c_uint;

use ptxkit_cuda_abi::boundary::Out;
use ptxkit_cuda_abi::{Error, HostFunction, Status, require};
use ptxkit_driver::{Graph, Handle, HostCall, UserObject};

use crate::call::with_driver;

/// `CU_USER_OBJECT_NO_DESTRUCTOR_SYNC`, which a program must pass.
const NO_DESTRUCTOR_SYNC: c_uint = 1;
/// `CU_GRAPH_USER_OBJECT_MOVE`.
const MOVE: c_uint = 1;

pub unsafe fn cuUserObjectCreate(
    object: Out<Handle<UserObject>>,
    data: usize,
    destroy: Option<HostFunction>,
    count: c_uint,
    flags: c_uint,
) -> Status {
    with_driver(|driver| {
        require(flags == NO_DESTRUCTOR_SYNC)?;
        // SAFETY: the caller asks for this call.
        object.fill(|| driver.create_user_object(unsafe { HostCall::new(destroy, data) }, count))
    })
}

pub fn cuUserObjectRetain(object: Handle<UserObject>, count: c_uint) -> Status {
    with_driver(|driver| driver.retain_user_object(object, count, None))
}

pub fn cuUserObjectRelease(object: Handle<UserObject>, count: c_uint) -> Status {
    with_driver(|driver| driver.release_user_object(object, count, None))
}

pub fn cuGraphRetainUserObject(
    graph: Handle<Graph>,
    object: Handle<UserObject>,
    count: c_uint,
    flags: c_uint,
) -> Status {
    with_driver(|driver| match flags {
        0 => driver.retain_user_object(object, count, Some(graph)),
        MOVE => driver.move_user_object(object, count, graph),
        _ => Err(Error::INVALID_VALUE),
    })
}

pub fn cuGraphReleaseUserObject(graph: Handle<Graph>, object: Handle<UserObject>, count: c_uint) -> Status {
    with_driver(|driver| driver.release_user_object(object, count, Some(graph)))
}

//! Streams and events. Their handles and flags are the driver's.

use std::ffi::{c_int, c_uint, c_void};

use ptxkit_cuda_abi::boundary::Out;
use ptxkit_cuda_abi::{Event, HostFunction, Status, Stream, StreamCallback};

use crate::call::{given, in_context};

pub fn cudaStreamCreate(stream: Out<Stream>) -> Status {
    in_context(|driver| stream.fill(|| driver.create_stream(0, 0)))
}

pub fn cudaStreamCreateWithFlags(stream: Out<Stream>, flags: c_uint) -> Status {
    in_context(|driver| stream.fill(|| driver.create_stream(flags, 0)))
}

pub fn cudaStreamCreateWithPriority(stream: Out<Stream>, flags: c_uint, priority: c_int) -> Status {
    in_context(|driver| stream.fill(|| driver.create_stream(flags, priority)))
}

pub fn cudaStreamGetFlags(stream: Stream, flags: Out<c_uint>) -> Status {
    in_context(|driver| flags.fill(|| driver.stream_flags(stream)))
}

pub fn cudaStreamGetPriority(stream: Stream, priority: Out<c_int>) -> Status {
    in_context(|driver| priority.fill(|| driver.stream_priority(stream)))
}

pub unsafe fn cudaStreamAddCallback(
    stream: Stream,
    callback: Option<StreamCallback<Stream>>,
    data: *mut c_void,
    flags: c_uint,
) -> Status {
    // SAFETY: the caller asks for this call.
    in_context(|driver| unsafe { driver.add_callback(stream, given(callback)?, data, flags) })
}

pub unsafe fn cudaLaunchHostFunc(stream: Stream, function: Option<HostFunction>, data: *mut c_void) -> Status {
    // SAFETY: the caller asks for this call.
    in_context(|driver| unsafe { driver.launch_host_function(stream, given(function)?, data) })
}

pub fn cudaEventCreate(event: Out<Event>) -> Status {
    in_context(|driver| event.fill(|| driver.create_event(0)))
}

pub fn cudaEventCreateWithFlags(event: Out<Event>, flags: c_uint) -> Status {
    in_context(|driver| event.fill(|| driver.create_event(flags)))
}

pub fn cudaEventElapsedTime(milliseconds: Out<f32>, start: Event, end: Event) -> Status {
    in_context(|driver| milliseconds.fill(|| driver.milliseconds_between(start, end)))
}

//! Streams and events.

use std::ffi::{c_int, c_uint};

use ptxkit_cuda_abi::boundary::Out;
use ptxkit_cuda_abi::{Error, HostFunction, Status, StreamCallback};
use ptxkit_driver::{Context, Event, Handle, HostCall, Stream};

use crate::call::with_driver;

pub fn cuStreamCreate(stream: Out<Handle<Stream>>, flags: c_uint) -> Status {
    with_driver(|driver| stream.fill(|| driver.create_stream(flags, 0)))
}

pub fn cuStreamCreateWithPriority(stream: Out<Handle<Stream>>, flags: c_uint, priority: c_int) -> Status {
    with_driver(|driver| stream.fill(|| driver.create_stream(flags, priority)))
}

pub fn cuStreamDestroy_v2(stream: Handle<Stream>) -> Status {
    with_driver(|driver| driver.destroy_stream(stream))
}

pub fn cuStreamGetFlags(stream: Handle<Stream>, flags: Out<c_uint>) -> Status {
    with_driver(|driver| flags.fill(|| Ok(driver.stream_or_captured(stream)?.flags())))
}

pub fn cuStreamGetPriority(stream: Handle<Stream>, priority: Out<c_int>) -> Status {
    with_driver(|driver| priority.fill(|| Ok(driver.stream_or_captured(stream)?.attributes().priority())))
}

pub fn cuStreamGetId(stream: Handle<Stream>, id: Out<u64>) -> Status {
    with_driver(|driver| id.fill(|| Ok(driver.stream_or_captured(stream)?.id())))
}

pub fn cuStreamGetDevice(stream: Handle<Stream>, device: Out<c_int>) -> Status {
    with_driver(|driver| device.fill(|| Ok(driver.stream_or_captured(stream)?.device())))
}

pub fn cuStreamGetCtx(stream: Handle<Stream>, context: Out<Handle<Context>>) -> Status {
    with_driver(|driver| context.fill(|| Ok(driver.stream_or_captured(stream)?.context())))
}

pub fn cuStreamGetCtx_v2(stream: Handle<Stream>, context: Out<Handle<Context>>, green_context: Out<usize>) -> Status {
    with_driver(|driver| {
        driver.stream_or_captured(stream).map(|it| context.fill_both_if_wanted(&green_context, (it.context(), 0)))
    })
}

/// Gives the null handle, since the device has no green contexts.
pub fn cuStreamGetGreenCtx(stream: Handle<Stream>, green_context: Out<usize>) -> Status {
    with_driver(|driver| green_context.fill(|| driver.stream_or_captured(stream).map(|_| 0)))
}

pub fn cuStreamQuery(stream: Handle<Stream>) -> Status {
    with_driver(|driver| driver.stream(stream)?.query())
}

pub fn cuStreamSynchronize(stream: Handle<Stream>) -> Status {
    with_driver(|driver| driver.stream(stream)?.synchronize())
}

pub fn cuStreamWaitEvent(stream: Handle<Stream>, event: Handle<Event>, flags: c_uint) -> Status {
    with_driver(|driver| driver.wait_for_event(stream, event, flags))
}

pub unsafe fn cuStreamAddCallback(
    stream: Handle<Stream>,
    callback: Option<StreamCallback<Handle<Stream>>>,
    data: usize,
    flags: c_uint,
) -> Status {
    with_driver(|driver| {
        let callback = callback.filter(|_| flags == 0).ok_or(Error::INVALID_VALUE)?;
        // SAFETY: the caller asks for this call.
        driver.stream(stream)?.call(move |health| unsafe { callback(stream, health.into(), data) })
    })
}

pub unsafe fn cuLaunchHostFunc(stream: Handle<Stream>, function: Option<HostFunction>, data: usize) -> Status {
    // SAFETY: the caller asks for this call.
    with_driver(|driver| driver.call_host(unsafe { HostCall::new(function, data) }, stream))
}

pub fn cuEventRecord(event: Handle<Event>, stream: Handle<Stream>) -> Status {
    with_driver(|driver| driver.record_event(event, stream, 0))
}

pub fn cuEventRecordWithFlags(event: Handle<Event>, stream: Handle<Stream>, flags: c_uint) -> Status {
    with_driver(|driver| driver.record_event(event, stream, flags))
}

pub fn cuEventCreate(event: Out<Handle<Event>>, flags: c_uint) -> Status {
    with_driver(|driver| event.fill(|| driver.create_event(flags)))
}

pub fn cuEventDestroy_v2(event: Handle<Event>) -> Status {
    with_driver(|driver| driver.destroy_event(event))
}

pub fn cuEventQuery(event: Handle<Event>) -> Status {
    with_driver(|driver| driver.event(event)?.query())
}

pub fn cuEventSynchronize(event: Handle<Event>) -> Status {
    with_driver(|driver| driver.event(event)?.synchronize())
}

pub fn cuEventElapsedTime(milliseconds: Out<f32>, start: Handle<Event>, end: Handle<Event>) -> Status {
    with_driver(|driver| milliseconds.fill(|| driver.event(start)?.milliseconds_until(&*driver.event(end)?)))
}

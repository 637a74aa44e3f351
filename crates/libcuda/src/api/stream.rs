//! Streams and events.

use std::ffi::{c_int, c_uint};

use ptxkit_cpu::{Event, Handle, Stream};
use ptxkit_cuapi::abi::{HostFunction, StreamCallback};
use ptxkit_cuapi::boundary::Out;
use ptxkit_cuapi::{Error, Status, require};

use crate::call::with_driver;

#[unsafe(no_mangle)]
extern "C" fn cuStreamCreate(stream: Out<Handle<Stream>>, flags: c_uint) -> Status {
    with_driver(|driver| stream.fill(|| driver.create_stream(flags)))
}

/// A priority is clamped to the device's range, which holds only zero.
#[unsafe(no_mangle)]
extern "C" fn cuStreamCreateWithPriority(stream: Out<Handle<Stream>>, flags: c_uint, _priority: c_int) -> Status {
    with_driver(|driver| stream.fill(|| driver.create_stream(flags)))
}

#[unsafe(no_mangle)]
extern "C" fn cuStreamDestroy_v2(stream: Handle<Stream>) -> Status {
    with_driver(|driver| driver.destroy_stream(stream))
}

#[unsafe(no_mangle)]
extern "C" fn cuStreamGetFlags(stream: Handle<Stream>, flags: Out<c_uint>) -> Status {
    with_driver(|driver| flags.fill(|| Ok(driver.stream(stream)?.flags())))
}

#[unsafe(no_mangle)]
extern "C" fn cuStreamGetPriority(stream: Handle<Stream>, priority: Out<c_int>) -> Status {
    with_driver(|driver| priority.fill(|| driver.stream(stream).map(|_| 0)))
}

#[unsafe(no_mangle)]
extern "C" fn cuStreamQuery(stream: Handle<Stream>) -> Status {
    with_driver(|driver| driver.stream(stream)?.query())
}

#[unsafe(no_mangle)]
extern "C" fn cuStreamSynchronize(stream: Handle<Stream>) -> Status {
    with_driver(|driver| driver.stream(stream)?.synchronize())
}

#[unsafe(no_mangle)]
extern "C" fn cuStreamWaitEvent(stream: Handle<Stream>, event: Handle<Event>, flags: c_uint) -> Status {
    with_driver(|driver| {
        // The only flag is for stream capture.
        require(flags == 0)?;
        driver.event(event)?.hold_up(&driver.stream(stream)?)
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cuStreamAddCallback(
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

#[unsafe(no_mangle)]
unsafe extern "C" fn cuLaunchHostFunc(stream: Handle<Stream>, function: Option<HostFunction>, data: usize) -> Status {
    with_driver(|driver| {
        let function = function.ok_or(Error::INVALID_VALUE)?;
        driver.stream(stream)?.call(move |health| {
            if health.is_ok() {
                // SAFETY: the caller asks for this call.
                unsafe { function(data) }
            }
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn cuEventCreate(event: Out<Handle<Event>>, flags: c_uint) -> Status {
    with_driver(|driver| event.fill(|| driver.create_event(flags)))
}

#[unsafe(no_mangle)]
extern "C" fn cuEventDestroy_v2(event: Handle<Event>) -> Status {
    with_driver(|driver| driver.destroy_event(event))
}

#[unsafe(no_mangle)]
extern "C" fn cuEventRecord(event: Handle<Event>, stream: Handle<Stream>) -> Status {
    with_driver(|driver| driver.event(event)?.record(&driver.stream(stream)?))
}

#[unsafe(no_mangle)]
extern "C" fn cuEventQuery(event: Handle<Event>) -> Status {
    with_driver(|driver| driver.event(event)?.query())
}

#[unsafe(no_mangle)]
extern "C" fn cuEventSynchronize(event: Handle<Event>) -> Status {
    with_driver(|driver| driver.event(event)?.synchronize())
}

#[unsafe(no_mangle)]
extern "C" fn cuEventElapsedTime(milliseconds: Out<f32>, start: Handle<Event>, end: Handle<Event>) -> Status {
    with_driver(|driver| milliseconds.fill(|| driver.event(start)?.milliseconds_until(&*driver.event(end)?)))
}

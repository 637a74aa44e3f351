//! Streams and events. Their handles and flags are the driver's.

use std::ffi::{c_int, c_uint};

use ptxkit_cuda_abi::boundary::Out;
use ptxkit_cuda_abi::{Event, HostFunction, Status, Stream, StreamCallback, with_per_thread_twin};

use super::given;
use crate::call::in_context;
use crate::forward::{Opaque, call_driver, forwarded};

#[unsafe(no_mangle)]
extern "C" fn cudaStreamCreate(stream: Out<Stream>) -> Status {
    in_context(|driver| stream.fill(|| driver.create_stream(0, 0)))
}

#[unsafe(no_mangle)]
extern "C" fn cudaStreamCreateWithFlags(stream: Out<Stream>, flags: c_uint) -> Status {
    in_context(|driver| stream.fill(|| driver.create_stream(flags, 0)))
}

#[unsafe(no_mangle)]
extern "C" fn cudaStreamCreateWithPriority(stream: Out<Stream>, flags: c_uint, priority: c_int) -> Status {
    in_context(|driver| stream.fill(|| driver.create_stream(flags, priority)))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaStreamDestroy(stream: Stream) -> Status {
    // SAFETY: the caller is done with the handle.
    in_context(|driver| unsafe { driver.destroy_stream(stream) })
}

with_per_thread_twin! { "_ptsz"
    fn cudaStreamGetFlags(stream: Stream, flags: Out<c_uint>) {
        in_context(|driver| flags.fill(|| driver.stream_flags(stream)))
    }

    fn cudaStreamGetPriority(stream: Stream, priority: Out<c_int>) {
        in_context(|driver| priority.fill(|| driver.stream_priority(stream)))
    }

    fn cudaStreamQuery(stream: Stream) {
        in_context(|driver| driver.query_stream(stream))
    }

    fn cudaStreamSynchronize(stream: Stream) {
        in_context(|driver| driver.synchronize_stream(stream))
    }

    fn cudaStreamWaitEvent(stream: Stream, event: Event, flags: c_uint) {
        in_context(|driver| driver.wait_for_event(stream, event, flags))
    }

    fn cudaStreamAddCallback(stream: Stream, callback: Option<StreamCallback<Stream>>, data: usize, flags: c_uint) {
        // SAFETY: the caller asks for this call.
        in_context(|driver| unsafe { driver.add_callback(stream, given(callback)?, data, flags) })
    }

    fn cudaLaunchHostFunc(stream: Stream, function: Option<HostFunction>, data: usize) {
        // SAFETY: the caller asks for this call.
        in_context(|driver| unsafe { driver.launch_host_function(stream, given(function)?, data) })
    }

    fn cudaEventRecord(event: Event, stream: Stream) {
        in_context(|driver| driver.record_event(event, stream))
    }
}

forwarded! { "_ptsz"
    cudaStreamGetId = cuStreamGetId(stream: Stream, id: Opaque);
    cudaStreamGetDevice = cuStreamGetDevice(stream: Stream, device: Opaque);
    cudaEventRecordWithFlags = cuEventRecordWithFlags(event: Event, stream: Stream, flags: c_uint);
}

#[unsafe(no_mangle)]
extern "C" fn cudaEventCreate(event: Out<Event>) -> Status {
    in_context(|driver| event.fill(|| driver.create_event(0)))
}

#[unsafe(no_mangle)]
extern "C" fn cudaEventCreateWithFlags(event: Out<Event>, flags: c_uint) -> Status {
    in_context(|driver| event.fill(|| driver.create_event(flags)))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaEventDestroy(event: Event) -> Status {
    // SAFETY: the caller is done with the handle.
    in_context(|driver| unsafe { driver.destroy_event(event) })
}

#[unsafe(no_mangle)]
extern "C" fn cudaEventQuery(event: Event) -> Status {
    in_context(|driver| driver.query_event(event))
}

#[unsafe(no_mangle)]
extern "C" fn cudaEventSynchronize(event: Event) -> Status {
    in_context(|driver| driver.synchronize_event(event))
}

#[unsafe(no_mangle)]
extern "C" fn cudaEventElapsedTime(milliseconds: Out<f32>, start: Event, end: Event) -> Status {
    in_context(|driver| milliseconds.fill(|| driver.milliseconds_between(start, end)))
}

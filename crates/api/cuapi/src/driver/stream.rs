use std::ffi::{c_int, c_uint};

use ptxkit_cuda_abi::{Event, HostFunction, Result, Stream, StreamCallback};

use super::{Driver, returned};

impl Driver {
    pub fn create_stream(&self, flags: c_uint, priority: c_int) -> Result<Stream> {
        returned(|stream| self.symbols.cuStreamCreateWithPriority(stream, flags, priority))
    }

    /// # Safety
    /// The handle is not used again.
    pub unsafe fn destroy_stream(&self, stream: Stream) -> Result<()> {
        // SAFETY: the contract above.
        unsafe { self.symbols.cuStreamDestroy_v2(stream) }
    }

    pub fn stream_flags(&self, stream: Stream) -> Result<c_uint> {
        returned(|flags| self.symbols.cuStreamGetFlags(stream, flags))
    }

    pub fn stream_priority(&self, stream: Stream) -> Result<c_int> {
        returned(|priority| self.symbols.cuStreamGetPriority(stream, priority))
    }

    /// Gives `NOT_READY` while there is work left.
    pub fn query_stream(&self, stream: Stream) -> Result<()> {
        self.symbols.cuStreamQuery(stream)
    }

    pub fn synchronize_stream(&self, stream: Stream) -> Result<()> {
        self.symbols.cuStreamSynchronize(stream)
    }

    pub fn wait_for_event(&self, stream: Stream, event: Event, flags: c_uint) -> Result<()> {
        self.symbols.cuStreamWaitEvent(stream, event, flags)
    }

    /// # Safety
    /// `callback` may be called with `data`, later and from another thread.
    pub unsafe fn add_callback(
        &self,
        stream: Stream,
        callback: StreamCallback<Stream>,
        data: usize,
        flags: c_uint,
    ) -> Result<()> {
        // SAFETY: the contract above.
        unsafe { self.symbols.cuStreamAddCallback(stream, callback, data, flags) }
    }

    /// # Safety
    /// `function` may be called with `data`, later and from another thread.
    pub unsafe fn launch_host_function(&self, stream: Stream, function: HostFunction, data: usize) -> Result<()> {
        // SAFETY: the contract above.
        unsafe { self.symbols.cuLaunchHostFunc(stream, function, data) }
    }

    pub fn create_event(&self, flags: c_uint) -> Result<Event> {
        returned(|event| self.symbols.cuEventCreate(event, flags))
    }

    /// # Safety
    /// The handle is not used again.
    pub unsafe fn destroy_event(&self, event: Event) -> Result<()> {
        // SAFETY: the contract above.
        unsafe { self.symbols.cuEventDestroy_v2(event) }
    }

    pub fn record_event(&self, event: Event, stream: Stream) -> Result<()> {
        self.symbols.cuEventRecord(event, stream)
    }

    /// Gives `NOT_READY` until the event has happened.
    pub fn query_event(&self, event: Event) -> Result<()> {
        self.symbols.cuEventQuery(event)
    }

    pub fn synchronize_event(&self, event: Event) -> Result<()> {
        self.symbols.cuEventSynchronize(event)
    }

    pub fn milliseconds_between(&self, start: Event, end: Event) -> Result<f32> {
        returned(|milliseconds| self.symbols.cuEventElapsedTime(milliseconds, start, end))
    }
}

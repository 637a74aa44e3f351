use std::ffi::{c_int, c_uint, c_void};

use ptxkit_cuda_abi::{Event, HostFunction, Result, Stream, StreamCallback};

use super::{Driver, returned};

impl Driver {
    pub fn create_stream(&self, flags: c_uint, priority: c_int) -> Result<Stream> {
        returned(|stream| self.symbols.safe().cuStreamCreateWithPriority(stream, flags, priority))
    }

    pub fn stream_flags(&self, stream: Stream) -> Result<c_uint> {
        returned(|flags| self.symbols.safe().cuStreamGetFlags(stream, flags))
    }

    pub fn stream_priority(&self, stream: Stream) -> Result<c_int> {
        returned(|priority| self.symbols.safe().cuStreamGetPriority(stream, priority))
    }

    /// Gives `NOT_READY` while there is work left.
    pub fn query_stream(&self, stream: Stream) -> Result<()> {
        self.symbols.safe().cuStreamQuery(stream)
    }

    pub fn synchronize_stream(&self, stream: Stream) -> Result<()> {
        self.symbols.safe().cuStreamSynchronize(stream)
    }

    /// # Safety
    /// `callback` may be called with `data`, later and from another thread.
    pub unsafe fn add_callback(
        &self,
        stream: Stream,
        callback: StreamCallback<Stream>,
        data: *mut c_void,
        flags: c_uint,
    ) -> Result<()> {
        // SAFETY: the contract above.
        unsafe { self.symbols.cuStreamAddCallback(stream, Some(callback), data, flags) }
    }

    /// # Safety
    /// `function` may be called with `data`, later and from another thread.
    pub unsafe fn launch_host_function(&self, stream: Stream, function: HostFunction, data: *mut c_void) -> Result<()> {
        // SAFETY: the contract above.
        unsafe { self.symbols.cuLaunchHostFunc(stream, Some(function), data) }
    }

    pub fn create_event(&self, flags: c_uint) -> Result<Event> {
        returned(|event| self.symbols.safe().cuEventCreate(event, flags))
    }

    pub fn milliseconds_between(&self, start: Event, end: Event) -> Result<f32> {
        returned(|milliseconds| self.symbols.safe().cuEventElapsedTime(milliseconds, start, end))
    }
}

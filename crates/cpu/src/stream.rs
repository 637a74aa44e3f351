//! Streams, and the rule by which the legacy default stream takes turns with the others.

use std::cell::Cell;
use std::ffi::c_uint;
use std::sync::Arc;

use ptxkit_cuapi::abi::stream_flag::NON_BLOCKING;
use ptxkit_cuapi::boundary::contain_panic;
use ptxkit_cuapi::{Error, Result};

use crate::context::Blocking;
use crate::queue::{Mark, Queue};
use crate::{Context, Driver, Handle, output};

const LEGACY: Handle<Stream> = Handle::reserved(1);
const PER_THREAD: Handle<Stream> = Handle::reserved(2);

thread_local! {
    static IS_IN_HOST_FUNCTION: Cell<bool> = const { Cell::new(false) };
}

#[derive(Clone)]
pub struct Stream {
    pub(crate) context: Arc<Context>,
    queue: Arc<Queue>,
    blocking: Blocking,
}

/// Whether this thread is running a stream's host function. That may not call CUDA, where it could wait for itself.
pub fn is_in_host_function() -> bool {
    IS_IN_HOST_FUNCTION.get()
}

impl Driver {
    pub fn create_stream(&self, flags: c_uint) -> Result<Handle<Stream>> {
        let context = self.current()?;
        let blocking = match flags {
            0 => Blocking::Yes,
            NON_BLOCKING => Blocking::No,
            _ => return Err(Error::INVALID_VALUE),
        };
        Ok(self.streams.add(Stream { queue: context.add_queue(blocking), context, blocking }))
    }

    /// What is queued still runs.
    pub fn destroy_stream(&self, handle: Handle<Stream>) -> Result<()> {
        let stream = self.streams.remove(handle)?;
        stream.queue.close();
        stream.context.health()
    }

    /// A stream in which work can be done. The default streams are those of the current context.
    pub fn stream(&self, handle: Handle<Stream>) -> Result<Stream> {
        if ![Handle::NULL, LEGACY, PER_THREAD].contains(&handle) {
            let stream = self.streams.get(handle)?;
            return stream.context.health().map(|()| Stream::clone(&stream));
        }
        let context = self.current()?;
        let queue = if handle == PER_THREAD { context.per_thread_queue() } else { Arc::clone(&context.default_queue) };
        Ok(Stream { context, queue, blocking: Blocking::Yes })
    }
}

impl Stream {
    pub fn flags(&self) -> c_uint {
        if self.blocking == Blocking::No { NON_BLOCKING } else { 0 }
    }

    pub fn synchronize(&self) -> Result<()> {
        self.context.wait_for(&self.work_to_wait_for())
    }

    pub fn query(&self) -> Result<()> {
        self.context.query(&self.work_to_wait_for())
    }

    /// Calls `function` in its turn, even if the context has failed by then, and tells it which is the case.
    pub fn call(&self, function: impl FnOnce(Result<()>) + Send + 'static) -> Result<()> {
        let context = Arc::clone(&self.context);
        let work = move || {
            output::flush();
            IS_IN_HOST_FUNCTION.set(true);
            function(context.health());
            IS_IN_HOST_FUNCTION.set(false);
        };
        self.queue.push(self.implicit_dependencies(), work).map(drop)
    }

    /// Queues work for the device, which is skipped if the context has failed by its turn.
    pub(crate) fn submit(&self, after: Option<Mark>, work: impl FnOnce(&Context) + Send + 'static) -> Result<Mark> {
        let context = Arc::clone(&self.context);
        let mut dependencies = self.implicit_dependencies();
        dependencies.extend(after);
        self.queue.push(dependencies, move || {
            if let Err(error) = contain_panic(|| context.health().map(|()| work(&context))) {
                context.fail(error, || ());
            }
        })
    }

    /// All that new work in this stream would come after.
    pub(crate) fn predecessors(&self) -> Vec<Mark> {
        let mut marks = self.implicit_dependencies();
        marks.extend(self.queue.pending());
        marks
    }

    /// To wait for the default stream is to wait for all that it takes turns with; another stream has only its own.
    fn work_to_wait_for(&self) -> Vec<Mark> {
        if self.is_default() { self.predecessors() } else { Vec::from_iter(self.queue.pending()) }
    }

    fn implicit_dependencies(&self) -> Vec<Mark> {
        match self.blocking {
            _ if self.is_default() => self.context.pending(|blocking| blocking == Blocking::Yes),
            Blocking::Yes => Vec::from_iter(self.context.default_queue.pending()),
            Blocking::No => Vec::new(),
        }
    }

    fn is_default(&self) -> bool {
        Arc::ptr_eq(&self.queue, &self.context.default_queue)
    }
}

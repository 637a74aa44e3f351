//! Streams, and the rule by which the legacy default stream takes turns with the others.

use std::cell::Cell;
use std::ffi::{c_int, c_uint};
use std::sync::Arc;

use parking_lot::MutexGuard;
use ptxkit_cuda_abi::boundary::contain_panic;
use ptxkit_cuda_abi::per_thread::default_stream_is_per_thread;
use ptxkit_cuda_abi::stream_flag::NON_BLOCKING;
use ptxkit_cuda_abi::{Error, HostFunction, Result};
use ptxkit_schedule::{Tool, Track};

use crate::context::Blocking;
use crate::queue::{Mark, Queue};
use crate::stream_threads::{Continuation, WorkKind};
use crate::trail::Announced;
use crate::{Attributes, Context, Driver, Handle, NodeKind, output};

const LEGACY: Handle<Stream> = Handle::reserved(1);
const PER_THREAD: Handle<Stream> = Handle::reserved(2);

thread_local! {
    static IS_IN_STREAM_WORK: Cell<bool> = const { Cell::new(false) };
}

#[derive(Clone)]
pub struct Stream {
    pub(crate) context: Arc<Context>,
    queue: Arc<Queue>,
    blocking: Blocking,
    /// The track of a graph's node. Its work runs in this stream, and is ordered only by the graph's edges.
    branch: Option<Track>,
}

/// `CUDA_HOST_NODE_PARAMS`. Whoever makes one asks for the call, at any later time and on any thread.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct HostCall {
    function: Option<HostFunction>,
    data: usize,
}

/// Whether this thread is running a stream's work. A host function may not call CUDA, where it could wait for itself,
/// and nor may a signal handler that has interrupted other work.
pub fn is_in_stream_work() -> bool {
    IS_IN_STREAM_WORK.get()
}

/// Runs a stream's work on this thread, and refuses the calls that it makes.
pub(crate) fn without_api(function: impl FnOnce()) {
    IS_IN_STREAM_WORK.set(true);
    function();
    IS_IN_STREAM_WORK.set(false);
}

impl Driver {
    pub fn create_stream(&self, flags: c_uint, priority: c_int) -> Result<Handle<Stream>> {
        let context = self.current()?;
        let blocking = match flags {
            0 => Blocking::Yes,
            NON_BLOCKING => Blocking::No,
            _ => return Err(Error::INVALID_VALUE),
        };
        let stream = Stream { queue: context.add_queue(), context, blocking, branch: None };
        *stream.attributes() = Attributes::with_priority(priority);
        Ok(self.streams.add(stream))
    }

    /// What is queued still runs.
    pub fn destroy_stream(&self, handle: Handle<Stream>) -> Result<()> {
        let stream = self.streams.remove(handle)?;
        self.abandon_captures(|origin| *origin == *stream);
        stream.queue.close();
        self.tool.inspect(|tool| tool.track_ended(stream.track()));
        stream.context.health()
    }

    /// A stream in which work can be done now, which one that is being captured is not.
    pub fn stream(&self, handle: Handle<Stream>) -> Result<Stream> {
        let stream = self.stream_or_captured(handle)?;
        self.check_not_captured(&stream).map(|()| stream)
    }

    /// The default streams are those of the current context.
    pub fn stream_or_captured(&self, handle: Handle<Stream>) -> Result<Stream> {
        if ![Handle::NULL, LEGACY, PER_THREAD].contains(&handle) {
            let stream = self.streams.get(handle)?;
            return stream.context.health().map(|()| Stream::clone(&stream));
        }
        let context = self.current()?;
        let is_per_thread = handle == PER_THREAD || (handle == Handle::NULL && default_stream_is_per_thread());
        let queue = if is_per_thread { context.per_thread_queue() } else { Arc::clone(&context.default_queue) };
        Ok(Stream { context, queue, blocking: Blocking::Yes, branch: None })
    }

    pub fn call_host(&self, call: HostCall, stream: Handle<Stream>) -> Result<()> {
        let operation = call.into_node_kind()?;
        if self.capture(stream, || Ok(operation))? { Ok(()) } else { call.submit(&self.stream(stream)?) }
    }
}

impl HostCall {
    /// # Safety
    /// `function` may be called with `data`, later and from another thread.
    pub unsafe fn new(function: Option<HostFunction>, data: usize) -> Self {
        Self { function, data }
    }

    pub fn into_node_kind(self) -> Result<NodeKind> {
        self.function.map(|_| NodeKind::Host(self)).ok_or(Error::INVALID_VALUE)
    }

    pub(crate) fn submit(self, stream: &Stream) -> Result<()> {
        stream.call(move |health| health.into_iter().for_each(|()| self.run()))
    }

    pub(crate) fn run(self) {
        // SAFETY: the maker of this value asked for the call.
        self.function.into_iter().for_each(|function| unsafe { function(self.data) });
    }
}

impl PartialEq for Stream {
    fn eq(&self, other: &Self) -> bool {
        self.queue.id == other.queue.id
    }
}

impl Stream {
    pub fn id(&self) -> u64 {
        self.queue.id.0
    }

    pub fn context(&self) -> Handle<Context> {
        self.context.handle
    }

    pub fn device(&self) -> c_int {
        self.context.device
    }

    pub fn flags(&self) -> c_uint {
        if self.blocking == Blocking::No { NON_BLOCKING } else { 0 }
    }

    pub fn attributes(&self) -> MutexGuard<'_, Attributes> {
        self.queue.attributes.lock()
    }

    pub fn synchronize(&self) -> Result<()> {
        let result = self.context.wait_for(&self.work_to_wait_for());
        self.show_work_to_host();
        result
    }

    pub fn query(&self) -> Result<()> {
        self.context.query(&self.work_to_wait_for()).inspect(|()| self.show_work_to_host())
    }

    /// Calls `function` in its turn, even if the context has failed by then, and tells it which is the case.
    pub fn call(&self, function: impl FnOnce(Result<()>) + Send + 'static) -> Result<()> {
        let (context, announced) = (Arc::clone(&self.context), self.announce());
        let work = move || {
            output::drain();
            without_api(|| match announced {
                Some(Announced { tool, work }) => {
                    tool.run_host_function(&work, Box::new(|| function(context.health())))
                }
                None => function(context.health()),
            });
            None
        };
        self.push(self.implicit_dependencies(), WorkKind::HostFunction, work).map(drop)
    }

    /// Queues work for the device, which is skipped if the context has failed by its turn.
    pub(crate) fn submit(&self, after: Option<Mark>, work: impl FnOnce(&Context) + Send + 'static) -> Result<Mark> {
        self.submit_suspendable(after, WorkKind::Short, |context| {
            work(context);
            None
        })
    }

    /// As [`Self::submit`], for work that gives the rest of itself if it has to wait for another stream or the host.
    pub(crate) fn submit_suspendable(
        &self,
        after: Option<Mark>,
        kind: WorkKind,
        work: impl FnOnce(&Arc<Context>) -> Option<Continuation> + Send + 'static,
    ) -> Result<Mark> {
        let context = Arc::clone(&self.context);
        let mut dependencies = self.implicit_dependencies();
        dependencies.extend(after);
        // A tool takes a host that waits to be doing nothing else.
        let kind = if context.tool.is_some() { WorkKind::Device } else { kind };
        self.push(dependencies, kind, move || {
            let started = contain_panic(|| context.health().map(|()| work(&context)));
            let mut rest = started.map_err(|error| context.fail(error, || ())).ok().flatten()?;
            Some(Box::new(move || {
                contain_panic(|| Ok(rest())).map_err(|error| context.fail(error, || ())).ok().flatten()
            }))
        })
    }

    fn push(
        &self,
        after: Vec<Mark>,
        kind: WorkKind,
        work: impl FnOnce() -> Option<Continuation> + Send + 'static,
    ) -> Result<Mark> {
        let push = || self.queue.push(after, kind, work);
        if self.is_default() { push() } else { self.context.busy.while_pushing(&self.queue, self.blocking, push) }
    }

    pub(crate) fn track(&self) -> Track {
        self.branch.unwrap_or(Track(self.id()))
    }

    /// This stream, for the work of a graph's node that has the given track.
    pub(crate) fn branch(&self, track: Track) -> Self {
        Self { branch: Some(track), ..self.clone() }
    }

    /// A new stream that takes turns with none, for work that a task of this one queues as it runs.
    pub(crate) fn inner(&self, branch: Option<Track>) -> Self {
        Self { context: Arc::clone(&self.context), queue: Queue::unbounded(), blocking: Blocking::No, branch }
    }

    /// Tells the tool, if there is one, of a step in this stream. `tell` gets the track once that follows the host and
    /// the streams that it takes turns with.
    pub(crate) fn tell_in_order<T>(&self, tell: impl FnOnce(&'static dyn Tool, Track) -> T) -> Option<T> {
        let (tool, track) = (self.context.tool?, self.track());
        if self.branch.is_some() {
            return Some(tell(tool, track));
        }
        let trails = self.context.trails.as_ref()?.lock();
        tool.ordered(Track::HOST, track);
        match self.blocking {
            _ if self.is_default() => trails.blocking.precede(track),
            Blocking::Yes => tool.ordered(Track(self.context.default_queue.id.0), track),
            Blocking::No => {}
        }
        let told = tell(tool, track);
        trails.all.follow(track);
        if self.blocking == Blocking::Yes {
            trails.blocking.follow(track);
        }
        Some(told)
    }

    /// Tells the tool of a piece of work that is about to be queued.
    pub(crate) fn announce(&self) -> Option<Announced> {
        self.tell_in_order(|tool, track| Some(Announced { tool, work: tool.work_queued(track)? }))?
    }

    /// Tells the tool that the host's next calls come after the stream's work so far.
    pub(crate) fn show_work_to_host(&self) {
        self.tell_in_order(|tool, track| tool.ordered(track, Track::HOST));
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
            _ if self.is_default() => self.context.busy.pending(|blocking| blocking == Blocking::Yes),
            Blocking::Yes => Vec::from_iter(self.context.default_queue.pending()),
            Blocking::No => Vec::new(),
        }
    }

    /// Whether this is the legacy default stream, and new work in it would come after that in `other`.
    pub(crate) fn implicitly_follows(&self, other: &Self) -> bool {
        self.is_default() && other.blocking == Blocking::Yes && Arc::ptr_eq(&self.context, &other.context)
    }

    pub fn is_default(&self) -> bool {
        Arc::ptr_eq(&self.queue, &self.context.default_queue)
    }
}

//! Events: marks in a stream that the host and other streams can wait for, and that note when they were reached.

use std::ffi::c_uint;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use parking_lot::Mutex;
use ptxkit_cuda_abi::event_flag::{BLOCKING_SYNC, DISABLE_TIMING, INTERPROCESS};
use ptxkit_cuda_abi::{Error, IpcHandle, Result, require};
use ptxkit_schedule::{Track, Usage};

use crate::capture::CapturePoint;
use crate::queue::Mark;
use crate::shared_event::SharedEvent;
use crate::trail::Trail;
use crate::{Context, Driver, Handle, NodeKind, Stream};

/// `CU_EVENT_RECORD_EXTERNAL` and `CU_EVENT_WAIT_EXTERNAL`, which make a node of the call, and so need a capture.
const EXTERNAL: c_uint = 1;

pub struct Event {
    handle: Handle<Event>,
    pub(crate) context: Arc<Context>,
    is_timed: bool,
    /// The latest in this process.
    latest: Mutex<Option<Recording>>,
    /// For an event that other processes may record and wait for too.
    shared: Option<SharedEvent>,
}

enum Recording {
    Queued {
        /// `None` if there was nothing to wait for.
        mark: Option<Mark>,
        time: Arc<OnceLock<Instant>>,
        /// For the tool: it follows the work that came before, even if that was done.
        trail: Option<Arc<Trail>>,
    },
    Captured(CapturePoint),
}

impl Driver {
    pub fn create_event(&self, flags: c_uint) -> Result<Handle<Event>> {
        let (context, is_timed) = (self.current()?, flags & DISABLE_TIMING == 0);
        let shared = match flags & !(BLOCKING_SYNC | DISABLE_TIMING) {
            0 => None,
            INTERPROCESS if !is_timed => Some(SharedEvent::create(self.board(context.device)?)?),
            _ => return Err(Error::INVALID_VALUE),
        };
        Ok(self.events.add_with(|handle| Event { handle, context, is_timed, latest: Mutex::new(None), shared }))
    }

    pub fn export_event(&self, handle: Handle<Event>) -> Result<IpcHandle> {
        self.event_or_captured(handle)?.shared.as_ref().map(SharedEvent::handle).ok_or(Error::INVALID_HANDLE)
    }

    pub fn open_event(&self, handle: &IpcHandle) -> Result<Handle<Event>> {
        let (context, shared) = (self.current()?, Some(SharedEvent::open(handle)?));
        Ok(self.events.add_with(|handle| Event { handle, context, is_timed: false, latest: Mutex::new(None), shared }))
    }

    pub fn destroy_event(&self, handle: Handle<Event>) -> Result<()> {
        self.events.remove(handle)?.context.health()
    }

    /// An event that the host may ask about, which one that stands for captured work is not.
    pub fn event(&self, handle: Handle<Event>) -> Result<Arc<Event>> {
        let event = self.event_or_captured(handle)?;
        event.capture_point().map_or(Ok(event), |point| Err(self.invalidate_capture_of(&point)))
    }

    pub fn event_or_captured(&self, handle: Handle<Event>) -> Result<Arc<Event>> {
        self.events.get(handle)
    }

    pub fn record_event(&self, event: Handle<Event>, handle: Handle<Stream>, flags: c_uint) -> Result<()> {
        let (event, stream) = (self.event_or_captured(event)?, self.stream_or_captured(handle)?);
        event.check_context(&stream)?;
        if flags != 0 {
            return self.capture_external(handle, flags, NodeKind::Record(event));
        }
        let Some(point) = self.capture_point(&stream)? else { return event.record(&self.stream(handle)?) };
        *event.latest.lock() = Some(Recording::Captured(point));
        Ok(())
    }

    /// Makes a node of a recording or a wait that has flags, which only a capture allows.
    fn capture_external(&self, stream: Handle<Stream>, flags: c_uint, node: NodeKind) -> Result<()> {
        require(flags == EXTERNAL)?;
        if self.capture(stream, || Ok(node))? { Ok(()) } else { Err(Error::ILLEGAL_STATE) }
    }

    pub fn wait_for_event(&self, handle: Handle<Stream>, event: Handle<Event>, flags: c_uint) -> Result<()> {
        let (event, stream) = (self.event_or_captured(event)?, self.stream_or_captured(handle)?);
        if flags != 0 {
            return self.capture_external(handle, flags, NodeKind::Wait(event));
        }
        if let Some(point) = event.capture_point() {
            return self.join_capture(stream, point);
        }
        if event.latest.lock().is_none() && event.shared.is_none() {
            return Ok(());
        }
        self.check_not_captured(&stream).map_err(|error| match error {
            Error::STREAM_CAPTURE_UNSUPPORTED => Error::STREAM_CAPTURE_ISOLATION,
            other => other,
        })?;
        event.hold_up(&stream)
    }
}

impl Event {
    pub fn handle(&self) -> Handle<Self> {
        self.handle
    }

    pub(crate) fn record(&self, stream: &Stream) -> Result<()> {
        self.check_context(stream)?;
        let trail = stream.tell_in_order(|tool, track| {
            let trail = Trail::new(tool);
            trail.follow(track);
            Arc::new(trail)
        });
        // Another process may pass on that the work so far is done, where the tool cannot see it.
        let shared = self.shared.as_ref().map(|shared| (shared.record(), stream.announce()));
        let tell_others = move || {
            shared.into_iter().for_each(|(_pending, work)| work.iter().for_each(|work| work.uses(Usage::Signal, 0, 0)))
        };
        let recording = if stream.predecessors().is_empty() {
            tell_others();
            Recording::Queued { mark: None, time: Arc::new(Instant::now().into()), trail }
        } else {
            let time = Arc::<OnceLock<Instant>>::default();
            let stamp = Arc::clone(&time);
            let mark = Some(stream.submit(None, move |_| {
                stamp.get_or_init(Instant::now);
                tell_others();
            })?);
            Recording::Queued { mark, time, trail }
        };
        *self.latest.lock() = Some(recording);
        Ok(())
    }

    /// Makes the stream's later work wait for the latest recording. A later recording does not change that.
    pub(crate) fn hold_up(&self, stream: &Stream) -> Result<()> {
        stream.tell_in_order(|_, track| self.precede(track));
        self.mark()?.map_or(Ok(()), |mark| stream.submit(Some(mark), |_| ()).map(drop))
    }

    pub fn synchronize(&self) -> Result<()> {
        self.context.wait_for(self.mark()?.as_slice()).inspect(|()| self.precede(Track::HOST))
    }

    pub fn query(&self) -> Result<()> {
        self.context.query(self.mark()?.as_slice()).inspect(|()| self.precede(Track::HOST))
    }

    pub fn milliseconds_until(&self, end: &Self) -> Result<f32> {
        self.context.health()?;
        if !Arc::ptr_eq(&self.context, &end.context) {
            return Err(Error::INVALID_HANDLE);
        }
        let times = self.time()?.zip(end.time()?).ok_or(Error::NOT_READY)?;
        [self, end].iter().for_each(|event| event.precede(Track::HOST));
        let (start, end) = times;
        // At most one of the two differences is not zero.
        Ok(((end - start).as_secs_f32() - (start - end).as_secs_f32()) * 1000.0)
    }

    /// Whether a launch's attribute may name it.
    pub(crate) fn suits_a_launch(&self) -> bool {
        !self.is_timed && self.shared.is_none()
    }

    /// Tells the tool that `later` comes after the latest recording.
    fn precede(&self, later: Track) {
        if let Some(Recording::Queued { trail: Some(trail), .. }) = &*self.latest.lock() {
            trail.precede(later);
        }
    }

    fn check_context(&self, stream: &Stream) -> Result<()> {
        if Arc::ptr_eq(&self.context, &stream.context) { Ok(()) } else { Err(Error::INVALID_HANDLE) }
    }

    fn capture_point(&self) -> Option<CapturePoint> {
        if let Some(Recording::Captured(point)) = &*self.latest.lock() { Some(point.clone()) } else { None }
    }

    fn mark(&self) -> Result<Option<Mark>> {
        match (&self.shared, &*self.latest.lock()) {
            (Some(shared), _) => shared.mark(&self.context),
            (None, Some(Recording::Queued { mark, .. })) => Ok(mark.clone()),
            _ => Ok(None),
        }
    }

    /// `None` until the event has happened.
    fn time(&self) -> Result<Option<Instant>> {
        match &*self.latest.lock() {
            Some(Recording::Queued { time, .. }) if self.is_timed => Ok(time.get().copied()),
            _ => Err(Error::INVALID_HANDLE),
        }
    }
}

//! Events: marks in a stream that the host and other streams can wait for, and that note when they were reached.

use std::ffi::c_uint;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use parking_lot::Mutex;
use ptxkit_cuapi::abi::event_flag::{BLOCKING_SYNC, DISABLE_TIMING, INTERPROCESS};
use ptxkit_cuapi::{Error, Result};

use crate::queue::Mark;
use crate::{Context, Driver, Handle, Stream};

pub struct Event {
    pub(crate) context: Arc<Context>,
    is_timed: bool,
    latest: Mutex<Option<Recording>>,
}

struct Recording {
    /// `None` if there was nothing to wait for.
    mark: Option<Mark>,
    time: Arc<OnceLock<Instant>>,
}

impl Driver {
    pub fn create_event(&self, flags: c_uint) -> Result<Handle<Event>> {
        let context = self.current()?;
        match flags & !(BLOCKING_SYNC | DISABLE_TIMING) {
            0 => {
                Ok(self.events.add(Event { context, is_timed: flags & DISABLE_TIMING == 0, latest: Mutex::new(None) }))
            }
            INTERPROCESS => Err(Error::NOT_SUPPORTED),
            _ => Err(Error::INVALID_VALUE),
        }
    }

    pub fn destroy_event(&self, handle: Handle<Event>) -> Result<()> {
        self.events.remove(handle)?.context.health()
    }

    pub fn event(&self, handle: Handle<Event>) -> Result<Arc<Event>> {
        self.events.get(handle)
    }
}

impl Event {
    pub fn record(&self, stream: &Stream) -> Result<()> {
        if !Arc::ptr_eq(&self.context, &stream.context) {
            return Err(Error::INVALID_HANDLE);
        }
        let recording = if stream.predecessors().is_empty() {
            Recording { mark: None, time: Arc::new(Instant::now().into()) }
        } else {
            let time = Arc::<OnceLock<Instant>>::default();
            let stamp = Arc::clone(&time);
            Recording { mark: Some(stream.submit(None, move |_| _ = stamp.get_or_init(Instant::now))?), time }
        };
        *self.latest.lock() = Some(recording);
        Ok(())
    }

    /// Makes the stream's later work wait for the latest recording. A later recording does not change that.
    pub fn hold_up(&self, stream: &Stream) -> Result<()> {
        self.mark().map_or(Ok(()), |mark| stream.submit(Some(mark), |_| ()).map(drop))
    }

    pub fn synchronize(&self) -> Result<()> {
        self.context.wait_for(self.mark().as_slice())
    }

    pub fn query(&self) -> Result<()> {
        self.context.query(self.mark().as_slice())
    }

    pub fn milliseconds_until(&self, end: &Self) -> Result<f32> {
        self.context.health()?;
        if !Arc::ptr_eq(&self.context, &end.context) {
            return Err(Error::INVALID_HANDLE);
        }
        let (start, end) = (self.time()?, end.time()?);
        let (start, end) = start.zip(end).ok_or(Error::NOT_READY)?;
        // At most one of the two differences is not zero.
        Ok(((end - start).as_secs_f32() - (start - end).as_secs_f32()) * 1000.0)
    }

    fn mark(&self) -> Option<Mark> {
        self.latest.lock().as_ref()?.mark.clone()
    }

    /// `None` until the event has happened.
    fn time(&self) -> Result<Option<Instant>> {
        let latest = self.latest.lock();
        Ok(latest.as_ref().filter(|_| self.is_timed).ok_or(Error::INVALID_HANDLE)?.time.get().copied())
    }
}

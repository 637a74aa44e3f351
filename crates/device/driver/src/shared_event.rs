//! What the processes that share an event know of its recordings.
//!
//! Recordings are numbered from 1, and may be reached in any order. So the file holds the count, and a ring with a slot
//! for each recent one: the process that has made it, and its number once it is reached.

use std::fs;
use std::io::ErrorKind;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use parking_lot::Mutex;
use ptxkit_cuda_abi::{Error, IpcHandle, Result, require};
use ptxkit_memory::{Content, SharedFile};

use crate::queue::{Mark, Queue};
use crate::stream_threads::{WorkKind, poll_until};
use crate::{Context, output, sharing};

/// More than a stream can have queued, so a slot is not used again while its recording is pending.
const SLOTS: u64 = 8192;
const FILE_SIZE: u64 = (1 + 2 * SLOTS) * size_of::<u64>() as u64;

pub(crate) struct SharedEvent {
    file: Arc<SharedFile>,
    /// The last recording that was waited for here, and the end of that wait.
    awaited: Mutex<Option<(u64, Mark)>>,
}

/// One recording. It is reached when this is dropped, so a context that fails leaves no other process waiting.
pub(crate) struct Pending(Recording);

struct Recording {
    file: Arc<SharedFile>,
    number: u64,
}

impl SharedEvent {
    pub fn create(board: u8) -> Result<Self> {
        SharedFile::create(Content::Event, board, FILE_SIZE).map_err(sharing::refusal).and_then(Self::new)
    }

    pub fn open(handle: &IpcHandle) -> Result<Self> {
        sharing::open_foreign(sharing::contents_of(handle).0, Content::Event).and_then(Self::new)
    }

    pub fn handle(&self) -> IpcHandle {
        sharing::handle_of(self.file.ticket(), 0)
    }

    pub fn record(&self) -> Pending {
        let number = self.file.counters()[0].fetch_add(1, Ordering::AcqRel) + 1;
        let recording = Recording { file: Arc::clone(&self.file), number };
        recording.process().store(std::process::id().into(), Ordering::Release);
        Pending(recording)
    }

    /// The moment at which the latest recording of any process is reached, or `None` if that has passed.
    pub fn mark(&self, context: &Arc<Context>) -> Result<Option<Mark>> {
        let number = self.file.counters()[0].load(Ordering::Acquire);
        let (recording, mut awaited) = (Recording { file: Arc::clone(&self.file), number }, self.awaited.lock());
        if recording.is_reached() {
            return Ok(None);
        }
        if awaited.as_ref().is_none_or(|(earlier, _)| *earlier != number) {
            let context = Arc::clone(context);
            let wait = move || poll_until(move || recording.is_over(&context));
            *awaited = Some((number, Arc::<Queue>::default().push(Vec::new(), WorkKind::Device, wait)?));
        }
        Ok(awaited.as_ref().map(|(_, mark)| mark.clone()))
    }

    fn new(file: SharedFile) -> Result<Self> {
        require(file.size() == FILE_SIZE).map(|()| Self { file: Arc::new(file), awaited: Mutex::default() })
    }
}

impl Recording {
    fn is_reached(&self) -> bool {
        self.reached().load(Ordering::Acquire) >= self.number
    }

    /// Whether there is no more to wait for. A recording whose process has ended without it spoils the context.
    fn is_over(&self, context: &Context) -> bool {
        let process = self.process().load(Ordering::Acquire);
        // Unlike a signal, this tells a process that has ended from one that runs, even before its parent has waited.
        let is_gone =
            || fs::read_link(format!("/proc/{process}/exe")).is_err_and(|it| it.kind() == ErrorKind::NotFound);
        let has_ended = process != 0 && is_gone();
        if has_ended && !self.is_reached() {
            let reason = format!("process {process} has recorded a shared event, and has ended before its work did");
            context.fail(Error::ILLEGAL_STATE, || output::explain_fault(&reason));
        }
        self.is_reached() || context.stops_waiting()
    }

    fn process(&self) -> &AtomicU64 {
        &self.file.counters()[(1 + self.number % SLOTS * 2) as usize]
    }

    fn reached(&self) -> &AtomicU64 {
        &self.file.counters()[(2 + self.number % SLOTS * 2) as usize]
    }
}

impl Drop for Pending {
    fn drop(&mut self) {
        self.0.reached().fetch_max(self.0.number, Ordering::AcqRel);
        self.0.process().store(0, Ordering::Release);
    }
}

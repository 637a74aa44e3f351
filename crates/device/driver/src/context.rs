//! One context: its settings, its queues and its sticky error.

use std::collections::BTreeSet;
use std::ffi::{c_int, c_uint};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use ptxkit_cuda_abi::{Address, Error, Result, cache_preference, limit};
use ptxkit_memory::Owner;
use ptxkit_schedule::{Limits, Tool, Track};
use ptxkit_target::limits::LOCAL_MEMORY_PER_THREAD;
use rustc_hash::FxHashMap;

use crate::busy::BusyQueues;
use crate::queue::{Mark, Queue, THREADS};
use crate::trail::Trail;
use crate::{Handle, output};

/// While the host waits, it shows what has been printed this often, so that a kernel that hangs is not mute.
const FLUSH_PERIOD: Duration = Duration::from_millis(200);
const WAIT_AFTER_END: Duration = Duration::from_secs(5);

pub struct Context {
    pub(crate) handle: Handle<Context>,
    pub(crate) device: c_int,
    pub(crate) tool: Option<&'static dyn Tool>,
    /// Unlike the handle, it changes when a primary context starts again.
    pub(crate) owner: Owner,
    pub(crate) settings: Mutex<Settings>,
    pub(crate) default_queue: Arc<Queue>,
    /// By `pthread_t`. A thread that inherits the id of a dead one inherits its queue.
    per_thread_queues: Mutex<FxHashMap<libc::pthread_t, Arc<Queue>>>,
    /// All but the default queue. That of a destroyed stream stays until its work is done.
    queues: Mutex<Vec<Arc<Queue>>>,
    pub(crate) busy: BusyQueues,
    /// The contexts whose memory this one has asked to reach.
    pub(crate) peers: Mutex<BTreeSet<Owner>>,
    /// What each range of pinned memory was allocated with.
    pub(crate) pinned_flags: Mutex<FxHashMap<Address, c_uint>>,
    /// Only with a tool. The lock makes one step of all that the tool is told about a piece of work.
    pub(crate) trails: Option<Mutex<Trails>>,
    fault: OnceLock<Error>,
    /// When the program ended, if a tool has the work finished all the same.
    pub(crate) ended_at: OnceLock<Instant>,
    /// Tells running kernels that the context has failed.
    pub(crate) is_cancelled: Arc<AtomicBool>,
}

/// Tracks that follow whole sets of the context's streams.
pub(crate) struct Trails {
    pub all: Trail,
    /// Those that take turns with the default stream.
    pub blocking: Trail,
}

#[derive(Clone, Copy)]
pub(crate) struct Settings {
    pub flags: c_uint,
    pub limits: Limits,
    /// Whether a kernel that uses the heap, or one that prints, has been launched. Their sizes are fixed from then on.
    pub has_heap: bool,
    pub has_printf_buffer: bool,
    // The device drops no output and has no cache, so the rest are only kept to be read back.
    l2_fetch_bytes: usize,
    sync_depth: usize,
    pending_launches: usize,
    printf_bytes: usize,
    cache_preference: c_uint,
}

/// Whether a stream takes turns with the default stream.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Blocking {
    Yes,
    No,
}

/// For the structures that the driver shares with its client.
impl From<ptxkit_cuda_abi::Context> for Handle<Context> {
    fn from(context: ptxkit_cuda_abi::Context) -> Self {
        Self::reserved(context.address())
    }
}

impl Context {
    pub(crate) fn new(handle: Handle<Self>, device: c_int, flags: c_uint, tool: Option<&'static dyn Tool>) -> Self {
        let (limits, printf_bytes, cache_preference) =
            (Limits::default(), output::DEFAULT_BUFFER_BYTES, cache_preference::NONE);
        Self {
            handle,
            device,
            tool,
            owner: fresh_owner(),
            settings: Mutex::new(Settings {
                flags,
                limits,
                has_heap: false,
                has_printf_buffer: false,
                l2_fetch_bytes: 64,
                sync_depth: 2,
                pending_launches: 2048,
                printf_bytes,
                cache_preference,
            }),
            default_queue: Arc::default(),
            per_thread_queues: Mutex::default(),
            queues: Mutex::default(),
            busy: BusyQueues::default(),
            peers: Mutex::default(),
            pinned_flags: Mutex::default(),
            trails: tool.map(|tool| Mutex::new(Trails { all: Trail::new(tool), blocking: Trail::new(tool) })),
            fault: OnceLock::new(),
            ended_at: OnceLock::new(),
            is_cancelled: Arc::default(),
        }
    }

    pub fn id(&self) -> u64 {
        self.owner.0
    }

    pub fn flags(&self) -> c_uint {
        self.settings.lock().flags
    }

    pub fn limit(&self, limit: c_uint) -> Result<usize> {
        let settings = self.settings.lock();
        match limit {
            limit::STACK_SIZE => Ok(settings.limits.stack_bytes as usize),
            limit::PRINTF_FIFO_SIZE => Ok(settings.printf_bytes),
            limit::MALLOC_HEAP_SIZE => Ok(settings.limits.heap_bytes as usize),
            limit::L2_FETCH_GRANULARITY => Ok(settings.l2_fetch_bytes),
            limit::SYNC_DEPTH => Ok(settings.sync_depth),
            limit::PENDING_LAUNCHES => Ok(settings.pending_launches),
            limit::PERSISTING_L2_CACHE_SIZE => Ok(0),
            _ => Err(refusal_of(limit)),
        }
    }

    pub fn set_limit(&self, limit: c_uint, value: usize) -> Result<()> {
        let mut settings = self.settings.lock();
        match limit {
            limit::STACK_SIZE if value > LOCAL_MEMORY_PER_THREAD as usize => return Err(Error::INVALID_VALUE),
            limit::STACK_SIZE => settings.limits.stack_bytes = value as u32,
            limit::PRINTF_FIFO_SIZE if settings.has_printf_buffer => return Err(Error::INVALID_VALUE),
            limit::MALLOC_HEAP_SIZE if settings.has_heap => return Err(Error::INVALID_VALUE),
            limit::L2_FETCH_GRANULARITY if value > 128 => return Err(Error::INVALID_VALUE),
            limit::L2_FETCH_GRANULARITY => settings.l2_fetch_bytes = value,
            limit::SYNC_DEPTH => settings.sync_depth = value,
            limit::PENDING_LAUNCHES => settings.pending_launches = value,
            // It is a hint, which a driver cuts down to what the device can set aside.
            limit::PERSISTING_L2_CACHE_SIZE => {}
            limit::PRINTF_FIFO_SIZE => {
                settings.printf_bytes = value;
                output::make_room(value);
            }
            limit::MALLOC_HEAP_SIZE => settings.limits.heap_bytes = value as u64,
            _ => return Err(refusal_of(limit)),
        }
        Ok(())
    }

    pub fn cache_preference(&self) -> c_uint {
        self.settings.lock().cache_preference
    }

    pub fn set_cache_preference(&self, preference: c_uint) -> Result<()> {
        self.settings.lock().cache_preference = check_cache_preference(preference)?;
        Ok(())
    }

    /// Waits for all the work that is queued now.
    pub(crate) fn synchronize(&self) -> Result<()> {
        let mut marks = self.busy.pending(|_| true);
        marks.extend(self.default_queue.pending());
        let result = self.wait_for(&marks);
        self.show_work_to_host();
        result
    }

    /// Tells the tool that the host's next calls come after all the work so far.
    pub(crate) fn show_work_to_host(&self) {
        self.trails.iter().for_each(|trails| trails.lock().all.precede(Track::HOST));
    }

    /// Waits on behalf of the program, which then sees what kernels printed and whether one failed.
    pub(crate) fn wait_for(&self, marks: &[Mark]) -> Result<()> {
        for mark in marks {
            mark.run_here();
            let wait = || {
                while !mark.wait_for(FLUSH_PERIOD) {
                    output::flush();
                }
            };
            self.tool.map_or_else(wait, |tool| tool.while_host_waits(&wait));
        }
        output::drain();
        self.health()
    }

    /// As [`Self::wait_for`], but gives `NOT_READY` in place of waiting.
    pub(crate) fn query(&self, marks: &[Mark]) -> Result<()> {
        if marks.iter().all(Mark::is_reached) {
            return self.wait_for(&[]);
        }
        THREADS.stop_offering();
        // The program may ask in a loop, on a core that the work needs.
        std::thread::yield_now();
        self.health().and(Err(Error::NOT_READY))
    }

    /// The sticky error, if there is one.
    pub(crate) fn health(&self) -> Result<()> {
        self.fault.get().map_or(Ok(()), |&error| Err(error))
    }

    /// Whether a wait for a value or for another process is to be given up, since what it waits for may never come.
    pub(crate) fn stops_waiting(&self) -> bool {
        if self.ended_at.get().is_some_and(|time| time.elapsed() > WAIT_AFTER_END) {
            let reason = "the program has ended while a stream waits for a value or an event, so later work is not run";
            self.fail(Error::LAUNCH_TIMEOUT, || output::explain_fault(reason));
        }
        self.health().is_err()
    }

    /// Spoils the context. Only the first fault counts, and only it is explained, before any call can return it.
    pub(crate) fn fail(&self, error: Error, explain: impl FnOnce()) {
        self.fault.get_or_init(|| {
            explain();
            error
        });
        self.is_cancelled.store(true, Ordering::Release);
    }

    pub(crate) fn add_queue(&self) -> Arc<Queue> {
        let queue = Arc::default();
        let mut queues = self.queues.lock();
        if queues.len() == queues.capacity() {
            queues.retain(|queue| !queue.is_closed_and_done());
            let count = queues.len();
            queues.reserve(count);
        }
        queues.push(Arc::clone(&queue));
        queue
    }

    pub(crate) fn per_thread_queue(&self) -> Arc<Queue> {
        let mut queues = self.per_thread_queues.lock();
        Arc::clone(queues.entry(this_thread()).or_insert_with(|| self.add_queue()))
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        for queue in self.queues.get_mut().iter().chain([&self.default_queue]) {
            queue.close();
            self.tool.inspect(|tool| tool.track_ended(Track(queue.id.0)));
        }
    }
}

/// An owner of memory that no context or pool has had. None is 0.
pub(crate) fn fresh_owner() -> Owner {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    Owner(NEXT.fetch_add(1, Ordering::Relaxed))
}

pub(crate) fn this_thread() -> libc::pthread_t {
    // SAFETY: it has no preconditions. Rust's own thread id is not there late in a thread's life.
    unsafe { libc::pthread_self() }
}

pub(crate) fn check_cache_preference(preference: c_uint) -> Result<c_uint> {
    if preference <= cache_preference::LAST { Ok(preference) } else { Err(Error::INVALID_VALUE) }
}

fn refusal_of(limit: c_uint) -> Error {
    if limit <= limit::LAST { Error::UNSUPPORTED_LIMIT } else { Error::INVALID_VALUE }
}

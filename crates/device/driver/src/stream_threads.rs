//! The threads that run the streams' work. There are at most so many, however many streams there are.
//!
//! A thread starts when work is ready and none is idle. A kernel that waits for another stream is suspended, and its
//! thread takes turns between it and other work, so any number of kernels can wait for each other. Host functions may
//! block and cannot be suspended, so each kind of work has a limit of its own, and neither can starve the other.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};
use ptxkit_cuda_abi::{Error, Result};
use ptxkit_schedule::{nap, spawn_without_signals};

/// Host functions expect a stack like the main thread's.
const STACK_SIZE: usize = 8 << 20;

/// Goes on with work that is suspended. Gives the time to its next turn, or `None` once it has ended.
pub type Continuation = Box<dyn FnMut() -> Option<Duration>>;

/// Starts a piece of work, and gives the rest of it if it has to wait. It must not panic.
pub type Work = Box<dyn FnOnce() -> Option<Continuation> + Send>;

/// The rest of a piece of work that only waits for something of which nobody tells the driver.
///
/// The naps grow with the wait, so a short one ends promptly and a long one takes little of a core.
pub fn poll_until(mut is_over: impl FnMut() -> bool + 'static) -> Option<Continuation> {
    const LONGEST_NAP: Duration = Duration::from_millis(1);
    let start = Instant::now();
    (!is_over()).then(|| Box::new(move || (!is_over()).then(|| (start.elapsed() / 8).min(LONGEST_NAP))) as Continuation)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum WorkKind {
    /// Kernels, copies and the like.
    Device,
    HostFunction,
}

/// Where work comes from: a stream's queue.
pub trait Source: Send + Sized + 'static {
    /// Notes that a job has ended, and adds those of other sources that can run now.
    fn complete(&self, ready: &mut Vec<Job<Self>>);
    /// Adds this source's next job, if it is ready. It may wait a moment for one, for as long as `may_linger`.
    fn advance(self, may_linger: impl Fn() -> bool, ready: &mut Vec<Job<Self>>);
}

/// Work that can run now.
pub struct Job<S> {
    pub kind: WorkKind,
    pub source: S,
    pub work: Work,
}

pub struct Threads<S> {
    state: Mutex<State<S>>,
    has_work: Condvar,
    /// These two change under the lock, and are read without it.
    has_started: AtomicBool,
    has_backlog: AtomicBool,
}

struct State<S> {
    /// By [`WorkKind`].
    shares: [Share<S>; 2],
    /// Those that are starting count too.
    idle: usize,
}

/// One kind of work's share of the threads.
struct Share<S> {
    ready: VecDeque<Job<S>>,
    /// How many threads are running or holding such work.
    active: usize,
    limit: usize,
}

impl<S> Share<S> {
    const fn new(limit: usize) -> Self {
        Self { ready: VecDeque::new(), active: 0, limit }
    }

    /// How many of the ready jobs the limit leaves room for.
    fn startable(&self) -> usize {
        self.ready.len().min(self.limit - self.active)
    }

    /// Whether there are ready jobs that none of so many idle threads is going to take.
    fn has_backlog(&self, idle: usize) -> bool {
        self.ready.len() > self.startable().min(idle)
    }
}

impl<S: Source> Threads<S> {
    /// Takes the most threads that may run each kind of work.
    pub const fn new(device: usize, host_functions: usize) -> Self {
        let state = Mutex::new(State { shares: [Share::new(device), Share::new(host_functions)], idle: 0 });
        Self {
            state,
            has_work: Condvar::new(),
            has_started: AtomicBool::new(false),
            has_backlog: AtomicBool::new(false),
        }
    }

    pub fn raise_device_limit(&self, limit: usize) {
        let share = &mut self.state.lock().shares[WorkKind::Device as usize];
        share.limit = share.limit.max(limit);
    }

    /// Makes sure that there is a thread, so that no job is left waiting for ever.
    pub fn require_one(&'static self) -> Result<()> {
        if self.has_started.load(Ordering::Relaxed) {
            return Ok(());
        }
        let mut state = self.state.lock();
        if self.has_started.load(Ordering::Relaxed) { Ok(()) } else { self.start_one(&mut state) }
    }

    pub fn submit(&'static self, job: Job<S>) {
        let mut state = self.state.lock();
        state.shares[job.kind as usize].ready.push_back(job);
        self.find_thread(&mut state);
    }

    /// Wakes or starts a thread, if a ready job has room to run.
    fn find_thread(&'static self, state: &mut State<S>) {
        let startable: usize = state.shares.iter().map(Share::startable).sum();
        if startable > state.idle {
            // If that fails, a thread that there is gets to the job, or tries again between its suspended turns.
            let _ = self.start_one(state);
        }
        if startable > 0 {
            self.has_work.notify_one();
        }
        self.note_backlog(state);
    }

    fn start_one(&'static self, state: &mut State<S>) -> Result<()> {
        let builder = std::thread::Builder::new().name("ptxkit-stream".to_owned()).stack_size(STACK_SIZE);
        spawn_without_signals(builder, || self.serve()).map_err(|_| Error::OUT_OF_MEMORY)?;
        state.idle += 1;
        self.has_started.store(true, Ordering::Relaxed);
        Ok(())
    }

    fn note_backlog(&self, state: &State<S>) {
        self.has_backlog.store(state.shares.iter().any(|share| share.has_backlog(state.idle)), Ordering::Relaxed);
    }

    fn has_backlog(&self) -> bool {
        self.has_backlog.load(Ordering::Relaxed)
    }

    fn serve(&'static self) {
        let (mut suspended, mut ready) = (Vec::<(S, Continuation)>::new(), Vec::new());
        let mut next = Some(self.wait_for_job(None));
        // The share in which this thread is counted as active.
        let mut own_kind = WorkKind::Device;
        loop {
            if let Some(Job { kind, source, work }) = next.take() {
                own_kind = kind;
                match work() {
                    Some(rest) => suspended.push((source, rest)),
                    None => self.follow_up(source, suspended.is_empty(), &mut ready),
                }
            }
            if !suspended.is_empty() {
                // A turn of suspended work may be long.
                ready.drain(..).for_each(|job| self.submit(job));
            }
            let mut shortest_nap = Duration::MAX;
            let has_ended = |(_, rest): &mut (S, Continuation)| {
                rest().inspect(|&time| shortest_nap = shortest_nap.min(time)).is_none()
            };
            for (source, rest) in suspended.extract_if(.., has_ended) {
                drop(rest);
                self.follow_up(source, false, &mut ready);
                ready.drain(..).for_each(|job| self.submit(job));
            }
            // To go straight on with what follows saves waking another thread, if that keeps nothing else waiting.
            let is_free = suspended.is_empty() && !self.has_backlog();
            next = ready.pop_if(|job| is_free && self.change_share(own_kind, job.kind));
            ready.drain(..).for_each(|job| self.submit(job));
            next = next.or_else(|| match suspended.is_empty() {
                true => Some(self.wait_for_job(Some(own_kind))),
                false => self.take_from_backlog(own_kind),
            });
            if next.is_none() {
                nap(shortest_nap);
            }
        }
    }

    fn follow_up(&self, source: S, is_free: bool, ready: &mut Vec<Job<S>>) {
        source.complete(ready);
        let is_free = is_free && ready.is_empty();
        source.advance(|| is_free && !self.has_backlog(), ready);
    }

    /// Moves an active thread to another kind of work, unless that has no room for it.
    fn change_share(&'static self, from: WorkKind, to: WorkKind) -> bool {
        if from == to {
            return true;
        }
        let mut state = self.state.lock();
        let share = &mut state.shares[to as usize];
        if share.active + share.ready.len() >= share.limit {
            return false;
        }
        share.active += 1;
        state.shares[from as usize].active -= 1;
        self.find_thread(&mut state);
        true
    }

    /// `was_active` is `None` for a thread that is starting, which has been counted as idle already.
    fn wait_for_job(&'static self, was_active: Option<WorkKind>) -> Job<S> {
        let mut state = self.state.lock();
        if let Some(kind) = was_active {
            state.shares[kind as usize].active -= 1;
            state.idle += 1;
        }
        loop {
            if let Some(share) = state.shares.iter_mut().rev().find(|share| share.startable() > 0)
                && let Some(job) = share.ready.pop_front()
            {
                share.active += 1;
                state.idle -= 1;
                self.find_thread(&mut state);
                return job;
            }
            self.has_work.wait(&mut state);
        }
    }

    /// For a thread that holds suspended work. It takes on more only if no other thread can.
    fn take_from_backlog(&'static self, kind: WorkKind) -> Option<Job<S>> {
        let state = &mut *self.state.lock();
        let share = &mut state.shares[kind as usize];
        let job = share.has_backlog(state.idle).then(|| share.ready.pop_front()).flatten();
        self.find_thread(state);
        job
    }
}

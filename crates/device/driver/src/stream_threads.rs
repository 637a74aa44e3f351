//! The threads that run the streams' work. There are at most so many, however many streams there are.
//!
//! A thread starts when work is ready and none is idle. A kernel that waits for another stream is suspended, and its
//! thread takes turns between it and other work, so any number of kernels can wait for each other. Host functions may
//! block, and cannot be suspended, so they have a set of their own.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use parking_lot::{Condvar, Mutex};
use ptxkit_cuda_abi::{Error, Result};
use ptxkit_schedule::nap;

/// Host functions expect a stack like the main thread's.
const STACK_SIZE: usize = 8 << 20;

/// Goes on with work that is suspended. Gives the time to its next turn, or `None` once it has ended.
pub type Continuation = Box<dyn FnMut() -> Option<Duration>>;

/// Starts a piece of work, and gives the rest of it if it has to wait. It must not panic.
pub type Work = Box<dyn FnOnce() -> Option<Continuation> + Send>;

/// Where work comes from: a stream's queue.
pub trait Source: Send + Sized + 'static {
    /// Notes that a job has ended, and adds those that can run now.
    fn complete(&self, ready: &mut Vec<Job<Self>>);
    /// Adds this source's next job, if it is ready. It may wait a moment for one, for as long as `may_linger`.
    fn advance(self, may_linger: impl Fn() -> bool, ready: &mut Vec<Job<Self>>);
}

/// Work that can run now.
pub struct Job<S: Source> {
    pub threads: &'static Threads<S>,
    pub source: S,
    pub work: Work,
}

pub struct Threads<S: Source> {
    name: &'static str,
    limit: AtomicUsize,
    state: Mutex<State<S>>,
    has_work: Condvar,
    /// How many ready jobs no idle thread is going to take. It changes under the lock, and is polled without it.
    backlog: AtomicUsize,
}

struct State<S: Source> {
    ready: VecDeque<Job<S>>,
    started: usize,
    /// Those that are starting count too.
    idle: usize,
}

impl<S: Source> Job<S> {
    pub fn submit(self) {
        let threads = self.threads;
        let mut state = threads.state.lock();
        state.ready.push_back(self);
        if state.ready.len() > state.idle && state.started < threads.limit.load(Ordering::Relaxed) {
            // Those that there are will get to the job.
            let _ = threads.start_one(&mut state);
        }
        threads.count_backlog(&state);
        drop(state);
        threads.has_work.notify_one();
    }
}

impl<S: Source> Threads<S> {
    pub const fn new(name: &'static str, limit: usize) -> Self {
        let state = Mutex::new(State { ready: VecDeque::new(), started: 0, idle: 0 });
        Self { name, limit: AtomicUsize::new(limit), state, has_work: Condvar::new(), backlog: AtomicUsize::new(0) }
    }

    pub fn raise_limit(&self, limit: usize) {
        self.limit.fetch_max(limit, Ordering::Relaxed);
    }

    /// Makes sure that there is a thread, so that no job is left waiting for ever.
    pub fn require_one(&'static self) -> Result<()> {
        let mut state = self.state.lock();
        if state.started == 0 { self.start_one(&mut state) } else { Ok(()) }
    }

    fn start_one(&'static self, state: &mut State<S>) -> Result<()> {
        let builder = std::thread::Builder::new().name(self.name.to_owned()).stack_size(STACK_SIZE);
        builder.spawn(|| self.serve()).map_err(|_| Error::OUT_OF_MEMORY)?;
        (state.started, state.idle) = (state.started + 1, state.idle + 1);
        Ok(())
    }

    fn count_backlog(&self, state: &State<S>) {
        self.backlog.store(state.ready.len().saturating_sub(state.idle), Ordering::Relaxed);
    }

    fn has_backlog(&self) -> bool {
        self.backlog.load(Ordering::Relaxed) > 0
    }

    fn serve(&'static self) {
        let (mut suspended, mut ready) = (Vec::<(S, Continuation)>::new(), Vec::new());
        let mut next = Some(self.wait_for_job(false));
        loop {
            if let Some(Job { source, work, .. }) = next.take() {
                match work() {
                    Some(rest) => suspended.push((source, rest)),
                    None => self.follow_up(source, suspended.is_empty(), &mut ready),
                }
            }
            let mut shortest_nap = Duration::MAX;
            let has_ended =
                |(_, rest): &mut (S, Continuation)| rest().inspect(|&it| shortest_nap = shortest_nap.min(it)).is_none();
            for (source, rest) in suspended.extract_if(.., has_ended) {
                drop(rest);
                self.follow_up(source, false, &mut ready);
            }
            // To go straight on with what follows saves waking another thread, if that keeps nothing else waiting.
            let is_free = suspended.is_empty() && !self.has_backlog();
            next = ready.pop_if(|job| is_free && std::ptr::eq(job.threads, self));
            ready.drain(..).for_each(Job::submit);
            next = next.or_else(|| match suspended.is_empty() {
                true => Some(self.wait_for_job(true)),
                false => self.take_from_backlog(),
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

    /// A thread that is starting has been counted as idle already.
    fn wait_for_job(&self, becomes_idle: bool) -> Job<S> {
        let mut state = self.state.lock();
        state.idle += usize::from(becomes_idle);
        loop {
            if let Some(job) = state.ready.pop_front() {
                state.idle -= 1;
                self.count_backlog(&state);
                return job;
            }
            self.has_work.wait(&mut state);
        }
    }

    fn take_from_backlog(&self) -> Option<Job<S>> {
        let mut state = self.state.lock();
        let job = (state.ready.len() > state.idle).then(|| state.ready.pop_front()).flatten();
        self.count_backlog(&state);
        job
    }
}

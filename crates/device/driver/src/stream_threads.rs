//! The threads that run the streams' work. There are at most so many, however many streams there are.
//!
//! A thread starts when work is ready and none is idle. A kernel that waits for another stream is suspended, and its
//! thread takes turns between it and other work, so any number of kernels can wait for each other. Host functions may
//! block and cannot be suspended, so each kind of work has a limit of its own, and neither can starve the other.
//!
//! To hand short work to another thread and wait for it costs more than the work. So a job that is [`WorkKind::Short`]
//! is first only *offered*, and a thread of the program that comes to wait for it claims it and runs it itself. If none
//! does, a stream thread takes it. While offers are being claimed, that one is not woken, but looks in on a timer.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex, MutexGuard};
use ptxkit_cuda_abi::{Error, Result};
use ptxkit_schedule::{Watchdog, nap, poll, poll_before, spawn_without_signals};

/// Host functions expect a stack like the main thread's.
const STACK_SIZE: usize = 8 << 20;

/// How long stream threads leave an offered job to the program.
const OFFER_TIME: Duration = Duration::from_micros(5);
/// A job that is claimed later than this could have run while the program did something else.
const LATE_CLAIM: Duration = Duration::from_micros(50);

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
    /// Work for the device that should soon be over, and that a thread of the program may run while it waits.
    Short,
    HostFunction,
}

impl WorkKind {
    fn share(self) -> usize {
        (self == Self::HostFunction).into()
    }
}

/// Where work comes from: a stream's queue.
pub trait Source: Send + Sized + 'static {
    /// Notes that a job has ended, and adds those of other sources that can run now.
    fn complete(&self, ready: &mut Vec<Job<Self>>);
    /// This source's next job, if it is ready.
    fn next_job(self) -> Option<Job<Self>>;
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
    /// These change under the lock, and are read without it.
    has_started: AtomicBool,
    has_backlog: AtomicBool,
    has_offer: AtomicBool,
    /// Counts what a thread that polls has to look at: jobs that are submitted, offered or claimed.
    changes: AtomicU64,
}

struct State<S> {
    /// By [`WorkKind::share`].
    shares: [Share<S>; 2],
    /// Those that are starting count too.
    idle: usize,
    /// How many of the idle threads are polling, and so need not be woken.
    polling: usize,
    /// The job that is offered, and since when. There is one only while a thread is idle and no other job is ready.
    offer: Option<(Job<S>, Instant)>,
    watchdog: Watchdog,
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
        let shares = [Share::new(device), Share::new(host_functions)];
        Self {
            state: Mutex::new(State { shares, idle: 0, polling: 0, offer: None, watchdog: Watchdog::new() }),
            has_work: Condvar::new(),
            has_started: AtomicBool::new(false),
            has_backlog: AtomicBool::new(false),
            has_offer: AtomicBool::new(false),
            changes: AtomicU64::new(0),
        }
    }

    pub fn raise_device_limit(&self, limit: usize) {
        let share = &mut self.state.lock().shares[WorkKind::Device.share()];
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
        self.submit_with(job, &mut self.state.lock());
    }

    /// As [`Self::submit`], for a thread of the program, which may be about to wait for the job.
    pub fn offer(&'static self, job: Job<S>) {
        let mut state = self.state.lock();
        let is_alone = state.offer.is_none() && state.shares.iter().all(|share| share.ready.is_empty());
        if job.kind != WorkKind::Short || !is_alone || state.idle == 0 {
            return self.submit_with(job, &mut state);
        }
        let now = Instant::now();
        self.replace_offer(&mut state, Some((job, now)));
        let is_watched = state.polling > 0 || state.watchdog.is_watching(now);
        drop(state);
        if !is_watched {
            self.has_work.notify_one();
        }
    }

    /// Takes the job that is offered, if it is of a source that the caller waits for. The caller must run it.
    pub fn claim(&self, is_awaited: impl FnOnce(&S) -> bool) -> Option<Job<S>> {
        let mut state = self.has_offer.load(Ordering::Relaxed).then(|| self.state.lock())?;
        state.offer.as_ref().filter(|(job, _)| is_awaited(&job.source))?;
        let ((job, offered), now) = (self.replace_offer(&mut state, None)?, Instant::now());
        if now < offered + LATE_CLAIM {
            state.watchdog.renew(now)
        } else {
            state.watchdog.stop()
        }
        Some(job)
    }

    /// Has a stream thread start the offered job, for a program that needs progress and will not run the job itself.
    pub fn stop_offering(&'static self) {
        if self.has_offer.load(Ordering::Relaxed) {
            let mut state = self.state.lock();
            self.release_offer(&mut state);
            self.find_thread(&mut state);
        }
    }

    fn submit_with(&'static self, job: Job<S>, state: &mut State<S>) {
        self.release_offer(state);
        state.shares[job.kind.share()].ready.push_back(job);
        self.find_thread(state);
    }

    /// Makes a ready job of one that is offered, which has then been kept waiting for nothing.
    fn release_offer(&self, state: &mut State<S>) {
        if state.offer.is_some()
            && let Some((job, _)) = self.replace_offer(state, None)
        {
            state.shares[job.kind.share()].ready.push_back(job);
            state.watchdog.stop();
            self.note_backlog(state);
        }
    }

    fn replace_offer(&self, state: &mut State<S>, offer: Option<(Job<S>, Instant)>) -> Option<(Job<S>, Instant)> {
        self.has_offer.store(offer.is_some(), Ordering::Relaxed);
        self.note_change();
        std::mem::replace(&mut state.offer, offer)
    }

    fn note_change(&self) {
        self.changes.fetch_add(1, Ordering::Relaxed);
    }

    /// Wakes or starts a thread, if a ready job has room to run.
    fn find_thread(&'static self, state: &mut State<S>) {
        let startable: usize = state.shares.iter().map(Share::startable).sum();
        if startable > state.idle {
            // If that fails, a thread that there is gets to the job, or tries again between its suspended turns.
            let _ = self.start_one(state);
        }
        if startable > 0 {
            self.note_change();
        }
        if startable > state.polling {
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
                    None => follow_up(source, &mut ready),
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
                follow_up(source, &mut ready);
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

    /// Moves an active thread to another kind of work, unless that has no room for it.
    fn change_share(&'static self, from: WorkKind, to: WorkKind) -> bool {
        if from.share() == to.share() {
            return true;
        }
        let mut state = self.state.lock();
        let share = &mut state.shares[to.share()];
        if share.active + share.ready.len() >= share.limit {
            return false;
        }
        share.active += 1;
        state.shares[from.share()].active -= 1;
        self.find_thread(&mut state);
        true
    }

    /// `was_active` is `None` for a thread that is starting, which has been counted as idle already.
    fn wait_for_job(&'static self, was_active: Option<WorkKind>) -> Job<S> {
        let mut state = self.state.lock();
        if let Some(kind) = was_active {
            state.shares[kind.share()].active -= 1;
            state.idle += 1;
        }
        // A program that launches, waits and launches again finds the thread still polling, and need not wake it.
        let mut expects_more = was_active.is_some();
        loop {
            if let Some(share) = state.shares.iter_mut().rev().find(|share| share.startable() > 0)
                && let Some(job) = share.ready.pop_front()
            {
                share.active += 1;
                state.idle -= 1;
                self.find_thread(&mut state);
                return job;
            }
            let now = Instant::now();
            match (state.offer.as_ref().map(|&(_, offered)| offered + OFFER_TIME), std::mem::take(&mut expects_more)) {
                (Some(due), _) if due <= now => self.release_offer(&mut state),
                (Some(due), _) if !state.watchdog.is_running(now) => self.poll_for_change(&mut state, Some(due)),
                (None, true) => self.poll_for_change(&mut state, None),
                _ => Watchdog::sleep(&mut state, |state| &mut state.watchdog, &self.has_work, now),
            }
        }
    }

    fn poll_for_change(&self, state: &mut MutexGuard<'_, State<S>>, deadline: Option<Instant>) {
        let seen = self.changes.load(Ordering::Relaxed);
        let has_changed = || self.changes.load(Ordering::Relaxed) != seen;
        state.polling += 1;
        MutexGuard::unlocked(state, || deadline.map_or_else(|| poll(has_changed), |it| poll_before(it, has_changed)));
        state.polling -= 1;
    }

    /// For a thread that holds suspended work. It takes on more only if no other thread can.
    fn take_from_backlog(&'static self, kind: WorkKind) -> Option<Job<S>> {
        let state = &mut *self.state.lock();
        let share = &mut state.shares[kind.share()];
        let job = share.has_backlog(state.idle).then(|| share.ready.pop_front()).flatten();
        self.find_thread(state);
        job
    }
}

/// Notes that a job of `source` has ended, and adds the jobs that can run now. The source's own comes last.
fn follow_up<S: Source>(source: S, ready: &mut Vec<Job<S>>) {
    source.complete(ready);
    ready.extend(source.next_job());
}

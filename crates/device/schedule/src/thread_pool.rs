//! Threads that help whoever is running a grid.
//!
//! A caller never waits for a helper to become free, only for those that have joined it, so a kernel that spins cannot
//! hold up one in another stream. A job that should be short wakes nobody, and gets help only once it is overdue.

use std::sync::atomic::{AtomicU32, AtomicU64, Ordering};
use std::sync::{Arc, Once};
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex, MutexGuard};

use crate::poll;
use crate::spawn::spawn_without_signals;
use crate::watchdog::Watchdog;

/// How many jobs of this process have called for every helper.
static JOBS_ON_ALL_CORES: AtomicU32 = AtomicU32::new(0);

pub struct ThreadPool {
    shared: Arc<Shared>,
    helpers: u32,
    started: Once,
}

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    /// Counts the calls for help. It changes under the lock, and is polled without it.
    calls: AtomicU64,
    wake_up: Condvar,
    helper_left: Condvar,
}

#[derive(Default)]
struct State {
    jobs: Vec<Job>,
    next_id: u64,
    /// How many helpers are polling for a call, and so need not be woken.
    polling: u32,
    watchdog: Watchdog,
    is_closed: bool,
}

struct Job {
    id: u64,
    work: Arc<dyn Work>,
    vacancies: u32,
    helpers_at_work: u32,
    /// No helper joins before this time. `None` once they have been called.
    due: Option<Instant>,
}

pub trait Work: Send + Sync {
    /// Does a helper's share, and returns once nothing is left to share. Cores count from 1. It must not panic.
    fn help(&self, core: u32);
}

/// A job that is on offer. To drop it is to withdraw the offer; helpers that have joined go on.
pub struct Posting<'a> {
    pool: &'a ThreadPool,
    /// `None` once the job has left the list.
    id: Option<u64>,
    /// `None` once the helpers have been called.
    due: Option<Instant>,
    takes_all_cores: bool,
}

/// Whether a launch wants every core, so that a thread which polls would slow it down.
pub fn are_all_cores_wanted() -> bool {
    JOBS_ON_ALL_CORES.load(Ordering::Relaxed) > 0
}

impl ThreadPool {
    pub fn new(helpers: u32) -> Self {
        Self { shared: Arc::default(), helpers, started: Once::new() }
    }

    /// Offers work to up to `wanted` helpers, from `delay` after `now` for as long as the result is open. `None` if
    /// none could come.
    pub fn post(
        &self,
        wanted: u64,
        now: Instant,
        delay: Duration,
        work: &Arc<impl Work + 'static>,
    ) -> Option<Posting<'_>> {
        let vacancies = Some(wanted.min(self.helpers.into()) as u32).filter(|&vacancies| vacancies > 0)?;
        self.started.call_once(|| self.start_helpers());
        let (due, mut state) = (Some(now + delay), self.shared.state.lock());
        state.next_id += 1;
        let id = state.next_id;
        state.jobs.push(Job { id, work: Arc::clone(work) as _, vacancies, helpers_at_work: 0, due });
        let mut posting = Posting { pool: self, id: Some(id), due, takes_all_cores: false };
        if delay.is_zero() {
            posting.call_helpers_with(state);
            return Some(posting);
        }
        state.watchdog.renew(now);
        let is_watched = state.watchdog.is_watching(now) || state.polling > 0;
        drop(state);
        if !is_watched {
            self.shared.wake_up.notify_one();
        }
        Some(posting)
    }

    fn start_helpers(&self) {
        for core in 1..=self.helpers {
            let shared = Arc::clone(&self.shared);
            if let Err(error) =
                spawn_without_signals(std::thread::Builder::new().name(format!("ptxkit-core-{core}")), move || {
                    shared.serve(core)
                })
            {
                log::warn!("kernels run on fewer cores, because a thread could not start: {error}");
            }
        }
    }
}

impl Posting<'_> {
    /// Calls the helpers if the job's delay is over. The watchdog would, but later.
    pub fn call_helpers_if_due(&mut self) {
        if self.due.is_some_and(|due| Instant::now() >= due) {
            self.call_helpers();
        }
    }

    /// Ends the job's delay.
    pub fn call_helpers(&mut self) {
        if self.due.is_some() {
            self.call_helpers_with(self.pool.shared.state.lock());
        }
    }

    fn call_helpers_with(&mut self, mut state: MutexGuard<'_, State>) {
        let Some(job) = self.id.and_then(|id| state.job(id)) else { return };
        (self.due, job.due) = (None, None);
        let vacancies = job.vacancies;
        self.takes_all_cores = vacancies + job.helpers_at_work == self.pool.helpers;
        JOBS_ON_ALL_CORES.fetch_add(self.takes_all_cores.into(), Ordering::Relaxed);
        self.pool.shared.call(vacancies, state);
    }

    /// Lets no more helpers join, and waits for those that have. Tells whether they all left in time.
    pub fn close(&mut self, timeout: Duration) -> bool {
        let (Some(id), shared) = (self.id, &self.pool.shared) else { return true };
        let is_closed = poll(|| shared.state.lock().close(id)) || {
            let mut state = shared.state.lock();
            shared.helper_left.wait_while_for(&mut state, |state| !state.close(id), timeout);
            state.close(id)
        };
        self.id.take_if(|_| is_closed).is_some()
    }
}

impl Drop for Posting<'_> {
    fn drop(&mut self) {
        if let Some(id) = self.id {
            self.pool.shared.state.lock().jobs.retain(|job| job.id != id);
        }
        if self.takes_all_cores {
            JOBS_ON_ALL_CORES.fetch_sub(1, Ordering::Relaxed);
        }
    }
}

impl Drop for ThreadPool {
    fn drop(&mut self) {
        self.shared.state.lock().is_closed = true;
        self.shared.wake_up.notify_all();
    }
}

impl Shared {
    /// Gets so many helpers to look at the jobs.
    fn call(&self, helpers: u32, state: MutexGuard<'_, State>) {
        self.calls.fetch_add(1, Ordering::Relaxed);
        let sleepers = helpers.saturating_sub(state.polling);
        drop(state);
        // Each helper that joins wakes the next ones, so that the caller can start its own share.
        if sleepers > 0 {
            self.wake_up.notify_one();
        }
    }

    fn serve(&self, core: u32) {
        let mut state = self.state.lock();
        // Launches come in runs. So a helper polls for the next after it has helped, or has been woken too late to.
        let mut expects_call = false;
        while !state.is_closed {
            let (now, calls) = (Instant::now(), self.calls.load(Ordering::Relaxed));
            let was_called = || self.calls.load(Ordering::Relaxed) != calls;
            if let Some(job) = state.jobs.iter_mut().find(|job| job.vacancies > 0 && job.due.is_none_or(|it| it <= now))
            {
                job.vacancies -= 1;
                job.helpers_at_work += 1;
                let (id, work) = (job.id, Arc::clone(&job.work));
                let sleepers = state.vacancies().saturating_sub(state.polling);
                MutexGuard::unlocked(&mut state, move || {
                    (0..sleepers.min(2)).for_each(|_| _ = self.wake_up.notify_one());
                    work.help(core);
                });
                if let Some(job) = state.job(id) {
                    (job.vacancies, job.helpers_at_work) = (0, job.helpers_at_work - 1);
                }
                self.helper_left.notify_all();
                expects_call = true;
            } else if std::mem::take(&mut expects_call) {
                state.polling += 1;
                MutexGuard::unlocked(&mut state, || poll(was_called));
                state.polling -= 1;
            } else {
                if state.vacancies() > 0 {
                    state.watchdog.renew(now);
                }
                Watchdog::sleep(&mut state, |state| &mut state.watchdog, &self.wake_up, now);
                expects_call = was_called();
            }
        }
    }
}

impl State {
    fn job(&mut self, id: u64) -> Option<&mut Job> {
        self.jobs.iter_mut().find(|job| job.id == id)
    }

    fn vacancies(&self) -> u32 {
        self.jobs.iter().map(|job| job.vacancies).sum()
    }

    /// Lets no more helpers join a job, and removes it if none is at work. Tells whether it is gone.
    fn close(&mut self, id: u64) -> bool {
        let Some(index) = self.jobs.iter().position(|job| job.id == id) else { return true };
        self.jobs[index].vacancies = 0;
        let is_deserted = self.jobs[index].helpers_at_work == 0;
        if is_deserted {
            self.jobs.remove(index);
        }
        is_deserted
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    /// Ends only once the caller and all the helpers are there.
    struct Meeting(Barrier);

    impl Work for Meeting {
        fn help(&self, _core: u32) {
            self.0.wait();
        }
    }

    fn meet(pool: &ThreadPool, delay: Duration, before: impl FnOnce(&mut Posting<'_>)) {
        let meeting = Arc::new(Meeting(Barrier::new(pool.helpers as usize + 1)));
        let mut posting = pool.post(u64::MAX, Instant::now(), delay, &meeting).unwrap();
        before(&mut posting);
        meeting.0.wait();
        assert!(posting.close(Duration::MAX));
    }

    #[test]
    fn every_helper_joins_a_job_that_is_called_or_overdue() {
        let pool = ThreadPool::new(5);
        for _ in 0..20 {
            meet(&pool, Duration::ZERO, |_| assert!(are_all_cores_wanted()));
            meet(&pool, Duration::from_micros(300), |_| ());
            meet(&pool, Duration::from_secs(3600), |posting| posting.call_helpers());
        }
    }

    #[test]
    fn no_helper_joins_a_job_before_it_is_due() {
        let (pool, meeting) = (ThreadPool::new(2), Arc::new(Meeting(Barrier::new(3))));
        let mut posting = pool.post(2, Instant::now(), Duration::from_secs(3600), &meeting).unwrap();
        std::thread::sleep(Duration::from_millis(3));
        posting.call_helpers_if_due();
        assert_eq!(pool.shared.state.lock().vacancies(), 2);
        assert!(posting.close(Duration::ZERO));
    }
}

//! Threads that help whoever is running a grid.
//!
//! A caller never waits for a helper to become free, only for those that have joined it. So a short kernel does not
//! pay for waking a thread, and a kernel that spins cannot hold up one in another stream.

use std::sync::{Arc, Once};
use std::time::Duration;

use parking_lot::{Condvar, Mutex, MutexGuard};

use crate::poll;
use crate::spawn::spawn_without_signals;

pub struct ThreadPool {
    shared: Arc<Shared>,
    helpers: u32,
    started: Once,
}

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    job_posted: Condvar,
    helper_left: Condvar,
}

#[derive(Default)]
struct State {
    jobs: Vec<Job>,
    next_id: u64,
    is_closed: bool,
}

struct Job {
    id: u64,
    work: Work,
    vacancies: u32,
    helpers_at_work: u32,
}

/// A helper's share of a job. It takes the number of the helper's core, from 1, and returns once nothing is left to
/// share. It must not panic.
pub type Work = Arc<dyn Fn(u32) + Send + Sync>;

/// A job that is on offer. To drop it is to withdraw the offer; helpers that have joined go on.
pub struct Posting<'a> {
    shared: &'a Shared,
    id: u64,
}

impl ThreadPool {
    pub fn new(helpers: u32) -> Self {
        Self { shared: Arc::default(), helpers, started: Once::new() }
    }

    /// Offers work to up to `wanted` helpers, for as long as the result is open. `None` if none could come.
    pub fn post(&self, wanted: u64, work: impl FnOnce() -> Work) -> Option<Posting<'_>> {
        let vacancies = Some(wanted.min(self.helpers.into()) as u32).filter(|&vacancies| vacancies > 0)?;
        self.started.call_once(|| self.start_helpers());
        let id = self.shared.state.lock().post(work(), vacancies);
        self.shared.job_posted.notify_all();
        Some(Posting { shared: &self.shared, id })
    }

    fn start_helpers(&self) {
        for core in 1..=self.helpers {
            let shared = Arc::clone(&self.shared);
            if let Err(error) =
                spawn_without_signals(std::thread::Builder::new().name(format!("ptxkit-core-{core}")), move || {
                    shared.help(core)
                })
            {
                log::warn!("kernels run on fewer cores, because a thread could not start: {error}");
            }
        }
    }
}

impl Posting<'_> {
    /// Lets no more helpers join, and waits for those that have. Tells whether they all left in time.
    pub fn close(&self, timeout: Duration) -> bool {
        let is_deserted = |state: &mut State| {
            let job = state.job(self.id).expect("a job stays for as long as its posting");
            job.vacancies = 0;
            job.helpers_at_work == 0
        };
        if poll(|| is_deserted(&mut self.shared.state.lock())) {
            return true;
        }
        let mut state = self.shared.state.lock();
        self.shared.helper_left.wait_while_for(&mut state, |state| !is_deserted(state), timeout);
        is_deserted(&mut state)
    }
}

impl Drop for Posting<'_> {
    fn drop(&mut self) {
        self.shared.state.lock().jobs.retain(|job| job.id != self.id);
    }
}

impl Drop for ThreadPool {
    fn drop(&mut self) {
        self.shared.state.lock().is_closed = true;
        self.shared.job_posted.notify_all();
    }
}

impl Shared {
    fn help(&self, core: u32) {
        let mut state = self.state.lock();
        while !state.is_closed {
            let Some(job) = state.jobs.iter_mut().find(|job| job.vacancies > 0) else {
                self.job_posted.wait(&mut state);
                continue;
            };
            job.vacancies -= 1;
            job.helpers_at_work += 1;
            let (id, work) = (job.id, Arc::clone(&job.work));
            MutexGuard::unlocked(&mut state, move || work(core));
            if let Some(job) = state.job(id) {
                (job.vacancies, job.helpers_at_work) = (0, job.helpers_at_work - 1);
            }
            self.helper_left.notify_all();
        }
    }
}

impl State {
    fn post(&mut self, work: Work, vacancies: u32) -> u64 {
        self.next_id += 1;
        self.jobs.push(Job { id: self.next_id, work, vacancies, helpers_at_work: 0 });
        self.next_id
    }

    fn job(&mut self, id: u64) -> Option<&mut Job> {
        self.jobs.iter_mut().find(|job| job.id == id)
    }
}

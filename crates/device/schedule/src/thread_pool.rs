//! Threads that help whoever is running a grid.
//!
//! A caller never waits for a helper to become free, only for those that have joined it. So a short kernel does not
//! pay for waking a thread, and a kernel that spins cannot hold up one in another stream.

use std::sync::{Arc, Once};

use parking_lot::{Condvar, Mutex, MutexGuard};

use crate::poll;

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
    work: Work<'static>,
    vacancies: u32,
    helpers_at_work: u32,
}

/// Takes the number of the core that runs it, the caller's being 0. It returns once nothing is left to share.
type Work<'a> = &'a (dyn Fn(u32) + Sync);

impl ThreadPool {
    pub fn new(helpers: u32) -> Self {
        Self { shared: Arc::default(), helpers, started: Once::new() }
    }

    /// Runs `work` on this thread, and on up to `wanted` helpers. It must not panic.
    pub fn share(&self, wanted: u64, work: Work<'_>) {
        let vacancies = wanted.min(self.helpers.into()) as u32;
        if vacancies == 0 {
            return work(0);
        }
        self.started.call_once(|| self.start_helpers());
        // SAFETY: helpers use the reference only while `helpers_at_work` counts them, and this function does not
        // return before that is zero and the job is withdrawn.
        let lent = unsafe { std::mem::transmute::<Work<'_>, Work<'static>>(work) };
        let id = self.shared.state.lock().post(lent, vacancies);
        self.shared.job_posted.notify_all();
        work(0);
        self.shared.state.lock().job(id).vacancies = 0;
        poll(|| self.shared.state.lock().job(id).helpers_at_work == 0);
        let mut state = self.shared.state.lock();
        self.shared.helper_left.wait_while(&mut state, |state| state.job(id).helpers_at_work > 0);
        state.jobs.retain(|job| job.id != id);
    }

    fn start_helpers(&self) {
        for core in 1..=self.helpers {
            let shared = Arc::clone(&self.shared);
            if let Err(error) =
                std::thread::Builder::new().name(format!("ptxkit-core-{core}")).spawn(move || shared.help(core))
            {
                log::warn!("kernels run on fewer cores, because a thread could not start: {error}");
            }
        }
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
            let (id, work) = (job.id, job.work);
            MutexGuard::unlocked(&mut state, || work(core));
            let job = state.job(id);
            job.vacancies = 0;
            job.helpers_at_work -= 1;
            self.helper_left.notify_all();
        }
    }
}

impl State {
    fn post(&mut self, work: Work<'static>, vacancies: u32) -> u64 {
        self.next_id += 1;
        self.jobs.push(Job { id: self.next_id, work, vacancies, helpers_at_work: 0 });
        self.next_id
    }

    fn job(&mut self, id: u64) -> &mut Job {
        self.jobs.iter_mut().find(|job| job.id == id).expect("a job stays until its caller and helpers are done")
    }
}

//! Spreads a launch over the cores, and suspends it while it waits for another launch or for the host.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::Pin;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use std::task::{Context, Poll, Waker};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use ptxkit_ir::Program;
use ptxkit_warp::{Grid, Limits};

use crate::cluster::{BLOCKS_PER_CLUSTER, Code, Core};
use crate::dispenser::Dispenser;
use crate::float_mode::DefaultFloatMode;
use crate::scheduler::{Pace, Scheduler, nap};
use crate::thread_pool::{Posting, ThreadPool, Work};
use crate::tiers::{Tuning, Variant};
use crate::tool::{LaunchObserver, Team};
use crate::{Engine, Kernel, Launch, LaunchError, Report};

/// How long a launch that polls holds its thread to wait for the other cores, before it is suspended.
const WAIT_FOR_HELPERS: Duration = Duration::from_micros(500);

/// A launch that takes one core less than this is over before a helper could be of use.
const WORTH_HELPING: Duration = Duration::from_micros(20);

type Outcome = Result<Report, LaunchError>;

/// Several threads may run launches at once.
pub struct Executor {
    engine: Engine,
    tuning: Tuning,
    cores: u32,
    pool: Arc<ThreadPool>,
    launches: AtomicU64,
}

/// A launch that has started. It stays on its thread, which may do other work between its turns.
pub struct Running {
    /// A future, for the sake of its borrows from itself. Nothing wakes it: it is polled after `nap`.
    coroutine: Pin<Box<dyn Future<Output = Outcome>>>,
    nap: Rc<Cell<Duration>>,
}

pub enum Step {
    Done(Outcome),
    /// The launch waits for another one, or for the host. It should be resumed after so long.
    Suspended(Duration),
}

/// What the cores of one launch share.
struct Shared {
    launch: Launch,
    id: u64,
    cores: u32,
    dispenser: Dispenser,
    /// Empty if the JIT is not to be used.
    variant: OnceLock<Arc<Variant>>,
    specialised: OnceLock<Option<Program>>,
    /// Empty unless a tool follows the launch on all the cores.
    team: OnceLock<Box<dyn Team>>,
    has_failed: AtomicBool,
    outcome: Mutex<Outcome>,
}

impl Executor {
    pub fn new(engine: Engine) -> Self {
        Self::with_tuning(engine, Tuning::of_host())
    }

    pub fn with_tuning(engine: Engine, tuning: Tuning) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, |cores| cores.get() as u32);
        Self { engine, tuning, cores, pool: Arc::new(ThreadPool::new(cores - 1)), launches: AtomicU64::new(0) }
    }

    /// The cores that the process may use, which are the device's multiprocessors.
    pub fn cores(&self) -> u32 {
        self.cores
    }

    /// Nothing runs until the result is resumed. The caller has checked the launch against the device's limits.
    pub fn start(&self, launch: Launch) -> Running {
        let clusters = launch.block_count() / BLOCKS_PER_CLUSTER;
        let shared = Arc::new(Shared {
            id: self.launches.fetch_add(1, Ordering::Relaxed),
            cores: self.cores,
            dispenser: Dispenser::new(clusters, self.cores, launch.kernel.polls, launch.kernel.tool().is_some()),
            variant: OnceLock::new(),
            specialised: OnceLock::new(),
            team: OnceLock::new(),
            has_failed: AtomicBool::new(false),
            outcome: Mutex::new(Ok(Report::default())),
            launch,
        });
        let nap = Rc::default();
        let coroutine = shared.lead((self.engine, self.tuning), Arc::clone(&self.pool), Rc::clone(&nap));
        Running { coroutine: Box::pin(coroutine), nap }
    }
}

impl Running {
    /// Runs the launch until it ends or all its blocks on this thread wait. One that has ended cannot be resumed.
    pub fn resume(&mut self) -> Step {
        let _mode = DefaultFloatMode::enter();
        match self.coroutine.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(outcome) => Step::Done(outcome),
            Poll::Pending => Step::Suspended(self.nap.get()),
        }
    }

    /// Holds this thread until the launch has ended.
    pub fn finish(mut self) -> Outcome {
        loop {
            match self.resume() {
                Step::Done(outcome) => return outcome,
                Step::Suspended(time) => nap(time),
            }
        }
    }
}

impl Shared {
    /// What the thread that started the launch does: its own share, and then to wait for the other cores.
    async fn lead(self: Arc<Self>, jit: (Engine, Tuning), pool: Arc<ThreadPool>, nap: Rc<Cell<Duration>>) -> Outcome {
        let (launch, kernel, grid) = (&self.launch, &self.launch.kernel, self.grid());
        if launch.parameters.len() < kernel.info().parameter_bytes as usize {
            let name = kernel.readable_name();
            return Err(LaunchError::Internal(format!("kernel {name} was given too few parameters")));
        }
        let team = contain_panic(kernel, || Ok(kernel.tool().and_then(|it| it.team_for(launch, &grid, self.cores))))?;
        let team = team.map(|team| self.team.get_or_init(|| team));
        let observer = contain_panic(kernel, || match team {
            Some(team) => Ok(Some(team.observer(launch, &grid))),
            None => Ok(kernel.tool().and_then(|tool| tool.launch_started(launch, &grid))),
        })?;
        let (multiprocessors, helpers) = match (&observer, team) {
            (Some(_), None) => (self.cores, 0),
            _ => (1, self.dispenser.left().saturating_sub(1)),
        };
        if observer.is_none()
            && let Some(variant) = contain_panic(kernel, || choose_variant(launch, jit))?
        {
            self.variant.get_or_init(|| variant);
        }
        let is_short = kernel.forecast.time_of(launch.block_count(), launch.block).is_some_and(|it| it < WORTH_HELPING);
        let start = Instant::now();
        let mut job = pool.post(helpers, start, if is_short { WORTH_HELPING } else { Duration::ZERO }, &self);
        let mut scheduler = Scheduler::new(self.core(&grid, observer), &self.dispenser, 0..multiprocessors);
        while let Some(time) = self.run_until_waiting(&mut scheduler, &grid, job.as_mut()) {
            // The blocks that it waits for may need the room on the other cores.
            job.iter_mut().for_each(Posting::call_helpers);
            match team {
                Some(_) => self::nap(time),
                None => suspend(&nap, time).await,
            }
        }
        kernel.forecast.note(scheduler.finished_blocks(), launch.block, start.elapsed());
        drop(scheduler);
        let timeout = if kernel.polls && team.is_none() { WAIT_FOR_HELPERS } else { Duration::MAX };
        while job.as_mut().is_some_and(|job| !job.close(timeout)) {
            suspend(&nap, Duration::ZERO).await;
        }
        team.inspect(|team| team.finish());
        let report = self.outcome.lock().clone()?;
        log::debug!("kernel {}: {report:?}", kernel.readable_name());
        if report.blocks() == launch.block_count() { Ok(report) } else { Err(LaunchError::Cancelled) }
    }

    /// Gives the time to the next round, or `None` once this core is done and `outcome` has its result.
    fn run_until_waiting(
        &self,
        scheduler: &mut Scheduler<'_>,
        grid: &Grid<'_>,
        mut job: Option<&mut Posting<'_>>,
    ) -> Option<Duration> {
        let (kernel, _in_kernel) = (&self.launch.kernel, grid.memory.enter_kernel());
        let result = loop {
            match contain_panic(kernel, || scheduler.round().map_err(|halt| LaunchError::of(halt, kernel, grid))) {
                Ok(Pace::Busy) => {
                    job.iter_mut().filter(|_| self.dispenser.has_several()).for_each(|job| job.call_helpers_if_due())
                }
                Ok(Pace::Waiting(time)) => return Some(time),
                Ok(Pace::Done(report)) => break Ok(report),
                Err(error) => break Err(error),
            }
        };
        match (&mut *self.outcome.lock(), result) {
            (Ok(total), Ok(report)) => *total += report,
            (first @ Ok(_), Err(error)) => {
                self.has_failed.store(true, Ordering::Relaxed);
                *first = Err(error);
            }
            (Err(_), _) => {}
        }
        None
    }

    fn core<'a>(&'a self, grid: &'a Grid<'a>, observer: Option<Box<dyn LaunchObserver + 'a>>) -> Core<'a> {
        let program = self.launch.kernel.program();
        let code = Code {
            kernel: &self.launch.kernel,
            program,
            variant: self.variant.get().map(Arc::as_ref),
            specialised: &self.specialised,
        };
        Core { grid, code, observer, choice: None, report: Report::default() }
    }

    fn grid(&self) -> Grid<'_> {
        let (launch, kernel) = (&self.launch, &self.launch.kernel);
        let stack_bytes = launch.limits.stack_bytes;
        let stack_bytes = kernel.tool().map_or(stack_bytes, |tool| tool.stack_bytes(kernel, stack_bytes));
        Grid {
            kernel: kernel.info(),
            size: launch.grid,
            block_size: launch.block,
            dynamic_shared_bytes: launch.dynamic_shared_bytes,
            parameters: &launch.parameters,
            variables: &kernel.image.addresses,
            memory: &kernel.image.memory,
            owner: kernel.image.owner,
            device: launch.device,
            board: kernel.image.board,
            limits: Limits { stack_bytes, ..launch.limits },
            id: self.id,
            is_cooperative: launch.is_cooperative,
            multiprocessors: self.cores,
            print: &launch.print,
            launcher: launch.launcher.as_deref(),
            cancelled: &launch.cancel,
            failed: &self.has_failed,
        }
    }
}

impl Work for Shared {
    fn help(&self, core: u32) {
        let (_mode, grid) = (DefaultFloatMode::enter(), self.grid());
        let observer = self.team.get().map(|team| team.observer(&self.launch, &grid));
        let mut scheduler = Scheduler::new(self.core(&grid, observer), &self.dispenser, core..core + 1);
        while let Some(time) = self.run_until_waiting(&mut scheduler, &grid, None) {
            nap(time);
        }
    }
}

/// The compiled form that a launch is to use, now or once it is ready. `None` if it is only to be interpreted.
fn choose_variant(launch: &Launch, (engine, tuning): (Engine, Tuning)) -> Result<Option<Arc<Variant>>, LaunchError> {
    if engine == Engine::Interpreter {
        return Ok(None);
    }
    let (variant, name) = (launch.kernel.variant(launch.block, tuning), || launch.kernel.readable_name());
    if engine == Engine::Jit {
        variant
            .compile()
            .map_err(|error| LaunchError::Internal(format!("the JIT cannot compile kernel {}: {error}", name())))?;
    } else {
        variant.seek();
    }
    Ok(Some(variant))
}

/// Returns from [`Running::resume`] once.
async fn suspend(nap: &Cell<Duration>, time: Duration) {
    nap.set(time);
    let mut has_returned = false;
    std::future::poll_fn(|_| if std::mem::replace(&mut has_returned, true) { Poll::Ready(()) } else { Poll::Pending })
        .await;
}

fn contain_panic<T>(kernel: &Kernel, work: impl FnOnce() -> Result<T, LaunchError>) -> Result<T, LaunchError> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
        Err(LaunchError::Internal(format!("ptxkit has a bug: it panicked on kernel {}", kernel.readable_name())))
    })
}

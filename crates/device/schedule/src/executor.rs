//! Spreads a launch over the cores.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use ptxkit_check::{Analysis, Checker, Code, Stop};
use ptxkit_jit::Vectors;
use ptxkit_warp::{Grid, Limits};

use crate::dispenser::BlockQueue;
use crate::float_mode::DefaultFloatMode;
use crate::thread_pool::ThreadPool;
use crate::variant::Variant;
use crate::worker::Worker;
use crate::{Engine, FaultKind, Kernel, Launch, LaunchError, RESIDENT_BLOCKS_PER_CORE, Report};

/// Several threads may run launches at once.
pub struct Executor {
    engine: Engine,
    vectors: Vectors,
    cores: u32,
    pool: ThreadPool,
    launches: AtomicU64,
}

impl Executor {
    pub fn new(engine: Engine) -> Self {
        Self::with_vectors(engine, Vectors::of_host())
    }

    /// The JIT writes its code as for a host with these.
    pub fn with_vectors(engine: Engine, vectors: Vectors) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, |cores| cores.get() as u32);
        Self { engine, vectors, cores, pool: ThreadPool::new(cores - 1), launches: AtomicU64::new(0) }
    }

    /// The cores that the process may use, which are the device's multiprocessors.
    pub fn cores(&self) -> u32 {
        self.cores
    }

    /// Returns when the grid has ended. The caller has checked the launch against the device's limits.
    pub fn run(&self, launch: &Launch<'_>) -> Result<Report, LaunchError> {
        let kernel = launch.kernel;
        let stack_bytes = launch.limits.stack_bytes;
        let stack_bytes = kernel.analysis.as_ref().map_or(stack_bytes, |analysis| analysis.stack_bytes(stack_bytes));
        let grid = Grid {
            kernel: kernel.info(),
            size: launch.grid,
            block_size: launch.block,
            dynamic_shared_bytes: launch.dynamic_shared_bytes,
            parameters: launch.parameters,
            variables: &kernel.image.addresses,
            memory: &kernel.image.memory,
            owner: kernel.image.owner,
            limits: Limits { stack_bytes, ..launch.limits },
            id: self.launches.fetch_add(1, Ordering::Relaxed),
            is_cooperative: launch.is_cooperative,
            multiprocessors: self.cores,
            print: launch.print,
            cancelled: launch.cancel,
            failed: AtomicBool::new(false),
        };
        if launch.parameters.len() < kernel.info().parameter_bytes as usize {
            return Err(LaunchError::Internal(format!(
                "kernel {} was given too few parameters",
                kernel.readable_name()
            )));
        }
        if let Some((checker, analysis)) = ptxkit_check::active().zip(kernel.analysis.as_ref()) {
            return guarded(kernel, || self.run_checked(checker, analysis, launch, &grid));
        }
        let variant = guarded(kernel, || self.variant(launch))?;
        let queue = BlockQueue::new(&grid, kernel.polls);
        let (specialised, outcome) = (OnceLock::new(), Mutex::new(Ok(Report::default())));
        self.pool.share(grid.block_count().saturating_sub(1), &|core| {
            let result =
                guarded(kernel, || Worker::new(kernel, variant.as_ref(), &specialised, &grid, &queue, core).run());
            match (&mut *outcome.lock(), result) {
                (Ok(total), Ok(report)) => *total += report,
                (first @ Ok(_), Err(error)) => {
                    grid.failed.store(true, Ordering::Relaxed);
                    *first = Err(error);
                }
                (Err(_), _) => {}
            }
        });
        let report = outcome.into_inner()?;
        log::debug!("kernel {}: {report:?}", kernel.readable_name());
        let finished = report.interpreted + report.compiled + report.deoptimised;
        if finished == grid.block_count() { Ok(report) } else { Err(LaunchError::Cancelled) }
    }

    fn run_checked(
        &self,
        checker: &Checker,
        analysis: &Analysis,
        launch: &Launch<'_>,
        grid: &Grid<'_>,
    ) -> Result<Report, LaunchError> {
        let Kernel { program, image, .. } = &**launch.kernel;
        let code = Code {
            program,
            analysis,
            symbols: &image.symbols,
            ptx_name: &image.source.name,
            ptx_text: &image.source.text,
        };
        match checker.run(code, grid, launch.launched_at, (self.cores * RESIDENT_BLOCKS_PER_CORE) as usize) {
            Ok(()) => Ok(Report { interpreted: grid.block_count(), ..Report::default() }),
            Err(Stop::Fault(fault)) => Err(LaunchError::of_fault(&fault, launch.kernel, grid)),
            Err(Stop::Deadlock) => {
                let message = format!("kernel {} was stopped in a deadlock", launch.kernel.readable_name());
                Err(LaunchError::Fault { kind: FaultKind::Deadlock, message })
            }
            Err(Stop::OutOfMemory) => Err(LaunchError::OutOfMemory),
            Err(Stop::Cancelled) => Err(LaunchError::Cancelled),
        }
    }

    fn variant(&self, launch: &Launch<'_>) -> Result<Option<Arc<Variant>>, LaunchError> {
        // One thread that runs once is a whole program. Even looking for its code in the cache would delay its start.
        let is_first = !launch.kernel.was_launched.swap(true, Ordering::Relaxed);
        let wants_jit = match self.engine {
            Engine::Interpreter => false,
            Engine::Auto => !is_first || [launch.grid, launch.block] != [[1; 3]; 2],
            Engine::Jit => true,
        };
        let variant = wants_jit.then(|| launch.kernel.variant(launch.block, self.vectors));
        if let (Some(variant), Engine::Jit) = (&variant, self.engine) {
            let name = || launch.kernel.readable_name();
            variant
                .compile()
                .map_err(|error| LaunchError::Internal(format!("the JIT cannot compile kernel {}: {error}", name())))?;
        }
        Ok(variant)
    }
}

/// Runs an engine's code, in the floating-point mode that it expects and with no panic getting out.
fn guarded<T>(kernel: &Kernel, work: impl FnOnce() -> Result<T, LaunchError>) -> Result<T, LaunchError> {
    let _mode = DefaultFloatMode::enter();
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
        Err(LaunchError::Internal(format!("ptxkit has a bug: it panicked on kernel {}", kernel.readable_name())))
    })
}

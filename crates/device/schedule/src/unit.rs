//! One unit of compiled code on its way from the cache or the compiler into the process.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, OnceLock};
use std::time::Instant;

use parking_lot::{Condvar, Mutex};
use ptxkit_jit::{Built, Compiled, Compiler, Request, on_large_stack};

use crate::dynamic_loader;
use crate::spawn::spawn_without_signals;

pub struct Unit {
    label: String,
    compiler: Arc<Compiler>,
    request: Request,
    /// The machine code, or why it did not load.
    loaded: Arc<OnceLock<Result<Compiled, String>>>,
    was_sought: OnceLock<bool>,
    was_ordered: AtomicBool,
    /// The background has given up on it.
    has_failed: AtomicBool,
    /// Whether compiling has failed, and why. A unit that the JIT declines has no code, and no error.
    outcome: OnceLock<Result<(), String>>,
}

/// How much a background compile may take from the program.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Urgency {
    /// It replaces the interpreter or the quick tier. Half the cores may do such work.
    Needed,
    /// It may be no faster than what there is, so it mostly gets the time that the program leaves.
    Speculative,
}

/// Lets so many compiles run at once.
struct Permits {
    left: Mutex<usize>,
    returned: Condvar,
}

static PERMITS: LazyLock<[Permits; 2]> = LazyLock::new(|| {
    let cores = std::thread::available_parallelism().map_or(1, |cores| cores.get());
    [cores.div_ceil(2), 8].map(|count| Permits { left: Mutex::new(count), returned: Condvar::new() })
});

/// What clang adds to its nice value for a speculative compile.
const NICENESS: i32 = 18;

impl Unit {
    pub fn new(label: String, compiler: &Arc<Compiler>, request: Request) -> Arc<Self> {
        let (loaded, was_sought, was_ordered, has_failed, outcome) = Default::default();
        Arc::new(Self {
            label,
            compiler: Arc::clone(compiler),
            request,
            loaded,
            was_sought,
            was_ordered,
            has_failed,
            outcome,
        })
    }

    #[inline]
    pub fn compiled(&self) -> Option<&Compiled> {
        self.loaded.get()?.as_ref().ok()
    }

    /// Whether it has been ordered, and the background has yet to finish with it.
    pub fn is_pending(&self) -> bool {
        self.was_ordered.load(Ordering::Relaxed)
            && !self.has_failed.load(Ordering::Relaxed)
            && self.outcome.get().is_none()
            && self.loaded.get().is_none()
    }

    /// Loads the code if the cache has it, and tells whether it does. Only the first call looks.
    pub fn seek(&self) -> bool {
        *self.was_sought.get_or_init(|| {
            let built = self.compiler.cached(self.request);
            built.map(|built| self.load(built, format_args!("the JIT's code is in the cache"))).is_some()
        })
    }

    /// Only the first call does the work. Other callers wait meanwhile.
    pub fn compile(&self) -> Result<(), String> {
        self.compile_with(Urgency::Needed)
    }

    fn compile_with(&self, urgency: Urgency) -> Result<(), String> {
        let compile = || {
            let start = Instant::now();
            match on_large_stack(|| self.compiler.generate(self.request)) {
                Ok(source) => {
                    // Not before now, so that clang has started even if the program is soon over.
                    if urgency == Urgency::Speculative {
                        // SAFETY: the call has no preconditions. On Linux it concerns this thread and its children alone.
                        unsafe { libc::nice(NICENESS) };
                    }
                    let built = source.compile().map_err(|error| error.to_string())?;
                    self.load(built, format_args!("compiled by the JIT in {:.2?}", start.elapsed()));
                }
                Err(reason) => log::warn!("{}: the JIT declines it, because {reason}", self.label),
            }
            Ok(())
        };
        self.outcome.get_or_init(|| if self.seek() { Ok(()) } else { compile() }).clone()?;
        self.loaded.get().and_then(|loaded| loaded.as_ref().err().cloned()).map_or(Ok(()), Err)
    }

    /// Starts a compile in the background, unless one has been started. Nobody ever waits for it.
    pub fn order(self: &Arc<Self>, urgency: Urgency) {
        if self.was_ordered.load(Ordering::Relaxed) || self.was_ordered.swap(true, Ordering::Relaxed) {
            return;
        }
        let unit = Arc::clone(self);
        let compile = move || {
            if unit.seek() {
                return;
            }
            let Permits { left, returned } = &PERMITS[urgency as usize];
            let mut count = left.lock();
            returned.wait_while(&mut count, |left| *left == 0);
            *count -= 1;
            drop(count);
            let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| unit.compile_with(urgency)));
            outcome
                .unwrap_or_else(|_| Err("ptxkit has a bug: its JIT panicked".to_owned()))
                .unwrap_or_else(|error| unit.give_up(&error));
            *left.lock() += 1;
            returned.notify_one();
        };
        if let Err(error) = spawn_without_signals(std::thread::Builder::new().name("ptxkit-jit".to_owned()), compile) {
            self.give_up(&error);
        }
    }

    /// If the dynamic loader is busy, the kernel is interpreted until it is free.
    fn load(&self, built: Built, source: std::fmt::Arguments<'_>) {
        let loaded = Arc::clone(&self.loaded);
        dynamic_loader::call(move || _ = loaded.set(built.load().map_err(|error| error.to_string())));
        match self.loaded.get() {
            Some(Ok(compiled)) => log::info!("{}: {source} ({compiled})", self.label),
            Some(Err(_)) => {}
            None => log::info!("{}: {source}, and is interpreted until the dynamic loader is free", self.label),
        }
    }

    fn give_up(&self, reason: &dyn std::fmt::Display) {
        log::warn!("{}: stays on the interpreter: {reason}", self.label);
        self.has_failed.store(true, Ordering::Relaxed);
    }
}

impl Drop for Unit {
    /// Unloading needs the dynamic loader too.
    fn drop(&mut self) {
        if self.compiled().is_some() {
            let loaded = std::mem::take(&mut self.loaded);
            dynamic_loader::start(move || drop(loaded));
        }
    }
}

//! Decides when a kernel is compiled.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use ptxkit_ir::Program;
use ptxkit_jit::{Built, Compiled, Source, Vectors};
use ptxkit_ptx::quirks;

use crate::dynamic_loader;
use crate::spawn::spawn_without_signals;

/// Time in the interpreter after which a kernel is worth compiling. Later runs of the program gain too.
const HOT: Duration = Duration::from_millis(5);

/// The time that clang takes grows faster than its input. Beyond this many bytes, so does what counts as hot.
const USUAL_SOURCE_BYTES: usize = 200_000;

/// Background compiles take turns, so that they leave the other cores to the program.
static BACKGROUND: Mutex<()> = Mutex::new(());

/// A kernel at one block size.
pub struct Variant {
    label: String,
    /// The machine code, or why it did not load.
    loaded: Arc<OnceLock<Result<Compiled, String>>>,
    /// The source until a compile starts, and the reason if that fails. There is no source if the JIT declined.
    source: Mutex<Result<Option<Box<Source>>, String>>,
    interpreted_nanoseconds: AtomicU64,
    hot: Duration,
}

impl Variant {
    /// Takes the compiled code from the cache if it is there.
    pub fn new(program: &Program, name: &str, block_size @ [x, y, z]: [u32; 3], vectors: Vectors) -> Self {
        let label = format!("kernel {name}, in blocks of {x}x{y}x{z}");
        let (mut cached, mut source) = (None, None);
        match generate(program, block_size, vectors).map(Source::cached) {
            Ok(Ok(built)) => {
                log::info!("{label}: the JIT's code is in the cache");
                cached = Some(built);
            }
            Ok(Err(uncached)) => source = Some(uncached),
            Err(reason) => log::warn!("{label}: the JIT declines it, because {reason}"),
        }
        let size = source.as_ref().map_or(0, |source| source.llvm_ir().len() / USUAL_SOURCE_BYTES).max(1) as u32;
        let hot = HOT * size * size;
        let (loaded, interpreted_nanoseconds) = Default::default();
        let variant = Self { label, loaded, source: Mutex::new(Ok(source)), interpreted_nanoseconds, hot };
        cached.into_iter().for_each(|built| variant.load(built));
        variant
    }

    pub fn compiled(&self) -> Option<&Compiled> {
        self.loaded.get()?.as_ref().ok()
    }

    /// Only the first call does the work. Other callers wait meanwhile.
    pub fn compile(&self) -> Result<(), String> {
        let mut state = self.source.lock();
        if let Some(source) = state.as_mut().map_err(|reason| reason.clone())?.take() {
            let (start, coverage) = (Instant::now(), source.coverage());
            let built = source
                .compile()
                .map_err(|error| error.to_string())
                .inspect_err(|reason| *state = Err(reason.clone()))?;
            self.load(built);
            if !matches!(self.loaded.get(), Some(Err(_))) {
                log::info!("{}: compiled by the JIT in {:.2?} ({coverage:?})", self.label, start.elapsed());
            }
        }
        self.loaded.get().and_then(|loaded| loaded.as_ref().err().cloned()).map_or(Ok(()), Err)
    }

    /// If the dynamic loader is busy, the kernel is interpreted until it is free.
    fn load(&self, built: Built) {
        let loaded = Arc::clone(&self.loaded);
        dynamic_loader::call(move || _ = loaded.set(built.load().map_err(|error| error.to_string())));
        if self.loaded.get().is_none() {
            log::info!("{}: is interpreted until the dynamic loader is free", self.label);
        }
    }

    /// Starts a compile in the background once the kernel is hot. Nobody ever waits for it.
    pub fn count_interpreted(self: &Arc<Self>, time: Duration) {
        let before =
            Duration::from_nanos(self.interpreted_nanoseconds.fetch_add(time.as_nanos() as u64, Ordering::Relaxed));
        if before >= self.hot || before + time < self.hot {
            return;
        }
        let variant = Arc::clone(self);
        let compile = move || {
            let _turn = BACKGROUND.lock();
            variant.compile().unwrap_or_else(|error| variant.stay_interpreted(&error));
        };
        if let Err(error) = spawn_without_signals(std::thread::Builder::new().name("ptxkit-jit".to_owned()), compile) {
            self.stay_interpreted(&error);
        }
    }

    fn stay_interpreted(&self, reason: &dyn std::fmt::Display) {
        log::warn!("{}: stays on the interpreter: {reason}", self.label);
    }
}

impl Drop for Variant {
    /// Unloading needs the dynamic loader too.
    fn drop(&mut self) {
        if self.compiled().is_some() {
            let loaded = std::mem::take(&mut self.loaded);
            dynamic_loader::start(move || drop(loaded));
        }
    }
}

/// Gives the reason if the JIT declines the kernel.
fn generate(program: &Program, block_size: [u32; 3], vectors: Vectors) -> Result<Source, String> {
    if program.functions.iter().any(|function| quirks::is_gcc_openmp_entry(&function.name)) {
        return Err("GCC's OpenMP runtime calls the region through a pointer, which would deoptimise at once".into());
    }
    Source::generate(program, block_size, vectors).map_err(|reason| reason.to_string())
}

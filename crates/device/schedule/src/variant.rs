//! Decides when a kernel is compiled.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use ptxkit_ir::Program;
use ptxkit_jit::{Compiled, Source, Vectors};
use ptxkit_ptx::quirks;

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
    compiled: OnceLock<Compiled>,
    /// The source until a compile starts, and the reason if that fails. There is no source if the JIT declined.
    source: Mutex<Result<Option<Box<Source>>, String>>,
    interpreted_nanoseconds: AtomicU64,
    hot: Duration,
}

impl Variant {
    /// Takes the compiled code from the cache if it is there.
    pub fn new(program: &Program, name: &str, block_size @ [x, y, z]: [u32; 3], vectors: Vectors) -> Self {
        let label = format!("kernel {name}, in blocks of {x}x{y}x{z}");
        let (mut compiled, mut source) = (OnceLock::new(), None);
        match generate(program, block_size, vectors).map(Source::load_cached) {
            Ok(Ok(cached)) => {
                log::info!("{label}: the JIT's code is in the cache");
                compiled = cached.into();
            }
            Ok(Err(uncached)) => source = Some(uncached),
            Err(reason) => log::warn!("{label}: the JIT declines it, because {reason}"),
        }
        let size = source.as_ref().map_or(0, |source| source.llvm_ir().len() / USUAL_SOURCE_BYTES).max(1) as u32;
        let hot = HOT * size * size;
        Self { label, compiled, source: Mutex::new(Ok(source)), interpreted_nanoseconds: AtomicU64::new(0), hot }
    }

    pub fn compiled(&self) -> Option<&Compiled> {
        self.compiled.get()
    }

    /// Only the first call does the work. Other callers wait meanwhile.
    pub fn compile(&self) -> Result<(), String> {
        let mut state = self.source.lock();
        let Some(source) = state.as_mut().map_err(|reason| reason.clone())?.take() else { return Ok(()) };
        let (start, coverage) = (Instant::now(), source.coverage());
        let compiled =
            source.compile().map_err(|error| error.to_string()).inspect_err(|reason| *state = Err(reason.clone()))?;
        log::info!("{}: compiled by the JIT in {:.2?} ({coverage:?})", self.label, start.elapsed());
        self.compiled.get_or_init(|| compiled);
        Ok(())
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

/// Gives the reason if the JIT declines the kernel.
fn generate(program: &Program, block_size: [u32; 3], vectors: Vectors) -> Result<Source, String> {
    if program.functions.iter().any(|function| quirks::is_gcc_openmp_entry(&function.name)) {
        return Err("GCC's OpenMP runtime calls the region through a pointer, which would deoptimise at once".into());
    }
    Source::generate(program, block_size, vectors).map_err(|reason| reason.to_string())
}

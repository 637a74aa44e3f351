//! Decides what is compiled and when, and which of a kernel's versions runs.
//!
//! Code is compiled in the background once it is hot on the interpreter, and again if its quick tier stays hot. Other
//! mappings of threads to lanes follow if there are any worth a try, and they [race](Race).

use std::cell::Cell;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock, OnceLock};
use std::time::Duration;

use ptxkit_interpret::Place;
use ptxkit_ir::{FunctionId, Id};
use ptxkit_jit::{Compiled, Compiler, Request, Start, Tier, Vectors};
use ptxkit_warp::Grid;

use crate::race::Race;
use crate::unit::{Unit, Urgency};

/// The time on the interpreter after which a small unit is worth compiling. Later runs of the program gain too.
const HOT: Duration = Duration::from_millis(3);
/// Compiling takes longer for more instructions than this, and so does becoming hot.
const USUAL_SIZE: usize = 1000;
/// How many times as long a unit runs in its quick tier before it is optimised.
const QUICK_FOR: u32 = 8;
/// How long a kernel runs in compiled code before its other mappings are fetched.
const FIRST_MAPPING_FOR: Duration = Duration::from_millis(15);
/// A kernel that fills all the cores holds up its own compiles. So it gives way to one that it needs once it has been
/// interpreted for this long, and to its other mappings once it has been in compiled code for this long.
const GIVES_WAY_AFTER: [Duration; 2] = [Duration::from_millis(20), Duration::from_millis(1000)];
/// It gives those mappings a quarter of the time.
const RUN_FOR_EACH_PAUSE: u32 = 3;
const SHORTEST_PAUSE: Duration = Duration::from_micros(500);
/// What the interpreter roughly takes for a call or a trip round a loop: in one thread, and in a warp.
const TICKS: [Duration; 2] = [Duration::from_nanos(40), Duration::from_nanos(200)];

/// How the JIT is to work. Tests fix what it otherwise chooses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tuning {
    /// What the code is written for.
    pub vectors: Vectors,
    /// The only tier and [rank](Request::rank) that kernels get.
    pub fixed: Option<(Tier, Option<u32>)>,
    /// Blocks start on the interpreter, and wait for their code at the first loop or call that is asked about.
    pub enters_late: bool,
}

/// The tiers of the code for one start.
struct Ladder {
    first: Arc<Unit>,
    optimised: Arc<Unit>,
    hot: Duration,
    /// The nanoseconds that have been spent on the interpreter, and in compiled code.
    interpreted: AtomicU64,
    compiled: AtomicU64,
}

/// For each block of a function, and last for its start.
type Entrances = Box<[OnceLock<Ladder>]>;

/// A kernel at one block size.
pub struct Variant {
    label: String,
    compiler: Arc<Compiler>,
    request: Request,
    tuning: Tuning,
    kernel: Ladder,
    /// The mappings after the first.
    others: OnceLock<Vec<Arc<Unit>>>,
    race: Race,
    entrances: OnceLock<Box<[OnceLock<Entrances>]>>,
    /// For the program into which each of the kernel's tiers deoptimises.
    deoptimised: [OnceLock<Box<Self>>; 2],
}

/// The code for one batch of blocks.
#[derive(Clone, Copy)]
pub struct Choice<'a> {
    pub compiled: &'a Compiled,
    rank: usize,
    /// Whether the variant wants to hear how long it takes.
    pub is_timed: bool,
}

impl Tuning {
    /// `PTXKIT_JIT_MAPPING` fixes the rank, so that a mapping can be timed or profiled alone.
    pub fn of_host() -> Self {
        static RANK: LazyLock<Option<u32>> = LazyLock::new(|| std::env::var("PTXKIT_JIT_MAPPING").ok()?.parse().ok());
        Self { vectors: Vectors::of_host(), fixed: RANK.map(|rank| (Tier::Optimised, Some(rank))), enters_late: false }
    }
}

impl Ladder {
    fn new(label: &str, compiler: &Arc<Compiler>, request: Request, size: usize) -> Self {
        let [first, optimised] = [request.tier, Tier::Optimised]
            .map(|tier| Unit::new(label.to_owned(), compiler, Request { tier, ..request }));
        Self {
            first,
            optimised,
            hot: HOT * (size / USUAL_SIZE).clamp(1, 20) as u32,
            interpreted: 0.into(),
            compiled: 0.into(),
        }
    }

    #[inline]
    fn best(&self) -> Option<&Compiled> {
        self.optimised.compiled().or_else(|| self.first.compiled())
    }

    fn seek(&self, tuning: Tuning) -> bool {
        tuning.fixed.is_none() && self.optimised.seek() || self.first.seek()
    }

    fn count_interpreted(&self, time: Duration, tuning: Tuning) -> Duration {
        let total = add(&self.interpreted, time);
        if total >= self.hot && !self.seek(tuning) {
            self.first.order(Urgency::Needed);
        }
        total
    }

    fn count_compiled(&self, time: Duration) -> Duration {
        let total = add(&self.compiled, time);
        if total >= self.hot * QUICK_FOR && self.best().is_some_and(Compiled::is_quick) {
            self.optimised.order(Urgency::Needed);
        }
        total
    }
}

fn add(nanoseconds: &AtomicU64, time: Duration) -> Duration {
    Duration::from_nanos(nanoseconds.fetch_add(time.as_nanos() as u64, Ordering::Relaxed)) + time
}

fn fills_cores(grid: &Grid) -> bool {
    grid.block_count() >= grid.multiprocessors.into()
}

/// Leaves this thread's core to a compile for so long, now or once that has added up to enough for a sleep.
fn give_way(time: Duration) {
    thread_local!(static OWED: Cell<Duration> = const { Cell::new(Duration::ZERO) });
    // After a long batch, the compile may be nearly done.
    let owed = (OWED.take() + time).min(20 * SHORTEST_PAUSE);
    if owed < SHORTEST_PAUSE { OWED.set(owed) } else { std::thread::sleep(owed) }
}

impl Variant {
    pub fn new(compiler: &Arc<Compiler>, name: &str, block_size @ [x, y, z]: [u32; 3], tuning: Tuning) -> Self {
        let (tier, rank) = tuning.fixed.unwrap_or((Tier::First, Some(0)));
        let request = Request { block_size, vectors: tuning.vectors, start: Start::KERNEL, tier, rank };
        Self::with_label(format!("kernel {name}, in blocks of {x}x{y}x{z}"), compiler, request, tuning)
    }

    fn with_label(label: String, compiler: &Arc<Compiler>, request: Request, tuning: Tuning) -> Self {
        let kernel =
            Ladder::new(&label, compiler, request, compiler.program().functions.iter().map(ptxkit_opt::size).sum());
        let (others, race, entrances, deoptimised) = Default::default();
        Self { label, compiler: Arc::clone(compiler), request, tuning, kernel, others, race, entrances, deoptimised }
    }

    /// Takes the kernel's code from the cache, if it is there.
    pub fn seek(&self) {
        self.kernel.seek(self.tuning);
    }

    /// Waits for the kernel's first tier.
    pub fn compile(&self) -> Result<(), String> {
        if self.tuning.enters_late || self.kernel.seek(self.tuning) && self.kernel.best().is_some() {
            Ok(())
        } else {
            self.kernel.first.compile()
        }
    }

    pub fn enters_late(&self) -> bool {
        self.tuning.enters_late
    }

    /// Tells of time that the interpreter has spent on blocks which are soon over, or have yet to be long.
    pub fn count_interpreted(&self, time: Duration, grid: &Grid) {
        if self.kernel.best().is_none() && !self.tuning.enters_late {
            let total = self.kernel.count_interpreted(time, self.tuning);
            if total >= GIVES_WAY_AFTER[0]
                && grid.multiprocessors > 1
                && fills_cores(grid)
                && self.kernel.first.is_pending()
            {
                give_way(time / (grid.multiprocessors - 1));
            }
        }
    }

    /// `None` while the kernel has no code.
    #[inline]
    pub fn choose(&self) -> Option<Choice<'_>> {
        let first = self.kernel.best().filter(|_| !self.tuning.enters_late)?;
        let is_timed = self.tuning.fixed.is_none() && (first.is_quick() || first.mappings() > 1);
        let Some(others) = self.others.get() else { return Some(Choice { compiled: first, rank: 0, is_timed }) };
        let of_rank = |rank: usize| if rank == 0 { Some(first) } else { others.get(rank - 1)?.compiled() };
        let rank = self.race.choose(|rank| of_rank(rank).is_some());
        Some(Choice { compiled: of_rank(rank)?, rank, is_timed })
    }

    /// Tells how long some blocks have taken with a choice that is timed.
    pub fn count_compiled(&self, choice: Choice<'_>, blocks: u64, time: Duration, grid: &Grid) {
        let total = self.kernel.count_compiled(time);
        if total >= FIRST_MAPPING_FOR && !choice.compiled.is_quick() && choice.compiled.mappings() > 1 {
            let others = self.others.get_or_init(|| {
                let other =
                    |rank| Unit::new(self.label.clone(), &self.compiler, Request { rank: Some(rank), ..self.request });
                (1..choice.compiled.mappings()).map(other).inspect(|unit| unit.order(Urgency::Speculative)).collect()
            });
            if total >= GIVES_WAY_AFTER[1] && fills_cores(grid) && others.iter().any(|unit| unit.is_pending()) {
                give_way(time / RUN_FOR_EACH_PAUSE);
            }
            if let Some(winner) = self.race.count(choice.rank, blocks, time) {
                let compiled =
                    winner.checked_sub(1).map_or(self.kernel.best(), |other| self.others.get()?[other].compiled());
                compiled.inspect(|compiled| log::debug!("{}: is fastest with {compiled}", self.label));
            }
        }
    }

    /// The code that can take a warp over at a place, once the interpreter has made so many more calls or trips there.
    pub fn entrance(&self, place: Place<'_>, ticks: u32) -> Option<&Compiled> {
        let ladder = self.ladder_at(place)?;
        if ladder.best().is_none() && ticks > 0 {
            if self.tuning.enters_late {
                ladder.first.compile().unwrap_or_else(|error| panic!("{error}"));
            }
            ladder.seek(self.tuning);
            ladder.count_interpreted(TICKS[usize::from(self.request.block_size != [1; 3])] * ticks, self.tuning);
        }
        ladder.best()
    }

    fn ladder_at(&self, place: Place<'_>) -> Option<&Ladder> {
        let Place { program, function, head } = place;
        if let Some(program) = program {
            // Only what the kernel's own code has left is compiled again, so that no warp goes back and forth.
            let mut tiers = [&self.kernel.first, &self.kernel.optimised].into_iter().zip(&self.deoptimised);
            let (compiler, variant) =
                tiers.find_map(|(unit, variant)| Some((unit.compiled()?.prepared_as(program)?, variant)))?;
            let new = || {
                Box::new(Self::with_label(
                    format!("{}, once deoptimised", self.label),
                    compiler,
                    self.request,
                    self.tuning,
                ))
            };
            return variant.get_or_init(new).ladder_at(Place { program: None, ..place });
        }
        if (function, head) == (FunctionId::KERNEL, None) {
            return Some(&self.kernel);
        }
        let functions = &self.compiler.program().functions;
        let (code, all) =
            (&functions[function], self.entrances.get_or_init(|| functions.iter().map(|_| OnceLock::new()).collect()));
        let own = all[function.index()].get_or_init(|| (0..=code.blocks.len()).map(|_| OnceLock::new()).collect());
        Some(own[head.map_or(code.blocks.len(), Id::index)].get_or_init(|| {
            let label = format!(
                "{}, from {} {}",
                self.label,
                if head.is_some() { "a loop in" } else { "the start of" },
                ptxkit_ptx::demangle(&code.name)
            );
            // What has got this hot in a call that goes on is going to run for long.
            let tier = if self.tuning.fixed.is_none() && self.request.block_size == [1; 3] {
                Tier::Optimised
            } else {
                self.request.tier
            };
            Ladder::new(
                &label,
                &self.compiler,
                Request { start: Start { function, head }, rank: None, tier, ..self.request },
                ptxkit_opt::size(code),
            )
        }))
    }
}

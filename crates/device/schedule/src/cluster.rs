//! A cluster, the unit of scheduling: thread blocks that are resident together and take turns on one core.
//!
//! So they can share memory with plain accesses. Each block runs on either engine, and both can suspend it.

use std::ops::Range;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use ptxkit_interpret::{Interpreter, Threads};
use ptxkit_ir::{Function, Program};
use ptxkit_jit::GridRunner;
use ptxkit_warp::{Grid, Progress, ThreadBlock};

use crate::module::Kernel;
use crate::report::{Report, warn_of_overrun};
use crate::takeover::Takeover;
use crate::tiers::{Choice, Variant};
use crate::tool::{Halt, LaunchObserver};

/// Lowering refuses a kernel that asks for more.
pub const BLOCKS_PER_CLUSTER: u64 = 1;

/// Specialising an instruction takes as long as it saves when this many warps run it.
const WARPS_TO_SPECIALISE: u64 = 16;

/// A block that has been interpreted for this long is worth compiled code that can take it over where it stands.
const LONG_BLOCK: Duration = Duration::from_millis(4);

/// The forms in which a launch has its kernel. All its cores share them.
pub struct Code<'a> {
    pub kernel: &'a Kernel,
    pub program: &'a Program,
    /// `None` if the JIT is not to be used.
    pub variant: Option<&'a Variant>,
    /// The program with this launch's parameters folded in, if that pays. It is made on first use.
    pub specialised: &'a OnceLock<Option<Program>>,
}

/// What one core has for a launch, and lends to each cluster for its turn.
pub struct Core<'a> {
    pub grid: &'a Grid<'a>,
    pub code: Code<'a>,
    pub observer: Option<Box<dyn LaunchObserver + 'a>>,
    /// The compiled code for its present batch.
    pub choice: Option<Choice<'a>>,
    pub report: Report,
}

/// It serves one cluster of the grid after another.
pub struct Cluster<'a> {
    blocks: Vec<Resident<'a>>,
}

struct Resident<'a> {
    slot: usize,
    number: u64,
    memory: ThreadBlock<'a>,
    interpreter: Interpreter<'a>,
    /// For each unit that has run whole blocks here.
    runners: Vec<GridRunner<'a>>,
    takeover: Option<Takeover<'a>>,
    /// `None` once the block has finished.
    running: Option<Running<'a>>,
}

#[derive(Clone, Copy)]
struct Running<'a> {
    /// The code that it has started in, unless that was the interpreter.
    choice: Option<Choice<'a>>,
    time: Duration,
}

impl<'a> Cluster<'a> {
    /// `index` counts the clusters that this core has made for the launch.
    pub fn new(core: &Core<'a>, index: usize, multiprocessor: u32) -> Result<Self, Halt> {
        let mut blocks = Vec::with_capacity(BLOCKS_PER_CLUSTER as usize);
        for rank in 0..BLOCKS_PER_CLUSTER as usize {
            blocks.push(Resident {
                slot: index * BLOCKS_PER_CLUSTER as usize + rank,
                number: 0,
                memory: ThreadBlock::new(core.grid, multiprocessor).ok_or(Halt::OutOfMemory)?,
                interpreter: Interpreter::new(core.code.program),
                runners: Vec::new(),
                takeover: core.code.variant.map(Takeover::new),
                running: None,
            });
        }
        Ok(Self { blocks })
    }

    /// Takes the first of `batch`, and gives it a turn. Code that never waits takes them all.
    pub fn start(&mut self, core: &mut Core<'a>, batch: &mut Range<u64>) -> Result<Progress, Halt> {
        let cluster = core.observer.as_mut().map_or(batch.start, |observer| observer.cluster_at(batch.start));
        let length = if self.blocks.len() == 1 { batch.end - batch.start } else { 1 };
        let (mut progress, mut taken) = (Progress::Finished, 0);
        for (number, block) in (cluster * BLOCKS_PER_CLUSTER..).zip(&mut self.blocks) {
            let (count, own) = block.start(core, number..number + length)?;
            block.warn_of_overruns(core);
            (progress, taken) = (progress.max(own), count);
        }
        batch.start += taken;
        Ok(progress)
    }

    /// Gives each block that has not finished a turn, and tells how the busiest has fared.
    pub fn resume(&mut self, core: &mut Core<'a>) -> Result<Progress, Halt> {
        self.blocks.iter_mut().try_fold(Progress::Finished, |progress, block| {
            let own = block.resume(core)?;
            block.warn_of_overruns(core);
            Ok(progress.max(own))
        })
    }

    /// Where the interpreted threads stand, each with the number of its block.
    pub fn threads(&self) -> impl Iterator<Item = (u64, Threads<'_>)> {
        self.blocks.iter().flat_map(|block| block.interpreter.threads().map(|threads| (block.number, threads)))
    }
}

impl<'a> Resident<'a> {
    /// Tells how many of `numbers` it has started, and how the last has fared.
    fn start(&mut self, core: &mut Core<'a>, numbers: Range<u64>) -> Result<(u64, Progress), Halt> {
        let Code { program, specialised, variant, .. } = core.code;
        // Compiled code takes over between two blocks, as soon as there is some.
        let choice = core.choice.or_else(|| variant?.choose());
        if let Some(choice) = choice.filter(|choice| choice.compiled.runs_grids()) {
            return self.run_blocks(core, choice, numbers).map(|count| (count, Progress::Finished));
        }
        (self.number, self.running) = (numbers.start, Some(Running { choice, time: Duration::ZERO }));
        self.memory.start(self.number, program.site_count);
        match &mut core.observer {
            Some(observer) => {
                observer.block_started(self.slot, numbers.start);
                self.interpreter.start(program, &self.memory);
            }
            None if choice.is_some() => self.interpreter.start_compiled(program, &self.memory),
            None => {
                let program = specialised.get_or_init(|| specialise(program, core.grid)).as_ref().unwrap_or(program);
                self.interpreter.start(program, &self.memory);
                self.interpreter.offers = variant.is_some_and(Variant::enters_late);
            }
        }
        self.resume(core).map(|progress| (1, progress))
    }

    fn run_blocks(&mut self, core: &mut Core<'a>, choice: Choice<'a>, numbers: Range<u64>) -> Result<u64, Halt> {
        let index = match self.runners.iter_mut().position(|runner| runner.is_for(choice.compiled)) {
            Some(index) => index,
            None => {
                self.runners.push(GridRunner::new(choice.compiled, &mut self.memory).ok_or(Halt::OutOfMemory)?);
                self.runners.len() - 1
            }
        };
        let (start, count) = (choice.is_timed.then(Instant::now), numbers.end - numbers.start);
        self.runners[index].run(&mut self.memory, numbers)?;
        core.code
            .variant
            .zip(start)
            .into_iter()
            .for_each(|(variant, start)| variant.count_compiled(choice, count, start.elapsed(), core.grid));
        core.report.compiled += count;
        Ok(count)
    }

    /// Runs the block until it finishes or waits. Under an observer, it also ends the turn of one that is busy.
    fn resume(&mut self, core: &mut Core<'a>) -> Result<Progress, Halt> {
        let Some(running) = &mut self.running else { return Ok(Progress::Finished) };
        let progress = loop {
            if let Some(observer) = &mut core.observer {
                break observer.turn(self.slot, &mut self.interpreter, &mut self.memory)?;
            }
            let start = core
                .code
                .variant
                .filter(|_| running.choice.is_none_or(|it| it.is_timed))
                .map(|it| (it, Instant::now()));
            let progress = self.interpreter.resume(&mut self.memory, self.takeover.as_mut().map(|it| it as _))?;
            if let Some((variant, time)) =
                start.filter(|_| progress != Progress::Asleep).map(|(it, start)| (it, start.elapsed()))
            {
                running.time += time;
                match running.choice {
                    Some(choice) => variant.count_compiled(choice, 1, time, core.grid),
                    // A lone block that is taken over needs no code for the kernel's start, until it is launched again.
                    None if running.time >= LONG_BLOCK && core.grid.block_count() == 1
                        || core.grid.threads_per_block() == 1 && progress != Progress::Finished => {}
                    None => variant.count_interpreted(time, core.grid),
                }
                self.interpreter.offers |= running.time >= LONG_BLOCK || core.grid.threads_per_block() == 1;
            }
            if progress != Progress::Busy {
                break progress;
            }
        };
        if let Some(Running { choice, .. }) = self.running.take_if(|_| progress == Progress::Finished) {
            *match choice {
                _ if self.interpreter.has_deoptimised => &mut core.report.deoptimised,
                Some(_) => &mut core.report.compiled,
                None => &mut core.report.interpreted,
            } += 1;
        }
        Ok(progress)
    }

    fn warn_of_overruns(&mut self, core: &Core<'a>) {
        for overrun in self.memory.take_overruns() {
            let mut instructions =
                core.code.program.functions.iter().flat_map(|it| it.blocks.iter()).flat_map(|it| &it.instructions);
            let is_at_site =
                |it: &&ptxkit_ir::Instruction| it.op.access().is_some_and(|access| access.site == overrun.site);
            if let Some(origin) = overrun.origin.or_else(|| Some(instructions.find(is_at_site)?.origin)) {
                warn_of_overrun(core.code.kernel, origin, &overrun.access, core.grid);
            }
        }
    }
}

/// `None` if that might not pay. Only the kernel's own instructions count as sure to run.
fn specialise(program: &Program, grid: &Grid<'_>) -> Option<Program> {
    let size = |function: &Function| function.blocks.iter().map(|block| block.instructions.len() as u64).sum::<u64>();
    let warps = grid.block_count().saturating_mul(grid.warps_per_block().into());
    let pays = warps >= WARPS_TO_SPECIALISE
        && warps.saturating_mul(size(program.kernel()))
            >= WARPS_TO_SPECIALISE * program.functions.iter().map(size).sum::<u64>();
    pays.then(|| ptxkit_opt::specialise(program, |op| grid.known_result(op)))
}

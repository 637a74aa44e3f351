//! A cluster, the unit of scheduling: thread blocks that are resident together and take turns on one core.
//!
//! So they can share memory with plain accesses. Each block runs on either engine, and both can suspend it.

use std::ops::Range;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use ptxkit_interpret::{Interpreter, Threads};
use ptxkit_ir::{Function, Instruction, Program};
use ptxkit_jit::{Compiled, Ending, Runner};
use ptxkit_warp::{Grid, Progress, ThreadBlock};

use crate::module::Kernel;
use crate::report::{Report, warn_of_overrun};
use crate::tool::{Halt, LaunchObserver};
use crate::variant::Variant;

/// Lowering refuses a kernel that asks for more.
pub const BLOCKS_PER_CLUSTER: u64 = 1;

/// Specialising an instruction takes as long as it saves when this many warps run it.
const WARPS_TO_SPECIALISE: u64 = 16;

/// How often one turn resumes compiled code. The warps that spin may be waiting only for others of their own block.
const RESUMES_PER_TURN: u32 = 4;

/// The forms in which a launch has its kernel. All its cores share them.
pub struct Code<'a> {
    pub kernel: &'a Kernel,
    pub program: &'a Program,
    /// `None` if the JIT is not to be used.
    pub variant: Option<&'a Arc<Variant>>,
    /// The program with this launch's parameters folded in, if that pays. It is made on first use.
    pub specialised: &'a OnceLock<Option<Program>>,
}

/// What one core has for a launch, and lends to each cluster for its turn.
pub struct Core<'a> {
    pub grid: &'a Grid<'a>,
    pub code: Code<'a>,
    pub observer: Option<Box<dyn LaunchObserver + 'a>>,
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
    runner: Option<Runner<'a>>,
    /// `None` once the block has finished.
    tier: Option<Tier<'a>>,
}

#[derive(Clone, Copy)]
enum Tier<'a> {
    Interpreted,
    Compiled(&'a Compiled),
    /// It began in compiled code, and the interpreter has taken over.
    Deoptimised,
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
                runner: None,
                tier: None,
            });
        }
        Ok(Self { blocks })
    }

    /// Takes the first of `batch`, and gives it a turn. Compiled code goes on to take more for as long as they finish.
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
        // Compiled code takes over between two blocks, as soon as there is some.
        if let Some(compiled) = core.code.variant.and_then(|variant| variant.compiled()) {
            let runner = match &mut self.runner {
                Some(runner) => runner,
                none => none.insert(Runner::new(compiled).ok_or(Halt::OutOfMemory)?),
            };
            let (finished, ending) = runner.run(&mut self.memory, numbers.clone())?;
            core.report.compiled += finished;
            if ending == Ending::Finished {
                return Ok((finished, Progress::Finished));
            }
            (self.number, self.tier) = (numbers.start + finished, Some(Tier::Compiled(compiled)));
            return self.run_compiled(core, compiled, ending).map(|progress| (finished + 1, progress));
        }
        let Code { program, specialised, .. } = core.code;
        let program = match &mut core.observer {
            Some(observer) => {
                observer.block_started(self.slot, numbers.start);
                program
            }
            None => specialised.get_or_init(|| specialise(program, core.grid)).as_ref().unwrap_or(program),
        };
        (self.number, self.tier) = (numbers.start, Some(Tier::Interpreted));
        self.memory.start(self.number, program.site_count);
        self.interpreter.start(program, &self.memory);
        self.interpret(core).map(|progress| (1, progress))
    }

    fn resume(&mut self, core: &mut Core<'a>) -> Result<Progress, Halt> {
        match self.tier {
            None => Ok(Progress::Finished),
            Some(Tier::Compiled(compiled)) => self.run_compiled(core, compiled, Ending::Suspended),
            Some(Tier::Interpreted | Tier::Deoptimised) => self.interpret(core),
        }
    }

    /// Goes on from the way in which compiled code last left the block.
    fn run_compiled(
        &mut self,
        core: &mut Core<'a>,
        compiled: &'a Compiled,
        mut ending: Ending,
    ) -> Result<Progress, Halt> {
        let runner = self.runner.as_mut().expect("a compiled block has a runner");
        for _ in 0..RESUMES_PER_TURN {
            if ending == Ending::Suspended {
                ending = runner.resume(&mut self.memory)?;
            }
        }
        match ending {
            Ending::Finished => Ok(self.finish(core)),
            Ending::Suspended => Ok(Progress::Stalled),
            Ending::Deoptimised => {
                self.interpreter.clear(compiled.program(), &self.memory);
                for warp in runner.stopped_warps() {
                    warp.restore(self.interpreter.restore_warp(&self.memory, warp.index, warp.places())?);
                }
                self.tier = Some(Tier::Deoptimised);
                self.interpret(core)
            }
        }
    }

    /// Runs the block until it finishes or waits. Under an observer, it also ends the turn of one that is busy.
    fn interpret(&mut self, core: &mut Core<'a>) -> Result<Progress, Halt> {
        let progress = loop {
            if let Some(observer) = &mut core.observer {
                break observer.turn(self.slot, &mut self.interpreter, &mut self.memory)?;
            }
            let start = Instant::now();
            let progress = self.interpreter.resume(&mut self.memory)?;
            let uncompiled = core.code.variant.filter(|variant| variant.compiled().is_none());
            if let Some(variant) = uncompiled.filter(|_| progress != Progress::Asleep) {
                variant.count_interpreted(start.elapsed());
            }
            if progress != Progress::Busy {
                break progress;
            }
        };
        Ok(if progress == Progress::Finished { self.finish(core) } else { progress })
    }

    fn warn_of_overruns(&mut self, core: &Core<'a>) {
        for overrun in self.memory.take_overruns() {
            // The JIT's inlining gives its copies sites of their own.
            let compiled = core.code.variant.and_then(|variant| variant.compiled()).map(Compiled::program);
            let functions = [core.code.program].into_iter().chain(compiled).flat_map(|it| it.functions.iter());
            let mut instructions = functions.flat_map(|it| it.blocks.iter()).flat_map(|it| &it.instructions);
            let is_at_site = |it: &&Instruction| it.op.access().is_some_and(|access| access.site == overrun.site);
            if let Some(origin) = overrun.origin.or_else(|| Some(instructions.find(is_at_site)?.origin)) {
                warn_of_overrun(core.code.kernel, origin, &overrun.access, core.grid);
            }
        }
    }

    fn finish(&mut self, core: &mut Core<'a>) -> Progress {
        match self.tier.take() {
            Some(Tier::Interpreted) => core.report.interpreted += 1,
            Some(Tier::Compiled(_)) => core.report.compiled += 1,
            Some(Tier::Deoptimised) => core.report.deoptimised += 1,
            None => {}
        }
        Progress::Finished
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

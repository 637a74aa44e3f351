//! What one core does for a launch: it takes blocks in index order and runs each to its end.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use ptxkit_interpret::{Interpreter, Progress};
use ptxkit_ir::{Function, FunctionId, Program};
use ptxkit_jit::{Compiled, Ending, Runner};
use ptxkit_warp::{Fault, Grid, ThreadBlock};

use crate::dispenser::BlockQueue;
use crate::variant::Variant;
use crate::{Kernel, LaunchError, Report};

/// How many blocks a core keeps going at once, should they wait for each other.
pub const RESIDENT_BLOCKS_PER_CORE: u32 = 32;

/// While every block is asleep, the core only yields at first. Then it sleeps a step longer each time round.
const ROUNDS_AWAKE: u32 = 64;
const NAP_STEP: Duration = Duration::from_micros(2);
const LONGEST_NAP: Duration = Duration::from_millis(2);

/// Specialising an instruction takes as long as it saves when this many warps run it.
const WARPS_TO_SPECIALISE: u64 = 16;

pub struct Worker<'a> {
    kernel: &'a Kernel,
    /// `None` if the JIT is not to be used.
    variant: Option<&'a Arc<Variant>>,
    runner: Option<Runner<'a>>,
    specialised: &'a OnceLock<Option<Program>>,
    grid: &'a Grid<'a>,
    queue: &'a BlockQueue,
    core: u32,
    batch: Range<u64>,
    /// Left by the last block that ended.
    vacant: Option<Box<Resident<'a>>>,
    stalled: VecDeque<Box<Resident<'a>>>,
    /// How many runs in a row have found their block asleep.
    sleepers: u32,
    report: Report,
}

struct Resident<'a> {
    block: ThreadBlock<'a>,
    interpreter: Interpreter<'a>,
    was_deoptimised: bool,
}

impl<'a> Worker<'a> {
    pub fn new(
        kernel: &'a Kernel,
        variant: Option<&'a Arc<Variant>>,
        specialised: &'a OnceLock<Option<Program>>,
        grid: &'a Grid<'a>,
        queue: &'a BlockQueue,
        core: u32,
    ) -> Self {
        Self {
            kernel,
            variant,
            runner: None,
            specialised,
            grid,
            queue,
            core,
            batch: 0..0,
            vacant: None,
            stalled: VecDeque::new(),
            sleepers: 0,
            report: Report::default(),
        }
    }

    pub fn run(mut self) -> Result<Report, LaunchError> {
        while !self.grid.should_stop() {
            let has_room = self.stalled.len() < RESIDENT_BLOCKS_PER_CORE as usize;
            match has_room.then(|| self.next_block()).flatten() {
                Some(number) => self.start(number)?,
                None if self.stalled.is_empty() => break,
                None => self.pause(),
            }
            if let Some(resident) = self.stalled.pop_front() {
                self.interpret(resident)?;
            }
        }
        Ok(self.report)
    }

    /// Gives way to whoever the stalled blocks wait for: another core, or the host.
    fn pause(&self) {
        let blocks = self.stalled.len() as u32;
        match self.sleepers / blocks {
            ..ROUNDS_AWAKE => std::thread::yield_now(),
            rounds => std::thread::sleep((NAP_STEP * rounds).min(LONGEST_NAP) / blocks),
        }
    }

    fn next_block(&mut self) -> Option<u64> {
        if self.batch.is_empty() {
            self.batch = self.queue.take();
        }
        self.batch.next()
    }

    fn start(&mut self, number: u64) -> Result<(), LaunchError> {
        let program = &self.kernel.program;
        let mut resident = match self.vacant.take() {
            Some(resident) => resident,
            None => {
                let block = ThreadBlock::new(self.grid, self.core).ok_or(LaunchError::OutOfMemory)?;
                Box::new(Resident { block, interpreter: Interpreter::new(program), was_deoptimised: false })
            }
        };
        // Compiled code takes over between two blocks, as soon as there is some.
        if let Some(compiled) = self.variant.and_then(|variant| variant.compiled()) {
            return self.run_compiled(compiled, resident, number);
        }
        let program = self.specialised.get_or_init(|| specialised(program, self.grid)).as_ref().unwrap_or(program);
        resident.block.start(number, program.site_count);
        resident.interpreter.start(program, &resident.block);
        resident.was_deoptimised = false;
        self.interpret(resident)
    }

    fn run_compiled(
        &mut self,
        compiled: &'a Compiled,
        mut resident: Box<Resident<'a>>,
        number: u64,
    ) -> Result<(), LaunchError> {
        let runner = match &mut self.runner {
            Some(runner) => runner,
            none => none.insert(Runner::new(compiled).ok_or(LaunchError::OutOfMemory)?),
        };
        let outcome = runner.run(&mut resident.block, number..self.batch.end);
        let (finished, ending) = outcome.map_err(|fault| LaunchError::of_fault(&fault, self.kernel, self.grid))?;
        self.report.compiled += finished;
        self.batch.start = number + finished + u64::from(ending == Ending::Deoptimised);
        if ending == Ending::Finished {
            self.vacant = Some(resident);
            return Ok(());
        }
        resident.interpreter.clear(compiled.program(), &resident.block);
        for warp in runner.stopped_warps() {
            warp.restore(resident.interpreter.restore_warp(warp.index, warp.places()));
        }
        resident.was_deoptimised = true;
        self.interpret(resident)
    }

    fn interpret(&mut self, mut resident: Box<Resident<'a>>) -> Result<(), LaunchError> {
        loop {
            let start = Instant::now();
            let progress = resident.interpreter.run(&mut resident.block).map_err(|fault| self.failure(&fault))?;
            if let Some(variant) =
                self.variant.filter(|variant| variant.compiled().is_none() && progress != Progress::Asleep)
            {
                variant.count_interpreted(start.elapsed());
            }
            self.sleepers = if progress == Progress::Asleep { self.sleepers.saturating_add(1) } else { 0 };
            match progress {
                Progress::Busy => continue,
                Progress::Stalled | Progress::Asleep => self.stalled.push_back(resident),
                Progress::Finished => {
                    if resident.was_deoptimised {
                        self.report.deoptimised += 1;
                    } else {
                        self.report.interpreted += 1;
                    }
                    self.vacant = Some(resident);
                }
            }
            return Ok(());
        }
    }

    fn failure(&self, fault: &Fault) -> LaunchError {
        LaunchError::of_fault(fault, self.kernel, self.grid)
    }
}

/// `None` if that might not pay. Only the kernel's own instructions count as sure to run.
fn specialised(program: &Program, grid: &Grid<'_>) -> Option<Program> {
    let size = |function: &Function| function.blocks.iter().map(|block| block.instructions.len() as u64).sum::<u64>();
    let warps = grid.block_count().saturating_mul(grid.warps_per_block().into());
    let pays = warps >= WARPS_TO_SPECIALISE
        && warps.saturating_mul(size(&program.functions[FunctionId::KERNEL]))
            >= WARPS_TO_SPECIALISE * program.functions.iter().map(size).sum::<u64>();
    pays.then(|| ptxkit_opt::specialise(program, |op| grid.known_result(op)))
}

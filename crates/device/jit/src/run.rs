//! Calls generated code for a run of blocks at a time, and serves its calls back.

use std::any::Any;
use std::cell::Cell;
use std::ffi::c_void;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use ptxkit_ir::{BasicBlockId, Id};
use ptxkit_memory::Storage;
use ptxkit_warp::{Fault, Grid, LaneMask, Lanes, Remembered, ThreadBlock};

use crate::frame::{FIRST_STOP, Stop, element, mask_offset};
use crate::{Compiled, Plan};

/// Gives one of the codes below.
pub type Entry = unsafe extern "C" fn(context: *const Context, frames: *mut u8) -> u32;

pub const FINISHED: u32 = 0;
pub const DEOPTIMISED: u32 = 1;
pub const FAILED: u32 = 2;
pub const SUSPENDED: u32 = 3;

/// The most blocks in one call.
const LONGEST_RUN: u32 = 256;

/// What generated code is told about a run of blocks along x. It reads the fields by their offsets.
#[repr(C)]
pub struct Context {
    pub first_block: [u32; 3],
    pub last_block_x: u32,
    /// Generated code keeps it up to date.
    pub block_x: *mut u32,
    /// Nonzero if the frames hold a suspended block.
    pub resumes: u32,
    /// What the barrier has counted so far, while a block is suspended.
    pub votes: *mut u32,
    pub grid_size: [u32; 3],
    pub stack_bytes: u32,
    pub shared: u64,
    pub stacks: u64,
    pub parameters: u64,
    pub variables: *const u64,
    pub remembered: *const Remembered,
    pub scratch: u64,
    /// For each site and warp, the address of its last access.
    pub last_addresses: u64,
    pub server: *mut c_void,
    /// Gives 0 after a fault.
    pub slow_step: unsafe extern "C" fn(server: *mut c_void, step: u32, warp: u32, active: u32) -> u32,
}

/// Runs a compiled kernel, one thread block after another. It holds the state of one that is suspended.
pub struct Runner<'a> {
    compiled: &'a Compiled,
    frames: Storage,
    scratch: Storage,
    last_addresses: Storage,
    registers: Vec<Lanes>,
    /// `None` unless a block is suspended.
    suspended_votes: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Finished,
    /// Some warps wait for another thread. [`Runner::resume`] goes on.
    Suspended,
    /// The interpreter has to finish the block, from [`Runner::stopped_warps`].
    Deoptimised,
}

pub struct StoppedWarp<'a> {
    pub index: u32,
    plan: &'a Plan,
    stop: &'a Stop,
    frame: &'a [u8],
}

/// What a call back needs.
struct Server<'a, 'b> {
    plan: &'a Plan,
    block: &'a mut ThreadBlock<'b>,
    scratch: &'a mut Storage,
    registers: &'a mut Vec<Lanes>,
    block_x: &'a Cell<u32>,
    /// A fault, or a panic on its way round the generated code.
    failure: Option<Result<Box<Fault>, Box<dyn Any + Send>>>,
}

impl<'a> Runner<'a> {
    /// `None` if the host has no memory for it.
    pub fn new(compiled: &'a Compiled) -> Option<Self> {
        let plan = &compiled.plan;
        let frames = Storage::zeroed(plan.frame.size as usize * plan.rows.warps() as usize, 1)?;
        let scratch_bytes = plan.slow_steps.iter().map(|step| step.scratch_bytes).max().unwrap_or(0);
        let last_addresses =
            Storage::zeroed(size_of::<u64>() * (plan.program.site_count * plan.rows.warps()) as usize, 1)?;
        Some(Self {
            compiled,
            frames,
            scratch: Storage::zeroed(scratch_bytes as usize, 1)?,
            last_addresses,
            registers: Vec::new(),
            suspended_votes: None,
        })
    }

    /// Runs the first of `numbers`, and those after it in the same row of the grid, until one does not finish. Tells
    /// how many have finished, and how the last one ended.
    ///
    /// # Panics
    /// Unless the grid is one of the kernel and the block size that were compiled.
    pub fn run(&mut self, block: &mut ThreadBlock<'_>, numbers: Range<u64>) -> Result<(u64, Ending), Box<Fault>> {
        self.suspended_votes = None;
        block.start(numbers.start, self.compiled.plan.program.site_count);
        let rest_of_row = block.grid.size[0] - block.index[0];
        self.call(block, (numbers.end - numbers.start).clamp(1, LONGEST_RUN.min(rest_of_row).into()) as u32)
    }

    /// Goes on with the block that was suspended.
    pub fn resume(&mut self, block: &mut ThreadBlock<'_>) -> Result<Ending, Box<Fault>> {
        assert!(self.suspended_votes.is_some(), "no block is suspended");
        self.call(block, 1).map(|(_, ending)| ending)
    }

    fn call(&mut self, block: &mut ThreadBlock<'_>, count: u32) -> Result<(u64, Ending), Box<Fault>> {
        let (plan, grid) = (&self.compiled.plan, block.grid);
        plan.assert_fits(grid);
        let (first_block @ [first_x, ..], [shared, stacks, parameters], remembered) =
            (block.index, block.host_addresses(), block.remembered(&plan.sites));
        let suspended_votes = self.suspended_votes.take();
        let votes = Cell::new(suspended_votes.unwrap_or(0));
        let (scratch, block_x) = (self.scratch.address(), &Cell::new(first_x));
        let mut server =
            Server { plan, block, scratch: &mut self.scratch, registers: &mut self.registers, block_x, failure: None };
        let context = Context {
            first_block,
            last_block_x: first_x + count - 1,
            block_x: block_x.as_ptr(),
            resumes: suspended_votes.is_some().into(),
            votes: votes.as_ptr(),
            grid_size: grid.size,
            stack_bytes: grid.stack_bytes(),
            shared,
            stacks,
            parameters,
            variables: grid.variables.as_ptr(),
            remembered,
            scratch,
            last_addresses: self.last_addresses.address(),
            server: (&raw mut server).cast(),
            slow_step,
        };
        // SAFETY: the code was generated from `plan`, for which the frames and sites are sized. It checks each access
        // against the kernel's own sizes, which `assert_fits` has compared with the grid's, or against a range that was
        // remembered for that kind of access, which `block` keeps alive. It resumes only from frames that it wrote.
        let code = unsafe { (self.compiled.library.entry)(&context, self.frames.bytes_mut().as_mut_ptr()) };
        server.block.index[0] = block_x.get();
        if let Some(failure) = server.failure {
            return Err(failure.unwrap_or_else(|panic| resume_unwind(panic)));
        }
        let finished = (block_x.get() - first_x).into();
        Ok(match code {
            FINISHED => (count.into(), Ending::Finished),
            SUSPENDED if !self.stopped_warps().any(|warp| warp.may_starve()) => {
                self.suspended_votes = Some(votes.get());
                (finished, Ending::Suspended)
            }
            _ => (finished, Ending::Deoptimised),
        })
    }

    /// The warps that have not ended, of a block that has not finished.
    pub fn stopped_warps(&mut self) -> impl Iterator<Item = StoppedWarp<'_>> {
        let plan = &self.compiled.plan;
        // SAFETY: generated code is not running, and nothing else has the frames' address.
        let frames = unsafe { self.frames.bytes_mut() }.chunks(plan.frame.size as usize);
        (0..).zip(frames).filter_map(move |(index, frame)| {
            let stop = (element::<4>(frame, 0) as u32).checked_sub(FIRST_STOP)?;
            Some(StoppedWarp { index, plan, stop: &plan.frame.stops[stop as usize], frame })
        })
    }
}

impl Plan {
    /// Generated code makes some accesses unchecked, because the kernel's sizes prove them good.
    fn assert_fits(&self, grid: &Grid<'_>) {
        let info = &self.program.info;
        assert_eq!(grid.block_size, self.rows.block_size);
        assert!(self.program.kernel().frame.size <= grid.stack_bytes());
        assert!(info.parameter_bytes as usize <= grid.parameters.len());
        assert!(info.dynamic_shared_address() <= grid.shared_bytes());
        assert!(self.variable_count <= grid.variables.len());
    }
}

impl StoppedWarp<'_> {
    /// Whether lock step holds back lanes that the spinning ones may be waiting for.
    fn may_starve(&self) -> bool {
        self.places().zip(&self.stop.may_starve).any(|((_, lanes), &may_starve)| may_starve && !lanes.is_empty())
    }

    /// The blocks of [`Compiled::program`]'s kernel at whose start the lanes stand.
    pub fn places(&self) -> impl Iterator<Item = (BasicBlockId, LaneMask)> {
        let mask = |index| LaneMask(element::<4>(&self.frame[mask_offset(index) as usize..], 0) as u32);
        self.stop.blocks.iter().enumerate().map(move |(index, &block)| (block, mask(index)))
    }

    pub fn restore(&self, registers: &mut [Lanes]) {
        for &reg in &self.stop.live {
            let slot = self.plan.frame.slots[reg].expect("what is live at a stop has a slot");
            registers[reg.index()] = slot.read(self.frame, self.plan.rows);
        }
    }
}

/// # Safety
/// `server` is that of the [`Context`] with which the calling code was entered.
unsafe extern "C" fn slow_step(server: *mut c_void, step: u32, warp: u32, active: u32) -> u32 {
    // SAFETY: the contract above. `Runner::run` does not touch the server while generated code runs.
    let server = unsafe { &mut *server.cast::<Server<'_, '_>>() };
    let outcome = catch_unwind(AssertUnwindSafe(|| server.execute(step as usize, warp, LaneMask(active))));
    server.failure = outcome.map(Result::err).transpose();
    server.failure.is_none().into()
}

impl Server<'_, '_> {
    fn execute(&mut self, step: usize, warp: u32, active: LaneMask) -> Result<(), Box<Fault>> {
        let step = &self.plan.slow_steps[step];
        // SAFETY: generated code, the only other user of the scratch area, waits for this call.
        let scratch = unsafe { self.scratch.bytes_mut() };
        if self.registers.len() < step.slots.len() {
            self.registers.resize(step.slots.len(), Lanes::default());
        }
        for (register, slot) in self.registers.iter_mut().zip(&step.slots[..step.input_count]) {
            *register = slot.read(scratch, self.plan.rows);
        }
        self.block.index[0] = self.block_x.get();
        self.block.execute(&step.instruction, warp, active, self.registers)?;
        for (register, slot) in self.registers.iter().zip(&step.slots).skip(step.input_count) {
            slot.write(scratch, register, active);
        }
        Ok(())
    }
}

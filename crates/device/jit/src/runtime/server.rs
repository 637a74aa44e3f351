//! The context of one unit in one thread block, and the steps that Rust takes for it in place.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::ptr::NonNull;

use ptxkit_ir::{Instruction, Op, OriginId};
use ptxkit_memory::Storage;
use ptxkit_warp::{Fault, JUNK, LaneMask, Lanes, ThreadBlock, WARP_SIZE, coordinates, in_widest_vectors};

use super::fiber::{Fiber, Link, Order, Report, Stack, obey};
use super::slots::Slots;
use super::{Context, FAILED, Refill, Slot};
use crate::Compiled;
use crate::manifest::{Action, Cell, Form, Step};

/// Owns a [`Server`], which compiled code points to as well.
pub struct Session<'a>(NonNull<Server<'a>>);

pub struct Server<'a> {
    pub unit: &'a Compiled,
    /// The context, its slots, the facts about anchors, the scratch area and the spill area.
    memory: Storage,
    block_identity: u64,
    /// Good only while the code runs.
    block: *mut ThreadBlock<'a>,
    link: *const Link,
    registers: Vec<Lanes>,
    slots: Slots,
    /// Whether the running warp has asked to sleep since its last trip ended.
    pub has_slept: bool,
    /// The steps at which a warp that is being deoptimised has saved its calls, innermost first, with their inputs.
    pub stops: Vec<(&'a Step, Vec<Lanes>)>,
    /// A fault, or a panic on its way round the compiled code.
    failure: Option<Result<Box<Fault>, Box<dyn Any + Send>>>,
}

impl<'a> Session<'a> {
    /// `None` if the host has no memory for it.
    ///
    /// # Panics
    /// Unless the block is one of the kernel and the block size that were compiled. The code makes some accesses
    /// unchecked, because the kernel's sizes prove them good.
    pub fn new(unit: &'a Compiled, block: &mut ThreadBlock<'a>) -> Option<Self> {
        let (header, grid, info) = (&unit.library.header, block.grid, &unit.compiler.program.info);
        assert_eq!(grid.block_size, unit.request.block_size);
        assert!(header.stack_bytes <= grid.stack_bytes() && header.variables <= grid.variables.len());
        assert!(
            info.has_dynamic_stack || info.local_bytes.next_multiple_of(ptxkit_ir::FRAME_ALIGN) == grid.stack_bytes()
        );
        assert!(
            info.parameter_bytes as usize <= grid.parameters.len()
                && info.dynamic_shared_address() <= grid.shared_bytes()
        );
        let anchors = size_of::<Context>() + header.slots as usize * size_of::<Slot>();
        let scratch = (anchors + 8 * header.anchors.len()).next_multiple_of(64);
        let spill = scratch + (header.scratch_bytes as usize).next_multiple_of(64);
        let mut memory = Storage::zeroed(spill + header.spill_bytes as usize, 64)?;
        // SAFETY: it is new, and nothing has its address yet.
        let bytes = unsafe { memory.bytes_mut() };
        bytes[spill..].fill(JUNK);
        for (word, &fact) in bytes[anchors..].as_chunks_mut().0.iter_mut().zip(&header.anchors) {
            *word = super::anchors::look_up(fact, block).to_le_bytes();
        }
        let ([shared, stacks, parameters], start) = (block.host_addresses(), memory.address());
        let (registers, stops) = Default::default();
        let first_slot = std::ptr::with_exposed_provenance_mut(start as usize + size_of::<Context>());
        // SAFETY: they follow the context, and compiled code waits while Rust runs.
        let (slots, link) = (unsafe { Slots::new(first_slot, header.slots as usize, block) }, std::ptr::null());
        let server = Server {
            unit,
            memory,
            block_identity: block.identity(),
            block: std::ptr::null_mut(),
            link,
            registers,
            slots,
            has_slept: false,
            stops,
            failure: None,
        };
        let server = NonNull::from(Box::leak(Box::new(server)));
        let context = Context {
            first_block: [0; 3],
            end_block: [0; 2],
            block: [0; 3],
            grid_size: grid.size,
            stack_bytes: grid.stack_bytes().into(),
            shared_bytes: grid.shared_bytes().into(),
            shared,
            stacks,
            parameters,
            variables: grid.variables.as_ptr().expose_provenance() as u64,
            anchors: start + anchors as u64,
            scratch: start + scratch as u64,
            spill: start + spill as u64,
            native_limit: 0,
            resumed_frame: 0,
            digest: 0,
            server: server.as_ptr().cast(),
            take_step,
            locate,
            refill,
            refill_each,
        };
        // SAFETY: the memory starts with aligned room for it.
        unsafe { std::ptr::with_exposed_provenance_mut::<Context>(start as usize).write(context) };
        Some(Self(server))
    }

    /// Whether it was made for this block.
    pub fn is_for(&mut self, block: &ThreadBlock<'_>) -> bool {
        self.server().block_identity == block.identity()
    }

    pub fn server(&mut self) -> &mut Server<'a> {
        // SAFETY: compiled code uses it only within `resume`, which borrows `self`.
        unsafe { self.0.as_mut() }
    }

    /// Enters the unit as `thread`, with these lanes and this top of the stack.
    pub fn entry(&mut self, thread: u32, mask: u32, top: u64, calls: *mut u32) -> Order {
        Order::Enter {
            entry: self.server().unit.library.entry,
            context: self.server().context(),
            thread,
            mask,
            top,
            calls,
        }
    }

    /// Runs the fiber until it reports.
    ///
    /// # Safety
    /// `block` is the one that the session was made for. The order is this session's [entry](Self::entry), for threads
    /// and blocks of the launch and with a place in the fiber's list of calls, or it answers a step of this session.
    pub unsafe fn resume(
        &mut self,
        fiber: &mut Fiber,
        order: Order,
        block: &mut ThreadBlock<'a>,
    ) -> Result<Report, Box<Fault>> {
        let server = self.server();
        server.context().native_limit = fiber.lowest_address + Stack::reserve(&server.unit.library.header);
        block.lend_spans(true);
        server.slots.forget_old_ranges(block);
        server.block = block;
        // SAFETY: the code checks each access against the sizes that `new` has compared, an anchor's lasting span
        // or a slot. Slots hold only spans of the block's present epochs.
        let report = unsafe { fiber.resume(order) };
        block.lend_spans(false);
        match self.server().failure.take() {
            Some(failure) => Err(failure.unwrap_or_else(|panic| resume_unwind(panic))),
            None => Ok(report),
        }
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        // SAFETY: it came from a box, and no code runs that could reach it.
        drop(unsafe { Box::from_raw(self.0.as_ptr()) });
    }
}

impl<'a> Server<'a> {
    pub fn context(&mut self) -> &mut Context {
        // SAFETY: `Session::new` has put it there, and compiled code waits while Rust runs.
        unsafe { &mut *std::ptr::with_exposed_provenance_mut(self.memory.address() as usize) }
    }

    /// The cells of the scratch area, for a gang of so many lanes.
    pub fn cells(&mut self, lanes: u32) -> impl Iterator<Item = &mut [u8]> {
        let start = std::ptr::with_exposed_provenance_mut(self.context().scratch as usize);
        // SAFETY: as for the context.
        let mut rest =
            unsafe { std::slice::from_raw_parts_mut(start, self.unit.library.header.scratch_bytes as usize) };
        // To count its chunks would take a division.
        std::iter::from_fn(move || rest.split_off_mut(..Cell::bytes(lanes) as usize))
    }

    /// Each input of a step, by itself.
    pub fn inputs(&mut self, step: &Step) -> impl Iterator<Item = Lanes> {
        step.inputs.iter().zip(self.cells(step.lanes)).map(|(input, cell)| {
            let mut lanes = Lanes::default();
            input.read(cell, &mut lanes[..step.lanes as usize]);
            lanes
        })
    }

    fn execute(&mut self, block: &mut ThreadBlock<'_>, step: &Step, thread: u32, mask: u32) -> Result<(), Box<Fault>> {
        let Action::Execute { ops, refill } = &step.action else {
            unreachable!("{:?} is not carried out in place", step.action)
        };
        let (is_linear, lanes) =
            (!matches!(self.unit.library.header.form, Form::Grid { is_linear: false, .. }), step.lanes as usize);
        let first = if is_linear { thread as usize % WARP_SIZE } else { 0 };
        let mut registers = std::mem::take(&mut self.registers);
        registers.resize(registers.len().max(step.inputs.len() + step.outputs.len() + 1), Lanes::default());
        registers[0][first..first + lanes].fill(0);
        in_widest_vectors(
            #[inline(always)]
            || {
                for (input, cell) in step.inputs.iter().zip(self.cells(step.lanes)) {
                    input.read(cell, &mut registers[input.register as usize][first..first + lanes]);
                }
            },
        );
        let lowest = mask.trailing_zeros() as usize;
        let address = registers[0][first + lowest];
        for instruction in ops.iter().map(|op| &op.0) {
            self.has_slept |= matches!(instruction.op, Op::Sleep);
            self.context().digest |= u64::from(matches!(instruction.op, Op::Sleep));
            if is_linear || matches!(instruction.op, Op::Compute { .. }) {
                block.index = self.context().block;
                block.execute(instruction, thread / WARP_SIZE as u32, LaneMask(mask << first), &mut registers)?;
            } else {
                LaneMask(mask)
                    .iter()
                    .try_for_each(|lane| self.execute_lane(block, instruction, thread, lane, &mut registers))?;
            }
        }
        in_widest_vectors(
            #[inline(always)]
            || {
                for (&(register, cell), bytes) in step.outputs.iter().zip(self.cells(step.lanes)) {
                    cell.write(bytes, &registers[register as usize][first..first + lanes], lowest);
                }
            },
        );
        self.registers = registers;
        self.slots.forget_old_ranges(block);
        if *refill != Refill::NONE {
            let offset = ops[0].0.op.access().map_or(0, |access| access.offset);
            self.slots.refill(block, *refill, 0, address.wrapping_add_signed(offset), 0);
        }
        Ok(())
    }

    /// For a gang whose lanes are not neighbours in one warp.
    fn execute_lane(
        &mut self,
        block: &mut ThreadBlock<'_>,
        instruction: &Instruction,
        first: u32,
        lane: usize,
        registers: &mut [Lanes],
    ) -> Result<(), Box<Fault>> {
        let thread = self.enter_thread(block, first, lane as u32);
        let own = thread as usize % WARP_SIZE;
        registers.iter_mut().for_each(|register| register.swap(lane, own));
        block.execute(instruction, thread / WARP_SIZE as u32, LaneMask(1 << own), registers)?;
        registers.iter_mut().for_each(|register| register.swap(lane, own));
        Ok(())
    }

    /// Gives the block the index of the one that a lane belongs to, and tells the number of the lane's thread there.
    fn enter_thread(&mut self, block: &mut ThreadBlock<'_>, first: u32, lane: u32) -> u32 {
        block.index = self.context().block;
        let Form::Grid { is_linear: false, axis, .. } = self.unit.library.header.form else { return first + lane };
        let (size, axis) = (block.grid.block_size, usize::from(axis));
        let mut index = coordinates(first.into(), size);
        block.index[axis] += (index[axis] + lane) / size[axis];
        index[axis] = (index[axis] + lane) % size[axis];
        (index[2] * size[1] + index[1]) * size[0] + index[0]
    }

    fn locate(
        &mut self,
        block: &mut ThreadBlock<'_>,
        step: &Step,
        first: u32,
        address: u64,
        mask: u32,
    ) -> Result<u64, Box<Fault>> {
        let Action::Execute { ops, .. } = &step.action else { unreachable!("{:?} is no access", step.action) };
        let (instruction, access) = (&ops[0].0, ops[0].0.op.access().expect("it is an access"));
        let address = address.wrapping_add_signed(access.offset);
        let thread = self.enter_thread(block, first, mask.trailing_zeros());
        let host = block.locate(instruction, thread / WARP_SIZE as u32, thread as usize % WARP_SIZE, address)?;
        self.slots.forget_old_ranges(block);
        Ok(host)
    }
}

/// Tells a unit's server how to suspend the fiber that is about to run it.
///
/// # Safety
/// `context` is that of a live session, which nothing else is using.
pub unsafe fn attach(context: *mut Context, link: &Link) {
    // SAFETY: the caller's promise.
    unsafe { (*(*context).server.cast::<Server<'_>>()).link = link };
}

/// # Safety
/// As for [`serve`]. The results are not used once the caller has returned.
#[inline(always)]
unsafe fn lent<'a, 'b>(context: *mut Context) -> (&'b mut Server<'a>, &'b mut ThreadBlock<'a>) {
    // SAFETY: `Session::resume` has lent the server and the block to the code, which waits for this call.
    unsafe {
        let server = &mut *(*context).server.cast::<Server<'a>>();
        let block = &mut *server.block;
        (server, block)
    }
}

/// Does some work for compiled code. If that fails, the fiber never runs again.
///
/// # Safety
/// The caller is code that [`Session::resume`] runs, and `context` is the one that it was entered with.
#[inline(always)]
unsafe fn serve<'a, T>(
    context: *mut Context,
    step: u32,
    work: impl FnOnce(&mut Server<'a>, &mut ThreadBlock<'a>, &'a Step) -> Result<T, Box<Fault>>,
) -> T {
    // SAFETY: the contract above.
    let (server, block) = unsafe { lent(context) };
    let unit = server.unit;
    server.failure = Some(match catch_unwind(AssertUnwindSafe(|| work(server, block, unit.library.step(step)))) {
        Ok(Ok(result)) => return result,
        Ok(Err(fault)) => Ok(fault),
        Err(panic) => Err(panic),
    });
    // SAFETY: the link is that of the running fiber.
    unsafe { &*server.link }.suspend(Report::Failed);
    std::process::abort()
}

/// # Safety
/// As for [`serve`].
unsafe extern "C" fn take_step(context: *mut Context, number: u32, thread: u32, mask: u32) -> u32 {
    // SAFETY: the contract above.
    let needs_scheduler = unsafe {
        serve(context, number, |server, block, step| {
            match step.action {
                Action::Execute { .. } => server.execute(block, step, thread, mask)?,
                Action::Stop { .. } => {
                    let inputs = server.inputs(step).collect();
                    server.stops.push((step, inputs));
                }
                Action::StackOverflow | Action::InvalidCall => {
                    let address = server.inputs(step).next().map(|it| it[0]);
                    let cause = address.map_or(ptxkit_warp::Cause::StackOverflow, ptxkit_warp::Cause::InvalidCall);
                    let thread = server.enter_thread(block, thread, mask.trailing_zeros());
                    return Err(block.fault(
                        cause,
                        thread / WARP_SIZE as u32,
                        thread as usize % WARP_SIZE,
                        OriginId(step.origin),
                    ));
                }
                _ => return Ok(Some(server.link)),
            }
            Ok(None)
        })
    };
    let Some(link) = needs_scheduler else { return 0 };
    // SAFETY: the link is that of this fiber. Other warps use the server meanwhile, and it is this one's again after.
    unsafe {
        let answer = obey(&*link, (*link).suspend(Report::Step { number, mask }));
        attach(context, &*link);
        answer
    }
}

/// # Safety
/// As for [`serve`].
unsafe extern "C" fn locate(
    context: *mut Context,
    refill: Refill,
    thread: u32,
    address: u64,
    step: u32,
    mask: u32,
) -> u64 {
    // SAFETY: the contract above.
    let (server, block) = unsafe { lent(context) };
    if refill != Refill::NONE
        && let Some(delta) = server.slots.refill(block, refill, thread, address, 0)
    {
        return address.wrapping_add(delta);
    }
    // SAFETY: the contract above.
    unsafe { locate_with_allowances(context, step, thread, address, mask) }
}

/// # Safety
/// As for [`serve`].
#[cold]
unsafe fn locate_with_allowances(context: *mut Context, step: u32, thread: u32, address: u64, mask: u32) -> u64 {
    // SAFETY: the contract above.
    unsafe { serve(context, step, |server, block, step| server.locate(block, step, thread, address, mask)) }
}

/// Refills are too frequent to go through [`serve`], so a panic in one aborts the process.
///
/// # Safety
/// As for [`serve`].
unsafe extern "C" fn refill(context: *mut Context, refill: Refill, thread: u32, address: u64, reach: i64) -> u64 {
    // SAFETY: the contract above.
    let (server, block) = unsafe { lent(context) };
    server.slots.refill(block, refill, thread, address, reach).unwrap_or_else(failed)
}

/// A call, so that it takes a branch. The host can then use a delta before it has loaded the end of its range.
#[cold]
#[inline(never)]
fn failed() -> u64 {
    std::hint::black_box(FAILED)
}

/// # Safety
/// As for [`serve`]. The scratch area has a word for each lane.
unsafe extern "C" fn refill_each(context: *mut Context, refill: Refill, mask: u32, reach: i64) -> u64 {
    // SAFETY: the contract above.
    let ((server, block), words) = unsafe {
        let first = std::ptr::with_exposed_provenance_mut((*context).scratch as usize);
        (lent(context), std::slice::from_raw_parts_mut(first, (u32::BITS - mask.leading_zeros()) as usize))
    };
    server.slots.refill_each(block, refill, LaneMask(mask), words, reach).map_or(FAILED, |()| 0)
}

/// Completes a fault in compiled code with the calls that were under way, innermost first.
pub fn trace(mut fault: Box<Fault>, mut callers: Vec<OriginId>) -> Box<Fault> {
    if fault.origin.0 == super::NO_CALL {
        fault.origin = if callers.is_empty() { OriginId(0) } else { callers.remove(0) };
    }
    fault.callers = callers;
    fault
}

//! Runs code that takes one warp at a time, for the interpreter's scheduler.

use ptxkit_interpret::{Answer, Arrival, Entrance, Event, SavedCall};
use ptxkit_ir::{BasicBlockId, FunctionId, OriginId, Reg};
use ptxkit_warp::{Cause, Fault, LaneMask, Lanes, ThreadBlock, WARP_SIZE};

use super::fiber::{Fiber, Order, Report, Stack};
use super::server::{Session, trace};
use crate::Compiled;
use crate::manifest::{Action, Form, Step};

/// The compiled calls that the warps of one thread block have under way. It serves one block after another.
#[derive(Default)]
pub struct WarpRunner<'a> {
    sessions: Vec<Session<'a>>,
    warps: Vec<Option<Running<'a>>>,
    spare_stacks: Vec<Stack>,
}

struct Running<'a> {
    fiber: Fiber,
    /// Outermost first. All but the last stand at a call of a function that is not theirs.
    units: Vec<Entered<'a>>,
}

struct Entered<'a> {
    session: usize,
    /// Where its part of the list of calls starts.
    calls: *mut u32,
    /// The step at which it stands, and for a call, where the callee's part of the list starts.
    step: Option<&'a Step>,
    next_calls: *mut u32,
}

impl<'a> WarpRunner<'a> {
    /// Gives a warp to a unit, which is for where the warp stands.
    ///
    /// # Panics
    /// If the unit runs grids or is for another kernel, or if the block is another than before.
    pub fn enter(
        &mut self,
        unit: &'a Compiled,
        entrance: &Entrance<'_>,
        block: &mut ThreadBlock<'a>,
    ) -> Result<Event<'a>, Box<Fault>> {
        let Form::Warp { lanes, parameters, .. } = &unit.library.header.form else { panic!("the unit runs grids") };
        let (warp, grid) = (entrance.warp, block.grid);
        assert!(
            warp < grid.warps_per_block() && grid.lanes_of(warp).contains(entrance.lanes) && !entrance.lanes.is_empty()
        );
        let no_room =
            |block: &ThreadBlock<'_>| block.fault(Cause::OutOfHostMemory, warp, entrance.lanes.lowest(), OriginId(0));
        let session = match self.sessions.iter_mut().position(|it| std::ptr::eq(it.server().unit, unit)) {
            Some(known) => known,
            None => {
                self.sessions.push(Session::new(unit, block).ok_or_else(|| no_room(block))?);
                self.sessions.len() - 1
            }
        };
        self.warps.resize_with(grid.warps_per_block() as usize, || None);
        let running = match &mut self.warps[warp as usize] {
            Some(running) => running,
            none => none.insert(Running {
                fiber: Fiber::new(
                    Stack::for_unit(&unit.library.header, grid, &mut self.spare_stacks)
                        .ok_or_else(|| no_room(block))?,
                ),
                units: Vec::new(),
            }),
        };
        // Each call under way has taken some of the thread's stack, and so the list has room while the stack has.
        let calls = running.units.last().map_or(running.fiber.calls, |caller| caller.next_calls);
        let depth = (calls.addr() - running.fiber.calls.addr()) / size_of::<u32>();
        if entrance.top > grid.stack_bytes().into()
            || entrance.frame > entrance.top
            || depth as u64 > entrance.top / u64::from(ptxkit_ir::FRAME_ALIGN) + 1
        {
            return Err(block.fault(Cause::StackOverflow, warp, entrance.lanes.lowest(), OriginId(0)));
        }
        running.units.push(Entered { session, calls, step: None, next_calls: calls });
        let server = self.sessions[session].server();
        server.context().resumed_frame = entrance.frame;
        for (&(reg, cell), bytes) in parameters.iter().zip(server.cells(*lanes)) {
            cell.write(bytes, &(entrance.register)(Reg(reg))[..*lanes as usize], 0);
        }
        let order = self.sessions[session].entry(warp * WARP_SIZE as u32, entrance.lanes.0, entrance.top, calls);
        self.run(warp, order, block)
    }

    /// Goes on with a warp, from its last event.
    pub fn resume(&mut self, warp: u32, answer: Answer, block: &mut ThreadBlock<'a>) -> Result<Event<'a>, Box<Fault>> {
        let entered = self.warps[warp as usize]
            .as_mut()
            .and_then(|it| it.units.last_mut())
            .expect("the warp is in compiled code");
        let step = entered.step.take().expect("the warp stands at a step");
        let number = match answer {
            Answer::GoOn => 0,
            Answer::Count(count) => count,
            Answer::Deoptimise => 1,
            Answer::Results(results) => {
                for ((&(_, cell), bytes), result) in
                    step.outputs.iter().zip(self.sessions[entered.session].server().cells(step.lanes)).zip(results)
                {
                    cell.write(bytes, &[result], 0);
                }
                0
            }
        };
        self.run(warp, Order::Answer(number), block)
    }

    /// Gives up all that a warp has under way.
    pub fn abandon(&mut self, warp: u32) {
        self.spare_stacks
            .extend(self.warps.get_mut(warp as usize).and_then(Option::take).map(|it| it.fiber.into_stack()));
    }

    /// Gives up the innermost unit that a warp has entered, and gives the calls that it had under way, innermost first.
    pub fn unwind(&mut self, warp: u32) -> Vec<OriginId> {
        let Some(running) = self.warps.get_mut(warp as usize).and_then(Option::as_mut) else { return Vec::new() };
        let Some(entered) = running.units.pop() else { return Vec::new() };
        // SAFETY: the unit was given that place, and has not returned. The next place is within the list's room too.
        let callers = unsafe {
            if entered.step.is_some_and(|step| matches!(step.action, Action::Call { .. })) {
                entered.next_calls.write(super::NO_CALL);
            }
            running.fiber.callers(entered.calls)
        };
        // None of its callers can be resumed.
        running.units.iter_mut().for_each(|it| it.session = usize::MAX);
        callers
    }

    fn run(&mut self, warp: u32, order: Order, block: &mut ThreadBlock<'a>) -> Result<Event<'a>, Box<Fault>> {
        let running = self.warps[warp as usize].as_mut().expect("the warp is in compiled code");
        let entered = running.units.last_mut().expect("the warp is in compiled code");
        let session = &mut self.sessions[entered.session];
        assert!(session.is_for(block));
        session.server().context().block = block.index;
        // SAFETY: the block is the session's, and the order is its entry or answers its step.
        let report = match unsafe { session.resume(&mut running.fiber, order, block) } {
            Ok(report) => report,
            Err(fault) => return Err(trace(fault, self.unwind(warp))),
        };
        let server = session.server();
        let (unit, (step, lanes)) = (
            server.unit,
            match report {
                Report::Step { number, mask } => (server.unit.library.step(number), LaneMask(mask)),
                Report::Returned { is_deoptimised } => {
                    let event = if is_deoptimised { deoptimised(server) } else { returned(server) };
                    running.units.pop();
                    if running.units.is_empty() {
                        self.abandon(warp);
                    }
                    return Ok(event);
                }
                Report::Overflowed | Report::Failed => {
                    return Err(trace(block.fault(Cause::StackOverflow, warp, 0, OriginId(0)), Vec::new()));
                }
            },
        );
        entered.step = Some(step);
        let fault = |cause| block.fault(cause, warp, lanes.lowest(), OriginId(step.origin));
        let event = match &step.action {
            Action::Barrier(barrier) => {
                let inputs = Vec::from_iter(server.inputs(step));
                Arrival::of(&barrier.0.op, lanes, &inputs)
                    .map(|arrival| Event::Barrier { arrival, lanes, origin: OriginId(step.origin) })
                    .map_err(fault)
            }
            Action::Trip => {
                let holds_back = server.inputs(step).any(|lanes| lanes[0] != 0);
                Ok(Event::Trip {
                    digest: std::mem::take(&mut server.context().digest),
                    has_slept: std::mem::take(&mut server.has_slept),
                    holds_back,
                })
            }
            Action::Call { function } => {
                let mut arguments = Vec::from_iter(server.inputs(step).map(|lanes| lanes[0]));
                let [top, calls] = [(); 2].map(|()| arguments.remove(0));
                entered.next_calls = entered.calls.with_addr(calls as usize);
                let callee = match function {
                    Some(id) => Ok(FunctionId(*id)),
                    None => ptxkit_interpret::callable(
                        &unit.compiler.program,
                        arguments.pop().unwrap_or(0),
                        arguments.len(),
                        step.outputs.len(),
                    ),
                };
                callee.map(|function| Event::Call { function, arguments, top }).map_err(fault)
            }
            Action::Exit => Ok(Event::Exited),
            action => unreachable!("{action:?} is carried out in place"),
        };
        event.map_err(|fault| trace(fault, self.unwind(warp)))
    }
}

impl Drop for WarpRunner<'_> {
    fn drop(&mut self) {
        self.spare_stacks.drain(..).for_each(Stack::keep_for_later);
    }
}

fn returned<'a>(server: &mut super::server::Server<'a>) -> Event<'a> {
    let unit = server.unit;
    let Form::Warp { lanes, results, .. } = &unit.library.header.form else { unreachable!("the unit runs warps") };
    let read = |(cell, bytes): (&crate::manifest::Cell, &mut [u8])| {
        let mut value = [0];
        cell.read(bytes, &mut value);
        value[0]
    };
    Event::Returned(results.iter().zip(server.cells(*lanes)).map(read).collect())
}

fn deoptimised<'a>(server: &mut super::server::Server<'a>) -> Event<'a> {
    let saved = |(step, mut inputs): (&Step, Vec<Lanes>)| {
        let Action::Stop { function, blocks, .. } = &step.action else {
            unreachable!("{:?} saves nothing", step.action)
        };
        let masks = inputs.split_off(inputs.len() - blocks.len());
        let places =
            blocks.iter().zip(masks).map(|(&block, mask)| (BasicBlockId(block), LaneMask(mask[0] as u32))).collect();
        let [top, callers_top, frame] = [(); 3].map(|()| inputs.pop().map_or(0, |lanes| lanes[0]));
        let registers = step.inputs.iter().map(|input| Reg(input.register)).zip(inputs).collect();
        SavedCall { function: FunctionId(*function), places, registers, frame, callers_top, top }
    };
    let calls = server.stops.drain(..).rev().map(saved).collect();
    Event::Deoptimised { program: server.unit.prepared().program(), calls }
}

//! The common instructions as closures over a warp, with their operation, width and constants built in.

use std::rc::Rc;

use ptxkit_ir::{Access, Control, Evaluator, Id, Instruction, IntOp, Op, Operation, Reg, Space, Special, Value, Width};
use rustc_hash::FxHashMap;

use crate::access::{Cell, with_cell};
use crate::half_warp::Place;
use crate::lanes::{HALF_WARP, HALVES, assign_half};
use crate::vectors::for_each_vector_width;
use crate::{Cause, Fault, Grid, LaneMask, Lanes, ThreadBlock};

/// Does what [`ThreadBlock::execute`] would, sooner. It serves one launch.
pub struct Step(Box<dyn Work>);

/// Some lanes of a warp, and the registers of the call that they are in.
///
/// `warp` and `lanes` are kept apart. Side by side, the host would store them singly and stall to load them as one.
#[repr(C)]
pub struct Active<'a> {
    pub warp: u32,
    pub registers: &'a mut [Lanes],
    pub lanes: LaneMask,
    /// Whether the warp runs apart from the block's others.
    pub is_alone: bool,
}

/// The warp and the lane at fault, and what it did.
type StepResult = Result<(), Box<(u32, usize, Cause)>>;

trait Work: Fn(&mut ThreadBlock<'_>, &mut [Active<'_>]) -> StepResult {}

impl<F: Fn(&mut ThreadBlock<'_>, &mut [Active<'_>]) -> StepResult> Work for F {}

/// What a step does for one warp.
trait Share: Fn(&mut ThreadBlock<'_>, &mut Active<'_>) -> StepResult {}

impl<F: Fn(&mut ThreadBlock<'_>, &mut Active<'_>) -> StepResult> Share for F {}

/// Makes steps, which share their constants.
#[derive(Default)]
pub struct Decoder {
    constants: FxHashMap<u64, Rc<Lanes>>,
}

/// A constant has a register number that is out of range, so one test picks the register and checks its bounds.
struct Operand {
    register: usize,
    constant: Rc<Lanes>,
}

impl Operand {
    #[inline(always)]
    fn of<'a>(&'a self, registers: &'a [Lanes]) -> &'a Lanes {
        registers.get(self.register).unwrap_or(&self.constant)
    }
}

macro_rules! step {
    (|$block:pat_param, $warp:pat_param, $active:pat_param, $registers:pat_param| $body:expr) => {
        Step::new(
            #[inline(always)]
            move |$block, active| {
                let ($warp, $active, $registers) = (active.warp, active.lanes, &mut *active.registers);
                $body
            },
        )
    };
}

impl Step {
    fn new(share: impl Fn(&mut ThreadBlock<'_>, &mut Active<'_>) -> StepResult + 'static) -> Self {
        Self(compiled_for_this_host(share))
    }

    #[inline(always)]
    fn take(&self, block: &mut ThreadBlock<'_>, warp: u32, lanes: LaneMask, registers: &mut [Lanes]) -> StepResult {
        self.0(block, &mut [Active { warp, lanes, registers, is_alone: false }])
    }
}

for_each_vector_width! {
    fn compiled_for_this_host[F: Share + 'static](share: F) -> Box<dyn Work> {
        Box::new(move |block: &mut ThreadBlock<'_>, warps: &mut [Active<'_>]| {
            for warp in warps {
                share(block, warp)?;
            }
            Ok(())
        })
    }
}

impl ThreadBlock<'_> {
    /// Takes steps up to the first that is missing, and tells how many it took. `instructions` are theirs.
    #[inline(always)]
    pub fn take_steps(
        &mut self,
        (steps, instructions): (&[Option<Step>], &[Instruction]),
        warps: &mut [Active<'_>],
    ) -> Result<usize, Box<Fault>> {
        for (index, step) in steps.iter().enumerate() {
            let Some(step) = step else { return Ok(index) };
            if let Err(fault) = step.0(self, warps) {
                return Err(self.fault(fault.2, fault.0, fault.1, instructions[index].origin));
            }
        }
        Ok(steps.len())
    }
}

impl Decoder {
    /// Makes a step of an op. `None` if it is rare, polls or needs a scheduler.
    pub fn decode(&mut self, op: &Op, grid: &Grid<'_>) -> Option<Step> {
        let effects = op.effects();
        match *op {
            _ if effects.control != Control::InPlace || effects.polls || effects.touches_copies => None,
            _ if let Some(bits) = grid.known_result(op) => Some(setting(op.writes()[0], bits)),
            Op::Compute { operation: Operation::Int(op, width), dst, args: args @ [_, Value::Const(by), _] }
                if let Some(shift) = as_left_shift(op, by) =>
            {
                let (args, mask) = (args.map(|value| self.operand(value)), width.mask());
                Compute { dst, args }.cheap(move |a, _, _| a << shift & mask)
            }
            Op::Compute { operation, dst, args } => {
                operation.evaluate_with(Compute { dst, args: args.map(|value| self.operand(value)) })
            }
            Op::Special { special: Special::ThreadIndex(axis), dst } => {
                Some(step!(|block, warp, active, registers| {
                    registers[dst.index()].assign(active, &block.thread_indices_of(warp)[usize::from(axis)]);
                    Ok(())
                }))
            }
            Op::Special { special: Special::BlockIndex(axis), dst } => Some(step!(|block, _, active, registers| {
                registers[dst.index()].assign(active, &Lanes::splat(block.index[usize::from(axis)].into()));
                Ok(())
            })),
            Op::Special { special, dst } => Some(step!(|block, warp, active, registers| {
                registers[dst.index()].assign(active, &block.special(special, warp, active));
                Ok(())
            })),
            Op::Load { access, ref dsts } => Some(match dsts[..] {
                [dst] => {
                    with_cell!(access.width, C => loading_one::<C>(access, self.operand(access.base), dst))
                }
                _ => with_cell!(access.width, C => loading::<C>(access, dsts.to_vec())),
            }),
            Op::Store { access, ref values } if access.semantics.is_weak() && values.len() == 1 => {
                let operands = [access.base, values[0]].map(|value| self.operand(value));
                Some(with_cell!(access.width, C => storing_one::<C>(access, operands, values[0])))
            }
            _ => None,
        }
    }

    fn operand(&mut self, value: Value) -> Operand {
        let bits = value.constant().unwrap_or(0);
        let constant = Rc::clone(self.constants.entry(bits).or_insert_with(|| Rc::new(Lanes::splat(bits))));
        Operand { register: value.reg().map_or(usize::MAX, Id::index), constant }
    }
}

fn as_left_shift(op: IntOp, constant: u64) -> Option<u32> {
    match op {
        IntOp::Mul if constant.is_power_of_two() => Some(constant.ilog2()),
        IntOp::Shl if constant < u64::BITS.into() => Some(constant as u32),
        _ => None,
    }
}

#[cold]
fn in_warp(warp: u32, (lane, cause): (usize, Cause)) -> Box<(u32, usize, Cause)> {
    Box::new((warp, lane, cause))
}

fn setting(dst: Reg, bits: u64) -> Step {
    step!(|_, _, active, registers| {
        registers[dst.index()].assign(active, &Lanes::splat(bits));
        Ok(())
    })
}

fn loading<C: Cell>(access: Access, dsts: Vec<Reg>) -> Step {
    step!(|block, warp, active, registers| block
        .spaces
        .load::<C>(&access, &dsts, warp, active, registers)
        .map_err(|fault| in_warp(warp, *fault)))
}

fn loading_one<C: Cell>(access: Access, base: Operand, dst: Reg) -> Step {
    let (place, scattered) = (Place::of(&access, false), loading::<C>(access, vec![dst]));
    Step::new(
        #[inline(always)]
        move |block, active| {
            let Some(cells) = block.spaces.contiguous::<C>(place, base.of(active.registers)) else {
                return scattered.take(block, active.warp, active.lanes, active.registers);
            };
            // A warp that runs a grid-stride loop alone leaps through memory, which the host does not foresee.
            if active.is_alone && access.space != Space::Shared {
                cells.prefetch_for_next_warp();
            }
            cells.load(active.lanes, &mut active.registers[dst.index()]);
            Ok(())
        },
    )
}

fn storing_one<C: Cell>(access: Access, [base, operand]: [Operand; 2], value: Value) -> Step {
    let scattered = step!(|block, warp, active, registers| block
        .spaces
        .store::<C>(&access, &[value], warp, active, registers)
        .map_err(|fault| in_warp(warp, *fault)));
    let place = Place::of(&access, true);
    step!(|block, warp, active, registers| {
        let Some(cells) = block.spaces.contiguous::<C>(place, base.of(registers)) else {
            return scattered.take(block, warp, active, registers);
        };
        cells.store(active, operand.of(registers));
        Ok(())
    })
}

struct Compute {
    dst: Reg,
    args: [Operand; 3],
}

impl Evaluator for Compute {
    type Output = Option<Step>;

    fn cheap(self, function: impl Fn(u64, u64, u64) -> u64 + 'static) -> Option<Step> {
        let Self { dst, args: [a, b, c] } = self;
        Some(step!(|_, _, active, registers| {
            // Half a warp at a time, so that the results stay in the CPU's registers.
            for index in 0..HALVES {
                let (a, b, c) = (a.of(registers).half(index), b.of(registers).half(index), c.of(registers).half(index));
                let mut results = [0; HALF_WARP];
                for lane in 0..HALF_WARP {
                    results[lane] = function(a[lane], b[lane], c[lane]);
                }
                assign_half(registers[dst.index()].half_mut(index), active, index, &results);
            }
            Ok(())
        }))
    }

    fn costly(self, _: &dyn Fn(u64, u64, u64) -> u64) -> Option<Step> {
        None
    }
}

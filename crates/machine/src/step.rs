//! The everyday instructions as closures over a warp, with their operation, width and constants built in.

use std::rc::Rc;

use ptxkit_ir::{Access, Evaluator, Id, Instruction, Op, Order, Reg, Special, Value, Width};
use rustc_hash::FxHashMap;

use crate::access::{Cell, with_cell};
use crate::block::LaneResult;
use crate::lanes::{ROW, ROWS, blend};
use crate::vectors::for_each_vector_width;
use crate::{Block, Fault, Grid, LaneMask, Lanes};

/// Does what [`Block::execute`] would, sooner. It serves one launch.
pub struct Step(Box<dyn Work>);

trait Work: Fn(&mut Block<'_>, u32, LaneMask, &mut [Lanes]) -> LaneResult<()> {}

impl<F: Fn(&mut Block<'_>, u32, LaneMask, &mut [Lanes]) -> LaneResult<()>> Work for F {}

/// Makes steps, which share their constants.
#[derive(Default)]
pub struct Decoder {
    constants: FxHashMap<u64, Rc<Lanes>>,
}

/// A constant has a register number that is out of range, so one test picks the row and checks its bounds.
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
            move |$block, $warp, $active, $registers| $body,
        )
    };
}

for_each_vector_width! {
    fn perform<F: Work>(work: &F, block: &mut Block<'_>, warp: u32, active: LaneMask, registers: &mut [Lanes]) -> LaneResult<()> {
        work(block, warp, active, registers)
    }
}

impl Step {
    fn new(work: impl Fn(&mut Block<'_>, u32, LaneMask, &mut [Lanes]) -> LaneResult<()> + 'static) -> Self {
        Self(Box::new(move |block: &mut Block<'_>, warp, active, registers: &mut [Lanes]| {
            perform(&work, block, warp, active, registers)
        }))
    }
}

impl Block<'_> {
    /// Takes steps up to the first that is missing, and tells how many it took. `instructions` are theirs.
    #[inline(never)]
    pub fn take_steps(
        &mut self,
        (steps, instructions): (&[Option<Step>], &[Instruction]),
        warp: u32,
        active: LaneMask,
        registers: &mut [Lanes],
    ) -> Result<usize, Box<Fault>> {
        for (index, step) in steps.iter().enumerate() {
            let Some(step) = step else { return Ok(index) };
            if let Err(fault) = step.0(self, warp, active, registers) {
                return Err(self.fault(fault.1, warp, fault.0, instructions[index].origin));
            }
        }
        Ok(steps.len())
    }
}

impl Decoder {
    /// `None` for what is rare, polls or needs a scheduler.
    pub fn decode(&mut self, op: &Op, grid: &Grid<'_>) -> Option<Step> {
        match *op {
            Op::Compute { operation, dst, args } => {
                operation.evaluate_with(Compute { dst, args: args.map(|value| self.operand(value)) })
            }
            Op::Special { special: Special::FrameAddress | Special::StackTop, .. } => None,
            Op::Special { special, dst } => Some(step!(|block, warp, active, registers| {
                registers[dst.index()].assign(active, &block.special(special, warp, active));
                Ok(())
            })),
            Op::Load { access, ref dsts } if access.order == Order::Weak => {
                Some(match (parameter(&access, grid), &dsts[..]) {
                    (Some(bits), _) => setting(dsts[0], bits),
                    (None, &[dst]) => {
                        with_cell!(access.width, C => loading_one::<C>(access, self.operand(access.base), dst))
                    }
                    (None, _) => with_cell!(access.width, C => loading::<C>(access, dsts.to_vec())),
                })
            }
            Op::Store { access, ref values } if access.order == Order::Weak && values.len() == 1 => {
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

/// What a load gives, if it is a sound one of a single parameter.
fn parameter(access: &Access, grid: &Grid<'_>) -> Option<u64> {
    let start = access.parameter_offset(grid.parameters.len() as u64).filter(|_| access.count == 1)?;
    let bytes = &grid.parameters[start as usize..][..access.size() as usize];
    Some(bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte)))
}

fn setting(dst: Reg, bits: u64) -> Step {
    step!(|_, _, active, registers| {
        registers[dst.index()].assign(active, &Lanes::splat(bits));
        Ok(())
    })
}

fn loading<C: Cell>(access: Access, dsts: Vec<Reg>) -> Step {
    step!(|block, warp, active, registers| block.spaces.load::<C>(&access, &dsts, warp, active, registers))
}

fn loading_one<C: Cell>(access: Access, base: Operand, dst: Reg) -> Step {
    let scattered = loading::<C>(access, vec![dst]);
    step!(|block, warp, active, registers| {
        let Some(loaded) = block.spaces.load_rows::<C>(&access, base.of(registers)) else {
            return scattered.0(block, warp, active, registers);
        };
        registers[dst.index()].assign(active, &loaded);
        Ok(())
    })
}

fn storing_one<C: Cell>(access: Access, [base, operand]: [Operand; 2], value: Value) -> Step {
    let scattered =
        step!(|block, warp, active, registers| block.spaces.store::<C>(&access, &[value], warp, active, registers));
    step!(|block, warp, active, registers| {
        if active == LaneMask::ALL
            && block.spaces.store_rows::<C>(&access, base.of(registers), operand.of(registers)).is_some()
        {
            return Ok(());
        }
        scattered.0(block, warp, active, registers)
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
            // A row at a time, so that the results stay in the CPU's registers.
            for index in 0..ROWS {
                let (a, b, c) = (a.of(registers).row(index), b.of(registers).row(index), c.of(registers).row(index));
                let mut results = [0; ROW];
                for lane in 0..ROW {
                    results[lane] = function(a[lane], b[lane], c[lane]);
                }
                let row = registers[dst.index()].row_mut(index);
                if active == LaneMask::ALL { *row = results } else { blend(row, active.row(index), &results) }
            }
            Ok(())
        }))
    }

    fn costly(self, _: &dyn Fn(u64, u64, u64) -> u64) -> Option<Step> {
        None
    }
}

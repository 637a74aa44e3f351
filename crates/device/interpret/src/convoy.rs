//! Runs all the warps of a block together, for as long as they keep to the kernel's own arithmetic and weak accesses.
//!
//! Each instruction is then dispatched once for the block, and a barrier costs nothing. As within a warp, the lanes at
//! the earliest basic block go first. At a call, a poll, or a barrier that some have yet to reach, the convoy breaks up
//! into groups for the rest of the block.

use ptxkit_ir::{BasicBlockId, Control, FunctionId, Id, Instruction, Op, Program, Reg, Terminator};
use ptxkit_target::limits::{MAX_THREADS_PER_BLOCK, WARP_SIZE};
use ptxkit_warp::{Active, Fault, LaneMask, Lanes, ThreadBlock, in_widest_vectors};

use crate::decoded::Decoded;
use crate::group::is_plain_barrier;
use crate::step::TRIPS_PER_TURN;
use crate::warp::Warp;

const MOST_WARPS: usize = (MAX_THREADS_PER_BLOCK / WARP_SIZE) as usize;

/// A lane mask for each warp of a block.
type BlockMask = [LaneMask; MOST_WARPS];

#[derive(Default)]
pub struct Convoy {
    /// The lanes that stand at the start of each basic block. The earliest are last.
    masks: Vec<(BasicBlockId, BlockMask)>,
    trips_left: u32,
}

pub enum Outcome {
    Finished,
    /// It has run for a while, and can go on.
    Busy,
    BrokenUp,
}

impl Convoy {
    pub fn start(&mut self, block: &ThreadBlock<'_>) {
        let mut mask = BlockMask::default();
        (0..block.grid.warps_per_block()).for_each(|warp| mask[warp as usize] = block.grid.lanes_of(warp));
        self.masks.clear();
        self.masks.push((BasicBlockId::ENTRY, mask));
    }

    pub fn is_under_way(&self) -> bool {
        !self.masks.is_empty()
    }

    /// The head of the loop at which all its lanes stand, after a turn in which it was busy.
    pub fn head(&self) -> Option<BasicBlockId> {
        if let [(head, _)] = self.masks[..] { Some(head) } else { None }
    }

    /// Hands the lanes to their warps. The earliest have run so many instructions of their basic block.
    pub fn break_up(&mut self, warps: &mut [Warp], mut index: usize) -> Outcome {
        while let Some((block, mask)) = self.masks.pop() {
            let present = warps.iter_mut().zip(mask).filter(|(_, lanes)| !lanes.is_empty());
            present.for_each(|(warp, lanes)| warp.place(block, index as u32, lanes));
            index = 0;
        }
        Outcome::BrokenUp
    }

    /// Each warp has its registers.
    pub fn run(
        &mut self,
        code: (&Program, &Decoded),
        warps: &mut [Warp],
        block: &mut ThreadBlock<'_>,
    ) -> Result<Outcome, Box<Fault>> {
        self.trips_left = TRIPS_PER_TURN;
        while self.is_under_way() {
            if let Some(index) = self.run_earliest(code, warps, block)? {
                return Ok(self.break_up(warps, index));
            }
            match &self.masks[..] {
                _ if self.trips_left > 0 => {}
                [(_, mask)] if mask.iter().any(|lanes| lanes.count() > 1) => return Ok(Outcome::Busy),
                // Lanes that are kept waiting so long may be what the loop waits for. One alone runs faster solo.
                _ => return Ok(self.break_up(warps, 0)),
            }
        }
        Ok(Outcome::Finished)
    }

    /// Runs the earliest lanes until they split, end or catch up with others. Gives the index of an instruction that stops it.
    #[inline(always)]
    fn run_earliest(
        &mut self,
        (program, decoded): (&Program, &Decoded),
        warps: &mut [Warp],
        block: &mut ThreadBlock<'_>,
    ) -> Result<Option<usize>, Box<Fault>> {
        let (kernel, steps) = (&program.functions[FunctionId::KERNEL], decoded.for_warps(program, FunctionId::KERNEL));
        let Some((mut here, mask)) = self.masks.pop() else { return Ok(None) };
        let mut active = Vec::with_capacity(warps.len());
        for (warp, &lanes) in warps.iter_mut().zip(&mask).filter(|(_, lanes)| !lanes.is_empty()) {
            active.push(Active { warp: warp.index, lanes, registers: &mut warp.registers, is_alone: false });
        }
        loop {
            let code = &kernel.blocks[here];
            let (steps, mut index) = (decoded.steps(&steps[here], code, block.grid), 0);
            while index < steps.len() {
                index += block.take_steps((&steps[index..], &code.instructions[index..]), &mut active)?;
                let Some(instruction) = code.instructions.get(index) else { break };
                if !self.run_without_step(instruction, &mut active, block)? {
                    self.masks.push((here, mask));
                    return Ok(Some(index));
                }
                index += 1;
            }
            let target = match code.terminator {
                Terminator::Return | Terminator::Exit => return Ok(None),
                Terminator::Jump(target) => target,
                Terminator::Branch { condition, then, otherwise } => {
                    let mut taken = BlockMask::default();
                    match evaluate(condition, &active, &mut taken) {
                        [false, _] => otherwise,
                        [_, false] => then,
                        _ => {
                            self.add(then, &taken);
                            self.add(otherwise, &std::array::from_fn(|warp| mask[warp].without(taken[warp])));
                            return Ok(None);
                        }
                    }
                }
            };
            self.trips_left -= u32::from(target <= here);
            here = target;
            if self.trips_left == 0 || self.masks.last().is_some_and(|(other, _)| *other <= here) {
                self.add(here, &mask);
                return Ok(None);
            }
        }
    }

    /// Runs an instruction that has no step. False if it needs the warps' own schedulers, and has not run.
    #[inline(never)]
    fn run_without_step(
        &self,
        instruction: &Instruction,
        active: &mut [Active<'_>],
        block: &mut ThreadBlock<'_>,
    ) -> Result<bool, Box<Fault>> {
        let is_whole = |it: &Active<'_>| self.masks.iter().all(|(_, others)| others[it.warp as usize].is_empty());
        let (op, effects) = (&instruction.op, instruction.op.effects());
        match effects.control {
            Control::Barrier => return Ok(is_plain_barrier(op) && self.masks.is_empty()),
            Control::Call | Control::Stack => return Ok(false),
            Control::Collective if !active.iter().all(is_whole) => return Ok(false),
            Control::InPlace if effects.polls => return Ok(false),
            // A convoy is always in the kernel, whose frame is at the bottom of the stack.
            Control::Frame => {
                let Op::Special { special, dst } = op else { return Ok(false) };
                let address = Lanes::splat(special.frame_offset().unwrap_or(0));
                active.iter_mut().for_each(|it| it.registers[dst.index()].assign(it.lanes, &address));
            }
            Control::InPlace | Control::Collective => {
                active.iter_mut().try_for_each(|it| block.execute(instruction, it.warp, it.lanes, it.registers))?;
            }
        }
        Ok(true)
    }

    #[inline(always)]
    fn add(&mut self, block: BasicBlockId, mask: &BlockMask) {
        let later = self.masks.iter().rposition(|(other, _)| *other >= block);
        match later.map(|place| &mut self.masks[place]).filter(|(other, _)| *other == block) {
            Some((_, others)) => others.iter_mut().zip(mask).for_each(|(lanes, more)| *lanes |= *more),
            None => self.masks.insert(later.map_or(0, |place| place + 1), (block, *mask)),
        }
    }
}

/// Finds the lanes in which a condition holds. Tells whether there are any, and whether there are any others.
#[inline(always)]
fn evaluate(condition: Reg, active: &[Active<'_>], holding: &mut BlockMask) -> [bool; 2] {
    in_widest_vectors(
        #[inline(always)]
        || {
            let (mut holds_in_any, mut fails_in_any) = (false, false);
            for Active { warp, lanes, registers, .. } in active {
                let condition = &registers[condition.index()];
                let holds = *lanes & LaneMask::from_fn(|lane| condition[lane] != 0);
                holding[*warp as usize] = holds;
                holds_in_any |= !holds.is_empty();
                fails_in_any |= holds != *lanes;
            }
            [holds_in_any, fails_in_any]
        },
    )
}

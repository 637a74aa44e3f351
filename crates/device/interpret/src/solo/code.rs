//! A program as runs of actions, each decoded when a thread first gets there.
//!
//! A run goes on through jumps, and at a branch takes the earlier block, which keeps it in a loop.

use std::cell::OnceCell;

use ptxkit_ir::{BasicBlockId, Function, IdVec, Instruction, Reg, Terminator};
use ptxkit_warp::Grid;

use super::action::{self, Action, Next};

/// A run ends with the block in which it has got this long.
const ENOUGH_STEPS: usize = 32;
/// Where calls in tail position are not jumps, this bounds the host's stack.
const MOST_STEPS: usize = 256;

/// A function's instructions are numbered through, and each terminator counts as one.
pub struct SoloFunction {
    first_numbers: IdVec<BasicBlockId, u32>,
    starts: Vec<Start>,
}

struct Start {
    block: BasicBlockId,
    run: OnceCell<Action>,
}

enum Step<'a> {
    Instruction(&'a Instruction),
    Branch { condition: Reg, stays_if: bool, other: BasicBlockId },
    Jump,
}

impl SoloFunction {
    pub fn new(function: &Function) -> Self {
        let (mut first_numbers, mut starts) = (IdVec::default(), Vec::new());
        for (block, code) in function.blocks.entries() {
            first_numbers.push(starts.len() as u32);
            starts.extend((0..=code.instructions.len()).map(|_| Start { block, run: OnceCell::new() }));
        }
        Self { first_numbers, starts }
    }

    /// The block of the instruction with this number, and its index there.
    #[inline(always)]
    pub fn locate(&self, number: u32) -> (BasicBlockId, u32) {
        let block = self.starts[number as usize].block;
        (block, number - self.first_numbers[block])
    }

    #[inline(always)]
    pub fn run_from(&self, function: &Function, block: BasicBlockId, index: u32, grid: &Grid<'_>) -> &Action {
        let start = &self.starts[(self.first_numbers[block] + index) as usize];
        start.run.get_or_init(|| self.decode(function, block, index, grid))
    }

    fn decode(&self, function: &Function, block: BasicBlockId, index: u32, grid: &Grid<'_>) -> Action {
        let mut steps = Vec::new();
        let end = action::ending(self.follow(function, block, index, &mut steps));
        steps.into_iter().rfold(end, |next, step| match step {
            Step::Instruction(instruction) => action::decode(instruction, function, grid, next),
            Step::Branch { condition, stays_if, other } => action::branching(condition, stays_if, other, next),
            Step::Jump => next,
        })
    }

    /// Lists the steps of a run, and gives what follows them.
    fn follow<'a>(
        &self,
        function: &'a Function,
        mut block: BasicBlockId,
        mut first: u32,
        steps: &mut Vec<Step<'a>>,
    ) -> Next {
        let start = (block, first);
        while steps.len() < ENOUGH_STEPS {
            let code = &function.blocks[block];
            for (index, instruction) in (0..).zip(&code.instructions).skip(std::mem::take(&mut first) as usize) {
                if action::needs_scheduler(&instruction.op) || steps.len() == MOST_STEPS {
                    return Next::Instruction(self.first_numbers[block] + index);
                }
                steps.push(Step::Instruction(instruction));
            }
            let (step, target) = match code.terminator {
                Terminator::Return => return Next::Return,
                Terminator::Exit => return Next::Exit,
                Terminator::Jump(head) if function.waiting_latches.contains(&block) => return Next::AfterTrip(head),
                // Compiled code takes over at the head of a loop, so runs have to end there sooner or later.
                Terminator::Jump(head) if head <= block && (start != (head, 0) || 3 * steps.len() >= ENOUGH_STEPS) => {
                    return Next::Head(head);
                }
                Terminator::Jump(target) => (Step::Jump, target),
                Terminator::Branch { condition, then, otherwise } => {
                    let (stays_if, other) = (then < otherwise, then.max(otherwise));
                    (Step::Branch { condition, stays_if, other }, then.min(otherwise))
                }
            };
            steps.push(step);
            block = target;
        }
        Next::Block(block)
    }
}

//! A program's instructions in the forms that run fastest, each made when it is first needed.

use std::cell::{OnceCell, RefCell};

use ptxkit_ir::{BasicBlock, BasicBlockId, Control, FunctionId, IdVec, Program, Space};
use ptxkit_warp::{Decoder, Grid, Step};

use crate::compiled::Heat;
use crate::solo::SoloFunction;

/// For one program in one launch.
#[derive(Default)]
pub struct Decoded {
    functions: OnceCell<IdVec<FunctionId, Forms>>,
    decoder: RefCell<Decoder>,
}

/// What is known of the instructions of one basic block.
#[derive(Default)]
pub struct Steps {
    steps: OnceCell<Vec<Option<Step>>>,
    sights: OnceCell<Vec<Sight>>,
}

/// What an observer sees of an instruction.
#[derive(Clone, Copy)]
pub enum Sight {
    /// Nothing, here and for so many instructions in all.
    Unseen(u32),
    Watched(Control),
}

impl Steps {
    #[inline(always)]
    pub fn sights(&self, block: &BasicBlock) -> &[Sight] {
        self.sights.get_or_init(|| {
            let mut run = 0;
            let backwards = block.instructions.iter().rev().map(|instruction| {
                let effects = instruction.op.effects();
                let is_unseen = effects.is_pure || instruction.op.access().is_some_and(|it| it.space == Space::Param);
                run = if is_unseen { run + 1 } else { 0 };
                if is_unseen { Sight::Unseen(run) } else { Sight::Watched(effects.control) }
            });
            let mut sights = Vec::from_iter(backwards);
            sights.reverse();
            sights
        })
    }
}

#[derive(Default)]
struct Forms {
    for_warps: OnceCell<IdVec<BasicBlockId, Steps>>,
    for_one_lane: OnceCell<SoloFunction>,
    heat: Heat,
}

impl Decoded {
    #[inline(always)]
    pub fn for_warps(&self, program: &Program, function: FunctionId) -> &IdVec<BasicBlockId, Steps> {
        let blocks = &program.functions[function].blocks;
        self.forms(program, function).for_warps.get_or_init(|| blocks.iter().map(|_| Steps::default()).collect())
    }

    /// One for each instruction of the block, whose place in [`Self::for_warps`] is `steps`.
    #[inline(always)]
    pub fn steps<'a>(&self, steps: &'a Steps, block: &BasicBlock, grid: &Grid<'_>) -> &'a [Option<Step>] {
        steps.steps.get_or_init(|| {
            let mut decoder = self.decoder.borrow_mut();
            block.instructions.iter().map(|instruction| decoder.decode(&instruction.op, grid)).collect()
        })
    }

    #[inline(always)]
    pub fn for_one_lane(&self, program: &Program, function: FunctionId) -> &SoloFunction {
        self.forms(program, function).for_one_lane.get_or_init(|| SoloFunction::new(&program.functions[function]))
    }

    pub fn heat(&self, program: &Program, function: FunctionId) -> &Heat {
        &self.forms(program, function).heat
    }

    /// Counts a call of a function, or a trip round one of its loops. Tells whether to offer the warp to compiled code.
    #[inline(always)]
    pub fn tick(&self, program: &Program, function: FunctionId, head: Option<BasicBlockId>) -> bool {
        self.heat(program, function).tick(head)
    }

    #[inline(always)]
    fn forms(&self, program: &Program, function: FunctionId) -> &Forms {
        &self.functions.get_or_init(|| program.functions.iter().map(|_| Forms::default()).collect())[function]
    }
}

//! A program's instructions in the forms that run fastest, each made when it is first needed.

use std::cell::{OnceCell, RefCell};

use ptxkit_ir::{BlockId, FunctionId, IdVec, Program};
use ptxkit_machine::{Decoder, Grid, Step};

use crate::solo::SoloFunction;

/// For one program in one launch.
#[derive(Default)]
pub struct Decoded {
    functions: OnceCell<IdVec<FunctionId, Forms>>,
    decoder: RefCell<Decoder>,
}

#[derive(Default)]
struct Forms {
    for_warps: OnceCell<IdVec<BlockId, OnceCell<Vec<Option<Step>>>>>,
    for_one_lane: OnceCell<SoloFunction>,
}

impl Decoded {
    /// One for each instruction of the block.
    #[inline(always)]
    pub fn steps(&self, program: &Program, function: FunctionId, block: BlockId, grid: &Grid<'_>) -> &[Option<Step>] {
        let blocks = &program.functions[function].blocks;
        let steps =
            self.forms(program, function).for_warps.get_or_init(|| blocks.iter().map(|_| OnceCell::new()).collect());
        steps[block].get_or_init(|| {
            let mut decoder = self.decoder.borrow_mut();
            blocks[block].instructions.iter().map(|instruction| decoder.decode(&instruction.op, grid)).collect()
        })
    }

    #[inline(always)]
    pub fn for_one_lane(&self, program: &Program, function: FunctionId) -> &SoloFunction {
        self.forms(program, function).for_one_lane.get_or_init(|| SoloFunction::new(&program.functions[function]))
    }

    #[inline(always)]
    fn forms(&self, program: &Program, function: FunctionId) -> &Forms {
        &self.functions.get_or_init(|| program.functions.iter().map(|_| Forms::default()).collect())[function]
    }
}

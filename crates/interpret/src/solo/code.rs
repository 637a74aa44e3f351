//! A program's blocks as actions, each decoded when a thread first gets there.

use std::cell::OnceCell;

use ptxkit_ir::{BlockId, Function, FunctionId, IdVec, Program, Terminator};
use ptxkit_machine::Grid;

use super::action::{Action, decode};

/// For one program in one launch.
#[derive(Default)]
pub struct Decoded(OnceCell<IdVec<FunctionId, OnceCell<DecodedFunction>>>);

pub struct DecodedFunction(IdVec<BlockId, OnceCell<DecodedBlock>>);

pub struct DecodedBlock {
    /// One for each instruction: `None` for those that call, wait, or use the top of the stack.
    pub actions: Box<[Option<Action>]>,
    pub terminator: Terminator,
    /// Whether it is the latch of a loop that may be waiting.
    pub may_wait: bool,
}

fn undecoded<I: ptxkit_ir::Id, T>(count: usize) -> IdVec<I, OnceCell<T>> {
    std::iter::repeat_with(OnceCell::new).take(count).collect()
}

impl Decoded {
    #[inline(always)]
    pub fn function(&self, program: &Program, id: FunctionId) -> &DecodedFunction {
        let functions = self.0.get_or_init(|| undecoded(program.functions.len()));
        functions[id].get_or_init(|| DecodedFunction(undecoded(program.functions[id].blocks.len())))
    }
}

impl DecodedFunction {
    #[inline(always)]
    pub fn block(&self, function: &Function, id: BlockId, grid: &Grid<'_>) -> &DecodedBlock {
        self.0[id].get_or_init(|| {
            let block = &function.blocks[id];
            DecodedBlock {
                actions: block.instructions.iter().map(|instruction| decode(instruction, function, grid)).collect(),
                terminator: block.terminator,
                may_wait: function.waiting_latches.contains(&id),
            }
        })
    }
}

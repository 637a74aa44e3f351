//! How a thread block reaches memory.

mod soundness;
mod spans;
mod textures;

use std::sync::atomic::AtomicBool;

use ptxkit_ir::{IdVec, Instruction, KernelInfo, Program};
use ptxkit_memory::{MemoryTable, Owner};
use ptxkit_warp::{Cause, Grid, LaneMask, Lanes, Limits, ThreadBlock};

/// Gives `test` a block of two threads, with 16 bytes each of shared memory, stack and parameters.
fn with_block(test: impl FnOnce(&mut ThreadBlock<'_>)) {
    let grid = Grid {
        kernel: &KernelInfo { static_shared_bytes: 16, local_bytes: 16, ..KernelInfo::default() },
        size: [1; 3],
        block_size: [2, 1, 1],
        dynamic_shared_bytes: 0,
        parameters: &[0; 16],
        variables: &IdVec::default(),
        memory: &MemoryTable::new(1 << 32),
        owner: Owner::default(),
        device: 0,
        board: ptxkit_target::Arch::CPU_DEFAULT,
        limits: Limits::default(),
        id: 0,
        is_cooperative: false,
        multiprocessors: 1,
        print: &|_| {},
        launcher: None,
        cancelled: &AtomicBool::new(false),
        failed: &AtomicBool::new(false),
    };
    let mut block = ThreadBlock::new(&grid, 0).unwrap();
    block.start(0, 1);
    test(&mut block);
}

fn instruction(op: &str) -> Instruction {
    let program: Program = format!("function f0 k ( ) -> ( )\nb0:\n{op}\nreturn").parse().unwrap();
    program.kernel().blocks[ptxkit_ir::BasicBlockId::ENTRY].instructions[0].clone()
}

/// Gives what the op leaves in `r0`, which starts as `input`.
fn execute_on(block: &mut ThreadBlock<'_>, op: &str, lanes: u32, input: &[u64]) -> Result<Lanes, Cause> {
    let mut registers = [Lanes::from_fn(|lane| input.get(lane).copied().unwrap_or(0))];
    block.execute(&instruction(op), 0, LaneMask(lanes), &mut registers).map_err(|fault| fault.cause)?;
    Ok(registers[0])
}

fn execute(block: &mut ThreadBlock<'_>, op: &str, lanes: u32) -> Result<(), Cause> {
    execute_on(block, op, lanes, &[]).map(drop)
}

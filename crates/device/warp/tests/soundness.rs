//! The safe interface lets no caller reach memory that has not been checked for what it does.

use std::sync::atomic::AtomicBool;

use ptxkit_ir::{IdVec, Instruction, KernelInfo, Program, SiteId};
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
        memory: &MemoryTable::new(0),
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

fn execute(block: &mut ThreadBlock<'_>, op: &str, lanes: u32) -> Result<(), Cause> {
    let program: Program = format!("function f0 k ( ) -> ( )\nb0:\n{op}\nreturn").parse().unwrap();
    let instruction: &Instruction = &program.kernel().blocks[ptxkit_ir::BasicBlockId::ENTRY].instructions[0];
    block.execute(instruction, 0, LaneMask(lanes), &mut [Lanes::default()]).map_err(|fault| fault.cause)
}

#[test]
fn what_a_site_remembers_for_bytes_does_not_serve_a_wider_access() {
    with_block(|block| {
        execute(block, "store.shared.b8 [0+0] s0 1", 1).unwrap();
        assert_eq!(block.store_remembered::<1>(SiteId(0), 0, 15, 1), Some(()));
        assert_eq!(block.store_remembered::<8>(SiteId(0), 0, 120, 1), None);
        assert!(matches!(execute(block, "store.shared.b64 [120+0] s0 1", 1), Err(Cause::IllegalAddress(_))));
    });
}

#[test]
fn what_a_site_remembers_for_loads_does_not_serve_a_store() {
    with_block(|block| {
        execute(block, "r0 = load.param.b32 [0+0] s0", 1).unwrap();
        assert_eq!(block.load_remembered::<4>(SiteId(0), 0, 4), Some(0));
        assert_eq!(block.store_remembered::<4>(SiteId(0), 0, 4, 1), None);
        assert!(matches!(execute(block, "store.param.b32 [4+0] s0 1", 1), Err(Cause::ReadOnly(_))));
    });
}

#[test]
#[should_panic(expected = "beyond the block")]
fn a_thread_that_the_block_lacks_has_no_stack() {
    with_block(|block| {
        execute(block, "store.local.b32 [0+0] s0 1", 0b11).unwrap();
        assert_eq!(block.store_remembered::<4>(SiteId(0), 2, 0, 1), None);
        _ = execute(block, "store.local.b32 [0+0] s0 1", 0b100);
    });
}

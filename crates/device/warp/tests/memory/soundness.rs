//! The safe interface lets no caller reach memory that has not been checked for what it does.

use ptxkit_ir::SiteId;
use ptxkit_warp::Cause;

use crate::{execute, with_block};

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

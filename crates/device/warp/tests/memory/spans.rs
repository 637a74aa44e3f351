//! Spans are exact, and last for as long as the epochs say.

use std::sync::Arc;

use ptxkit_ir::{Space, window};
use ptxkit_memory::{HeapUser, Kind, Owner};
use ptxkit_warp::{Cause, ThreadBlock};

use crate::{execute_on, with_block};

const LOAD: &str = "r0 = load.global.b32 [r0+0] s0";
const STORE: &str = "store.global.b32 [r0+0] s0 1";

fn malloc(block: &mut ThreadBlock<'_>, size: u64) -> u64 {
    execute_on(block, "r0 = system.malloc r0", 1, &[size]).unwrap()[0]
}

fn free(block: &mut ThreadBlock<'_>, start: u64) -> Result<(), Cause> {
    execute_on(block, "system.free r0", 1, &[start]).map(drop)
}

#[test]
fn each_of_many_allocations_has_its_own_span_to_the_byte() {
    with_block(|block| {
        let (memory, mut random) = (block.grid.memory, fastrand::Rng::with_seed(1));
        let ranges = Vec::from_iter((0..300).map(|index| {
            let (size, kind) = (random.u64(1..2 << (index % 21)), [Kind::Device, Kind::Managed][index % 2]);
            memory.allocate(size, kind, Owner::default()).unwrap()
        }));
        for _ in 0..50_000 {
            let range = &ranges[random.usize(..ranges.len())];
            let inside = range.start() + random.u64(..range.size());
            let address = [inside, inside, range.start() - 1, range.end() - 1, range.end()][random.usize(..5)];
            let span = block.span(Space::Generic, address, true);
            let found = span.map(|span| (span.start, span.length, span.start.wrapping_add(span.delta)));
            assert_eq!(found, memory.find(address).map(|range| (range.start(), range.size(), range.host_start())));
        }
    });
}

#[test]
fn the_blocks_own_spaces_have_spans_at_their_own_and_their_generic_addresses() {
    with_block(|block| {
        for (space, host) in [Space::Shared, Space::Local, Space::Param].into_iter().zip(block.host_addresses()) {
            for (asked, start) in [(space, 0), (Space::Generic, window::of(space))] {
                let span = block.span(asked, start + 15, false).unwrap();
                assert_eq!((span.start, span.length, start.wrapping_add(span.delta)), (start, 16, host));
                assert_eq!(span.thread_stride, if space == Space::Local { 16 } else { 0 });
                assert_eq!(block.span(asked, start + 16, false), None);
                assert_eq!(block.span(asked, start, true).is_some(), space != Space::Param);
            }
            assert_eq!(block.span(Space::Global, window::of(space), false), None);
        }
    });
}

#[test]
fn a_lane_in_a_known_allocation_is_checked_like_the_first() {
    with_block(|block| {
        let allocate = |size, kind| block.grid.memory.allocate(size, kind, Owner::default()).unwrap();
        let ranges = [allocate(8, Kind::Device), allocate(6, Kind::Device), allocate(8, Kind::Constant)];
        ranges[1].write(0, &[7, 0, 0, 0]);
        let [first, short, constant] = ranges.map(|range| range.start());
        for address in [first, short, constant].repeat(20) {
            assert!(block.span(Space::Global, address, false).is_some());
        }
        assert_eq!(block.span(Space::Global, constant, true), None);
        assert!(matches!(execute_on(block, STORE, 3, &[first, constant]), Err(Cause::ReadOnly(_))));
        assert_eq!(execute_on(block, LOAD, 3, &[first, short]).unwrap()[1], 7);
        assert!(matches!(execute_on(block, STORE, 3, &[first, short + 4]), Err(Cause::IllegalAddress(_))));
        assert!(matches!(execute_on(block, LOAD, 3, &[first, short + 2]), Err(Cause::MisalignedAddress(_))));
    });
}

#[test]
fn a_free_ends_only_the_heaps_epoch_and_the_blocks_spans() {
    for size in [21, 5000, 200_000] {
        with_block(|block| {
            let start = malloc(block, size);
            let inside = Vec::from_iter((start..start + size).step_by(97).chain([start + size - 1]));
            for &address in &inside.repeat(3) {
                let span = block.span(Space::Global, address, true).unwrap();
                assert_eq!((span.start, span.length, span.is_heap), (start, size, true));
            }
            assert_eq!(block.span(Space::Global, start + size, false), None);
            execute_on(block, LOAD, 1, &[start]).unwrap();
            let (epoch, heap_epoch) = (block.epoch(), block.heap_epoch());
            free(block, start).unwrap();
            assert!(block.epoch() == epoch && block.heap_epoch() != heap_epoch);
            malloc(block, size);
            assert!(inside.iter().all(|&address| block.span(Space::Global, address, false).is_none()));
            assert!(matches!(execute_on(block, LOAD, 1, &[start]), Err(Cause::IllegalAddress(_))));
            assert!(matches!(free(block, start), Err(Cause::InvalidFree(_))));
        });
    }
}

#[test]
fn a_freed_blocks_bytes_are_held_until_the_call_after() {
    with_block(|block| {
        let start = malloc(block, 1 << 20);
        let range = Arc::downgrade(&block.grid.memory.find(start).unwrap());
        block.span(Space::Global, start, true).unwrap();
        free(block, start).unwrap();
        assert_eq!(range.strong_count(), 1);
        malloc(block, 1);
        assert_eq!(range.strong_count(), 0);
    });
}

#[test]
fn another_devices_heap_needs_peer_access() {
    with_block(|block| {
        let (memory, owner) = (block.grid.memory, Owner(9));
        let start = memory.lock_heap().malloc(HeapUser { owner, device: 1, limit: 100 }, 20).unwrap();
        memory.set_audience(owner, 0b10);
        assert_eq!(block.span(Space::Global, start, false), None);
        memory.set_audience(owner, 0b11);
        assert_eq!(block.span(Space::Global, start, true).map(|span| (span.length, span.is_heap)), Some((20, true)));
    });
}

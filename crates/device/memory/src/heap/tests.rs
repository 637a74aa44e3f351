use std::collections::BTreeSet;

use super::*;

const USER: HeapUser = HeapUser { owner: Owner(1), device: 3, limit: u64::MAX };

fn malloc(table: &MemoryTable, size: u64) -> u64 {
    table.lock_heap().malloc(USER, size).unwrap()
}

fn free(table: &MemoryTable, start: u64) {
    table.lock_heap().free(start).unwrap();
}

fn slabs_in_use(table: &MemoryTable) -> u64 {
    (table.capacity() - table.available()) / FOOTPRINT
}

#[test]
fn blocks_of_every_size_end_at_their_last_byte_and_share_none() {
    let table = MemoryTable::new(1 << 30);
    let blocks = Vec::from_iter((16..=STEP + 1).map(|size| (malloc(&table, size), size)));
    let mut on_host = Vec::new();
    for (start, size) in blocks {
        let range = table.find(start + size - 1).unwrap();
        assert_eq!((range.start(), range.size(), range.kind(), range.owner()), (start, size, Kind::Heap, USER.owner));
        assert_eq!(table.small_block_at(start + size - 1).map(|it| it.device), (size <= STEP).then_some(USER.device));
        for outside in [start - STEP, start - 1, start + size, start + size + STEP - 1] {
            assert!(table.small_block_at(outside).is_none() && table.find(outside).is_none());
        }
        assert_eq!(table.last_from(start + size + STEP - 1).unwrap().start(), start);
        on_host.push((range.host_start(), size));
    }
    on_host.sort_unstable();
    assert!(on_host.is_sorted_by(|(start, size), (next, _)| start + size <= *next && start % 16 == 0));
}

#[test]
fn only_the_start_of_a_live_block_can_be_freed() {
    let table = MemoryTable::new(1 << 30);
    for size in [24, STEP, 3 * STEP] {
        let start = malloc(&table, size);
        let other = table.allocate(size, Kind::Device, USER.owner).unwrap().start();
        for wrong in [start + 1, start + 16, start + STEP, start - STEP, start + WINDOW, other] {
            assert_eq!(table.lock_heap().free(wrong), Err(MemoryError::NotAllocated(wrong)));
        }
        free(&table, start);
        malloc(&table, size);
        assert_eq!(table.lock_heap().free(start), Err(MemoryError::NotAllocated(start)));
    }
}

#[test]
fn bytes_come_back_at_once_and_addresses_do_not() {
    let (table, mut seen) = (MemoryTable::new(1 << 30), BTreeSet::new());
    let (kept, stale) = (malloc(&table, 40), malloc(&table, 40));
    let bytes = table.small_block_at(stale).unwrap().host_start;
    free(&table, stale);
    for round in 0..50_000 {
        let start = malloc(&table, 40);
        assert!(seen.insert(start) && table.small_block_at(stale).is_none());
        assert!(round > 0 || table.small_block_at(start).unwrap().host_start == bytes);
        free(&table, start);
    }
    assert_eq!((table.small_block_at(kept).unwrap().size, slabs_in_use(&table)), (40, 1));
    free(&table, kept);
    assert!(table.find(kept).is_none() && table.is_stale(kept));
}

#[test]
fn a_window_that_comes_round_again_is_passed_over_while_it_has_a_block() {
    let table = MemoryTable::new(1 << 30);
    let kept = malloc(&table, 100);
    let bytes = table.small_block_at(kept).unwrap().host_start;
    (0..10_000).for_each(|_| free(&table, malloc(&table, 100)));
    table.lock_heap().state.next_window = 0;
    let [first, second] = [200; 2].map(|size| malloc(&table, size));
    assert!(!SmallBlock::could_be_at(first) && table.find(first).is_some());
    assert_eq!((second, table.small_block_at(kept).unwrap().host_start), (kept + WINDOW, bytes));
}

#[test]
fn memory_follows_what_is_live() {
    let table = MemoryTable::new(1 << 30);
    for size in [32, 64, 128, 256, 512, 1024] {
        let blocks = Vec::from_iter((0..(1 << 20) / size).map(|_| malloc(&table, size)));
        blocks.into_iter().for_each(|start| free(&table, start));
    }
    assert!(table.lock_heap().state.slabs.len() < 2 * 64);

    // A block that stays now and then does not keep a slab to itself.
    let table = MemoryTable::new(1 << 30);
    for _ in 0..1024 {
        (0..200).for_each(|_| free(&table, malloc(&table, 64)));
        malloc(&table, 64);
    }
    assert!(slabs_in_use(&table) <= 2 * 4 + 1);
}

#[test]
fn the_limit_counts_each_owners_blocks_of_all_sizes_until_they_are_freed_or_it_goes() {
    let table = MemoryTable::new(1 << 30);
    let [user, other] = [1, 2].map(|owner| HeapUser { owner: Owner(owner), device: 0, limit: 10_016 });
    let malloc = |user, size| table.lock_heap().malloc(user, size);
    let [large, small, _] = [9000, 1000, 0].map(|size| malloc(user, size).unwrap());
    assert_eq!([malloc(user, 1), malloc(other, u64::MAX)], [None; 2]);
    let others = malloc(other, 1000).unwrap();
    [large, small].into_iter().for_each(|start| free(&table, start));
    let small = malloc(user, 2000).unwrap();
    assert_eq!([8001, 8000].map(|size| malloc(user, size).is_some()), [false, true]);
    table.free_all_of(user.owner);
    assert!(table.find(small).is_none() && table.find(others).is_some() && malloc(user, 10_016).is_some());
    [user, other].into_iter().for_each(|user| table.free_all_of(user.owner));
    assert_eq!(table.available(), table.capacity());
}

#[test]
fn threads_that_free_each_others_blocks_never_share_bytes() {
    let (table, pile) = (MemoryTable::new(1 << 30), Mutex::new(Vec::new()));
    let churn = || {
        for round in 0..20_000u64 {
            let start = malloc(&table, 16 + round * 7919 % 300);
            table.find(start).unwrap().store_word(8, 8, start);
            let mut pile = pile.lock();
            pile.push(start);
            if pile.len() > 1000 {
                let start = pile.swap_remove(round as usize * 31 % 1000);
                drop(pile);
                assert_eq!(table.find(start).unwrap().load_word(8, 8), start);
                free(&table, start);
            }
        }
    };
    std::thread::scope(|scope| (0..2).for_each(|_| _ = scope.spawn(churn)));
}

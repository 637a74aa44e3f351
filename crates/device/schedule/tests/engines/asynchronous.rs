//! `cp.async` and `mbarrier`.

use crate::device::Shape;
use crate::portable::check;

const SHAPE: Shape = Shape::linear(2, 96);

/// Sixteen bytes for each thread, which start as all ones. `%l0` has their address, and `%l1` that of the source.
const TILE: &str = "
    .shared .align 16 .b8 tile[1536];
    .shared .align 8 .b64 gate;
    .global .align 16 .b8 source[21] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21};";
const SET_UP: &str = "
    mov.u64 %l0, tile; mad.wide.u32 %l0, %thread, 16, %l0; mov.u64 %l1, source;
    mov.u32 %r0, -1; st.shared.v4.u32 [%l0], {%r0, %r0, %r0, %r0};";
const SUM_OF_BYTES: &str = "
    ld.shared.v4.u32 {%r0, %r1, %r2, %r3}, [%l0];
    dp4a.u32.u32 %result, %r0, 0x01010101, 0; dp4a.u32.u32 %result, %r1, 0x01010101, %result;
    dp4a.u32.u32 %result, %r2, 0x01010101, %result; dp4a.u32.u32 %result, %r3, 0x01010101, %result;";

#[track_caller]
fn check_copy(copy: &str, expected: impl Fn(u32) -> u32) {
    let body = format!("{SET_UP} {copy} cp.async.commit_group; cp.async.wait_group 0; {SUM_OF_BYTES}");
    check("sm_80", SHAPE, TILE, &body, expected);
}

#[test]
fn a_copy_has_the_size_that_it_names() {
    check_copy("cp.async.cg.shared.global.L2::128B [%l0], [%l1], 16;", |_| (1..=16).sum());
    check_copy("cp.async.ca.shared.global [%l0+4], [source+8], 4;", |_| 12 * 255 + (9..=12).sum::<u32>());
}

#[test]
fn a_short_source_is_padded_and_not_read_beyond_its_end() {
    let lengths = "rem.u32 %r1, %thread, 17; cp.async.cg.shared.global [%l0], [%l1], 16, %r1;";
    check_copy(lengths, |id| (1..=id % 96 % 17).sum());
    check_copy("cp.async.ca.shared.global [%l0], [%l1+16], 16, 5;", |_| (17..=21).sum());
    let ignored =
        "setp.lt.u32 %p0, %lane, 7; selp.b64 %l1, 0, %l1, %p0; cp.async.ca.shared.global [%l0], [%l1], 16, %p0;";
    check_copy(ignored, |id| if id % 32 < 7 { 0 } else { (1..=16).sum() });
}

#[test]
fn a_copy_lands_when_its_group_is_waited_for_and_not_before() {
    // A GPU may land them sooner.
    if !crate::portable::is_on_the_engines() {
        return;
    }
    let two_groups = "
        cp.async.ca.shared.global [%l0], [%l1], 4; cp.async.commit_group;
        cp.async.ca.shared.global [%l0+4], [%l1+4], 4; cp.async.commit_group;
        cp.async.ca.shared.global [%l0+8], [%l1+8], 4;";
    for (wait, landed) in
        [("bar.sync 0;", 0), ("cp.async.wait_group 1;", 4), ("cp.async.wait_group 0;", 8), ("cp.async.wait_all;", 12)]
    {
        let body = format!("{SET_UP} {two_groups} {wait} {SUM_OF_BYTES}");
        crate::device::check(SHAPE, TILE, &body, |_| (1..=landed).sum::<u32>() + (16 - landed) * 255);
    }
}

/// `gate` then awaits this many arrivals.
fn with_gate(count: u32, rest: &str) -> String {
    format!("{SET_UP} setp.eq.u32 %p0, %thread, 0; @%p0 mbarrier.init.shared.b64 [gate], {count}; bar.sync 0; {rest}")
}

#[test]
fn an_mbarrier_orders_each_phase_of_an_exchange() {
    // Each round, a thread takes the number of its mirror image and adds one.
    let rounds = "
        mov.u32 %result, %thread; mov.u32 %r4, 0;
        sub.u32 %r0, 95, %thread; mov.u64 %l2, tile; mad.wide.u32 %l2, %r0, 16, %l2;
    ROUND:
        st.shared.u32 [%l0], %result;
        mbarrier.arrive.shared.b64 %l3, [gate];
    WRITTEN:
        mbarrier.test_wait.shared.b64 %p1, [gate], %l3; @!%p1 bra WRITTEN;
        ld.shared.u32 %result, [%l2]; add.u32 %result, %result, 1;
        mbarrier.arrive.shared.b64 _, [gate];
    READ:
        mbarrier.test_wait.parity.shared.b64 %p1, [gate], 1; @!%p1 bra READ;
        add.u32 %r4, %r4, 1; setp.lt.u32 %p1, %r4, 3; @%p1 bra ROUND;";
    check("sm_80", SHAPE, TILE, &with_gate(96, rounds), |id| 95 - id % 96 + 3);
}

#[test]
fn copies_and_dropped_threads_count_towards_a_phase() {
    let body = format!(
        "setp.ge.u32 %p1, %thread, 40; @%p1 mbarrier.arrive_drop.shared.b64 _, [gate]; @%p1 exit;
        cp.async.ca.shared.global [%l0], [%l1], 16;
        cp.async.mbarrier.arrive.noinc.shared.b64 [gate];
    FIRST:
        mbarrier.test_wait.parity.shared.b64 %p1, [gate], 0; @!%p1 bra FIRST;
        cp.async.mbarrier.arrive.shared.b64 [gate];
        cvta.shared.u64 %l2, gate; mbarrier.arrive.b64 %l3, [%l2];
    SECOND:
        mbarrier.test_wait.b64 %p1, [%l2], %l3; @!%p1 bra SECOND;
        {SUM_OF_BYTES}"
    );
    check("sm_80", SHAPE, TILE, &with_gate(96, &body), |id| if id % 96 < 40 { (1..=16).sum() } else { 0 });
}

#[test]
fn a_state_has_the_count_from_before_its_arrival() {
    let body = "
        @!%p0 exit;
        mbarrier.arrive.noComplete.shared.b64 %l2, [gate], 30;
        mbarrier.arrive.noComplete.shared.b64 %l2, [gate], 5;
        mbarrier.pending_count.b64 %result, %l2;
        mbarrier.test_wait.shared.b64 %p1, [gate], %l2; @%p1 mov.u32 %result, 1;
        mbarrier.inval.shared.b64 [gate];";
    check("sm_80", SHAPE, TILE, &with_gate(100, body), |id| if id % 96 == 0 { 70 } else { 0 });
}

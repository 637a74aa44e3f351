//! Barriers, calls, and threads that wait for each other.

use crate::device::{Shape, check};

const TILE: &str = ".shared .align 4 .b32 tile[256];";

/// Leaves the shared address of `tile[index]` in `%l0`.
fn tile_at(index: &str) -> String {
    format!("mov.u64 %l0, tile; mad.wide.u32 %l0, {index}, 4, %l0;")
}

#[test]
fn a_barrier_in_a_loop_orders_each_round() {
    let (own, next) = (tile_at("%thread"), tile_at("%r1"));
    let body = format!(
        "mov.u32 %result, %id;
         add.u32 %r1, %thread, 1;
         rem.u32 %r1, %r1, 100;
         mov.u32 %r0, 0;
     ROUND:
         {own} st.shared.u32 [%l0], %result;
         bar.sync 0;
         {next} ld.shared.u32 %result, [%l0];
         bar.sync 0;
         add.u32 %r0, %r0, 1;
         setp.lt.u32 %p0, %r0, 37;
         @%p0 bra ROUND;"
    );
    check(Shape::linear(3, 100), TILE, &body, |id| id / 100 * 100 + (id + 37) % 100);
}

#[test]
fn barrier_reductions_leave_out_threads_that_have_exited() {
    let body = "
        setp.ge.u32 %p0, %thread, 70;
        @%p0 ret;
        setp.lt.u32 %p0, %thread, 45;
        bar.red.popc.u32 %result, 0, !%p0;
        bar.red.and.pred %p1, 0, %p0;
        bar.red.or.pred %p2, 0, %p0;
        bar.red.and.pred %p3, 0, !%p1;
        @%p1 add.u32 %result, %result, 100;
        @%p2 add.u32 %result, %result, 1000;
        @%p3 add.u32 %result, %result, 10000;";
    check(Shape::linear(2, 128), "", body, |id| if id % 128 < 70 { 11025 } else { 0 });
}

#[test]
fn threads_can_reach_one_barrier_by_different_instructions() {
    let (own, other) = (tile_at("%thread"), tile_at("%r1"));
    let body = format!(
        "xor.b32 %r1, %thread, 33;
         and.b32 %r0, %thread, 1;
         setp.eq.u32 %p0, %r0, 0;
         {own}
         @%p0 bra EVEN;
         st.shared.u32 [%l0], 7;
         barrier.sync 0;
         {other} ld.shared.u32 %result, [%l0];
         bra DONE;
     EVEN:
         st.shared.u32 [%l0], %thread;
         barrier.sync 0;
         {other} ld.shared.u32 %r2, [%l0];
         add.u32 %result, %r2, 100;
     DONE:"
    );
    check(Shape::linear(1, 64), TILE, &body, |id| if id % 2 == 0 { 107 } else { id ^ 33 });
}

#[test]
fn groups_of_warps_use_their_own_barriers_different_numbers_of_times() {
    let body = "
        shr.u32 %r0, %thread, 6;
        add.u32 %r0, %r0, 1;
        mov.u32 %r1, 0;
        setp.lt.u32 %p0, %thread, 100;
    ROUND:
        bar.red.popc.u32 %r2, %r0, 64, %p0;
        add.u32 %result, %result, %r2;
        add.u32 %r1, %r1, 1;
        setp.le.u32 %p1, %r1, %r0;
        @%p1 bra ROUND;";
    check(Shape::linear(1, 192), "", body, |id| [2 * 64, 3 * 36, 0][id as usize / 64]);
}

#[test]
fn a_producer_warp_feeds_a_consumer_warp_through_arrivals() {
    let slot = tile_at("%lane");
    let body = format!(
        "{slot}
         mov.u32 %r0, 0;
         setp.lt.u32 %p0, %thread, 32;
     ROUND:
         add.u32 %r0, %r0, 1;
         @%p0 bra CONSUME;
         mul.lo.u32 %r1, %r0, %thread;
         st.shared.u32 [%l0], %r1;
         bar.arrive 1, 64;
         bar.sync 2, 64;
         bra NEXT;
     CONSUME:
         bar.sync 1, 64;
         ld.shared.u32 %r1, [%l0];
         add.u32 %result, %result, %r1;
         bar.arrive 2, 64;
     NEXT:
         setp.lt.u32 %p1, %r0, 4;
         @%p1 bra ROUND;"
    );
    check(Shape::linear(1, 64), TILE, &body, |id| if id < 32 { 10 * (id + 32) } else { 0 });
}

#[test]
fn a_recursive_callee_can_hold_a_barrier() {
    let declarations = "
        .func (.reg .b32 total) count_below(.reg .b32 limit)
        {
            .reg .pred %p;
            .reg .b32 %thread, %half, %rest;
            mov.u32 %thread, %tid.x;
            setp.lt.u32 %p, %thread, limit;
            bar.red.popc.u32 total, 0, %p;
            shr.u32 %half, limit, 1;
            setp.eq.u32 %p, %half, 0;
            @%p ret;
            call (%rest), count_below, (%half);
            add.u32 total, total, %rest;
            ret;
        }";
    check(Shape::linear(2, 96), declarations, "call (%result), count_below, (64);", |_| 127);
}

#[test]
fn each_level_of_recursion_has_its_own_registers_and_local_memory() {
    let declarations = "
        .func (.param .b32 result) fibonacci(.param .b32 n)
        {
            .local .align 4 .b32 saved;
            .reg .pred %p;
            .reg .b32 %n, %a, %b;
            .param .b32 argument;
            .param .b32 returned;
            ld.param.b32 %n, [n];
            setp.lt.u32 %p, %n, 2;
            @%p bra DONE;
            sub.u32 %a, %n, 1;
            st.param.b32 [argument], %a;
            call (returned), fibonacci, (argument);
            ld.param.b32 %a, [returned];
            st.local.b32 [saved], %a;
            sub.u32 %b, %n, 2;
            st.param.b32 [argument], %b;
            call (returned), fibonacci, (argument);
            ld.param.b32 %b, [returned];
            ld.local.b32 %a, [saved];
            add.u32 %n, %a, %b;
        DONE:
            st.param.b32 [result], %n;
            ret;
        }";
    let body = "
        .param .b32 argument;
        .param .b32 returned;
        rem.u32 %r0, %id, 10;
        st.param.b32 [argument], %r0;
        call (returned), fibonacci, (argument);
        ld.param.b32 %result, [returned];";
    check(Shape::linear(1, 40), declarations, body, |id| [0, 1, 1, 2, 3, 5, 8, 13, 21, 34][id as usize % 10]);
}

#[test]
fn the_lanes_of_one_indirect_call_go_to_different_functions() {
    let declarations = "
        .func (.reg .b32 y) double(.reg .b32 x) { add.u32 y, x, x; ret; }
        .func (.reg .b32 y) square(.reg .b32 x) { mul.lo.u32 y, x, x; ret; }
        .func (.reg .b32 y) quit(.reg .b32 x) { exit; }
        .global .u64 table[3] = {double, square, quit};";
    let body = "
        rem.u32 %r0, %id, 3;
        mov.u64 %l0, table;
        mad.wide.u32 %l0, %r0, 8, %l0;
        ld.global.u64 %l0, [%l0];
    any: .callprototype (.reg .b32 _) _ (.reg .b32 _);
        call (%r1), %l0, (%id), any;
        mov.u64 %l1, double;
    known: .calltargets double, square;
        call (%result), %l1, (%r1), known;";
    check(Shape::linear(1, 50), declarations, body, |id| [4 * id, 2 * id * id, 0][id as usize % 3]);
}

#[test]
fn a_callee_reaches_its_callers_local_memory_through_a_pointer() {
    let declarations = "
        .func triple(.reg .b64 pointer)
        {
            .local .b32 own;
            .reg .b32 %value;
            st.local.b32 [own], 3;
            ld.b32 %value, [pointer];
            mul.lo.u32 %value, %value, 3;
            st.b32 [pointer], %value;
            ret;
        }";
    let body = "
        .local .b32 cell;
        st.local.b32 [cell], %id;
        cvta.local.u64 %l0, cell;
        setp.lt.u32 %p0, %lane, 20;
        @%p0 call triple, (%l0);
        ld.local.b32 %result, [cell];";
    check(Shape::linear(1, 64), declarations, body, |id| if id % 32 < 20 { 3 * id } else { id });
}

#[test]
fn an_indexed_branch_sends_each_lane_its_own_way() {
    let body = "
        rem.u32 %r0, %id, 4;
    table: .branchtargets TENS, ONES, DONE, TENS;
        brx.idx %r0, table;
    TENS:
        add.u32 %result, %result, 10;
    ONES:
        add.u32 %result, %result, 1;
    DONE:";
    check(Shape::linear(1, 40), "", body, |id| [11, 1, 0, 11][id as usize % 4]);
}

#[test]
fn alloca_gives_each_thread_room_and_stackrestore_takes_it_back() {
    // All the rounds together would not fit on the stack.
    let body = "
        mov.u32 %r0, 0;
        mad.wide.u32 %l0, %lane, 8, 8;
        alloca.u64 %l1, 4;
        st.local.u32 [%l1], %id;
    ROUND:
        stacksave.u64 %l2;
        alloca.u64 %l3, %l0, 64;
        cvt.u32.u64 %r1, %l3;
        and.b32 %r1, %r1, 63;
        add.u32 %result, %result, %r1;
        st.local.u32 [%l3], 1;
        add.u64 %l4, %l3, %l0;
        st.local.u32 [%l4+-4], 2;
        ld.local.u32 %r1, [%l3];
        add.u32 %result, %result, %r1;
        stackrestore.u64 %l2;
        add.u32 %r0, %r0, 1;
        setp.lt.u32 %p0, %r0, 10000;
        @%p0 bra ROUND;
        ld.local.u32 %r1, [%l1];
        add.u32 %result, %result, %r1;";
    check(Shape::linear(1, 40), "", body, |id| 10000 + id);
}

#[test]
fn dynamic_shared_memory_lies_beside_the_static() {
    let declarations = format!("{TILE} .extern .shared .align 4 .b32 dynamic[];");
    let own = tile_at("%thread");
    let body = format!(
        "{own} st.shared.u32 [%l0], 1000;
         mov.u64 %l1, dynamic;
         mad.wide.u32 %l2, %thread, 4, %l1;
         st.shared.u32 [%l2], %id;
         bar.sync 0;
         ld.shared.u32 %r0, [%l1+252];
         ld.shared.u32 %r1, [%l0];
         mov.u32 %r2, %dynamic_smem_size;
         add.u32 %r0, %r0, %r1;
         mad.lo.u32 %result, %r2, 10000, %r0;"
    );
    check(Shape { dynamic_shared_bytes: 256, ..Shape::linear(2, 64) }, &declarations, &body, |id| {
        2_561_063 + id / 64 * 64
    });
}

/// Each thread waits until a counter reaches its turn, which runs against the order of starting.
fn in_reverse_turns(turn: &str, load: &str) -> String {
    format!(
        "{turn}
     WAIT:
         {load}
         setp.ne.u32 %p0, %result, %r0;
         @%p0 bra WAIT;
         red.release.gpu.global.add.u32 [counter], 1;"
    )
}

#[test]
fn lanes_and_warps_spin_on_later_ones() {
    for load in [
        "ld.volatile.global.u32 %result, [counter];",
        "ld.acquire.gpu.global.u32 %result, [counter];",
        "atom.global.or.b32 %result, [counter], 0;",
        "nanosleep.u32 10; ld.relaxed.gpu.global.u32 %result, [counter];",
    ] {
        let body = in_reverse_turns("sub.u32 %r0, 69, %id;", load);
        check(Shape::linear(1, 70), ".global .u32 counter;", &body, |id| 69 - id);
    }
}

#[test]
fn blocks_spin_on_later_ones() {
    let blocks = ptxkit_schedule::RESIDENT_BLOCKS_PER_CORE;
    let body = in_reverse_turns(
        &format!("sub.u32 %r0, {}, %id;", blocks - 1),
        "ld.acquire.gpu.global.u32 %result, [counter];",
    );
    check(Shape::linear(blocks, 1), ".global .u32 counter;", &body, |id| blocks - 1 - id);
}

#[test]
fn a_lock_is_held_by_one_thread_of_the_grid_at_a_time() {
    // Each thread marks the ticket that it drew under the lock.
    let body = "
    LOCK:
        atom.acquire.gpu.global.cas.b32 %r0, [lock], 0, 1;
        setp.ne.u32 %p0, %r0, 0;
        @%p0 bra LOCK;
        ld.global.u32 %r0, [tickets];
        add.u32 %r1, %r0, 1;
        st.global.u32 [tickets], %r1;
        st.release.gpu.global.u32 [lock], 0;
        mad.wide.u32 %l0, %r0, 4, %output;
        red.global.add.u32 [%l0], 1;
        ret;";
    check(Shape::linear(4, 48), ".global .u32 lock, tickets;", body, |_| 1);
}

#[test]
fn contended_atomics_hand_out_every_old_value_once() {
    let body = "
        atom.global.add.u32 %r0, [counter], 1;
        mad.wide.u32 %l0, %r0, 4, %output;
        red.global.add.u32 [%l0], 1;
        ret;";
    check(Shape::linear(200, 100), ".global .u32 counter;", body, |_| 1);
}

#[test]
fn a_cycle_of_functions_with_large_frames_has_stack_for_each() {
    let declare = |index| format!(".func (.reg .b32 out) f{index}(.reg .b32 depth)");
    let define = |index| {
        format!(
            "{} {{
                .local .align 4 .b8 frame[32768];
                .reg .pred done;
                .reg .b32 rest;
                st.local.u32 [frame+32764], depth;
                mov.u32 out, 0;
                setp.eq.u32 done, depth, 0;
                sub.u32 rest, depth, 1;
                @!done call (out), f{}, (rest);
                ld.local.u32 rest, [frame+32764];
                add.u32 out, out, rest;
                ret;
            }}\n",
            declare(index),
            (index + 1) % 6
        )
    };
    let functions: String = (0..6).map(|index| declare(index) + ";\n").chain((0..6).map(define)).collect();
    check(Shape::linear(1, 3), &functions, "add.u32 %r0, %thread, 3; call (%result), f0, (%r0);", |id| {
        (1..=id + 3).sum()
    });
}

#[test]
fn a_register_that_is_not_written_reads_as_zero() {
    let body = "setp.eq.u32 %p0, %id, 99; @%p0 mov.u32 %r0, %laneid; @%p0 mov.u32 %r1, 7; add.u32 %result, %r0, %r1;";
    check(Shape::linear(2, 32), "", body, |_| 0);
}

/// The interpreter rewrites a kernel for a launch as large as this, and starts each block as a convoy.
const LARGE: Shape = Shape::linear(8, 128);

#[test]
fn a_constant_that_only_some_threads_write_is_not_folded_for_the_others() {
    let body =
        "and.b32 %r1, %id, 1; setp.eq.u32 %p0, %r1, 0; @%p0 bra SKIP; mov.u32 %r0, 7; SKIP: add.u32 %result, %r0, 1;";
    check(LARGE, "", body, |id| if id % 2 == 0 { 1 } else { 8 });
}

#[test]
fn loops_that_outlast_a_turn_keep_their_threads_places() {
    for trips in ["mov.u32 %r1, 9000", "mul.lo.u32 %r1, %thread, 70"] {
        let body = format!(
            "{trips}; mov.u32 %r0, 0;
            AGAIN: add.u32 %result, %result, %id; add.u32 %r0, %r0, 1; setp.le.u32 %p0, %r0, %r1; @%p0 bra AGAIN;
            bar.sync 0;"
        );
        check(LARGE, "", &body, |id| id * (1 + if trips.contains("9000") { 9000 } else { id % 128 * 70 }));
    }
}

#[test]
fn a_sum_s_nan_is_canonical_unless_the_loop_never_ran() {
    for (start, untouched) in [("0f7f800000", 0x7f80_0000), ("0f7fa00001", 0x7fa0_0001)] {
        let body = format!(
            ".reg .f32 %sum; mov.f32 %sum, {start}; and.b32 %r0, %id, 3;
            AGAIN: setp.eq.u32 %p0, %r0, 0; @%p0 bra DONE;
            add.f32 %sum, %sum, 0fff800000; sub.u32 %r0, %r0, 1; bra AGAIN;
            DONE: mov.b32 %result, %sum;"
        );
        check(LARGE, "", &body, |id| if id % 4 == 0 { untouched } else { 0x7fff_ffff });
    }
}

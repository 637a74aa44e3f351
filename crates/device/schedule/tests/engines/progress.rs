//! Telling a loop that waits from one that works, and staying in compiled code for the second.

use ptxkit_schedule::Engine;

use crate::device::{Program, Shape, check, module};

#[track_caller]
fn assert_stays_compiled(shape: Shape, declarations: &str, body: &str) {
    let program = Program::load(&module(declarations, body));
    let output = program.upload(&vec![0; shape.threads() as usize * 4]);
    assert_eq!(program.launch(Engine::Jit, shape, &[&output], &[]).unwrap().deoptimised, 0);
}

#[test]
fn a_function_that_sleeps_stays_in_compiled_code() {
    assert_stays_compiled(Shape::linear(1, 32), ".func nap() { nanosleep.u32 1; ret; }", "call nap, ();");
}

#[test]
fn blocks_wait_for_later_ones_in_a_loop_that_has_a_barrier() {
    let body = "
        setp.eq.u32 %p0, %thread, 0;
        @%p0 red.global.add.u32 [arrived], 1;
    again:
        ld.volatile.global.u32 %result, [arrived];
        setp.lt.u32 %p1, %result, 8;
        bar.red.or.pred %p2, 0, %p1;
        @%p2 bra again;";
    check(Shape::linear(8, 64), ".global .u32 arrived;", body, |_| 8);
}

#[test]
fn a_wait_is_seen_when_the_polled_value_comes_round_through_memory() {
    // Each trip tests the copy in memory, then stores what the trip before polled, and then polls.
    let body = "
        .local .u32 copy;
        st.local.u32 [copy], 0;
        mov.u32 %r0, 0;
        setp.eq.u32 %p0, %thread, 32;
        @%p0 st.volatile.global.u32 [flag], 1;
    again:
        ld.local.u32 %result, [copy];
        st.local.u32 [copy], %r0;
        ld.volatile.global.u32 %r0, [flag];
        setp.eq.u32 %p1, %result, 0;
        @%p1 bra again;";
    check(Shape::linear(1, 64), ".global .u32 flag;", body, |_| 1);
}

#[test]
fn volatile_accesses_that_steer_no_branch_keep_the_warp_in_lock_step() {
    // Lane 1 makes one trip more than lane 0, which then reads its sum without a barrier.
    for trips in [32, 1024, 4096] {
        let body = format!(
            "mov.u32 %r0, sums; mad.lo.u32 %r1, %lane, 4, %r0; add.u32 %r2, %lane, {trips};
            st.volatile.shared.u32 [%r1], 0;
        again:
            ld.volatile.shared.u32 %r3, [%r1]; add.u32 %r3, %r3, 1; st.volatile.shared.u32 [%r1], %r3;
            sub.u32 %r2, %r2, 1; setp.ne.u32 %p0, %r2, 0;
            @%p0 bra again;
            ld.volatile.shared.u32 %result, [sums+4];"
        );
        check(Shape::linear(1, 2), ".shared .u32 sums[2];", &body, |_| trips + 1);
    }
}

#[test]
fn a_work_queue_stays_in_compiled_code() {
    let body = "
        setp.eq.u32 %p0, %thread, 0;
    again:
        @%p0 atom.global.add.u32 %r0, [next], 1;
        @%p0 st.shared.u32 [ticket], %r0;
        bar.sync 0;
        ld.shared.u32 %r1, [ticket];
        bar.sync 0;
        setp.lt.u32 %p1, %r1, 5000;
        @%p1 bra again;";
    assert_stays_compiled(Shape::linear(1, 256), ".global .u32 next; .shared .u32 ticket;", body);
}

#[test]
fn lanes_that_return_early_do_not_take_a_barrier_out_of_compiled_code() {
    let body = "
        setp.ge.u32 %p0, %thread, 40;
        @%p0 bra leave;
        bar.sync 0;
        st.global.u32 [%answer], 2;
        bra end;
    leave:
        st.global.u32 [%answer], 1;
    end:
        ret;";
    assert_stays_compiled(Shape::linear(1, 64), "", body);
}

#[test]
fn a_wait_through_plain_loads_ends() {
    // The first is a race that works on a GPU. In the second, the polled value comes back through a variable.
    for read in ["ld.global.u32 %result, [flag];", "call look; ld.global.u32 %result, [seen];"] {
        let declarations = ".global .u32 flag, seen;
            .func look { .reg .u32 %a; ld.volatile.global.u32 %a, [flag]; st.global.u32 [seen], %a; }";
        let body = format!(
            "setp.ge.u32 %p0, %thread, 32; @%p0 bra raise;
        again:
            {read} setp.eq.u32 %p1, %result, 0; @%p1 bra again;
        raise:
            st.volatile.global.u32 [flag], 7; mov.u32 %result, 7;"
        );
        check(Shape::linear(1, 64), declarations, &body, |_| 7);
    }
}

//! The interpreter packs the registers of a warp's last lane. None of that may show.

use ptxkit_schedule::{Engine, FaultKind, LaunchError};

use crate::device::{Shape, answers, check, module};

/// Adds the numbers up to `n`, keeping each in its own frame across the call. `AT_BOTTOM` runs when `n` is 0.
pub const SUM: &str = "
.func (.param .b32 total) sum(.param .b32 n)
{
    .local .b32 kept;
    .reg .pred %done;
    .reg .b32 %n, %total;
    ld.param.b32 %n, [n];
    st.local.b32 [kept], %n;
    mov.b32 %total, 0;
    setp.eq.u32 %done, %n, 0;
    @%done bra BOTTOM;
    sub.u32 %n, %n, 1;
    .loc 1 20 1
    call (%total), sum, (%n);
    bra END;
BOTTOM:
    .loc 1 30 1
    AT_BOTTOM
END:
    ld.local.b32 %n, [kept];
    add.u32 %total, %total, %n;
    st.param.b32 [total], %total;
    ret;
}
.file 1 \"sum.c\"";

/// Only lane 5 of each warp goes on.
const LAST_LANE: &str = "setp.ne.u32 %p0, %lane, 5; @%p0 exit;";

#[test]
fn a_lane_goes_solo_in_the_middle_of_a_recursion() {
    let body = format!("{LAST_LANE} add.u32 %r0, %id, 200; call (%result), sum, (%r0);");
    let expected = |id: u32| if id % 32 == 5 { (0..=id + 200).sum() } else { 0 };
    check(Shape::linear(2, 64), &SUM.replace("AT_BOTTOM", ""), &body, expected);
}

#[test]
fn a_solo_lane_meets_other_warps_at_a_barrier_deep_in_its_calls() {
    let counting = "{ .reg .pred %yes; setp.eq.u32 %yes, %n, 0; bar.red.popc.u32 %total, 0, %yes; }";
    let body = format!(
        "{LAST_LANE}
        call (%r0), sum, (100);
        call (%r1), sum, (300);
        add.u32 %result, %r0, %r1;"
    );
    let expected = |id| if id % 32 == 5 { 5050 + 45150 + 2 * 3 } else { 0 };
    check(Shape::linear(1, 96), &SUM.replace("AT_BOTTOM", counting), &body, expected);
}

#[test]
fn a_solo_lane_that_waits_lets_other_warps_and_blocks_run() {
    // Each waits for the one after it, with and without sleeping.
    for pause in ["", "nanosleep.u32 50;"] {
        let body = format!(
            "{LAST_LANE}
            shr.u32 %r0, %id, 5;
            sub.u32 %r0, 7, %r0;
        WAIT:
            {pause}
            ld.volatile.global.u32 %result, [turn];
            setp.ne.u32 %p1, %result, %r0;
            @%p1 bra WAIT;
            red.global.add.u32 [turn], 1;"
        );
        check(Shape::linear(4, 64), ".global .u32 turn;", &body, |id| if id % 32 == 5 { 7 - id / 32 } else { 0 });
    }
}

#[test]
fn a_fault_shows_the_calls_under_way() {
    let ptx = module(&SUM.replace("AT_BOTTOM", "trap;"), ".loc 1 40 1\ncall (%result), sum, (3);");
    for threads in [1, 32] {
        let Err(LaunchError::Fault { kind: FaultKind::Trap, message }) =
            answers(&ptx, Engine::Interpreter, Shape::linear(1, threads))
        else {
            panic!("no trap with {threads} threads");
        };
        let calls: Vec<_> = message.lines().skip(2).map(str::trim).collect();
        assert_eq!(calls, ["in sum at sum.c:30", "in sum at sum.c:20 (3 times)", "in test at sum.c:40"]);
    }
}

#[test]
fn endless_recursion_overflows_a_solo_lanes_stack() {
    let ptx = module(&SUM.replace("AT_BOTTOM", ""), "call (%result), sum, (-1);");
    let result = answers(&ptx, Engine::Interpreter, Shape::linear(1, 1));
    assert!(matches!(result, Err(LaunchError::Fault { kind: FaultKind::StackOverflow, .. })), "{result:?}");
}

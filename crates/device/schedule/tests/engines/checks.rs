//! A check that has been hoisted, merged or remembered still finds each bad access, and passes each good one.

use ptxkit_schedule::{Engine, FaultKind, LaunchError};

use crate::device::{ENGINES, Shape, answers, answers_for, check, each_form, module};

const TABLE: &str = ".global .align 16 .u32 table[64];";

/// Runs one thread of 32 through `body`, in every form of code. `%r7` is a zero that the compiler cannot know.
#[track_caller]
fn agree(declarations: &str, body: &str, expected: Option<FaultKind>) {
    let ptx = module(declarations, &format!("mov.u32 %r7, %ctaid.y; setp.ne.u32 %p7, %id, 9; @%p7 exit;\n{body}"));
    let outcome = |result| match result {
        Ok(answers) => Ok(answers),
        Err(LaunchError::Fault { kind, message }) => Err((kind, message.lines().nth(1).map(str::to_owned))),
        Err(other) => panic!("{other}"),
    };
    let interpreted: Result<Vec<u32>, _> = outcome(answers(&ptx, Engine::Interpreter, Shape::linear(1, 32)));
    assert_eq!(interpreted.as_ref().err().map(|fault| fault.0), expected, "{body}");
    for tuning in &each_form()[..3] {
        assert_eq!(
            outcome(answers_for(*tuning, &ptx, Engine::Jit, Shape::linear(1, 32))),
            interpreted,
            "{tuning:?}\n{body}"
        );
    }
}

#[test]
fn a_counter_that_wraps_past_its_bound_goes_on_being_checked() {
    // Had the counter stopped at its bound, each loop would have made a few trips.
    for (start, step, test, bound) in [
        (-10, 4, "lt.u32", -1),
        (-4, 1, "le.u32", -1),
        (i32::MAX - 9, 4, "lt.s32", i32::MAX),
        (9, -4, "gt.u32", 0),
        (i32::MIN + 3, -1, "ge.s32", i32::MIN),
        (0, 2, "ne.u32", 7),
    ] {
        let body = format!(
            "add.s32 %r0, %r7, {start}; add.s32 %r1, %r7, {bound}; mov.u64 %l0, table;
        AGAIN:
            ld.global.u32 %r2, [%l0]; add.u32 %result, %result, %r2; add.u64 %l0, %l0, 4;
            add.s32 %r0, %r0, {step}; setp.{test} %p0, %r0, %r1; @%p0 bra AGAIN;"
        );
        agree(TABLE, &body, Some(FaultKind::IllegalAddress));
    }
}

#[test]
fn a_loop_that_leaves_early_does_not_fault_for_trips_that_it_never_makes() {
    let body = "
        mov.u32 %r0, 0; add.u32 %r1, %r7, 1000; mov.u64 %l0, table; st.global.u32 [table+252], 1;
    AGAIN:
        mad.wide.u32 %l1, %r0, 4, %l0; ld.global.u32 %r2, [%l1]; setp.ne.u32 %p1, %r2, 0; @%p1 bra FOUND;
        add.u32 %r0, %r0, 1; setp.lt.u32 %p0, %r0, %r1; @%p0 bra AGAIN;
    FOUND:
        mov.u32 %result, %r0;";
    agree(TABLE, body, None);
}

#[test]
fn a_free_is_seen_by_checks_that_have_remembered_the_block() {
    let declarations = "
        .extern .func (.param .b64 block) malloc(.param .b64 size); .extern .func free(.param .b64 block);
        .func release(.reg .b64 %block, .reg .b32 %depth) {
            .reg .pred %deeper; setp.ne.u32 %deeper, %depth, 0; sub.u32 %depth, %depth, 1;
            @%deeper call release, (%block, %depth);
            @!%deeper call free, (%block);
            ret;
        }";
    let block = "call (%l0), malloc, (256);";
    let fill = "mov.u64 %l1, %l0; add.u32 %r0, %r7, 64;
        FILL: st.u32 [%l1], 1; add.u64 %l1, %l1, 4; sub.u32 %r0, %r0, 1; setp.ne.u32 %p0, %r0, 0; @%p0 bra FILL;";
    for body in [
        // Between two accesses that could share a check.
        format!("{block} st.u32 [%l0], 1; call free, (%l0); st.u32 [%l0+4], 1;"),
        // Between two runs of a loop whose check is hoisted, and in a callee.
        format!(
            "{block} mov.u32 %r1, %r7; TWICE: {fill} setp.ne.u32 %p1, %r1, 0; @%p1 bra DONE;
            call release, (%l0, 2); add.u32 %r1, %r1, 1; bra TWICE; DONE:"
        ),
    ] {
        agree(declarations, &body, Some(FaultKind::IllegalAddress));
    }
}

#[test]
fn a_free_by_another_warp_is_seen_after_a_barrier() {
    let declarations = ".shared .u64 block;
        .extern .func (.param .b64 block) malloc(.param .b64 size); .extern .func free(.param .b64 block);";
    // The stores of the first warp are in one basic block, so they could share a check.
    let body = "
        setp.ne.u32 %p0, %lane, 0; @%p0 exit;
        setp.ne.u32 %p1, %thread, 0; @%p1 bra OTHER;
        call (%l0), malloc, (256); st.shared.u64 [block], %l0; ld.shared.u64 %l0, [block];
        st.u32 [%l0], 1; st.u32 [%l0+8], 1; bar.sync 0; bar.sync 0; st.u32 [%l0+4], 1;
        exit;
    OTHER:
        bar.sync 0; ld.shared.u64 %l0, [block]; call free, (%l0); bar.sync 0;";
    for engine in ENGINES {
        let result = answers(&module(declarations, body), engine, Shape::linear(1, 64));
        assert!(
            matches!(result, Err(LaunchError::Fault { kind: FaultKind::IllegalAddress, .. })),
            "{engine:?}: {result:?}"
        );
    }
}

#[test]
fn a_local_array_is_the_same_for_accesses_that_compiled_code_leaves_to_rust() {
    let body = "
        .local .align 16 .b32 cells[8]; mov.u64 %l0, cells; and.b32 %r0, %id, 1; mad.wide.u32 %l0, %r0, 16, %l0;
        st.local.v2.u32 [%l0], {0, 0}; st.local.v2.u32 [cells], {%id, 7};
        cvta.local.u64 %l1, cells; ld.volatile.v2.u32 {%r1, %r2}, [%l1]; add.u32 %result, %r1, %r2;";
    check(Shape::linear(2, 40), "", body, |id| id + 7);
}

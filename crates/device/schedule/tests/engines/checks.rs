//! A check that has been hoisted, merged or remembered still finds each bad access, and passes each good one.

use ptxkit_schedule::{Engine, FaultKind, LaunchError};

use crate::device::{ENGINES, Program, Shape, answers, answers_for, check, download, each_form, module};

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

#[test]
fn an_address_that_counts_from_a_parameter_or_a_variable_is_checked_wherever_it_lands() {
    let declarations =
        format!("{TABLE} .global .align 16 .u32 other[64] = {{5, 6}}; .const .u32 fixed[4] = {{1, 2, 3, 4}};");
    let at = |base: &str, offset: i32| {
        format!("mov.u64 %l0, {base}; add.s32 %r0, %r7, {offset}; mad.wide.s32 %l0, %r0, 1, %l0;")
    };
    let (load, bad) = ("ld.global.u32 %result, [%l0];", Some(FaultKind::IllegalAddress));
    for (body, expected) in [
        (at("table", 252) + load, None),
        (at("table", 256) + load, bad),
        (at("table", -4) + load, bad),
        (at("table", 2) + load, Some(FaultKind::MisalignedAddress)),
        (at("%output", 124) + load, None),
        (at("%output", 128) + load, bad),
        (at("%output", -4) + load, bad),
        (at("table", 260) + "ld.global.u32 %result, [%l0+-8];", None),
        (at("fixed", 12) + "cvta.const.u64 %l0, %l0; ld.u32 %result, [%l0];", None),
        (at("fixed", 12) + "cvta.const.u64 %l0, %l0; st.u32 [%l0], 1;", bad),
        // The distance between two arrays is a valid index of either.
        (
            format!(
                "{} mov.u64 %l1, table; sub.u64 %l2, %l0, %l1; xor.b64 %l2, %l2, 4; add.u64 %l0, %l1, %l2; {load}",
                at("other", 0)
            ),
            None,
        ),
    ] {
        agree(&declarations, &body, expected);
    }
}

#[test]
fn a_parameter_may_point_into_an_array_or_outside_it_and_idle_lanes_may_pass_its_end() {
    // `output[shift + id]` for the first `count` threads.
    let ptx = module("", "").replace("output)", "output, .param .s32 shift, .param .u32 count)").replace(
        "st.global.u32 [%answer], %result;",
        "ld.param.s32 %r0, [shift]; ld.param.u32 %r1, [count]; mad.wide.s32 %answer, %r0, 4, %answer;
        setp.lt.u32 %p0, %id, %r1; @%p0 ld.global.u32 %result, [%answer]; add.u32 %result, %result, %id; @%p0 st.global.u32 [%answer], %result;",
    );
    for tuning in each_form() {
        let mut program = Program::load(&ptx);
        program.tuning = tuning;
        for (shift, count) in [(0, 45), (-20, 45), (7, 45), (-45, 45), (-4000, 45), (0, 46), (-20, 46)] {
            let output = program.upload(&[1, 0, 0, 0].repeat(45));
            let pointer = output.start().wrapping_add_signed(-4 * i64::from(shift));
            let parameters = [&pointer.to_le_bytes()[..], &i32::to_le_bytes(shift), &u32::to_le_bytes(count)].concat();
            match program.launch(Engine::Jit, Shape::linear(1, 64), &[], &parameters) {
                Ok(_) => assert_eq!(download(&output), Vec::from_iter((1..=count).flat_map(u32::to_le_bytes))),
                Err(error) => assert!(
                    count == 46 && matches!(error, LaunchError::Fault { kind: FaultKind::IllegalAddress, .. }),
                    "{error}"
                ),
            }
        }
    }
}

#[test]
fn a_pointer_to_a_local_that_may_still_be_null_faults_if_it_is() {
    for (test, expected) in [("eq", None), ("ne", Some(FaultKind::IllegalAddress))] {
        let body = format!(
            ".local .align 8 .b64 frame[2]; st.local.u64 [frame], 0; st.local.u32 [frame+8], %id;
            setp.{test}.u32 %p0, %r7, 0; cvta.local.u64 %l0, frame; add.u64 %l0, %l0, 8; @%p0 st.local.u64 [frame], %l0;
            ld.local.u64 %l1, [frame]; ld.u32 %result, [%l1];"
        );
        agree("", &body, expected);
    }
}

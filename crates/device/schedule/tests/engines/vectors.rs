//! The JIT's fast paths, in the code that it writes for each kind of host.

use ptxkit_schedule::{Engine, FaultKind, LaunchError, Vectors};

use crate::device::{Shape, answers_for, fixed, module};

const LINE: Shape = Shape::linear(2, 64);

/// Element `n` of `table` holds `n`.
fn table() -> String {
    format!(".global .align 16 .u32 table[256] = {{{}}};", Vec::from_iter((0..256).map(|n| n.to_string())).join(","))
}

#[track_caller]
fn check(shape: Shape, body: &str, expected: impl Fn(u32) -> u32) {
    let expected: Vec<_> = (0..shape.threads()).map(expected).collect();
    for vectors in Vectors::ALL {
        let answers = answers_for(fixed(vectors), &module(&table(), body), Engine::Jit, shape);
        assert_eq!(answers.unwrap_or_else(|error| panic!("{vectors:?}: {error}")), expected, "{vectors:?}:\n{body}");
    }
}

#[track_caller]
fn fault(body: &str, expected: FaultKind) {
    for vectors in Vectors::ALL {
        let result = answers_for(fixed(vectors), &module(&table(), body), Engine::Jit, LINE);
        let is_right = matches!(&result, Err(LaunchError::Fault { kind, .. }) if *kind == expected);
        assert!(is_right, "{vectors:?} gave {result:?} for:\n{body}");
    }
}

#[test]
fn a_thread_index_compares_with_any_bound() {
    const SIGN: u32 = 1 << 31;
    let conditions = ["eq.u", "ne.u", "lt.u", "le.u", "gt.u", "ge.u", "lt.s", "le.s", "gt.s", "ge.s"];
    let holds = |a: u32, b: u32| {
        let (c, d) = (a as i32, b as i32);
        [a == b, a != b, a < b, a <= b, a > b, a >= b, c < d, c <= d, c > d, c >= d]
    };
    // The block's number says where the row starts and what the bound is: each is within 64 of a point of wrapping.
    let ends = |block: u32| {
        let start = ((block & 1) * 64 + (block >> 1 & 1) * SIGN).wrapping_sub(64);
        (start, ((block >> 3) + (block >> 2 & 1) * SIGN).wrapping_sub(66))
    };
    let mut body = "mov.u32 %r0, %ctaid.x; mov.u32 %r1, %tid.x;
        and.b32 %r2, %r0, 1; bfe.u32 %r3, %r0, 1, 1; shl.b32 %r4, %r3, 25; add.s32 %r5, %r2, %r4;
        mad.lo.s32 %r6, %r5, 64, -64;
        .reg .b32 %counter, %bound, %t<3>; .reg .b64 %wide<2>;
        add.s32 %counter, %r6, %r1;
        shr.u32 %t0, %r0, 3; bfe.u32 %t1, %r0, 2, 1; mad.lo.s32 %t2, %t1, 0x80000000, %t0; sub.s32 %bound, %t2, 66;
        cvt.s64.s32 %wide0, %counter; cvt.s64.s32 %wide1, %bound;"
        .to_owned();
    let sides = ["32 %p0, %counter, %bound", "32 %p0, %bound, %counter", "64 %p0, %wide0, %wide1"];
    for (side, condition) in sides.iter().flat_map(|side| conditions.map(|condition| (side, condition))) {
        body += &format!("setp.{condition}{side}; selp.u32 %r7, 1, 0, %p0; mad.lo.u32 %result, %result, 2, %r7;\n");
    }
    for width in [64, 16, 8] {
        check(Shape::new([132 * 8, 1, 1], [width, 64 / width, 1]), &body, |id| {
            let (start, bound) = ends(id / 64);
            let counter = start + id % width;
            let all = [holds(counter, bound), holds(bound, counter), holds(counter, bound)];
            all.concat().into_iter().fold(0, |bits, bit| 2 * bits + u32::from(bit))
        });
    }
}

#[test]
fn lanes_a_few_elements_apart_may_reach_the_last_byte() {
    let body = "mov.u64 %l0, table; mov.u32 %r0, %tid.x;
        mad.wide.u32 %l1, %r0, 3, %l0; ld.global.u8 %r1, [%l1+834];
        mad.wide.u32 %l2, %r0, 12, %l0; ld.global.u32 %r2, [%l2+264];
        mad.lo.s32 %result, %r1, 1000, %r2;";
    let byte = |offset: u32| if offset.is_multiple_of(4) { offset / 4 } else { 0 };
    check(LINE, body, |id| byte(id % 64 * 3 + 834) * 1000 + id % 64 * 3 + 66);
    fault(&body.replace("834", "835"), FaultKind::IllegalAddress);
}

#[test]
fn one_stray_lane_of_a_gather_faults() {
    // The first load has the site remember the table.
    let body = |address: &str| {
        format!(
            "mov.u64 %l0, table; mov.u32 %r0, 0;
            again: mul.lo.s32 %r1, %id, 7; and.b32 %r2, %r1, 255; mul.lo.s32 %r3, %r0, %id; setp.eq.u32 %p0, %r3, 101;
            {address}; ld.volatile.global.u32 %result, [%l2];
            add.s32 %r0, %r0, 1; setp.lt.u32 %p1, %r0, 2; @%p1 bra again;"
        )
    };
    let narrow = |index: i32| body(&format!("selp.b32 %r4, {index}, %r2, %p0; mad.wide.s32 %l2, %r4, 4, %l0"));
    let wide = |offset: i64| {
        body(&format!("mul.wide.u32 %l3, %r2, 4; selp.b64 %l1, {offset}, %l3, %p0; add.s64 %l2, %l0, %l1"))
    };
    for good in [narrow(255), wide(1020)] {
        check(LINE, &good, |id| if id == 101 { 255 } else { id * 7 % 256 });
    }
    for bad in [narrow(256), narrow(-1), wide(1024), wide(-4), wide(i64::MIN + 4)] {
        fault(&bad, FaultKind::IllegalAddress);
    }
    fault(&wide(2), FaultKind::MisalignedAddress);
}

/// A sum over `%id % 23` elements from element `%id`, as clang unrolls it. Thread 101 has its pointer and its count changed.
fn unrolled_sum(moved: i64, lengthened: u32) -> String {
    let term = |offset: u32| {
        format!(
            "ld.global.u32 %r3, [%l1+{offset}]; mul.wide.s32 %l2, %r3, 4; add.s64 %l3, %l0, %l2;
            ld.global.u32 %r4, [%l3]; add.s32 %result, %result, %r4;"
        )
    };
    format!(
        "setp.eq.u32 %p7, %id, 101; selp.b64 %l7, {moved}, 0, %p7; selp.b32 %r7, {lengthened}, 0, %p7;
        mov.u64 %l0, table; mad.wide.u32 %l4, %id, 4, %l0; add.s64 %l1, %l4, %l7;
        rem.u32 %r5, %id, 23; add.s32 %r0, %r5, %r7; setp.eq.u32 %p0, %r0, 0; @%p0 bra done;
        and.b32 %r1, %r0, 1; shr.u32 %r2, %r0, 1; setp.eq.u32 %p1, %r1, 0; @%p1 bra even;
    odd: {} add.s64 %l1, %l1, 4; sub.s32 %r1, %r1, 1; setp.ne.u32 %p2, %r1, 0; @%p2 bra odd;
    even: setp.eq.u32 %p3, %r2, 0; @%p3 bra done;
    pairs: {} {} add.s64 %l1, %l1, 8; sub.s32 %r2, %r2, 1; setp.ne.u32 %p4, %r2, 0; @%p4 bra pairs;
    done:",
        term(0),
        term(0),
        term(4),
    )
}

#[test]
fn a_lane_that_walks_an_array_alone_stops_at_its_ends() {
    // Thread 101 has 9 elements to begin with.
    check(LINE, &unrolled_sum(0, 146), |id| (id..if id == 101 { 256 } else { id + id % 23 }).sum());
    for (moved, lengthened) in [(0, 147), (0, 148), (-408, 0), (-408, 1)] {
        fault(&unrolled_sum(moved, lengthened), FaultKind::IllegalAddress);
    }
    fault(&unrolled_sum(2, 0), FaultKind::MisalignedAddress);
    fault(&unrolled_sum(2, 1), FaultKind::MisalignedAddress);
}

#[test]
fn accesses_that_go_by_one_pointer_are_each_checked() {
    let body = "mov.u64 %l0, table; mad.wide.u32 %l1, %id, 4, %l0;
        ld.global.u32 %r0, [%l1]; ld.global.u32 %r1, [%l1+512]; add.s32 %result, %r0, %r1;";
    check(LINE, body, |id| 2 * id + 128);
    fault(&body.replace("512", "516"), FaultKind::IllegalAddress);
}

#[test]
fn the_last_active_lane_of_each_row_stores_to_the_row_s_cell() {
    let body = ".shared .u32 cells[4]; mov.u32 %r0, %tid.x; mov.u32 %r1, %tid.y; mov.u64 %l0, cells;
        mad.wide.u32 %l1, %r1, 4, %l0; st.shared.u32 [%l1], 99; bar.sync 0;
        setp.lt.u32 %p0, %r0, %r1; @%p0 st.shared.u32 [%l1], %thread; bar.sync 0; ld.shared.u32 %result, [%l1];";
    check(Shape::new([1; 3], [8, 4, 1]), body, |id| [99, 8, 17, 26][id as usize / 8]);
}

//! Shuffles, votes and the other instructions by which the lanes of a warp cooperate.

use crate::device::{Shape, check};

const WARP: Shape = Shape::linear(1, 32);

/// Lane `n` offers `100 + n`, and answers with what it receives, plus 1000 if the source was in range.
#[track_caller]
fn check_shuffle(mode: &str, operand: &str, control: u32, source: impl Fn(u32) -> Option<u32>) {
    let body = format!(
        "add.u32 %r0, %lane, 100;
         not.b32 %r1, %lane;
         shfl.sync.{mode}.b32 %result|%p0, %r0, {operand}, {control}, -1;
         @%p0 add.u32 %result, %result, 1000;"
    );
    check(Shape::linear(1, 64), "", &body, |id| source(id % 32).map_or(100 + id % 32, |lane| 1100 + lane));
}

#[test]
fn shuffles_across_the_warp() {
    check_shuffle("up", "3", 0, |lane| lane.checked_sub(3));
    check_shuffle("down", "5", 31, |lane| (lane < 27).then_some(lane + 5));
    check_shuffle("bfly", "17", 31, |lane| Some(lane ^ 17));
    check_shuffle("idx", "39", 31, |_| Some(7));
    check_shuffle("idx", "%r1", 31, |lane| Some(31 - lane));
}

#[test]
fn shuffles_within_segments() {
    const EIGHT_LANES: u32 = 24 << 8;
    check_shuffle("up", "3", EIGHT_LANES, |lane| (lane % 8 >= 3).then(|| lane - 3));
    check_shuffle("down", "2", EIGHT_LANES | 31, |lane| (lane % 8 < 6).then_some(lane + 2));
    check_shuffle("idx", "10", EIGHT_LANES | 31, |lane| Some(lane / 8 * 8 + 2));
    // A butterfly can read from an earlier segment, but not from a later one.
    check_shuffle("bfly", "8", EIGHT_LANES | 31, |lane| (lane & 8 != 0).then(|| lane - 8));
}

#[test]
fn a_shuffle_joins_lanes_that_are_at_different_instructions() {
    let body = "
        setp.lt.u32 %p0, %lane, 16;
        @%p0 bra LOW;
        add.u32 %r0, %lane, 200;
        shfl.sync.bfly.b32 %r2, %r0, 16, 31, -1;
        add.u32 %result, %r2, 1000;
        bra DONE;
    LOW:
        add.u32 %r1, %lane, 100;
        shfl.sync.bfly.b32 %result, %r1, 16, 31, -1;
    DONE:";
    check(WARP, "", body, |lane| if lane < 16 { 216 + lane } else { 1084 + lane });
}

#[test]
fn a_shuffle_waits_for_a_lane_that_is_still_in_a_loop() {
    let body = "
        mul.lo.u32 %r0, %lane, 100;
    AGAIN:
        add.u32 %result, %result, 1;
        setp.le.u32 %p0, %result, %r0;
        @%p0 bra AGAIN;
        shfl.sync.idx.b32 %result, %result, 31, 31, -1;";
    check(WARP, "", body, |_| 3101);
}

#[test]
fn votes_count_the_lanes_that_exist() {
    // The condition holds in all of the first warp, some of the second and none of the third, which has 6 lanes.
    let votes = "
        setp.lt.u32 %p0, %id, 40;
        vote.sync.all.pred %p1, %p0, -1;
        vote.sync.any.pred %p2, %p0, -1;
        vote.sync.uni.pred %p3, %p0, -1;
        vote.sync.all.pred %p4, !%p0, -1;
        @%p1 add.u32 %result, %result, 1000;
        @%p2 add.u32 %result, %result, 100;
        @%p3 add.u32 %result, %result, 10;
        @%p4 add.u32 %result, %result, 1;";
    let shape = Shape::linear(1, 70);
    check(shape, "", votes, |id| [1110, 100, 11][id as usize / 32]);
    let ballot = "setp.lt.u32 %p0, %id, 40; vote.sync.ballot.b32 %result, !%p0, -1;";
    check(shape, "", ballot, |id| [0, 0xffff_ff00, 0x3f][id as usize / 32]);
}

#[test]
fn exited_lanes_do_not_vote() {
    let body = "
        setp.ge.u32 %p0, %lane, 12;
        @%p0 exit;
        vote.sync.ballot.b32 %result, !%p0, -1;
        activemask.b32 %r0;
        add.u32 %result, %result, %r0;";
    check(WARP, "", body, |lane| if lane < 12 { 2 * 0xfff } else { 0 });
}

#[test]
fn one_instruction_serves_groups_with_different_masks() {
    let body = "
        and.b32 %r0, %lane, 24;
        shl.b32 %r0, 0xff, %r0;
        setp.lt.u32 %p0, %lane, 12;
        vote.sync.ballot.b32 %result, %p0, %r0;
        redux.sync.add.u32 %r1, %lane, %r0;
        mad.lo.u32 %result, %r1, 0x10000, %result;";
    check(WARP, "", body, |lane| [0xff, 0xf00, 0, 0][lane as usize / 8] + ((lane / 8 * 64 + 28) << 16));
}

#[test]
fn matches() {
    let any = "rem.u32 %r0, %lane, 4; match.any.sync.b32 %result, %r0, -1;";
    check(WARP, "", any, |lane| 0x1111_1111 << (lane % 4));
    let high_half = "shr.u32 %r0, %lane, 4; mov.b64 %l0, {%id, %r0}; shr.u64 %l0, %l0, 32; shl.b64 %l0, %l0, 32;
                     match.any.sync.b64 %result, %l0, -1;";
    check(WARP, "", high_half, |lane| 0xffff << (lane & 16));
    let all = "div.u32 %r0, %id, 40; match.all.sync.b32 %result|%p0, %r0, -1; @!%p0 add.u32 %result, %result, 5;";
    check(Shape::linear(1, 68), "", all, |id| [u32::MAX, 5, 0xf][id as usize / 32]);
}

#[test]
fn reductions() {
    // The lanes hold -3 to 28.
    let results = [
        ("add.s32", 400),
        ("min.s32", -3),
        ("max.s32", 28),
        ("min.u32", 0),
        ("max.u32", -1),
        ("and.b32", 0),
        ("or.b32", -1),
        ("xor.b32", -32),
    ];
    let mut body = "sub.s32 %r0, %lane, 3;".to_owned();
    for (lane, (operation, _)) in results.iter().enumerate() {
        body +=
            &format!("redux.sync.{operation} %r1, %r0, -1; setp.eq.u32 %p0, %lane, {lane}; @%p0 mov.b32 %result, %r1;");
    }
    check(WARP, "", &body, |lane| results.get(lane as usize).map_or(0, |&(_, result): &(_, i32)| result as u32));
}

#[test]
fn lanes_follow_the_threads_of_a_block_in_row_order() {
    let shape = Shape::new([2, 1, 1], [5, 3, 7]);
    check(shape, "", "mov.u32 %result, %laneid;", |id| id % 105 % 32);
    let masks = "mov.u32 %r0, %lanemask_lt; mov.u32 %r1, %lanemask_ge; mov.u32 %r2, %lanemask_eq;
                 popc.b32 %r0, %r0; popc.b32 %r1, %r1; mad.lo.u32 %r0, %r1, 100, %r0; add.u32 %result, %r0, %r2;";
    check(WARP, "", masks, |lane| lane + (32 - lane) * 100 + (1 << lane));
}

#[test]
fn the_rarer_operands_and_queries_work() {
    let check = |arch, body, expected: fn(u32) -> u32| {
        let variables = ".const .u32 fixed; .global .align 16 .u64 pair[2] = {5, 7};";
        crate::portable::check(arch, Shape::linear(1, 32), variables, body, expected);
    };
    check("sm_80", "mov.v4.u32 {%r0, %r1, %r2, %r3}, %ntid; mad.lo.u32 %result, %r0, 2, %r1;", |_| 65);
    let wide = "{ .reg .b128 %q; ld.global.b128 %q, [pair]; mov.b128 {%l0, %l1}, %q; cvt.u32.u64 %result, %l1; }";
    check("sm_80", wide, |_| 7);
    let space = "
        cvta.const.u64 %l0, fixed; setp.lt.u32 %p0, %lane, 9; selp.b64 %l0, %l0, %output, %p0;
        isspacep.const %p1, %l0; selp.u32 %result, 1, 0, %p1;";
    check("sm_80", space, |lane| (lane < 9).into());
    check("sm_90", "elect.sync %r0|%p0, -1; vote.sync.ballot.b32 %r1, %p0, -1; popc.b32 %result, %r1;", |_| 1);
}

/// With AVX2 or AVX-512, LLVM 19 may never finish if a shuffle masks its values before permuting them.
#[test]
fn a_shuffle_of_constants_in_a_partial_warp_compiles() {
    let body =
        "xor.b32 %r0, %lane, 1; shfl.sync.bfly.b32 %r1, %r0, 1, 31, -1; shfl.sync.up.b32 %result, %r1, 2, 0, -1;";
    check(Shape::linear(1, 38), "", body, |id| if id % 32 < 2 { id % 32 } else { id % 32 - 2 });
}

//! Blocks and launches that wait are suspended and resumed, on both engines.

use std::sync::Arc;

use ptxkit_schedule::{Engine, Executor, Report, Step};

use crate::device::{ENGINES, Program, Shape, download, module};

const FLAGS: &str = ".global .u32 flags[8];";

/// Checks the answers of a [`module`] on both engines, and gives the JIT's report.
fn run(shape: Shape, declarations: &str, body: &str, expected: impl Fn(u32) -> u32) -> Report {
    let expected: Vec<u8> = (0..shape.threads()).flat_map(|id| expected(id).to_le_bytes()).collect();
    ENGINES.map(|engine| {
        let program = Program::load(&module(declarations, body));
        let output = program.upload(&vec![0; expected.len()]);
        let report = program.launch(engine, shape, &[&output], &[]).unwrap();
        assert_eq!(download(&output), expected, "{engine:?}");
        report
    })[1]
}

#[test]
fn a_block_that_waits_for_a_later_one_stays_in_compiled_code() {
    // Thread 0 waits for the next block, while the rest of its warp and the other warp wait at the barrier.
    let body = "mov.u32 %r0, %ctaid.x; mov.u64 %l0, flags; mad.wide.u32 %l0, %r0, 4, %l0; mul.lo.u32 %r2, %id, %id;
        setp.eq.u32 %p0, %thread, 0; setp.lt.and.u32 %p1, %r0, 7, %p0; setp.ge.u32 %p3, %thread, 20; @!%p1 bra MEET;
    WAIT: ld.acquire.gpu.global.u32 %r1, [%l0+4]; setp.eq.u32 %p2, %r1, 0; @%p2 bra WAIT;
    MEET: bar.red.popc.u32 %r3, 0, %p3;
        @%p0 st.release.gpu.global.u32 [%l0], 1;
        add.u32 %result, %r2, %r3;";
    let report = run(Shape::linear(8, 64), FLAGS, body, |id| id * id + 44);
    assert_eq!(report, Report { compiled: 8, ..Report::default() });
}

#[test]
fn warps_that_wait_for_each_other_stay_in_compiled_code() {
    // The two warps take turns, the later one first, and add up the turns that they see.
    let body = "shr.u32 %r0, %thread, 5; xor.b32 %r0, %r0, 1; st.shared.u32 [turn], 0; bar.sync 0;
    WAIT: ld.volatile.shared.u32 %r1, [turn]; setp.ne.u32 %p0, %r1, %r0; @%p0 bra WAIT;
        mad.lo.u32 %result, %r1, %lane, %result; bar.warp.sync -1;
        add.u32 %r1, %r1, 1; st.volatile.shared.u32 [turn], %r1;
        add.u32 %r0, %r0, 2; setp.lt.u32 %p0, %r0, 40; @%p0 bra WAIT;";
    let sum = |id: u32| (0..40).filter(|turn| turn % 2 != id / 32 % 2).sum::<u32>() * (id % 32);
    let report = run(Shape::linear(3, 64), ".shared .u32 turn;", body, sum);
    assert_eq!(report, Report { compiled: 3, ..Report::default() });
}

#[test]
fn a_lane_that_waits_for_its_own_warp_deoptimises() {
    let body = "setp.eq.u32 %p0, %lane, 31; @%p0 bra SET;
    WAIT: ld.volatile.global.u32 %result, [flags]; setp.eq.u32 %p1, %result, 0; @%p1 bra WAIT;
    SET: st.volatile.global.u32 [flags], 5;";
    let report = run(Shape::linear(1, 32), FLAGS, body, |id| if id == 31 { 0 } else { 5 });
    assert_eq!(report, Report { deoptimised: 1, ..Report::default() });
}

#[test]
fn one_thread_takes_turns_between_launches_that_wait_for_each_other() {
    // Each launch waits until the count has the parity of its number, and then raises it, ten times over.
    let body = "mov.u64 %l0, %gridid; cvt.u32.u64 %r0, %l0; xor.b32 %r0, %r0, 1;
    WAIT: ld.volatile.global.u32 %r1, [flags]; setp.ne.u32 %p0, %r1, %r0; @%p0 bra WAIT;
        add.u32 %result, %result, %r1; add.u32 %r1, %r1, 1; st.volatile.global.u32 [flags], %r1;
        add.u32 %r0, %r0, 2; setp.lt.u32 %p0, %r0, 20; @%p0 bra WAIT;";
    for engine in [Engine::Interpreter, Engine::Jit] {
        let (program, executor) = (Program::load(&module(FLAGS, body)), Executor::new(engine));
        let outputs = [(); 2].map(|()| program.upload(&[0; 4]));
        let start = |output: &Arc<_>| executor.start(program.describe(Shape::linear(1, 1), &[output], &[]));
        let (mut running, mut suspensions) = (Vec::from_iter(outputs.iter().map(start)), 0);
        while !running.is_empty() {
            running.retain_mut(|launch| match launch.resume() {
                Step::Suspended(_) => true,
                Step::Done(report) => report.unwrap().blocks() != 1,
            });
            suspensions += running.len();
        }
        assert_eq!(outputs.map(|output| download(&output)[0]), [100, 90], "{engine:?}");
        assert!(suspensions >= 18, "{engine:?}");
    }
}

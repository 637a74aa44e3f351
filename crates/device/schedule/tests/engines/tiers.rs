//! Code that is compiled in the background takes over from the interpreter, between blocks or in the middle of one.

use std::time::{Duration, Instant};

use ptxkit_schedule::{Engine, Executor, Report, Tuning, Vectors};

use crate::device::{Program, Shape, download, fixed, module};

/// A hash of `trips` steps, with its start in `%result`.
fn hashing(label: &str, trips: u32) -> String {
    format!(
        "mov.u32 %r0, 0;
    {label}: mad.lo.u32 %result, %result, 31, %r0; add.u32 %r0, %r0, 1; setp.lt.u32 %p0, %r0, {trips}; @%p0 bra {label};"
    )
}

fn hash(start: u32, trips: u32) -> u32 {
    (0..trips).fold(start, |hash, trip| hash.wrapping_mul(31).wrapping_add(trip))
}

/// Runs a kernel, and compares its output.
fn launch(program: &Program, executor: &Executor, shape: Shape, expected: &[u8]) -> Report {
    let output = program.upload(&vec![0; expected.len()]);
    let report = executor.start(program.describe(shape, &[&output], &[])).finish().unwrap();
    assert!(download(&output) == expected, "the output is wrong after {report:?}");
    report
}

fn answers(shape: Shape, of_thread: impl Fn(u32) -> u32) -> Vec<u8> {
    (0..shape.threads()).flat_map(|id| of_thread(id).to_le_bytes()).collect()
}

#[test]
fn a_hot_kernel_reaches_compiled_code_and_gives_one_answer_all_the_way() {
    let program = Program::load(&module("", &format!("mov.u32 %result, %id; {}", hashing("AGAIN", 500))));
    let (executor, shape) = (Executor::with_tuning(Engine::Auto, Tuning::of_host()), Shape::linear(64, 48));
    let (expected, start) = (answers(shape, |id| hash(id, 500)), Instant::now());
    while launch(&program, &executor, shape, &expected).interpreted > 0 {
        assert!(start.elapsed() < Duration::from_secs(60), "it is still interpreted");
    }
    // The other mappings come and race meanwhile.
    let start = Instant::now();
    while start.elapsed() < Duration::from_millis(400) {
        assert_eq!(launch(&program, &executor, shape, &expected).compiled, 64);
    }
}

#[test]
fn a_block_enters_compiled_code_at_a_loop_and_again_after_it_has_deoptimised() {
    // Lane 0 waits at the end for the others, which spin until it has stored.
    let wait = "setp.eq.u32 %p1, %thread, 0; @%p1 bra RAISE;
    WAIT: ld.volatile.shared.u32 %r1, [flag]; setp.ne.u32 %p2, %r1, 77; @%p2 bra WAIT;
    RAISE: st.volatile.shared.u32 [flag], 77; bar.sync 0;";
    let (first, second) = (hashing("FIRST", 9000), hashing("SECOND", 9000));
    let body = format!("st.shared.u32 [flag], 0; bar.sync 0; mov.u32 %result, %id; {first} {wait} {second}");
    let (program, shape) = (Program::load(&module(".shared .u32 flag;", &body)), Shape::linear(1, 40));
    let executor = Executor::with_tuning(Engine::Jit, Tuning { enters_late: true, ..fixed(Vectors::of_host()) });
    let report = launch(&program, &executor, shape, &answers(shape, |id| hash(hash(id, 9000), 9000)));
    // It started on the interpreter, so it can only have deoptimised by way of the loop.
    assert_eq!(report.deoptimised, 1);
}

#[test]
fn each_warp_takes_its_own_registers_into_a_loop_even_those_that_the_launch_has_folded() {
    // With so many warps, the interpreter runs a program in which `%r2` and `%r3` are constants, and never written.
    let body = format!(
        "mov.u32 %r1, %nctaid.x; setp.eq.u32 %p1, %r1, 4; ld.global.u32 %r4, [%answer]; selp.u32 %r2, 1000, %r4, %p1;
        mov.u64 %l0, output; ld.param.u32 %r3, [%l0]; cvt.u32.u64 %r5, %output;
        mov.u32 %result, %id; {}
        add.u32 %result, %result, %r2; add.u32 %result, %result, %r3; sub.u32 %result, %result, %r5;",
        hashing("AGAIN", 9000)
    );
    let (program, shape) = (Program::load(&module("", &body)), Shape::linear(4, 128));
    let executor = Executor::with_tuning(Engine::Jit, Tuning { enters_late: true, ..fixed(Vectors::of_host()) });
    launch(&program, &executor, shape, &answers(shape, |id| hash(id, 9000).wrapping_add(1000)));
}

//! Real calls in compiled code: their stack, their backtraces, and waits inside them.

use ptxkit_schedule::{Engine, FaultKind, LaunchError, Vectors};

use crate::device::{ENGINES, Program, Shape, answers, answers_for, check, download, each_form, fixed, module};
use crate::solo::SUM;

fn fault_of(result: Result<Vec<u32>, LaunchError>) -> (FaultKind, String) {
    match result {
        Err(LaunchError::Fault { kind, message }) => (kind, message),
        other => panic!("no fault, but {other:?}"),
    }
}

#[test]
fn recursion_overflows_the_stack_at_the_same_depth_on_both_engines() {
    // The first lane goes deepest, and takes its depth from the output buffer.
    let body = "ld.global.u32 %r0, [%answer]; sub.u32 %r0, %r0, %thread; call (%r1), sum, (%r0);";
    let mut program = Program::load(&module(&SUM.replace("AT_BOTTOM", ""), body));
    for (threads, tuning) in [1, 40].into_iter().flat_map(|threads| [0, 3].map(|form| (threads, each_form()[form]))) {
        program.tuning = tuning;
        let fits = |engine, depth: u32| {
            let output = program.upload(&depth.to_le_bytes().repeat(threads as usize));
            match program.launch(engine, Shape::linear(1, threads), &[&output], &[]) {
                Ok(_) => true,
                Err(LaunchError::Fault { kind: FaultKind::StackOverflow, .. }) => false,
                Err(other) => panic!("{other}"),
            }
        };
        let too_deep = 64 + Vec::from_iter(64..5000).partition_point(|&depth| fits(Engine::Interpreter, depth)) as u32;
        let outcomes = [too_deep - 1, too_deep].map(|depth| fits(Engine::Jit, depth));
        assert_eq!(outcomes, [true, false], "{threads} threads at depth {too_deep}, {tuning:?}");
    }
}

#[test]
fn a_fault_shows_the_calls_that_compiled_code_has_under_way() {
    let bad_store = "{ .reg .b64 %null; mov.u64 %null, 0; st.u32 [%null], 1; }";
    for (bottom, threads) in [("trap;", 1), ("trap;", 32), (bad_store, 32), (&format!("bar.sync 0; {bad_store}"), 32)] {
        let ptx = module(&SUM.replace("AT_BOTTOM", bottom), ".loc 1 40 1\ncall (%result), sum, (3);");
        let [interpreted, compiled] = ENGINES.map(|engine| fault_of(answers(&ptx, engine, Shape::linear(1, threads))));
        assert!(interpreted.1.contains("in sum at sum.c:20 (3 times)"), "{}", interpreted.1);
        assert_eq!(compiled, interpreted);
    }
}

#[test]
fn a_warp_deoptimises_through_nested_frames() {
    // Whoever has the lock waits after the loop, for lanes that spin.
    let locked = "{
        .reg .pred %taken; .reg .b32 %old;
    SPIN:
        atom.acquire.gpu.global.exch.b32 %old, [lock], 1; setp.ne.u32 %taken, %old, 0; @%taken bra SPIN;
        st.release.gpu.global.u32 [lock], 0;
    }";
    let declarations = format!(".global .u32 lock;{}", SUM.replace("AT_BOTTOM", locked));
    let body =
        "rem.u32 %r0, %thread, 3; add.u32 %r0, %r0, 5; call (%result), sum, (%r0); add.u32 %result, %result, %id;";
    let program = Program::load(&module(&declarations, body));
    let output = program.upload(&[0; 6 * 4]);
    assert_eq!(program.launch(Engine::Jit, Shape::linear(1, 6), &[&output], &[]).unwrap().deoptimised, 1);
    assert_eq!(download(&output), [15u32, 22, 30, 18, 25, 33].map(u32::to_le_bytes).concat());
}

#[test]
fn barriers_that_never_meet_in_compiled_calls_are_a_deadlock() {
    let waiting = "{ .reg .b32 %id; mov.u32 %id, %tid.x; shr.u32 %id, %id, 5; bar.sync %id, 64; }";
    let ptx = module(&SUM.replace("AT_BOTTOM", waiting), "call (%result), sum, (2);");
    let result = answers_for(fixed(Vectors::of_host()), &ptx, Engine::Jit, Shape::linear(2, 64));
    assert_eq!(fault_of(result).0, FaultKind::Deadlock);
}

#[test]
fn each_lane_calls_its_own_function() {
    let function =
        |name: &str, op: &str| format!(".func (.reg .b32 %y) {name}(.reg .b32 %x) {{ {op}.u32 %y, %x, 7; ret; }}");
    let functions = function("plus", "add") + &function("times", "mul.lo") + &function("least", "min");
    let body = "
        rem.u32 %r0, %id, 3; mov.u64 %l0, table; mad.wide.u32 %l0, %r0, 8, %l0; ld.global.u64 %l1, [%l0];
        any: .callprototype (.reg .b32 _) _ (.reg .b32 _);
        call (%result), %l1, (%id), any;";
    let declarations = functions + ".global .u64 table[3] = {plus, times, least};";
    check(Shape::linear(2, 50), &declarations, body, |id| [id + 7, id * 7, id.min(7)][id as usize % 3]);
}

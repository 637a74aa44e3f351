//! The form of the generated code. What it computes is tested against the interpreter, in `ptxkit-schedule`.
//!
//! The tests ask for a form and not for the best one, so they do not depend on the estimates of cost.

mod table;

use std::sync::Arc;

use ptxkit_ir::window;
use ptxkit_jit::{Compiler, Coverage, Request, Start, Tier, Vectors, on_large_stack};
use ptxkit_lower::{RedZones, Symbols, lower_kernel};

const LINE: [u32; 3] = [256, 1, 1];
const SQUARE: [u32; 3] = [16, 16, 1];

/// Code that runs a warp at a time, which always has 32 lanes.
const WARP: Request =
    Request { block_size: LINE, vectors: Vectors::Avx512, start: Start::KERNEL, tier: Tier::Optimised, rank: None };
/// Code that runs whole grids.
const GRID: Request = Request { rank: Some(0), ..WARP };
const ONE_THREAD: Request = Request { block_size: [1; 3], ..GRID };

/// In `body`, `%i` is the thread's index along x in the grid, `%array` a global address and `%n` a parameter.
fn compiler(functions: &str, body: &str) -> Arc<Compiler> {
    let text = format!(
        ".version 8.0\n.target sm_80\n.address_size 64\n{functions}
        .entry kernel(.param .u64 array, .param .u32 n) {{
            .reg .pred %p;
            .reg .b32 %i, %n, %r<4>, %block, %size, %thread;
            .reg .f32 %f<4>;
            .reg .b64 %array, %a<4>;
            ld.param.u64 %array, [array];
            ld.param.u32 %n, [n];
            mov.u32 %block, %ctaid.x; mov.u32 %size, %ntid.x; mov.u32 %thread, %tid.x;
            mad.lo.s32 %i, %block, %size, %thread;
            {body}
        }}"
    );
    let symbols = Symbols::new(ptxkit_ptx::parse(&text).unwrap(), window::FUNCTIONS).unwrap();
    Compiler::new(Arc::new(lower_kernel(&symbols, symbols.kernel("kernel").unwrap(), RedZones::Off).unwrap()))
}

/// The LLVM IR, without the manifest that it carries.
fn code(body: &str, request: Request) -> String {
    let text = compiler("", body).generate(request).unwrap().llvm_ir().to_owned();
    text.lines().filter(|line| !line.starts_with('@')).map(|line| format!("{line}\n")).collect()
}

#[track_caller]
fn expect(body: &str, request: Request, present: &[&str], absent: &[&str]) {
    let code = code(body, request);
    present.iter().for_each(|part| assert!(code.contains(part), "no `{part}` in\n{code}"));
    absent.iter().for_each(|part| assert!(!code.contains(part), "`{part}` in\n{code}"));
}

/// Squares the float whose index is in this register.
fn square(index: &str) -> String {
    format!(
        "mad.wide.s32 %a0, {index}, 4, %array;
        ld.global.f32 %f0, [%a0]; mul.f32 %f1, %f0, %f0; st.global.f32 [%a0], %f1;"
    )
}

/// What shows that lanes are loaded or stored one by one.
const LANE_BY_LANE: &[&str] = &["gather", "scatter"];

#[test]
fn unit_stride_accesses_are_vector_loads_and_stores() {
    for vectors in Vectors::ALL {
        let present = ["load <32 x i32>", "fmul <32 x float>", "store <32 x i32>"];
        expect(&format!("add.s32 %r0, %i, %n; {}", square("%r0")), Request { vectors, ..WARP }, &present, LANE_BY_LANE);
    }
    expect(&format!("mul.lo.s32 %r0, %i, %i; {}", square("%r0")), WARP, &["scatter"], &[]);
}

#[test]
fn a_narrow_block_accesses_each_of_its_rows_as_a_vector() {
    let body = format!("mov.u32 %r0, %tid.y; mad.lo.s32 %r1, %r0, 1000, %i; {}", square("%r1"));
    expect(&body, Request { block_size: SQUARE, ..WARP }, &["load <16 x i32>", "store <16 x i32>"], LANE_BY_LANE);
}

#[test]
fn uniform_values_stay_scalar() {
    expect(&square("%n"), WARP, &["fmul float"], &["x float>"]);
}

#[test]
fn the_number_of_a_warp_is_uniform() {
    expect(&format!("shr.u32 %r0, %i, 5; {}", square("%r0")), WARP, &["fmul float"], &["x float>"]);
}

#[test]
fn an_index_keeps_its_stride_in_a_loop_that_lanes_leave_at_different_times() {
    let body = format!(
        "mov.u32 %r0, %i; again: {} add.s32 %r0, %r0, 1000; setp.lt.s32 %p, %r0, %n; @%p bra again;",
        square("%r0")
    );
    expect(&body, WARP, &["load <32 x i32>"], LANE_BY_LANE);
}

#[test]
fn a_counter_that_outlives_such_a_loop_is_varying() {
    let body = format!(
        "mov.u32 %r0, 0; again: add.s32 %r0, %r0, 1; setp.lt.s32 %p, %r0, %i; @%p bra again; {}",
        square("%r0")
    );
    expect(&body, WARP, &["scatter", "fmul <32 x float>"], &[]);
}

#[test]
fn neighbouring_loads_from_each_lane_s_own_row_are_made_together_and_transposed() {
    let body = "mul.lo.s32 %r0, %i, %n; mad.wide.s32 %a0, %r0, 4, %array;
        ld.global.f32 %f0, [%a0]; ld.global.f32 %f1, [%a0+4]; ld.global.f32 %f2, [%a0+8]; ld.global.f32 %f3, [%a0+12];
        add.f32 %f0, %f0, %f1; fma.rn.f32 %f0, %f0, %f2, %f3; st.global.f32 [%array], %f0;";
    let code = code(body, WARP);
    assert!(code.matches("load <4 x i32>").count() == 32 && !code.contains("gather"), "{code}");
}

#[test]
fn a_counted_scalar_loop_has_a_version_with_no_check_in_it() {
    // Whether some basic block loads, multiplies and stores, which a check would have come between.
    let is_straight = |step: &str| {
        let body = format!("mov.u32 %r0, 0; again: {} {step} setp.lt.s32 %p, %r0, %n; @%p bra again;", square("%r0"));
        let code = code(&body, ONE_THREAD);
        let has_all = |block: &str| {
            block.split_once("fmul").is_some_and(|(before, after)| {
                before.contains("load i32") && after.contains("store i32") && !before.contains("phi ptr")
            })
        };
        code.split(":\n").any(has_all)
    };
    assert!(is_straight("add.s32 %r0, %r0, 1;"));
    assert!(!is_straight("mad.lo.s32 %r0, %r0, 3, 1;"));
}

#[test]
fn a_local_array_with_a_uniform_index_is_a_vector_in_each_row() {
    // The shuffle makes every mapping a whole warp.
    let body = |index: &str| {
        format!(
            ".local .align 4 .b32 cells[16]; shfl.sync.bfly.b32 %r1, %i, 1, 31, -1; mov.u64 %a0, cells;
            and.b32 %r0, {index}, 15; mad.wide.u32 %a1, %r0, 4, %a0; st.local.u32 [%a1], %r1;
            ld.local.u32 %r2, [cells+8]; mad.wide.s32 %a2, %i, 4, %array; st.global.u32 [%a2], %r2;"
        )
    };
    expect(&body("%n"), GRID, &["load <32 x i32>"], LANE_BY_LANE);
    expect(&body("%i"), GRID, &["scatter"], &[]);
}

#[test]
fn stack_slots_become_registers() {
    let direct = square("%i");
    let spilled = format!(".local .u32 cell; st.local.u32 [cell], %i; ld.local.u32 %r0, [cell]; {}", square("%r0"));
    let [direct, spilled] = [direct, spilled].map(|body| code(&body, WARP).matches(" load ").count());
    assert_eq!(spilled, direct);
}

#[test]
fn only_a_large_kernel_starts_in_the_quick_tier() {
    let is_quick = |count: usize| {
        let compiler = compiler("", &("mad.lo.s32 %i, %i, %i, %n;".repeat(count) + &square("%i")));
        let [first, quick, optimised] = [Tier::First, Tier::Quick, Tier::Optimised]
            .map(|tier| compiler.generate(Request { tier, ..WARP }).unwrap().llvm_ir().to_owned());
        assert!(quick != optimised && (first == quick || first == optimised));
        first == quick
    };
    assert_eq!([10, 5000].map(is_quick), [false, true]);
}

#[test]
fn calls_that_would_inline_to_a_huge_size_stay_calls() {
    let twice = |level: u32| format!(".func f{level}() {{ call f{0}; call f{0}; }}\n", level - 1);
    let functions = format!(".func f0() {{ membar.gl; }}\n{}", (1..24).map(twice).collect::<String>());
    let source = on_large_stack(|| compiler(&functions, "call f23;").generate(GRID));
    assert!(
        source.is_ok_and(|it| it.coverage() < Coverage::Deoptimises && it.llvm_ir().matches("fence").count() < 100_000)
    );
}

#[test]
fn a_sum_s_nan_is_made_canonical_once_after_its_loop() {
    let body = "mov.f32 %f0, 0.0; mov.u32 %r0, 0; cvt.rn.f32.u32 %f1, %i;
        again: add.f32 %f0, %f0, %f1; add.s32 %r0, %r0, 1; setp.lt.s32 %p, %r0, %n; @%p bra again;
        st.global.f32 [%array], %f0;";
    let code = code(body, WARP);
    let after = |part| code.split_once(part).unwrap().1;
    assert_eq!([after("fadd"), after("fmul")].map(|rest| rest.matches("fcmp uno").count()), [1, 1]);
}

#[test]
fn the_cache_s_key_follows_the_kernel_and_its_callees_and_no_other_kernel() {
    // No earlier run has left these in the cache.
    let stamp = std::time::UNIX_EPOCH.elapsed().unwrap().as_nanos() as u64;
    let module = |other: &str, stored: u64| {
        let functions = format!("{other}\n.func put(.reg .b64 %at) {{ st.u64 [%at], {stored}; }}");
        compiler(&functions, "call put, (%array);")
    };
    let built = module("", stamp);
    built.generate(GRID).unwrap().compile().unwrap();
    assert!(module(".entry other() {\n membar.gl;\n }", stamp).cached(GRID).is_some());
    assert!(module("", stamp + 1).cached(GRID).is_none());
    assert!(built.cached(Request { block_size: SQUARE, ..GRID }).is_none());
}

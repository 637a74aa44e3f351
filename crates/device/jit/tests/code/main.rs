//! The form of the generated code. What it computes is tested against the interpreter, in `ptxkit-schedule`.

mod table;

use ptxkit_ir::window;
use ptxkit_jit::{Declined, Source, Vectors};
use ptxkit_lower::{RedZones, Symbols, lower_kernel};
use ptxkit_opt::InlineLimit;

const LINE: [u32; 3] = [256, 1, 1];
const SQUARE: [u32; 3] = [16, 16, 1];

/// In `body`, `%i` is the thread's index along x in the grid, `%array` a global address and `%n` a parameter.
fn generate(functions: &str, body: &str, block_size: [u32; 3]) -> Result<Source, Declined> {
    generate_for(Vectors::Avx512, functions, body, block_size)
}

fn generate_for(vectors: Vectors, functions: &str, body: &str, block_size: [u32; 3]) -> Result<Source, Declined> {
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
    Source::generate(
        &lower_kernel(&symbols, symbols.kernel("kernel").unwrap(), RedZones::Off).unwrap(),
        block_size,
        vectors,
    )
}

#[track_caller]
fn expect(body: &str, block_size: [u32; 3], present: &[&str], absent: &[&str]) {
    expect_for(Vectors::Avx512, body, block_size, present, absent);
}

#[track_caller]
fn expect_for(vectors: Vectors, body: &str, block_size: [u32; 3], present: &[&str], absent: &[&str]) {
    let source = generate_for(vectors, "", body, block_size).unwrap();
    let code = source.llvm_ir();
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

#[test]
fn unit_stride_accesses_are_vector_loads_and_stores() {
    let body = format!("add.s32 %r0, %i, %n; {}", square("%r0"));
    expect(&body, LINE, &["masked.load.v32i32", "fmul <32 x float>", "masked.store.v32i32"], &["gather", "scatter"]);
}

#[test]
fn a_narrow_block_accesses_each_of_its_rows_as_a_vector() {
    let body = format!("mov.u32 %r0, %tid.y; mad.lo.s32 %r1, %r0, %n, %i; {}", square("%r1"));
    expect(&body, SQUARE, &["masked.load.v16i32", "fmul <32 x float>"], &["gather", "scatter"]);
}

#[test]
fn uniform_values_stay_scalar() {
    expect(&square("%n"), LINE, &["fmul float"], &["x float>", "masked."]);
}

#[test]
fn the_number_of_a_warp_is_uniform() {
    expect(&format!("shr.u32 %r0, %i, 5; {}", square("%r0")), LINE, &["fmul float"], &["masked."]);
}

#[test]
fn an_index_keeps_its_stride_in_a_loop_that_lanes_leave_at_different_times() {
    let body = format!(
        "mov.u32 %r0, %i; again: {} add.s32 %r0, %r0, 1000; setp.lt.s32 %p, %r0, %n; @%p bra again;",
        square("%r0")
    );
    expect(&body, LINE, &["masked.load.v32i32"], &["gather"]);
}

#[test]
fn a_counter_that_outlives_such_a_loop_is_varying() {
    let body = format!(
        "mov.u32 %r0, 0; again: add.s32 %r0, %r0, 1; setp.lt.s32 %p, %r0, %i; @%p bra again; {}",
        square("%r0")
    );
    expect(&body, LINE, &["gather", "add <32 x i32>"], &[]);
}

#[test]
fn a_kernel_that_inlines_to_a_huge_size_is_declined() {
    let twice = |level: u32| format!(".func f{level}() {{ call f{0}; call f{0}; }}\n", level - 1);
    let functions = format!(".func f0() {{ membar.gl; }}\n{}", (1..20).map(twice).collect::<String>());
    assert!(matches!(generate(&functions, "call f19;", LINE), Err(Declined::Inlining(InlineLimit::TooLarge(_)))));
}

#[test]
fn a_kernel_that_lives_on_its_stack_is_declined() {
    let storing = |count: usize| {
        let body = format!(".local .u32 cell; {}", "st.local.u32 [cell], %i;".repeat(count));
        generate("", &body, LINE)
    };
    assert!(storing(400).is_ok());
    assert!(matches!(storing(401), Err(Declined::Inlining(InlineLimit::OnStack(_)))));
}

#[test]
fn a_sum_s_nan_is_made_canonical_once_after_its_loop() {
    let body = "mov.f32 %f0, 0.0; mov.u32 %r0, 0; cvt.rn.f32.u32 %f1, %i;
        again: add.f32 %f0, %f0, %f1; add.s32 %r0, %r0, 1; setp.lt.s32 %p, %r0, %n; @%p bra again;
        st.global.f32 [%array], %f0;";
    let source = generate("", body, LINE).unwrap();
    let after = |part| source.llvm_ir().split_once(part).unwrap().1;
    assert_eq!([after("fadd"), after("fmul")].map(|rest| rest.matches("fcmp uno").count()), [1, 1]);
}

#[test]
fn without_mask_registers_a_guarded_access_has_a_plain_form_and_its_guard_no_vector() {
    let body = format!("setp.ge.s32 %p, %i, %n; @%p bra done; {} done:", square("%i"));
    let present = ["= load <32 x i32>, ptr %v", "masked.load.v32i32"];
    expect_for(Vectors::Avx2, &body, LINE, &present, &["to <32 x i1>", "icmp sle <32", "icmp slt <32"]);
    expect_for(Vectors::Narrow, &body, LINE, &[present[0], "gather"], &[present[1]]);
}

//! Which modules load, and what is said about those that do not.

use ptxkit_schedule::LoadError;

use crate::device::{HEADER, Program, Shape, check, download, module};

#[track_caller]
fn refusal(ptx: &str) -> LoadError {
    Program::try_load(ptx).err().unwrap_or_else(|| panic!("this loaded:\n{ptx}"))
}

fn with_header(header: &str) -> String {
    format!("{header} .visible .entry test() {{ ret; }}")
}

#[test]
fn the_header_has_to_suit_the_device() {
    let refused = |header| refusal(&with_header(header));
    assert!(matches!(refused(".version 99.0 .target sm_80 .address_size 64"), LoadError::IsaTooNew(_)));
    assert!(matches!(refused(".version 8.0 .target sm_86 .address_size 64"), LoadError::WrongTarget(_)));
    assert!(matches!(refused(".version 8.0 .target sm_90a .address_size 64"), LoadError::WrongTarget(_)));
    // No sm_80 existed in this version.
    assert!(matches!(refused(".version 6.5 .target sm_80 .address_size 64"), LoadError::Invalid(_)));
    for header in [".version 8.0 .target sm_80 .address_size 32", ".version 8.0 .target sm_80"] {
        assert!(refused(header).to_string().contains("32"), "{header}");
    }
    Program::load(&with_header(".version 4.1 .target sm_52 .address_size 64"));
}

#[test]
fn invalid_code_is_refused_with_its_line() {
    for (line, named) in [
        ("add.u32 %result, %r0 1;", "`1`"),
        ("add.u32 %result, %missing, 1;", "%missing"),
        ("add.u32 %result, %r8, 1;", "%r8"),
        ("{ .reg .b32 %inner; } mov.u32 %result, %inner;", "%inner"),
        ("bra NOWHERE;", "NOWHERE"),
        ("TWICE: TWICE:", "TWICE"),
        ("call absent;", "absent"),
        ("ld.global.u32 %result, [absent];", "absent"),
        ("frobnicate.u32 %result;", "frobnicate"),
        ("add.u32 %result, %r0;", "add"),
        ("add.u32 %result, %l0, 1;", "%l0"),
        ("@%r0 mov.u32 %result, 1;", "%r0"),
        ("mov.u32 5, %r0;", "mov"),
        ("add.bf16x2 %r0, %r1, %r2;", "sm_90"),
        ("cp.async.cg.shared.global [%l0], [%l1], 4;", "16 bytes"),
        ("st.const.u32 [%l0], 1;", "const"),
    ] {
        let ptx = module("", line);
        let number = ptx.lines().position(|text| text == line).unwrap() + 1;
        let error = refusal(&ptx);
        let message = error.to_string();
        assert!(matches!(error, LoadError::Invalid(_)), "{line} gave {error:?}");
        assert!(message.contains(named) && message.contains(&format!("test.ptx:{number}:")), "{message}");
    }
}

#[test]
fn an_unsupported_instruction_is_named_even_where_it_would_not_run() {
    for instruction in [
        "tex.2dms.v4.s32.s32 {%r0, %r1, %r2, %r3}, [%l0, {%r4, %r4, %r4, %r4}];",
        "sust.p.1d.b32.trap [%l0, {%r1}], {%r0};",
        "wgmma.fence.sync.aligned;",
        "barrier.cluster.arrive;",
        "mapa.u64 %l0, %l1, 1;",
        "cp.async.bulk.commit_group;",
        "mbarrier.arrive.expect_tx.shared.b64 _, [%l0], 16;",
    ] {
        let error = refusal(&module("", &format!("ret; {instruction}")));
        let headline = error.to_string().lines().next().unwrap().to_owned();
        let opcode = instruction.split('.').next().unwrap();
        assert!(
            matches!(error, LoadError::Unsupported(_)) && headline.contains(opcode),
            "{instruction} gave {error:?}"
        );
    }
}

#[test]
fn a_modifier_is_never_ignored() {
    for opcode in [
        "add.sideways.u32",
        "add.rn.u32",
        "add.sat.u32",
        "add.u32.u32",
        "mul.u32",
        "div.f32",
        "min.sat.f32",
        "add.rz.f16x2",
    ] {
        let message = refusal(&module("", &format!("{opcode} %result, %r0, %r1;"))).to_string();
        assert!(message.lines().next().unwrap().contains(&opcode[..3]), "{message}");
    }
}

#[test]
fn video_instructions_are_refused_where_a_gpu_refuses_them() {
    for instruction in [
        "vadd.u32.u32.u32.add %r0.b0, %r1, %r2, %r3;",
        "vadd.u32.u32.u32 %r0.b0, %r1, %r2;",
        "vadd.u32.u32.u32 %r0, %r1.h2, %r2;",
        "vadd.u32.u32.u32 %r0, -%r1, %r2;",
        "vshl.u32.u32.s32.wrap %r0, %r1, %r2;",
        "vmad.u32.u32.u32 %r0, -%r1, %r2, -%r3;",
        "vadd2.u32.u32.u32 %r0, %r1.h0, %r2, %r3;",
        "vadd4.u32.u32.u32 %r0.b01, %r1, %r2, %r3;",
        "vadd4.u32.u32.u32.sat.add %r0, %r1, %r2, %r3;",
    ] {
        let error = refusal(&module("", instruction));
        assert!(matches!(error, LoadError::Invalid(_)), "{instruction} gave {error:?}");
    }
}

#[test]
fn a_last_parameter_may_have_any_length_or_be_left_out() {
    let sum = "
        .func (.param .b32 total) sum(.param .b32 count, .param .align 4 .b8 words[]) {
            .reg .b32 %left, %word, %sum; .reg .b64 %next; .reg .pred %done;
            ld.param.u32 %left, [count]; mov.u32 %sum, 0; mov.u64 %next, words;
            setp.eq.u32 %done, %left, 0; @%done bra END;
            ld.param.u32 %sum, [words];
        MORE:
            sub.u32 %left, %left, 1; setp.eq.u32 %done, %left, 0; @%done bra END;
            add.u64 %next, %next, 4; ld.param.u32 %word, [%next]; add.u32 %sum, %sum, %word; bra MORE;
        END:
            st.param.b32 [total], %sum; ret;
        }";
    let body = "
        { .param .align 4 .b8 three[12];
          st.param.b32 [three], %id; st.param.b32 [three+4], 20; st.param.b32 [three+8], 300;
          call (%r0), sum, (3, three); }
        { .param .align 4 .b8 one[4]; st.param.b32 [one], 4000; call (%r1), sum, (1, one); }
        call (%r2), sum, (0);
        add.u32 %result, %r0, %r1; add.u32 %result, %result, %r2;";
    check(Shape::linear(1, 40), sum, body, |id| 4320 + id);
}

#[test]
fn arguments_may_have_numbered_names() {
    let subtract = "
        .func (.param .u32 out) subtract(.param .u32 a, .param .u32 b) {
            .reg .u32 %a, %b;
            ld.param.u32 %a, [a]; ld.param.u32 %b, [b]; sub.u32 %a, %a, %b; st.param.u32 [out], %a; ret;
        }";
    let body = "
        .param .u32 %P<3>;
        st.param.u32 [%P0], 100; st.param.u32 [%P1], %id;
        call (%P2), subtract, (%P0, %P1); ld.param.u32 %result, [%P2];";
    check(Shape::linear(1, 4), subtract, body, |id| 100 - id);
}

#[test]
fn a_kernel_lowers_only_its_own_outlined_regions() {
    let functions = "
        .func (.reg .b32 %out) own$_omp_fn$0() { mov.u32 %out, 7; ret; }
        .func (.reg .b32 %out) other$_omp_fn$1() { add.f16x2 %out, %out, %out; ret; }
        .visible .entry other() { .reg .b64 %region; mov.u64 %region, other$_omp_fn$1; ret; }";
    let body = "
        REGION: .callprototype (.reg .b32 _) _ ();
        mov.u64 %l0, own$_omp_fn$0; call (%result), %l0, (), REGION;";
    check(Shape::linear(1, 4), functions, body, |_| 7);
}

#[test]
fn an_unsupported_kernel_does_not_stop_its_neighbours() {
    let other = ".visible .entry other() { .reg .b32 %r; add.f16x2 %r, %r, %r; ret; }";
    check(Shape::linear(1, 4), other, "mov.u32 %result, %id;", |id| id);
}

#[test]
fn missing_symbols_are_named() {
    let no_entry = refusal(&format!("{HEADER} .visible .func test() {{ ret; }}"));
    assert!(matches!(no_entry, LoadError::NotFound(_)), "{no_entry:?}");
    for (declaration, body) in [
        (".extern .func elsewhere();", "call elsewhere;"),
        (".extern .global .u32 elsewhere;", "ld.global.u32 %result, [elsewhere];"),
    ] {
        assert!(refusal(&module(declaration, body)).to_string().contains("elsewhere"));
    }
}

#[test]
fn variables_start_with_their_initializers() {
    let program = Program::load(&module(
        ".global .s16 matrix[2][3] = {{1, -2}, {3}};
         .const .f32 floats[] = {0.1, 0f7F800001};
         .global .align 1024 .b8 blank[3];
         .global .u64 pointer = generic(matrix) + 6;
         .global .u8 packed[] = {9, 0xFF(generic(matrix) + 1), 0xFF00(generic(matrix) + 1)};",
        "",
    ));
    let variable = |name| program.module.variable(name).unwrap();
    let matrix = variable("matrix").start();
    assert_eq!(download(&variable("matrix")), [1i16, -2, 0, 3, 0, 0].map(i16::to_le_bytes).concat());
    assert_eq!(download(&variable("floats")), [0x3dcc_cccd, 0x7f80_0001].map(u32::to_le_bytes).concat());
    assert_eq!((download(&variable("blank")), variable("blank").start() % 1024), (vec![0; 3], 0));
    assert_eq!(download(&variable("pointer")), (matrix + 6).to_le_bytes());
    assert_eq!(download(&variable("packed")), [9, (matrix + 1) as u8, ((matrix + 1) >> 8) as u8]);
}

#[test]
fn an_inner_scope_hides_an_outer_name() {
    let body = "
        mov.u32 %r0, 1;
        { .reg .b32 %r0; mov.u32 %r0, 20; bra SKIP; mov.u32 %r0, 300; SKIP: mov.u32 %result, %r0; }
        { bra SKIP; mov.u32 %r0, 4000; SKIP: }
        add.u32 %result, %result, %r0;";
    check(Shape::linear(1, 1), "", body, |_| 21);
}

#[test]
fn an_indirect_call_needs_no_stack_for_a_function_that_it_cannot_reach() {
    Program::load(&format!(
        "{HEADER}
        .func small() {{ ret; }}
        .func large() {{ .local .b8 frame[300000]; st.local.u8 [frame], 1; ret; }}
        .visible .entry test() {{
            .reg .b64 %pointer;
            call large;
            mov.u64 %pointer, small;
            prototype: .callprototype _ ();
            call %pointer, (), prototype;
            ret;
        }}"
    ));
}

#[test]
fn what_is_over_a_limit_is_refused_by_name() {
    let levels = 0..3000;
    let heads: String = levels.clone().map(|level| format!("L{level}: add.u32 %r0, %r0, 1;\n")).collect();
    let latches: String = levels.rev().map(|level| format!("@%p0 bra L{level};\n")).collect();
    for (declarations, body, named) in [
        ("", "{".repeat(200) + &"}".repeat(200), "128 levels"),
        ("", "{ .param .b8 p[400000]; }".repeat(25), "1000000 registers"),
        ("", heads + &latches, "4000000 blocks"),
        ("", ".local .b8 stack[600000];".into(), "524288 bytes of local memory"),
        (".const .b8 table[70000];", String::new(), "65536 bytes of constants"),
        (".global .b8 vast[1000000000000000];", String::new(), "cannot allocate"),
    ] {
        let message = refusal(&module(declarations, &body)).to_string();
        assert!(message.contains(named), "{named}: {message:.300}");
    }
}

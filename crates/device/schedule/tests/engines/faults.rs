//! What PTX forbids ends a launch with an error that says what happened and where.

use ptxkit_memory::Kind;
use ptxkit_schedule::{FaultKind, LaunchError};

use crate::device::{ENGINES, Program, Shape, answers, check, module};

const SHAPE: Shape = Shape::linear(2, 64);

/// `%p0` holds in one thread, and `%p1` in all the others.
const ONE_THREAD: &str = "setp.eq.u32 %p0|%p1, %id, 101;";

/// Returns each engine's message.
#[track_caller]
fn fault(declarations: &str, body: &str, expected: FaultKind) -> [String; 2] {
    let ptx = module(declarations, &format!("{ONE_THREAD}\n{body}"));
    ENGINES.map(|engine| match answers(&ptx, engine, SHAPE) {
        Err(LaunchError::Fault { kind, message }) if kind == expected => message,
        other => panic!("{engine:?} gave {other:?}, not {expected:?}, for:\n{body}"),
    })
}

#[test]
fn a_message_names_the_kernel_the_thread_and_the_source_line() {
    let body = "
        .loc 1 11 3
        selp.b64 %l0, 0, %answer, %p0;
        .loc 1 12 5
        st.global.u32 [%l0], 1;
        .loc 1 13 1";
    let [interpreted, compiled] = fault(".file 1 \"/src/stencil.cu\"", body, FaultKind::IllegalAddress);
    for part in ["test", "37", "stencil.cu:12"] {
        assert!(interpreted.contains(part), "no {part} in: {interpreted}");
    }
    assert_eq!(compiled, interpreted);
}

#[test]
fn global_accesses_stay_inside_their_allocation() {
    for body in [
        "mov.u64 %l0, 0; ld.global.u32 %result, [%l0];",
        "mov.u64 %l0, 0xdead00000000beec; @%p0 st.u32 [%l0], 1;",
        "mov.u64 %l0, -4; ld.u32 %result, [%l0];",
        // Only the last lane of a contiguous access is outside, and then only the first.
        "ld.global.u32 %result, [%answer+4];",
        "st.global.u32 [%answer+-4], 1;",
        // Only a lane in the middle of a scattered one.
        "selp.b64 %l0, 0x1000, %answer, %p0; ld.global.u32 %result, [%l0];",
        "@%p0 atom.global.add.u32 %result, [%output+512], 1;",
        // Lanes are a constant stride apart, and the first and last are inside only because the address wraps.
        "cvt.u64.u32 %l0, %lane; mad.lo.u64 %l0, %l0, 0xdef7bdef7bdef7c0, %output; ld.global.u32 %result, [%l0];",
    ] {
        fault("", body, FaultKind::IllegalAddress);
    }
}

#[test]
fn the_word_that_ends_a_string_may_be_read_whole() {
    let text = ".global .align 8 .u8 text[10] = {1, 1, 1, 1, 1, 1, 1, 1, 7};";
    check(SHAPE, text, "ld.global.u64 %l0, [text+8]; cvt.u32.u64 %result, %l0;", |_| 7);
    for body in [
        "ld.global.u64 %l0, [text+16];",
        "ld.global.u32 %result, [text+8];",
        "ld.global.v2.u32 {%r0, %result}, [text+8];",
        "st.global.u64 [text+8], 0;",
    ] {
        fault(text, body, FaultKind::IllegalAddress);
    }
}

#[test]
fn the_heap_allows_no_byte_past_a_block_but_the_word_that_holds_its_last() {
    let malloc = ".extern .func (.param .b64 block) malloc(.param .b64 size);";
    let block = "{ .param .b64 size; .param .b64 block; st.param.b64 [size], 21; call (block), malloc, (size);
        ld.param.b64 %l0, [block]; }";
    check(SHAPE, malloc, &format!("{block} st.u8 [%l0+20], 1; atom.or.b32 %r0, [%l0+20], 2;"), |_| 0);
    fault(malloc, &format!("{block} st.u8 [%l0+21], 1;"), FaultKind::IllegalAddress);
    fault(malloc, &format!("{block} ld.u16 %r0, [%l0+20];"), FaultKind::IllegalAddress);
}

#[test]
fn a_freed_block_stays_out_of_reach_once_its_bytes_are_used_again() {
    let declarations =
        ".extern .func (.param .b64 block) malloc(.param .b64 size); .extern .func free(.param .b64 block);";
    let free = "{ .param .b64 block; st.param.b64 [block], %l0; call free, (block); }";
    for size in [24, 5000] {
        let malloc = |register: &str| {
            format!(
                "{{ .param .b64 size; .param .b64 block; st.param.b64 [size], {size}; call (block), malloc, (size);
                ld.param.b64 {register}, [block]; }}"
            )
        };
        let (first, second) = (malloc("%l0"), malloc("%l1"));
        // The store's site has remembered the block by its second trip.
        let twice = format!(
            "{first} mov.u32 %r0, 0; AGAIN: st.u32 [%l0], 1; add.u32 %r0, %r0, 1; setp.eq.u32 %p2, %r0, 2;
            @%p2 bra DONE; {free} {second} bra AGAIN; DONE:"
        );
        for (body, expected) in [
            (twice, "write to address".to_owned()),
            (format!("{first} {free} {second} {free}"), "malloc has not handed out".to_owned()),
            (format!("{first} st.u8 [%l0+{size}], 1;"), format!("byte {size} of an allocation of {size} bytes")),
        ] {
            for message in fault(declarations, &body, FaultKind::IllegalAddress) {
                assert!(message.contains(&expected), "no `{expected}` in: {message}");
            }
        }
    }
}

#[test]
fn a_vector_access_cannot_straddle_the_end() {
    let body = "ld.global.v4.u32 {%r0, %r1, %r2, %result}, [three];";
    fault(".global .align 16 .u32 three[3];", body, FaultKind::IllegalAddress);
}

#[test]
fn a_load_faults_even_if_its_result_is_unused_but_not_in_lanes_that_skip_it() {
    fault("", "mov.u64 %l0, 8; ld.volatile.global.u32 %r0, [%l0];", FaultKind::IllegalAddress);
    let skipped = "
        setp.lt.u32 %p0, %id, 101;
        selp.b64 %l0, %answer, 1, %p0;
        @%p0 st.global.u32 [%l0], 5;
        setp.lt.u32 %p1, %id, 120;
        @%p1 ld.global.u32 %r0, [%answer+32];
        @!%p0 bra DONE;
        ld.global.u32 %result, [%l0];
    DONE:";
    check(SHAPE, "", skipped, |id| if id < 101 { 5 } else { 0 });
}

#[test]
fn host_memory_is_out_of_reach() {
    let host = vec![7u32; 128];
    let body = format!("mad.wide.u32 %l0, %id, 4, {:#x}; st.u32 [%l0], 0;", host.as_ptr().addr());
    fault("", &body, FaultKind::IllegalAddress);
    assert_eq!(std::hint::black_box(host), [7; 128]);
}

#[test]
fn memory_that_an_earlier_launch_used_faults_once_it_is_freed() {
    for engine in ENGINES {
        let program = Program::load(&module("", ""));
        let output = program.upload(&[0; 512]);
        program.launch(engine, SHAPE, &[&output], &[]).unwrap();
        program.memory.free(output.start(), &[Kind::Device]).unwrap();
        let result = program.launch(engine, SHAPE, &[&output], &[]);
        assert!(
            matches!(result, Err(LaunchError::Fault { kind: FaultKind::IllegalAddress, .. })),
            "{engine:?}: {result:?}"
        );
    }
}

#[test]
fn shared_and_local_accesses_stay_inside_their_space() {
    for body in [
        "mov.u64 %l0, tile; mad.wide.u32 %l0, %thread, 4, %l0; st.shared.u32 [%l0+4], 1;",
        "mov.u64 %l0, tile; @%p0 ld.shared.u32 %result, [%l0+-65536];",
        "cvta.shared.u64 %l0, tile; st.u32 [%l0+0x100000], 1;",
        "mov.u64 %l0, tile; st.shared.u32 [%l0], 1; @%p0 red.shared.add.u32 [%l0+256], 1;",
        ".local .b32 depot[4]; mov.u64 %l0, depot; @%p0 st.local.u32 [%l0+0x100000], 1;",
        ".local .b32 depot[4]; cvta.local.u64 %l0, depot; mad.wide.u32 %l0, %id, 0x10000, %l0; ld.u32 %result, [%l0];",
    ] {
        fault(".shared .align 4 .b32 tile[64];", body, FaultKind::IllegalAddress);
    }
}

#[test]
fn constant_memory_is_read_only_and_bounded() {
    for body in [
        "cvta.const.u64 %l0, table; @%p0 st.u32 [%l0], 1;",
        "mov.u64 %l0, table; mad.wide.u32 %l0, %id, 0x10000, %l0; ld.const.u32 %result, [%l0];",
    ] {
        fault(".const .u32 table[4] = {1, 2, 3, 4};", body, FaultKind::IllegalAddress);
    }
}

#[test]
fn an_access_is_aligned_to_its_whole_size() {
    for body in [
        "ld.global.u32 %result, [%output+2];",
        "mad.wide.u32 %l0, %lane, 4, %output; st.global.u32 [%l0+1], 1;",
        "mad.wide.u32 %l0, %lane, 6, %output; ld.global.u32 %result, [%l0];",
        "@%p0 ld.global.v2.u32 {%r0, %result}, [%answer];",
        "@%p0 atom.global.add.u64 %l0, [%answer], 1;",
        "mov.u64 %l0, tile; @%p0 st.shared.u16 [%l0+1], 1;",
        ".local .align 8 .b8 depot[16]; cvta.local.u64 %l0, depot; ld.u64 %l1, [%l0+4]; cvt.u32.u64 %result, %l1;",
    ] {
        fault(".shared .align 4 .b32 tile[64];", body, FaultKind::MisalignedAddress);
    }
}

#[test]
fn a_trap_ends_the_launch_while_other_threads_wait() {
    fault("", "@%p0 trap; bar.sync 0;", FaultKind::Trap);
    let spin = "@%p0 trap; WAIT: ld.volatile.global.u32 %r0, [flag]; setp.eq.u32 %p2, %r0, 0; @%p2 bra WAIT;";
    fault(".global .u32 flag;", spin, FaultKind::Trap);
}

#[test]
fn the_stack_is_finite() {
    fault(".func forever() { call forever; ret; }", "@%p0 call forever;", FaultKind::StackOverflow);
    fault("", "@%p0 alloca.u64 %l0, 0x40000000; @%p0 st.local.u32 [%l0], 1;", FaultKind::StackOverflow);
}

#[test]
fn an_indirect_call_needs_a_function() {
    let call = "any: .callprototype _ (); call %l0, (), any;";
    fault("", &format!("mov.u64 %l0, 0; {call}"), FaultKind::InvalidCall);
    fault("", &format!("mov.u64 %l0, %output; {call}"), FaultKind::InvalidCall);
}

#[test]
fn an_index_past_the_branch_table_or_the_barriers_faults() {
    let branch = "selp.u32 %r0, 2, 0, %p0; table: .branchtargets A, B; brx.idx %r0, table; A: mov.u32 %result, 1; B:";
    fault("", branch, FaultKind::Trap);
    fault("", "mov.u32 %r0, %ntid.x; bar.sync %r0;", FaultKind::IllegalInstruction);
}

#[test]
fn threads_that_can_never_go_on_are_a_deadlock() {
    for body in
        ["shr.u32 %r0, %thread, 5; bar.sync %r0;", "@%p0 barrier.sync 0; @%p1 bar.warp.sync -1; @%p1 barrier.sync 0;"]
    {
        fault("", body, FaultKind::Deadlock);
    }
}

#[test]
fn a_matrix_instruction_needs_a_whole_warp_and_aligned_rows() {
    let product = "@%p0 exit; mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {%r0, %result}, {%r2}, {%r3}, {%r4, %r5};";
    fault("", product, FaultKind::IllegalInstruction);
    let load = "ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%result}, [rows+8];";
    fault(".shared .align 16 .b8 rows[64];", load, FaultKind::MisalignedAddress);
}

/// A core's later blocks are checked at their corners, by what its first block has remembered.
#[test]
fn one_corner_of_a_late_block_is_enough_to_fault() {
    use FaultKind::{IllegalAddress, MisalignedAddress};
    let shape = Shape::new([1, 64, 1], [16, 8, 2]);
    // Each runs in every block, with `%r0` as 1 in the last and else 0, and `%r6` for `%id`. The buffer has 65536 bytes.
    for (index, scale, kind) in [
        ("add.s32 %r1, %r6, %r0", "mul.wide.s32 %l0, %r1, 4", IllegalAddress),
        ("sub.s32 %r2, 16383, %r6; sub.s32 %r1, %r2, %r0", "mul.wide.s32 %l0, %r1, 4", IllegalAddress),
        (
            "mov.u32 %r2, %tid.z; mul.lo.s32 %r3, %r2, %r0; add.s32 %r1, %r6, %r3",
            "mul.wide.u32 %l0, %r1, 4",
            IllegalAddress,
        ),
        ("mov.u32 %r2, %tid.y; mul.lo.s32 %r1, %r2, %r0", "mul.wide.s32 %l0, %r1, -4", IllegalAddress),
        // The corners are aligned, and some rows between them are not.
        (
            "mov.u32 %r2, %tid.z; mov.u32 %r3, %tid.y; add.s32 %r4, %r2, %r3; mul.lo.s32 %r1, %r4, %r0",
            "mul.wide.u32 %l0, %r1, 1",
            MisalignedAddress,
        ),
        // Had the index not wrapped, all would be inside.
        (
            "mad.lo.s32 %r1, %r0, 0x7fffff80, %thread",
            "mul.wide.s32 %l1, %r1, 4; mul.wide.s32 %l2, %r0, 0x7fffff80; mad.lo.s64 %l0, %l2, -4, %l1",
            IllegalAddress,
        ),
        (
            "mad.lo.s32 %r1, %r0, -128, %thread",
            "mul.wide.u32 %l1, %r1, 4; mul.wide.u32 %l2, %r0, -128; mad.lo.s64 %l0, %l2, -4, %l1",
            IllegalAddress,
        ),
        // Seven such steps come round to 4.
        (
            "mov.u32 %r2, %tid.y; mul.lo.s32 %r1, %r2, %r0",
            "cvt.u64.u32 %l1, %r1; mul.lo.u64 %l0, %l1, 0xb6db6db6db6db6dc",
            IllegalAddress,
        ),
    ] {
        let load = "ld.param.u64 %l3, [output]; add.s64 %l4, %l3, %l0; ld.global.u32 %result, [%l4];";
        let in_block = |last| {
            format!(
                "mov.u32 %r7, %ctaid.y; mad.lo.s32 %r6, %r7, 256, %thread; div.u32 %r0, %r7, {last}; {index}; {scale}; {load}"
            )
        };
        for engine in ENGINES {
            answers(&module("", &in_block(64)), engine, shape).unwrap();
            let result = answers(&module("", &in_block(63)), engine, shape).map(drop);
            assert!(matches!(&result, Err(LaunchError::Fault { kind: it, .. }) if *it == kind), "{index}: {result:?}");
        }
    }
}

#[test]
fn the_last_block_of_a_run_is_enough_to_fault_and_is_named() {
    let ptx = module("", "ld.param.u64 %l0, [output]; mad.wide.s32 %l1, %id, 4, %l0; ld.global.u32 %result, [%l1+4];");
    let [interpreted, compiled] =
        ENGINES.map(|engine| answers(&ptx, engine, Shape::linear(700, 128)).unwrap_err().to_string());
    assert!(interpreted.contains("699") && interpreted.contains("127"), "{interpreted}");
    assert!(compiled.contains("699") && compiled.contains("127"), "{compiled}");
}

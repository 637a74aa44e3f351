//! What Makefiles pass to nvcc and clang.

use std::fs;

use crate::{KERNEL_PROGRAM, Project, finish};

#[test]
fn the_runtime_picks_the_best_image_for_the_board() {
    let project = Project::new();
    let value = "#ifdef __CUDA_ARCH__\n#define VALUE __CUDA_ARCH__ / 3.0\n#else\n#define VALUE 0\n#endif\n";
    project.write("k.cu", &[value, KERNEL_PROGRAM].concat());
    project
        .ptxkit("cc -gencode arch=compute_61,code=sm_61 --offload-arch=sm_75 -arch=90a --save-temps k.cu")
        .succeeds();
    let on = |board| finish(project.command(project.path("a.out")).env("PTXKIT_CPU_ARCH", board));
    for (board, expected) in [("sm_70", "610\n"), ("sm_75", "750\n"), ("sm_90", "900\n"), ("sm_120", "750\n")] {
        assert_eq!(on(board).succeeds(), expected, "{board}");
    }
    assert!(on("sm_52").stderr.contains("holds PTX for sm_61, sm_75, sm_90a"));
    assert!(project.read("k-6.sm_75.ptx").contains(".target sm_75"));
}

#[test]
fn run_presents_the_board_that_it_builds_for() {
    let project = Project::new();
    project.write(
        "k.cu",
        r#"#include <cstdio>
        int main() {
          cudaDeviceProp board;
          cudaGetDeviceProperties(&board, 0);
          printf("%d%d runs %d", board.major, board.minor, __CUDA_ARCH_LIST__);
        }"#,
    );
    for (flags, settings, expected) in [
        ("-arch=sm_90a", &[][..], "90 runs 900"),
        ("-arch=sm_90a", &[("PTXKIT_CPU_ARCH", "sm_75")], "75 runs 900"),
        ("-arch=61;75;90", &[("PTXKIT_ARCH", "cpu")], "75 runs 750"),
        ("-arch=sm_90a", &[("PTXKIT_ARCH", "sm_61")], "61 runs 610"),
    ] {
        let mut command = project.ptxkit_command(&format!("run {flags} k.cu"));
        assert_eq!(finish(command.envs(settings.iter().copied())).succeeds(), expected, "{flags} {settings:?}");
    }
    finish(project.ptxkit_command("cc k.cu").env("PTXKIT_ARCH", "fast")).fails(1, "PTXKIT_ARCH is `cpu`, or");

    // The device of a whole program is in ptxkit's own process.
    project.write("a.c", "int main(void) { return __CUDA_ARCH__ / 10; }");
    assert_eq!(project.ptxkit("run -arch=sm_90 a.c").status, Some(90));
}

#[test]
fn nvccs_other_stages_make_an_archive_run_a_program_or_only_check() {
    let project = Project::new();
    project.write("one/part.c", "int one(void) { return 1; }").write("two/part.c", "int two(void) { return 2; }");
    project.write(
        "main.c",
        "int one(void), two(void);\nint main(int count, char **words) { return one() + two() + 10 * count; }",
    );
    project.write("out/libparts.a", "an older file").ptxkit("cc -c one/part.c -odir one").succeeds();
    project.ptxkit("cc --lib one/part.o two/part.c -odir out -o libparts.a").succeeds();
    assert_eq!(project.ptxkit("cc main.c -Lout -lparts -run -run-args a,b").status, Some(33));
    assert_eq!(project.ptxkit("cc -MM main.c -odir out").succeeds(), "out/main.o: main.c\n");

    project.write("runtime.c", "#include <cuda_runtime_api.h>\nint main(void) { return cudaFree(0); }");
    project.ptxkit("cc -cudart none runtime.c").fails(1, "cudaFree");

    let macros =
        "#if !defined __CUDACC_EXTENDED_LAMBDA__ || !defined __CUDACC_RELAXED_CONSTEXPR__\n#error no macro\n#endif\n";
    project.write("k.cu", macros).ptxkit("cc -fsyntax-only k.cu").fails(1, "no macro");
    project.ptxkit("cc -fsyntax-only --extended-lambda --expt-relaxed-constexpr k.cu").succeeds();
    assert!(!project.path("k.o").exists());
}

#[test]
fn flags_for_device_code_show_in_the_ptx() {
    let project = Project::new();
    project.write(
        "k.cu",
        "__device__ void unused() {}\n__global__ void k(float *p) { p[0] /= p[1]; p[2] = __fdiv_rn(p[2], p[1]); }",
    );
    let finished = project.ptxkit("cc -ptx -prec-div=false -keep-device-functions k.cu -o -");
    for part in ["div.full.f32", "div.rn.f32", "_Z6unusedv"] {
        assert!(finished.succeeds().contains(part), "no {part} in {}", finished.stdout);
    }
    assert!(project.ptxkit("cc --list-gpu-arch").succeeds().starts_with("compute_50\ncompute_52\n"));
    assert!(project.ptxkit("cc -code-ls -arch-ls").succeeds().contains("\narch=compute_80,code=sm_80\n"));
}

#[test]
fn stubs_stay_apart_and_templates_merge_under_both_folding_linkers() {
    let project = Project::new();
    let case = concat!(env!("CARGO_MANIFEST_DIR"), "/../../cases/cuda/folded_stubs");
    let sources = ["main.cu", "other.cu"].map(|name| format!("{case}/{name}"));
    finish(project.ptxkit_command("cc -c -O2 -ffunction-sections").args(sources)).succeeds();
    for linker in ["lld", "gold"] {
        project.ptxkit(&format!("cc -fuse-ld={linker} -Wl,--icf=all,--gc-sections main.o other.o")).succeeds();
        assert_eq!(project.start("a.out").succeeds(), "ok\n", "{linker}");
    }
}

#[test]
fn response_files_nest_and_may_come_from_windows() {
    let project = Project::new();
    project.write("my file.c", "WORD").write("inner", "-DWORD=found");
    project.write("outer", "\u{feff}-E -P\r\n\"my file.c\"\r\n--options-file inner\r\n");
    assert_eq!(project.ptxkit("cc @outer").succeeds().trim(), "found");
    project.write("loop", "@loop").ptxkit("cc @loop").fails(1, "includes itself");
    project.write("open", "'k.cu").ptxkit("cc @open").fails(1, "does not end");
    fs::write(project.path("wide"), b"\xff\xfe-\0c\0").unwrap();
    project.ptxkit("cc @wide").fails(1, "UTF-16");
    project.ptxkit("cc @absent").fails(1, "cannot read absent");
}

#[test]
fn preprocessing_and_dependency_rules_know_both_sides() {
    let project = Project::new();
    project.write("k.cu", "#ifdef __CUDA_ARCH__\n#include \"device.h\"\n#else\n#include \"host.h\"\n#endif");
    project.write("device.h", "int on_device;").write("host.h", "int on_host;");
    assert!(project.ptxkit("cc -E k.cu").succeeds().contains("int on_host;"));
    assert!(project.ptxkit("cc -E --cuda-device-only k.cu").succeeds().contains("int on_device;"));
    assert_eq!(project.ptxkit("cc -MM k.cu").succeeds(), "k.o: k.cu host.h\nk.o: k.cu device.h\n");
    project.ptxkit("cc -MMD -c k.cu").succeeds();
    assert_eq!(project.read("k.d"), "k.o: k.cu host.h\nk.o: k.cu device.h\n");
    project.ptxkit("cc -MMD -MF k.d -ptx k.cu").succeeds();
    assert_eq!(project.read("k.d"), "k.ptx: k.cu device.h\n");
}

#[test]
fn the_chosen_host_compiler_compiles_host_code_and_links() {
    let project = Project::new();
    project.write_script("wrapper", "exec gcc -DSTATUS=7 \"$@\"");
    project.write("main.cpp", "#include <string>\nint main() { return std::string(STATUS, 'x').size(); }");
    project.ptxkit("cc -ccbin ./wrapper main.cpp").succeeds();
    assert_eq!(project.start("a.out").status, Some(7));
    project.ptxkit("cc -ccbin absent main.cpp").fails(1, "cannot start absent");
}

#[test]
fn a_toolkit_replaces_our_headers_math_and_runtime() {
    let project = Project::new();
    project.write("k.cu", "").write("kit/include/cuda_runtime.h", "").write("kit/bin/ptxas", "");
    project.ptxkit("cc --cuda-path=kit k.cu").fails(1, "it has no nvvm/libdevice");
    project.write("kit/nvvm/libdevice/libdevice.10.bc", "").write("kit/lib/libcudart.so.13", "");
    let jobs = project.ptxkit("cc -### --cuda-path=kit k.cu").stderr;
    assert!(jobs.contains("kit/lib/libcudart.so.13") && jobs.contains("kit/include"), "{jobs}");
    assert!(["prelude.h", "library.c", "libcudart.so.12"].iter().all(|ours| !jobs.contains(ours)), "{jobs}");
    project.ptxkit("run --cuda-path=kit k.cu").fails(125, "runs only on a GPU");
}

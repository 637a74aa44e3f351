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

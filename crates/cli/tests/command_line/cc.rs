use std::fs;

use crate::{KERNEL_PROGRAM, Project, finish};

#[test]
fn cuda_c_cpp_objects_and_libraries_link_into_one_program() {
    let project = Project::new();
    project.write(
        "src/shared.cu",
        "__global__ void fill(int *p) { *p = 1000; }\nvoid launch(int *p) { fill<<<1, 1>>>(p); }",
    );
    project.write("archived.c", "int archived(void) { int class = 200; return class; }");
    project.write("plain.c", "#include <cuda_runtime.h>\nint plain(void) { return make_int2(30, 0).x; }");
    project.write(
        "main.cpp",
        r#"#include <cstdio>
        #include <cuda_runtime.h>
        extern "C" int archived(), plain();
        void launch(int *);
        int main() {
          int *p;
          cudaMallocManaged(&p, sizeof *p);
          launch(p);
          cudaDeviceSynchronize();
          printf("%d\n", *p + archived() + plain() + LAST);
        }"#,
    );
    project.ptxkit("cc -shared -Xcompiler -fPIC src/shared.cu -o libshared.so").succeeds();
    project.ptxkit("cc -c archived.c plain.c").succeeds();
    finish(project.command("ar").args(["rc", "libarchived.a", "archived.o"])).succeeds();
    project.ptxkit("cc -std=c++17 -DLAST=4 main.cpp plain.o -L. -larchived ./libshared.so -lcudart").succeeds();
    assert_eq!(project.start("a.out").succeeds(), "1234\n");
}

#[test]
fn ptx_is_optimised_has_line_tables_and_follows_the_architecture() {
    let project = Project::new();
    project.write(
        "k.cu",
        "__global__ void k(float *p) {\n  atomicAdd(p, expf(*p) + logf(*p) + sqrtf(*p) + rsqrtf(*p));\n}",
    );
    let finished = finish(project.ptxkit_command("cc -ptx k.cu -o -").env("PTXKIT_CPU_ARCH", "sm_75"));
    let ptx = finished.succeeds();
    for expected in
        [".target sm_75\n", "sqrt.rn.f32", "rsqrt.approx.f32", "fma.rn.f32", "atom.global.add.f32", ".loc\t1 2 "]
    {
        assert!(ptx.contains(expected), "no `{expected}` in:\n{ptx}");
    }
    assert_eq!(ptx.matches(".file").count(), 1, "lines belong to the user's file, not to our headers");
    assert!(!ptx.contains("call") && !ptx.contains("bra"), "{ptx}");

    project.ptxkit("cc -S -arch=sm_61 -O0 -g0 k.cu").succeeds();
    let ptx = project.read("k.ptx");
    assert!(ptx.contains(".target sm_61\n") && ptx.contains(".local") && !ptx.contains(".loc\t"), "{ptx}");
}

#[test]
fn printed_jobs_are_not_run_and_work_in_a_shell() {
    let project = Project::new();
    project.write("k.cu", "int main() {}").write("a.c", "int main(void) { return 7; }");
    let finished = project.ptxkit("cc -### k.cu -o k");
    finished.succeeds();
    let steps = [
        "library.c",
        "--cuda-device-only",
        "# preparing",
        "-emit-llvm",
        "# repairing",
        "-disable-llvm-passes",
        "# packing the PTX of k.cu",
        "--cuda-host-only",
        "-fuse-ld=lld",
        "cp ",
    ];
    assert_eq!(finished.stderr.lines().count(), steps.len(), "{}", finished.stderr);
    assert!(finished.stderr.lines().zip(steps).all(|(line, step)| line.contains(step)), "{}", finished.stderr);
    assert!(!project.path("k").exists());

    let job = project.ptxkit("cc -### -c a.c").stderr;
    finish(project.command("sh").args(["-c", &job])).succeeds();
    assert!(project.path("a.o").exists());
}

#[test]
fn a_source_saved_on_windows_gives_the_same_program() {
    let project = Project::new();
    let text = format!("\u{feff}// größe\n#define VALUE \\\n 5\n{}", KERNEL_PROGRAM.trim_end());
    project.write("my kernel.cu", &text.replace('\n', "\r\n"));
    finish(project.ptxkit_command("cc").args(["my kernel.cu", "-o", "my program"])).succeeds();
    assert_eq!(project.start("my program").succeeds(), "15\n");
}

#[test]
fn device_code_that_could_not_load_is_refused_by_name() {
    let project = Project::new();
    for (source, message) in [
        (
            "extern \"C\" __device__ float __nv_zetaf(float);\n__global__ void k(float *p) { *p = __nv_zetaf(*p); }",
            "math function `zetaf` is not supported",
        ),
        (
            "__device__ int far(int);\n__global__ void k(int *p) { *p = far(1); }",
            "`far(int)` is not defined in this file",
        ),
    ] {
        project.write("k.cu", source).ptxkit("cc -c k.cu").fails(1, message);
        assert!(!project.path("k.o").exists());
    }
}

#[test]
fn a_function_named_like_one_of_opencl_does_not_reach_the_math_library() {
    let project = Project::new();
    let own = "__device__ __noinline__ float pown(float, int) { return 0; }\n\
               __device__ int exponent = 4;\n\
               #define VALUE (pow(2.0f, exponent) + pown(2, 4))\n";
    project.write("k.cu", &[own, KERNEL_PROGRAM].concat());
    assert_eq!(project.ptxkit("run k.cu").succeeds(), "48\n");
}

#[test]
fn a_failed_build_loses_nothing() {
    let project = Project::new();
    project.write("main.c", "int missing(void);\nint main(void) { return missing(); }").write("app", "older");
    project.ptxkit("cc main.c -o app").fails(1, "undefined symbol: missing");
    assert_eq!(project.read("app"), "older");

    fs::hard_link(project.path("main.c"), project.path("alias")).unwrap();
    project.ptxkit("cc -c main.c -o alias").fails(1, "would overwrite the input main.c");
    project.ptxkit("cc absent.cu").fails(1, "cannot read absent.cu");
    project.write("good.c", "int main(void) {}").ptxkit("cc good.c -o no/folder").fails(1, "cannot write no/folder");
}

#[test]
fn a_program_outlives_the_ptxkit_that_built_it() {
    let project = Project::new();
    let fetched = ptxkit_toolchain::Store::folder().unwrap();
    fs::create_dir_all(project.path("data/ptxkit")).unwrap();
    std::os::unix::fs::symlink(fetched, project.path("data/ptxkit/toolchain")).unwrap();
    project.write("k.cu", KERNEL_PROGRAM);
    finish(project.ptxkit_command("cc -DVALUE=2 k.cu").env("XDG_DATA_HOME", project.path("data"))).succeeds();

    // As after an upgrade: the build's own folder is gone, and the lasting link leads to another.
    let own = fs::read_dir(project.path("data/ptxkit/runtime")).unwrap().next().unwrap().unwrap().path();
    fs::rename(own, project.path("newer")).unwrap();
    let link = project.path("data/ptxkit/lib/libcudart.so.12");
    fs::remove_file(&link).unwrap();
    std::os::unix::fs::symlink(project.path("newer/lib/libcudart.so.12"), link).unwrap();
    assert_eq!(project.start("a.out").succeeds(), "6\n");
}

#[test]
fn odd_file_names_and_comments_give_ptx_that_nvidia_can_read() {
    let project = Project::new();
    project.write("\"ü\".cu", "__global__ void k() { asm volatile(\"membar.gl; // größe\"); }");
    let finished = project.ptxkit("cc -ptx \"ü\".cu -o -");
    let ptx = finished.succeeds();
    assert!(ptx.is_ascii() && ptx.contains(r#"/\042\303\274\042.cu""#) && ptx.contains("membar.gl"), "{ptx}");
}

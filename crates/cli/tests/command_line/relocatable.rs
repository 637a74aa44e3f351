//! Device code that is linked across files.

use std::fs;

use crate::{Project, finish};

const COUNTER: &str = "__device__ int total = 40;
    __device__ int twice(int);
    static __global__ void add() { total += twice(1); }
    void bump() { add<<<1, 1>>>(); }";

const TWICE: &str = "__device__ int twice(int x) { return 2 * x; }";

/// Its kernel is named like that of `COUNTER`.
const MAIN: &str = r#"extern __device__ int total;
    void bump();
    static __global__ void add() { printf("%d\n", total + 100); }
    int main() { bump(); add<<<1, 1>>>(); return cudaDeviceSynchronize(); }"#;

fn tool(project: &Project, line: &str) {
    let mut words = line.split(' ');
    finish(project.command(words.next().unwrap()).args(words)).succeeds();
}

#[test]
fn objects_archives_and_shared_libraries_link_with_ptxkit_or_another_linker() {
    let project = Project::new();
    project.write("counter.cu", COUNTER).write("twice.cu", TWICE).write("main.cu", MAIN);
    project.write("unused.cu", "__device__ int absent();\n__global__ void k(int *p) { *p = absent(); }");
    project.ptxkit("cc -dc -Xcompiler -fPIC -arch=sm_70 counter.cu twice.cu main.cu unused.cu").succeeds();
    tool(&project, "ar rc libparts.a twice.o counter.o");
    tool(&project, "ar rcT libthin.a unused.o twice.o counter.o");
    let prints = |expected| assert_eq!(project.start("a.out").succeeds(), expected);
    let links = |line: &str| {
        project.ptxkit(&format!("cc {line}")).succeeds();
        prints("142\n");
    };
    links("main.o counter.o twice.o");
    links("main.o -L. -lparts -Wl,--gc-sections,--icf=all -s");
    links("main.o libthin.a libparts.a");
    links("-ccbin g++ main.o libparts.a");

    project.ptxkit("cc -dlink main.o -L. -lparts -o linked.o").succeeds();
    links("main.o linked.o libparts.a");
    let runtime = ptxkit_toolchain::data_dir().unwrap().join("lib");
    let mut plain = project.command("g++");
    plain.args(["main.o", "linked.o", "libparts.a", "-lcudart", "-L"]).arg(&runtime);
    finish(plain.args(["-Xlinker", "-rpath", "-Xlinker"]).arg(&runtime)).succeeds();
    prints("142\n");

    // The library and the program each have device code of their own, and both have `twice`.
    project.ptxkit("cc -shared counter.o twice.o -o libcounter.so").succeeds();
    project.write(
        "user.cu",
        r#"extern __device__ int total;
        __device__ int twice(int);
        __global__ void show(int seen) { printf("%d\n", twice(seen)); }
        void bump();
        int main() {
          int seen = 0;
          bump();
          cudaMemcpyFromSymbol(&seen, total, sizeof seen);
          show<<<1, 1>>>(seen);
          return cudaDeviceSynchronize();
        }"#,
    );
    project.ptxkit("cc -rdc=true user.cu twice.o ./libcounter.so").succeeds();
    prints("84\n");
    project.ptxkit("cc main.o ./libcounter.so").fails(1, "the device code of ./libcounter.so is its own");

    let undefined = project.ptxkit("cc main.o counter.o");
    undefined.fails(1, "undefined symbol `twice(int)`");
    undefined.fails(1, "counter.o");
    fs::copy(project.path("twice.o"), project.path("again.o")).unwrap();
    project.ptxkit("cc main.o counter.o twice.o again.o").fails(1, "duplicate symbol `twice(int)`");
    project.ptxkit("cc -arch=sm_61 main.o libparts.a").fails(1, "no PTX that runs on sm_61, only sm_70");
    prints("84\n");
}

#[test]
fn sources_of_one_name_stay_apart_and_each_architecture_is_linked() {
    let project = Project::new();
    let part = "__device__ int arch();
        static __global__ void k() { printf(\"%d \", arch() + NUMBER); }
        void LAUNCH() { k<<<1, 1>>>(); }";
    for (folder, number) in [("a", 1), ("b", 2)] {
        project
            .write(&format!("{folder}/part.cu"), &format!("#define NUMBER {number}\n#define LAUNCH {folder}\n{part}"));
        finish(project.ptxkit_command("cc -dc -arch=sm_61 part.cu").current_dir(project.path(folder))).succeeds();
    }
    project.write(
        "main.cu",
        "#ifdef __CUDA_ARCH__\n__device__ int arch() { return __CUDA_ARCH__; }\n#endif
         void a(), b();
         int main() { a(); b(); return cudaDeviceSynchronize(); }",
    );
    project.ptxkit("cc -fgpu-rdc -arch=70;86 main.cu a/part.o b/part.o").succeeds();
    for (board, expected) in [("sm_80", "701 702 "), ("sm_89", "861 862 ")] {
        assert_eq!(finish(project.command(project.path("a.out")).env("PTXKIT_CPU_ARCH", board)).succeeds(), expected);
    }
}

#[test]
fn a_ptx_file_joins_the_link_and_the_cache_watches_it() {
    let project = Project::new();
    project.write(
        "main.cu",
        r#"extern __device__ int value;
        __global__ void show() { printf("%d", value); }
        int main() { show<<<1, 1>>>(); return cudaDeviceSynchronize(); }"#,
    );
    for value in ["5", "6"] {
        let module = ".version 7.0\r\n.target sm_52\r\n.address_size 64\r\n.visible .global .align 4 .u32 value";
        project.write("value.ptx", &format!("\u{feff}{module} = {value};\r\n"));
        assert_eq!(project.ptxkit("run -rdc=true main.cu value.ptx").succeeds(), value);
    }
}

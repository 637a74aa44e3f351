//! What users see of the rewriting of nvcc's dialect. The forms themselves are among the cases.

use crate::Project;

const LANE: &str = "// Only nvcc takes this.
__device__ unsigned lane() { unsigned n; asm(\"mov.u32 %0, %laneid;\" : \"=r\"(n)); return n; }
";

#[test]
fn errors_and_faults_keep_the_users_files_and_lines() {
    let project = Project::new();
    let source = "#include \"na\u{ef}ve \\.h\"
        struct Tally { int count = 0; };
        __global__ void store(int *cells) { __shared__ Tally tally; tally.count = lane();
          cells[tally.count] = VALUE;
        }
        int main() { store<<<1, 1>>>(nullptr); return cudaDeviceSynchronize() != cudaSuccess; }";
    project.write(
        "na\u{ef}ve \\.h",
        &format!("{LANE}struct Late {{ __device__ int f(); }}; int Late::f() {{ return 1; }}"),
    );
    project.write("k.cu", source);
    let refused = project.ptxkit("cc -DVALUE=unknown k.cu");
    refused.fails(1, "k.cu:4:");
    assert_eq!(refused.stderr.matches("error: ").count(), 2, "{}", refused.stderr);
    project.ptxkit("run -g -DVALUE=1 k.cu").fails(1, "k.cu:4");
}

#[test]
fn a_rewritten_source_has_its_rules_for_make_and_builds_the_same_each_time() {
    let project = Project::new();
    project.write("lane.h", LANE).write("k.cu", "#include \"lane.h\"\n__global__ void k(int *to) { *to = lane(); }");
    let build = |flags: &str| {
        project.ptxkit(&format!("cc -c -g -Wall -Werror -MD {flags} k.cu")).succeeds();
        assert!(project.read("k.d").starts_with("k.o: k.cu") && project.read("k.d").contains("lane.h"));
        std::fs::read(project.path("k.o")).unwrap()
    };
    for flags in ["", "-std=c++20 -rdc=true"] {
        assert!(build(flags) == build(flags), "{flags}");
    }
}

#[test]
fn what_stays_refused_comes_with_advice() {
    let project = Project::new();
    for (source, advice) in [
        ("__global__ void k() { k<<<1, 1>>>(); }", "under -rdc=true"),
        ("int f(); __host__ __device__ int g() { return f(); } __global__ void k() { g(); }", "#ifndef __CUDA_ARCH__"),
        ("__global__ void k(const void **to) { *to = &threadIdx; }", "copy one first"),
        ("__global__ void __cluster_dims__(2, 1, 1) k() {}", "`__cluster_dims__` of more than one block"),
    ] {
        project.write("k.cu", source).ptxkit("cc -c k.cu").fails(1, advice);
    }
}

#[test]
fn cccl_gets_the_standard_that_it_needs() {
    let project = Project::new();
    project.write("k.cu", "#include <cuda/std/type_traits>\nint main() { return !cuda::std::is_void<void>::value; }");
    let run = project.ptxkit("run -std=c++14 k.cu");
    run.succeeds();
    assert!(run.stderr.contains("as C++17"), "{}", run.stderr);
}

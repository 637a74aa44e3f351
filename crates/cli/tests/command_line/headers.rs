//! The CUDA headers with other standards, boards and compilers. `cases/cuda` checks what they compute.

use crate::{Project, finish};

const HEADERS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../sysroot/include");

#[test]
fn common_idioms_compile_for_old_and_new_boards_without_warnings() {
    let project = Project::new();
    project.write("idioms.cu", include_str!("../programs/idioms.cu"));
    project.ptxkit("cc -c -std=c++11 -arch=sm_52 -Wall -Wno-unused -Werror idioms.cu").succeeds();
    project.ptxkit("cc -ptx -std=c++20 -arch=sm_90 idioms.cu").succeeds();
    assert!(project.read("idioms.ptx").contains("atom.add.noftz.f16x2"));
}

#[test]
fn host_compilers_read_the_headers_and_compute_with_halves() {
    let project = Project::new();
    let headers = "cuda_fp4 mma cooperative_groups/reduce cuda_pipeline cuComplex math_constants";
    let includes = String::from_iter(headers.split(' ').map(|name| format!("#include <{name}.h>\n")));
    project.write("types.c", &format!("{includes}__half_raw one = {{0x3c00}};\n"));
    project.write("sum.cpp", &format!("{includes}int main() {{ return half(2048) + half(3) == half(2052) ? 0 : 1; }}"));
    let strict = ["-Wall", "-Wextra", "-pedantic", "-Werror", "-I", HEADERS];
    finish(project.command("cc").args(strict).args(["-std=c99", "-c", "types.c"])).succeeds();
    finish(project.command("c++").args(strict).args(["-std=c++11", "sum.cpp"])).succeeds();
    project.start("a.out").succeeds();
}

#[test]
fn wrappers_of_the_api_find_what_they_include() {
    let project = Project::new();
    project.write(
        "a.cpp",
        r#"#include <cuda_runtime_api.h>
        static_assert(CHAR_BIT == 8, "");
        #include <cstdio>
        #include <nvFatbin.h>
        #include <nv_decode.h>
        int main() { return puts(__cu_demangle("_Z5twicePf", nullptr, nullptr, nullptr)) < NVFATBIN_SUCCESS; }"#,
    );
    finish(project.command("c++").args(["-I", HEADERS, "a.cpp"])).succeeds();
    assert_eq!(project.start("a.out").succeeds(), "twice(float*)\n");
}

#[test]
fn a_closed_library_is_explained() {
    let project = Project::new();
    project.write("a.cu", "#include <cublas_v2.h>\n");
    project.ptxkit("cc -c a.cu").fails(1, "NVIDIA's cuBLAS. Build against a CUDA toolkit with --cuda-path=DIR");
}

#[test]
fn libcudacxx_has_device_atomics() {
    let project = Project::new();
    let kernel = "__global__ void add(cuda::atomic<int, cuda::thread_scope_block> *sum) {
                    sum->fetch_add(1, cuda::memory_order_acquire);
                  }";
    project.write("a.cu", &format!("#include <cuda/atomic>\n{kernel}"));
    assert!(project.ptxkit("cc -ptx -arch=sm_80 a.cu -o -").succeeds().contains("atom.add.acquire.cta"));
}

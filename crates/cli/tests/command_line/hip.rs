//! HIP's build tools, and what is refused. `cases/hip` checks what its programs compute.

use crate::build_systems::with_toolkit;
use crate::{Project, finish};

const SOURCES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/projects/hip");

#[test]
fn make_finds_hipcc_through_hipconfig() {
    let project = Project::plain();
    let mut make = with_toolkit(&project, "make");
    make.args(["-s", "-f", &format!("{SOURCES}/Makefile"), &format!("VPATH={SOURCES}")]);
    assert_eq!(finish(&mut make).succeeds(), "HIP 6.2.0 for nvidia\n");
    assert_eq!(project.start("triple").succeeds(), "42\n");
    finish(with_toolkit(&project, "hipcc").arg("a.hip").env("HIP_PLATFORM", "amd")).fails(1, "HIP_PLATFORM is amd");
}

#[test]
fn cmake_takes_hipcc_as_its_compiler_and_finds_the_package() {
    let project = Project::plain();
    finish(with_toolkit(&project, "cmake").args(["-S", SOURCES, "-B", ".", "-DCMAKE_CXX_COMPILER=hipcc"])).succeeds();
    finish(with_toolkit(&project, "cmake").args(["--build", "."])).succeeds();
    assert_eq!(project.start("triple").succeeds(), "42\n");
}

#[test]
fn a_module_from_genco_runs_and_is_checked() {
    let project = Project::new();
    project.write(
        "kernel.hip",
        "#include <hip/hip_runtime.h>\nextern \"C\" __global__ void race(int *cell) { *cell = hipThreadIdx_x; }\n",
    );
    project.write(
        "main.cpp",
        r#"#include <hip/hip_runtime.h>
        int main() {
          hipModule_t module;
          hipFunction_t race;
          void *cell, *arguments[] = {&cell};
          return hipModuleLoad(&module, "kernel.co") || hipModuleGetFunction(&race, module, "race") ||
                 hipMalloc(&cell, 4) || hipModuleLaunchKernel(race, 1, 1, 1, 64, 1, 1, 0, 0, arguments, 0) ||
                 hipDeviceSynchronize();
        }"#,
    );
    project.ptxkit("cc --genco kernel.hip -o kernel.co").succeeds();
    project.ptxkit("run -x hip main.cpp").succeeds();
    project.ptxkit("run --check -x hip main.cpp").fails(66, "kernel.hip:2");
}

#[test]
fn code_for_amd_alone_is_refused_as_that() {
    let project = Project::new();
    for body in ["*out = __builtin_amdgcn_workitem_id_x();", "asm(\"v_mov_b32 %0, 1\" : \"=v\"(*out));"] {
        project.write("a.hip", &format!("#include <hip/hip_runtime.h>\n__global__ void k(int *out) {{ {body} }}\n"));
        project.ptxkit("cc -c a.hip").fails(1, "that is for AMD's GPUs alone");
    }
    project.ptxkit("cc -c -D__HIP_PLATFORM_AMD__ a.hip").fails(1, "selects code for AMD's GPUs");
    project.ptxkit("run --offload-arch=gfx942 a.hip").fails(125, "`gfx942` is for AMD's GPUs");
}

#[test]
fn every_header_serves_old_boards_and_standards_and_a_host_compiler() {
    let project = Project::new();
    let headers = "runtime fp16 bf16 bfloat16 fp8 complex cooperative_groups math_constants vector_types";
    let includes = String::from_iter(headers.split(' ').map(|name| format!("#include <hip/hip_{name}.h>\n")));
    project.write("a.cpp", &format!("{includes}__hip_fp8_e4m3 small;\nhip_bfloat16 older;\n"));
    project.ptxkit("cc -c -x hip -std=c++11 -arch=sm_52 -Wall -Wextra -Werror a.cpp").succeeds();
    project.ptxkit("cc -c -ccbin g++ -std=c++11 -Wall -Wextra -pedantic -Werror a.cpp").succeeds();
}

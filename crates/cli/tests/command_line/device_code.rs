//! What the PTX of a source says, where a run on the CPU device cannot tell.

use crate::{Project, finish};

fn ptx_of(flags: &str, source: &str) -> String {
    let project = Project::new();
    let ptx = project.write("k.cu", source).ptxkit(&format!("cc -ptx -g0 {flags} k.cu -o -")).succeeds().to_owned();
    let arch = ptx.lines().find_map(|line| line.strip_prefix(".target ")).unwrap();
    finish(project.write("k.ptx", &ptx).command(ptxkit_cases::ptxas()).args(["-arch", arch, "k.ptx"])).succeeds();
    ptx
}

/// From the name of a kernel to the next.
fn kernel<'a>(ptx: &'a str, name: &str) -> &'a str {
    ptx.split(".entry ").find(|kernel| kernel.starts_with(&format!("{name}("))).unwrap()
}

/// The opcodes that start in one of these ways, each in its [`plainest`] spelling.
fn opcodes(kernel: &str, starts: &[&str]) -> Vec<String> {
    let opcodes = kernel.lines().filter_map(|line| line.split_whitespace().next());
    opcodes.filter(|opcode| starts.iter().any(|start| opcode.starts_with(start))).map(plainest).collect()
}

/// Versions of clang spell one instruction differently. A load or a store gets the type that gives only its width, and an
/// atomic loses the order and scope that it has by default.
fn plainest(opcode: &str) -> String {
    match opcode.rsplit_once('.') {
        Some((name, ty)) if name.starts_with("ld.") || name.starts_with("st.") => format!("{name}.b{}", &ty[1..]),
        _ if opcode.starts_with("atom.") => opcode.replace(".relaxed", "").replace(".gpu", ""),
        _ => opcode.to_owned(),
    }
}

fn accesses(ptx: &str, name: &str) -> Vec<String> {
    opcodes(kernel(ptx, name), &["ld.global", "ld.shared", "st.global", "st.shared", "atom", "membar", "fence"])
}

#[test]
fn a_vector_moves_in_one_access() {
    let source = r#"extern "C" {
        __global__ void whole(int4 *to, const int4 *from) { *to = *from; }
        __global__ void changed(float4 *to, const float4 *from) { float4 v = *from; v.y += 1; *to = v; }
        __global__ void in_part(double *to, const double2 *from) { double2 v = *from; *to = v.x * v.y; }
        __global__ void cleared(float4 *to) { *to = make_float4(0, 0, 0, 0); }
        __global__ void staged(float *to, const float *from, int row) {
          __shared__ float tile[8][8];
          reinterpret_cast<float4 *>(&tile[row][4])[0] = *(const float4 *)from;
          __syncthreads();
          *(float4 *)to = reinterpret_cast<float4 &>(tile[threadIdx.x][0]);
        }
        __global__ void by_bytes(char *to, const float4 *from) { memcpy(to, from, sizeof *from); }
    }"#;
    let ptx = ptx_of("", source);
    assert_eq!(accesses(&ptx, "whole"), ["ld.global.v4.b32", "st.global.v4.b32"]);
    assert_eq!(accesses(&ptx, "changed"), ["ld.global.v4.b32", "st.global.v4.b32"]);
    assert_eq!(accesses(&ptx, "in_part"), ["ld.global.v2.b64", "st.global.b64"]);
    assert!(matches!(&accesses(&ptx, "cleared")[..], [store] if store.starts_with("st.global.v4")), "{ptx}");
    assert_eq!(
        accesses(&ptx, "staged"),
        ["ld.global.v4.b32", "st.shared.v4.b32", "ld.shared.v4.b32", "st.global.v4.b32"]
    );
    assert!(!accesses(&ptx, "by_bytes").iter().any(|access| access.starts_with("st.global.v")), "{ptx}");
}

#[test]
fn reads_go_through_the_read_only_cache_where_that_is_asked_for_or_safe() {
    let source = r#"extern "C" {
        __global__ void asked(float *to, const float *one, const int4 *four, const char *byte) {
          *to = __ldg(one) + __ldg(byte), ((int4 *)to)[1] = __ldg(four);
        }
        __global__ void across(float *__restrict__ to, const float *__restrict__ from) {
          to[0] = from[0];
          __syncthreads();
          to[1] = from[1] + to[0];
        }
        __global__ void polled(int *__restrict__ flag) { while (!__atomic_load_n(flag, __ATOMIC_RELAXED)) {} }
    }"#;
    let ptx = ptx_of("", source);
    let loads = |name| opcodes(kernel(&ptx, name), &["ld.global", "ld.volatile"]);
    assert_eq!(loads("asked"), ["ld.global.nc.b32", "ld.global.nc.b8", "ld.global.nc.v4.b32"]);
    assert_eq!(loads("across"), ["ld.global.nc.b32", "ld.global.nc.b32", "ld.global.b32"]);
    assert_eq!(loads("polled"), ["ld.volatile.global.b32"]);
}

#[test]
fn guards_against_the_optimiser_leave_nothing_in_the_code() {
    let source = r#"extern "C" {
        __global__ void counted(int *cell) { atomicAdd(cell, 1), atomicCAS(cell, 1, 2); }
        __global__ void computed(int *cell, int a, int b, float c) { *cell = (a << b) / b + (int)c; }
        __global__ void endless(int *cell, int count) { while (count > 0) {} *cell = 1; }
        __global__ void tested(int *cell, int *other) { int value = *other; *cell = other ? value : 5; }
    }"#;
    let ptx = ptx_of("", source);
    assert_eq!(accesses(&ptx, "counted"), ["atom.global.add.u32", "atom.global.cas.b32"]);
    assert_eq!(
        opcodes(kernel(&ptx, "computed"), &["s", "div", "cvt.", "call"]),
        ["shl.b32", "div.s32", "cvt.rzi.s32.f32", "st.global.b32"]
    );
    for name in ["endless", "tested"] {
        assert_eq!(opcodes(kernel(&ptx, name), &["setp"]).len(), 1, "{ptx}");
    }
}

#[test]
fn a_limit_on_registers_reaches_each_kernel_that_has_no_bound_of_its_own() {
    let source = r#"template <int N> __global__ void __maxnreg__(N) templated() {}
        template __global__ void templated<48>();
        extern "C" __global__ void plain() {}
        extern "C" __global__ void __launch_bounds__(64) bounded() {}"#;
    for flags in ["-maxrregcount=40", "-O0 -Xptxas -v,--maxrregcount=40"] {
        let ptx = ptx_of(flags, source);
        let limit = |name| kernel(&ptx, name).lines().filter(|line| line.starts_with(".maxnreg")).collect::<String>();
        assert_eq!(["plain", "bounded", "_Z9templatedILi48EEvv"].map(limit), [".maxnreg 40", "", ".maxnreg 48"]);
    }
    assert_eq!(ptx_of("", source).matches(".maxnreg").count(), 1);
}

#[test]
fn the_version_rises_only_for_what_needs_it() {
    let with_assembly =
        r#"__global__ void k(short *h) { asm("cvt.rn.satfinite.f16.f32 %0, 0f3f800000;" : "=h"(*h)); }"#;
    let with_parameters = |ints| {
        format!("struct Big {{ int cells[{ints}]; }};\n__global__ void k(Big big, int *out) {{ *out = big.cells[9]; }}")
    };
    for (source, version) in [(with_assembly, "8.1"), (&with_parameters(1000), "8.0"), (&with_parameters(2000), "8.1")]
    {
        assert!(ptx_of("-arch=sm_80", source).contains(&format!("\n.version {version}\n")), "{source}");
    }
    assert!(ptx_of("-arch=sm_80 --cuda-feature=+ptx85", with_assembly).contains("\n.version 8.5\n"));
    let project = Project::new();
    project
        .write("k.cu", &with_parameters(2000))
        .ptxkit("cc -c -arch=sm_61 k.cu")
        .fails(1, "take 8008 bytes; sm_61 allows 4352");
    project.write("k.cu", &with_parameters(9000)).ptxkit("cc -c k.cu").fails(1, "`k(Big, int*)` take 36008 bytes");
}

#[test]
fn later_boards_get_their_own_instructions_with_the_same_results() {
    let source = r#"#include <cuda_fp8.h>
        __host__ __device__ unsigned converted(unsigned bits, __nv_fp8_interpretation_t kind) {
          float2 pair = {__builtin_bit_cast(float, bits << 16), __builtin_bit_cast(float, bits * 0x9e3779b9)};
          __half2_raw back = __nv_cvt_fp8x2_to_halfraw2(bits, kind);
          return __nv_cvt_float2_to_fp8x2(pair, __NV_SATFINITE, kind) * 65537u + back.x * 31 + back.y * 977 +
                 __nv_cvt_float_to_fp8(pair.y, __NV_SATFINITE, kind) * 7 + __nv_cvt_float_to_fp8(pair.x, __NV_NOSAT, kind) * 3;
        }
        extern "C" __global__ void convert(uint2 *out) {
          unsigned bits = blockIdx.x * 256 + threadIdx.x;
          out[bits] = {converted(bits, __NV_E4M3), converted(bits, __NV_E5M2)};
        }
        extern "C" __global__ void add(float4 *sums, float2 *old) {
          atomicAdd(sums, {1, 2, 3, 4});
          if (threadIdx.x == 0) *old = atomicAdd_block((float2 *)(sums + 1), {5, 6});
        }
        int main() {
          uint2 *out;
          float4 *sums;
          cudaMallocManaged(&out, 65536 * sizeof *out), cudaMallocManaged(&sums, 3 * sizeof *sums);
          sums[0] = {}, sums[1] = {10, 20};
          convert<<<256, 256>>>(out), add<<<1, 64>>>(sums, (float2 *)(sums + 2));
          int wrong = cudaDeviceSynchronize();
          for (unsigned i = 0; i < 65536; i++) wrong += out[i].x != converted(i, __NV_E4M3) || out[i].y != converted(i, __NV_E5M2);
          printf("%d %g %g %g %g ", wrong, sums[0].x, sums[0].w, sums[1].y, sums[2].y);
          add<<<1, 1>>>((float4 *)&sums[0].z, (float2 *)(sums + 2));
          puts(cudaGetErrorName(cudaDeviceSynchronize()));
        }"#;
    let ptx = ptx_of("-arch=sm_90", source);
    assert_eq!(opcodes(kernel(&ptx, "add"), &["atom"]), ["atom.add.v4.f32", "atom.cta.add.v2.f32"]);
    for opcode in ["cvt.rn.satfinite.e4m3x2.f32", "cvt.rn.f16x2.e5m2x2"] {
        assert!(!opcodes(kernel(&ptx, "convert"), &[opcode]).is_empty(), "{opcode}");
    }
    let project = Project::new();
    for engine in ["interpreter", "jit"] {
        let mut command = project.write("k.cu", source).ptxkit_command("run k.cu");
        let finished = finish(command.env("PTXKIT_CPU_ARCH", "sm_90").env("PTXKIT_ENGINE", engine));
        assert_eq!(finished.succeeds(), "0 64 256 26 20 cudaErrorMisalignedAddress\n");
    }
}

#[test]
fn both_sides_get_the_list_of_architectures() {
    let project = Project::new();
    project.write("k.cu", "constexpr int list[] = {__CUDA_ARCH_LIST__};\nstatic_assert(sizeof list == 8 && list[0] == 700 && list[1] == 900);");
    project.ptxkit("cc -c -arch=sm_90a -arch=sm_70 -arch=sm_90 k.cu").succeeds();
}

/// The compiler here stands for a back end that leaves a value out.
#[test]
fn an_initializer_that_does_not_come_out_of_the_back_end_is_an_error() {
    let project = Project::new();
    project.write("a.c", "const char digits[] = {31, 41, 59};\n");
    let jobs = project.ptxkit("cc --target=nvptx64 -c -### a.c").stderr;
    let (clang, _) = jobs.split_once(" -Qunused-arguments").unwrap();
    let lossy = r#"for last; do :; done; case $last in *.ptx) sed -i 's/, 59}/}/' "$last"; esac"#;
    project.write_script("clang", &format!("{clang} \"$@\" || exit\n{lossy}"));
    let mut command = project.ptxkit_command("cc --target=nvptx64 -c a.c");
    finish(command.env("PTXKIT_CLANG", project.path("clang")))
        .fails(1, "a.c: in `digits`: PTX cannot hold the value at byte 2");
}

#[test]
fn flushing_reaches_target_regions_and_whole_programs() {
    let project = Project::new();
    let source = "#include <math.h>\n#include <stdio.h>\nint main(void) {\n  volatile float tiny = 0x1p-140f;\n  int are_zero[2];\n\
                  #pragma omp target map(are_zero)\n  are_zero[0] = tiny * 0x1p100f == 0, are_zero[1] = sqrtf(tiny) == 0;\n\
                  printf(\"%d%d\", are_zero[0], are_zero[1]);\n}\n";
    for (flags, expected) in [("-fopenmp --ftz=true", "11"), ("--ftz=true", "11"), ("-fopenmp", "00")] {
        assert_eq!(project.write("a.c", source).ptxkit(&format!("run {flags} a.c")).succeeds(), expected, "{flags}");
    }
}

#[test]
fn a_constant_long_shift_is_mended_in_silence_or_refused_with_its_line() {
    let kernel = "#define MASK(n) ((1u << n) - 1)\n__global__ void k(unsigned *p) { *p = MASK(warpSize); }\n";
    let project = Project::new();
    let finished = project.write("k.cu", kernel).ptxkit("cc -w -Werror -ptx k.cu -o -");
    assert!(finished.succeeds().contains(", -1;") && finished.stderr.is_empty(), "{}", finished.stderr);
    // The preprocessor needs the operator as it is.
    project.write("k.cu", &format!("{kernel}#if MASK(2)\n#endif\n"));
    project.ptxkit("cc -w -ptx k.cu").fails(1, "k.cu:2: this shift by the type's width");
}

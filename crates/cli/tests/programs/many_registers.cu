// A kernel whose registers do not fit in the host's memory is refused, and the program goes on.
#include <cuda.h>

#include <cassert>
#include <cstdio>
#include <string>

int main() {
  const int count = 100000;
  std::string ptx = ".version 7.0 .target sm_50 .address_size 64 .visible .entry wide(.param .u64 out) {"
                    ".reg .b64 %out, %r<100001>; ld.param.u64 %out, [out]; mov.u64 %r0, %clock64;";
  for (int i = 0; i < count; i++) ptx += "add.u64 %r" + std::to_string(i + 1) + ", %r" + std::to_string(i) + ", %r0;\n";
  ptx += "bar.sync 0;";
  for (int i = 1; i <= count; i++) ptx += "xor.b64 %r0, %r0, %r" + std::to_string(i) + ";\n";
  ptx += "st.global.u64 [%out], %r0; ret; }";

  CUmodule module;
  CUfunction wide;
  void *out, *arguments[] = {&out};
  assert(cudaMalloc(&out, 8) == cudaSuccess);
  assert(!cuModuleLoadData(&module, ptx.c_str()) && !cuModuleGetFunction(&wide, module, "wide"));
  for (int threads : {32, 1024}) {
    CUresult result = cuLaunchKernel(wide, 1, 1, 1, threads, 1, 1, 0, nullptr, arguments, nullptr);
    const char *name;
    cuGetErrorName(result ? result : cuCtxSynchronize(), &name);
    puts(name);
  }
}

// The host's rounding mode and flushing of subnormals do not reach kernels, and CUDA calls leave them as they are.
#include <fenv.h>
#include <stdio.h>
#include <stdlib.h>
#if defined(__x86_64__) && !defined(__CUDA_ARCH__)
#define FLUSH_SUBNORMALS() __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8040)
#else
#define FLUSH_SUBNORMALS()
#endif

#define CHECK(c) do { if (!(c)) { printf("FAIL line %d: %s\n", __LINE__, #c); exit(1); } } while (0)

__global__ void compute(float one, float tiny, float smallest_normal, unsigned *out) {
  out += 2 * blockIdx.x;
  out[0] = __float_as_uint(one + tiny);
  out[1] = __float_as_uint(smallest_normal * 0.5f);
}

int main() {
  CHECK(fesetround(FE_UPWARD) == 0);
  FLUSH_SUBNORMALS();
  const int blocks = 4096;
  unsigned *out;
  CHECK(cudaMallocManaged(&out, 2 * blocks * sizeof *out) == cudaSuccess);
  compute<<<blocks, 1>>>(1, 0x1p-30f, 0x1p-126f, out);
  CHECK(cudaGetLastError() == cudaSuccess && cudaDeviceSynchronize() == cudaSuccess);
  for (int i = 0; i < blocks; i++) CHECK(out[2 * i] == 0x3f800000 && out[2 * i + 1] == 0x00400000);
  CHECK(fegetround() == FE_UPWARD);
  puts("ok");
}

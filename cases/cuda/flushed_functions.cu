// Under --ftz=true, float functions take a subnormal argument for zero, and give zero for a subnormal result.
// flags: --ftz=true
#include <cstdio>

#define CHECK(condition) (void)((condition) || printf("line %d: %s\n", __LINE__, #condition) < 0 || ++*failures)
// A comparison would flush by itself.
#define IS_ZERO(value) CHECK(__float_as_uint(opaque(value)) << 1 == 0)
#define IN_EACH_MODE(check, name, ...) \
  check(name##_rn(__VA_ARGS__)), check(name##_rz(__VA_ARGS__)), check(name##_ru(__VA_ARGS__)), check(name##_rd(__VA_ARGS__))

__device__ float opaque(float value) {
  asm volatile("mov.b32 %0, %0;" : "+f"(value));
  return value;
}

__device__ __attribute__((noinline)) float root_in_a_call(float value) { return sqrtf(value); }

__global__ void flush(int *failures, float tiny, float one, float small) {
  IN_EACH_MODE(IS_ZERO, __fadd, tiny, tiny);
  IN_EACH_MODE(IS_ZERO, __fsub, tiny, -tiny);
  IN_EACH_MODE(IS_ZERO, __fmul, small, small);
  IN_EACH_MODE(IS_ZERO, __fdiv, tiny, one);
  IN_EACH_MODE(IS_ZERO, __fsqrt, tiny);
  IN_EACH_MODE(IS_ZERO, __fmaf, tiny, one, tiny);
  IN_EACH_MODE(IS_ZERO, __double2float, (double)small * small);
  IS_ZERO(root_in_a_call(tiny)), IS_ZERO(fmaf(tiny, one, tiny)), IS_ZERO(__saturatef(tiny)), IS_ZERO(__fdividef(tiny, one));
  IS_ZERO(fmaxf(tiny, tiny / 2)), IS_ZERO(ceilf(tiny)), IS_ZERO(ldexpf(one, -140)), IS_ZERO(__sinf(tiny));
  IS_ZERO(cbrtf(tiny)), IS_ZERO(sinf(tiny)), IS_ZERO(powf(tiny, one / 2));
  IS_ZERO(expf(-100 * one)), IS_ZERO(exp2f(-140 * one)), IS_ZERO(__expf(-100 * one)), IS_ZERO(__powf(small, 2 * one));
  CHECK(isinf(__frcp_rn(tiny * 0x1p13f)) && isinf(rsqrtf(tiny)) && isinf(__frsqrt_rn(tiny)));
  CHECK(isinf(__log2f(tiny)) && isinf(logf(tiny)) && isinf(log2f(tiny)) && isinf(log10f(tiny)));
  CHECK(__float2int_ru(tiny) == 0 && __float2ll_rd(-tiny) == 0 && __float2uint_ru(tiny) == 0);
  // By its definition this one never flushes, and nor does double precision.
  CHECK(__float_as_uint(__fmaf_ieee_rn(tiny, one, 0)) == __float_as_uint(tiny));
  CHECK(__dmul_rn(0x1p-1060, one) != 0);
}

int main() {
  int *failures;
  cudaMallocManaged(&failures, sizeof *failures);
  *failures = 0;
  flush<<<1, 1>>>(failures, 0x1p-140f, 1, 0x1p-70f);
  if (cudaDeviceSynchronize() == cudaSuccess && !*failures) puts("ok");
}

// The integer, conversion, warp and scoped atomic intrinsics, min and max, and the vector types do what CUDA says.
#include <stdio.h>

// Each check runs on the device, with operands that the compiler cannot see.
#define CHECK(c) do { if (!(c)) atomicMax(failed_line, __LINE__); } while (0)
template <class T> __device__ T hide(T value) { return *(volatile T *)&value; }
__device__ bool near(float got, float want) { return fabsf(got - want) <= 1e-5f * fabsf(want); }

typedef unsigned long long u64;
const unsigned ALL = 0xffffffff;

static_assert(alignof(float4) == 16 && alignof(double2) == 16 && alignof(uchar4) == 4 && sizeof(int3) == 12, "");

__global__ void integers(int *failed_line) {
  CHECK(__clz(hide(0)) == 32 && __clz(hide(0x1000)) == 19 && __clzll(hide(1ll << 40)) == 23);
  CHECK(__ffs(hide(0)) == 0 && __ffs(hide(0x18)) == 4 && __ffsll(hide(LLONG_MIN)) == 64);
  CHECK(__popc(hide(0xf0f1u)) == 9 && __popcll(hide(~0ull)) == 64);
  CHECK(__brev(hide(6u)) == 0x60000000 && __brevll(hide(1ull)) == 1ull << 63);
  CHECK(__byte_perm(hide(0x83828180u), hide(0x87868584u), hide(0x4c71u)) == 0x84848781);
  CHECK(__mul24(hide(0x7fffffe), hide(3)) == -6 && __umul24(hide(0x1000002u), hide(3u)) == 6);
  CHECK(__mulhi(hide(-(1 << 20)), hide(1 << 20)) == -256 && __umulhi(hide(ALL), hide(ALL)) == ALL - 1);
  CHECK(__mul64hi(hide(-(1ll << 40)), hide(1ll << 40)) == -65536 && __umul64hi(hide(~0ull), hide(4ull)) == 3);
  CHECK(__hadd(hide(INT_MAX), hide(INT_MAX - 1)) == INT_MAX - 1 && __rhadd(hide(-3), hide(0)) == -1);
  CHECK(__uhadd(hide(ALL), hide(ALL - 1)) == ALL - 1 && __urhadd(hide(ALL), hide(ALL - 1)) == ALL);
  CHECK(__sad(hide(-4), hide(3), 10) == 17 && __usad(hide(2u), hide(9u), 1) == 8);
  CHECK(__funnelshift_l(hide(0x80000000u), hide(1u), hide(33u)) == 3 && __funnelshift_rc(hide(1u), hide(7u), hide(40u)) == 7);
  CHECK(abs(hide(-5)) == 5 && llabs(hide(-(1ll << 40))) == 1ll << 40);
  CHECK(min(hide(-1), hide(2)) == -1 && min(hide(-1), hide(2u)) == 2 && max(hide((size_t)1 << 40), hide((size_t)3)) == (size_t)1 << 40);
}

__global__ void floats(int *failed_line) {
  CHECK(min(hide(NAN), hide(2.0f)) == 2 && max(hide(1.5f), hide(2.5)) == 2.5);
  CHECK(__float2int_rn(hide(2.5f)) == 2 && __float2int_ru(hide(2.1f)) == 3 && __float2int_rd(hide(-2.1f)) == -3);
  CHECK(__float2int_rz(hide(1e20f)) == INT_MAX && __float2uint_rz(hide(-1.0f)) == 0 && __double2ll_ru(hide(1e15 + 0.25)) == 1e15 + 1);
  CHECK(__int2float_rz(hide((1 << 24) + 3)) == (1 << 24) + 2 && __int2float_rn(hide((1 << 24) + 3)) == (1 << 24) + 4);
  CHECK(__float_as_int(hide(1.0f)) == 0x3f800000 && __longlong_as_double(hide(1ll << 62)) == 2);
  CHECK(__hiloint2double(__double2hiint(hide(-0.1)), __double2loint(hide(-0.1))) == -0.1);
  CHECK(__saturatef(hide(1.5f)) == 1 && __saturatef(hide(NAN)) == 0);
  CHECK(isnan(hide(NAN)) && isinf(hide(-(double)INFINITY)) && !isfinite(hide(INFINITY)) && signbit(hide(-0.0)) && !signbit(hide(0.0f)));
  // The rounded product differs from the exact one, so a fused multiply-add would not give zero.
  float a = hide(1 + 0x1p-12f), square = hide(1 + 0x1p-11f);
  CHECK(__fsub_rn(__fmul_rn(a, a), square) == 0 && fmaf(a, a, -square) == 0x1p-24f);
  CHECK(near(__expf(hide(2.0f)), 7.389056f) && near(__logf(hide(5.0f)), 1.609438f) && near(__exp10f(hide(2.0f)), 100));
  CHECK(near(__log10f(hide(1000.0f)), 3) && near(__powf(hide(3.0f), 4), 81) && near(__fdividef(hide(1.0f), hide(8.0f)), 0.125f));
  CHECK(near(__sinf(hide(1.0f)), 0.841471f) && near(__cosf(hide(1.0f)), 0.5403023f) && near(__tanf(hide(1.0f)), 1.557408f));
}

__global__ void warps(int *failed_line) {
  int lane = threadIdx.x % warpSize, all_equal;
  CHECK(__ballot_sync(ALL, lane % 4 == 0) == 0x11111111 && __any_sync(ALL, lane == 9) && !__all_sync(ALL, lane != 9));
  CHECK(__shfl_xor_sync(ALL, lane + 0.1, 1) == (lane ^ 1) + 0.1 && __shfl_sync(ALL, lane * 0.5f, 3) == 1.5f);
  CHECK(__shfl_down_sync(ALL, (size_t)lane << 35, 1, 16) == (size_t)(lane % 16 == 15 ? lane : lane + 1) << 35);
  CHECK(__syncthreads_count(lane < 3) == 6 && __syncthreads_or(threadIdx.x == 40) && !__syncthreads_and(lane));
#if __CUDA_ARCH__ >= 700
  CHECK(__match_any_sync(ALL, lane / 8) == 0xffu << lane / 8 * 8 && __match_any_sync(ALL, (u64)lane << 32) == 1u << lane);
  CHECK(__match_all_sync(ALL, hide(1.5), &all_equal) == ALL && all_equal);
#endif
#if __CUDA_ARCH__ >= 800
  CHECK(__reduce_add_sync(ALL, lane) == 496 && __reduce_min_sync(ALL, lane - 5) == -5);
  CHECK(__reduce_max_sync(ALL, (unsigned)lane - 5) == ALL && __reduce_or_sync(ALL, 1u << lane % 4) == 15);
#endif
}

__global__ void memory(int *failed_line) {
  __shared__ unsigned largest, tickets;
  __shared__ float sum;
  if (threadIdx.x == 0) largest = tickets = 0, sum = 0;
  __syncthreads();
#if __CUDA_ARCH__ >= 600
  atomicMax_block(&largest, threadIdx.x << 26), atomicSub_block(&tickets, 2u), atomicAdd_system(&sum, 0.5f);
  __syncthreads();
  CHECK(largest == 63u << 26 && tickets == -128u && sum == 32);
#endif
  CHECK(__isShared(hide(&sum)) && !__isGlobal(hide(&sum)) && __isGlobal(hide(failed_line)));
  CHECK(__cvta_shared_to_generic(__cvta_generic_to_shared(hide(&sum))) == &sum && __ldg(failed_line + 1) == 0);
  dim3 size = blockDim;
  uint3 index = threadIdx;
  float4 made = make_float4(1, 2, 3, index.x);
  CHECK(size.x == 64 && size.z == 1 && made.z == 3 && made.w == threadIdx.x);
}

int main() {
  int *failed_line;
  if (cudaMallocManaged(&failed_line, 2 * sizeof(int)) != cudaSuccess) return 1;
  failed_line[0] = failed_line[1] = 0;
  integers<<<1, 1>>>(failed_line);
  floats<<<1, 1>>>(failed_line);
  warps<<<1, 64>>>(failed_line);
  memory<<<1, 64>>>(failed_line);
  if (cudaGetLastError() != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess) return puts("FAIL: a launch"), 1;
  if (*failed_line) return printf("FAIL line %d\n", *failed_line), 1;
  puts(min(3, 4) == 3 && max(3.0f, 4.0f) == 4 && rsqrtf(4) == 0.5f ? "ok" : "FAIL: on the host");
  return 0;
}

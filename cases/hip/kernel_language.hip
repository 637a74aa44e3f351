// What HIP's kernel language has beyond CUDA's: votes and shuffles without a mask, more atomics, vector operators, and
// its names for small floats, complex numbers and constants.
#include <hip/hip_bf16.h>
#include <hip/hip_complex.h>
#include <hip/hip_cooperative_groups.h>
#include <hip/hip_fp16.h>
#include <hip/hip_math_constants.h>
#include <hip/hip_runtime.h>

#define CHECK(c) do { if (!(c)) { printf("FAIL line %d: %s\n", __LINE__, #c); exit(1); } } while (0)

#if !defined(__HIPCC__) || !defined(__HIP_PLATFORM_NVIDIA__) || defined(__HIP_DEVICE_COMPILE__) != defined(__CUDA_ARCH__)
#error "HIP's macros are wrong"
#endif

struct Results {
  unsigned ballot, even_ballot, matches, bits;
  int any, all, neighbour, tile_sum, has_doubles;
  float least, most, small;
  double difference, swapped;
  unsigned long count;
  float4 mixed;
  int2 shifted;
  hipDoubleComplex square;
};

// A program's own operator takes precedence over HIP's.
__host__ __device__ float2 operator*(float2 a, float2 b) { return make_float2(a.x * b.y, a.y * b.x); }

template <class T, int Scale> __global__ void compute(Results *out, T offset) {
  int lane = __lane_id();
  atomicMin(&out->least, lane - 3.5f);
  atomicMax(&out->most, -1.f - lane);
  atomicSub(&out->difference, 0.5);
  atomicAdd(&out->count, 1ul << 32);
  unsigned ballot = __ballot(lane < 3), matches = __match_any(lane / 4);
  int any = __any(lane == 31), all = __all(lane < 31), neighbour = __shfl_xor(lane * Scale + offset, 1);
  auto tile = cooperative_groups::tiled_partition<4>(cooperative_groups::this_thread_block());
  int tile_sum = lane + tile.shfl_down(lane, 3);
  // Only the lanes that are here take part.
  if (lane % 2 == 0) {
    unsigned even_ballot = __ballot(1);
    if (lane == 0) out->even_ballot = even_ballot;
  }
  if (hipThreadIdx_x != 4) return;
  out->ballot = ballot, out->matches = matches, out->any = any, out->all = all;
  out->neighbour = neighbour, out->tile_sum = tile_sum, out->has_doubles = __HIP_ARCH_HAS_DOUBLES__;
  out->bits = __bitinsert_u32(0xffff, __bitextract_u32(0xabcd, 4, 8), 8, 8);
  atomicCAS(&out->swapped, 0.0, HIP_PI);
  float4 vector = make_float4(1, 2, 3, 4);
  vector *= 2;
  out->mixed = 1 - -vector / make_float4(2, 2, 2, 8);
  out->shifted = make_int2(1, 2) << lane | 1;
  __hip_bfloat16 narrow = __float2bfloat16(1.5f);
  out->small = __bfloat162float(narrow * narrow) + __half2float(__shfl(HIPRT_ONE_FP16, 4));
  hipDoubleComplex z = make_hipDoubleComplex(1, 2);
  out->square = hipCmul(z, z);
}

int main() {
  Results *out;
  CHECK(hipMallocManaged(&out, sizeof *out) == hipSuccess);
  *out = {};
  out->most = -100;
#define SHAPE dim3(1), dim3(32)
  hipLaunchKernelGGL((compute<int, 10>), SHAPE, 0, 0, out, 7);
  CHECK(hipDeviceSynchronize() == hipSuccess);
  CHECK(out->ballot == 7 && out->even_ballot == 0x55555555 && out->matches == 0xf0 && out->any && !out->all);
  CHECK(out->neighbour == 57 && out->tile_sum == 11 && out->bits == 0xbcff);
  CHECK(out->has_doubles == 1 && __HIP_ARCH_HAS_DOUBLES__ == 0);
  CHECK(out->least == -3.5f && out->most == -1 && out->difference == -16 && out->count == 32ul << 32);
  CHECK(out->swapped == M_PI && out->small == 3.25f);
  CHECK(out->mixed == make_float4(2, 3, 4, 2) && out->mixed != 2 && out->shifted == make_int2(17, 33));
  CHECK(make_float2(1, 2) * make_float2(3, 4) == make_float2(4, 6));
  CHECK(hipCreal(out->square) == -3 && hipCimag(out->square) == 4 && hipCsqabs(out->square) == 25);
  CHECK(hipFree(out) == hipSuccess);
  puts("ok");
}

// Ways in which programs use the headers, which need only compile.
#define __CUDA_NO_BFLOAT16_OPERATORS__
#include <builtin_types.h>
#include <cooperative_groups/reduce.h>
#include <cuda_pipeline.h>
#include <device_functions.h>
#include <mma.h>
#include <nvToolsExt.h>

using namespace cooperative_groups;

// What a program defines for itself does not clash.
__device__ half atomicAdd(half *p, half) { return *p; }
__device__ half htanh(half x) { return x; }
__device__ nv_bfloat16 operator+(const nv_bfloat16 &a, const nv_bfloat16 &) { return a; }

__constant__ half2 table[4];

__global__ void halves(half *p, half2 *q, volatile half *v, float *f, nv_bfloat16 *b) {
  __shared__ half staged[8];
  union { half parts[8]; uint4 whole; } both;
  both.whole = __ldg((uint4 *)p);
  half x = 0, y = 0.5, z{};
  x += 1.0f, x++, y = -x * (half)2 + htanh(z);
  *v = x, x = *v, v[1] = v[2];
  f[0] += x, f[1] = fmaxf(x, f[0]), f[2] = x ? (int)y : (double)y;
  half2 pair = {x, both.parts[1]}, zeros = {0, 0};
  atomicAdd(q, pair * table[0] + zeros);
  __stcs(p, 1.0f);
  b[0] = b[1] + nv_bfloat16(x), p[1] = half(b[2]);
  __pipeline_memcpy_async(staged, p, 16);
}

__global__ void groups(float *f) {
  __shared__ block_tile_memory<256> memory;
  thread_block block = this_thread_block(memory);
  thread_block_tile<32> warp = tiled_partition<32>(block);
  static_assert(decltype(warp)::size() == 32, "");
  f[0] = reduce(warp, f[1], [](float a, float b) { return a * b; }) + min(warp.thread_rank(), 3);
  thread_group any = this_thread();
  any = warp;
  sync(any);
  this_grid().sync();
}

void annotate() { nvtxRangePushA("step"), nvtxRangePop(); }

// flags: -arch=sm_80
#include <cuda_pipeline.h>

#include "scenario.h"

KERNEL newest_group(const int *in, int *out) {
  __shared__ int tile[2][32];
  for (int stage = 0; stage < 2; stage++) {
    __pipeline_memcpy_async(&tile[stage][threadIdx.x], in + threadIdx.x, 4);
    __pipeline_commit();
  }
  __pipeline_wait_prior(1);
  out[threadIdx.x] = tile[fixed ? 0 : 1][threadIdx.x];
  __pipeline_wait_prior(0);
}

KERNEL barrier_before_wait(const int *in, int *out) {
  __shared__ int tile[64];
  __pipeline_memcpy_async(&tile[threadIdx.x], in + threadIdx.x, 4);
  __pipeline_commit();
  if (!fixed) __syncthreads();
  __pipeline_wait_prior(0);
  if (fixed) __syncthreads();
  if (threadIdx.x >= 32) out[threadIdx.x] = tile[threadIdx.x - 32];
}

KERNEL short_source(const int *in, int *out) {
  __shared__ __align__(16) int tile[32][4];
  __pipeline_memcpy_async(tile[threadIdx.x], in, 16, 6);
  if (fixed) __pipeline_commit();
  __pipeline_wait_prior(0);
  out[threadIdx.x] = tile[threadIdx.x][3] + 1;
}

KERNEL through_mbarrier(const int *in, int *out) {
  __shared__ int tile[64];
  __shared__ unsigned long long mbarrier;
  unsigned address = __cvta_generic_to_shared(&mbarrier), is_done = 0;
  if (threadIdx.x == 0) asm volatile("mbarrier.init.shared.b64 [%0], 64;" ::"r"(address) : "memory");
  __syncthreads();
  __pipeline_memcpy_async(&tile[threadIdx.x], in + threadIdx.x, 4);
  asm volatile("cp.async.mbarrier.arrive.noinc.shared.b64 [%0];" ::"r"(address) : "memory");
  while (fixed && !is_done)
    asm volatile("{ .reg .pred p; mbarrier.test_wait.parity.shared.b64 p, [%1], 0; selp.u32 %0, 1, 0, p; }"
                 : "=r"(is_done) : "r"(address) : "memory");
  if (!fixed) __syncthreads();
  out[threadIdx.x] = tile[63 - threadIdx.x];
}

MAIN {
  ZEROS(int, in, 64);
  ZEROS(int, out, 64);
  SCENARIO(group_not_awaited) LAUNCH(newest_group, 1, 32, in, out);
  SCENARIO(another_threads_copy) LAUNCH(barrier_before_wait, 1, 64, in, out);
  SCENARIO(never_committed) LAUNCH(short_source, 1, 32, in, out);
  SCENARIO(mbarrier_not_awaited) LAUNCH(through_mbarrier, 1, 64, in, out);
  cudaDeviceSynchronize();
}

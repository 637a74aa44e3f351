// flags: -arch=sm_61
#include "scenario.h"

KERNEL gone_round(int *out) {
  if (fixed && threadIdx.x >= 40) return;
  if (threadIdx.x < 40) {
    out[threadIdx.x] = 1;
    __syncthreads();
  }
  out[threadIdx.x] += 2;
}

KERNEL left_out(int *out) { out[threadIdx.x] = __ballot_sync(fixed ? ~0u : 0xffffu, threadIdx.x % 2); }

KERNEL absent_source(int *out) {
  if (threadIdx.x < 16) out[threadIdx.x] = __shfl_sync(0xffff, threadIdx.x, fixed ? 15 : 16);
}

KERNEL mask_too_wide(int *out) {
  if (threadIdx.x < 16) out[threadIdx.x] = __any_sync(fixed ? 0xffffu : ~0u, threadIdx.x);
  __syncthreads();
}

KERNEL never_unlocked(int *lock) {
  while (atomicCAS(lock, 0, 1)) {}
  if (fixed) atomicExch(lock, 0);
}

KERNEL lock_in_warp(int *lock) {
  if (fixed && threadIdx.x % 32) return;
  while (atomicCAS(lock, 0, 1)) {}
  __threadfence();
  lock[1]++;
  __threadfence();
  atomicExch(lock, 0);
}

// The twin polls for longer than the checker waits on a kernel that is stuck.
KERNEL patient(volatile int *flag) {
  unsigned long long start, now;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(start));
  do asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  while (!*flag && !(fixed && now - start > 2600000000));
}

MAIN {
  ZEROS(int, out, 64);
  SCENARIO(round_a_barrier) LAUNCH(gone_round, 1, 64, out);
  SCENARIO(lane_not_in_mask) LAUNCH(left_out, 1, 32, out);
  SCENARIO(shuffle_from_absent_lane) LAUNCH(absent_source, 1, 32, out);
  SCENARIO(members_at_a_barrier) LAUNCH(mask_too_wide, 1, 32, out);
  SCENARIO(blocks_wait_for_a_lock) LAUNCH(never_unlocked, 3, 1, out);
  SCENARIO(warning_for_old_boards) LAUNCH(lock_in_warp, 1, 64, out);
  SCENARIO(endless_or_only_long) LAUNCH(patient, 1, 32, out);
  cudaDeviceSynchronize();
}

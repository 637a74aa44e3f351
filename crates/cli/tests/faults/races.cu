#include "scenario.h"

KERNEL volatile_warp_sum(int *out) {
  __shared__ volatile int cells[32];
  cells[threadIdx.x] = 1;
  for (int step = 16; step > 0; step /= 2) {
    if (fixed) __syncwarp();
    if (threadIdx.x < step) cells[threadIdx.x] += cells[threadIdx.x + step];
  }
  if (threadIdx.x == 0) *out = cells[0];
}

KERNEL reuse_tile(int *out, int rounds) {
  __shared__ int tile[64];
#pragma nounroll
  for (int round = 0; round < rounds; round++) {
    tile[threadIdx.x] = round;
    __syncthreads();
    out[threadIdx.x] += tile[63 - threadIdx.x];
    if (fixed) __syncthreads();
  }
}

KERNEL one_cell(int *out) { out[fixed ? threadIdx.x : threadIdx.x / 2] = threadIdx.x; }

KERNEL hand_over(int *data, volatile int *flag) {
  if (blockIdx.x == 1) {
    data[0] = 42;
    if (fixed) __threadfence();
    *flag = 1;
  } else {
    while (!*flag) {}
    __threadfence();
    data[1] = data[0];
  }
}

KERNEL narrow_atomic(int *total) { fixed ? atomicAdd(total, 1) : atomicAdd_block(total, 1); }

KERNEL locked_sum(int *total, int *lock) {
  while (atomicCAS(lock, 0, 1)) {}
  if (fixed) __threadfence();
  *total += 1;
  if (fixed) __threadfence();
  atomicExch(lock, 0);
}

KERNEL half_warps(int *cells) {
  cells[threadIdx.x] = 1;
  __syncwarp(threadIdx.x < 16 ? 0xffff : 0xffff0000);
  cells[32 + threadIdx.x] = cells[threadIdx.x ^ (fixed ? 8 : 16)];
}

KERNEL named_barriers(int *cells) {
  if (threadIdx.x < 32) {
    if (fixed) cells[threadIdx.x] = 1;
    asm volatile("bar.arrive 1, 64;" ::: "memory");
    if (!fixed) cells[threadIdx.x] = 1;
  } else {
    asm volatile("bar.sync 1, 64;" ::: "memory");
    cells[threadIdx.x] = cells[threadIdx.x - 32];
  }
}

KERNEL last_block_sums(int *parts, unsigned *tickets) {
  __shared__ bool is_last;
  if (threadIdx.x == 0) {
    parts[blockIdx.x] = 1;
    fixed ? __threadfence() : __threadfence_block();
    is_last = atomicInc(tickets, gridDim.x) == gridDim.x - 1;
    __threadfence();
  }
  __syncthreads();
  if (is_last && threadIdx.x < gridDim.x) atomicAdd(&parts[gridDim.x], parts[threadIdx.x]);
}

KERNEL bytes_of_a_word(int *word) {
  ((char *)word)[threadIdx.x] = 1;
  if (!fixed && threadIdx.x == 0) word[1] = word[0];
}

// The checker lists reads until the list is full, so the first read has to outlast both a few others and many.
KERNEL early_read(int *table, int *out, int reads) {
  if (blockIdx.x == 1) {
    table[fixed ? 32 + threadIdx.x : threadIdx.x] = 1;
    return;
  }
  int sum = table[threadIdx.x];
  for (int read = 0; read < reads; read++) sum += table[64 + read + threadIdx.x];
  out[threadIdx.x] = sum;
}

KERNEL raise_flag(int *flag) { fixed ? (void)atomicOr(flag, 1) : (void)(*flag = 1); }

KERNEL raise_shared_flag(int *out) {
  __shared__ int flag;
  if (threadIdx.x % 32 == 0 && (!fixed || threadIdx.x == 0)) flag = out[0] + 1;
  __syncthreads();
  out[1 + threadIdx.x] = flag;
}

KERNEL last_value_differs(int *cell) { if (!fixed || blockIdx.x == 0) *cell = 1 + blockIdx.x; }

MAIN {
  ZEROS(int, cells, 64);
  ZEROS(int, flag, 1);
  SCENARIO(volatile_in_warp) LAUNCH(volatile_warp_sum, 1, 32, cells);
  SCENARIO(write_after_read) LAUNCH(reuse_tile, 1, 64, cells, 2);
  SCENARIO(lanes_of_one_store) LAUNCH(one_cell, 1, 32, cells);
  SCENARIO(flag_without_fence) LAUNCH(hand_over, 2, 1, cells, flag);
  SCENARIO(atomic_for_one_block) LAUNCH(narrow_atomic, 2, 32, cells);
  SCENARIO(lock_without_fences) LAUNCH(locked_sum, 2, 1, cells, flag);
  SCENARIO(half_a_warp) LAUNCH(half_warps, 1, 32, cells);
  SCENARIO(write_after_arrival) LAUNCH(named_barriers, 1, 64, cells);
  SCENARIO(fence_for_one_block) LAUNCH(last_block_sums, 4, 32, cells, (unsigned *)flag);
  SCENARIO(mixed_sizes) LAUNCH(bytes_of_a_word, 1, 4, cells);
  SCENARIO(warning_same_value) LAUNCH(raise_flag, 2, 64, flag);
  SCENARIO(warning_same_shared_value) LAUNCH(raise_shared_flag, 1, 63, cells);
  SCENARIO(different_values) LAUNCH(last_value_differs, 2, 1, flag);
  ZEROS(int, table, 4096);
  SCENARIO(write_after_few_reads) LAUNCH(early_read, 2, 32, table, cells, 2);
  SCENARIO(write_after_many_reads) LAUNCH(early_read, 2, 32, table, cells, 2000);
  cudaDeviceSynchronize();
}

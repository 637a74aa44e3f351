#include "scenario.h"

__global__ void touch(int *cell) { *cell = 1; }

KERNEL stale(int *out) {
  volatile int *cell = (int *)malloc(sizeof(int));
  *cell = 7;
  if (!fixed) free((void *)cell);
  *out = *cell;
  if (fixed) free((void *)cell);
}

__global__ void make(int **cell) { *cell = (int *)malloc(sizeof(int)); }
__global__ void drop(int **cell) { free(*cell); }

struct Padded {
  char tag;
  double value;
};

__global__ void fill(Padded *items) { items[threadIdx.x].tag = 1, items[threadIdx.x].value = 2; }
__global__ void copy(const Padded *from, Padded *to) { to[threadIdx.x] = from[threadIdx.x]; }

KERNEL histogram(int *out) {
  __shared__ int bins[4];
  if (fixed && threadIdx.x < 4) bins[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&bins[threadIdx.x % 4], 1);
  __syncthreads();
  out[threadIdx.x] = bins[0];
}

__global__ void twice(int *cell) { *cell *= 3; }

KERNEL local_bins(int *out, int count) {
  int bins[8];
  for (int bin = 0; bin < count - !fixed; bin++) bins[bin] = 0;
  bins[threadIdx.x] += 3;
  out[threadIdx.x] = bins[out[threadIdx.x]];
}

MAIN {
  ZEROS(int, cell, 32);
  SCENARIO(write_after_free) {
    if (!FIXED) cudaFree(cell);
    touch<<<1, 1>>>(cell);
  }
  SCENARIO(double_free) for (int time = FIXED; time < 2; time++) cudaFree(cell);
  SCENARIO(inner_free) cudaFree(cell + !FIXED);
  SCENARIO(stale_on_device) LAUNCH(stale, 1, 1, cell);
  SCENARIO(double_free_on_device) {
    make<<<1, 1>>>((int **)cell);
    drop<<<1, 2 - FIXED>>>((int **)cell);
  }
  SCENARIO(copy_of_unwritten) {
    Padded *items;
    cudaMalloc(&items, 16 * sizeof(Padded));
    fill<<<1, 7 + FIXED>>>(items);
    copy<<<1, 8>>>(items, items + 8);
  }
  SCENARIO(unwritten_shared) LAUNCH(histogram, 1, 32, cell);
  SCENARIO(unwritten_local) LAUNCH(local_bins, 1, 8, cell, 8);
  SCENARIO(half_written) {
    int *word;
    cudaMalloc(&word, sizeof(int));
    cudaMemset(word, 0, FIXED ? 4 : 3);
    twice<<<1, 1>>>(word);
  }
  SCENARIO(host_reads) {
    int value;
    if (FIXED) cudaMemcpy(&value, cell, sizeof value, cudaMemcpyDeviceToHost);
    else value = *cell;
    return value;
  }
  SCENARIO(host_writes_freed) {
    int *managed;
    cudaMallocManaged(&managed, sizeof(int));
    if (!FIXED) cudaFree(managed);
    *managed = 1;
  }
  SCENARIO(leak) if (FIXED) cudaFree(cell);
  cudaDeviceSynchronize();
}

#include "scenario.h"

__constant__ int table[5] = {1, 2, 3, 4, 5};
__constant__ int other_table[5];
__device__ short totals[3];

__global__ void poke(char *bytes, long at) { bytes[at] = 1; }

__global__ void look_up(int *out, int at) { *out = table[at] + other_table[0]; }

__global__ void count(int at) { totals[at] += 1; }

__global__ void two_tiles(int *out, int at) {
  __shared__ int first[32], second[32];
  first[threadIdx.x] = second[threadIdx.x] = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = first[at] + second[31 - threadIdx.x];
}

__global__ void dynamic_tile(int *out) {
  extern __shared__ int tile[];
  tile[threadIdx.x] = 1;
  __syncthreads();
  out[threadIdx.x] = tile[0];
}

__global__ void two_arrays(int *out, int filled, int at) {
  int first[8], second[8];
  for (int i = 0; i < filled; i++) first[i] = out[i], second[i] = i;
  *out = first[at] + second[at % 8];
}

__global__ void on_heap(int at) {
  volatile char *bytes = (char *)malloc(5);
  bytes[at] = 1;
  free((void *)bytes);
}

__global__ void in_header(int *counts, int at) { atomicAdd(&counts[at], 1); }

__global__ void wide(const float *in, float4 *out, int skipped) { *out = *(const float4 *)(in + skipped); }

MAIN {
  ZEROS(int, out, 32);
  ZEROS(char, bytes, 13);
  SCENARIO(one_byte_past) poke<<<1, 1>>>(bytes, 13 - FIXED);
  SCENARIO(before_the_start) poke<<<1, 1>>>(bytes, FIXED - 1);
  SCENARIO(neighbour) poke<<<1, 1>>>(bytes, FIXED ? 0 : (char *)out - bytes);
  SCENARIO(host_pointer) poke<<<1, 1>>>(FIXED ? bytes : argv[0], 0);
  SCENARIO(constant) look_up<<<1, 1>>>(out, 5 - FIXED);
  SCENARIO(variable) count<<<1, 1>>>(3 - FIXED);
  SCENARIO(shared_neighbour) two_tiles<<<1, 32>>>(out, FIXED ? 31 : 40);
  SCENARIO(dynamic_shared) dynamic_tile<<<1, 32, FIXED ? 32 * sizeof(int) : 32>>>(out);
  SCENARIO(local_neighbour) two_arrays<<<1, 1>>>(out, 8, FIXED ? 7 : 9);
  SCENARIO(heap) on_heap<<<1, 1>>>(5 - FIXED);
  SCENARIO(inlined_header) in_header<<<1, 32>>>(out, 32 - FIXED);
  SCENARIO(copy) cudaMemcpy(bytes, out, 14 - FIXED, cudaMemcpyDeviceToDevice);
  SCENARIO(misaligned_vector) wide<<<1, 1>>>((float *)out, (float4 *)out, FIXED ? 4 : 1);
  cudaDeviceSynchronize();
}

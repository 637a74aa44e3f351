// Assigning a float4 is one 16-byte access, so an address that is only 8-aligned faults, as it does when nvcc builds it.
// provokes: misaligned
#include <stdio.h>

__global__ void copy(float4 *to, const float4 *from) { to[threadIdx.x] = from[threadIdx.x]; }

int main() {
  float *cells;
  cudaMalloc(&cells, 4096);
  cudaMemset(cells, 0, 4096);
  copy<<<1, 32>>>((float4 *)(cells + 512), (const float4 *)(cells + 2));
  cudaError_t status = cudaDeviceSynchronize();
  if (status != cudaErrorMisalignedAddress) return printf("%s, not cudaErrorMisalignedAddress\n", cudaGetErrorName(status)), 1;
  puts("ok");
}

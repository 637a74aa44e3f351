// An atomic on 16 bits, which the compiler widens to its word, is no overrun at the end of an allocation.
#include <stdio.h>
#include <stdlib.h>
#include <cuda_runtime.h>

#define CHECK(c) do { if (!(c)) { printf("FAIL line %d: %s\n", __LINE__, #c); exit(1); } } while (0)
#define CU(call) CHECK((call) == cudaSuccess)

__global__ void add_to_half(unsigned short *cell) { __atomic_fetch_add(cell, 1, __ATOMIC_RELAXED); }
__global__ void or_into_byte(unsigned char *cell) { __atomic_fetch_or(cell, 1 << threadIdx.x, __ATOMIC_RELAXED); }

int main() {
  unsigned short *halves, half = 0;
  unsigned char *bytes, byte = 0;
  CU(cudaMalloc(&halves, 3 * sizeof *halves));
  CU(cudaMalloc(&bytes, 5));
  CU(cudaMemset(halves, 0, 3 * sizeof *halves));
  CU(cudaMemset(bytes, 0, 5));
  add_to_half<<<2, 64>>>(halves + 2);
  or_into_byte<<<1, 7>>>(bytes + 4);
  CU(cudaMemcpy(&half, halves + 2, sizeof half, cudaMemcpyDeviceToHost));
  CU(cudaMemcpy(&byte, bytes + 4, 1, cudaMemcpyDeviceToHost));
  CHECK(half == 128 && byte == 127);
  puts("ok");
}

// A project that knows only nvcc, with device code that links across files.
#include <cuda_runtime.h>
#include <stdio.h>

void sum_squares(int *total, int count);

int main() {
  int *total;
  if (cudaMallocManaged(&total, sizeof *total) != cudaSuccess) return 1;
  *total = 0;
  sum_squares(total, 11);
  if (cudaDeviceSynchronize() != cudaSuccess || *total != 385) return 1;
  puts("ok");
}

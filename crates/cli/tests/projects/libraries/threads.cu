#include <cstdio>
#include <omp.h>

__global__ void architecture(int *cell) {
#ifdef __CUDA_ARCH__
  *cell = __CUDA_ARCH__;
#endif
}

int main() {
  int *cell, numbers = 0, listed[] = {__CUDA_ARCH_LIST__};
  cudaMallocManaged(&cell, sizeof *cell);
  architecture<<<1, 1>>>(cell);
  if (cudaDeviceSynchronize() != cudaSuccess) return 1;
#pragma omp parallel num_threads(3) reduction(+ : numbers)
  numbers += omp_get_thread_num();
  printf("%d of %zu, threads add up to %d\n", *cell, sizeof listed / sizeof *listed, numbers);
}

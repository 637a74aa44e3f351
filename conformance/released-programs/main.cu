// Prints what its own kernel and that of part.cu compute. With ACROSS_FILES, its kernel uses part.cu's device code.
#include <cstdio>

int sum_of_scaled(int count, int scale);

#ifdef ACROSS_FILES
__device__ int square(int x);
extern __device__ int offset;
#else
static __device__ int square(int x) { return x * x; }
static __device__ int offset = 5;
#endif

__global__ void add_squares(int *total) { atomicAdd(total, square(threadIdx.x) + offset); }

int main() {
  int *total;
  cudaMallocManaged(&total, sizeof *total);
  *total = 0;
  add_squares<<<1, 10>>>(total);
  if (cudaDeviceSynchronize() != cudaSuccess) return 1;
  printf("%d %d\n", *total, sum_of_scaled(100, 3));
}

// A kernel can call Thrust's algorithms with thrust::device, and libcu++'s complex numbers work there.
// long: Thrust's headers take the compilers tens of seconds
#include <cstdio>
#include <cuda/std/complex>
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>
#include <thrust/sort.h>

__global__ void sort_rows(int *rows, int *sums) {
  int *row = rows + 8 * threadIdx.x;
  thrust::sort(thrust::device, row, row + 8);
  float sum = thrust::reduce(thrust::device, row, row + 8);
  sums[threadIdx.x] = int((cuda::std::complex<float>(0, 1) * sum).imag());
}

// These come with any of Thrust's headers, as in CUDA 12.
static_assert(thrust::get<0>(thrust::make_tuple(thrust::identity<int>()(3), thrust::make_pair(1, 2))) == 3);
static_assert(sizeof std::cout);

int main() {
  int *rows, *sums, wrong = 0;
  if (cudaMallocManaged(&rows, 32 * sizeof(int)) || cudaMallocManaged(&sums, 4 * sizeof(int))) return 1;
  for (int i = 0; i < 32; i++) rows[i] = i ^ 5;
  sort_rows<<<1, 4>>>(rows, sums);
  if (cudaDeviceSynchronize()) return 1;
  for (int i = 0; i < 32; i++) wrong += rows[i] != i || sums[i / 8] != 28 + i / 8 * 64;
  puts(wrong ? "FAIL" : "ok");
}

// A function whose name is longer than LLVM's limit for a label is inlined in an unrolled loop, as in CUTLASS.
#include <cstdio>
#include <utility>

template <class Name> __device__ __forceinline__ void count_up(volatile int *counter, int times) {
  for (int i = 0; i < times; i++) *counter = *counter + 1;
}

__global__ void count(int *counter, int first) {
#pragma unroll
  for (int i = 0; i < 3; i++) count_up<std::make_integer_sequence<int, 300>>(counter, first + i);
}

int main() {
  int *counter;
  if (cudaMallocManaged(&counter, sizeof *counter)) return 1;
  *counter = 0;
  count<<<1, 1>>>(counter, 1);
  puts(!cudaDeviceSynchronize() && *counter == 6 ? "ok" : "FAIL");
}

// Blocks of a few threads know their own index, though the CPU device runs several of them as one vector.
#include <cstdio>
#include <initializer_list>

__global__ void low_bits(int *out) {
  out[(blockIdx.y * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x] = (blockIdx.x & 1) + (blockIdx.x & 2) * 5;
}

int main() {
  const int width = 101, height = 37;
  int *out;
  if (cudaMallocManaged(&out, width * height * 8 * sizeof *out)) return 1;
  for (int threads : {3, 5, 8}) {
    low_bits<<<dim3(width, height), threads>>>(out);
    if (cudaDeviceSynchronize()) return 1;
    for (int i = 0; i < width * height * threads; i++) {
      int block = i / threads % width;
      if (out[i] != (block & 1) + (block & 2) * 5) return printf("wrong at %d with %d threads\n", i, threads), 1;
    }
  }
  puts("ok");
}

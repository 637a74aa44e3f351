// A kernel that is sure to store through a null pointer gives an error. nvcc makes it a trap; it must not just return.
// provokes: out-of-bounds
#include <cstdio>

struct Buffer {
  float *data = nullptr;
  __device__ void set(int i, float value) { data[i] = value; }
};

__global__ void forgets_to_attach(int *done) {
  Buffer buffer;
  buffer.set(0, 1);
  *done = 1;
}

int main() {
  int *done;
  cudaMalloc(&done, sizeof(int));
  forgets_to_attach<<<1, 1>>>(done);
  puts(cudaDeviceSynchronize() != cudaSuccess ? "ok" : "cudaSuccess from a kernel that stores to null");
}

// y = a * x + y, the first CUDA program: ptxkit run examples/saxpy.cu
#include <cstdio>

__global__ void saxpy(int n, float a, const float *x, float *y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = a * x[i] + y[i];
}

static int failed() {
  fprintf(stderr, "saxpy: %s\n", cudaGetErrorString(cudaPeekAtLastError()));
  return 1;
}

int main() {
  const int n = 1000000;
  float *x, *y;
  if (cudaMallocManaged(&x, n * sizeof(float)) || cudaMallocManaged(&y, n * sizeof(float))) return failed();
  for (int i = 0; i < n; i++) x[i] = i, y[i] = 1;

  saxpy<<<(n + 255) / 256, 256>>>(n, 2, x, y);
  if (cudaPeekAtLastError() || cudaDeviceSynchronize()) return failed();

  printf("y[%d] = %.0f\n", n - 1, y[n - 1]);
  cudaFree(x);
  cudaFree(y);
}

// The other half of main.cu.
__device__ int square(int x) { return x * x; }
__device__ int offset = 5;

static __constant__ int factor;
static __device__ int sum;

__global__ void add_scaled() { atomicAdd(&sum, factor * blockIdx.x); }

int sum_of_scaled(int count, int scale) {
  int result = -1;
  cudaMemcpyToSymbol(factor, &scale, sizeof scale);
  add_scaled<<<count, 1>>>();
  cudaMemcpyFromSymbol(&result, sum, sizeof result);
  return result;
}

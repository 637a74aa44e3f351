// What the device and its kernels say of themselves holds when tried, and a reset starts afresh.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <cuda_runtime.h>

#define CHECK(c) do { if (!(c)) { printf("FAIL line %d: %s\n", __LINE__, #c); exit(1); } } while (0)
#define CU(call) CHECK((call) == cudaSuccess)

__device__ int launches = 100;

__global__ void __launch_bounds__(128) bounded(int *out) {
  __shared__ int tile[128];
  tile[threadIdx.x] = threadIdx.x;
  __syncthreads();
  if (threadIdx.x == 0) *out = tile[blockDim.x - 1], launches++;
}

__global__ void use_last_byte(int *out, int bytes) {
  extern __shared__ unsigned char pool[];
  if (threadIdx.x == 1) pool[bytes - 1] = 77;
  __syncthreads();
  if (threadIdx.x == 0) *out = pool[bytes - 1];
}

// The inner launch happens between the outer one's configuration and its call.
static int *after_a_launch(int *out) {
  bounded<<<1, 3>>>(out);
  return out;
}

static int read(const int *word) {
  int value;
  CU(cudaMemcpy(&value, word, sizeof value, cudaMemcpyDeviceToHost));
  return value;
}

static int launches_so_far() {
  int *address;
  CU(cudaGetSymbolAddress((void **)&address, launches));
  return read(address) - 100;
}

int main() {
  cudaDeviceProp device;
  cudaFuncAttributes kernel;
  cudaFuncCache cache;
  int *out, count, ordinal, version, most_shared, grid, block, resident;
  size_t stack;
  CU(cudaGetDeviceCount(&count));
  CU(cudaGetDevice(&ordinal));
  CU(cudaRuntimeGetVersion(&version));
  CHECK(count >= 1 && ordinal == 0 && version == CUDART_VERSION);
  CHECK(cudaGetDeviceProperties(&device, count) == cudaErrorInvalidDevice);
  CU(cudaGetDeviceProperties(&device, 0));
  CU(cudaDeviceGetAttribute(&most_shared, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0));
  CHECK(device.name[0] && device.major >= 5 && device.warpSize == 32 && device.multiProcessorCount >= 1);
  CHECK(device.maxThreadsPerBlock == 1024 && device.maxThreadsDim[2] == 64 && device.maxGridSize[1] == 65535);
  CHECK(device.unifiedAddressing && device.sharedMemPerBlockOptin == (size_t)most_shared);
  CU(cudaDeviceSetLimit(cudaLimitStackSize, 4096));
  CU(cudaDeviceGetLimit(&stack, cudaLimitStackSize));
  CU(cudaDeviceSetCacheConfig(cudaFuncCachePreferShared));
  CU(cudaDeviceGetCacheConfig(&cache));
  // A board whose cache cannot be split reports no preference.
  CHECK(stack >= 4096 && (cache == cudaFuncCachePreferShared || cache == cudaFuncCachePreferNone));

  CU(cudaMalloc(&out, sizeof *out));
  CU(cudaFuncSetCacheConfig(bounded, cudaFuncCachePreferL1));
  CU(cudaFuncGetAttributes(&kernel, bounded));
  CHECK(kernel.maxThreadsPerBlock == 128 && kernel.sharedSizeBytes == 512);
  CHECK(kernel.binaryVersion == device.major * 10 + device.minor && kernel.ptxVersion <= kernel.binaryVersion);
  CU(cudaOccupancyMaxPotentialBlockSize(&grid, &block, bounded));
  CU(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, bounded, block, 0));
  CHECK(0 < block && block <= 128 && resident > 0 && grid == resident * device.multiProcessorCount);

  void *arguments[] = {&out};
  CU(cudaLaunchKernel(bounded, 1, 128, arguments));
  CHECK(read(out) == 127);
  CHECK(cudaLaunchKernel(bounded, 1, 129, arguments) != cudaSuccess && cudaGetLastError() != cudaSuccess);
  bounded<<<1, 50>>>(after_a_launch(out));
  CHECK(read(out) == 49 && launches_so_far() == 3);

  CU(cudaFuncSetAttribute(use_last_byte, cudaFuncAttributeMaxDynamicSharedMemorySize, most_shared));
  use_last_byte<<<1, 2, most_shared>>>(out, most_shared);
  CU(cudaGetLastError());
  CHECK(read(out) == 77);

  CU(cudaDeviceReset());
  CHECK(launches_so_far() == 0);
  CU(cudaMalloc(&out, sizeof *out));
  bounded<<<1, 8>>>(out);
  CHECK(read(out) == 7 && launches_so_far() == 1);
  puts("ok");
  return 0;
}

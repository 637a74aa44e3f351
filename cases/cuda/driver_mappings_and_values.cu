// Streams hand mapped memory to each other by values alone, and a kernel goes through three mappings from one pointer.
// flags: -lcuda
#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <cuda.h>

#define CHECK(c) do { if (!(c)) { printf("FAIL line %d: %s\n", __LINE__, #c); exit(1); } } while (0)
#define OK(call) CHECK(int(call) == 0)

__global__ void number(int *out, size_t stride) { out[threadIdx.x * stride] = threadIdx.x; }
__global__ void add_up(const int *in, size_t stride, int *sum) { atomicAdd(sum, in[threadIdx.x * stride]); }
__global__ void raise_flag(volatile int *flag) { *flag = 1; }

int main() {
  int *words, sum;
  cudaStream_t streams[3];
  OK(cudaMalloc(&words, 3 * sizeof *words));
  OK(cudaMemset(words, 0, 3 * sizeof *words));
  OK(cudaDeviceSynchronize());
  for (cudaStream_t &stream : streams) OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  // A GPU may wait for its streams before it loads a kernel.
  cudaFuncAttributes loaded;
  for (void *kernel : {(void *)number, (void *)add_up, (void *)raise_flag}) OK(cudaFuncGetAttributes(&loaded, kernel));

  CUmemAllocationProp kind = {CU_MEM_ALLOCATION_TYPE_PINNED, CU_MEM_HANDLE_TYPE_NONE, {CU_MEM_LOCATION_TYPE_DEVICE, 0}};
  CUmemAccessDesc access = {kind.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  size_t step;
  CUdeviceptr start;
  CUmemGenericAllocationHandle blocks[3];
  OK(cuMemGetAllocationGranularity(&step, &kind, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
  OK(cuMemAddressReserve(&start, 3 * step, 0, 0, 0));
  for (auto &block : blocks) OK(cuMemCreate(&block, step, &kind, 0));
  size_t stride = step / 32 / sizeof(int);

  // The second round finds the first one's values, with the blocks in another order.
  for (int round = 0; round < 2; round++) {
    for (int i = 0; i < 3; i++) OK(cuMemMap(start + i * step, step, 0, blocks[(i + round) % 3], 0));
    OK(cuMemSetAccess(start, 3 * step, &access, 1));
    if (round == 0) {
      number<<<1, 96, 0, streams[0]>>>((int *)start, stride);
      OK(cuStreamWriteValue32(streams[0], CUdeviceptr(words), 1, 0));
      OK(cuStreamWaitValue32(streams[1], CUdeviceptr(words), 1, CU_STREAM_WAIT_VALUE_EQ));
      add_up<<<1, 96, 0, streams[1]>>>((int *)start, stride, words + 2);
      raise_flag<<<1, 1, 0, streams[1]>>>(words + 1);
      OK(cuStreamWaitValue32(streams[2], CUdeviceptr(words + 1), 1, CU_STREAM_WAIT_VALUE_GEQ));
    } else {
      add_up<<<1, 64, 0, streams[2]>>>((int *)start, stride, words + 2);
    }
    OK(cudaMemcpyAsync(&sum, words + 2, sizeof sum, cudaMemcpyDeviceToHost, streams[2]));
    OK(cudaStreamSynchronize(streams[2]));
    CHECK(sum == 95 * 48 + round * 127 * 32);
    OK(cuMemUnmap(start, 3 * step));
  }
  for (auto block : blocks) OK(cuMemRelease(block));
  OK(cuMemAddressFree(start, 3 * step));
  OK(cudaFree(words));
  puts("ok");
}

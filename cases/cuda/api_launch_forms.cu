// provokes: out-of-bounds
// flags: --default-stream per-thread
// Extended and cooperative launches, 3-D memory, and a null stream that is the thread's own and so can be captured.
#include <stdio.h>
#include <stdlib.h>
#include <cuda_runtime.h>

#define CHECK(c) do { if (!(c)) { printf("FAIL line %d: %s\n", __LINE__, #c); exit(1); } } while (0)
#define CU(call) CHECK((call) == cudaSuccess)

const int W = 5, H = 4, D = 3;

__global__ void number(cudaPitchedPtr volume, double first) {
  char *row = (char *)volume.ptr + (threadIdx.z * volume.ysize + threadIdx.y) * volume.pitch;
  ((int *)row)[threadIdx.x] = first + 100 * threadIdx.z + 10 * threadIdx.y + threadIdx.x;
}

// It ends only if every block is running at once.
__global__ void meet(unsigned *arrived) {
  if (threadIdx.x == 0)
    for (atomicAdd(arrived, 1); atomicAdd(arrived, 0) < gridDim.x;) {}
}

int main() {
  cudaPitchedPtr volume;
  CU(cudaMalloc3D(&volume, make_cudaExtent(W * sizeof(int), H, D)));
  cudaLaunchConfig_t config = {};
  config.gridDim = 1, config.blockDim = dim3(W, H, D);
  CU(cudaLaunchKernelEx(&config, number, volume, 1000));
  CU(cudaMemset3D(volume, 0, make_cudaExtent(2 * sizeof(int), 2, 2)));
  int part[2][2][3];
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = volume, copy.srcPos = make_cudaPos(sizeof(int), 1, 1);
  copy.dstPtr = make_cudaPitchedPtr(part, sizeof part[0][0], 3, 2);
  copy.extent = make_cudaExtent(sizeof part[0][0], 2, 2), copy.kind = cudaMemcpyDeviceToHost;
  CU(cudaMemcpy3D(&copy));
  CHECK(part[0][0][0] == 0 && part[0][0][1] == 1112 && part[0][1][0] == 1121 && part[1][0][0] == 1211);
  copy.srcPos.z = 2;
  CHECK(cudaMemcpy3D(&copy) == cudaErrorInvalidValue && cudaGetLastError() == cudaErrorInvalidValue);

  cudaGraph_t graph;
  size_t nodes;
  CU(cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeGlobal));
  number<<<1, 1>>>(volume, 0);
  CU(cudaStreamEndCapture(cudaStreamPerThread, &graph));
  CU(cudaGraphGetNodes(graph, nullptr, &nodes));
  CHECK(nodes == 1);

  int per_processor, processors, blocks, threads;
  unsigned *arrived;
  CU(cudaMallocManaged(&arrived, sizeof *arrived));
  CU(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0));
  CU(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_processor, meet, 32, 0));
  cudaLaunchAttribute together;
  together.id = cudaLaunchAttributeCooperative, together.val.cooperative = 1;
  config.gridDim = per_processor * processors, config.blockDim = 32, config.attrs = &together, config.numAttrs = 1;
  *arrived = 0;
  CU(cudaLaunchKernelEx(&config, meet, arrived));
  config.gridDim.x++;
  CHECK(cudaLaunchKernelEx(&config, meet, arrived) == cudaErrorCooperativeLaunchTooLarge);
  CU(cudaStreamSynchronize(nullptr));
  CHECK(*arrived == config.gridDim.x - 1);

  CU(cudaOccupancyMaxPotentialBlockSizeVariableSMem(&blocks, &threads, meet, [](int size) { return 100 * size; }));
  CHECK(blocks > 0 && threads > 0 && 100 * threads <= 48 * 1024);
  puts("ok");
  return 0;
}

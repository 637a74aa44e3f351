// Memory from a pool outlives its context, and a graph's keeps its address from one launch to the next.
#include "driver.h"

static cuuint64_t bytes(CUmemoryPool pool, CUmemPool_attribute attribute) {
  cuuint64_t value;
  OK(cuMemPoolGetAttribute(pool, attribute, &value));
  return value;
}

int main(void) {
  CUcontext context = start();
  CUmemoryPool pool, standard, found;
  CUdeviceptr first, second;
  CUmemPoolProps properties = {.allocType = CU_MEM_ALLOCATION_TYPE_PINNED, .maxSize = 1000};
  GIVES(CUDA_ERROR_INVALID_VALUE, cuMemPoolCreate(&pool, &properties));
  properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  OK(cuMemPoolCreate(&pool, &properties));
  OK(cuDeviceGetDefaultMemPool(&standard, 0));
  GIVES(CUDA_ERROR_INVALID_VALUE, cuMemPoolDestroy(standard));
  OK(cuDeviceSetMemPool(0, pool));
  OK(cuMemAllocAsync(&first, 600, NULL));
  CATCHES(CUDA_ERROR_OUT_OF_MEMORY, cuMemAllocFromPoolAsync(&second, 600, pool, NULL));
  OK(cuMemAllocAsync(&second, 400, NULL));
  OK(cuMemFreeAsync(first, NULL));
  GIVES(CUDA_ERROR_INVALID_VALUE, cuMemFreeAsync(first, NULL));
  OK(cuMemsetD32(second, 9, 1));
  OK(cuCtxDestroy(context));
  start();
  OK(cuPointerGetAttribute(&found, CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE, second + 1));
  CHECK(found == pool && word_at(second) == 9);
  CHECK(bytes(pool, CU_MEMPOOL_ATTR_USED_MEM_CURRENT) == 400 && bytes(pool, CU_MEMPOOL_ATTR_USED_MEM_HIGH) == 1000);
  GIVES(CUDA_ERROR_INVALID_VALUE, cuMemPoolSetAttribute(pool, CU_MEMPOOL_ATTR_USED_MEM_HIGH, &(cuuint64_t){1}));
  OK(cuMemPoolSetAttribute(pool, CU_MEMPOOL_ATTR_USED_MEM_HIGH, &(cuuint64_t){0}));
  CHECK(bytes(pool, CU_MEMPOOL_ATTR_USED_MEM_HIGH) == 400);
  OK(cuMemPoolDestroy(pool));
  OK(cuDeviceGetMemPool(&found, 0));
  CHECK(found == standard);
  OK(cuMemFree(second));

  CUstream stream;
  CUgraph graph, clone;
  CUgraphExec executable, another;
  CUfunction write_word = kernel("store");
  size_t before = free_bytes();
  cuuint64_t footprint;
  OK(cuStreamCreate(&stream, 0));
  OK(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
  OK(cuMemAllocAsync(&first, 4, stream));
  OK(cuMemAllocAsync(&second, 4, stream));
  OK(store(write_word, stream, first, 5));
  OK(cuMemcpyDtoDAsync(second, first, 4, stream));
  OK(cuMemFreeAsync(first, stream));
  GIVES(CUDA_ERROR_INVALID_VALUE, cuMemFreeAsync(first, stream));
  OK(cuStreamEndCapture(stream, &graph));
  GIVES(CUDA_ERROR_NOT_SUPPORTED, cuGraphClone(&clone, graph));
  OK(cuGraphInstantiate(&executable, graph, 0));
  GIVES(CUDA_ERROR_NOT_SUPPORTED, cuGraphInstantiate(&another, graph, 0));
  GIVES(CUDA_ERROR_INVALID_VALUE, cuMemFree(second));
  OK(cuGraphLaunch(executable, stream));
  GIVES(CUDA_ERROR_INVALID_VALUE, cuGraphLaunch(executable, stream));
  OK(cuMemFreeAsync(second, stream));
  OK(cuGraphLaunch(executable, stream));
  OK(cuGraphExecDestroy(executable));
  OK(cuGraphInstantiate(&executable, graph, CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH));
  OK(cuGraphLaunch(executable, stream));
  OK(cuGraphExecDestroy(executable));
  OK(cuGraphDestroy(graph));
  CHECK(word_at(second) == 5);
  OK(cuDeviceGetGraphMemAttribute(0, CU_GRAPH_MEM_ATTR_USED_MEM_CURRENT, &footprint));
  CHECK_ON_CPU(footprint == 8);
  OK(cuDeviceGraphMemTrim(0));
  OK(cuDeviceGetGraphMemAttribute(0, CU_GRAPH_MEM_ATTR_RESERVED_MEM_CURRENT, &footprint));
  CHECK_ON_CPU(footprint == 4);
  OK(cuMemFree(second));
  CHECK_ON_CPU(free_bytes() == before);
  OK(cuDeviceGraphMemTrim(0));
  OK(cuDeviceSetGraphMemAttribute(0, CU_GRAPH_MEM_ATTR_USED_MEM_HIGH, &(cuuint64_t){0}));
  OK(cuDeviceGetGraphMemAttribute(0, CU_GRAPH_MEM_ATTR_USED_MEM_HIGH, &footprint));
  CHECK(footprint == 0);
  OK(cuDeviceGetGraphMemAttribute(0, CU_GRAPH_MEM_ATTR_RESERVED_MEM_HIGH, &footprint));
  CHECK_ON_CPU(footprint == 8);
}

// Against the stand-in: attributes land in the fields of their names, and a call that the driver lacks is an error.
#include <cuda_runtime_api.h>

#include "check.h"

#define HOLDS(field, attribute) CHECK(p.field == cudaDevAttr##attribute)

int main(void) {
  struct cudaDeviceProp p;
  memset(&p, 0xff, sizeof p);
  OK(cudaGetDeviceProperties(&p, 0));
  CHECK(p.uuid.bytes[15] == 'u' && p.totalGlobalMem == (size_t)1 << 40 && p.major == 7 && p.minor == 5);
  CHECK(p.unifiedFunctionPointers == 0 && p.reserved[55] == 0);
  HOLDS(sharedMemPerBlock, MaxSharedMemoryPerBlock);
  HOLDS(regsPerBlock, MaxRegistersPerBlock);
  HOLDS(warpSize, WarpSize);
  HOLDS(memPitch, MaxPitch);
  HOLDS(maxThreadsPerBlock, MaxThreadsPerBlock);
  HOLDS(maxThreadsDim[2], MaxBlockDimZ);
  HOLDS(maxGridSize[0], MaxGridDimX);
  HOLDS(clockRate, ClockRate);
  HOLDS(totalConstMem, TotalConstantMemory);
  HOLDS(texturePitchAlignment, TexturePitchAlignment);
  HOLDS(multiProcessorCount, MultiProcessorCount);
  HOLDS(integrated, Integrated);
  HOLDS(canMapHostMemory, CanMapHostMemory);
  HOLDS(computeMode, ComputeMode);
  HOLDS(maxTexture2DLinear[2], MaxTexture2DLinearPitch);
  HOLDS(maxSurfaceCubemapLayered[1], MaxSurfaceCubemapLayeredLayers);
  HOLDS(surfaceAlignment, SurfaceAlignment);
  HOLDS(concurrentKernels, ConcurrentKernels);
  HOLDS(pciDomainID, PciDomainId);
  HOLDS(asyncEngineCount, AsyncEngineCount);
  HOLDS(unifiedAddressing, UnifiedAddressing);
  HOLDS(memoryClockRate, MemoryClockRate);
  HOLDS(memoryBusWidth, GlobalMemoryBusWidth);
  HOLDS(l2CacheSize, L2CacheSize);
  HOLDS(maxThreadsPerMultiProcessor, MaxThreadsPerMultiProcessor);
  HOLDS(sharedMemPerMultiprocessor, MaxSharedMemoryPerMultiprocessor);
  HOLDS(regsPerMultiprocessor, MaxRegistersPerMultiprocessor);
  HOLDS(managedMemory, ManagedMemory);
  HOLDS(pageableMemoryAccess, PageableMemoryAccess);
  HOLDS(concurrentManagedAccess, ConcurrentManagedAccess);
  HOLDS(cooperativeLaunch, CooperativeLaunch);
  HOLDS(sharedMemPerBlockOptin, MaxSharedMemoryPerBlockOptin);
  HOLDS(maxBlocksPerMultiProcessor, MaxBlocksPerMultiprocessor);
  HOLDS(reservedSharedMemPerBlock, ReservedSharedMemoryPerBlock);
  HOLDS(memoryPoolsSupported, MemoryPoolsSupported);
  HOLDS(clusterLaunch, ClusterLaunch);
  GIVES(cudaErrorCallRequiresNewerDriver, cudaDeviceSynchronize());
}

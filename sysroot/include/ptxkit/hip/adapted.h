// HIP's calls whose arguments or results differ from CUDA's. A part of hip_runtime_api.h.

#define __PTXKIT_HIP static __inline__ hipError_t

#undef hipGetErrorName
static __inline__ const char *hipGetErrorName(hipError_t error) {
  switch (error) {
#include "generated/error_names.h"
  default: return "hipErrorUnknown";
  }
}

// Devices.

#undef hipGetDeviceProperties
__PTXKIT_HIP hipGetDeviceProperties(hipDeviceProp_t *properties, int device) {
  hipDeviceProp_t all;
  hipError_t error;
  memset(&all, 0, sizeof all);
  if ((error = cudaGetDeviceProperties_v2(properties ? (struct cudaDeviceProp *)&all : NULL, device))) return error;
  snprintf(all.gcnArchName, sizeof all.gcnArchName, "sm_%d%d", all.major, all.minor);
  all.maxSharedMemoryPerMultiProcessor = all.sharedMemPerMultiprocessor;
  all.clockInstructionRate = all.clockRate;
  memset(&all.arch, 0xff, sizeof all.arch);
  *properties = all;
  return hipSuccess;
}

#undef hipChooseDevice
__PTXKIT_HIP hipChooseDevice(int *device, const hipDeviceProp_t *wanted) {
  return cudaChooseDevice(device, (const struct cudaDeviceProp *)wanted);
}

#undef hipDeviceGetAttribute
__PTXKIT_HIP hipDeviceGetAttribute(int *value, hipDeviceAttribute_t attribute, int device) {
  hipError_t error;
  if (attribute == hipDeviceAttributeVirtualMemoryManagementSupported ||
      attribute == hipDeviceAttributeCanUseStreamWaitValue)
    return __hipDeviceGetAttribute(value, (CUdevice_attribute)attribute, device);
  if (attribute != hipDeviceAttributeWallClockRate) return cudaDeviceGetAttribute(value, attribute, device);
  // wall_clock64 counts nanoseconds, and the rate is in kilohertz.
  if (!(error = cudaDeviceGetAttribute(value, cudaDevAttrClockRate, device))) *value = 1000000;
  return error;
}

// Memory.

__PTXKIT_HIP hipHostMalloc(void **pointer, size_t size, unsigned flags __PTXKIT_HIP_DEFAULT(0)) {
  return cudaHostAlloc(pointer, size, flags);
}

#undef hipPointerGetAttributes
__PTXKIT_HIP hipPointerGetAttributes(hipPointerAttribute_t *attributes, const void *pointer) {
  struct cudaPointerAttributes found;
  hipError_t error = cudaPointerGetAttributes(attributes ? &found : NULL, pointer);
  if (error) return error;
  attributes->type = (hipMemoryType)found.type;
  attributes->device = found.device;
  attributes->devicePointer = found.devicePointer;
  attributes->hostPointer = found.hostPointer;
  attributes->isManaged = found.type == cudaMemoryTypeManaged;
  attributes->allocationFlags = 0;
  return found.type == cudaMemoryTypeHost ? cudaHostGetFlags(&attributes->allocationFlags, found.hostPointer) : error;
}

// The driver's numbers for host and device memory are HIP's.
__PTXKIT_HIP hipPointerGetAttribute(void *value, hipPointer_attribute attribute, hipDeviceptr_t pointer) {
  unsigned is_managed = 0;
  hipError_t error = __hipPointerGetAttribute(value, attribute, pointer);
  if (error || attribute != CU_POINTER_ATTRIBUTE_MEMORY_TYPE) return error;
  error = __hipPointerGetAttribute(&is_managed, CU_POINTER_ATTRIBUTE_IS_MANAGED, pointer);
  if (is_managed) *(unsigned *)value = hipMemoryTypeManaged;
  return error;
}

__PTXKIT_HIP hipMemPtrGetInfo(void *pointer, size_t *size) { return hipMemGetAddressRange(NULL, size, pointer); }

// Copies.

__PTXKIT_HIP hipMemcpyWithStream(void *to, const void *from, size_t size, hipMemcpyKind kind, hipStream_t stream) {
  hipError_t error = cudaMemcpyAsync(to, from, size, kind, stream);
  return error ? error : cudaStreamSynchronize(stream);
}

static __inline__ hipMemoryType __ptxkit_hip_for_driver(hipMemoryType type) {
  if (type == hipMemoryTypeManaged || type == hipMemoryTypeUnified) return (hipMemoryType)CU_MEMORYTYPE_UNIFIED;
  return type == hipMemoryTypeArray ? (hipMemoryType)CU_MEMORYTYPE_ARRAY : type;
}

// The body of a function that passes `copy` on as `&converted`, with the driver's numbers for its kinds of memory.
#define __PTXKIT_HIP_COPY(Copy, call)                                     \
  Copy converted;                                                         \
  if (!copy) return hipErrorInvalidValue;                                 \
  converted = *copy;                                                      \
  converted.srcMemoryType = __ptxkit_hip_for_driver(copy->srcMemoryType); \
  converted.dstMemoryType = __ptxkit_hip_for_driver(copy->dstMemoryType); \
  return call;
__PTXKIT_HIP hipMemcpyParam2D(const hip_Memcpy2D *copy) { __PTXKIT_HIP_COPY(hip_Memcpy2D, __hipMemcpy2D(&converted)) }
__PTXKIT_HIP hipDrvMemcpy2DUnaligned(const hip_Memcpy2D *copy) {
  __PTXKIT_HIP_COPY(hip_Memcpy2D, __hipMemcpy2DUnaligned(&converted))
}
__PTXKIT_HIP hipMemcpyParam2DAsync(const hip_Memcpy2D *copy, hipStream_t stream __PTXKIT_HIP_DEFAULT(0)) {
  __PTXKIT_HIP_COPY(hip_Memcpy2D, __hipMemcpy2DAsync(&converted, stream))
}
#define __PTXKIT_HIP_COPY_3D(call) \
  __PTXKIT_HIP_COPY(HIP_MEMCPY3D, (converted.reserved0 = converted.reserved1 = NULL, call))
__PTXKIT_HIP hipDrvMemcpy3D(const HIP_MEMCPY3D *copy) { __PTXKIT_HIP_COPY_3D(__hipMemcpy3D(&converted)) }
__PTXKIT_HIP hipDrvMemcpy3DAsync(const HIP_MEMCPY3D *copy, hipStream_t stream) {
  __PTXKIT_HIP_COPY_3D(__hipMemcpy3DAsync(&converted, stream))
}
#undef __PTXKIT_HIP_COPY_3D
#undef __PTXKIT_HIP_COPY

// Streams. NVIDIA's GPUs compare all of a value's bits.

__PTXKIT_HIP hipStreamWaitValue32(hipStream_t stream, void *address, uint32_t value, unsigned flags,
                                  uint32_t mask __PTXKIT_HIP_DEFAULT(UINT32_MAX)) {
  return mask == UINT32_MAX ? __hipStreamWaitValue32(stream, address, value, flags) : hipErrorNotSupported;
}
__PTXKIT_HIP hipStreamWaitValue64(hipStream_t stream, void *address, uint64_t value, unsigned flags,
                                  uint64_t mask __PTXKIT_HIP_DEFAULT(UINT64_MAX)) {
  return mask == UINT64_MAX ? __hipStreamWaitValue64(stream, address, value, flags) : hipErrorNotSupported;
}

#undef hipStreamGetCaptureInfo
__PTXKIT_HIP hipStreamGetCaptureInfo(hipStream_t stream, hipStreamCaptureStatus *status,
                                     unsigned long long *id __PTXKIT_HIP_DEFAULT(NULL)) {
  return cudaStreamGetCaptureInfo_v2(stream, status, id, NULL, NULL, NULL);
}
#define hipStreamGetCaptureInfo_v2 cudaStreamGetCaptureInfo_v2

// Modules.

__PTXKIT_HIP hipModuleOccupancyMaxPotentialBlockSizeWithFlags(int *minGridSize, int *blockSize, hipFunction_t function,
                                                              size_t sharedBytes, int blockSizeLimit, unsigned flags) {
  return __hipOccupancyMaxPotentialBlockSizeWithFlags(minGridSize, blockSize, function, NULL, sharedBytes,
                                                      blockSizeLimit, flags);
}
__PTXKIT_HIP hipModuleOccupancyMaxPotentialBlockSize(int *minGridSize, int *blockSize, hipFunction_t function,
                                                     size_t sharedBytes, int blockSizeLimit) {
  return hipModuleOccupancyMaxPotentialBlockSizeWithFlags(minGridSize, blockSize, function, sharedBytes,
                                                          blockSizeLimit, 0);
}

#ifdef __cplusplus
extern "C++" {
template <class T> __PTXKIT_HIP hipHostMalloc(T **pointer, size_t size, unsigned flags = 0) {
  return cudaHostAlloc(pointer, size, flags);
}
}
#else
// Graphs. In C++, CUDA has these forms as overloads.

#undef hipGraphInstantiate
__PTXKIT_HIP hipGraphInstantiate(hipGraphExec_t *executable, hipGraph_t graph, hipGraphNode_t *faultyNode, char *log,
                                 size_t capacity) {
  if (faultyNode) *faultyNode = NULL;
  if (log && capacity) *log = 0;
  return cudaGraphInstantiate(executable, graph, 0);
}

#undef hipGraphExecUpdate
__PTXKIT_HIP hipGraphExecUpdate(hipGraphExec_t executable, hipGraph_t graph, hipGraphNode_t *faultyNode,
                                hipGraphExecUpdateResult *result) {
  cudaGraphExecUpdateResultInfo outcome = {cudaGraphExecUpdateError, NULL, NULL};
  hipError_t error = cudaGraphExecUpdate(executable, graph, &outcome);
  if (faultyNode) *faultyNode = outcome.errorNode;
  if (result) *result = outcome.result;
  return error;
}
#endif

#undef __PTXKIT_HIP

// NVTX's names for the objects of the driver API.
#if __has_include_next(<nvtx3/nvToolsExtCuda.h>)
#include_next <nvtx3/nvToolsExtCuda.h>
#elif !defined(NVTOOLSEXT_CUDA_V3)
#define NVTOOLSEXT_CUDA_V3

#include <cuda.h>
#include <nvtx3/nvToolsExt.h>

#include "../ptxkit/nvtx.h"

#define NVTX_RESOURCE_CLASS_CUDA 4

typedef enum nvtxResourceCUDAType_t {
  NVTX_RESOURCE_TYPE_CUDA_DEVICE = NVTX_RESOURCE_MAKE_TYPE(CUDA, 1),
  NVTX_RESOURCE_TYPE_CUDA_CONTEXT = NVTX_RESOURCE_MAKE_TYPE(CUDA, 2),
  NVTX_RESOURCE_TYPE_CUDA_STREAM = NVTX_RESOURCE_MAKE_TYPE(CUDA, 3),
  NVTX_RESOURCE_TYPE_CUDA_EVENT = NVTX_RESOURCE_MAKE_TYPE(CUDA, 4),
} nvtxResourceCUDAType_t;

__PTXKIT_NVTX_NAMES(nvtxNameCuDevice, CUdevice)
__PTXKIT_NVTX_NAMES(nvtxNameCuContext, CUcontext)
__PTXKIT_NVTX_NAMES(nvtxNameCuStream, CUstream)
__PTXKIT_NVTX_NAMES(nvtxNameCuEvent, CUevent)

#ifdef UNICODE
#define nvtxNameCuDevice nvtxNameCuDeviceW
#define nvtxNameCuContext nvtxNameCuContextW
#define nvtxNameCuStream nvtxNameCuStreamW
#define nvtxNameCuEvent nvtxNameCuEventW
#else
#define nvtxNameCuDevice nvtxNameCuDeviceA
#define nvtxNameCuContext nvtxNameCuContextA
#define nvtxNameCuStream nvtxNameCuStreamA
#define nvtxNameCuEvent nvtxNameCuEventA
#endif

#endif

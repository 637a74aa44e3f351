// NVTX's names for the objects of the runtime API.
#if __has_include_next(<nvtx3/nvToolsExtCudaRt.h>)
#include_next <nvtx3/nvToolsExtCudaRt.h>
#elif !defined(NVTOOLSEXT_CUDART_V3)
#define NVTOOLSEXT_CUDART_V3

#include <cuda.h>
#include <driver_types.h>
#include <nvtx3/nvToolsExt.h>

#include "../ptxkit/nvtx.h"

#define NVTX_RESOURCE_CLASS_CUDART 5

typedef enum nvtxResourceCUDARTType_t {
  NVTX_RESOURCE_TYPE_CUDART_DEVICE = NVTX_RESOURCE_MAKE_TYPE(CUDART, 0),
  NVTX_RESOURCE_TYPE_CUDART_STREAM = NVTX_RESOURCE_MAKE_TYPE(CUDART, 1),
  NVTX_RESOURCE_TYPE_CUDART_EVENT = NVTX_RESOURCE_MAKE_TYPE(CUDART, 2),
} nvtxResourceCUDARTType_t;

__PTXKIT_NVTX_NAMES(nvtxNameCudaDevice, int)
__PTXKIT_NVTX_NAMES(nvtxNameCudaStream, cudaStream_t)
__PTXKIT_NVTX_NAMES(nvtxNameCudaEvent, cudaEvent_t)

#ifdef UNICODE
#define nvtxNameCudaDevice nvtxNameCudaDeviceW
#define nvtxNameCudaStream nvtxNameCudaStreamW
#define nvtxNameCudaEvent nvtxNameCudaEventW
#else
#define nvtxNameCudaDevice nvtxNameCudaDeviceA
#define nvtxNameCudaStream nvtxNameCudaStreamA
#define nvtxNameCudaEvent nvtxNameCudaEventA
#endif

#endif

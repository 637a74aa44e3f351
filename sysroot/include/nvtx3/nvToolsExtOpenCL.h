// NVTX's names for OpenCL's objects.
#if __has_include_next(<nvtx3/nvToolsExtOpenCL.h>)
#include_next <nvtx3/nvToolsExtOpenCL.h>
#elif !defined(NVTOOLSEXT_OPENCL_V3)
#define NVTOOLSEXT_OPENCL_V3

#include <CL/cl.h>
#include <nvtx3/nvToolsExt.h>

#include "../ptxkit/nvtx.h"

#define NVTX_RESOURCE_CLASS_OPENCL 6

typedef enum nvtxResourceOpenCLType_t {
  NVTX_RESOURCE_TYPE_OPENCL_DEVICE = NVTX_RESOURCE_MAKE_TYPE(OPENCL, 1),
  NVTX_RESOURCE_TYPE_OPENCL_CONTEXT = NVTX_RESOURCE_MAKE_TYPE(OPENCL, 2),
  NVTX_RESOURCE_TYPE_OPENCL_COMMANDQUEUE = NVTX_RESOURCE_MAKE_TYPE(OPENCL, 3),
  NVTX_RESOURCE_TYPE_OPENCL_MEMOBJECT = NVTX_RESOURCE_MAKE_TYPE(OPENCL, 4),
  NVTX_RESOURCE_TYPE_OPENCL_SAMPLER = NVTX_RESOURCE_MAKE_TYPE(OPENCL, 5),
  NVTX_RESOURCE_TYPE_OPENCL_PROGRAM = NVTX_RESOURCE_MAKE_TYPE(OPENCL, 6),
  NVTX_RESOURCE_TYPE_OPENCL_EVENT = NVTX_RESOURCE_MAKE_TYPE(OPENCL, 7),
} nvtxResourceOpenCLType_t;

__PTXKIT_NVTX_NAMES(nvtxNameClDevice, cl_device_id)
__PTXKIT_NVTX_NAMES(nvtxNameClContext, cl_context)
__PTXKIT_NVTX_NAMES(nvtxNameClCommandQueue, cl_command_queue)
__PTXKIT_NVTX_NAMES(nvtxNameClMemObject, cl_mem)
__PTXKIT_NVTX_NAMES(nvtxNameClSampler, cl_sampler)
__PTXKIT_NVTX_NAMES(nvtxNameClProgram, cl_program)
__PTXKIT_NVTX_NAMES(nvtxNameClEvent, cl_event)

#ifdef UNICODE
#define nvtxNameClDevice nvtxNameClDeviceW
#define nvtxNameClContext nvtxNameClContextW
#define nvtxNameClCommandQueue nvtxNameClCommandQueueW
#define nvtxNameClMemObject nvtxNameClMemObjectW
#define nvtxNameClSampler nvtxNameClSamplerW
#define nvtxNameClProgram nvtxNameClProgramW
#define nvtxNameClEvent nvtxNameClEventW
#else
#define nvtxNameClDevice nvtxNameClDeviceA
#define nvtxNameClContext nvtxNameClContextA
#define nvtxNameClCommandQueue nvtxNameClCommandQueueA
#define nvtxNameClMemObject nvtxNameClMemObjectA
#define nvtxNameClSampler nvtxNameClSamplerA
#define nvtxNameClProgram nvtxNameClProgramA
#define nvtxNameClEvent nvtxNameClEventA
#endif

#endif

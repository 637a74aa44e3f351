// HIP's runtime and module APIs, over CUDA's. Valid C and C++, under any compiler.
#ifndef HIP_INCLUDE_HIP_HIP_RUNTIME_API_H
#define HIP_INCLUDE_HIP_HIP_RUNTIME_API_H
#pragma GCC system_header

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "hip_common.h"

#if defined(HIP_API_PER_THREAD_DEFAULT_STREAM) && !defined(CUDA_API_PER_THREAD_DEFAULT_STREAM)
#ifdef __CUDACC__
#error "define HIP_API_PER_THREAD_DEFAULT_STREAM on the command line, or pass -fgpu-default-stream=per-thread"
#endif
#define CUDA_API_PER_THREAD_DEFAULT_STREAM
#endif

#include <cuda.h>
#include <cuda_profiler_api.h>
#include <cuda_runtime.h>

// Each part may use those above it.
#include <ptxkit/hip/generated/names.h>
#include <ptxkit/hip/spellings.h>
#include <ptxkit/hip/types.h>
#include <ptxkit/hip/entry_points.h>
#include <ptxkit/hip/generated/driver_calls.h>
#include <ptxkit/hip/adapted.h>

#endif

// HIP's APIs and, in a HIP or CUDA source, its kernel language.
#ifndef HIP_INCLUDE_HIP_HIP_RUNTIME_H
#define HIP_INCLUDE_HIP_HIP_RUNTIME_H
#pragma GCC system_header

#include <assert.h>
#include <math.h>
#include <stdint.h>

#include "hip_runtime_api.h"
#include "hip_vector_types.h"

#define HIP_KERNEL_NAME(...) __VA_ARGS__

#ifdef __CUDACC__
#include <ptxkit/hip/device.h>
#endif

#endif

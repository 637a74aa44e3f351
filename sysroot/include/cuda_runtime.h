// The CUDA runtime API and, in a CUDA source, everything that device code can use. Every .cu file includes it.
#ifndef __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_H__

#if defined(__clang__) && defined(__CUDA__)
#pragma clang system_header
#include "ptxkit/device.h"
#endif

#include "cuda_runtime_api.h"
#include "device_types.h"
#include "library_types.h"
#include "vector_functions.h"

#endif

// The CUDA runtime API of the release below, and what CUDA 13.1 adds. Valid C and C++, with or without CUDA.
#ifndef __CUDA_RUNTIME_API_H__
#define __CUDA_RUNTIME_API_H__

#include "driver_types.h"
#include "ptxkit/api/release.h"
#include "surface_types.h"
#include "texture_types.h"

#define CUDART_VERSION __PTXKIT_CUDA_VERSION
#define __CUDART_API_VERSION CUDART_VERSION

#ifdef __cplusplus
#define __PTXKIT_DEFAULT(value) = value
extern "C" {
#else
#define __PTXKIT_DEFAULT(value)
#endif

#define __PTXKIT_RUNTIME_FUNCTIONS
#include "ptxkit/api/functions.h"
#undef __PTXKIT_RUNTIME_FUNCTIONS
#undef __PTXKIT_DEFAULT

#ifdef __cplusplus
}

// The linkage is spelled out for those who include this in `extern "C"`.
extern "C++" {
#include "ptxkit/api/runtime_overloads.h"
#include "ptxkit/api/runtime_newer_forms.h"
}
#endif

#include "channel_descriptor.h"
#include "driver_functions.h"

#endif

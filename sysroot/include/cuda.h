// The part of the CUDA driver API that the CPU device has, with the values and layouts of CUDA 12. Valid C and C++.
#ifndef __cuda_cuda_h__
#define __cuda_cuda_h__

#include <stddef.h>
#include <stdint.h>

#define CUDA_VERSION 12050

// Calling conventions, which are empty on Linux.
#define CUDAAPI
#define CUDA_CB

#include "ptxkit/api/driver_api_types.h"

#ifdef __cplusplus
extern "C" {
#endif

#include "ptxkit/api/driver_graphs.h"
#include "ptxkit/api/driver_textures.h"

#define __PTXKIT_DRIVER_FUNCTIONS
#include "ptxkit/api/functions.h"
#undef __PTXKIT_DRIVER_FUNCTIONS

#ifdef __cplusplus
}
#endif

#endif

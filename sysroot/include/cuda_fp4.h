// The 4-bit format E2M1: storage and conversions, for the host and the device.
#ifndef __CUDA_FP4_H__
#define __CUDA_FP4_H__
#define __CUDA_FP4_TYPES_EXIST__

#include "cuda_fp6.h"

typedef unsigned char __nv_fp4_storage_t;
typedef unsigned char __nv_fp4x2_storage_t;
typedef unsigned short __nv_fp4x4_storage_t;
typedef enum __nv_fp4_interpretation_t { __NV_E2M1 } __nv_fp4_interpretation_t;

#ifdef __cplusplus
extern "C++" {
#include "ptxkit/finite_float.h"

namespace __ptxkit {
typedef __finite_codec<2, 1, 4> __e2m1_codec;
}

#define __PTXKIT_APPLY(call) ((void)__kind, __ptxkit::__e2m1_codec::call)
__PTXKIT_FINITE_CONVERSIONS(fp4, __PTXKIT_APPLY)
#undef __PTXKIT_APPLY

#ifndef __CUDA_NO_FP4_CONVERSIONS__
#define __PTXKIT_HAS_CONSTRUCTORS
#ifndef __CUDA_NO_FP4_CONVERSION_OPERATORS__
#define __PTXKIT_HAS_OPERATORS
#endif
#endif
#define __PTXKIT_STORAGE(count) __nv_fp4##count##_storage_t

#define __PTXKIT_FORMAT(count) __nv_fp4##count##_e2m1
#define __PTXKIT_CODEC __ptxkit::__e2m1_codec
#include "ptxkit/packed_float.inc"

#undef __PTXKIT_STORAGE
#undef __PTXKIT_HAS_OPERATORS
#undef __PTXKIT_HAS_CONSTRUCTORS
}
#endif

#endif

// The 6-bit formats E2M3 and E3M2: storage and conversions, for the host and the device.
#ifndef __CUDA_FP6_H__
#define __CUDA_FP6_H__
#define __CUDA_FP6_TYPES_EXIST__

#include "cuda_fp8.h"

typedef unsigned char __nv_fp6_storage_t;
typedef unsigned short __nv_fp6x2_storage_t;
typedef unsigned int __nv_fp6x4_storage_t;
typedef enum __nv_fp6_interpretation_t { __NV_E2M3, __NV_E3M2 } __nv_fp6_interpretation_t;

#ifdef __cplusplus
extern "C++" {
#include "ptxkit/finite_float.h"

namespace __ptxkit {
typedef __finite_codec<2, 3, 8> __e2m3_codec;
typedef __finite_codec<3, 2, 8> __e3m2_codec;
}

#define __PTXKIT_APPLY(call) (__kind == __NV_E2M3 ? __ptxkit::__e2m3_codec::call : __ptxkit::__e3m2_codec::call)
__PTXKIT_FINITE_CONVERSIONS(fp6, __PTXKIT_APPLY)
#undef __PTXKIT_APPLY

#ifndef __CUDA_NO_FP6_CONVERSIONS__
#define __PTXKIT_HAS_CONSTRUCTORS
#ifndef __CUDA_NO_FP6_CONVERSION_OPERATORS__
#define __PTXKIT_HAS_OPERATORS
#endif
#endif
#define __PTXKIT_STORAGE(count) __nv_fp6##count##_storage_t

#define __PTXKIT_FORMAT(count) __nv_fp6##count##_e2m3
#define __PTXKIT_CODEC __ptxkit::__e2m3_codec
#include "ptxkit/packed_float.inc"

#define __PTXKIT_FORMAT(count) __nv_fp6##count##_e3m2
#define __PTXKIT_CODEC __ptxkit::__e3m2_codec
#include "ptxkit/packed_float.inc"

#undef __PTXKIT_STORAGE
#undef __PTXKIT_HAS_OPERATORS
#undef __PTXKIT_HAS_CONSTRUCTORS
}
#endif

#endif

// IEEE half precision: __half, __half2 and their functions, for the host and the device. C gets only the raw types.
#ifndef __CUDA_FP16_H__
#define __CUDA_FP16_H__
#define __CUDA_FP16_TYPES_EXIST__

#include "vector_functions.h"

typedef struct __align__(2) { unsigned short x; } __half_raw;
typedef struct __align__(4) { unsigned short x, y; } __half2_raw;
typedef __half_raw __nv_half_raw;
typedef __half2_raw __nv_half2_raw;

#ifdef __cplusplus
extern "C++" {
#include <math.h>
#include <type_traits>

#include "ptxkit/small_float.h"

struct __half;
struct __half2;
struct __nv_bfloat16;

namespace __ptxkit {
struct __half_format : __format<5, 10> {
#ifdef __CUDA_ARCH__
  static __PTXKIT_BOTH unsigned __narrow(float __x, __rounding __mode) {
    unsigned short __bits;
    if (__mode == __rn) asm("cvt.rn.f16.f32 %0, %1;" : "=h"(__bits) : "f"(__x));
    else if (__mode == __rz) asm("cvt.rz.f16.f32 %0, %1;" : "=h"(__bits) : "f"(__x));
    else if (__mode == __rd) asm("cvt.rm.f16.f32 %0, %1;" : "=h"(__bits) : "f"(__x));
    else asm("cvt.rp.f16.f32 %0, %1;" : "=h"(__bits) : "f"(__x));
    return __bits;
  }
  static __PTXKIT_BOTH float __widen(unsigned short __bits) {
    float __x;
    asm("cvt.f32.f16 %0, %1;" : "=f"(__x) : "h"(__bits));
    return __x;
  }
#endif
};
}  // namespace __ptxkit

#define __PTXKIT_NAME(before, after) before##half##after
#define __PTXKIT_ONE __half
#define __PTXKIT_ONE_RAW __half_raw
#define __PTXKIT_TWO __half2
#define __PTXKIT_TWO_RAW __half2_raw
#define __PTXKIT_OTHER __nv_bfloat16
#define __PTXKIT_FORMAT __ptxkit::__half_format
#define __PTXKIT_PTX_TYPE "f16"
#define __PTXKIT_FMA_ARCH 530
#define __PTXKIT_ATOMIC_ARCH 700
#ifndef __CUDA_NO_HALF_CONVERSIONS__
#define __PTXKIT_HAS_CONVERSIONS
#endif
#ifndef __CUDA_NO_HALF_OPERATORS__
#define __PTXKIT_HAS_OPERATORS
#endif
#ifndef __CUDA_NO_HALF2_OPERATORS__
#define __PTXKIT_HAS_PAIR_OPERATORS
#endif
#include "ptxkit/float16/all.inc"
}

typedef __half __nv_half, nv_half;
typedef __half2 __nv_half2, nv_half2;
#ifndef CUDA_NO_HALF
typedef __half half;
typedef __half2 half2;
#endif

#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#endif

#endif

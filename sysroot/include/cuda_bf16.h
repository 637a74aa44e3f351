// bfloat16: __nv_bfloat16, __nv_bfloat162 and their functions, for the host and the device. C gets only the raw types.
#ifndef __CUDA_BF16_H__
#define __CUDA_BF16_H__
#define __CUDA_BF16_TYPES_EXIST__

#include "cuda_fp16.h"

typedef struct __align__(2) { unsigned short x; } __nv_bfloat16_raw;
typedef struct __align__(4) { unsigned short x, y; } __nv_bfloat162_raw;

#ifdef __cplusplus
extern "C++" {
struct __nv_bfloat162;

namespace __ptxkit {
struct __bfloat16_format : __format<8, 7> {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  static __PTXKIT_BOTH unsigned __narrow(float __x, __rounding __mode) {
    unsigned short __bits;
    if (__mode == __rn) asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(__bits) : "f"(__x));
    else if (__mode == __rz) asm("cvt.rz.bf16.f32 %0, %1;" : "=h"(__bits) : "f"(__x));
    else __bits = __format::__narrow(__x, __mode);
    return __bits;
  }
#endif
  static __PTXKIT_BOTH float __widen(unsigned __bits) { return __bit_cast<float>(__bits << 16); }
};
}  // namespace __ptxkit

#define __PTXKIT_NAME(before, after) before##bfloat16##after
#define __PTXKIT_ONE __nv_bfloat16
#define __PTXKIT_ONE_RAW __nv_bfloat16_raw
#define __PTXKIT_TWO __nv_bfloat162
#define __PTXKIT_TWO_RAW __nv_bfloat162_raw
#define __PTXKIT_OTHER __half
#define __PTXKIT_FORMAT __ptxkit::__bfloat16_format
#define __PTXKIT_PTX_TYPE "bf16"
#define __PTXKIT_FMA_ARCH 800
#define __PTXKIT_ATOMIC_ARCH 900
#ifndef __CUDA_NO_BFLOAT16_CONVERSIONS__
#define __PTXKIT_HAS_CONVERSIONS
#endif
#ifndef __CUDA_NO_BFLOAT16_OPERATORS__
#define __PTXKIT_HAS_OPERATORS
#endif
#ifndef __CUDA_NO_BFLOAT162_OPERATORS__
#define __PTXKIT_HAS_PAIR_OPERATORS
#endif
#include "ptxkit/float16/all.inc"

__PTXKIT_BOTH __half::__half(__nv_bfloat16 __value) : __half(__float2half(__bfloat162float(__value))) {}
__PTXKIT_BOTH __nv_bfloat16::__nv_bfloat16(__half __value) : __nv_bfloat16(__float2bfloat16(__half2float(__value))) {}
}

#ifndef CUDA_NO_BFLOAT16
typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;
#endif

#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#endif

#endif

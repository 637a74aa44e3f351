// The 8-bit formats E4M3, E5M2 and E8M0: storage and conversions, for the host and the device.
#ifndef __CUDA_FP8_H__
#define __CUDA_FP8_H__
#define __CUDA_FP8_TYPES_EXIST__

#include "cuda_bf16.h"
#include "device_types.h"

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned int __nv_fp8x4_storage_t;
typedef enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE } __nv_saturation_t;
typedef enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 } __nv_fp8_interpretation_t;

#ifdef __cplusplus
extern "C++" {

// From sm_89 on, one instruction converts a pair, if it saturates.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 890
#define __PTXKIT_RETURN_CONVERTED(condition, Result, letter, before, after, operands, ...)              \
  if (condition) {                                                                                      \
    Result __result;                                                                                    \
    if (__kind == __NV_E4M3) asm(before "e4m3x2" after " " operands ";" : letter(__result) : __VA_ARGS__); \
    else asm(before "e5m2x2" after " " operands ";" : letter(__result) : __VA_ARGS__);                  \
    return __result;                                                                                    \
  }
#else
#define __PTXKIT_RETURN_CONVERTED(...)
#endif
#define __PTXKIT_RETURN_FP8X2(low, high)                                                                      \
  __PTXKIT_RETURN_CONVERTED(__saturation == __NV_SATFINITE, unsigned short, "=h", "cvt.rn.satfinite.", ".f32", \
                            "%0, %1, %2", "f"(high), "f"(low))

// E4M3 has no infinity. Its one NaN, 0x7f, comes right after its largest value.
__host__ __device__ inline __nv_fp8_storage_t __nv_cvt_float_to_fp8(float __x, __nv_saturation_t __saturation,
                                                                    __nv_fp8_interpretation_t __kind) {
  __PTXKIT_RETURN_FP8X2(__x, 0.0f)
  unsigned __bits = __ptxkit::__bit_cast<unsigned>(__x);
  if ((__bits & 0x7fffffff) > 0x7f800000) return 0x7f;
  unsigned __size = __kind == __NV_E4M3 ? __ptxkit::__format<4, 3>::__magnitude(__x, true, false)
                                        : __ptxkit::__format<5, 2>::__magnitude(__x, true, false);
  unsigned __limit = (__kind == __NV_E4M3 ? 0x7f : 0x7c) - (__saturation == __NV_SATFINITE);
  return (__nv_fp8_storage_t)(__bits >> 31 << 7 | (__size < __limit ? __size : __limit));
}

__host__ __device__ inline unsigned __ptxkit_fp8x2_to_half_bits(unsigned short __x, __nv_fp8_interpretation_t __kind) {
  __PTXKIT_RETURN_CONVERTED(true, unsigned, "=r", "cvt.rn.f16x2.", "", "%0, %1", "h"(__x))
  unsigned __pair = 0;
  for (int __half_index = 0; __half_index < 2; __half_index++, __x >>= 8) {
    unsigned char __one = (unsigned char)__x;
    __half_raw __wide = {(unsigned short)(__one << 8)};
    if ((__one & 0x7f) > (__kind == __NV_E4M3 ? 0x7e : 0x7c)) __wide = CUDART_NAN_FP16;
    else if (__kind == __NV_E4M3) __wide = __float2half(__ptxkit::__format<4, 3>::__finite(__one));
    __pair |= (unsigned)__wide.x << 16 * __half_index;
  }
  return __pair;
}

__PTXKIT_BOTH __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t __x, __nv_fp8_interpretation_t __kind) {
  return {(unsigned short)__ptxkit_fp8x2_to_half_bits(__x, __kind)};
}

__PTXKIT_BOTH __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t __x, __nv_fp8_interpretation_t __kind) {
  unsigned __pair = __ptxkit_fp8x2_to_half_bits(__x, __kind);
  return {(unsigned short)__pair, (unsigned short)(__pair >> 16)};
}

#define __PTXKIT_SCALAR(stem, T, as_float)                                                         \
  __PTXKIT_BOTH __nv_fp8_storage_t __nv_cvt_##stem##_to_fp8(T __x, __nv_saturation_t __saturation, \
                                                            __nv_fp8_interpretation_t __kind) {    \
    return __nv_cvt_float_to_fp8(as_float(__x), __saturation, __kind);                             \
  }
__PTXKIT_SCALAR(double, double, __ptxkit::__odd_float)
__PTXKIT_SCALAR(halfraw, __half_raw, __half2float)
__PTXKIT_SCALAR(bfloat16raw, __nv_bfloat16_raw, __bfloat162float)
#undef __PTXKIT_SCALAR

#define __PTXKIT_PAIR(stem, T, Element, as_float)                                                       \
  __PTXKIT_BOTH __nv_fp8x2_storage_t __nv_cvt_##stem##2_to_fp8x2(T __x, __nv_saturation_t __saturation, \
                                                                 __nv_fp8_interpretation_t __kind) {    \
    float __low = as_float(Element{__x.x}), __high = as_float(Element{__x.y});                          \
    __PTXKIT_RETURN_FP8X2(__low, __high)                                                                \
    return (__nv_fp8x2_storage_t)(__nv_cvt_float_to_fp8(__low, __saturation, __kind) |                  \
                                  __nv_cvt_float_to_fp8(__high, __saturation, __kind) << 8);            \
  }
__PTXKIT_PAIR(float, float2, float, )
__PTXKIT_PAIR(double, double2, double, __ptxkit::__odd_float)
__PTXKIT_PAIR(halfraw, __half2_raw, __half_raw, __half2float)
__PTXKIT_PAIR(bfloat16raw, __nv_bfloat162_raw, __nv_bfloat16_raw, __bfloat162float)
#undef __PTXKIT_PAIR
#undef __PTXKIT_RETURN_FP8X2
#undef __PTXKIT_RETURN_CONVERTED

namespace __ptxkit {

// A pair as floats. Doubles are rounded to odd, so that a second rounding does no harm.
__PTXKIT_BOTH float2 __as_floats(float2 __x) { return __x; }
__PTXKIT_BOTH float2 __as_floats(double2 __x) { return {__odd_float(__x.x), __odd_float(__x.y)}; }
__PTXKIT_BOTH float2 __as_floats(__half2 __x) { return __half22float2(__x); }
__PTXKIT_BOTH float2 __as_floats(__nv_bfloat162 __x) { return __bfloat1622float2(__x); }

template <__nv_fp8_interpretation_t __Kind> struct __fp8_codec {
  enum { __stride = 8 };
  static __PTXKIT_BOTH unsigned __narrow(float __x) { return __nv_cvt_float_to_fp8(__x, __NV_SATFINITE, __Kind); }
  static __PTXKIT_BOTH unsigned __narrow(float2 __x) { return __nv_cvt_float2_to_fp8x2(__x, __NV_SATFINITE, __Kind); }
  static __PTXKIT_BOTH __half2 __halves(unsigned __x) {
    return __nv_cvt_fp8x2_to_halfraw2((unsigned short)__x, __Kind);
  }
  static __PTXKIT_BOTH float2 __floats(unsigned __x) { return __half22float2(__halves(__x)); }
};

// E8M0 is a power of two from 2^-127 to 2^127, with no sign and no zero. 0xff is its NaN.
struct __e8m0_codec {
  enum { __stride = 8 };
  static __host__ __device__ unsigned __narrow(float __x, __nv_saturation_t __saturation = __NV_SATFINITE,
                                               cudaRoundMode __mode = cudaRoundPosInf) {
    unsigned __size = __bit_cast<unsigned>(__x) & 0x7fffffff;
    if (__size > 0x7f800000) return 0xff;
    unsigned __power = __size <= 0x400000 ? 0 : (__size + (__mode == cudaRoundPosInf ? 0x7fffff : 0)) >> 23;
    return __power == 0xff && __saturation == __NV_SATFINITE ? 0xfe : __power;
  }
  static __PTXKIT_BOTH unsigned __narrow(float2 __x, __nv_saturation_t __saturation = __NV_SATFINITE,
                                         cudaRoundMode __mode = cudaRoundPosInf) {
    return __narrow(__x.x, __saturation, __mode) | __narrow(__x.y, __saturation, __mode) << 8;
  }
  static __PTXKIT_BOTH unsigned short __bfloat(unsigned char __x) {
    return (unsigned short)(__x == 0xff ? 0x7fff : __x ? __x << 7 : 0x40);
  }
  static __PTXKIT_BOTH __nv_bfloat162_raw __bfloats(unsigned __x) {
    return {__bfloat((unsigned char)__x), __bfloat((unsigned char)(__x >> 8))};
  }
  static __PTXKIT_BOTH float2 __floats(unsigned __x) { return __bfloat1622float2(__bfloats(__x)); }
  static __PTXKIT_BOTH __half2 __halves(unsigned __x) { return __float22half2_rn(__floats(__x)); }
};

}  // namespace __ptxkit

#define __PTXKIT_TO_E8M0(name, Result, T, as_floats)                                                   \
  __PTXKIT_BOTH Result __nv_cvt_##name(T __x, __nv_saturation_t __saturation, cudaRoundMode __mode) { \
    return (Result)__ptxkit::__e8m0_codec::__narrow(as_floats(__x), __saturation, __mode);             \
  }
__PTXKIT_TO_E8M0(float_to_e8m0, __nv_fp8_storage_t, float, )
__PTXKIT_TO_E8M0(double_to_e8m0, __nv_fp8_storage_t, double, __ptxkit::__odd_float)
__PTXKIT_TO_E8M0(bfloat16raw_to_e8m0, __nv_fp8_storage_t, __nv_bfloat16_raw, __bfloat162float)
__PTXKIT_TO_E8M0(float2_to_e8m0x2, __nv_fp8x2_storage_t, float2, )
__PTXKIT_TO_E8M0(double2_to_e8m0x2, __nv_fp8x2_storage_t, double2, __ptxkit::__as_floats)
__PTXKIT_TO_E8M0(bfloat162raw_to_e8m0x2, __nv_fp8x2_storage_t, __nv_bfloat162_raw, __bfloat1622float2)
#undef __PTXKIT_TO_E8M0

__PTXKIT_BOTH __nv_bfloat16_raw __nv_cvt_e8m0_to_bf16raw(__nv_fp8_storage_t __x) {
  return {__ptxkit::__e8m0_codec::__bfloat(__x)};
}
__PTXKIT_BOTH __nv_bfloat162_raw __nv_cvt_e8m0x2_to_bf162raw(__nv_fp8x2_storage_t __x) {
  return __ptxkit::__e8m0_codec::__bfloats(__x);
}

#ifndef __CUDA_NO_FP8_CONVERSIONS__
#define __PTXKIT_HAS_CONSTRUCTORS
#ifndef __CUDA_NO_FP8_CONVERSION_OPERATORS__
#define __PTXKIT_HAS_OPERATORS
#endif
#endif
#define __PTXKIT_STORAGE(count) __nv_fp8##count##_storage_t

#define __PTXKIT_FORMAT(count) __nv_fp8##count##_e4m3
#define __PTXKIT_CODEC __ptxkit::__fp8_codec<__NV_E4M3>
#include "ptxkit/packed_float.inc"

#define __PTXKIT_FORMAT(count) __nv_fp8##count##_e5m2
#define __PTXKIT_CODEC __ptxkit::__fp8_codec<__NV_E5M2>
#include "ptxkit/packed_float.inc"

#define __PTXKIT_FORMAT(count) __nv_fp8##count##_e8m0
#define __PTXKIT_CODEC __ptxkit::__e8m0_codec
#include "ptxkit/packed_float.inc"

#undef __PTXKIT_STORAGE
#undef __PTXKIT_HAS_OPERATORS
#undef __PTXKIT_HAS_CONSTRUCTORS
}
#endif

#endif

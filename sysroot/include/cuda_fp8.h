// The 8-bit formats E4M3 and E5M2: storage and conversions, for the host and the device.
#ifndef __CUDA_FP8_H__
#define __CUDA_FP8_H__
#define __CUDA_FP8_TYPES_EXIST__

#include "cuda_bf16.h"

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

#ifdef __CUDA_NO_FP8_CONVERSIONS__
#define __PTXKIT_CONSTRUCTORS(...)
#else
#define __PTXKIT_CONSTRUCTORS(...) __VA_ARGS__
#endif
#if defined(__CUDA_NO_FP8_CONVERSIONS__) || defined(__CUDA_NO_FP8_CONVERSION_OPERATORS__)
#define __PTXKIT_OPERATORS(...)
#else
#define __PTXKIT_OPERATORS(...) __VA_ARGS__
#endif

#define __PTXKIT_FROM(Self, kind, T, conversion, value) \
  __PTXKIT_BOTH explicit Self(T __value) : __x(__nv_cvt_##conversion(value, __NV_SATFINITE, kind)) {}
#define __PTXKIT_FROM_INTEGERS(Self, kind, T)                \
  __PTXKIT_FROM(Self, kind, T, float_to_fp8, (float)__value) \
  __PTXKIT_FROM(Self, kind, unsigned T, float_to_fp8, (float)__value)
#define __PTXKIT_TO(T, result) \
  __PTXKIT_BOTH explicit operator T() const { return result; }
#define __PTXKIT_TO_INTEGER(T) __PTXKIT_TO(T, __ptxkit::__to_integer<T>(operator float(), __ptxkit::__rz))
#define __PTXKIT_TO_INTEGERS(T) __PTXKIT_TO_INTEGER(signed T) __PTXKIT_TO_INTEGER(unsigned T)

#define __PTXKIT_TYPES(One, Two, Four, kind)                                                                     \
  struct __align__(1) One {                                                                                      \
    __nv_fp8_storage_t __x;                                                                                      \
    One() = default;                                                                                             \
    __PTXKIT_CONSTRUCTORS(                                                                                       \
        __PTXKIT_FROM(One, kind, __half, halfraw_to_fp8, __value)                                                \
        __PTXKIT_FROM(One, kind, __nv_bfloat16, bfloat16raw_to_fp8, __value)                                     \
        __PTXKIT_FROM(One, kind, float, float_to_fp8, __value)                                                   \
        __PTXKIT_FROM(One, kind, double, double_to_fp8, __value)                                                 \
        __PTXKIT_FROM_INTEGERS(One, kind, short) __PTXKIT_FROM_INTEGERS(One, kind, int)                          \
        __PTXKIT_FROM_INTEGERS(One, kind, long) __PTXKIT_FROM_INTEGERS(One, kind, long long))                    \
    __PTXKIT_OPERATORS(                                                                                          \
        __PTXKIT_TO(__half, __nv_cvt_fp8_to_halfraw(__x, kind))                                                  \
        __PTXKIT_TO(float, __half2float(operator __half()))                                                      \
        __PTXKIT_TO(double, operator float())                                                                    \
        __PTXKIT_TO(__nv_bfloat16, __float2bfloat16(operator float()))                                           \
        __PTXKIT_TO(bool, (__x & 0x7f) != 0)                                                                     \
        __PTXKIT_TO_INTEGER(char) __PTXKIT_TO_INTEGERS(char) __PTXKIT_TO_INTEGERS(short)                         \
        __PTXKIT_TO_INTEGERS(int) __PTXKIT_TO_INTEGERS(long) __PTXKIT_TO_INTEGERS(long long))                    \
  };                                                                                                             \
  struct __align__(2) Two {                                                                                      \
    __nv_fp8x2_storage_t __x;                                                                                    \
    Two() = default;                                                                                             \
    __PTXKIT_CONSTRUCTORS(                                                                                       \
        __PTXKIT_FROM(Two, kind, __half2, halfraw2_to_fp8x2, __value)                                            \
        __PTXKIT_FROM(Two, kind, __nv_bfloat162, bfloat16raw2_to_fp8x2, __value)                                 \
        __PTXKIT_FROM(Two, kind, float2, float2_to_fp8x2, __value)                                               \
        __PTXKIT_FROM(Two, kind, double2, double2_to_fp8x2, __value))                                            \
    __PTXKIT_OPERATORS(                                                                                          \
        __PTXKIT_TO(__half2, __nv_cvt_fp8x2_to_halfraw2(__x, kind))                                              \
        __PTXKIT_TO(float2, __half22float2(operator __half2())))                                                 \
  };                                                                                                             \
  struct __align__(4) Four {                                                                                     \
    __nv_fp8x4_storage_t __x;                                                                                    \
    Four() = default;                                                                                            \
    __PTXKIT_CONSTRUCTORS(                                                                                       \
        __PTXKIT_BOTH explicit Four(__half2 __low, __half2 __high) : __x(__join(__low, __high)) {}               \
        __PTXKIT_BOTH explicit Four(__nv_bfloat162 __low, __nv_bfloat162 __high) : __x(__join(__low, __high)) {} \
        __PTXKIT_BOTH explicit Four(float4 __v) : __x(__join(float2{__v.x, __v.y}, float2{__v.z, __v.w})) {}     \
        __PTXKIT_BOTH explicit Four(double4 __v) : __x(__join(double2{__v.x, __v.y}, double2{__v.z, __v.w})) {}  \
        template <class __T> static __PTXKIT_BOTH unsigned __join(__T __low, __T __high) {                       \
          return Two(__low).__x | (unsigned)Two(__high).__x << 16;                                               \
        })                                                                                                       \
    __PTXKIT_OPERATORS(                                                                                          \
        __PTXKIT_TO(float4, (float4{__at(0), __at(8), __at(16), __at(24)}))                                      \
        __PTXKIT_BOTH float __at(int __shift) const {                                                            \
          return __half2float(__nv_cvt_fp8_to_halfraw((__nv_fp8_storage_t)(__x >> __shift), kind));              \
        })                                                                                                       \
  };
__PTXKIT_TYPES(__nv_fp8_e4m3, __nv_fp8x2_e4m3, __nv_fp8x4_e4m3, __NV_E4M3)
__PTXKIT_TYPES(__nv_fp8_e5m2, __nv_fp8x2_e5m2, __nv_fp8x4_e5m2, __NV_E5M2)

#undef __PTXKIT_TYPES
#undef __PTXKIT_TO_INTEGERS
#undef __PTXKIT_TO_INTEGER
#undef __PTXKIT_TO
#undef __PTXKIT_FROM_INTEGERS
#undef __PTXKIT_FROM
#undef __PTXKIT_OPERATORS
#undef __PTXKIT_CONSTRUCTORS
}
#endif

#endif

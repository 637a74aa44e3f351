// Conversions for the formats of 6 and 4 bits, which have neither infinities nor NaNs.
#pragma once

#include "../cuda_fp8.h"

namespace __ptxkit {

// Each value of a pair takes `Stride` bits.
template <int __Exponent, int __Fraction, int __Stride> struct __finite_codec {
  typedef __format<__Exponent, __Fraction> __layout;
  enum : unsigned { __stride = __Stride, __largest = __layout::__sign - 1 };

  // What is too large saturates, and NaN gives the largest positive value.
  static __host__ __device__ unsigned __narrow(float __x, cudaRoundMode __mode = cudaRoundNearest) {
    if (__x != __x) return __largest;
    unsigned __is_negative = __bit_cast<unsigned>(__x) >> 31;
    bool __away = __mode == (__is_negative ? cudaRoundMinInf : cudaRoundPosInf);
    unsigned __size = __layout::__magnitude(__x, __mode == cudaRoundNearest, __away);
    return __is_negative * __layout::__sign | (__size < __largest ? __size : +__largest);
  }
  static __PTXKIT_BOTH unsigned __narrow(float2 __x, cudaRoundMode __mode = cudaRoundNearest) {
    return __narrow(__x.x, __mode) | __narrow(__x.y, __mode) << __Stride;
  }
  static __PTXKIT_BOTH float2 __floats(unsigned __x) {
    return {__layout::__finite(__x), __layout::__finite(__x >> __Stride)};
  }
  static __PTXKIT_BOTH __half2 __halves(unsigned __x) { return __float22half2_rn(__floats(__x)); }
};

}  // namespace __ptxkit

// Defines the __nv_cvt functions of `fp`. `apply(call)` makes that call of the codec that `__kind` selects.
#define __PTXKIT_NARROW(fp, apply, from, count, T, as_floats)                                                   \
  __PTXKIT_BOTH __nv_##fp##count##_storage_t __nv_cvt_##from##_to_##fp##count(                                  \
      T __x, __nv_##fp##_interpretation_t __kind, cudaRoundMode __mode) {                                       \
    return (__nv_##fp##count##_storage_t)apply(__narrow(as_floats(__x), __mode));                               \
  }
#define __PTXKIT_FINITE_CONVERSIONS(fp, apply)                                                                  \
  __PTXKIT_NARROW(fp, apply, float, , float, )                                                                  \
  __PTXKIT_NARROW(fp, apply, double, , double, __ptxkit::__odd_float)                                           \
  __PTXKIT_NARROW(fp, apply, halfraw, , __half_raw, __half2float)                                               \
  __PTXKIT_NARROW(fp, apply, bfloat16raw, , __nv_bfloat16_raw, __bfloat162float)                                \
  __PTXKIT_NARROW(fp, apply, float2, x2, float2, )                                                              \
  __PTXKIT_NARROW(fp, apply, double2, x2, double2, __ptxkit::__as_floats)                                       \
  __PTXKIT_NARROW(fp, apply, halfraw2, x2, __half2_raw, __half22float2)                                         \
  __PTXKIT_NARROW(fp, apply, bfloat16raw2, x2, __nv_bfloat162_raw, __bfloat1622float2)                          \
  __PTXKIT_BOTH __half2_raw __nv_cvt_##fp##x2_to_halfraw2(__nv_##fp##x2_storage_t __x,                          \
                                                          __nv_##fp##_interpretation_t __kind) {                \
    return apply(__halves(__x));                                                                                \
  }                                                                                                             \
  __PTXKIT_BOTH __half_raw __nv_cvt_##fp##_to_halfraw(__nv_##fp##_storage_t __x,                                \
                                                      __nv_##fp##_interpretation_t __kind) {                    \
    return {__nv_cvt_##fp##x2_to_halfraw2(__x, __kind).x};                                                      \
  }

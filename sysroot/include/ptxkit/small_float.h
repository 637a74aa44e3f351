// Rounding to and from floating-point formats of 16 and 8 bits in plain C++, for hosts and for boards that lack the
// instructions. Wider values are first rounded to odd as a float, after which a second rounding does no harm.
#pragma once

#include "../host_defines.h"

#if defined(__clang__) && defined(__CUDA__)
#define __PTXKIT_INLINE __forceinline__ __attribute__((nodebug))
#else
#define __PTXKIT_INLINE inline
#endif
#define __PTXKIT_BOTH __host__ __device__ __PTXKIT_INLINE

namespace __ptxkit {

enum __rounding { __rn, __rz, __rd, __ru };

template <class __To, class __From> __PTXKIT_BOTH __To __bit_cast(const __From &__from) {
  static_assert(sizeof(__To) == sizeof(__From), "the sizes must agree");
  __To __to;
  __builtin_memcpy((void *)&__to, (const void *)&__from, sizeof __to);
  return __to;
}

// A format with a sign, this many bits of exponent and of fraction, and subnormals.
template <int __Exponent, int __Fraction> struct __format {
  enum : unsigned {
    __sign = 1u << (__Exponent + __Fraction),
    __nan = __sign - 1,
    __infinity = __sign - (1u << __Fraction),
    __bias = (1u << (__Exponent - 1)) - 1,
    __one = __bias << __Fraction,
  };

  // The bits of |x|, rounded as if the exponent had no upper bound.
  static __host__ __device__ unsigned __magnitude(float __x, bool __to_nearest, bool __away) {
    unsigned __bits = __bit_cast<unsigned>(__x), __field = __bits >> 23 & 0xff;
    unsigned __significand = (__bits & 0x7fffff) | (__field ? 0x800000 : 0);
    int __above_least = (__field ? (int)__field : 1) - 128 + (int)__bias;
    int __dropped = 23 - __Fraction - (__above_least < 0 ? __above_least : 0);
    if (__dropped > 31) __dropped = 31;
    unsigned __kept = (__significand >> __dropped) + ((__above_least > 0 ? __above_least : 0) << __Fraction);
    unsigned __rest = __significand & ((1u << __dropped) - 1), __tie = 1u << (__dropped - 1);
    return __kept + (__to_nearest ? __rest + (__kept & 1) > __tie : __away && __rest);
  }

  static __host__ __device__ unsigned __narrow(float __x, __rounding __mode) {
    unsigned __bits = __bit_cast<unsigned>(__x), __size = __bits & 0x7fffffff;
    if (__size > 0x7f800000) return __nan;
    bool __away = __mode == (__bits >> 31 ? __rd : __ru);
    unsigned __limit = __infinity - !(__mode == __rn || __away || __size == 0x7f800000);
    unsigned __rounded = __magnitude(__x, __mode == __rn, __away);
    return (__bits >> 31) * __sign | (__rounded < __limit ? __rounded : __limit);
  }

  // The value of `bits`, with the largest exponent taken as an ordinary one.
  static __host__ __device__ float __finite(unsigned __bits) {
    unsigned __size = __bits & __nan;
    float __least = __bit_cast<float>((128 - __bias - __Fraction) << 23);
    float __x = __size >> __Fraction ? __bit_cast<float>((__size << (23 - __Fraction)) + ((127 - __bias) << 23))
                                     : (float)__size * __least;
    return __bits & __sign ? -__x : __x;
  }

  static __host__ __device__ float __widen(unsigned __bits) {
    if ((__bits & __nan) < __infinity) return __finite(__bits);
    return __bit_cast<float>((__bits & __nan) > __infinity ? 0x7fffffff : (__bits & __sign ? 0xff800000 : 0x7f800000));
  }
};

__host__ __device__ inline float __odd_float(double __x) {
  float __near = (float)__x;
  if ((double)__near == __x) return __near;
  return __bit_cast<float>((__bit_cast<unsigned>(__near) - (__builtin_fabs(__near) > __builtin_fabs(__x))) | 1);
}

template <class __Integer> __host__ __device__ inline float __odd_float(__Integer __x) {
  if (sizeof __x <= 2) return (float)__x;
  bool __negative = __x != 0 && !(__x > 0);
  unsigned long long __size = __negative ? 0ull - (unsigned long long)__x : (unsigned long long)__x;
  unsigned long long __dropped = __size >> 24 ? (1ull << (40 - __builtin_clzll(__size))) - 1 : 0;
  float __rounded = (float)((__size | ((__size & __dropped) + __dropped)) & ~__dropped);
  return __negative ? -__rounded : __rounded;
}

// a * b + c for operands of a small format, whose product a double holds exactly.
__host__ __device__ inline float __odd_fma(float __a, float __b, float __c) {
  double __product = (double)__a * __b, __sum = __product + __c, __c_part = __sum - __product;
  double __lost = (__product - (__sum - __c_part)) + (__c - __c_part);
  if (__lost < 0 || __lost > 0)
    __sum = __bit_cast<double>((__bit_cast<unsigned long long>(__sum) - ((__lost < 0) != (__sum < 0))) | 1);
  return __odd_float(__sum);
}

// As `cvt` does it: out-of-range values saturate, and NaN gives 0, or only the top bit of a 64-bit integer.
template <class __Integer> __host__ __device__ inline __Integer __to_integer(float __x, __rounding __mode) {
  const __Integer __top_bit = (__Integer)(1ull << (8 * sizeof(__Integer) - 1));
  const __Integer __least = __top_bit > 0 ? 0 : __top_bit, __most = (__Integer)~__least;
  if (__x != __x) return sizeof(__Integer) == 8 ? __top_bit : 0;
  if (__mode == __rn) __x = __builtin_rintf(__x);
  if (__mode == __rd) __x = __builtin_floorf(__x);
  if (__mode == __ru) __x = __builtin_ceilf(__x);
  return __x >= (float)__most ? __most : __x <= (float)__least ? __least : (__Integer)__x;
}

}  // namespace __ptxkit

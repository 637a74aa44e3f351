// The C++ overloads of the math functions that clang's headers declare or omit, and min and max.
#pragma once

#define __PTXKIT_FLOAT_1(Result, name) \
  __PTXKIT_DEVICE Result name(float __x) { return name##f(__x); }
#define __PTXKIT_FLOAT_2(name, Second) \
  __PTXKIT_DEVICE float name(float __x, Second __y) { return name##f(__x, __y); }
__PTXKIT_FLOAT_1(float, acosh)
__PTXKIT_FLOAT_1(float, asinh)
__PTXKIT_FLOAT_1(float, atanh)
__PTXKIT_FLOAT_1(float, cbrt)
__PTXKIT_FLOAT_1(float, cospi)
__PTXKIT_FLOAT_1(float, erf)
__PTXKIT_FLOAT_1(float, erfc)
__PTXKIT_FLOAT_1(float, erfcinv)
__PTXKIT_FLOAT_1(float, erfcx)
__PTXKIT_FLOAT_1(float, erfinv)
__PTXKIT_FLOAT_1(float, exp10)
__PTXKIT_FLOAT_1(float, exp2)
__PTXKIT_FLOAT_1(float, expm1)
__PTXKIT_FLOAT_1(float, lgamma)
__PTXKIT_FLOAT_1(float, log1p)
__PTXKIT_FLOAT_1(float, log2)
__PTXKIT_FLOAT_1(float, logb)
__PTXKIT_FLOAT_1(float, nearbyint)
__PTXKIT_FLOAT_1(float, normcdf)
__PTXKIT_FLOAT_1(float, normcdfinv)
__PTXKIT_FLOAT_1(float, rcbrt)
__PTXKIT_FLOAT_1(float, rint)
__PTXKIT_FLOAT_1(float, round)
__PTXKIT_FLOAT_1(float, rsqrt)
__PTXKIT_FLOAT_1(float, sinpi)
__PTXKIT_FLOAT_1(float, tgamma)
__PTXKIT_FLOAT_1(float, trunc)
__PTXKIT_FLOAT_1(int, ilogb)
__PTXKIT_FLOAT_1(long, lrint)
__PTXKIT_FLOAT_1(long, lround)
__PTXKIT_FLOAT_1(long long, llrint)
__PTXKIT_FLOAT_1(long long, llround)
__PTXKIT_FLOAT_2(copysign, float)
__PTXKIT_FLOAT_2(fdim, float)
__PTXKIT_FLOAT_2(fmax, float)
__PTXKIT_FLOAT_2(fmin, float)
__PTXKIT_FLOAT_2(hypot, float)
__PTXKIT_FLOAT_2(nextafter, float)
__PTXKIT_FLOAT_2(remainder, float)
__PTXKIT_FLOAT_2(scalbn, int)
__PTXKIT_FLOAT_2(scalbln, long)
#undef __PTXKIT_FLOAT_2
#undef __PTXKIT_FLOAT_1

__PTXKIT_DEVICE float fma(float __x, float __y, float __z) { return fmaf(__x, __y, __z); }
__PTXKIT_DEVICE float remquo(float __x, float __y, int *__quotient) { return remquof(__x, __y, __quotient); }
__PTXKIT_DEVICE void sincos(float __x, float *__sine, float *__cosine) { sincosf(__x, __sine, __cosine); }
__PTXKIT_DEVICE void sincospi(float __x, float *__sine, float *__cosine) { sincospif(__x, __sine, __cosine); }
__PTXKIT_DEVICE double nan(const char *) { return __builtin_nan(""); }
__PTXKIT_DEVICE float nanf(const char *) { return __builtin_nanf(""); }

// clang's headers have the device's pair for int.
static __host__ inline int min(int __a, int __b) { return __a < __b ? __a : __b; }
static __host__ inline int max(int __a, int __b) { return __a > __b ? __a : __b; }

#define __PTXKIT_EXTREMES(Result, First, Second, lesser, greater)                       \
  __PTXKIT_DEVICE __host__ Result min(First __first, Second __second) {                 \
    Result __a = __first, __b = __second;                                               \
    return lesser;                                                                      \
  }                                                                                     \
  __PTXKIT_DEVICE __host__ Result max(First __first, Second __second) {                 \
    Result __a = __first, __b = __second;                                               \
    return greater;                                                                     \
  }
#define __PTXKIT_INTEGER_EXTREMES(Result, First, Second) \
  __PTXKIT_EXTREMES(Result, First, Second, __a < __b ? __a : __b, __a > __b ? __a : __b)
// With one unsigned argument, both are taken as unsigned.
#define __PTXKIT_UNSIGNED_EXTREMES(T)                           \
  __PTXKIT_INTEGER_EXTREMES(unsigned T, unsigned T, unsigned T) \
  __PTXKIT_INTEGER_EXTREMES(unsigned T, T, unsigned T)          \
  __PTXKIT_INTEGER_EXTREMES(unsigned T, unsigned T, T)
__PTXKIT_INTEGER_EXTREMES(long, long, long)
__PTXKIT_INTEGER_EXTREMES(long long, long long, long long)
__PTXKIT_UNSIGNED_EXTREMES(int)
__PTXKIT_UNSIGNED_EXTREMES(long)
__PTXKIT_UNSIGNED_EXTREMES(long long)
__PTXKIT_EXTREMES(float, float, float, fminf(__a, __b), fmaxf(__a, __b))
__PTXKIT_EXTREMES(double, double, double, fmin(__a, __b), fmax(__a, __b))
__PTXKIT_EXTREMES(double, float, double, fmin(__a, __b), fmax(__a, __b))
__PTXKIT_EXTREMES(double, double, float, fmin(__a, __b), fmax(__a, __b))
#undef __PTXKIT_UNSIGNED_EXTREMES
#undef __PTXKIT_INTEGER_EXTREMES
#undef __PTXKIT_EXTREMES

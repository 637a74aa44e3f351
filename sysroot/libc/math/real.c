// <math.h>, on the device math library that CUDA code uses.
//
// A float function that is not exact goes through double, so its result is all but correctly rounded, as glibc's is.
#include "../src/private.h"

#include <limits.h>
#include <math.h>

#define __DEVICE__
#include <__clang_cuda_libdevice_declares.h>

// A NaN out of numbers is a domain error, and an infinity out of finite numbers is a pole or an overflow. Some
// functions can also underflow to zero.
OUT_OF_LINE static void report(double result, double x, double y) {
  if (isnan(result) ? !isnan(x) && !isnan(y) : isfinite(x) && isfinite(y)) errno = isnan(result) ? EDOM : ERANGE;
}

#define CHECKED(result, x, y, is_never_zero)                                      \
  ({                                                                              \
    __auto_type value = result;                                                   \
    if (!isfinite(value) || (value == 0 && (is_never_zero))) report(value, x, y); \
    value;                                                                        \
  })

// `define(T, name, ...)` for each floating type.
#define EACH_TYPE(define, name, ...) \
  define(double, name, __VA_ARGS__) define(float, name##f, __VA_ARGS__) define(long double, name##l, __VA_ARGS__)
#define UNARY(T, name, value) API T name(T x) { return value; }
#define BINARY(T, name, value) API T name(T x, T y) { return value; }
#define CHECKED_UNARY(T, name, value, is_never_zero) UNARY(T, name, CHECKED((T)(value), x, 0, is_never_zero))
#define CHECKED_BINARY(T, name, value, is_never_zero) BINARY(T, name, CHECKED((T)(value), x, y, is_never_zero))

// The library's functions are all inlined, so each gets one body here for the three types to share.
#define ONE_BODY(name) OUT_OF_LINE static double name##_of(double x) { return __nv_##name(x); }
#define ONE_BINARY_BODY(name) OUT_OF_LINE static double name##_of(double x, double y) { return __nv_##name(x, y); }
#define ROUNDED(name, is_never_zero) ONE_BODY(name) EACH_TYPE(CHECKED_UNARY, name, name##_of(x), is_never_zero)
#define ROUNDED_BINARY(name, is_never_zero) \
  ONE_BINARY_BODY(name) EACH_TYPE(CHECKED_BINARY, name, name##_of(x, y), is_never_zero)

ROUNDED(sin, false) ROUNDED(cos, false) ROUNDED(tan, false)
ROUNDED(asin, false) ROUNDED(acos, false) ROUNDED(atan, false) ROUNDED_BINARY(atan2, false)
ROUNDED(sinh, false) ROUNDED(cosh, false) ROUNDED(tanh, false)
ROUNDED(asinh, false) ROUNDED(acosh, false) ROUNDED(atanh, false)
ROUNDED(exp, true) ROUNDED(exp2, true) ROUNDED(exp10, true) ROUNDED(expm1, false)
ROUNDED(log, false) ROUNDED(log2, false) ROUNDED(log10, false) ROUNDED(log1p, false)
ROUNDED(cbrt, false) ROUNDED_BINARY(hypot, false) ROUNDED_BINARY(pow, x != 0)
ROUNDED(erf, false) ROUNDED(erfc, true) ROUNDED(tgamma, true)
ROUNDED_BINARY(fmod, false) ROUNDED_BINARY(remainder, false)

API int signgam;

OUT_OF_LINE static double lgamma_of(double x) {
  signgam = signbit(x) && (x == 0 || (x != __nv_floor(x) && __nv_floor(x) != 2 * __nv_floor(x / 2))) ? -1 : 1;
  return __nv_lgamma(x);
}

EACH_TYPE(CHECKED_UNARY, lgamma, lgamma_of(x), false)

#define SINE_AND_COSINE(T, name, ...) \
  API void name(T x, T *sine, T *cosine) { *sine = CHECKED((T)sin_of(x), x, 0, false), *cosine = cos_of(x); }
EACH_TYPE(SINE_AND_COSINE, sincos)

// The library's function for the type of x.
#define OWN(name) _Generic(x, float: __nv_##name##f, default: __nv_##name)
#define EXACT(name) EACH_TYPE(UNARY, name, OWN(name)(x))
#define EXACT_BINARY(name) EACH_TYPE(BINARY, name, OWN(name)(x, y))
EXACT(ceil) EXACT(floor) EXACT(trunc) EXACT(round) EXACT(rint) EXACT(nearbyint) EXACT(fabs)
EXACT_BINARY(copysign) EXACT_BINARY(fmax) EXACT_BINARY(fmin)
EACH_TYPE(CHECKED_UNARY, sqrt, OWN(sqrt)(x), false)
EACH_TYPE(CHECKED_BINARY, fdim, OWN(fdim)(x, y), false)
EACH_TYPE(CHECKED_BINARY, nextafter, OWN(nextafter)(x, y), x != y)

ONE_BODY(logb)
EACH_TYPE(UNARY, logb, logb_of(x))

#define TO_INTEGER(T, name, Result, value) API Result name(T x) { return value; }
EACH_TYPE(TO_INTEGER, lrint, long, OWN(llrint)(x))
EACH_TYPE(TO_INTEGER, llrint, long long, OWN(llrint)(x))
EACH_TYPE(TO_INTEGER, lround, long, OWN(llround)(x))
EACH_TYPE(TO_INTEGER, llround, long long, OWN(llround)(x))
EACH_TYPE(TO_INTEGER, ilogb, int, x == 0 ? FP_ILOGB0 : __nv_ilogb(x))
EACH_TYPE(TO_INTEGER, finite, int, isfinite(x))

// For programs that declare these themselves, as they were before C99 made them macros.
#define OLD_CLASS(T, name, value) API int(name)(T x) { return value; }
EACH_TYPE(OLD_CLASS, isnan, x != x)
EACH_TYPE(OLD_CLASS, isinf, __builtin_isinf_sign(x))

OUT_OF_LINE static double scaled(double x, long exponent) {
  return __nv_ldexp(x, exponent > INT_MAX / 2 ? INT_MAX / 2 : exponent < INT_MIN / 2 ? INT_MIN / 2 : exponent);
}

#define SCALING(T, name, Exponent) API T name(T x, Exponent n) { return CHECKED((T)scaled(x, n), x, 0, x != 0); }
EACH_TYPE(SCALING, ldexp, int)
EACH_TYPE(SCALING, scalbn, int)
EACH_TYPE(SCALING, scalbln, long)

OUT_OF_LINE static double remquo_of(double x, double y, int *quotient) { return __nv_remquo(x, y, quotient); }

#define OTHERS(T, f)                                                               \
  API T frexp##f(T x, int *exponent) { return __nv_frexp(x, exponent); }           \
  API T remquo##f(T x, T y, int *quotient) { return remquo_of(x, y, quotient); }   \
  API T fma##f(T x, T y, T z) { return OWN(fma)(x, y, z); }                        \
  API T nan##f(const char *payload) { return NAN; }                                \
  API T nexttoward##f(T x, long double y) {                                        \
    return x == y || isnan(y) ? y : nextafter##f(x, y > x ? INFINITY : -INFINITY); \
  }                                                                                \
  API T modf##f(T x, T *whole) {                                                   \
    double part, fraction = __nv_modf(x, &part);                                   \
    return *whole = part, fraction;                                                \
  }
OTHERS(double, )
OTHERS(float, f)
OTHERS(long double, l)

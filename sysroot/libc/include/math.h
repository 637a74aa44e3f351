#pragma once
#include <features.h>

__BEGIN_DECLS

#define HUGE_VAL __builtin_huge_val()

/* Declares a function for each floating type. `long double` is as wide as `double`. */
#define __REAL(declare, name) declare(double, name) declare(float, name##f) declare(long double, name##l)
#define __UNARY(T, name) T name(T);
#define __BINARY(T, name) T name(T, T);
#define __TERNARY(T, name) T name(T, T, T);
#define __WITH_INT(T, name) T name(T, int);
#define __WITH_LONG(T, name) T name(T, long);
#define __WITH_LONG_DOUBLE(T, name) T name(T, long double);
#define __STORING_INT(T, name) T name(T, int *);
#define __STORING_REAL(T, name) T name(T, T *);
#define __BINARY_STORING_INT(T, name) T name(T, T, int *);
#define __STORING_BOTH(T, name) void name(T, T *, T *);
#define __TO_INT(T, name) int name(T);
#define __TO_LONG(T, name) long name(T);
#define __TO_LONG_LONG(T, name) long long name(T);
#define __FROM_TEXT(T, name) T name(const char *);

__REAL(__UNARY, acos) __REAL(__UNARY, asin) __REAL(__UNARY, atan) __REAL(__BINARY, atan2)
__REAL(__UNARY, cos) __REAL(__UNARY, sin) __REAL(__UNARY, tan)
__REAL(__UNARY, cosh) __REAL(__UNARY, sinh) __REAL(__UNARY, tanh)
__REAL(__UNARY, exp) __REAL(__UNARY, log) __REAL(__UNARY, log10) __REAL(__BINARY, pow) __REAL(__UNARY, sqrt)
__REAL(__STORING_INT, frexp) __REAL(__WITH_INT, ldexp) __REAL(__STORING_REAL, modf)
__REAL(__UNARY, ceil) __REAL(__UNARY, floor) __REAL(__UNARY, fabs) __REAL(__BINARY, fmod)

#ifdef __USE_ISOC99
typedef float float_t;
typedef double double_t;

#define HUGE_VALF __builtin_huge_valf()
#define HUGE_VALL __builtin_huge_vall()
#undef INFINITY
#undef NAN
#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")

#define FP_NAN 0
#define FP_INFINITE 1
#define FP_ZERO 2
#define FP_SUBNORMAL 3
#define FP_NORMAL 4
#define FP_ILOGB0 (-__INT_MAX__ - 1)
#define FP_ILOGBNAN (-__INT_MAX__ - 1)
#define FP_FAST_FMA 1
#define FP_FAST_FMAF 1
#define FP_FAST_FMAL 1

#define MATH_ERRNO 1
#define MATH_ERREXCEPT 2
#define math_errhandling MATH_ERRNO

#define fpclassify(x) __builtin_fpclassify(FP_NAN, FP_INFINITE, FP_NORMAL, FP_SUBNORMAL, FP_ZERO, x)
#define isfinite(x) __builtin_isfinite(x)
#define isinf(x) __builtin_isinf_sign(x)
#define isnan(x) __builtin_isnan(x)
#define isnormal(x) __builtin_isnormal(x)
#define signbit(x) __builtin_signbit(x)
#define isgreater(x, y) __builtin_isgreater(x, y)
#define isgreaterequal(x, y) __builtin_isgreaterequal(x, y)
#define isless(x, y) __builtin_isless(x, y)
#define islessequal(x, y) __builtin_islessequal(x, y)
#define islessgreater(x, y) __builtin_islessgreater(x, y)
#define isunordered(x, y) __builtin_isunordered(x, y)

__REAL(__UNARY, acosh) __REAL(__UNARY, asinh) __REAL(__UNARY, atanh)
__REAL(__UNARY, exp2) __REAL(__UNARY, expm1) __REAL(__UNARY, log1p) __REAL(__UNARY, log2)
__REAL(__UNARY, logb) __REAL(__TO_INT, ilogb) __REAL(__WITH_INT, scalbn) __REAL(__WITH_LONG, scalbln)
__REAL(__UNARY, cbrt) __REAL(__BINARY, hypot)
__REAL(__UNARY, erf) __REAL(__UNARY, erfc) __REAL(__UNARY, lgamma) __REAL(__UNARY, tgamma)
__REAL(__UNARY, nearbyint) __REAL(__UNARY, rint) __REAL(__TO_LONG, lrint) __REAL(__TO_LONG_LONG, llrint)
__REAL(__UNARY, trunc) __REAL(__UNARY, round) __REAL(__TO_LONG, lround) __REAL(__TO_LONG_LONG, llround)
__REAL(__BINARY, remainder) __REAL(__BINARY_STORING_INT, remquo)
__REAL(__BINARY, copysign) __REAL(__FROM_TEXT, nan) __REAL(__BINARY, nextafter) __REAL(__WITH_LONG_DOUBLE, nexttoward)
__REAL(__BINARY, fdim) __REAL(__BINARY, fmax) __REAL(__BINARY, fmin) __REAL(__TERNARY, fma)
#endif

#ifdef __USE_POSIX
#define M_E 2.71828182845904523536
#define M_LOG2E 1.44269504088896340736
#define M_LOG10E 0.434294481903251827651
#define M_LN2 0.693147180559945309417
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.785398163397448309616
#define M_1_PI 0.318309886183790671538
#define M_2_PI 0.636619772367581343076
#define M_2_SQRTPI 1.12837916709551257390
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.707106781186547524401

extern int signgam;
__REAL(__TO_INT, finite)
#endif

#if defined __USE_GNU || __STDC_VERSION__ > 201710L
__REAL(__UNARY, exp10)
#endif

#ifdef __USE_GNU
__REAL(__STORING_BOTH, sincos)
#endif

__END_DECLS

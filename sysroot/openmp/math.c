// Math under C's names. clang's <math.h> calls the `__nv_*` functions directly; these serve `__builtin_` calls, which
// libstdc++ makes, and the calls that the optimiser makes up.
#define __DEVICE__
#include <__clang_cuda_libdevice_declares.h>

#define ALIAS(Result, name, parameters, arguments) \
  __attribute__((always_inline)) Result name parameters { return __nv_##name arguments; }

#define BOTH(name, shape) shape(name, double) shape(name##f, float)
#define UNARY(name, T) ALIAS(T, name, (T x), (x))
#define BINARY(name, T) ALIAS(T, name, (T x, T y), (x, y))
#define TERNARY(name, T) ALIAS(T, name, (T x, T y, T z), (x, y, z))
#define TO_INT(name, T) ALIAS(int, name, (T x), (x))
#define TO_LONG(name, T) ALIAS(long long, name, (T x), (x))
#define WITH_INT(name, T) ALIAS(T, name, (T x, int n), (x, n))
#define GIVING_INT(name, T) ALIAS(T, name, (T x, int *n), (x, n))
#define GIVING_REAL(name, T) ALIAS(T, name, (T x, T *y), (x, y))
#define GIVING_TWO(name, T) ALIAS(void, name, (T x, T *y, T *z), (x, y, z))
#define WITH_QUOTIENT(name, T) ALIAS(T, name, (T x, T y, int *n), (x, y, n))

BOTH(sin, UNARY) BOTH(cos, UNARY) BOTH(tan, UNARY) BOTH(asin, UNARY) BOTH(acos, UNARY) BOTH(atan, UNARY)
BOTH(sinh, UNARY) BOTH(cosh, UNARY) BOTH(tanh, UNARY) BOTH(asinh, UNARY) BOTH(acosh, UNARY) BOTH(atanh, UNARY)
BOTH(exp, UNARY) BOTH(exp2, UNARY) BOTH(exp10, UNARY) BOTH(expm1, UNARY)
BOTH(log, UNARY) BOTH(log2, UNARY) BOTH(log10, UNARY) BOTH(log1p, UNARY) BOTH(logb, UNARY)
BOTH(sqrt, UNARY) BOTH(cbrt, UNARY) BOTH(erf, UNARY) BOTH(erfc, UNARY) BOTH(lgamma, UNARY) BOTH(tgamma, UNARY)
BOTH(fabs, UNARY) BOTH(ceil, UNARY) BOTH(floor, UNARY) BOTH(trunc, UNARY) BOTH(round, UNARY) BOTH(rint, UNARY)
BOTH(nearbyint, UNARY)
BOTH(atan2, BINARY) BOTH(pow, BINARY) BOTH(hypot, BINARY) BOTH(fmod, BINARY) BOTH(remainder, BINARY)
BOTH(fdim, BINARY) BOTH(fmin, BINARY) BOTH(fmax, BINARY) BOTH(copysign, BINARY) BOTH(nextafter, BINARY)
BOTH(fma, TERNARY) BOTH(ilogb, TO_INT) BOTH(llrint, TO_LONG) BOTH(llround, TO_LONG)
BOTH(ldexp, WITH_INT) BOTH(scalbn, WITH_INT) BOTH(frexp, GIVING_INT) BOTH(modf, GIVING_REAL)
BOTH(sincos, GIVING_TWO) BOTH(remquo, WITH_QUOTIENT)

long lrint(double x) { return llrint(x); }
long lrintf(float x) { return llrintf(x); }
long lround(double x) { return llround(x); }
long lroundf(float x) { return llroundf(x); }

double __powidf2(double x, int n) { return __nv_powi(x, n); }
float __powisf2(float x, int n) { return __nv_powif(x, n); }

// clang's <complex.h> supplies only multiplication and division.
#define COMPLEX(f, T)                                                                                \
  T cabs##f(_Complex T z) { return hypot##f(__real__ z, __imag__ z); }                               \
  T carg##f(_Complex T z) { return atan2##f(__imag__ z, __real__ z); }                               \
  _Complex T clog##f(_Complex T z) { return __builtin_complex(log##f(cabs##f(z)), carg##f(z)); }     \
  _Complex T cexp##f(_Complex T z) {                                                                 \
    T size = exp##f(__real__ z), angle = __imag__ z;                                                 \
    return __builtin_complex(size * cos##f(angle), angle == 0 ? angle : size * sin##f(angle));       \
  }                                                                                                  \
  _Complex T csqrt##f(_Complex T z) {                                                                \
    T x = __real__ z, y = __imag__ z, larger = sqrt##f(fabs##f(x) / 2 + cabs##f(z) / 2);             \
    T smaller = larger == 0 ? 0 : fabs##f(y) / (2 * larger);                                         \
    return __builtin_complex(x >= 0 ? larger : smaller, copysign##f(x >= 0 ? smaller : larger, y));  \
  }

COMPLEX(, double)
COMPLEX(f, float)

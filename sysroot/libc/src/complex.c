// <complex.h>. Each function is worked out in double, with the branch cuts of C17 annex G.
#include "private.h"

#include <complex.h>
#include <math.h>

typedef double complex Complex;

#define PARTS(z) double x = __real__(z), y = __imag__(z)
// Beyond this, adding 1 to a square changes nothing.
#define LARGE 0x1p28
// Beyond this, cosh overflows.
#define LARGE_EXPONENT 709

INLINE Complex times_i(Complex z) { return CMPLX(-__imag__ z, __real__ z); }
INLINE Complex over_i(Complex z) { return CMPLX(__imag__ z, -__real__ z); }

// An exact zero stays one even when the other factor has overflowed.
INLINE double product(double size, double factor) {
  return factor == 0 ? factor * __builtin_copysign(1, size) : size * factor;
}

// scale * exp(x) * factor, which may be finite though exp(x) is not.
static double grown(double x, double scale, double factor) {
  if (x <= LARGE_EXPONENT) return product(scale * exp(x), factor);
  return product(exp(x / 2), product(scale * exp(x / 2), factor));
}

static Complex conj_of(Complex z) { return CMPLX(__real__ z, -__imag__ z); }
static Complex cproj_of(Complex z) {
  return isinf(__real__ z) || isinf(__imag__ z) ? CMPLX(INFINITY, copysign(0, __imag__ z)) : z;
}

OUT_OF_LINE static Complex cexp_of(Complex z) {
  PARTS(z);
  if (isinf(x) && !isfinite(y)) return x < 0 ? 0 : CMPLX(x, NAN);
  return CMPLX(grown(x, 1, cos(y)), grown(x, 1, sin(y)));
}

OUT_OF_LINE static Complex clog_of(Complex z) {
  PARTS(z);
  double large = fmax(fabs(x), fabs(y)), small = fmin(fabs(x), fabs(y)), size = hypot(x, y);
  double logarithm = size > 0.7 && size < 1.5  ? log1p(fma(small, small, (large - 1) * (large + 1))) / 2
                     : large > __DBL_MAX__ / 2 ? log(hypot(x / 2, y / 2)) + M_LN2
                                               : log(size);
  return CMPLX(logarithm, atan2(y, x));
}

OUT_OF_LINE static Complex csqrt_of(Complex z) {
  PARTS(z);
  if (isinf(y)) return CMPLX(INFINITY, y);
  if (x == 0 && y == 0) return CMPLX(0, y);
  double size = fmax(fabs(x), fabs(y)), scale = size > 0x1p1000 ? 0x1p-50 : size < 0x1p-1000 ? 0x1p50 : 1;
  double scaled_x = x * scale * scale, scaled_y = y * scale * scale;
  double larger = sqrt((fabs(scaled_x) + hypot(scaled_x, scaled_y)) / 2) / scale, other = fabs(y) / (2 * larger);
  return x < 0 ? CMPLX(other, copysign(larger, y)) : CMPLX(larger, copysign(other, y));
}

static Complex cpow_of(Complex base, Complex exponent) { return exponent == 0 ? 1 : cexp_of(exponent * clog_of(base)); }

// cosh(x) * even + i sinh(x) * odd.
OUT_OF_LINE static Complex hyperbolic(double x, double even, double odd) {
  if (!(fabs(x) > LARGE_EXPONENT))
    return CMPLX(product(cosh(x), even), x == 0 && isnan(odd) ? x : product(sinh(x), odd));
  return CMPLX(grown(fabs(x), 0.5, even), grown(fabs(x), copysign(0.5, x), odd));
}

static Complex ccosh_of(Complex z) {
  PARTS(z);
  return isinf(x) && !isfinite(y) ? CMPLX(INFINITY, NAN) : hyperbolic(x, cos(y), sin(y));
}

static Complex csinh_of(Complex z) {
  PARTS(z);
  if (isinf(x) && !isfinite(y)) return CMPLX(x, NAN);
  Complex swapped = hyperbolic(x, sin(y), cos(y));
  return CMPLX(__imag__ swapped, __real__ swapped);
}

OUT_OF_LINE static Complex ctanh_of(Complex z) {
  PARTS(z);
  if (isinf(x) && !isfinite(y)) return CMPLX(copysign(1, x), 0);
  double sine = sin(y), cosine = cos(y);
  if (fabs(x) > 22 && isfinite(y)) return CMPLX(copysign(1, x), 4 * sine * cosine * exp(-2 * fabs(x)));
  double odd = sinh(x), size = odd * odd + cosine * cosine;
  return CMPLX(x == 0 ? x : odd * cosh(x) / size, y == 0 ? y : sine * cosine / size);
}

INLINE bool is_large(double x, double y) { return fabs(x) > LARGE || fabs(y) > LARGE; }
INLINE double log_of_double(Complex z) { return __real__ clog_of(z) + M_LN2; }

// This and the next follow Kahan's "Branch cuts for complex elementary functions".
OUT_OF_LINE static Complex casin_of(Complex z) {
  PARTS(z);
  if (is_large(x, y)) return CMPLX(atan2(x, fabs(y)), copysign(log_of_double(z), y));
  if (x == 0) return CMPLX(x, asinh(y));
  Complex below = csqrt_of(CMPLX(1 - x, -y)), above = csqrt_of(CMPLX(1 + x, y));
  return CMPLX(atan2(x, __real__ below * __real__ above - __imag__ below * __imag__ above),
               asinh(__real__ below * __imag__ above - __imag__ below * __real__ above));
}

OUT_OF_LINE static Complex cacos_of(Complex z) {
  PARTS(z);
  if (is_large(x, y)) return CMPLX(atan2(fabs(y), x), -copysign(log_of_double(z), y));
  if (x == 0) return CMPLX(M_PI_2, -asinh(y));
  Complex below = csqrt_of(CMPLX(1 - x, -y)), above = csqrt_of(CMPLX(1 + x, y));
  return CMPLX(2 * atan2(__real__ below, __real__ above),
               asinh(__real__ above * __imag__ below - __imag__ above * __real__ below));
}

static Complex cacosh_of(Complex z) {
  Complex angle = cacos_of(z);
  return CMPLX(fabs(__imag__ angle), copysign(__real__ angle, __imag__ z));
}

OUT_OF_LINE static Complex catanh_of(Complex z) {
  PARTS(z);
  if (is_large(x, y)) {
    double size = hypot(x, y), real = isinf(size) ? copysign(0, x) : x / size / size;
    double lag = isinf(size) && !isnan(y) ? 0 : y / size / size;
    return CMPLX(real, copysign(M_PI_2, y) - lag);
  }
  double near = 1 - fabs(x), distance = hypot(near, y);
  double real = x == 0           ? 0
                : distance < 0.1 ? (log(hypot(1 + fabs(x), y)) - log(distance)) / 2
                                 : log1p(4 * fabs(x) / (near * near + y * y)) / 4;
  return CMPLX(copysign(real, x), atan2(2 * y, near * (1 + fabs(x)) - y * y) / 2);
}

static Complex ccos_of(Complex z) { return ccosh_of(times_i(z)); }
static Complex csin_of(Complex z) { return over_i(csinh_of(times_i(z))); }
static Complex ctan_of(Complex z) { return over_i(ctanh_of(times_i(z))); }
static Complex catan_of(Complex z) { return over_i(catanh_of(times_i(z))); }
static Complex casinh_of(Complex z) { return over_i(casin_of(times_i(z))); }

#define UNARY(T, name, f) API T complex name##f(T complex z) { return name##_of(z); }
#define ALL(T, f)                                                                               \
  API T creal##f(T complex z) { return __real__ z; }                                            \
  API T cimag##f(T complex z) { return __imag__ z; }                                            \
  API T cabs##f(T complex z) { return hypot(__real__ z, __imag__ z); }                          \
  API T carg##f(T complex z) { return atan2(__imag__ z, __real__ z); }                          \
  API T complex cpow##f(T complex base, T complex exponent) { return cpow_of(base, exponent); } \
  UNARY(T, conj, f) UNARY(T, cproj, f) UNARY(T, cexp, f) UNARY(T, clog, f) UNARY(T, csqrt, f)   \
  UNARY(T, ccos, f) UNARY(T, csin, f) UNARY(T, ctan, f)                                         \
  UNARY(T, ccosh, f) UNARY(T, csinh, f) UNARY(T, ctanh, f)                                      \
  UNARY(T, cacos, f) UNARY(T, casin, f) UNARY(T, catan, f)                                      \
  UNARY(T, cacosh, f) UNARY(T, casinh, f) UNARY(T, catanh, f)
ALL(double, )
ALL(float, f)
ALL(long double, l)

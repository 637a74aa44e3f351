// What clang calls for operators that have no instruction.
#include "private.h"

#include <complex.h>
#include <math.h>

#define POWER(T, name)                                                                           \
  API T name(T base, int exponent) {                                                             \
    T product = 1;                                                                               \
    for (unsigned rest = exponent < 0 ? 0u - exponent : exponent; rest; rest /= 2, base *= base) \
      if (rest % 2) product *= base;                                                             \
    return exponent < 0 ? 1 / product : product;                                                 \
  }
POWER(float, __powisf2)
POWER(double, __powidf2)

// C17 annex G: a complex number with an infinite part is infinite, whatever its other part. Plain arithmetic turns
// such numbers into NaNs, so the work is done again with their directions.
INLINE bool is_infinite(double x, double y) { return isinf(x) || isinf(y); }
INLINE double direction(double x) { return __builtin_copysign(isinf(x) ? 1 : 0, x); }
INLINE double without_nan(double x) { return isnan(x) ? __builtin_copysign(0, x) : x; }

API double complex __muldc3(double a, double b, double c, double d) {
  double real = a * c - b * d, imaginary = a * d + b * c;
  bool is_first_infinite = is_infinite(a, b), is_second_infinite = is_infinite(c, d);
  bool has_overflowed = is_infinite(a * c, b * d) || is_infinite(a * d, b * c);
  if (!isnan(real) || !isnan(imaginary) || !(is_first_infinite || is_second_infinite || has_overflowed)) {
    return CMPLX(real, imaginary);
  }
  a = is_first_infinite ? direction(a) : without_nan(a), b = is_first_infinite ? direction(b) : without_nan(b);
  c = is_second_infinite ? direction(c) : without_nan(c), d = is_second_infinite ? direction(d) : without_nan(d);
  return CMPLX(INFINITY * (a * c - b * d), INFINITY * (a * d + b * c));
}

// Smith's method, which squares nothing and so overflows only where it must.
INLINE double complex quotient(double a, double b, double c, double d) {
  if (__builtin_fabs(c) < __builtin_fabs(d)) {
    double ratio = c / d, size = c * ratio + d;
    return CMPLX((a * ratio + b) / size, (b * ratio - a) / size);
  }
  double ratio = d / c, size = d * ratio + c;
  return CMPLX((b * ratio + a) / size, (b - a * ratio) / size);
}

API double complex __divdc3(double a, double b, double c, double d) {
  double scale = __builtin_fmax(__builtin_fabs(c), __builtin_fabs(d)) > __DBL_MAX__ / 2 ? 0.5 : 1;
  double complex plain = quotient(a * scale, b * scale, c * scale, d * scale);
  if (!isnan(__real__ plain) || !isnan(__imag__ plain)) return plain;
  if (c == 0 && d == 0) return CMPLX(__builtin_copysign(INFINITY, c) * a, __builtin_copysign(INFINITY, c) * b);
  if (is_infinite(a, b) && isfinite(c) && isfinite(d)) {
    a = direction(a), b = direction(b), scale = INFINITY;
  } else if (is_infinite(c, d) && isfinite(a) && isfinite(b)) {
    c = direction(c), d = direction(d), scale = 0;
  } else {
    return plain;
  }
  return CMPLX(scale * (a * c + b * d), scale * (b * c - a * d));
}

API float complex __mulsc3(float a, float b, float c, float d) { return __muldc3(a, b, c, d); }
API float complex __divsc3(float a, float b, float c, float d) { return __divdc3(a, b, c, d); }

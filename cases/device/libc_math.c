// flags: -fno-builtin
// Real and complex functions: values, the results that should be exact, special cases and errno.
#define _GNU_SOURCE
#include <complex.h>
#include <errno.h>
#include <fenv.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(c) do { if (!(c)) { printf("FAIL line %d: %s\n", __LINE__, #c); exit(1); } } while (0)
#define NEAR(a, b) CHECK(cabs((a) - (b)) <= 1e-14 * cabs(b))
#define FAILS(call, number) CHECK((errno = 0, call) && errno == number)

static void real(void) {
  double x = 0.625, whole, sine, cosine;
  NEAR(asin(sin(x)), x); NEAR(acos(cos(x)), x); NEAR(atan(tan(x)), x); NEAR(atan2(1, -1), 3 * M_PI_4);
  NEAR(asinh(sinh(x)), x); NEAR(acosh(cosh(x)), x); NEAR(atanh(tanh(x)), x); NEAR(log1p(expm1(x)), x);
  NEAR(erf(x) + erfc(x), 1); NEAR(tgamma(0.5), sqrt(M_PI)); NEAR(lgamma(-0.5), log(2 * sqrt(M_PI)));
  CHECK(signgam == -1 && sinf(1) == 0x1.aed548p-1f && expf(1) == (float)M_E && powl(2, 10) == 1024);
  sincos(x, &sine, &cosine);
  CHECK(sine == sin(x) && cosine == cos(x));

  double power = 1;
  for (int n = 0; n <= 22; n++, power *= 10)
    CHECK(pow(10, n) == power && log10(power) == n && exp2(n) == 1 << n && log2(1 << n) == n);
  for (int n = 1; n < 40; n++)
    CHECK(pow(n, 3) == n * n * n && pow(n * n, 0.5) == n && hypot(3 * n, 4 * n) == 5 * n && pow(-n, 1) == -n);
  CHECK(cbrt(-8) == -2 && cbrtf(27) == 3 && tgamma(6) == 120 && exp(0) == 1 && log(1) == 0 && log(M_E) == 1 &&
        4 * atan(1) == M_PI && acos(-1) == M_PI);

  int exponent;
  CHECK(frexp(-12, &exponent) == -0.75 && exponent == 4 && ldexp(1, -1074) == 0x1p-1074 && scalbnf(3, 2) == 12 &&
        ilogb(x) == -1 && logbf(1e-40f) == -133);
  CHECK(modf(-2.5, &whole) == -0.5 && whole == -2 && remquo(7, 2, &exponent) == -1 && exponent == 4 &&
        fmodf(7, -2) == 1);
  CHECK(round(-2.5) == -3 && rint(2.5) == 2 && lround(2.5) == 3 && llrintf(3.5f) == 4 && fdim(1, 3) == 0 &&
        fmax(NAN, 1) == 1);
  CHECK(nextafter(1, 2) == 1 + DBL_EPSILON && nexttowardf(1, 1 + 1e-12) == 1 + FLT_EPSILON &&
        fma(0.1, 10, -1) == 0x1p-54);
  CHECK(fpclassify(0x1p-1074) == FP_SUBNORMAL && isnan(nanf("")) && signbit(sqrt(-0.0)) && isinf(-HUGE_VAL) == -1 &&
        isunordered(x, NAN));

  FAILS(isnan(sqrt(-1)), EDOM);
  FAILS(isnan(acosf(2)), EDOM);
  FAILS(isnan(fmod(1, 0)), EDOM);
  FAILS(isnan(pow(-1, 0.5)), EDOM);
  FAILS(log(0) == -INFINITY, ERANGE);
  FAILS(expf(100) == INFINITY, ERANGE);
  FAILS(exp(-800) == 0, ERANGE);
  FAILS(isinf(ldexp(1, 2000)), ERANGE);
  FAILS(isnan(log(NAN)) && exp(-INFINITY) == 0 && pow(0, 2) == 0 && isinf(sqrt(INFINITY)), 0);
  CHECK(fegetround() == FE_TONEAREST && !fesetround(FE_TONEAREST));
}

static void complex_numbers(void) {
  volatile double complex z = CMPLX(0.5, -1.25), huge = CMPLX(1e308, 1e308), zero = 0, infinite = CMPLX(INFINITY, NAN);
  volatile float complex single = CMPLXF(3, 4);
  CHECK(z * z == CMPLX(-1.3125, -1.25) && single / CMPLXF(0, 2) == CMPLXF(2, -1.5) && cabsf(single) == 5 &&
        huge / huge == 1);
  CHECK(isinf(cabs(z / zero)) && isinf(cabs(infinite * z)) && z / infinite == 0 && cproj(infinite) == INFINITY);
  CHECK(csqrt(CMPLX(-4, 0.0)) == 2 * I && csqrt(CMPLX(-4, -0.0)) == -2 * I && conj(z) == CMPLX(0.5, 1.25) &&
        cpow(zero, 2) == 0);
  NEAR(cexp(M_PI_2 * I), I); NEAR(cexp(clog(z)), z); NEAR(cpow(z, 3), z * z * z); NEAR(carg(-1), M_PI);
  NEAR(csin(z), (cexp(I * z) - cexp(-I * z)) / (2 * I));
  NEAR(ccosh(z), (cexp(z) + cexp(-z)) / 2);
  NEAR(ctan(z), csin(z) / ccos(z));
  NEAR(casin(csin(z)), z); NEAR(cacos(ccos(z)), z); NEAR(catan(ctan(z)), z);
  NEAR(casinh(csinh(z)), z); NEAR(cacosh(ccosh(z)), z); NEAR(catanh(ctanh(z)), z);
  NEAR(casin(CMPLX(2, -0.0)), CMPLX(M_PI_2, -acosh(2))); NEAR(catanh(CMPLX(2, 0.0)), CMPLX(atanh(0.5), M_PI_2));
  CHECK(__builtin_powi(creal(z), -3) == 8);
}

int main(void) {
  real();
  complex_numbers();
  puts("ok");
}

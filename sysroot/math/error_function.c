// The relatives of erf that libclc lacks. The float versions go through double, erfcf too: libclc's is far off.

#define HALF_SQRT_PI 0.886226925452758
#define SQRT_2 1.4142135623730951

double __nv_erfcx(double x) {
  if (x > 25) {
    const double asymptotic[] = {2027025, -135135, 10395, -945, 105, -15, 3, -1, 1};
    return polynomial(0.5 / (x * x), asymptotic, COUNT(asymptotic)) * (0.5 / HALF_SQRT_PI) / x;
  }
  if (x < -27) return INFINITY;
  // The rounding error of the square would be magnified by exp.
  double square = x * x, rounded = __nv_exp(square) * __nv_erfc(x);
  return rounded == INFINITY ? rounded : __nv_fma(rounded, __nv_fma(x, x, -square), rounded);
}

double __nv_normcdf(double x) {
  const double sqrt_half_high = 0.7071067811865476, sqrt_half_low = -4.833646656726457e-17;
  double t = __nv_dmul_rn(-x, sqrt_half_high), rounded = 0.5 * __nv_erfc(t);
  if (!(t > 0.5 && t < 30)) return rounded;
  // In the tail erfc falls by about 2 t for each unit of t, which magnifies the rounding error of t.
  double error = __nv_fma(-x, sqrt_half_high, -t) - x * sqrt_half_low;
  return __nv_fma(rounded, -2 * t * error, rounded);
}

// The y with erf(y) = x, for |x| <= 1/2: Newton's method from two terms of the series.
static double central_erfinv(double x) {
  double y = HALF_SQRT_PI * x * (1 + PI / 12 * x * x);
#pragma nounroll
  for (int step = 0; step < 4 && __nv_fabs(x) > 0x1p-20; step++)
    y -= (__nv_erf(y) - x) * HALF_SQRT_PI * __nv_exp(y * y);
  return y;
}

// The y with erfc(y) = p, for p <= 1/2: Newton's method on the logarithm, which is concave and so converges from above.
static double tail_erfcinv(double p) {
  if (!(p > 0)) return p == 0 ? INFINITY : NAN;
  double log_p = __nv_log(p), y = __nv_sqrt(-log_p);
#pragma nounroll
  for (int step = 0; step < 5; step++) {
    double scaled = __nv_erfcx(y);
    y += (__nv_log(scaled) - __nv_fma(y, y, log_p)) * HALF_SQRT_PI * scaled;
  }
  return y;
}

double __nv_erfinv(double x) {
  return __nv_fabs(x) <= 0.5 ? central_erfinv(x) : __nv_copysign(tail_erfcinv(1 - __nv_fabs(x)), x);
}

double __nv_erfcinv(double p) {
  if (p >= 0.5 && p <= 1.5) return central_erfinv(1 - p);
  return __nv_copysign(tail_erfcinv(p < 1 ? p : 2 - p), 1 - p);
}

double __nv_normcdfinv(double p) { return 0 - SQRT_2 * __nv_erfcinv(2 * p); }

THROUGH_DOUBLE(erfc)
THROUGH_DOUBLE(erfcinv)
THROUGH_DOUBLE(erfcx)
THROUGH_DOUBLE(erfinv)
THROUGH_DOUBLE(normcdf)
THROUGH_DOUBLE(normcdfinv)

// expf, exp2f and logf with no branch and no table, so that all lanes of a warp stay together and nothing is gathered.

#define LOG2_E 1.44269504f
#define LN_2 0.693147181f

// Lets a NaN through, unlike fminf and fmaxf.
static float clamped(float x, float low, float high) {
  x = x < low ? low : x;
  return x > high ? high : x;
}

static float power_of_two(int n) { return __nv_uint_as_float((n + 127u) << 23); }

// e^x * 2^n for |x| <= ln 2 / 2. Scaling in two halves reaches both infinity and the subnormal numbers.
static float scaled_exp(float x, int n) {
  const float taylor[] = {1.0f / 5040, 1.0f / 720, 1.0f / 120, 1.0f / 24, 1.0f / 6, 0.5f, 1, 1};
  return polynomialf(x, taylor, COUNT(taylor)) * power_of_two(n >> 1) * power_of_two(n - (n >> 1));
}

float __nv_expf(float x) {
  // ln 2 in two parts, the first short enough that its multiples are exact.
  const float ln_2_high = 0x1.62e4p-1f, ln_2_low = 0x1.7f7d1cp-20f;
  x = clamped(x, -105, 89);
  int n = nearest_integer(x, LOG2_E);
  return scaled_exp(__nv_fmaf(n, -ln_2_low, __nv_fmaf(n, -ln_2_high, x)), n);
}

float __nv_exp2f(float x) {
  x = clamped(x, -151, 129);
  int n = nearest_integer(x, 1);
  return scaled_exp((x - n) * LN_2, n);
}

float __nv_logf(float x) {
  // Chebyshev interpolation of (ln(1 + f) - f + f^2 / 2) / f^3, for 1 + f between sqrt(1/2) and sqrt(2).
  const float fit[] = {
      -0.0790274377f, 0.126223198f, -0.129981838f, 0.142144959f, -0.166412815f, 0.200010451f, -0.250003064f,
      0.333333307f};
  int is_subnormal = x < 0x1p-126f;
  unsigned bits = __nv_float_as_uint(is_subnormal ? x * 0x1p23f : x);
  int n = (int)(bits - __nv_float_as_uint(0.707106781f)) >> 23;
  float f = __nv_uint_as_float(bits - ((unsigned)n << 23)) - 1;
  float of_fraction = __nv_fmaf(__nv_fmaf(polynomialf(f, fit, COUNT(fit)), f, -0.5f), f * f, f);
  float result = __nv_fmaf(is_subnormal ? n - 23 : n, LN_2, of_fraction);
  result = x < INFINITY ? result : x;
  result = x == 0 ? -INFINITY : result;
  return x < 0 ? NAN : result;
}

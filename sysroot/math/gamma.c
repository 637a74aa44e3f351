// The gamma function and its logarithm. libclc's are wrong by many digits in places.

// Q, where 1 / gamma(1 + z) = 1 + z Q(z): a Chebyshev interpolation for |z| <= 1/2.
static double gamma_kernel(double z) {
  const double fit[] = {
      5.1041498417163275e-09, 4.939580133523849e-09, -2.056750434568255e-07, 1.1335045480626792e-06,
      -1.250484796492716e-06, -2.01349556850396e-05, 0.0001280502813722699, -0.00021524166229467653,
      -0.0011651675917944975, 0.007218943245911072, -0.00962197152787899, -0.04219773455552084, 0.1665386113822915,
      -0.042002635034095515, -0.6558780715202539, 0.5772156649015329};
  return polynomial(z, fit, COUNT(fit));
}

// Steps from x to 1 + z with gamma(x + 1) = x gamma(x). Each factor is exact, and so are the factorials.
double __nv_tgamma(double x) {
  double n = __nv_rint(x), z = x - n;
  if (x == 0) return 1 / x;
  if (!(x < 172)) return x * INFINITY;
  if (x < 0 && (z == 0 || z != z)) return NAN;
  if (x < -185) return 0 * __nv_sinpi(x);

  // The product is kept in two doubles, and scaled down so that it cannot overflow.
  const double scale = 0x1p-256;
  double high = scale, low = 0;
  int factors = n > 0 ? n - 1 : -n;
  for (int k = 1; k <= factors; k++) {
    double factor = n > 0 ? z + k : z - k, product = __nv_dmul_rn(high, factor);
    low = __nv_fma(low, factor, __nv_fma(high, factor, -product));
    high = product;
  }
  double reciprocal = __nv_fma(z, gamma_kernel(z), 1);
  if (n > 0) return (high + low) / reciprocal / scale;
  return n == 0 ? 1 / reciprocal / z : scale / (__nv_fma(high, z, low * z) * reciprocal);
}

// Stirling's series, for x >= 12.
static double large_lgamma(double x) {
  const double terms[] = {1.0 / 156, -691.0 / 360360, 1.0 / 1188, -1.0 / 1680, 1.0 / 1260, -1.0 / 360, 1.0 / 12};
  const double half_ln_2_pi = 0.9189385332046728;
  double tail = polynomial(1 / (x * x), terms, COUNT(terms)) / x;
  return __nv_fma(x - 0.5, __nv_log(x) - 1, half_ln_2_pi - 0.5 + tail);
}

double __nv_lgamma(double x) {
  double size = __nv_fabs(x), n = __nv_rint(x), z = x - n;
  if (!(size < INFINITY)) return size;
  if (x <= 0 && z == 0) return INFINITY;
  if (size < 0x1p-60) return -__nv_log(size);
  if (size >= 12) {
    double of_size = large_lgamma(size);
    return x > 0 ? of_size : __nv_log(PI / __nv_fabs(x * __nv_sinpi(z))) - of_size;
  }
  if (n == 1 || n == 2) {
    // Near the zeros at 1 and 2, gamma(x) - 1 has to be found without subtracting.
    double q = gamma_kernel(z);
    return z == 0 ? 0 : __nv_log1p(z * (n - 1 - q) / __nv_fma(z, q, 1));
  }
  return __nv_log(__nv_fabs(__nv_tgamma(x)));
}

THROUGH_DOUBLE(tgamma)
THROUGH_DOUBLE(lgamma)

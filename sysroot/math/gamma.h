// The gamma function and its logarithm, both from ln |gamma x| in a pair.

// Stirling's formula serves from here on.
constexpr int STIRLING_FROM = 6;

// ln |gamma x| = base + sign * ln |factor|
template <class T> struct GammaParts {
  Pair<T> base, factor;
  T sign;
};

// Steps from x = n + z to 2 + z with gamma(x + 1) = x gamma(x).
template <class T> GammaParts<T> gamma_by_steps(T x) {
  constexpr Pair<T> slope_at_2 = constant<T>(0.42278433509846713, 4.942915152430645e-18);
  T n = rint(x), z = x - n;
  bool is_below = n < 2;
  // Of the factors, only 1 + z may have more digits than x.
  Pair<T> factor = choose(is_below, ordered_sum(1, z), {1, 0});
  T count = is_below ? 1 - n : n - 2, step = is_below ? 1 : -1, next = is_below ? x : x - 1;
#pragma unroll
  for (int k = 0; k <= STIRLING_FROM; k++, next += step) factor = factor * (k < count ? next : 1);
  return {(exact_product(z, LGAMMA_FIT(z)) + slope_at_2) * z, factor, -step};
}

// A negative x is reflected: gamma(x) gamma(-x) = pi / (-x sin(pi x)).
template <class T> GammaParts<T> gamma_by_stirling(T x) {
  // ln(2 pi) / 2 - 1/2, and ln pi.
  constexpr Pair<T> offset = constant<T>(0.4189385332046727, 1.6728209650585413e-17);
  constexpr Pair<T> ln_pi = constant<T>(1.1447298858494002, 1.0265951162707826e-17);
  T size = abs(x), inverse = reciprocal(size);
  Pair<T> lead = (log_as_pair<FOR_POWERS>(size) + -1) * ordered_sum(size, T(-0.5f));
  Pair<T> of_size = lead + Pair<T>{offset.high, fma(inverse, STIRLING_FIT(inverse * inverse), offset.low)};
  if (x > 0) return {of_size, {1, 0}, 1};
  return {-of_size + ln_pi, exact_product(size, sinpi(x)), -1};
}

// ln |gamma x|, and the sign of gamma x.
template <class T> Pair<T> log_gamma(T x, T *sign) {
  auto [base, factor, direction] = abs(x) < STIRLING_FROM ? gamma_by_steps(x) : gamma_by_stirling(x);
  *sign = copysign(1, factor.high);
  // The low part of a subnormal factor is zero, and has no reciprocal to be multiplied with.
  Pair<T> of_factor = log_as_pair<FOR_POWERS>(abs(factor.high));
  of_factor.low = fma(factor.low * *sign, reciprocal(at_least(abs(factor.high), 0x1p-100f)), of_factor.low);
  return base + times_exactly(of_factor, direction);
}

template <class T> T lgamma(T x) {
  T sign, usual = log_gamma(x, &sign).high;
  // A NaN out of a number is an overflow.
  return (x <= 0 && x == trunc(x)) || (usual != usual && x == x) ? INFINITY : usual;
}

template <class T> T tgamma(T x) {
  T sign, size = unscaled_exp(log_gamma(at_most(x, 200), &sign)).rounded();
  T result = x < 0 && x == trunc(x) ? NAN : sign * size;
  return x == 0 ? copysign(INFINITY, x) : result;
}

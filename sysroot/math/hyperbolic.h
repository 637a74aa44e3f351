// The hyperbolic functions and their inverses.

// (e^size + sign * e^-size) / 2. The pairs outlast the cancellation in a small sinh.
template <class T> T half_sum_of_exponentials(T size, Like<T> sign) {
  auto [fraction, exponent] = unscaled_exp(at_most(size, EXP_LIMIT<T>));
  Pair<T> rising = normalized(fraction);
  T inverse = reciprocal(rising.high), shortfall = fma(-inverse, rising.low, fma(-inverse, rising.high, 1));
  T falling = inverse * sign * two_to<T>(-2 * at_most(exponent, 40));
  Pair<T> sum = exact_sum(rising.high, falling);
  return scaled(sum.high + (sum.low + fma(falling, shortfall, rising.low)), exponent - 1);
}

template <class T> T cosh(T x) { return half_sum_of_exponentials(abs(x), 1); }

template <class T> T sinh(T x) {
  T usual = copysign(half_sum_of_exponentials(abs(x), -1), x);
  return abs(x) < two_to<T>(-DIGITS<T> / 2) ? x : usual;
}

// tanh x = t / (t + 2), where t = e^(2 x) - 1. Float's bound of 2 ulps lets t be rounded.
float tanh(float x) {
  auto [rest, exponent] = reduce_by_ln_2(2 * at_most(abs(x), 10));
  float r = rest.high, power = two_to<float>(exponent), t = fma(fma(r * r, EXP_FIT(r), r), power, power - 1);
  float inverse = reciprocal(t + 2), first = t * inverse;
  return copysign(fma(fma(-first, t, fma(first, -2, t)), inverse, first), x);
}

double tanh(double x) {
  auto [fraction, exponent] = unscaled_expm1(2 * at_most(abs(x), 20));
  Pair<double> t = normalized(fraction);
  return copysign((t / (t + two_to<double>(1 - exponent))).rounded(), x);
}

// From here on asinh x and acosh x are ln 2x, and x + 1 rounds to x.
template <class T> constexpr T FAR_FROM_ONE = by_type<T>(0x1p26, 0x1p55);

template <class T> T asinh(T x) {
  T size = abs(x), usual = fma(size, size * reciprocal(1 + square_root(fma(size, size, 1))), size);
  bool is_far = size > FAR_FROM_ONE<T>;
  return copysign(log1p(is_far ? size : usual, is_far), x);
}

template <class T> T acosh(T x) {
  T excess = x - 1, usual = excess + square_root(fma(excess, excess, 2 * excess));
  bool is_far = x > FAR_FROM_ONE<T>;
  return log1p(x < 1 ? NAN : is_far ? x : usual, is_far);
}

template <class T> T atanh(T x) {
  T size = abs(x), excess = fma(2 * size, size * reciprocal(1 - size), 2 * size);
  return copysign(0.5f * log1p(size > 1 ? NAN : excess), x);
}

// The logarithms. Each splits its argument into a power of two and a fraction between sqrt(1/2) and sqrt(2).

constexpr float SQRT_HALF = 0.707106781f;

// How far a logarithm in a pair is right: to a twentieth of an ulp, or to the 11 bits beyond T's that a power needs.
enum Precision { FOR_ROUNDING, FOR_POWERS };

// ln m = 2 atanh s = 2 s + s^3 (2/3 + s^2 fit), where s = (m - 1) / (m + 1).
template <Precision PRECISION, class T> Pair<T> log_of_fraction(T m) {
  constexpr Pair<T> two_thirds = constant<T>(0.6666666666666666, 3.700743415417188e-17);
  T f = m - 1, inverse = reciprocal(m + 1), s = f * inverse, s_low = fma(-s, f, fma(s, -2, f)) * inverse;
  Pair<T> square = exact_product(s, s);
  T fit = LOG_FIT(square.high);
  if constexpr (PRECISION == FOR_ROUNDING)
    return {2 * s, fma(s * square.high, fma(square.high, fit, two_thirds.high), 2 * s_low)};
  Pair<T> factor = ordered_sum(two_thirds.high, fma(square.high, fit, two_thirds.low));
  Pair<T> tail = square * s * factor, sum = ordered_sum(2 * s, tail.high);
  // The low part of s counts by the derivative, 2 / (1 - s^2).
  T slope = fma(fma(square.high, 2, 2), square.high, 2);
  return {sum.high, sum.low + fma(s_low, slope, tail.low)};
}

// ln(x * 2^more), for a positive, finite x.
template <Precision PRECISION, class T> Pair<T> log_as_pair(T x, int more = 0) {
  Split<T> parts = split(x, SQRT_HALF);
  Pair<T> of_fraction = log_of_fraction<PRECISION>(parts.fraction);
  T n = parts.exponent + more, sum = fma(n, LN_2<T>.high, of_fraction.high);
  T lost = fma(n, LN_2<T>.high, -sum) + of_fraction.high;
  return {sum, fma(n, LN_2<T>.low, lost + of_fraction.low)};
}

template <Precision PRECISION, class T> Pair<T> log_as_pair(Pair<T> x, int more = 0) {
  Pair<T> of_high = log_as_pair<PRECISION>(x.high, more);
  return {of_high.high, fma(x.low, reciprocal(x.high), of_high.low)};
}

// `usual` if x is positive and finite, and otherwise what any logarithm of x is.
template <class T> T with_log_limits(T x, T usual) {
  T result = x < INFINITY ? usual : x;
  result = x == 0 ? -INFINITY : result;
  return x < 0 ? NAN : result;
}

// The commonest of them needs no reciprocal.
float log(float x) {
  Split<float> parts = split(x, SQRT_HALF);
  float f = parts.fraction - 1, of_fraction = fma(fma(polynomial(f, LOGF_FIT), f, -0.5f), f * f, f);
  return with_log_limits(x, fma(float(parts.exponent), LN_2<float>.high, of_fraction));
}

double log(double x) { return with_log_limits(x, log_as_pair<FOR_ROUNDING>(x).rounded()); }

template <class T> T log_times(T x, Pair<T> factor) {
  Pair<T> natural = log_as_pair<FOR_ROUNDING>(x);
  return with_log_limits(x, fma(natural.high, factor.high, fma(natural.low, factor.high, natural.high * factor.low)));
}

template <class T> T log2(T x) { return log_times(x, LOG2_E<T>); }

template <class T> T log10(T x) {
  constexpr Pair<T> log10_e = constant<T>(0.4342944819032518, 1.098319650216765e-17);
  return log_times(x, log10_e);
}

// ln((1 + x) * 2^more), where `more` is 0 unless x is large.
template <class T> T log1p(T x, int more = 0) {
  Pair<T> sum = exact_sum(x, 1);
  T usual = with_log_limits(sum.high, log_as_pair<FOR_ROUNDING>(sum, more).rounded());
  return abs(x) < two_to<T>(8 - DIGITS<T>) ? fma(x * -0.5f, x, x) : usual;
}

// e^x and its relatives. Each takes a multiple of ln 2 out of x, which becomes the result's exponent.

// Beyond this, e^x is far out of range, and its exponent is still one that `scaled` takes.
template <class T> constexpr T EXP_LIMIT = by_type<T>(130, 1000);

// x = exponent * ln 2 + rest, where |rest| <= ln 2 / 2. The low part of the rest is up to a few hundred ulps of 1.
template <class T> struct Reduced {
  Pair<T> rest;
  int exponent;
};

// For |x| <= EXP_LIMIT. Adding the default for `low` costs no instruction.
template <class T> Reduced<T> reduce_by_ln_2(T x, Like<T> low = -0.0f) {
  Whole<T> n = nearest_whole(x, LOG2_E<T>.high);
  return {{fma(n.real, -LN_2<T>.high, x), fma(n.real, -LN_2<T>.low, low)}, n.integer};
}

// e^rest - 1 - rest.high, which is under 0.07.
template <class T> T exp_tail(Pair<T> rest) {
  T r = rest.high, tail = r * r * EXP_FIT(r);
  return fma(rest.low, 1 + r + tail, tail);
}

// A number as fraction * 2^exponent, which may be beyond the range of T.
template <class T> struct Unscaled {
  Pair<T> fraction;
  int exponent;

  T rounded() const { return scaled(fraction.rounded(), exponent); }
};

// e^(x + low) to a fifth of an ulp, for |x| <= EXP_LIMIT.
template <class T> Unscaled<T> unscaled_exp(T x, Like<T> low = -0.0f) {
  auto [rest, exponent] = reduce_by_ln_2(x, low);
  Pair<T> lead = ordered_sum(1, rest.high);
  return {{lead.high, lead.low + exp_tail(rest)}, exponent};
}

// For any x, even an infinite one.
template <class T> Unscaled<T> unscaled_exp(Pair<T> x) {
  T limited = clamped(x.high, -EXP_LIMIT<T>, EXP_LIMIT<T>);
  return unscaled_exp(limited, limited == x.high ? x.low : 0);
}

template <class T> T exp(T x) {
  x = clamped(x, -EXP_LIMIT<T>, EXP_LIMIT<T>);
  Whole<T> n = nearest_whole(x, LOG2_E<T>.high);
  T r = fma(n.real, -LN_2<T>.low, fma(n.real, -LN_2<T>.high, x));
  return scaled(fma(fma(EXP_FIT(r), r, 1), r, 1), n.integer);
}

// PTX gives this instruction the 2 ulps that CUDA gives exp2f.
float exp2(float x) { return __nvvm_ex2_approx_f(x); }
double exp2(double x) { return unscaled_exp(LN_2<double> * x).rounded(); }

template <class T> T exp10(T x) {
  constexpr Pair<T> ln_10 = constant<T>(2.302585092994046, -2.1707562233822494e-16);
  return unscaled_exp(ln_10 * x).rounded();
}

// e^x - 1 = 2^n (1 - 2^-n + rest + tail), for x from -64 to EXP_LIMIT.
template <class T> Unscaled<T> unscaled_expm1(T x) {
  auto [rest, exponent] = reduce_by_ln_2(x);
  Pair<T> lead = ordered_sum(1 - two_to<T>(-at_most(exponent, 100)), rest.high);
  return {{lead.high, lead.low + exp_tail(rest)}, exponent};
}

template <class T> T expm1(T x) { return copysign(unscaled_expm1(clamped(x, -64, EXP_LIMIT<T>)).rounded(), x); }

// The error function, its relatives and their inverses.

// erfcx size = e^(size^2) erfc size, for size from 0 to 2^60. Times 1 + 2 size it stays between 1 and 1.3, and is
// smooth in q = (size - 3) / (size + 3), which maps all of that range into [-1, 1].
template <class T> Pair<T> scaled_complement(T size) {
  T inverse = reciprocal(size + 3), q = (size - 3) * inverse;
  q = fma(fma(-q, size, fma(q + 1, -3, size)), inverse, q);
  T excess = ERFCX_FIT(q), share = reciprocal(fma(size, 2, 1)), first = fma(excess, share, share);
  return {first, ((fma(-2 * size, first, 1) - first) + excess) * share};
}

// From here on, e^(-x^2 / 2) is zero.
template <class T> constexpr T END_OF_TAIL = by_type<T>(15, 40);

// e^-square * erfcx size. The exponential would magnify a rounding error in the square.
template <class T> Unscaled<T> tail_area(T size, Pair<T> square) {
  auto [fraction, exponent] = unscaled_exp(-square);
  return {normalized(fraction) * scaled_complement(size), exponent};
}

template <class T> T erfc(T x) {
  T size = at_most(abs(x), END_OF_TAIL<T>), tail = tail_area(size, exact_product(size, size)).rounded();
  return x < 0 ? 2 - tail : tail;
}

template <class T> T normcdf(T x) {
  T size = at_most(abs(x), END_OF_TAIL<T>);
  Unscaled<T> area = tail_area(size * T(0.7071067811865476), exact_product(size, size * 0.5f));
  area.exponent--;
  return x > 0 ? 1 - area.rounded() : area.rounded();
}

template <class T> T erfcx(T x) {
  const T inverse_root_pi = 0.5641895835477563;
  T size = abs(x);
  if (x > 0x1p60f) return divide(inverse_root_pi, x);
  Pair<T> of_size = scaled_complement(at_most(size, 0x1p60f));
  if (!(x < 0)) return of_size.rounded();
  auto [fraction, exponent] = unscaled_exp(exact_product(size, size));
  return scaled((fraction + times_exactly(of_size, -two_to<T>(-1 - at_most(exponent, 100)))).high, exponent + 1);
}

// erfc size for size >= 1, as closely as 1 - erfc needs it.
float rough_erfc(float size) { return __nvvm_ex2_approx_ftz_f(polynomial(at_most(size, 4) - 1, LOG2_ERFCF_FIT)); }
double rough_erfc(double size) { return erfc(size); }

template <class T> T erf(T x) {
  T size = abs(x), near = fma(size, ERF_FIT(size * size), size), far = 1 - rough_erfc(size);
  return copysign(size < 1 ? near : far, x);
}

// The y with erf y = x. The caller finds `gap`, which is 1 - x^2, without cancellation. y is smooth in w = -ln gap.
template <class T> T inverse_erf(T x, T gap) {
  T w = -with_log_limits(gap, log_as_pair<FOR_ROUNDING>(gap).rounded());
  if (w > 6) {
    T root = square_root(w);
    return copysign(root + ERFINV_TAIL_FIT(reciprocal(square_root(root)) - 0.4375f), x);
  }
  constexpr Pair<T> half_root_pi = constant<T>(0.886226925452758, -3.8332932499128993e-17);
  return fma(x, half_root_pi.high, x * fma(w, ERFINV_FIT(w - 3), half_root_pi.low));
}

template <class T> T erfinv(T x) { return copysign(inverse_erf(x, fma(-x, x, 1)), x); }
template <class T> T erfcinv(T p) { return inverse_erf(1 - p, p < 1 ? fma(-p, p, 2 * p) : p * (2 - p)); }
template <class T> T normcdfinv(T p) { return fma(erfcinv(2 * p), T(-1.4142135623730951), 0); }

// Bessel functions of whole order. The power series are summed in pairs, which outlasts their cancellation up to where
// Hankel's expansions have all of T's digits.

template <class T> constexpr int FAR_FROM = IS_FLOAT<T> ? 10 : 20;

template <class T> Pair<T> pair_of(Like<T> x) { return {x, 0}; }

// The terms of order 0 or 1 are (x/2)^order (sign x^2/4)^k / (k! (k + order)!). `weighted` gets their sum with the
// harmonic numbers H(k) + H(k + order) as factors.
template <class T> Pair<T> bessel_series(int order, T x, Like<T> sign, Pair<T> *weighted) {
  Pair<T> step = exact_product(sign * x * 0.5f, x * 0.5f), term = pair_of<T>(order ? x * 0.5f : 1), sum = term;
  Pair<T> harmonic = pair_of<T>(order);
  *weighted = term * harmonic;
#pragma nounroll
  for (int k = 1; abs(term.high) > by_type<T>(0x1p-40, 0x1p-90) * at_most(x, 1); k++) {
    Pair<T> divisor = pair_of<T>(k * (k + order));
    term = normalized(term * step / divisor);
    harmonic = harmonic + pair_of<T>(2 * k + order) / divisor;
    sum = sum + term;
    *weighted = *weighted + term * harmonic;
  }
  return sum;
}

// ln x to a whole pair's digits, for a positive, finite x: the series of 2 atanh((m - 1) / (m + 1)).
template <class T> Pair<T> series_log(T x) {
  auto [m, exponent] = split(x, SQRT_HALF);
  Pair<T> ratio = pair_of<T>(m - 1) / exact_sum(m, 1), square = ratio * ratio, series = {0, 0};
#pragma nounroll
  for (int odd = IS_FLOAT<T> ? 17 : 37; odd > 0; odd -= 2) series = series * square + pair_of<T>(2) / pair_of<T>(odd);
  return series * ratio + LN_2<T> * T(exponent);
}

// The sums of every fourth term of Hankel's expansion, from the first four on.
template <class T> void hankel_sums(int order, T x, T sums[4]) {
  T terms[4] = {0, 0, 0, 1}, inverse = reciprocal(8 * x);
#pragma nounroll
  for (int first = 1; first < 2 * FAR_FROM<T>; first += 4)
    for (int i = 0; i < 4; i++) {
      int k = first + i;
      terms[i] = terms[(i + 3) % 4] * (4 * order - (2 * k - 1) * (2 * k - 1)) * reciprocal(T(k)) * inverse;
      sums[(i + 1) % 4] += terms[i];
    }
}

// J, or with `quarter_turns` 1, Y.
template <class T> T far_bessel(int order, T x, int quarter_turns) {
  const T root_pi = 1.772453850905516;
  if (x == INFINITY) return 0;
  T sums[4] = {}, sine, cosine;
  sincos(x, &sine, &cosine);
  hankel_sums(order, x, sums);
  // The cosine and sine of x - pi/4, times sqrt(2), turned back as often as is needed.
  T along = cosine + sine, across = sine - cosine;
  for (int turn = 0; turn < order + quarter_turns; turn++) {
    T turned = across;
    across = -along, along = turned;
  }
  return divide((1 + (sums[0] - sums[2])) * along - (sums[1] - sums[3]) * across, square_root(x) * root_pi);
}

// A zero as two doubles, and the function's slope there.
struct Zero {
  double high, low, slope;
};

// The first three of J0, J1, Y0 and Y1. CUDA's bounds are relative only below 8.
constexpr Zero ZEROS[][3] = {
    {{2.404825557695773, -1.176691651530894e-16, -0.5191474972894667},
     {5.520078110286311, 8.088597146146722e-17, 0.34026480655836816},
     {8.653727912911013, -2.92812607320779e-16, -0.27145229992838193}},
    {{3.8317059702075125, -1.5269184090088067e-16, -0.402759395702553},
     {7.015586669815619, -9.414165653410389e-17, 0.30011575252613254},
     {10.173468135062722, 4.482162274768888e-16, -0.2497048770578432}},
    {{0.8935769662791675, 2.6596231539720385e-17, 0.8794208024971948},
     {3.957678419314858, -1.0764340697562706e-16, -0.40254267177502423},
     {7.086051060301773, -8.835285723085408e-17, 0.3000976149104752}},
    {{2.197141326031017, -4.8259835876454966e-17, 0.5207864124022675},
     {5.429681040794135, 4.162514026670377e-16, -0.3403180455234406},
     {8.596005868331169, 2.8415838340063664e-16, 0.27145987731153354}}};

// Right beside a zero even a pair cancels. There, three terms of the Taylor series that Bessel's equation gives take
// the place of `usual`.
template <int ROW, int INDEX = 0, class T> T with_zeros(T x, T usual) {
  constexpr Zero zero = ZEROS[ROW][INDEX];
  constexpr Pair<T> place = constant<T>(zero.high, zero.low);
  constexpr T taylor[] = {T(zero.slope * ((2 + ROW % 2) / (zero.high * zero.high) - 1) / 6),
                          T(zero.slope / (-2 * zero.high)), T(zero.slope)};
  T offset = (x - place.high) - place.low;
  if (abs(offset) < by_type<T>(0x1p-9, 0x1p-20)) return offset * polynomial(offset, taylor);
  if constexpr (INDEX < 2) return with_zeros<ROW, INDEX + 1>(x, usual);
  return usual;
}

template <int ORDER, class T> T first_kind(T x) {
  Pair<T> unused;
  return x < FAR_FROM<T> ? with_zeros<ORDER>(x, bessel_series(ORDER, x, -1, &unused).high) : far_bessel(ORDER, x, 0);
}

template <int ORDER, class T> T second_kind(T x) {
  constexpr Pair<T> euler_less_ln_2 = constant<T>(-0.11593151565841245, -3.7780767526472776e-19);
  constexpr Pair<T> inverse_pi = constant<T>(0.3183098861837907, -1.9678676675182486e-17);
  if (!(x > 0)) return x == 0 ? -INFINITY : NAN;
  if (x >= FAR_FROM<T>) return far_bessel(ORDER, x, 1);
  if (ORDER && x < 0x1p-60f) return divide(-2 * inverse_pi.high, x);
  Pair<T> weighted, first = bessel_series(ORDER, x, -1, &weighted);
  Pair<T> sum = (series_log(x) + euler_less_ln_2) * times_exactly(first, 2) + -weighted;
  if (ORDER) sum = sum + pair_of<T>(-2) / pair_of<T>(x);
  return with_zeros<2 + ORDER>(x, (sum * inverse_pi).rounded());
}

template <class T> T modified(int order, T x) {
  Pair<T> unused;
  if (x < FAR_FROM<T>) return bessel_series(order, x, 1, &unused).high;
  if (x > EXP_LIMIT<T>) return INFINITY;
  T sums[4] = {};
  hankel_sums(order, x, sums);
  // The exponential alone would overflow before the result does.
  auto [fraction, exponent] = unscaled_exp(x);
  Pair<T> product = normalized(fraction) * ordered_sum(1, (sums[0] + sums[2]) - (sums[1] + sums[3]));
  return scaled((product / pair_of<T>(square_root((PI<T> * (2 * x)).rounded()))).rounded(), exponent);
}

// From orders 0 and 1 to n. It is stable for Y, and for J up to an order of x.
template <class T> T recurred(int n, T x, T previous, T current) {
  for (int k = 1; k < n && abs(current) != INFINITY; k++) {
    T next = fma(divide(2 * T(k), x), current, -previous);
    previous = current, current = next;
  }
  return n ? current : previous;
}

template <class T> T with_parity(int order, T x, T of_size) { return order % 2 && is_negative(x) ? -of_size : of_size; }

template <class T> T j0(T x) { return first_kind<0>(abs(x)); }
template <class T> T j1(T x) { return with_parity(1, x, first_kind<1>(abs(x))); }
template <class T> T y0(T x) { return second_kind<0>(x); }
template <class T> T y1(T x) { return second_kind<1>(x); }
template <class T> T cyl_bessel_i0(T x) { return modified(0, abs(x)); }
template <class T> T cyl_bessel_i1(T x) { return with_parity(1, x, modified(1, abs(x))); }
template <class T> T yn(int n, T x) { return n < 0 ? NAN : recurred(n, x, y0(x), y1(x)); }

template <class T> T jn(int n, T x) {
  if (n < 0) return NAN;
  T size = abs(x), ratio = 0;
  int stable = size < n ? int(size) : n;
  T result = recurred(stable, size, j0(size), j1(size));
  // Beyond that, each order's ratio to the one before is a continued fraction.
  for (long long k = stable < n ? n + 20ll + int(square_root(40 * T(n))) : 0; k > stable; k--) {
    ratio = divide(size, fma(-size, ratio, 2 * T(k)));
    if (k <= n) result *= ratio;
  }
  return with_parity(n, x, result);
}

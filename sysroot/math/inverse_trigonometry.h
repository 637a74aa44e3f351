// asin, acos, atan and atan2. Each finds a small angle from a polynomial, and adds it to some quarter turns.

// quarter_turns * pi / 2 + lead * (1 + excess)
template <class T> T after_quarter_turns(Like<T> quarter_turns, T lead, T excess) {
  return fma(quarter_turns, HALF_PI<T>.high, lead) + fma(lead, excess, quarter_turns * HALF_PI<T>.low);
}

// For size <= 1/2, asin size is lead * (1 + excess). Beyond that, acos size is, as twice asin sqrt((1 - size) / 2).
template <class T> struct Arc {
  bool is_cosine;
  T lead, excess;

  Arc(T size) : is_cosine(size > 0.5f) {
    T square = is_cosine ? fma(size, -0.5f, 0.5f) : size * size, root = square_root(square);
    lead = is_cosine ? 2 * root : size;
    excess = square * ASIN_FIT(square);
  }
};

template <class T> T asin(T x) {
  auto [is_cosine, lead, excess] = Arc(abs(x));
  return copysign(after_quarter_turns(is_cosine, is_cosine ? -lead : lead, excess), x);
}

template <class T> T acos(T x) {
  auto [is_cosine, lead, excess] = Arc(abs(x));
  return after_quarter_turns(!is_cosine ? T(1) : x < 0 ? T(2) : T(0), copysign(lead, is_cosine ? x : -x), excess);
}

// quarter_turns * pi / 2 + atan t, for |t| <= 1.
template <class T> T atan_after(Like<T> quarter_turns, T t) {
  T square = t * t;
  return after_quarter_turns(quarter_turns, t, square * ATAN_FIT(square));
}

template <class T> T atan(T x) {
  T size = abs(x), inverse = reciprocal(size);
  return copysign(atan_after(size > 1, size > 1 ? -inverse : size), x);
}

template <class T> T atan2(T y, T x) {
  T across = abs(x), up = abs(y);
  bool is_steep = up > across, is_left = is_negative(x);
  T ratio = divide(is_steep ? across : up, is_steep ? up : across);
  // Two zeros, or two infinities, have no quotient.
  ratio = up != across ? ratio : up == 0 ? T(0) : T(1);
  return copysign(atan_after(is_steep ? T(1) : is_left ? T(2) : T(0), is_steep != is_left ? -ratio : ratio), y);
}

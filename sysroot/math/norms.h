// Euclidean lengths and their reciprocals, without overflow or underflow on the way.

// The sum of the squares of v / 2^exponent, where the exponent is about that of the largest coordinate.
template <class T> struct Squares {
  Pair<T> sum = {0, 0};
  int exponent;
  // An infinite coordinate wins over a NaN.
  bool is_infinite = false;

  Squares(int count, const T *v) {
    int largest = 0;
    for (int i = 0; i < count; i++) {
      largest = at_least(largest, upper_word(abs(v[i])));
      is_infinite |= abs(v[i]) == INFINITY;
    }
    exponent = clamped((largest >> UPPER_FRACTION<T>) - MAX_EXPONENT<T>, 1 - MAX_EXPONENT<T>, MAX_EXPONENT<T> - 1);
    for (int i = 0; i < count; i++) {
      T coordinate = v[i] * two_to<T>(-exponent);
      Pair<T> square = exact_product(coordinate, coordinate), next = i ? exact_sum(sum.high, square.high) : square;
      sum = {next.high, i ? sum.low + (next.low + square.low) : next.low};
    }
  }
};

template <class T> T norm(int count, const T *v) {
  auto [sum, exponent, is_infinite] = Squares(count, v);
  // Two coordinates are within an ulp without the low part.
  T usual = square_root(count > 2 ? sum.rounded() : sum.high) * two_to<T>(exponent);
  return is_infinite ? INFINITY : usual;
}

template <class T> T rnorm(int count, const T *v) {
  auto [sum, exponent, is_infinite] = Squares(count, v);
  // One step of Newton's method takes back the roundings.
  T rough = reciprocal(square_root(sum.high));
  Pair<T> root = sum * rough;
  T error = fma(-root.low, rough, fma(-root.high, rough, 1));
  T usual = fma(rough * 0.5f, error, rough) * two_to<T>(-exponent);
  return is_infinite ? 0 : sum.high == 0 ? INFINITY : usual;
}

template <class T, class... More> T norm_of(T x, More... more) {
  const T v[] = {x, more...};
  return norm(1 + sizeof...(more), v);
}

template <class T, class... More> T rnorm_of(T x, More... more) {
  const T v[] = {x, more...};
  return rnorm(1 + sizeof...(more), v);
}

// Powers and cube roots.

// |x|^y = e^(y ln |x|). `whole_y` is y as a T or as a pair.
template <class T, class Exponent> T power_of_size(T x, T y, Exponent whole_y) {
  T size = abs(x);
  Pair<T> logarithm = normalized(log_as_pair<FOR_POWERS>(size));
  logarithm.high = with_log_limits(size, logarithm.high);
  T usual = unscaled_exp(logarithm * whole_y).rounded();
  return size == 1 || y == 0 ? 1 : usual;
}

template <class T> T pow(T x, T y) {
  // A square is by far the commonest power, and the test folds away when the exponent is a constant.
  if (y == 2) return x * x;
  T size = power_of_size(x, y, y);
  bool is_odd = abs(fma(trunc(y * 0.5f), -2, y)) == 1;
  T result = is_odd ? copysign(size, x) : size;
  return x < 0 && x > -INFINITY && y != trunc(y) ? NAN : result;
}

template <class T> T powi(T x, int n) {
  if (n == 2) return x * x;
  T size;
  // A float does not hold every int.
  if constexpr (IS_FLOAT<T>) size = power_of_size(x, T(n), ordered_sum(T(n & ~0xff), T(n & 0xff)));
  else size = power_of_size(x, T(n), T(n));
  return n & 1 ? copysign(size, x) : size;
}

// What both cube roots start from. `size` is |x| * scale^3, which keeps rounding errors from being subnormal.
template <class T> struct CubeRoot {
  T size, scale;
  // size^(-1/3), to over half of T's digits.
  T inverse;
};

template <class T> CubeRoot<T> rough_cube_root(T x) {
  bool is_small = abs(x) < 1;
  T size = abs(x) * (is_small ? 0x1p96f : 1);
  // A number's bits are nearly its logarithm, so a third of them gives the root to within 4%.
  constexpr unsigned offset = (MAX_EXPONENT<T> * 4.0 / 3 - 0.066) * (1 << UPPER_FRACTION<T>);
  T inverse = from_upper_word<T>(offset - unsigned(upper_word(size)) / 3);
  for (int step = 0; step < (IS_FLOAT<T> ? 1 : 2); step++) {
    // Four terms of the series of (1 - error)^(-1/3).
    constexpr T series[] = {T(14.0 / 81), T(2.0 / 9), T(1.0 / 3)};
    T error = fma(-size * inverse, inverse * inverse, 1);
    inverse = fma(inverse * error, polynomial(error, series), inverse);
  }
  return {size, is_small ? 0x1p32f : 1, inverse};
}

// Both end with a step of Newton's method on an exact residual.
template <class T> T cbrt(T x) {
  auto [size, scale, inverse] = rough_cube_root(x);
  T slope = inverse * inverse, root = size * slope;
  Pair<T> square = exact_product(root, root);
  root = fma(fma(-square.low, root, fma(-square.high, root, size)), slope * T(1.0 / 3), root);
  return copysign(size == 0 || size == INFINITY ? size : root * (scale == 1 ? 1 : 0x1p-32f), x);
}

template <class T> T rcbrt(T x) {
  auto [size, scale, inverse] = rough_cube_root(x);
  Pair<T> one = exact_product(size, inverse) * exact_product(inverse, inverse);
  T root = fma((1 - one.high) - one.low, inverse * T(1.0 / 3), inverse) * scale;
  return copysign(size == 0 ? INFINITY : size == INFINITY ? 0 : root, x);
}

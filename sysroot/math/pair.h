// Numbers with up to twice a type's digits, as the sum of two of that type. An infinity in one makes its low part NaN.

template <class T> struct Pair {
  T high, low;

  T rounded() const { return high + low; }
};

// A constant that is given as two doubles.
template <class T> constexpr Pair<T> constant(double high, double low) {
  return {T(high), T(high - double(T(high)) + low)};
}

template <class T> constexpr Pair<T> PI = constant<T>(3.141592653589793, 1.2246467991473532e-16);
template <class T> constexpr Pair<T> HALF_PI = {PI<T>.high / 2, PI<T>.low / 2};
template <class T> constexpr Pair<T> LN_2 = constant<T>(0.6931471805599453, 2.3190468138462996e-17);
template <class T> constexpr Pair<T> LOG2_E = constant<T>(1.4426950408889634, 2.0355273740931033e-17);

// The exact sum, if `larger` is zero or its exponent is at least that of `smaller`.
template <class T> Pair<T> ordered_sum(Like<T> larger, T smaller) {
  T sum = larger + smaller;
  return {sum, smaller - (sum - larger)};
}

template <class T> Pair<T> exact_sum(T a, Like<T> b) {
  T sum = a + b, from_b = sum - a;
  return {sum, (a - (sum - from_b)) + (b - from_b)};
}

template <class T> Pair<T> exact_product(T a, Like<T> b) {
  T product = a * b;
  return {product, fma(a, b, -product)};
}

// The same number, with a low part that is at most half an ulp of the high one. The operators need theirs to be small.
template <class T> Pair<T> normalized(Pair<T> a) { return ordered_sum(a.high, a.low); }

template <class T> Pair<T> operator-(Pair<T> a) { return {-a.high, -a.low}; }

template <class T> Pair<T> operator+(Pair<T> a, Pair<T> b) {
  Pair<T> sum = exact_sum(a.high, b.high);
  return ordered_sum(sum.high, sum.low + (a.low + b.low));
}

template <class T> Pair<T> operator+(Pair<T> a, Like<T> b) {
  Pair<T> sum = exact_sum(a.high, b);
  return ordered_sum(sum.high, sum.low + a.low);
}

template <class T> Pair<T> operator*(Pair<T> a, Like<T> b) {
  Pair<T> product = exact_product(a.high, b);
  return {product.high, fma(a.low, b, product.low)};
}

template <class T> Pair<T> operator*(Pair<T> a, Pair<T> b) {
  Pair<T> product = a * b.high;
  return {product.high, fma(a.high, b.low, product.low)};
}

// The divisor and its reciprocal must be normal numbers.
template <class T> Pair<T> operator/(Pair<T> a, Pair<T> b) {
  T inverse = reciprocal(b.high), first = a.high * inverse;
  return {first, (fma(-first, b.high, a.high) + fma(-first, b.low, a.low)) * inverse};
}

// The product with a power of two, or with its negative.
template <class T> Pair<T> times_exactly(Pair<T> a, Like<T> power) { return {a.high * power, a.low * power}; }

template <class T> Pair<T> choose(bool condition, Pair<T> a, Pair<T> b) {
  return {condition ? a.high : b.high, condition ? a.low : b.low};
}

// Functions whose results are exact.

template <class T> T ldexp(T x, int n) {
  // A step down stops short of the subnormal numbers, so that only the last product rounds.
  const int min_exponent = 1 - MAX_EXPONENT<T>;
  for (int i = 0; i < 2; i++) {
    int step = n > MAX_EXPONENT<T> ? MAX_EXPONENT<T> : n < min_exponent ? min_exponent + DIGITS<T> : 0;
    x *= two_to<T>(step);
    n -= step;
  }
  return x * two_to<T>(clamped(n, min_exponent, MAX_EXPONENT<T>));
}

// A number as fraction * 2^exponent.
template <class T> struct Split {
  T fraction;
  int exponent;
};

// Splits a positive, finite x so that the fraction is from `least` up to twice that. Of `least`, only the upper word
// counts.
template <class T> Split<T> split(T x, Like<T> least) {
  bool is_subnormal = x < two_to<T>(1 - MAX_EXPONENT<T>);
  T normal = is_subnormal ? x * two_to<T>(DIGITS<T>) : x;
  int exponent = int(unsigned(upper_word(normal)) - upper_word(least)) >> UPPER_FRACTION<T>;
  T fraction = from_bits<T>(bits_of(normal) - bits_of(from_upper_word<T>(unsigned(exponent) << UPPER_FRACTION<T>)));
  return {fraction, is_subnormal ? exponent - DIGITS<T> : exponent};
}

template <class T> int exponent_of(T x) { return split(abs(x), 1).exponent; }

template <class T> int ilogb(T x) {
  int exponent = abs(x) == INFINITY ? __INT_MAX__ : exponent_of(x);
  return abs(x) > 0 ? exponent : -__INT_MAX__ - 1;
}

template <class T> T logb(T x) {
  T exponent = is_finite(x) ? exponent_of(x) : abs(x);
  return x == 0 ? -INFINITY : exponent;
}

template <class T> T frexp(T x, int *exponent) {
  Split<T> parts = split(abs(x), 0.5f);
  bool has_exponent = x != 0 && is_finite(x);
  *exponent = has_exponent ? parts.exponent : 0;
  return has_exponent ? copysign(parts.fraction, x) : x;
}

template <class T> T modf(T x, T *whole) {
  *whole = trunc(x);
  return copysign(x == *whole ? 0 : x - *whole, x);
}

template <class T> T nextafter(T x, T y) {
  T next = from_bits<T>(bits_of(x) + ((x < y) == (x > 0) ? 1 : -1));
  next = x == 0 ? copysign(from_bits<T>(1), y) : next;
  next = x == y ? y : next;
  return x != x || y != y ? x + y : next;
}

// Long division of x >= 0 by y >= 0, with digits short enough that one fma subtracts each exactly.
// Returns what is left, and the low bits of the quotient.
template <class T> T long_division(T x, T y, unsigned *quotient) {
  *quotient = 0;
  if (!(x < INFINITY && y > 0)) return NAN;
  while (x >= y) {
    int shift = at_least(exponent_of(x) - exponent_of(y) - (DIGITS<T> - 4), 0);
    T unit = ldexp(y, shift), digit = at_least(trunc(divide(x, unit)), 1);
    x = fma(-digit, unit, x);
    if (x < 0) x += unit, digit -= 1;
    if (shift < 32) *quotient += unsigned(Bits<T>(digit)) << shift;
  }
  return x;
}

template <class T> T fmod(T x, T y) {
  unsigned quotient;
  return copysign(long_division(abs(x), abs(y), &quotient), x);
}

template <class T> T remquo(T x, T y, int *quotient) {
  unsigned low_bits;
  T size = abs(y), left = long_division(abs(x), size, &low_bits);
  if (left > size - left || (left == size - left && low_bits % 2)) left -= size, low_bits++;
  *quotient = (is_negative(x) != is_negative(y) ? -1 : 1) * int(low_bits % 8);
  return is_negative(x) ? -left : left;
}

template <class T> T remainder(T x, T y) {
  int quotient;
  return remquo(x, y, &quotient);
}

// The two floating types, and the operations that every function is built from.
//
// A function is a template on its type T. A literal in one is an int or a float, so that it never widens a float.

#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")

using u64 = unsigned long long;

template <class T> struct Format;
template <> struct Format<float> {
  using Real = float;
  using Bits = unsigned;
};
template <> struct Format<double> {
  using Real = double;
  using Bits = u64;
};

// A parameter of this type is converted to T, and has no say in what T is.
template <class T> using Like = typename Format<T>::Real;
template <class T> using Bits = typename Format<T>::Bits;

template <class T> constexpr bool IS_FLOAT = sizeof(T) == 4;
// The width of the significand, and the exponent of the largest power of two.
template <class T> constexpr int DIGITS = IS_FLOAT<T> ? 24 : 53;
template <class T> constexpr int MAX_EXPONENT = IS_FLOAT<T> ? 127 : 1023;
// How many bits of the fraction are in a number's upper 32.
template <class T> constexpr int UPPER_FRACTION = IS_FLOAT<T> ? 23 : 20;

template <class T> constexpr T by_type(double for_float, double for_double) {
  return IS_FLOAT<T> ? for_float : for_double;
}

template <class T> Bits<T> bits_of(T x) { return __builtin_bit_cast(Bits<T>, x); }
template <class T> T from_bits(Bits<T> bits) { return __builtin_bit_cast(T, bits); }
// A GPU's integers have 32 bits, so work on a double's exponent is cheaper in its upper word.
template <class T> int upper_word(T x) { return bits_of(x) >> (8 * sizeof(T) - 32); }
template <class T> T from_upper_word(unsigned word) { return from_bits<T>(Bits<T>(word) << (8 * sizeof(T) - 32)); }

template <class T> T fma(T x, Like<T> y, Like<T> z) { return __builtin_elementwise_fma(x, y, z); }
template <class T> T abs(T x) { return __builtin_elementwise_abs(x); }
template <class T> T rint(T x) { return __builtin_elementwise_rint(x); }
template <class T> T trunc(T x) { return __builtin_elementwise_trunc(x); }
template <class T> T copysign(Like<T> size, T sign) { return __builtin_elementwise_copysign(size, sign); }
template <class T> bool is_negative(T x) { return upper_word(x) < 0; }
template <class T> bool is_finite(T x) { return abs(x) < INFINITY; }

// These let a NaN in x through, unlike fmin and fmax.
template <class T> T at_most(T x, decltype(x) high) { return x > high ? high : x; }
template <class T> T at_least(T x, decltype(x) low) { return x < low ? low : x; }
template <class T> T clamped(T x, decltype(x) low, decltype(x) high) { return at_most(at_least(x, low), high); }

// Correctly rounded, whatever -prec-div and -prec-sqrt say.
float divide(float x, float y) { return __nvvm_div_rn_f(x, y); }
double divide(double x, double y) { return x / y; }
float square_root(float x) { return __nvvm_sqrt_rn_f(x); }
double square_root(double x) { return __builtin_sqrt(x); }

// 1 / x to within an ulp. For float, a subnormal argument or result counts as zero.
float reciprocal(float x) { return __nvvm_rcp_approx_ftz_f(x); }
double reciprocal(double x) { return 1 / x; }

// 2^n, for n in the normal range.
template <class T> T two_to(int n) { return from_upper_word<T>(unsigned(n + MAX_EXPONENT<T>) << UPPER_FRACTION<T>); }

// x * 2^n for x near 1, with n up to twice the normal range. Only the second product rounds.
template <class T> T scaled(T x, int n) { return x * two_to<T>(n >> 1) * two_to<T>(n - (n >> 1)); }

// An integer in both forms.
template <class T> struct Whole {
  T real;
  int integer;
};

// The integer nearest to x * y, which must be under 2^22 for float and 2^31 for double.
template <class T> Whole<T> nearest_whole(T x, Like<T> y) {
  // Adding this rounds the fraction away, and leaves the integer in the low bits.
  const T shift = by_type<T>(0x1.8p23, 0x1.8p52), shifted = fma(x, y, shift);
  return {shifted - shift, int(bits_of(shifted) - bits_of(shift))};
}

// The coefficients run from the highest power down.
template <class T, int COUNT> T polynomial(T x, const T (&coefficients)[COUNT]) {
  T sum = coefficients[0];
#pragma unroll
  for (int i = 1; i < COUNT; i++) sum = fma(sum, x, coefficients[i]);
  return sum;
}

// A polynomial for each type, both of which stand for the same function.
template <int FLOATS, int DOUBLES> struct Fit {
  float floats[FLOATS];
  double doubles[DOUBLES];

  float operator()(float x) const { return polynomial(x, floats); }
  double operator()(double x) const { return polynomial(x, doubles); }
};

// sin, cos and tan, and the forms that take half turns.

// An angle of `quarter_turns` * pi / 2 + rest, with |rest| up to about pi / 4. `reduce` gives a float's rest no low
// part, which the bounds of sinf, cosf and tanf allow.
template <class T> struct Angle {
  unsigned quarter_turns;
  Pair<T> rest;
};

// The bits of 2 / pi, with the binary point after the first word.
constexpr u64 TWO_OVER_PI[] = {
    0x0000000000000000, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
    0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41,
    0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7,
    0x4f463f669e5fea2d, 0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab};

// Payne and Hanek's method, for a large, finite x: of x * 2 / pi, only the bits near the binary point matter. They are
// the product of the significand with this window on 2 / pi, and the first two count quarter turns.
template <class T> struct HugeAngle {
  u64 significand, window[IS_FLOAT<T> ? 2 : 3];

  HugeAngle(T x) {
    const Bits<T> one = Bits<T>(1) << (DIGITS<T> - 1);
    significand = (bits_of(x) & (one - 1)) | one;
    int last_digit = (upper_word(x) >> UPPER_FRACTION<T>) - MAX_EXPONENT<T> - (DIGITS<T> - 1);
    unsigned first = last_digit - 2 + 64, word = first / 64, shift = first % 64;
    for (u64 &part : window) part = TWO_OVER_PI[word] << shift | TWO_OVER_PI[word + 1] >> 1 >> (63 - shift), word++;
  }
};

Angle<float> reduce_huge(float x) {
  auto [significand, window] = HugeAngle(x);
  u64 top = significand * window[0] + __nvvm_mulhi_ull(significand, window[1]);
  // The fraction of a quarter turn is read as signed. The constant is pi / 2 * 2^62.
  long long fraction = top << 2, rest = __nvvm_mulhi_ll(fraction, 0x6487ed5110b4611a);
  return {unsigned(top >> 62) + (fraction < 0), {float(rest) * 0x1p-62f, 0}};
}

Angle<double> reduce_huge(double x) {
  auto [significand, window] = HugeAngle(x);
  u64 bottom = significand * window[2], carried = __nvvm_mulhi_ull(significand, window[2]);
  u64 middle = significand * window[1] + carried;
  u64 top = significand * window[0] + __nvvm_mulhi_ull(significand, window[1]) + (middle < carried);
  u64 upper = top << 2 | middle >> 62, lower = middle << 2 | bottom >> 62;

  double first_bits = (long long)(upper & ~0x7ffull) * 0x1p-64;
  Pair<double> fraction = ordered_sum(first_bits, ((upper & 0x7ff) << 42 | lower >> 22) * 0x1p-106);
  fraction.low += (lower & 0x3fffff) * 0x1p-128;
  return {unsigned((top >> 62) + (upper >> 63)), fraction * HALF_PI<double>};
}

// For x >= 0. Infinity and NaN give NaN.
template <class T> Angle<T> reduce(T x) {
  if (x >= by_type<T>(0x1p16, 0x1p30)) return x == INFINITY ? Angle<T>{0, {NAN, 0}} : reduce_huge(x);
  // The part of pi / 2 that a pair does not hold.
  const T last_part = by_type<T>(-0x1.ee59dap-50, -0x1.f1976b7ed8fbcp-110);
  Whole<T> n = nearest_whole(x, T(2 / PI<double>.high));
  T exact = fma(n.real, -HALF_PI<T>.high, x);
  if constexpr (IS_FLOAT<T>)
    return {unsigned(n.integer), {fma(n.real, -last_part, fma(n.real, -HALF_PI<T>.low, exact)), 0}};
  Pair<T> middle = exact_product(n.real, -HALF_PI<T>.low), rest = ordered_sum(exact, middle.high);
  return {unsigned(n.integer), {rest.high, rest.low + fma(n.real, -last_part, middle.low)}};
}

template <class T> Angle<T> reduce_half_turns(T x) {
  T within_a_turn = fma(rint(x * 0.5f), -2, x);
  Whole<T> n = nearest_whole(within_a_turn, 2);
  return {unsigned(n.integer), PI<T> * fma(n.real, -0.5f, within_a_turn)};
}

// The sine and cosine of an angle's rest, each as its first term and the others.
template <class T> struct Phase {
  unsigned quarter_turns;
  Pair<T> odd, even;

  Phase(Angle<T> angle) : quarter_turns(angle.quarter_turns) {
    auto [x, low] = angle.rest;
    T square = x * x;
    odd = {x, fma(x * square, SINE_FIT(square), low * fma(square, -0.5f, 1))};
    even = {1, fma(square, fma(square, COSINE_FIT(square), -0.5f), -x * low)};
  }
};

// The sine of an angle, given the sine and cosine of its rest.
template <class T> T turned(unsigned quarter_turns, T odd, T even) {
  T size = quarter_turns & 1 ? even : odd;
  return quarter_turns & 2 ? -size : size;
}

template <class T> void sine_and_cosine(Angle<T> angle, T *sine, T *cosine) {
  Phase<T> phase(angle);
  *sine = turned(angle.quarter_turns, phase.odd.rounded(), phase.even.rounded());
  *cosine = turned(angle.quarter_turns + 1, phase.odd.rounded(), phase.even.rounded());
}

// With no low part to add, each polynomial ends in one fma.
void sincos(float x, float *sine, float *cosine) {
  Angle<float> angle = reduce(abs(x));
  float r = angle.rest.high, square = r * r;
  float odd = fma(r * square, SINE_FIT(square), r), even = fma(square, fma(square, COSINE_FIT(square), -0.5f), 1);
  *sine = copysign(1, x) * turned(angle.quarter_turns, odd, even);
  *cosine = turned(angle.quarter_turns + 1, odd, even);
}

void sincos(double x, double *sine, double *cosine) {
  sine_and_cosine(reduce(abs(x)), sine, cosine);
  *sine *= copysign(1, x);
}

template <class T> void sincospi(T x, T *sine, T *cosine) {
  sine_and_cosine(reduce_half_turns(x), sine, cosine);
  *sine = *sine == 0 ? copysign(0, x) : *sine;
  *cosine = *cosine == 0 ? 0 : *cosine;
}

template <class T> T sin(T x) { T sine, cosine; return sincos(x, &sine, &cosine), sine; }
template <class T> T cos(T x) { T sine, cosine; return sincos(x, &sine, &cosine), cosine; }
template <class T> T sinpi(T x) { T sine, cosine; return sincospi(x, &sine, &cosine), sine; }
template <class T> T cospi(T x) { T sine, cosine; return sincospi(x, &sine, &cosine), cosine; }

float tan(float x) {
  Angle<float> angle = reduce(abs(x));
  float r = angle.rest.high, square = r * r, of_rest = fma(r * square, polynomial(square, TANF_FIT), r);
  float turned = -reciprocal(of_rest);
  return copysign(1, x) * (angle.quarter_turns & 1 ? turned : of_rest);
}

double tan(double x) {
  Phase<double> phase(reduce(abs(x)));
  Pair<double> odd = normalized(phase.odd), even = normalized(phase.even);
  bool is_turned = phase.quarter_turns & 1;
  return copysign(1, x) * (choose(is_turned, -even, odd) / choose(is_turned, odd, even)).rounded();
}

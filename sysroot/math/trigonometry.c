// sin, cos and tan. libclc's fail on large arguments: in double they make a misaligned load that runs off the end of a
// table, and in float they lose every digit once the back end fuses their multiplications with additions.

// pi / 2 as the sum of three doubles.
#define HALF_PI_1 0x1.921fb54442d18p+0
#define HALF_PI_2 0x1.1a62633145c07p-54
#define HALF_PI_3 -0x1.f1976b7ed8fbcp-110

// An angle of `quarter_turns` * pi / 2 + high + low, with |high| up to about pi / 4.
typedef struct {
  unsigned quarter_turns;
  double high, low;
} Angle;

// The bits of 2 / pi, with the binary point after the first word.
static const u64 two_over_pi[] = {
    0x0000000000000000, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
    0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41,
    0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7,
    0x4f463f669e5fea2d, 0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab};

// Payne and Hanek's method, for finite x >= 1: of x * 2 / pi, only the bits near the binary point matter.
static Angle reduce_huge(double x) {
  u64 bits = __nv_double_as_longlong(x), significand = (bits & ((1ull << 52) - 1)) | 1ull << 52;
  unsigned first = (bits >> 52) - 1075 - 2 + 64, word = first / 64, shift = first % 64;
  u64 window[3];
  for (int i = 0; i < 3; i++)
    window[i] = two_over_pi[word + i] << shift | two_over_pi[word + i + 1] >> 1 >> (63 - shift);

  // The low 192 bits of the product: two bits of quarter turns, then a fraction that is read as signed.
  u64 bottom = significand * window[2], carried = __nv_umul64hi(significand, window[2]);
  u64 middle = significand * window[1] + carried;
  u64 top = significand * window[0] + __nv_umul64hi(significand, window[1]) + (middle < carried);
  u64 upper = top << 2 | middle >> 62, lower = middle << 2 | bottom >> 62;

  double first_bits = (long long)(upper & ~0x7ffull) * 0x1p-64;
  double next_bits = ((upper & 0x7ff) << 42 | lower >> 22) * 0x1p-106;
  double fraction = first_bits + next_bits;
  double rest = first_bits - fraction + next_bits + (lower & 0x3fffff) * 0x1p-128;
  double high = __nv_dmul_rn(fraction, HALF_PI_1);
  double low = __nv_fma(fraction, HALF_PI_1, -high) + fraction * HALF_PI_2 + rest * HALF_PI_1;
  return (Angle){(top >> 62) + (upper >> 63), high, low};
}

// For x >= 0. Infinity and NaN give NaN.
static Angle reduce(double x) {
  if (x >= 0x1p30 && x < INFINITY) return reduce_huge(x);
  double n = __nv_rint(x * (2 / PI)), exact = __nv_fma(-n, HALF_PI_1, x), high = __nv_fma(-n, HALF_PI_2, exact);
  return (Angle){__nvvm_d2i_rn(n), high, __nv_fma(-n, HALF_PI_3, __nv_fma(-n, HALF_PI_2, exact - high))};
}

static double sine(Angle angle, unsigned more_quarter_turns) {
  const double sine_taylor[] = {1.0 / 355687428096000, -1.0 / 1307674368000, 1.0 / 6227020800, -1.0 / 39916800,
                                1.0 / 362880,          -1.0 / 5040,          1.0 / 120,        -1.0 / 6};
  const double cosine_taylor[] = {1.0 / 20922789888000, -1.0 / 87178291200, 1.0 / 479001600, -1.0 / 3628800,
                                  1.0 / 40320,          -1.0 / 720,         1.0 / 24,        -0.5};
  unsigned quarter_turns = angle.quarter_turns + more_quarter_turns;
  double x = angle.high, square = x * x;
  double odd = x + __nv_fma(x * square, polynomial(square, sine_taylor, COUNT(sine_taylor)),
                            angle.low * __nv_fma(square, -0.5, 1));
  double even = 1 + __nv_fma(square, polynomial(square, cosine_taylor, COUNT(cosine_taylor)), -x * angle.low);
  double size = quarter_turns & 1 ? even : odd;
  return quarter_turns & 2 ? -size : size;
}

double __nv_sin(double x) { return __nv_copysign(1, x) * sine(reduce(__nv_fabs(x)), 0); }
double __nv_cos(double x) { return sine(reduce(__nv_fabs(x)), 1); }

double __nv_tan(double x) {
  Angle angle = reduce(__nv_fabs(x));
  return __nv_copysign(1, x) * sine(angle, 0) / sine(angle, 1);
}

// The same for float, in which the remaining angle needs no second part.
typedef struct {
  unsigned quarter_turns;
  float rest;
} FloatAngle;

static FloatAngle reducef(float x) {
  if (x >= 0x1p16f) {
    if (x == INFINITY) return (FloatAngle){0, NAN};
    Angle angle = reduce_huge(x);
    return (FloatAngle){angle.quarter_turns, angle.high + angle.low};
  }
  // The constants are pi / 2 in three parts.
  int n = nearest_integer(x, 2 / PI);
  float rest = __nv_fmaf(n, 0x1.ee59dap-50f, __nv_fmaf(n, 0x1.777a5cp-25f, __nv_fmaf(n, -0x1.921fb6p+0f, x)));
  return (FloatAngle){n, rest};
}

static float sinef(FloatAngle angle, unsigned more_quarter_turns) {
  const float sine_taylor[] = {1.0f / 362880, -1.0f / 5040, 1.0f / 120, -1.0f / 6};
  const float cosine_taylor[] = {-1.0f / 3628800, 1.0f / 40320, -1.0f / 720, 1.0f / 24, -0.5f, 1};
  unsigned quarter_turns = angle.quarter_turns + more_quarter_turns;
  float x = angle.rest, square = x * x;
  float odd = __nv_fmaf(x * square, polynomialf(square, sine_taylor, COUNT(sine_taylor)), x);
  float size = quarter_turns & 1 ? polynomialf(square, cosine_taylor, COUNT(cosine_taylor)) : odd;
  return quarter_turns & 2 ? -size : size;
}

float __nv_sinf(float x) { return __nv_copysignf(1, x) * sinef(reducef(__nv_fabsf(x)), 0); }
float __nv_cosf(float x) { return sinef(reducef(__nv_fabsf(x)), 1); }

float __nv_tanf(float x) {
  FloatAngle angle = reducef(__nv_fabsf(x));
  return __nv_copysignf(1, x) * sinef(angle, 0) / sinef(angle, 1);
}

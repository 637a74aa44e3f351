// What the files of the math library share.

#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#define PI 3.141592653589793

typedef unsigned long long u64;

// Defines `__nv_NAME` as an expression in x, or in x and y.
#define UNARY(Result, name, T, value) Result __nv_##name(T x) { return value; }
#define BINARY(Result, name, T, value) Result __nv_##name(T x, T y) { return value; }
#define THROUGH_DOUBLE(name) UNARY(float, name##f, float, __nv_##name(x))

#define COUNT(array) (int)(sizeof(array) / sizeof(*(array)))

// Coefficients run from the highest power down.
static float polynomialf(float x, const float *coefficients, int count) {
  float sum = coefficients[0];
#pragma unroll
  for (int i = 1; i < count; i++) sum = __nv_fmaf(sum, x, coefficients[i]);
  return sum;
}

static double polynomial(double x, const double *coefficients, int count) {
  double sum = coefficients[0];
#pragma unroll
  for (int i = 1; i < count; i++) sum = __nv_fma(sum, x, coefficients[i]);
  return sum;
}

// The integer nearest to x * y. Adding 1.5 * 2^23 leaves it in the low bits.
static int nearest_integer(float x, float y) {
  return __nv_float_as_uint(__nv_fmaf(x, y, 0x1.8p23f)) - __nv_float_as_uint(0x1.8p23f);
}

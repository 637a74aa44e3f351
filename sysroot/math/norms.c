// Euclidean lengths and their reciprocals, without overflow or underflow on the way.

// The sum of squares of v * scale, with a power of two for scale that keeps the sum in range.
static double scaled_squares(int count, const double *v, double *scale) {
  double largest = 0, sum = 0;
  for (int i = 0; i < count; i++) largest = __nv_fmax(largest, __nv_fabs(v[i]));
  *scale = largest > 0x1p400 ? 0x1p-600 : largest < 0x1p-400 ? 0x1p600 : 1;
  for (int i = 0; i < count; i++) sum = __nv_fma(v[i] * *scale, v[i] * *scale, sum);
  // An infinite coordinate wins over a NaN.
  return largest == INFINITY ? largest : sum;
}

double __nv_norm(int count, const double *v) {
  double scale, sum = scaled_squares(count, v, &scale);
  return __nv_sqrt(sum) / scale;
}

double __nv_rnorm(int count, const double *v) {
  double scale, sum = scaled_squares(count, v, &scale), rough = 1 / __nv_sqrt(sum);
  // One step of Newton's method takes back the two roundings.
  double root = __nv_dmul_rn(sum, rough), error = __nv_fma(-root, rough, 1) - __nv_fma(sum, rough, -root) * rough;
  return scale * (error == error ? __nv_fma(rough, error / 2, rough) : rough);
}

// Squares of floats always fit in a double.
static double wide_norm(int count, const float *v) {
  double sum = 0;
  int is_infinite = 0;
  for (int i = 0; i < count; i++) sum = __nv_fma(v[i], v[i], sum), is_infinite |= __nv_isinff(v[i]);
  return is_infinite ? INFINITY : __nv_sqrt(sum);
}

float __nv_normf(int count, const float *v) { return wide_norm(count, v); }
float __nv_rnormf(int count, const float *v) { return 1 / wide_norm(count, v); }

#define FIXED_NORMS(T, f)                                                                    \
  T __nv_rhypot##f(T x, T y) { return __nv_rnorm##f(2, (T[]){x, y}); }                       \
  T __nv_norm3d##f(T x, T y, T z) { return __nv_norm##f(3, (T[]){x, y, z}); }                \
  T __nv_rnorm3d##f(T x, T y, T z) { return __nv_rnorm##f(3, (T[]){x, y, z}); }              \
  T __nv_norm4d##f(T x, T y, T z, T w) { return __nv_norm##f(4, (T[]){x, y, z, w}); }        \
  T __nv_rnorm4d##f(T x, T y, T z, T w) { return __nv_rnorm##f(4, (T[]){x, y, z, w}); }
FIXED_NORMS(float, f)
FIXED_NORMS(double, )

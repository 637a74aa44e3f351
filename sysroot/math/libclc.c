// Functions that libclc provides, under OpenCL's overloaded names, with its slips at special values mended.

#define OPENCL __attribute__((overloadable, const))

// `value` is an expression in x and in `result`, which is libclc's answer.
#define MENDED(name, value)                                              \
  OPENCL float name(float);                                              \
  OPENCL double name(double);                                            \
  float __nv_##name##f(float x) { float result = name(x); return value; } \
  double __nv_##name(double x) { double result = name(x); return value; }
#define FORWARD(name) MENDED(name, result)
#define KEEPING_NEGATIVE_ZERO(name) MENDED(name, x == 0 ? x : result)
// For functions whose float version is in another file.
#define FORWARD_DOUBLE(name) OPENCL double name(double); UNARY(double, name, double, name(x))

FORWARD(acos)
FORWARD(acosh)
FORWARD(asin)
FORWARD(asinh)
FORWARD(atanh)
FORWARD(exp10)
FORWARD(log1p)
FORWARD(logb)
FORWARD(tanh)
// libclc looks at the bits of these arguments, and --ftz=true makes only a comparison take a subnormal one for zero.
MENDED(cbrt, x == 0 ? 0 * result : result)
MENDED(log10, x == 0 ? -INFINITY : result)
MENDED(log2, x == 0 ? -INFINITY : result)
KEEPING_NEGATIVE_ZERO(atan)
KEEPING_NEGATIVE_ZERO(erf)
KEEPING_NEGATIVE_ZERO(expm1)
FORWARD_DOUBLE(erfc)
FORWARD_DOUBLE(exp)
FORWARD_DOUBLE(exp2)
FORWARD_DOUBLE(log)

// libclc's float versions are an ulp further off than CUDA allows.
OPENCL double sinpi(double);
OPENCL double cospi(double);
double __nv_sinpi(double x) { double result = sinpi(x); return result == 0 ? 0 * x : result; }
double __nv_cospi(double x) { double result = cospi(x); return result == 0 ? 0 : result; }
THROUGH_DOUBLE(sinpi)
THROUGH_DOUBLE(cospi)

// The rest have the same shape for float and for double.
#define FROM_LIBCLC(T, f)                                                                                \
  OPENCL T atan2(T, T);                                                                                  \
  OPENCL T cosh(T);                                                                                      \
  OPENCL T hypot(T, T);                                                                                  \
  OPENCL int ilogb(T);                                                                                   \
  OPENCL T nextafter(T, T);                                                                              \
  OPENCL T pow(T, T);                                                                                    \
  OPENCL T pown(T, int);                                                                                 \
  OPENCL T sinh(T);                                                                                      \
  T __nv_atan2##f(T y, T x) { return atan2(y, x); }                                                      \
  T __nv_hypot##f(T x, T y) { return hypot(x, y); }                                                      \
  /* libclc indexes a table with the argument, so it must be a number that fits an int. */               \
  T __nv_cosh##f(T x) { return __nv_fabs##f(x) < 1000 ? cosh(x) : __nv_fabs##f(x) * INFINITY; }          \
  T __nv_sinh##f(T x) { return __nv_fabs##f(x) < 1000 ? sinh(x) : x * INFINITY; }                        \
  /* A square is by far the commonest power, and the test folds away when the exponent is a constant. */ \
  T __nv_pow##f(T x, T y) { return y == 2 ? x * x : pow(x, y); }                                         \
  T __nv_powi##f(T x, int n) { return n == 2 ? x * x : pown(x, n); }                                     \
  int __nv_ilogb##f(T x) { return x != x ? -__INT_MAX__ - 1 : ilogb(x); }                                \
  T __nv_nextafter##f(T x, T y) {                                                                        \
    T next = nextafter(x, y);                                                                            \
    return next == 0 && x != 0 ? __nv_copysign##f(0, x) : next;                                          \
  }                                                                                                      \
  T __nv_rcbrt##f(T x) { return 1 / __nv_cbrt##f(x); }                                                   \
  void __nv_sincos##f(T x, T *sine, T *cosine) { *sine = __nv_sin##f(x), *cosine = __nv_cos##f(x); }     \
  void __nv_sincospi##f(T x, T *sine, T *cosine) { *sine = __nv_sinpi##f(x), *cosine = __nv_cospi##f(x); }
FROM_LIBCLC(float, f)
FROM_LIBCLC(double, )

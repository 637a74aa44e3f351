// The functions of the `math` namespace under libdevice's names, which end in `f` for float.

// `shape(name, T, function)` defines one of the two.
#define EXPORT(function, shape) shape(__nv_##function, double, function) shape(__nv_##function##f, float, function)
#define OF_ONE(name, T, function) T name(T x) { return math::function(x); }
#define OF_TWO(name, T, function) T name(T x, T y) { return math::function(x, y); }
#define TO_INT(name, T, function) int name(T x) { return math::function(x); }
#define WITH_INT(name, T, function) T name(T x, int n) { return math::function(x, n); }
#define OF_ORDER(name, T, function) T name(int n, T x) { return math::function(n, x); }
#define OF_ARRAY(name, T, function) T name(int count, const T *v) { return math::function(count, v); }
#define GIVING_INT(name, T, function) T name(T x, int *n) { return math::function(x, n); }
#define GIVING_REAL(name, T, function) T name(T x, T *y) { return math::function(x, y); }
#define GIVING_TWO(name, T, function) void name(T x, T *y, T *z) { math::function(x, y, z); }
#define WITH_QUOTIENT(name, T, function) T name(T x, T y, int *n) { return math::function(x, y, n); }

EXPORT(exp, OF_ONE) EXPORT(exp2, OF_ONE) EXPORT(exp10, OF_ONE) EXPORT(expm1, OF_ONE)
EXPORT(log, OF_ONE) EXPORT(log2, OF_ONE) EXPORT(log10, OF_ONE) EXPORT(log1p, OF_ONE)
EXPORT(pow, OF_TWO) EXPORT(powi, WITH_INT) EXPORT(cbrt, OF_ONE) EXPORT(rcbrt, OF_ONE)
EXPORT(sinh, OF_ONE) EXPORT(cosh, OF_ONE) EXPORT(tanh, OF_ONE)
EXPORT(asinh, OF_ONE) EXPORT(acosh, OF_ONE) EXPORT(atanh, OF_ONE)
EXPORT(sin, OF_ONE) EXPORT(cos, OF_ONE) EXPORT(tan, OF_ONE) EXPORT(sincos, GIVING_TWO)
EXPORT(sinpi, OF_ONE) EXPORT(cospi, OF_ONE) EXPORT(sincospi, GIVING_TWO)
EXPORT(asin, OF_ONE) EXPORT(acos, OF_ONE) EXPORT(atan, OF_ONE) EXPORT(atan2, OF_TWO)
EXPORT(erf, OF_ONE) EXPORT(erfc, OF_ONE) EXPORT(erfcx, OF_ONE) EXPORT(normcdf, OF_ONE)
EXPORT(erfinv, OF_ONE) EXPORT(erfcinv, OF_ONE) EXPORT(normcdfinv, OF_ONE)
EXPORT(lgamma, OF_ONE) EXPORT(tgamma, OF_ONE)
EXPORT(j0, OF_ONE) EXPORT(j1, OF_ONE) EXPORT(jn, OF_ORDER) EXPORT(y0, OF_ONE) EXPORT(y1, OF_ONE) EXPORT(yn, OF_ORDER)
EXPORT(cyl_bessel_i0, OF_ONE) EXPORT(cyl_bessel_i1, OF_ONE)
EXPORT(ldexp, WITH_INT) EXPORT(frexp, GIVING_INT) EXPORT(ilogb, TO_INT) EXPORT(logb, OF_ONE) EXPORT(modf, GIVING_REAL)
EXPORT(nextafter, OF_TWO) EXPORT(fmod, OF_TWO) EXPORT(remainder, OF_TWO) EXPORT(remquo, WITH_QUOTIENT)
EXPORT(norm, OF_ARRAY) EXPORT(rnorm, OF_ARRAY)
WITH_INT(__nv_scalbn, double, ldexp) WITH_INT(__nv_scalbnf, float, ldexp)

#define FIXED_NORMS(prefix, T, f)                                                                 \
  T __nv_##prefix##hypot##f(T x, T y) { return math::prefix##norm_of(x, y); }                     \
  T __nv_##prefix##norm3d##f(T x, T y, T z) { return math::prefix##norm_of(x, y, z); }            \
  T __nv_##prefix##norm4d##f(T x, T y, T z, T w) { return math::prefix##norm_of(x, y, z, w); }
FIXED_NORMS(, float, f) FIXED_NORMS(r, float, f) FIXED_NORMS(, double, ) FIXED_NORMS(r, double, )

#undef OF_ONE
#undef OF_TWO
#undef TO_INT
#undef WITH_INT
#undef GIVING_INT
#undef GIVING_REAL
#undef GIVING_TWO
#undef WITH_QUOTIENT

// Math under C's names. clang's headers call the `__nv_*` functions directly; these serve `__builtin_` calls, which
// libstdc++ makes, and the calls that the optimiser and the repairs make up.

#define C_NAME(Result, name, parameters, value) Result name parameters { return value; }
#define FORWARD(Result, name, parameters, arguments) C_NAME(Result, name, parameters, __nv_##name arguments)

#define BOTH(name, shape) shape(name, double) shape(name##f, float)
#define OF_ONE(name, T) FORWARD(T, name, (T x), (x))
#define OF_TWO(name, T) FORWARD(T, name, (T x, T y), (x, y))
#define OF_THREE(name, T) FORWARD(T, name, (T x, T y, T z), (x, y, z))
#define TO_INT(name, T) FORWARD(int, name, (T x), (x))
#define TO_LONG(name, T) FORWARD(long long, name, (T x), (x))
#define WITH_INT(name, T) FORWARD(T, name, (T x, int n), (x, n))
#define GIVING_INT(name, T) FORWARD(T, name, (T x, int *n), (x, n))
#define GIVING_REAL(name, T) FORWARD(T, name, (T x, T *y), (x, y))
#define GIVING_TWO(name, T) FORWARD(void, name, (T x, T *y, T *z), (x, y, z))
#define WITH_QUOTIENT(name, T) FORWARD(T, name, (T x, T y, int *n), (x, y, n))

BOTH(sin, OF_ONE) BOTH(cos, OF_ONE) BOTH(tan, OF_ONE) BOTH(asin, OF_ONE) BOTH(acos, OF_ONE) BOTH(atan, OF_ONE)
BOTH(sinh, OF_ONE) BOTH(cosh, OF_ONE) BOTH(tanh, OF_ONE) BOTH(asinh, OF_ONE) BOTH(acosh, OF_ONE) BOTH(atanh, OF_ONE)
BOTH(exp, OF_ONE) BOTH(exp2, OF_ONE) BOTH(exp10, OF_ONE) BOTH(expm1, OF_ONE)
BOTH(log, OF_ONE) BOTH(log2, OF_ONE) BOTH(log10, OF_ONE) BOTH(log1p, OF_ONE) BOTH(logb, OF_ONE)
BOTH(sqrt, OF_ONE) BOTH(cbrt, OF_ONE) BOTH(erf, OF_ONE) BOTH(erfc, OF_ONE) BOTH(lgamma, OF_ONE) BOTH(tgamma, OF_ONE)
BOTH(fabs, OF_ONE) BOTH(ceil, OF_ONE) BOTH(floor, OF_ONE) BOTH(trunc, OF_ONE) BOTH(round, OF_ONE) BOTH(rint, OF_ONE)
BOTH(nearbyint, OF_ONE)
BOTH(atan2, OF_TWO) BOTH(pow, OF_TWO) BOTH(hypot, OF_TWO) BOTH(fmod, OF_TWO) BOTH(remainder, OF_TWO)
BOTH(fdim, OF_TWO) BOTH(fmin, OF_TWO) BOTH(fmax, OF_TWO) BOTH(copysign, OF_TWO) BOTH(nextafter, OF_TWO)
BOTH(fma, OF_THREE) BOTH(ilogb, TO_INT) BOTH(llrint, TO_LONG) BOTH(llround, TO_LONG)
BOTH(ldexp, WITH_INT) BOTH(scalbn, WITH_INT) BOTH(frexp, GIVING_INT) BOTH(modf, GIVING_REAL)
BOTH(sincos, GIVING_TWO) BOTH(remquo, WITH_QUOTIENT)

C_NAME(long, lrint, (double x), __nv_llrint(x))
C_NAME(long, lrintf, (float x), __nv_llrintf(x))
C_NAME(long, lround, (double x), __nv_llround(x))
C_NAME(long, lroundf, (float x), __nv_llroundf(x))
C_NAME(double, __powidf2, (double x, int n), __nv_powi(x, n))
C_NAME(float, __powisf2, (float x, int n), __nv_powif(x, n))

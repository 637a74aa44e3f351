// Functions that are one PTX instruction, or a few.

using math::u64;

// Defines `__nv_NAME` as an expression in x, or in x and y.
#define UNARY(Result, name, T, value) Result __nv_##name(T x) { return value; }
#define BINARY(Result, name, T, value) Result __nv_##name(T x, T y) { return value; }

// Exact operations on float and double.
#define EXACT_UNARY(name) \
  UNARY(float, name##f, float, __builtin_##name##f(x)) UNARY(double, name, double, __builtin_##name(x))
#define EXACT_BINARY(name) \
  BINARY(float, name##f, float, __builtin_##name##f(x, y)) BINARY(double, name, double, __builtin_##name(x, y))
EXACT_UNARY(ceil)
EXACT_UNARY(fabs)
EXACT_UNARY(floor)
EXACT_UNARY(nearbyint)
EXACT_UNARY(rint)
EXACT_UNARY(round)
EXACT_UNARY(trunc)
EXACT_BINARY(copysign)
EXACT_BINARY(fmax)
EXACT_BINARY(fmin)
// The back end makes this one approximate under -prec-sqrt=false.
UNARY(float, sqrtf, float, __builtin_sqrtf(x))
UNARY(double, sqrt, double, __nvvm_sqrt_rn_d(x))
float __nv_fmaf(float x, float y, float z) { return __builtin_fmaf(x, y, z); }
double __nv_fma(double x, double y, double z) { return __builtin_fma(x, y, z); }
BINARY(float, fdimf, float, x <= y ? 0 : x - y)
BINARY(double, fdim, double, x <= y ? 0 : x - y)
UNARY(float, saturatef, float, __nvvm_saturate_f(x))
UNARY(long long, llrintf, float, __nvvm_f2ll_rn(x))
UNARY(long long, llrint, double, __nvvm_d2ll_rn(x))
UNARY(long long, llroundf, float, __builtin_roundf(x))
UNARY(long long, llround, double, __builtin_round(x))

// Classes and bits.
UNARY(int, finitef, float, __builtin_isfinite(x))
UNARY(int, isfinited, double, __builtin_isfinite(x))
UNARY(int, isinff, float, __builtin_isinf(x))
UNARY(int, isinfd, double, __builtin_isinf(x))
UNARY(int, isnanf, float, x != x)
UNARY(int, isnand, double, x != x)
#define SAME_BITS(Result, name, T) UNARY(Result, name, T, __builtin_bit_cast(Result, x))
SAME_BITS(int, float_as_int, float)
SAME_BITS(unsigned, float_as_uint, float)
SAME_BITS(float, int_as_float, int)
SAME_BITS(float, uint_as_float, unsigned)
SAME_BITS(u64, double_as_longlong, double)
SAME_BITS(double, longlong_as_double, long long)
UNARY(int, signbitf, float, __nv_float_as_int(x) < 0)
UNARY(int, signbitd, double, __nv_double_as_longlong(x) >> 63)
UNARY(int, double2hiint, double, __nv_double_as_longlong(x) >> 32)
UNARY(int, double2loint, double, __nv_double_as_longlong(x))
BINARY(double, hiloint2double, int, __nv_longlong_as_double((u64)x << 32 | (unsigned)y))

// Arithmetic and conversions in a stated rounding mode.
// LLVM 19 turns its own conversions from integers that round towards zero into ones that round to nearest.
#define FROM_INTEGER(Result, name, T, instruction, out, in)  \
  Result __nv_##name(T x) {                                  \
    Result result;                                           \
    __asm__(instruction " %0, %1;" : out(result) : in(x));   \
    return result;                                           \
  }
// It also turns its conversions to integers that round towards zero into ones that do not clamp. A cast does.
#define TO_INTEGER_rz(conversion, x) x
#define TO_INTEGER_rn(conversion, x) __nvvm_##conversion##_rn(x)
#define TO_INTEGER_rp(conversion, x) __nvvm_##conversion##_rp(x)
#define TO_INTEGER_rm(conversion, x) __nvvm_##conversion##_rm(x)
// These keep subnormal numbers even under --ftz=true, which changes the built-in functions.
#define UNFLUSHED_FMA(name, instruction)                                          \
  float __nv_##name(float x, float y, float z) {                                  \
    __asm__(instruction " %0, %1, %2, %3;" : "=f"(x) : "f"(x), "f"(y), "f"(z));   \
    return x;                                                                     \
  }
#define ROUNDED(mode, ptx)                                                                              \
  BINARY(float, fadd_##mode, float, __nvvm_add_##ptx##_f(x, y))                                         \
  BINARY(float, fsub_##mode, float, __nvvm_add_##ptx##_f(x, -y))                                        \
  BINARY(float, fmul_##mode, float, __nvvm_mul_##ptx##_f(x, y))                                         \
  BINARY(float, fdiv_##mode, float, __nvvm_div_##ptx##_f(x, y))                                         \
  UNARY(float, frcp_##mode, float, __nvvm_rcp_##ptx##_f(x))                                             \
  UNARY(float, fsqrt_##mode, float, __nvvm_sqrt_##ptx##_f(x))                                           \
  BINARY(double, dadd_##mode, double, __nvvm_add_##ptx##_d(x, y))                                       \
  BINARY(double, dsub_##mode, double, __nvvm_add_##ptx##_d(x, -y))                                      \
  BINARY(double, dmul_##mode, double, __nvvm_mul_##ptx##_d(x, y))                                       \
  BINARY(double, ddiv_##mode, double, __nvvm_div_##ptx##_d(x, y))                                       \
  UNARY(double, drcp_##mode, double, __nvvm_rcp_##ptx##_d(x))                                           \
  UNARY(double, dsqrt_##mode, double, __nvvm_sqrt_##ptx##_d(x))                                         \
  float __nv_fmaf_##mode(float x, float y, float z) { return __nvvm_fma_##ptx##_f(x, y, z); }           \
  UNFLUSHED_FMA(fmaf_ieee_##mode, "fma." #ptx ".f32")                                                   \
  double __nv_fma_##mode(double x, double y, double z) { return __nvvm_fma_##ptx##_d(x, y, z); }        \
  UNARY(float, double2float_##mode, double, __nvvm_d2f_##ptx(x))                                        \
  UNARY(int, double2int_##mode, double, TO_INTEGER_##ptx(d2i, x))                                       \
  UNARY(unsigned, double2uint_##mode, double, TO_INTEGER_##ptx(d2ui, x))                                \
  UNARY(long long, double2ll_##mode, double, TO_INTEGER_##ptx(d2ll, x))                                 \
  UNARY(u64, double2ull_##mode, double, TO_INTEGER_##ptx(d2ull, x))                                     \
  UNARY(int, float2int_##mode, float, TO_INTEGER_##ptx(f2i, x))                                         \
  UNARY(unsigned, float2uint_##mode, float, TO_INTEGER_##ptx(f2ui, x))                                  \
  UNARY(long long, float2ll_##mode, float, TO_INTEGER_##ptx(f2ll, x))                                   \
  UNARY(u64, float2ull_##mode, float, TO_INTEGER_##ptx(f2ull, x))                                       \
  FROM_INTEGER(float, int2float_##mode, int, "cvt." #ptx ".f32.s32", "=f", "r")                         \
  FROM_INTEGER(float, uint2float_##mode, unsigned, "cvt." #ptx ".f32.u32", "=f", "r")                   \
  FROM_INTEGER(float, ll2float_##mode, long long, "cvt." #ptx ".f32.s64", "=f", "l")                    \
  FROM_INTEGER(float, ull2float_##mode, u64, "cvt." #ptx ".f32.u64", "=f", "l")                         \
  FROM_INTEGER(double, ll2double_##mode, long long, "cvt." #ptx ".f64.s64", "=d", "l")                  \
  FROM_INTEGER(double, ull2double_##mode, u64, "cvt." #ptx ".f64.u64", "=d", "l")
ROUNDED(rn, rn)
ROUNDED(rz, rz)
ROUNDED(ru, rp)
ROUNDED(rd, rm)
UNARY(double, int2double_rn, int, x)
UNARY(double, uint2double_rn, unsigned, x)
UNARY(float, frsqrt_rn, float, 1 / __nv_sqrt(x))

// Approximations.
UNARY(float, rsqrtf, float, __nvvm_rsqrt_approx_f(x))
UNARY(double, rsqrt, double, 1 / __nv_sqrt(x))
UNARY(float, fast_sinf, float, __nvvm_sin_approx_f(x))
UNARY(float, fast_cosf, float, __nvvm_cos_approx_f(x))
UNARY(float, fast_tanf, float, __nvvm_div_approx_f(__nv_fast_sinf(x), __nv_fast_cosf(x)))
void __nv_fast_sincosf(float x, float *sine, float *cosine) { *sine = __nv_fast_sinf(x), *cosine = __nv_fast_cosf(x); }
UNARY(float, fast_expf, float, __nvvm_ex2_approx_f(x * 1.44269504f))
UNARY(float, fast_exp10f, float, __nvvm_ex2_approx_f(x * 3.32192809f))
UNARY(float, fast_log2f, float, __nvvm_lg2_approx_f(x))
UNARY(float, fast_logf, float, __nvvm_lg2_approx_f(x) * 0.693147181f)
UNARY(float, fast_log10f, float, __nvvm_lg2_approx_f(x) * 0.301029996f)
BINARY(float, fast_powf, float, __nvvm_ex2_approx_f(y * __nvvm_lg2_approx_f(x)))
BINARY(float, fast_fdividef, float, __nvvm_div_approx_f(x, y))

// Integers.
UNARY(int, abs, int, x < 0 ? 0u - x : x)
UNARY(long long, llabs, long long, x < 0 ? 0ull - x : x)
#define EXTREMES(prefix, T) BINARY(T, prefix##min, T, x < y ? x : y) BINARY(T, prefix##max, T, x > y ? x : y)
EXTREMES(, int)
EXTREMES(u, unsigned)
EXTREMES(ll, long long)
EXTREMES(ull, u64)
UNARY(int, brev, int, __builtin_bitreverse32(x))
UNARY(long long, brevll, long long, __builtin_bitreverse64(x))
UNARY(int, clz, int, x ? __builtin_clz(x) : 32)
UNARY(int, clzll, long long, x ? __builtin_clzll(x) : 64)
UNARY(int, ffs, int, 32 - __nv_clz(x & (0u - x)))
UNARY(int, ffsll, long long, 64 - __nv_clzll(x & (0ull - x)))
UNARY(int, popc, unsigned, __builtin_popcount(x))
UNARY(int, popcll, u64, __builtin_popcountll(x))
// The fourth bit of a selector asks prmt for a sign, which __byte_perm does not offer.
int __nv_byte_perm(int x, int y, int selector) { return __nvvm_prmt(x, y, selector & 0x7777); }
BINARY(int, mul24, int, __nvvm_mul24_i(x, y))
BINARY(unsigned, umul24, unsigned, __nvvm_mul24_ui(x, y))
BINARY(int, mulhi, int, __nvvm_mulhi_i(x, y))
BINARY(unsigned, umulhi, unsigned, __nvvm_mulhi_ui(x, y))
BINARY(long long, mul64hi, long long, __nvvm_mulhi_ll(x, y))
BINARY(u64, umul64hi, u64, __nvvm_mulhi_ull(x, y))
BINARY(int, hadd, int, (x & y) + ((x ^ y) >> 1))
BINARY(int, uhadd, unsigned, (x & y) + ((x ^ y) >> 1))
BINARY(int, rhadd, int, (x | y) - ((x ^ y) >> 1))
BINARY(unsigned, urhadd, unsigned, (x | y) - ((x ^ y) >> 1))
int __nv_sad(int x, int y, int sum) { return __nvvm_sad_i(x, y, sum); }
unsigned __nv_usad(unsigned x, unsigned y, unsigned sum) { return __nvvm_sad_ui(x, y, sum); }

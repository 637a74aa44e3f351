// Device math in float and double is as close to the host's long double as the CUDA Programming Guide's appendix
// "Mathematical Functions" asks, special values included. As there, ulps count from the correctly rounded result.
// A wrong sign of zero, or a NaN or an infinity on one side only, counts as infinitely far off.
#include <climits>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <random>

#define CU(call) do { if ((call) != cudaSuccess) { printf("FAIL line %d: %s\n", __LINE__, #call); exit(1); } } while (0)

using Wide = long double;
const int N = 4096;
static int failures;

template <class T> struct Samples { T x[N], y[N], result[N]; };
static Samples<float> *floats;
static Samples<double> *doubles;

const Wide PI = 3.141592653589793238462643383279502884L;

// The doubles nearest to the zeros below 8 of j0, j1, y0 and y1, in that order of `function`. The values there are from
// mpmath, since the host's long double has too few digits left.
struct BesselZero { double x; int function; double value; };
const int ZEROS = 9;
__managed__ BesselZero bessel_zeros[ZEROS] = {
    {2.404825557695773, 0, -6.10876525973673e-17}, {5.520078110286311, 0, -2.7522649432621832e-17},
    {3.8317059702075125, 1, -6.149807356994906e-17}, {7.015586669815619, 1, 2.825339409478929e-17},
    {0.8935769662791675, 2, -2.3389279284062102e-17}, {3.957678419314858, 2, -4.3331064642935194e-17},
    {7.086051060301773, 2, 2.651448172550504e-17}, {2.197141326031017, 3, 2.513306678922122e-17},
    {5.429681040794135, 3, 1.4165786380203692e-16}};

template <class T> static void fill(Samples<T> &samples) {
  using Limits = std::numeric_limits<T>;
  const T sizes[] = {0, 0.5, 1, 1.5, 2, 3, Limits::denorm_min(), Limits::min() / 3, Limits::min(), Limits::max(),
                     Limits::infinity(), Limits::quiet_NaN()};
  const int specials = 2 * sizeof sizes / sizeof *sizes;
  std::mt19937_64 random(7);
  auto pick = [&]() -> T {
    auto bits = random();
    double unit = (long long)random() / 0x1p63;
    T any;
    memcpy(&any, &bits, sizeof any);
    // Results cancel beside multiples of pi / 2, beside 1 and 2, and beside the Bessel functions' zeros.
    double offset = std::ldexp(unit, -(int)(bits % Limits::digits));
    double zero = sizeof(T) == 4 ? bessel_zeros[(bits >> 32) % ZEROS].x : 2;
    const double choices[] = {any == any ? any : 0, unit, 4 * unit, 30 * unit, (sizeof(T) == 4 ? 160 : 1100) * unit,
                              std::ldexp(unit, (int)(bits % 90) - 45), 1 + offset, (bits >> 63 ? zero : 2) + offset,
                              (double)((bits >> 32 >> bits % 32) * PI / 2)};
    return choices[random() % 9];
  };
  auto special = [&](int i) { return i % 2 ? -sizes[i / 2] : sizes[i / 2]; };
  for (int i = 0; i < N; i++) {
    bool is_special = i < specials * specials;
    samples.x[i] = is_special ? special(i % specials) : pick();
    samples.y[i] = is_special ? special(i / specials) : pick();
  }
}

template <class T> static double ulps(T got, Wide want) {
  using Limits = std::numeric_limits<T>;
  if (got != got || want != want) return got != got && want != want ? 0 : INFINITY;
  if (std::isinf(got) || std::isinf((T)want)) return got == (T)want ? 0 : INFINITY;
  // Rounding the reference is itself a second rounding, which may go the wrong way at a tie.
  if (got != 0 && std::fabs(got - want) <= 1.002 * std::fabs((T)want - want)) return 0;
  if (want == 0) return got == 0 && std::signbit(got) == std::signbit(want) ? 0 : INFINITY;
  int exponent = std::max(std::ilogb(want), Limits::min_exponent - 1);
  return std::fabs((Wide)got - (T)want) / std::ldexp(1.0L, exponent - Limits::digits + 1);
}

template <class F> __global__ void evaluate(Samples<float> *floats, Samples<double> *doubles) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  floats->result[i] = F::on_device(floats->x[i], floats->y[i]);
  doubles->result[i] = F::on_device(doubles->x[i], doubles->y[i]);
}

template <class F, class T> static void compare(const char *name, const Samples<T> &samples, double limit) {
  double worst = 0;
  int at = 0;
  for (int i = 0; i < N; i++) {
    double error = ulps(samples.result[i], F::template on_host<T>(samples.x[i], samples.y[i]));
    if (error > worst) worst = error, at = i;
  }
  failures += worst > limit;
  printf("%-15s %-6s %4.1f ulp, of %g", name, sizeof(T) == 4 ? "float" : "double", worst, limit);
  if (worst > limit) printf("  FAIL: %a for x = %a, y = %a", samples.result[at], samples.x[at], samples.y[at]);
  puts("");
}

template <class F> static void check(const char *name, double float_limit, double double_limit) {
  evaluate<F><<<N / 128, 128>>>(floats, doubles);
  CU(cudaGetLastError());
  CU(cudaDeviceSynchronize());
  compare<F>(name, *floats, float_limit);
  compare<F>(name, *doubles, double_limit);
}

// References for the functions that the host lacks.
static Wide wide_sinpi(Wide x) {
  Wide turn = remainderl(x, 2);
  if (fabsl(turn) > 0.5) turn = copysignl(1, turn) - turn;
  return turn == 0 ? copysignl(0, x) : sinl(PI * turn);
}

static Wide wide_erfcx(Wide x) {
  Wide square = x * x, u = 0.5 / square;
  if (x > 100) return (1 - u * (1 - 3 * u * (1 - 5 * u * (1 - 7 * u)))) / x / sqrtl(PI);
  return x < -30 ? INFINITY : expl(square) * erfcl(x) * (1 + fmal(x, x, -square));
}

// By bisection: the y >= 0 with erf(y) = below, or equally erfc(y) = above. Each is precise where it is small.
static Wide erf_root(Wide below, Wide above) {
  if (!(above > 0)) return above == 0 ? INFINITY : NAN;
  Wide low = 0, high = below < 0.5 ? below : 30;
  for (int step = 0; step < 75; step++) {
    Wide middle = (low + high) / 2;
    ((below < 0.5 ? erfl(middle) < below : erfcl(middle) > above) ? low : high) = middle;
  }
  return low;
}
static Wide wide_erfinv(Wide x) { return copysignl(erf_root(fabsl(x), 1 - fabsl(x)), x); }
static Wide wide_erfcinv(Wide p) { return p > 1 ? -erf_root(p - 1, 2 - p) : erf_root(1 - p, p); }

static Wide wide_bessel_i(int order, Wide x) {
  if (!(fabsl(x) < 800)) return (order ? x : fabsl(x)) * INFINITY;
  Wide term = order ? x / 2 : 1, sum = term;
  for (int k = 1; fabsl(term) > 0x1p-70 * fabsl(sum); k++) sum += term *= x * x / (4 * k * (k + order));
  return sum;
}

// Adapters for functions that take or give integers, and for arguments that have no relative bound.
template <class T> __host__ __device__ int as_int(T y) { return y > -3000 && y < 3000 ? (int)y : 1 << 30; }
template <class T> __host__ __device__ int as_power(T y) { return y > -40 && y < 40 ? (int)y : 2; }
template <class T> __host__ __device__ T small(T x) { return x > -1e7 && x < 1e7 ? x : 2.5; }
template <class T> __host__ __device__ T away_from_lgamma_zeros(T x) {
  return x > (sizeof(T) == 4 ? -10.001 : -23.0001) && x < -2.2637 ? -x : x;
}
template <class T> __host__ __device__ T near(T x) { return x >= 8 || x <= -8 ? 8 / x : x; }
template <class T> __host__ __device__ T below_128(T x) { return x > 0 && x < 128 ? x : 100; }
template <class T> __host__ __device__ T beyond_192(T x) { return x < 0 ? 192 - x : 192 + x; }
template <class T> __device__ T sine_of(T x) { T sine, cosine; return sincos(x, &sine, &cosine), sine; }
template <class T> __device__ T cosine_of(T x) { T sine, cosine; return sincos(x, &sine, &cosine), cosine; }
template <class T> __device__ T sine_pi_of(T x) { T sine, cosine; return sincospi(x, &sine, &cosine), sine; }
template <class T> __device__ T cosine_pi_of(T x) { T sine, cosine; return sincospi(x, &sine, &cosine), cosine; }
template <class T> __device__ T length_of(bool is_reciprocal, T x, T y) {
  T v[] = {x, y, x, y, x};
  if constexpr (sizeof(T) == 4) return is_reciprocal ? rnormf(5, v) : normf(5, v);
  else return is_reciprocal ? rnorm(5, v) : norm(5, v);
}
template <class T> __host__ __device__ T fraction_of(T x) { int exponent; return std::frexp(x, &exponent); }
template <class T> __host__ __device__ T part_of(T x) { T whole; return std::modf(x, &whole); }
template <class T> __host__ __device__ T exponent_of(T x) {
  int exponent = 0;
  if (std::isfinite(x)) std::frexp(x, &exponent);
  return exponent;
}
template <class T> __host__ __device__ T quotient_of(T x, T y) {
  int quotient = 0;
  return std::isnan(std::remquo(x, y, &quotient)) ? 0 : quotient % 8;
}

// A row has the bounds in ulps for float and for double. Where a bound is absolute, 3 is added to make ulps of it:
// 2.2e-6 is then 9 for float, and 5e-12 is over 10,000 for double. The guide gives none for norm, rnorm, and yn in
// double below its order.
#define SAME(name, float_limit, limit, arguments) ROW(name, float_limit, limit, std::name arguments, std::name arguments)
#define OWN(name, float_limit, limit, arguments) ROW(name, float_limit, limit, name arguments, name arguments)
#define BY_TYPE(name, ...) (sizeof(T) == 4 ? (T)name##f(__VA_ARGS__) : (T)name(__VA_ARGS__))
#define BESSEL(name)                                           \
  ROW(name, 9, 7, BY_TYPE(name, near(x)), name##l(near((T)x))) \
  ROW(name##_far, 8, 1e4, BY_TYPE(name, 8 + fabs(x)) + 3, name##l(8 + std::fabs((T)x)) + 3)
#define FUNCTIONS                                                                                                    \
  SAME(acos, 2, 2, (x)) SAME(acosh, 4, 3, (x)) SAME(asin, 2, 2, (x)) SAME(asinh, 3, 3, (x)) SAME(atan, 2, 2, (x))    \
  SAME(atanh, 3, 2, (x)) SAME(cbrt, 1, 1, (x)) SAME(cos, 2, 2, (x)) SAME(cosh, 2, 1, (x)) SAME(erf, 2, 2, (x))       \
  SAME(erfc, 4, 5, (x)) SAME(exp, 2, 1, (x)) SAME(exp2, 2, 1, (x)) SAME(expm1, 1, 1, (x)) SAME(log, 1, 1, (x))       \
  SAME(log10, 2, 1, (x)) SAME(log1p, 1, 1, (x)) SAME(log2, 1, 1, (x)) SAME(sin, 2, 2, (x)) SAME(sinh, 3, 2, (x))     \
  SAME(tan, 4, 2, (x)) SAME(tanh, 2, 1, (x)) SAME(tgamma, 5, 10, (x)) SAME(sqrt, 0, 0, (x)) SAME(logb, 0, 0, (x))    \
  SAME(ceil, 0, 0, (x)) SAME(floor, 0, 0, (x)) SAME(trunc, 0, 0, (x)) SAME(round, 0, 0, (x)) SAME(rint, 0, 0, (x))   \
  SAME(nearbyint, 0, 0, (x)) SAME(fabs, 0, 0, (x)) SAME(atan2, 3, 2, (x, y)) SAME(hypot, 3, 2, (x, y))               \
  SAME(pow, 4, 2, (x, y)) SAME(fdim, 0, 0, (x, y)) SAME(fmod, 0, 0, (x, y)) SAME(remainder, 0, 0, (x, y))            \
  SAME(copysign, 0, 0, (x, y)) SAME(fma, 0, 0, ((T)x, (T)y, (T)x))                                                   \
  SAME(ldexp, 0, 0, (x, as_int(y)))                                                                                  \
  SAME(scalbn, 0, 0, (x, as_int(y))) SAME(scalbln, 0, 0, (x, (long)as_int(y)))                                       \
  SAME(lrint, 0, 0, (small(x))) SAME(lround, 0, 0, (small(x))) SAME(llrint, 0, 0, (small(x)))                        \
  SAME(llround, 0, 0, (small(x))) OWN(fraction_of, 0, 0, ((T)x)) OWN(exponent_of, 0, 0, ((T)x))                      \
  OWN(part_of, 0, 0, ((T)x)) OWN(quotient_of, 0, 0, ((T)x, (T)y))                                                    \
  ROW(nextafter, 0, 0, nextafter(x, y), std::nextafter((T)x, (T)y))                                                  \
  ROW(lgamma, 6, 4, lgamma(away_from_lgamma_zeros(x)), lgammal(away_from_lgamma_zeros((T)x)))                        \
  ROW(powi, 4, 2, pow(x, as_power(y)), powl(x, as_power(y)))                                                         \
  ROW(powi_large, 4, 2, pow(x, 123456789), powl(x, 123456789))                                                       \
  ROW(ilogb, 0, 0, ilogb(x), x == 0 || x != x ? INT_MIN : ilogbl(x))                                                 \
  ROW(exp10, 2, 1, exp10(x), exp10l(x))                                                                              \
  ROW(rsqrt, 2, 1, rsqrt(x), 1 / sqrtl(x))                                                                           \
  ROW(rcbrt, 1, 1, rcbrt(x), 1 / cbrtl(x))                                                                           \
  ROW(rhypot, 2, 1, BY_TYPE(rhypot, x, y), 1 / hypotl(x, y))                                                         \
  ROW(norm3d, 3, 2, BY_TYPE(norm3d, x, y, x), hypotl(hypotl(x, y), x))                                               \
  ROW(rnorm3d, 2, 1, BY_TYPE(rnorm3d, x, y, x), 1 / hypotl(hypotl(x, y), x))                                         \
  ROW(norm4d, 3, 2, BY_TYPE(norm4d, x, y, x, y), sqrtl(2) * hypotl(x, y))                                            \
  ROW(rnorm4d, 2, 1, BY_TYPE(rnorm4d, x, y, x, y), sqrtl(0.5) / hypotl(x, y))                                        \
  ROW(norm, 3, 3, length_of(false, x, y), hypotl(sqrtl(3) * x, sqrtl(2) * y))                                        \
  ROW(rnorm, 3, 3, length_of(true, x, y), 1 / hypotl(sqrtl(3) * x, sqrtl(2) * y))                                    \
  ROW(sincos_sine, 2, 2, sine_of(x), sinl(x))                                                                        \
  ROW(sincos_cosine, 2, 2, cosine_of(x), cosl(x))                                                                    \
  ROW(sinpi, 1, 2, sinpi(x), wide_sinpi(x))                                                                          \
  ROW(cospi, 1, 2, cospi(x), wide_sinpi(0.5 - fabsl(remainderl(x, 2))))                                              \
  ROW(sincospi_sine, 1, 2, sine_pi_of(x), wide_sinpi(x))                                                             \
  ROW(sincospi_cosine, 1, 2, cosine_pi_of(x), wide_sinpi(0.5 - fabsl(remainderl(x, 2))))                             \
  ROW(erfcx, 4, 4, erfcx(x), wide_erfcx(x))                                                                          \
  ROW(erfinv, 2, 5, erfinv(x), wide_erfinv(x))                                                                       \
  ROW(erfcinv, 4, 6, erfcinv(x), wide_erfcinv(x))                                                                    \
  ROW(normcdf, 5, 5, normcdf(x), erfcl(-x / sqrtl(2)) / 2)                                                           \
  ROW(normcdfinv, 5, 8, normcdfinv(x), 0 - sqrtl(2) * wide_erfcinv(2 * x))                                           \
  ROW(cyl_bessel_i0, 6, 6, BY_TYPE(cyl_bessel_i0, x), wide_bessel_i(0, x))                                           \
  ROW(cyl_bessel_i1, 6, 6, BY_TYPE(cyl_bessel_i1, x), wide_bessel_i(1, x))                                           \
  BESSEL(j0) BESSEL(j1) BESSEL(y0) BESSEL(y1)                                                                        \
  ROW(jn, 8, 1e4, BY_TYPE(jn, 128, x) + 3, jnl(128, x) + 3)                                                          \
  ROW(yn, 8, 1e4, BY_TYPE(yn, 128, beyond_192(x)) + 3, ynl(128, beyond_192((T)x)) + 3)                               \
  ROW(yn_below_n, 322, 322, BY_TYPE(yn, 128, below_128(x)), ynl(128, below_128(x)))

#define ROW(name, float_limit, limit, device, host)                               \
  struct Test_##name {                                                            \
    template <class T> __device__ static T on_device(T x, T y) { return device; } \
    template <class T> static Wide on_host(Wide x, Wide y) { return host; }       \
  };
FUNCTIONS
#undef ROW

__global__ void evaluate_at_zeros(double *results) {
  BesselZero zero = bessel_zeros[threadIdx.x];
  double x = zero.x;
  results[threadIdx.x] = zero.function == 0 ? j0(x) : zero.function == 1 ? j1(x) : zero.function == 2 ? y0(x) : y1(x);
}

static void check_zeros() {
  evaluate_at_zeros<<<1, ZEROS>>>(doubles->result);
  CU(cudaDeviceSynchronize());
  for (int i = 0; i < ZEROS; i++)
    if (ulps(doubles->result[i], bessel_zeros[i].value) > 7)
      failures++, printf("FAIL: %a at the zero %a\n", doubles->result[i], bessel_zeros[i].x);
}

int main() {
  CU(cudaMallocManaged(&floats, sizeof *floats));
  CU(cudaMallocManaged(&doubles, sizeof *doubles));
  fill(*floats);
  fill(*doubles);
#define ROW(name, float_limit, limit, device, host) check<Test_##name>(#name, float_limit, limit);
  FUNCTIONS
  check_zeros();
  if (failures) return 1;
  puts("ok");
  return 0;
}

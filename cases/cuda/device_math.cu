// Device math in float and double stays within stated ulps of the host's long double, special values included.
// A wrong sign of zero, or a NaN or an infinity on one side only, counts as infinitely far off.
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
    const double choices[] = {any == any ? any : 0, unit, 4 * unit, 30 * unit, (sizeof(T) == 4 ? 160 : 1100) * unit,
                              1 + std::ldexp(unit, -(int)(bits % 30)), std::ldexp(unit, (int)(bits % 90) - 45)};
    return choices[random() % 7];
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
  if (want == 0) return got == 0 && std::signbit(got) == std::signbit(want) ? 0 : INFINITY;
  int exponent = std::max(std::ilogb(want), Limits::min_exponent - 1);
  return std::fabs(got - want) / std::ldexp(1.0L, exponent - Limits::digits + 1);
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
  printf("%-11s %-6s %5.2f ulp", name, sizeof(T) == 4 ? "float" : "double", worst);
  if (worst > limit) printf("  FAIL: %a for x = %a, y = %a", samples.result[at], samples.x[at], samples.y[at]);
  puts("");
}

template <class F> static void check(const char *name, double limit) {
  evaluate<F><<<N / 128, 128>>>(floats, doubles);
  CU(cudaGetLastError());
  CU(cudaDeviceSynchronize());
  compare<F>(name, *floats, limit);
  compare<F>(name, *doubles, limit);
}

// References for the functions that the host lacks.
const Wide PI = 3.141592653589793238462643383279502884L;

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

// Adapters for functions that take or give integers, and for arguments that have no relative bound.
template <class T> __host__ __device__ int as_int(T y) { return y > -3000 && y < 3000 ? (int)y : 1 << 30; }
template <class T> __host__ __device__ int as_power(T y) { return y > -40 && y < 40 ? (int)y : 2; }
template <class T> __host__ __device__ T small(T x) { return x > -1e7 && x < 1e7 ? x : 2.5; }
template <class T> __host__ __device__ T away_from_lgamma_zeros(T x) { return x > -12 && x < -2 ? -x : x; }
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

#define SAME(row, name, limit, arguments) row(name, limit, std::name arguments, std::name arguments)
#define OWN(row, name, limit, arguments) row(name, limit, name arguments, name arguments)
#define FUNCTIONS(row)                                                                                            \
  SAME(row, acos, 2, (x)) SAME(row, acosh, 2.5, (x)) SAME(row, asin, 2, (x)) SAME(row, asinh, 2.5, (x))           \
  SAME(row, atan, 2, (x)) SAME(row, atan2, 3, (x, y)) SAME(row, atanh, 2, (x)) SAME(row, cbrt, 1, (x))            \
  SAME(row, cos, 2, (x)) SAME(row, cosh, 2.5, (x)) SAME(row, erf, 2, (x)) SAME(row, erfc, 3, (x))                 \
  SAME(row, exp, 1, (x)) SAME(row, exp2, 1, (x)) SAME(row, expm1, 2, (x)) SAME(row, hypot, 2, (x, y))             \
  SAME(row, log, 2, (x)) SAME(row, log10, 1, (x)) SAME(row, log1p, 1, (x)) SAME(row, log2, 1, (x))                \
  SAME(row, pow, 2, (x, y)) SAME(row, sin, 2, (x)) SAME(row, sinh, 2.5, (x)) SAME(row, tan, 3, (x))               \
  SAME(row, tanh, 2.5, (x)) SAME(row, tgamma, 3, (x)) SAME(row, lgamma, 8, (away_from_lgamma_zeros(x)))           \
  SAME(row, sqrt, 0.501, (x)) SAME(row, fdim, 0.501, (x, y)) SAME(row, ldexp, 0.501, (x, as_int(y)))              \
  SAME(row, fmod, 0, (x, y)) SAME(row, remainder, 0, (x, y)) SAME(row, logb, 0, (x))                              \
  SAME(row, ceil, 0, (x)) SAME(row, floor, 0, (x)) SAME(row, trunc, 0, (x)) SAME(row, round, 0, (x))              \
  SAME(row, rint, 0, (x)) SAME(row, nearbyint, 0, (x)) SAME(row, llround, 0, (small(x)))                          \
  OWN(row, fraction_of, 0, ((T)x)) OWN(row, exponent_of, 0, ((T)x)) OWN(row, part_of, 0, ((T)x))                  \
  OWN(row, quotient_of, 0, ((T)x, (T)y))                                                                          \
  row(nextafter, 0, nextafter(x, y), std::nextafter((T)x, (T)y))                                                  \
  row(powi, 2, pow(x, as_power(y)), powl(x, as_power(y)))                                                         \
  row(exp10, 2, exp10(x), exp10l(x))                                                                              \
  row(rsqrt, 2, rsqrt(x), 1 / sqrtl(x))                                                                           \
  row(rcbrt, 2, rcbrt(x), 1 / cbrtl(x))                                                                           \
  row(rhypot, 3, (T)rhypot((double)x, (double)y), 1 / hypotl(x, y))                                               \
  row(norm3d, 2, sizeof(T) == 4 ? norm3df(x, y, x) : norm3d(x, y, x), hypotl(hypotl(x, y), x))                    \
  row(sinpi, 2, sinpi(x), wide_sinpi(x))                                                                          \
  row(cospi, 2, cospi(x), wide_sinpi(0.5 - fabsl(remainderl(x, 2))))                                              \
  row(erfcx, 5, erfcx(x), wide_erfcx(x))                                                                          \
  row(erfinv, 5, erfinv(x), wide_erfinv(x))                                                                       \
  row(erfcinv, 5, erfcinv(x), wide_erfcinv(x))                                                                    \
  row(normcdf, 5, normcdf(x), erfcl(-x / sqrtl(2)) / 2)                                                           \
  row(normcdfinv, 6, normcdfinv(x), 0 - sqrtl(2) * wide_erfcinv(2 * x))

#define DEFINE(name, limit, device, host)                                    \
  struct Test_##name {                                                       \
    template <class T> __device__ static T on_device(T x, T y) { return device; } \
    template <class T> static Wide on_host(Wide x, Wide y) { return host; }  \
  };
FUNCTIONS(DEFINE)

int main() {
  CU(cudaMallocManaged(&floats, sizeof *floats));
  CU(cudaMallocManaged(&doubles, sizeof *doubles));
  fill(*floats);
  fill(*doubles);
#define RUN(name, limit, device, host) check<Test_##name>(#name, limit);
  FUNCTIONS(RUN)
  if (failures) return 1;
  puts("ok");
  return 0;
}

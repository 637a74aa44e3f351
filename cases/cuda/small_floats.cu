// The functions of cuda_fp16.h, cuda_bf16.h and cuda_fp8.h give the same exactly rounded results on the device and the
// host. The reference is arithmetic in long double.
// long: its many kernels take the compilers tens of seconds
#include <cuda_fp8.h>
#include <math.h>
#include <stdio.h>

typedef long double Real;
typedef long long ll;
typedef unsigned long long ull;
enum Mode { NEAREST, TO_ZERO, DOWN, UP };

// `digits` is the precision, and 2^tiniest the smallest step.
struct Format {
  int digits, tiniest;
  Real largest;
  Real operator()(Real x, Mode mode = NEAREST) const {
    if (x == 0 || !isfinite(x)) return x;
    int step = fmax(ilogbl(x) - digits + 1, tiniest);
    Real rounded = ldexpl(whole(ldexpl(x, -step), mode), step);
    bool outwards = mode == NEAREST || mode == (x < 0 ? DOWN : UP);
    return fabsl(rounded) <= largest ? rounded : copysignl(outwards ? INFINITY : largest, x);
  }
  static Real whole(Real x, Mode mode) {
    return mode == NEAREST ? rintl(x) : mode == TO_ZERO ? truncl(x) : mode == DOWN ? floorl(x) : ceill(x);
  }
};
const Format HALF = {11, -24, 65504}, BFLOAT = {8, -133, 0x1.fep127}, E4M3 = {4, -9, 448}, E5M2 = {3, -16, 57344};

static Real clamp(Real x, Real low, Real high) { return isnan(x) ? 0 : x <= low ? low : x > high ? high : x; }
static Real integer(Real x, Mode mode, Real low, Real high) { return clamp(Format::whole(x, mode), low, high) + 0; }
static Real saturated(const Format &format, Real x) {
  return isnan(x) ? x : clamp(format(x), -format.largest, format.largest);
}
// A sum so small that long double drops it still decides a tie.
static Real fused(Real a, Real b, Real c) {
  Real sum = a * b + c;
  return isfinite(sum) && c != 0 && sum == a * b ? nextafterl(sum, c * INFINITY) : sum;
}
static Real least(Real a, Real b) { return a == b ? (signbit(a) ? a : b) : fminl(a, b); }

struct Input { double d; float x, y, z; ll n; };

// Each row has an expression on a, b and c (x, y and z in the format) and the value that it must have.
#define ROUNDED(ROW, name, mode, MODE)                              \
  ROW(__float2##name##_##mode(in.x), f(in.x, MODE))                 \
  ROW(__ll2##name##_##mode(in.n), f(in.n, MODE))                    \
  ROW(__uint2##name##_##mode(in.n), f((unsigned)in.n, MODE))        \
  ROW(__##name##2int_##mode(a), integer(a, MODE, INT_MIN, INT_MAX)) \
  ROW(__##name##2ushort_##mode(a), integer(a, MODE, 0, 65535))
#define ROWS(ROW, name, One)                                                                                     \
  ROUNDED(ROW, name, rn, NEAREST) ROUNDED(ROW, name, rz, TO_ZERO)                                                \
  ROUNDED(ROW, name, rd, DOWN) ROUNDED(ROW, name, ru, UP)                                                        \
  ROW(One(in.d), f(in.d)) ROW(One((ull)in.n), f((ull)in.n))                                                      \
  ROW((signed char)a, integer(a, TO_ZERO, -128, 127))                                                            \
  ROW(__##name##2ll_rz(a) >> 11, isnan(a) ? -0x1p52 : floorl(integer(a, TO_ZERO, -0x1p63L, 0x1p63L - 1) / 2048)) \
  ROW(a + b, f(a + b)) ROW(a - b, f(a - b)) ROW(a * b, f(a * b)) ROW(a / b, f(a / b))                            \
  ROW(__hfma(a, b, c), f(fused(a, b, c))) ROW(-a, -a) ROW(__habs(a), fabsl(a))                                   \
  ROW(__hadd_sat(a, b), clamp(f(a + b), 0, 1))                                                                   \
  ROW(__hfma_relu(a, b, c), f(fused(a, b, c)) <= 0 ? 0 : f(fused(a, b, c)))                                      \
  ROW(__hmin(a, b), least(a, b)) ROW(__hmax_nan(a, b), isnan(a) || isnan(b) ? NAN : -least(-a, -b))              \
  ROW(a < b, a < b) ROW(a != b, a != b) ROW(__hne(a, b), a < b || a > b) ROW(__hgeu(a, b), !(a < b))             \
  ROW(__hisinf(a), isinf(a) ? copysignl(1, a) : 0) ROW(__hisnan(a), (bool)isnan(a))                              \
  ROW(hsqrt(a), f(sqrtl(a))) ROW(hrint(a), rintl(a)) ROW(h2floor(ab).y, floorl(b))                               \
  ROW((ab * bc).y, f(b * c)) ROW((ab - bc).x, f(a - b)) ROW((ab / bc).y, f(b / c))                               \
  ROW(__hcmadd(ab, bc, ab).x, f(fused(-b, c, f(fused(a, b, a)))))                                                \
  ROW(__hle2_mask(ab, bc), (a <= b) * 0xffffu + (b <= c) * 0xffff0000u)                                          \
  ROW(__hgt2(ab, bc).y, b > c) ROW(ab >= bc, a >= b && b >= c)                                                   \
  ROW(__high2float(__lows2##name##2(ab, bc)), b) ROW(__##name##22float2(__lowhigh2highlow(ab)).y, a)             \
  ROW(__nv_fp8_e4m3(a), saturated(E4M3, a)) ROW(__nv_fp8_e5m2(in.d), saturated(E5M2, in.d))                      \
  ROW(float4(__nv_fp8x4_e5m2(ab, bc)).w, saturated(E5M2, c))                                                     \
  ROW(__half(__nv_cvt_fp8_to_halfraw(__nv_cvt_float_to_fp8(in.x, __NV_NOSAT, __NV_E5M2), __NV_E5M2)), E5M2(in.x))

const int MOST_ROWS = 64;
#define COMPUTE(expression, wanted) *out++ = (double)(expression);
#define COMPARE(expression, wanted) is_right &= same(#expression, in, *got++, wanted);

static bool same(const char *expression, const Input &in, double got, Real wanted) {
  if (isnan(got) ? isnan(wanted) : got == wanted && !signbit(got) == !signbit(wanted)) return true;
  printf("%s is %a, not %La, for %a %a %a %a %lld\n", expression, got, wanted, in.x, in.y, in.z, in.d, in.n);
  return false;
}

#define SUITE(Suite, name, One, format)                                           \
  struct Suite {                                                                  \
    static __host__ __device__ void compute(Input in, double *out) {              \
      One a = in.x, b = in.y, c = in.z;                                           \
      auto ab = __halves2##name##2(a, b), bc = __floats2##name##2_rn(in.y, in.z); \
      ROWS(COMPUTE, name, One)                                                    \
    }                                                                             \
    static bool compare(Input in, const double *got) {                            \
      Format f = format;                                                          \
      Real a = f(in.x), b = f(in.y), c = f(in.z);                                 \
      bool is_right = true;                                                       \
      ROWS(COMPARE, name, One)                                                    \
      return is_right;                                                            \
    }                                                                             \
  };
SUITE(Half, half, half, HALF)
SUITE(Bfloat, bfloat16, nv_bfloat16, BFLOAT)

template <class Suite> __global__ void compute(const Input *in, double *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  Suite::compute(in[i], out + i * MOST_ROWS);
}

template <class Suite> static bool passes(const Input *in, int count) {
  double *on_device, on_host[MOST_ROWS];
  cudaMallocManaged(&on_device, count * sizeof on_host);
  compute<Suite><<<count / 32, 32>>>(in, on_device);
  if (cudaGetLastError() || cudaDeviceSynchronize()) return false;
  for (int i = 0; i < count; i++) {
    Suite::compute(in[i], on_host);
    if (!Suite::compare(in[i], on_host)) return puts("on the host"), false;
    if (!Suite::compare(in[i], on_device + i * MOST_ROWS)) return puts("on the device"), false;
  }
  return true;
}

// Neighbours in one word are updated together, and an exponential need only be close.
template <class One, class Two> __global__ void share(Two *sums, int *wrong) {
  int lane = threadIdx.x;
  atomicAdd(&sums[0].x + lane % 2, One(lane % 2 + 1));
  atomicAdd(&sums[1], Two(One(1), One(-2)));
  if (__shfl_xor_sync(~0u, One(lane), 3) != One(lane ^ 3)) atomicAdd(wrong, 1);
  if (__shfl_sync(~0u, Two(One(0), One(lane)), 5).y != One(5)) atomicAdd(wrong, 1);
  if (fabsf((float)hexp(One(lane / 8)) / expf(lane / 8) - 1) > 0x1p-8f) atomicAdd(wrong, 1);
}

template <class One, class Two> static bool shares() {
  Two *sums;
  cudaMallocManaged(&sums, 3 * sizeof(Two));
  cudaMemset(sums, 0, 3 * sizeof(Two));
  share<One><<<2, 32>>>(sums, (int *)(sums + 2));
  return !cudaDeviceSynchronize() && sums[0] == Two(32, 64) && sums[1] == Two(64, -128) && *(int *)(sums + 2) == 0;
}

static ull next_random() {
  static ull state = 20011;
  state = state * 6364136223846793005ull + 1442695040888963407ull;
  return state ^ state >> 32;
}

// Short significands make ties common.
static float random_float() {
  static const float SPECIAL[] = {0, -0.0f, 1, INFINITY, -INFINITY, NAN,
                                  65504, 65520, 0x1p-25f, 0x1.ffp127f, 464, 0x1p-134f};
  ull bits = next_random();
  if (bits % 8 == 0) return SPECIAL[bits / 8 % 12];
  int range = bits & 8 ? 280 : bits & 16 ? 50 : 8;
  return ldexpf((int)(bits >> 32) >> (8 + bits / 32 % 20), (int)(next_random() % range) - range / 2 - 12);
}

// An argument asks for that many warps of inputs.
int main(int count, char **arguments) {
  count = 32 * (count > 1 ? atoi(arguments[1]) : 16);
  Input *in;
  cudaMallocManaged(&in, count * sizeof *in);
  for (int i = 0; i < count; i++) {
    float x = random_float();
    ll tie = (ll)next_random() >> 54 << next_random() % 54;
    in[i] = {x * (1 + (i % 3 - 1) * 0x1p-40), x, random_float(), random_float(), tie + i % 3 - 1};
  }
  if (!passes<Half>(in, count) || !passes<Bfloat>(in, count)) return 1;
  if (!shares<half, half2>() || !shares<nv_bfloat16, nv_bfloat162>()) return puts("wrong atomics or shuffles"), 1;
  puts("ok");
}

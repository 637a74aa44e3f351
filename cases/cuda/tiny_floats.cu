// The formats of 6 and 4 bits and E8M0 convert alike on the device and the host. The reference searches all values.
#include <cmath>
#include <cstdio>
#include <cuda_fp4.h>

#define CHECK(condition) (void)((condition) || (failures++, printf("line %d: %s\n", __LINE__, #condition)))
static int failures;

struct Format {
  int exponent, fraction;
  int sign() const { return 1 << (exponent + fraction); }
  float value(int bits) const {
    int field = (bits & (sign() - 1)) >> fraction, bias = (1 << (exponent - 1)) - 1;
    float size = ldexpf(bits % (1 << fraction) + (field ? 1 << fraction : 0), (field ? field : 1) - bias - fraction);
    return bits & sign() ? -size : size;
  }
  int bits(double x, bool to_zero) const {
    if (std::isnan(x)) return sign() - 1;
    int below = 0;
    while (below + 1 < sign() && value(below + 1) <= fabs(x)) below++;
    double middle = (value(below) + value(below + 1)) / 2;
    bool up = !to_zero && below + 1 < sign() && (fabs(x) > middle || (fabs(x) == middle && below % 2));
    return below + up + (std::signbit(x) ? sign() : 0);
  }
};
const Format FORMATS[] = {{2, 1}, {2, 3}, {3, 2}};

struct Result {
  int nearest[3], to_zero[3], up, down;
  float back[3], power;
};

__host__ __device__ Result convert(double x) {
  __nv_fp4_e2m1 a(x);
  __nv_fp6_e2m3 b(x);
  __nv_fp6_e3m2 c(x);
  __nv_fp8_e8m0 d(x);
  return {{a.__x, b.__x, c.__x},
          {__nv_cvt_double_to_fp4(x, __NV_E2M1, cudaRoundZero), __nv_cvt_double_to_fp6(x, __NV_E2M3, cudaRoundZero),
           __nv_cvt_double_to_fp6(x, __NV_E3M2, cudaRoundZero)},
          d.__x,
          __nv_cvt_double_to_e8m0(x, __NV_SATFINITE, cudaRoundZero),
          {float(a), __half2float(__half(b)), __half2float(__nv_cvt_fp6_to_halfraw(c.__x, __NV_E3M2))},
          float(d)};
}

__global__ void convert_all(const double *in, Result *out) { out[blockIdx.x] = convert(in[blockIdx.x]); }

static void check(double x, const Result &got) {
  for (int k = 0; k < 3; k++) {
    CHECK(got.nearest[k] == FORMATS[k].bits(x, false) && got.to_zero[k] == FORMATS[k].bits(x, true));
    CHECK(got.back[k] == FORMATS[k].value(got.nearest[k]));
  }
  if (std::isnan(x)) return CHECK(got.up == 255 && got.down == 255 && std::isnan(got.power));
  int down = 0;
  while (down < 254 && ldexp(1, down - 126) <= fabs(x)) down++;
  CHECK(got.down == down && got.up == down + (down < 254 && ldexp(1, down - 127) < fabs(x)));
  CHECK(got.power == ldexp(1, got.up - 127));
}

int main() {
  double *in;
  Result *out;
  int count = 0;
  CHECK(!cudaMallocManaged(&in, 4000 * sizeof *in) && !cudaMallocManaged(&out, 4000 * sizeof *out));
  for (double x : {double(NAN), double(INFINITY), -1e300, 0x1p127, 0x1.1p127, 0x1p-127, 0x1.1p-127, 0x1p-126, -0.0})
    in[count++] = x;
  for (int step = -200; step < 1000; step++)
    for (double nudge : {-1e-12, 0.0, 1e-12}) in[count++] = step / 32.0 + nudge;
  convert_all<<<count, 1>>>(in, out);
  CHECK(!cudaDeviceSynchronize());
  for (int i = 0; i < count && failures < 9; i++) check(in[i], out[i]), check(in[i], convert(in[i]));

  CHECK(__nv_fp4x2_e2m1(float2{1, -6}).__x == 0xf2 && __nv_fp4x4_e2m1(float4{0.5, 1, 2, -3}).__x == 0xd421);
  CHECK(__nv_fp6x4_e3m2(double4{28, 1, 0, -1}).__x == 0x2c000c1f && float4(__nv_fp4x4_e2m1(float4{0, 0, 4, 0})).z == 4);
  CHECK(__nv_fp8x2_e8m0(float2{1, 3}).__x == 0x817f && int(__nv_fp6_e2m3(-100)) == -7);
  CHECK(__nv_cvt_float_to_e8m0(INFINITY, __NV_NOSAT, cudaRoundZero) == 255);
  puts(failures ? "FAIL" : "ok");
}

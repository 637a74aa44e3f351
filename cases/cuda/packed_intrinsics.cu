// The intrinsics on packed bytes and halves, the accesses with cache hints and cuComplex.h agree with the host.
// long: its many kernels take the compilers tens of seconds
#include <algorithm>
#include <cuComplex.h>
#include <math_constants.h>
#include <stdio.h>

// A row has a function's name, whether it takes its lanes as signed, and one lane's result in terms of a, b and c.
#define BOTH_SIGNS(ROW, name, result) ROW(name##s, true, result) ROW(name##u, false, result)
#define COMPARISON(ROW, name, holds) BOTH_SIGNS(ROW, __vset##name, holds) BOTH_SIGNS(ROW, __vcmp##name, -(holds))
#define OF_TWO(ROW)                                                                              \
  ROW(__vadd, false, a + b) ROW(__vaddss, true, clamp(a + b)) ROW(__vaddus, false, clamp(a + b)) \
  ROW(__vsub, false, a - b) ROW(__vsubss, true, clamp(a - b)) ROW(__vsubus, false, clamp(a - b)) \
  BOTH_SIGNS(ROW, __vabsdiff, llabs(a - b)) BOTH_SIGNS(ROW, __vavg, llround((a + b) / 2.0))      \
  BOTH_SIGNS(ROW, __vmin, min(a, b)) BOTH_SIGNS(ROW, __vmax, max(a, b))                          \
  ROW(__vhaddu, false, (a + b) / 2) ROW(__vseteq, false, a == b) ROW(__vcmpne, false, -(a != b)) \
  ROW(__vsetne, false, a != b) ROW(__vcmpeq, false, -(a == b))                                   \
  COMPARISON(ROW, lt, a < b) COMPARISON(ROW, le, a <= b) COMPARISON(ROW, gt, a > b) COMPARISON(ROW, ge, a >= b)
#define OF_ONE(ROW) \
  ROW(__vabs, true, llabs(a)) ROW(__vabsss, true, clamp(llabs(a))) ROW(__vneg, true, -a) ROW(__vnegss, true, clamp(-a))
// Here a row has a whole call, and the bits in a lane.
#define OTHERS(ROW)                                                                      \
  ROW(__vimax3_s16x2(x, y, z), 16, true, max(max(a, b), c))                              \
  ROW(__vimin3_u32(x, y, z), 32, false, min(min(a, b), c))                               \
  ROW(__vimin_s16x2_relu(x, y), 16, true, max(min(a, b), 0ll))                           \
  ROW(__viaddmax_s32_relu(x, y, z), 32, true, max(max((long long)(int)(a + b), c), 0ll)) \
  ROW(__viaddmin_u16x2(x, y, z), 16, false, min((a + b) % 65536, c))                     \
  ROW(__vibmax_s16x2(x, y, &high, &low), 16, true, max(a, b))                            \
  ROW(high << 16 | low, 16, true, a >= b)

const int INPUTS = 128, MOST_ROWS = 96;

__global__ void compute(const uint3 *in, unsigned *out) {
  unsigned x = in[threadIdx.x].x, y = in[threadIdx.x].y, z = in[threadIdx.x].z;
  bool high, low;
  out += threadIdx.x * MOST_ROWS;
#define CALL(call, ...) *out++ = call;
#define CALL_TWO(name, ...) CALL(name##2(x, y), ) CALL(name##4(x, y), )
#define CALL_ONE(name, ...) CALL(name##2(x), ) CALL(name##4(x), )
  OF_TWO(CALL_TWO) OF_ONE(CALL_ONE) OTHERS(CALL)
  *out++ = __vsads2(x, y), *out++ = __vsadu4(x, y);
  *out++ = __dp4a(make_char4(x, x >> 8, x >> 16, x >> 24), make_char4(1, 2, 3, -4), 5);
}

struct Lane {
  long long a, b, c, low, high;
  Lane(uint3 in, int shift, int bits, bool is_signed)
      : low(is_signed ? -(1ll << (bits - 1)) : 0), high(low + (1ll << bits) - 1) {
    auto of = [&](unsigned word) { return (((word >> shift) - low) & (high - low)) + low; };
    a = of(in.x), b = of(in.y), c = of(in.z);
  }
  long long clamp(long long x) const { return std::min(std::max(x, low), high); }
};

static bool is_right(uint3 in, const unsigned *got) {
#define COMPARE(call, bits, is_signed, result)                                                \
  for (int shift = 0; shift < 32; shift += bits) {                                            \
    Lane lane(in, shift, bits, is_signed);                                                    \
    [[maybe_unused]] long long a = lane.a, b = lane.b, c = lane.c;                            \
    [[maybe_unused]] auto clamp = [&](long long x) { return lane.clamp(x); };                 \
    if (((*got >> shift) ^ (result)) & (lane.high - lane.low))                                \
      return printf("%s is %08x for %08x %08x %08x\n", #call, *got, in.x, in.y, in.z), false; \
  }                                                                                           \
  got++;
#define COMPARE_BOTH(name, ...) COMPARE(name##2, 16, __VA_ARGS__) COMPARE(name##4, 8, __VA_ARGS__)
  OF_TWO(COMPARE_BOTH) OF_ONE(COMPARE_BOTH) OTHERS(COMPARE)
  long long halves = 0, bytes = 0, dot = 5;
  for (int shift : {0, 16}) halves += llabs(Lane(in, shift, 16, true).a - Lane(in, shift, 16, true).b);
  for (int shift : {0, 8, 16, 24}) {
    bytes += llabs(Lane(in, shift, 8, false).a - Lane(in, shift, 8, false).b);
    dot += Lane(in, shift, 8, true).a * (shift == 24 ? -4 : shift / 8 + 1);
  }
  return (got[0] == halves && got[1] == bytes && (int)got[2] == dot) || (puts("a sum over lanes is wrong"), false);
}

template <class T> __global__ void copy(T *to, const T *from) {
  __stcg(to, __ldcs(from)), __stcs(to + 1, __ldcg(from + 1)), __stwt(to + 2, __ldcv(from + 2));
  __stwb(to + 3, __ldlu(from + 3)), to[4] = __ldca(from + 4), to[5] = __ldg(from + 5);
}

template <class T> static bool copies(char *to, const void *from) {
  memset(to, 1, 7 * sizeof(T));
  copy<<<1, 1>>>((T *)to, (const T *)from);
  return !cudaDeviceSynchronize() && !memcmp(to, from, 6 * sizeof(T)) && to[6 * sizeof(T)] == 1;
}

// The square of this divisor is too large for a float.
__global__ void divide(cuComplex *z) {
  cuComplex divisor = make_cuComplex(0x3p100f, 0x4p100f);
  *z = cuCdivf(cuCmulf(make_cuComplex(CUDART_PI_F, -2), divisor), divisor);
}

int main() {
  uint3 *in;
  unsigned *out;
  cudaMallocManaged(&in, INPUTS * sizeof *in);
  cudaMallocManaged(&out, INPUTS * MOST_ROWS * sizeof *out);
  const unsigned char EDGES[] = {0, 0, 1, 0x7f, 0x80, 0xff};
  unsigned state = 20011;
  for (size_t i = 0; i < INPUTS * sizeof *in; i++) {
    state = state * 1664525 + 1013904223;
    ((char *)in)[i] = state >> 30 ? EDGES[(state >> 16) % 6] : state >> 16;
  }
  compute<<<1, INPUTS>>>(in, out);
  if (cudaDeviceSynchronize()) return 1;
  for (int i = 0; i < INPUTS; i++)
    if (!is_right(in[i], out + i * MOST_ROWS)) return 1;

  char *to = (char *)out;
  if (!copies<char>(to, in) || !copies<char2>(to, in) || !copies<float3>(to, in) || !copies<double>(to, in) ||
      !copies<double4>(to, in))
    return puts("a hinted access is wrong"), 1;

  cuComplex *z = (cuComplex *)out;
  divide<<<1, 1>>>(z);
  if (cudaDeviceSynchronize() || !(cuCabsf(cuCsubf(*z, make_cuComplex(acos(-1), -2))) < 1e-6f))
    return puts("cuCdivf is wrong"), 1;
  puts("ok");
}

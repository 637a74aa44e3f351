// Under --use_fast_math, each function that the CUDA Programming Guide lists gives the bits of its intrinsic, and that
// is within the guide's bound for the intrinsic.
// flags: --use_fast_math
#include <cmath>
#include <cstdio>

const int N = 1024;
const double ULP = 0x1p-23;

// A row has the range of x, the call, its intrinsic, the exact value, and the error allowed in that `value`.
#define FUNCTIONS                                                                                               \
  ROW(-M_PI, M_PI, sinf(x), __sinf(x), sin(x), exp2(-21.41))                                                    \
  ROW(-M_PI, M_PI, cosf(x), __cosf(x), cos(x), exp2(-21.19))                                                    \
  ROW(-1, 1, tanf(x), __tanf(x), tan(x), 0x1p-18)                                                               \
  ROW(-80, 80, expf(x), __expf(x), exp(x), (2.5 + fabs(1.173 * x)) * ULP * value)                               \
  ROW(-30, 30, exp10f(x), __exp10f(x), pow(10, x), (2.5 + fabs(2.97 * x)) * ULP * value)                        \
  ROW(2, 1000, logf(x), __logf(x), log(x), 3.5 * ULP * value)                                                   \
  ROW(2, 1000, log2f(x), __log2f(x), log2(x), 2.5 * ULP * value)                                                \
  ROW(2, 1000, log10f(x), __log10f(x), log10(x), 3.5 * ULP * value)                                             \
  ROW(2, 10, powf(x, 2.5f), __powf(x, 2.5f), pow(x, 2.5), 0x1p-18 * value)                                      \
  ROW(-10, 10, tanhf(x), __tanhf(x), tanh(x), 0x1p-11 * fabs(value))                                            \
  ROW(1, 1000, (x + 1) / x, __fdividef(x + 1, x), (float)(x + 1) / x, 2.5 * ULP * value)

struct Sample { float x, plain, intrinsic; };

template <class F> __global__ void evaluate(Sample *samples, F function) {
  function(samples[blockIdx.x * blockDim.x + threadIdx.x]);
}

int main() {
  Sample *samples;
  int failures = 0;
  if (cudaMallocManaged(&samples, N * sizeof *samples) != cudaSuccess) return 1;
#define ROW(low, high, call, its_intrinsic, exact, allowed)                                                     \
  for (int i = 0; i < N; i++) samples[i].x = low + (high - (low)) * (i + 0.5) / N;                              \
  evaluate<<<N / 128, 128>>>(samples, [] __device__(Sample & sample) {                                          \
    float x = sample.x;                                                                                         \
    sample.plain = call, sample.intrinsic = its_intrinsic;                                                      \
  });                                                                                                           \
  if (cudaDeviceSynchronize() != cudaSuccess) return 1;                                                         \
  for (int i = 0; i < N; i++) {                                                                                 \
    double x = samples[i].x, value = exact;                                                                     \
    if (samples[i].plain == samples[i].intrinsic && fabs(samples[i].plain - value) <= allowed) continue;        \
    failures++, printf("FAIL: %s is %a and %a for x = %a\n", #call, samples[i].plain, samples[i].intrinsic, x); \
    break;                                                                                                      \
  }
  FUNCTIONS
  if (failures) return 1;
  puts("ok");
}

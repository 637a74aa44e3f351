// The math functions that CUDA adds to C's agree on the host and the device, and __tanhf and __trap are as CUDA's.
#include <cstdio>

#define CHECK(condition) (void)((condition) || (failures++, printf("line %d: %s\n", __LINE__, #condition)))
static int failures;

enum { FUNCTIONS = 13 };
__host__ __device__ void evaluate(double x, double *out) {
  double exact[] = {sinpi(x), cospi(x),   erfinv(x),     erfcinv(x),     erfcx(x),
                    rcbrt(x), normcdf(x), normcdfinv(x), rsqrt(fabs(x)), sinpif(x), cospi(float(x))};
  memcpy(out, exact, sizeof exact);
  sincospi(x, out + 11, out + 12);
}

__global__ void on_device(double x, double *out) {
  evaluate(x, out);
  out[FUNCTIONS] = __tanhf(x);
}

#pragma clang diagnostic error "-Winvalid-noreturn"
[[noreturn]] __device__ void give_up() { __trap(); }

static bool near(double a, double b, double error) {
  return a == b || (a != a && b != b) || fabs(a - b) <= error * fabs(b);
}

int main() {
  double *out, here[FUNCTIONS];
  CHECK(!cudaMallocManaged(&out, (FUNCTIONS + 1) * sizeof *out));
  for (double x : {0.0, 1e-300, 1e-9, 0.25, 0.5, 0.51, 0.999999, 1.0, 1.49, 1.75, 2.0, -0.3, -3.5, 26.25, 1e17}) {
    on_device<<<1, 1>>>(x, out);
    CHECK(!cudaDeviceSynchronize());
    evaluate(x, here);
    for (int i = 0; i < FUNCTIONS; i++)
      if (!near(here[i], out[i], i == 9 || i == 10 ? 3e-7 : 3e-15))
        failures++, printf("function %d of %g: %.17g, and %.17g on the device\n", i, x, here[i], out[i]);
    CHECK(near(out[FUNCTIONS], tanhf(x), 0x1p-11));
  }
  CHECK(sinpi(1) == 0 && sinpif(0.5f) == 1 && sizeof(rsqrt(4.0f)) == 4 && rsqrt(4) == 0.5);
  puts(failures ? "FAIL" : "ok");
}

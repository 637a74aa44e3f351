// Everyday C++ in kernels: virtual calls, new, recursion, lambdas, structs by value, library templates, wide integers.
#include <algorithm>
#include <array>
#include <complex>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <limits>

#define CHECK(c) do { if (!(c)) { printf("FAIL line %d: %s\n", __LINE__, #c); exit(1); } } while (0)

struct Shape {
  __host__ __device__ virtual int area() const = 0;
  __host__ __device__ virtual ~Shape() {}
};
struct Square : Shape {
  int side;
  __host__ __device__ Square(int side) : side(side) {}
  __host__ __device__ int area() const override { return side * side; }
};
struct Strip : Shape {
  int length;
  __host__ __device__ Strip(int length) : length(length) {}
  __host__ __device__ int area() const override { return 2 * length; }
};

struct Table { char tag; short steps[7]; double scale; };
struct Pair { int low; char sign; long long high; };

__host__ __device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
__host__ __device__ __noinline__ Pair pick(Table table, int i) { return {table.steps[i % 7], table.tag, (long long)(table.scale * i)}; }

const int RESULTS = 10;

__host__ __device__ void compute(int t, const Table &table, long long *out) {
  Shape *shape = t % 3 ? (Shape *)new Square(t) : new Strip(t);
  out[0] = shape->area();
  delete shape;
  out[1] = fibonacci(t % 12);
  Pair pair = pick(table, t);
  out[2] = pair.low + pair.sign + pair.high + table.steps[(t + 3) % 7];

  std::array<int, 9> digits;
  for (int i = 0; i < 9; i++) digits[i] = (t * 31 + i * 17) % 10;
  for (int i = 1; i < 9; i++)
    for (int k = i; k > 0 && digits[k - 1] > digits[k]; k--) {
      int larger = digits[k - 1];
      digits[k - 1] = digits[k], digits[k] = larger;
    }
  auto append = [&](int digit) { out[3] = out[3] * 10 + digit; };
  out[3] = 0;
  for (int digit : digits) append(digit);

  char text[40], copy[40];
  memset(text, 'a' + t % 26, sizeof text);
  memset(copy, 0, sizeof copy);
  memcpy(copy + 1, text, t % 39);
  out[4] = copy[t % 7] + copy[20];

  __int128 wide = (__int128)(t + 1) * 0x7fffffffffffffffll;
  out[5] = (long long)(wide / 1000003 >> 8) + (long long)(wide % (t + 7));
  out[6] = std::min(t, 40) + std::max(t - 50, -3) + std::numeric_limits<short>::max();
  out[7] = (t - 40) / (t % 5 + 1) + (t - 40ll) * 1000000007 % (t + 3);
  switch (t % 8) {
    case 0: out[8] = 5; break;
    case 1: out[8] = t * 3; break;
    case 2: case 5: out[8] = -t; break;
    case 6: out[8] = out[1] + 1; break;
    default: out[8] = 77;
  }
  std::complex<double> z(t, 2);
  out[9] = (long long)(z * z).real();
}

__global__ void __launch_bounds__(128) run(Table table, long long *out) { compute(threadIdx.x, table, out + threadIdx.x * RESULTS); }

int main() {
  const int threads = 70;
  const Table table = {-5, {3, -1, 4, -1, 5, -9, 2}, 2.5};
  long long *out, want[RESULTS];
  CHECK(cudaMallocManaged(&out, threads * sizeof want) == cudaSuccess);
  // Unoptimised, the recursion needs more stack on a GPU than the default.
  CHECK(cudaDeviceSetLimit(cudaLimitStackSize, 8 << 10) == cudaSuccess);
  run<<<1, threads>>>(table, out);
  CHECK(cudaGetLastError() == cudaSuccess && cudaDeviceSynchronize() == cudaSuccess);
  for (int t = 0; t < threads; t++) {
    compute(t, table, want);
    for (int i = 0; i < RESULTS; i++) {
      if (out[t * RESULTS + i] != want[i]) printf("thread %d, result %d: %lld, not %lld\n", t, i, out[t * RESULTS + i], want[i]);
      CHECK(out[t * RESULTS + i] == want[i]);
    }
  }
  puts("ok");
}

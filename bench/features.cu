// Kernels that OpenCL cannot express: warp collectives, half precision, matrix instructions, and CUB's sort and scan.
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <cuda_fp16.h>
#include <mma.h>

#include <numeric>

#include "harness.h"

using Floats = std::vector<float>;
using Ints = std::vector<int>;
using Halves = std::vector<__half>;
constexpr unsigned WHOLE_WARP = 0xffffffff;

static __device__ int thread_number() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void shuffle_sum(const int *in, int *sums) {
  int sum = in[thread_number()];
  for (int distance = warpSize / 2; distance > 0; distance /= 2) sum += __shfl_down_sync(WHOLE_WARP, sum, distance);
  if (threadIdx.x % warpSize == 0) atomicAdd(&sums[blockIdx.x], sum);
}

// A warp to a row.
__global__ void softmax(int length, const float *in, float *out) {
  int start = thread_number() / 32 * length, lane = threadIdx.x % 32;
  float most = -INFINITY, sum = 0;
  for (int i = lane; i < length; i += 32) most = fmaxf(most, in[start + i]);
  for (int bit = 16; bit > 0; bit /= 2) most = fmaxf(most, __shfl_xor_sync(WHOLE_WARP, most, bit));
  for (int i = lane; i < length; i += 32) sum += __expf(in[start + i] - most);
  for (int bit = 16; bit > 0; bit /= 2) sum += __shfl_xor_sync(WHOLE_WARP, sum, bit);
  for (int i = lane; i < length; i += 32) out[start + i] = __expf(in[start + i] - most) / sum;
}

__global__ void half_axpy(__half2 a, const __half2 *x, const __half2 *y, __half2 *out) {
  int i = thread_number();
  out[i] = __hfma2(a, x[i], y[i]);
}

// A warp to a tile of 16 by 16.
__global__ void wmma_matmul(int n, const __half *a, const __half *b, float *c) {
  using namespace nvcuda::wmma;
  int tile = thread_number() / 32, row = tile / (n / 16) * 16, column = tile % (n / 16) * 16;
  fragment<matrix_a, 16, 16, 16, __half, row_major> left;
  fragment<matrix_b, 16, 16, 16, __half, row_major> right;
  fragment<accumulator, 16, 16, 16, float> sum;
  fill_fragment(sum, 0);
  for (int k = 0; k < n; k += 16) {
    load_matrix_sync(left, a + row * n + k, n);
    load_matrix_sync(right, b + k * n + column, n);
    mma_sync(sum, left, right, sum);
  }
  store_matrix_sync(c + row * n + column, sum, n, mem_row_major);
}

// Small whole numbers, with which half precision is exact.
static Halves halves(const Ints &numbers) { return Halves(numbers.begin(), numbers.end()); }

static void bench_shuffle_sum() {
  const int n = 1 << 22;
  Ints in = uniform<int>(n, 0, 100), want(n / 256);
  for (int i = 0; i < n; i++) want[i / 256] += in[i];
  auto din = upload(in), out = upload(Ints(n / 256));
  measure("shuffle_sum", [&] { shuffle_sum<<<n / 256, 256>>>(din, out); }, [&] { return close(download<int>(out, n / 256), want); }, false);
}

static void bench_softmax() {
  const int rows = 2048, length = 1000;
  Floats in = uniform<float>(rows * length, -4, 4);
  std::vector<double> sums(rows);
  for (int i = 0; i < rows * length; i++) sums[i / length] += std::exp(in[i]);
  auto din = upload(in), out = upload(in);
  auto check = [&] {
    Floats got = download<float>(out, rows * length);
    for (int i = 0; i < rows * length; i++) got[i] = std::log(got[i] * sums[i / length]);
    return close(got, in, 1e-4);
  };
  measure("softmax", [&] { softmax<<<rows / 8, 256>>>(length, din, out); }, check);
}

static void bench_half_axpy() {
  const int n = 1 << 22;
  Ints x = uniform<int>(n, -100, 100), y = uniform<int>(n, -100, 100), want(n);
  for (int i = 0; i < n; i++) want[i] = 3 * x[i] + y[i];
  auto dx = upload(halves(x)), dy = upload(halves(y)), out = upload(Halves(n));
  auto run = [&] { half_axpy<<<n / 512, 256>>>(__float2half2_rn(3), (__half2 *)dx, (__half2 *)dy, (__half2 *)out); };
  auto check = [&] {
    Halves got = download<__half>(out, n);
    return close(Floats(got.begin(), got.end()), want);
  };
  measure("half_axpy", run, check);
}

static void bench_wmma_matmul() {
  const int n = 512;
  Ints a = uniform<int>(n * n, -8, 8), b = uniform<int>(n * n, -8, 8), want(n * n);
  for (int y = 0; y < n; y++)
    for (int k = 0; k < n; k++)
      for (int x = 0; x < n; x++) want[y * n + x] += a[y * n + k] * b[k * n + x];
  auto da = upload(halves(a)), db = upload(halves(b));
  auto out = upload(Floats(n * n));
  auto run = [&] { wmma_matmul<<<n / 16 * n / 16 / 4, 128>>>(n, da, db, out); };
  measure("wmma_matmul", run, [&] { return close(download<float>(out, n * n), want); });
}

// `algorithm` is called as CUB's are: first with no scratch memory, to ask how much it needs.
template <class Algorithm> static void bench_cub(const char *name, const Ints &in, const Ints &want, Algorithm algorithm) {
  auto din = upload(in), out = upload(Ints(in.size()));
  size_t bytes = 0;
  require(algorithm(nullptr, bytes, din, out), name);
  auto scratch = upload(std::vector<char>(bytes));
  measure(name, [&] { require(algorithm(scratch, bytes, din, out), name); }, [&] { return download<int>(out, in.size()) == want; });
}

static void bench_cub_scan() {
  const int n = 1 << 22;
  Ints in = uniform<int>(n, 0, 100), want(n);
  std::partial_sum(in.begin(), in.end(), want.begin());
  bench_cub("cub_scan", in, want, [](void *scratch, size_t &bytes, int *from, int *to) {
    return cub::DeviceScan::InclusiveSum(scratch, bytes, from, to, n);
  });
}

static void bench_cub_sort() {
  const int n = 1 << 20;
  Ints in = uniform<int>(n, -2e9, 2e9), want = in;
  std::sort(want.begin(), want.end());
  bench_cub("cub_sort", in, want, [](void *scratch, size_t &bytes, int *from, int *to) {
    return cub::DeviceRadixSort::SortKeys(scratch, bytes, from, to, n);
  });
}

int main() {
  bench_shuffle_sum();
  bench_softmax();
  bench_half_axpy();
  bench_wmma_matmul();
  bench_cub_scan();
  bench_cub_sort();
}

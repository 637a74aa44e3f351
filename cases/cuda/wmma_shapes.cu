// Every shape and type of mma.h multiplies as three loops on the host do. Small integers keep the sums exact.
// long: its many kernels take the compilers tens of seconds
#include <mma.h>
#include <stdio.h>
#include <type_traits>

using namespace nvcuda::wmma;
namespace sub_byte = experimental::precision;

// The stride of every matrix, in elements.
const int STRIDE = 128, SIZE = STRIDE * 32;

template <class D, class A, class B, class C> __device__ void multiply_add(D &d, const A &a, const B &b, const C &c) {
  if constexpr (std::is_same<typename A::element_type, sub_byte::b1>::value) bmma_sync(d, a, b, c);
  else mma_sync(d, a, b, c);
}

template <int M, int N, int K, class T, class Stored, class C, class D, class LayoutA, class LayoutB>
__global__ void multiply(const Stored *a, const Stored *b, const C *c, D *d) {
  fragment<matrix_a, M, N, K, T, LayoutA> fa;
  fragment<matrix_b, M, N, K, T, LayoutB> fb;
  fragment<accumulator, M, N, K, C> fc;
  fragment<accumulator, M, N, K, D> fd;
  load_matrix_sync(fa, a, STRIDE);
  load_matrix_sync(fb, b, STRIDE);
  load_matrix_sync(fc, c, STRIDE, mem_col_major);
  multiply_add(fd, fa, fb, fc);
  store_matrix_sync(d, fd, STRIDE, mem_row_major);
}

template <class T> static T *zeros() {
  T *matrix;
  cudaMallocManaged(&matrix, SIZE * sizeof(T));
  memset((void *)matrix, 0, SIZE * sizeof(T));
  return matrix;
}

// Elements of fewer than 8 bits are packed from the low end of a byte.
template <int BITS, class Layout, class Stored> static void put(Stored *matrix, int row, int column, int value) {
  int at = std::is_same<Layout, row_major>::value ? row * STRIDE + column : column * STRIDE + row;
  if constexpr (BITS < 8) matrix[at * BITS / 8] |= (value & ((1 << BITS) - 1)) << at * BITS % 8;
  else matrix[at] = Stored(value);
}

// The factors run from LOW to LOW + 6, or are bits.
template <int M, int N, int K, class T, class C, class D, int LOW, class LayoutA = row_major, class LayoutB = col_major,
          class Stored = T, int BITS = 8>
static bool passes() {
  auto a_at = [](int i, int k) { return (i * 5 + k * k) % (BITS == 1 ? 3 : 7) % (BITS == 1 ? 2 : 7) + LOW; };
  auto b_at = [&](int k, int j) { return a_at(k + 1, j + k / 2); };
  Stored *a = zeros<Stored>(), *b = zeros<Stored>();
  C *c = zeros<C>();
  D *d = zeros<D>();
  for (int k = 0; k < K; k++) {
    for (int i = 0; i < M; i++) put<BITS, LayoutA>(a, i, k, a_at(i, k));
    for (int j = 0; j < N; j++) put<BITS, LayoutB>(b, k, j, b_at(k, j));
  }
  for (int at = 0; at < M * N; at++) put<8, col_major>(c, at / N, at % N, at);
  multiply<M, N, K, T, Stored, C, D, LayoutA, LayoutB><<<1, 32>>>(a, b, c, d);
  if (cudaGetLastError() || cudaDeviceSynchronize()) return false;
  for (int at = 0; at < M * N; at++) {
    int i = at / N, j = at % N, sum = at;
    for (int k = 0; k < K; k++) sum += BITS == 1 ? a_at(i, k) ^ b_at(k, j) : a_at(i, k) * b_at(k, j);
    if ((double)d[i * STRIDE + j] != sum) return printf("wrong at %d, %d in %s\n", i, j, __PRETTY_FUNCTION__), false;
  }
  return true;
}

template <int M, int N, class LayoutA, class LayoutB> static bool each_type_passes() {
  return passes<M, N, 16, half, half, half, -3, LayoutA, LayoutB>() &&
         passes<M, N, 16, half, half, float, -3, LayoutA, LayoutB>() &&
         passes<M, N, 16, nv_bfloat16, float, float, -3, LayoutA, LayoutB>() &&
         passes<M, N, 16, signed char, int, int, -3, LayoutA, LayoutB>() &&
         passes<M, N, 16, unsigned char, int, int, 125, LayoutA, LayoutB>();
}

// With saturation, sums stop at the largest finite value.
template <int M, int N, int K, class T, class Sum> __global__ void overflow(Sum *d, int factor, Sum start) {
  fragment<matrix_a, M, N, K, T, row_major> a;
  fragment<matrix_b, M, N, K, T, col_major> b;
  fragment<accumulator, M, N, K, Sum> sum;
  fill_fragment(a, factor);
  fill_fragment(b, -factor);
  fill_fragment(sum, start);
  mma_sync(sum, a, b, sum, true);
  store_matrix_sync(d, sum, STRIDE, mem_row_major);
}

__global__ void round_to_tf32(float *x) { *x = __float_to_tf32(*x); }

int main() {
  if (!each_type_passes<16, 16, col_major, col_major>() || !each_type_passes<32, 8, row_major, row_major>() ||
      !each_type_passes<8, 32, col_major, row_major>() || !passes<16, 16, 16, half, float, half, -3>() ||
      !passes<16, 16, 8, precision::tf32, float, float, -3, row_major, row_major, float>() ||
      !passes<8, 8, 4, double, double, double, -3>() ||
      !passes<8, 8, 32, sub_byte::s4, int, int, -3, row_major, col_major, char, 4>() ||
      !passes<8, 8, 32, sub_byte::u4, int, int, 9, row_major, col_major, char, 4>() ||
      !passes<8, 8, 128, sub_byte::b1, int, int, 0, row_major, col_major, char, 1>())
    return 1;

  int *integers = zeros<int>();
  half *halves = zeros<half>();
  float *tie = zeros<float>();
  *tie = 1 + 0x1p-11f;
  overflow<8, 8, 32, sub_byte::s4><<<1, 32>>>(integers, 3, INT_MIN + 287);
  overflow<16, 16, 16, half><<<1, 32>>>(halves, 100, half(0));
  round_to_tf32<<<1, 1>>>(tie);
  if (cudaDeviceSynchronize() || integers[7] != INT_MIN || (float)halves[7] != -65504 || *tie != 1 + 0x1p-10f) return 1;
  puts("ok");
}

// What C++ leaves undefined and a GPU gives a meaning to keeps that meaning, however much the optimiser knows.
// provokes: uninitialized
#include <climits>
#include <cstdio>

#define CHECK(condition) (void)((condition) || (failures++, printf("line %d: %s\n", __LINE__, #condition)))
static int failures;

// A test of a variable that was never set goes one way or the other, and the code after it runs.
__global__ void branch_on_unset(int *out) {
  int unset, several[4], in_memory[4];
  if (unset) out[1] = 1;
  else out[2] = 1;
  if (several[2] > 0) out[3] = 1;
  in_memory[out[4]] = 1;
  if (in_memory[threadIdx.x + 1] > 0) out[5] = 1;
  out[0] = 7;
}

__device__ int forgets_result(int *cell) { *cell = 1; }
__global__ void branch_on_missing_result(int *out) {
  if (forgets_result(out + 1)) out[2] = 1;
  out[0] = 7;
}

// The items of a partial tile are unset, and are passed on all the same. The guard must stay.
__device__ __attribute__((noinline)) float twice(float value) { return 2 * value; }
__global__ void partial_tile(int *out, const float *in, int count) {
  float item;
  if (threadIdx.x < count) item = in[threadIdx.x];
  float doubled = twice(item);
  if (threadIdx.x < count) out[threadIdx.x] = doubled;
}

// To bind a reference past the end reads nothing.
__device__ float value_if(const float &value, bool is_there) { return is_there ? value : -1; }
__global__ void guarded_reference(int *out, const float *in, int count) {
  out[threadIdx.x] = value_if(in[threadIdx.x], threadIdx.x < count);
}

// cudaMemset leaves 255 in a bool.
__global__ void loose_bool(int *out, const bool *flag) { out[0] = *flag ? 7 : 3, out[1] = !*flag; }

__device__ unsigned low_bits(int count) { return (1u << count) - 1; }
__device__ int shifted_down(int value, int count) { return value >> count; }
__device__ long long wide_bit(int count) { return 1ll << count; }
__global__ void long_shifts(int *out, int negative) {
  out[0] = low_bits(32), out[1] = shifted_down(negative, 40), out[2] = wide_bit(64) == 0;
  if (low_bits(32) & negative) out[3] = 7;
}

// The quotient is not used where the divisor is zero.
__global__ void idle_division(int *out, int count) {
  int divisor = 0;
  if (count > 0) divisor = atomicAdd(out + 1, 1) + 1;
  out[2] = 100 / divisor;
  out[0] = 7;
}

__device__ float same(float value) { return value; }
__global__ void clamping(int *out) {
  out[0] = (unsigned)same(-5), out[1] = (long long)same(1e30f) == LLONG_MAX, out[2] = (int)(double)same(-1e30f);
  out[3] = __float2int_rz(same(1e30f)), out[4] = __double2uint_rz(same(-1)), out[5] = (int)same(NAN);
  // A narrow result is the low bits of the 32-bit one.
  out[6] = (unsigned char)same(300), out[7] = (unsigned char)same(-3), out[8] = (short)same(1e30f);
  out[9] = llroundf(same(-1e30f)) == LLONG_MIN;
}

template <class To, class From> __device__ To &as(From &value) { return *reinterpret_cast<To *>(&value); }
__global__ void punning(int *out, float *cells, int index) {
  cells[0] = 1;
  as<unsigned short>(cells[index]) = 0xffff;
  out[0] = __float_as_int(cells[0]);
  as<int4>(cells[4 + 4 * index]) = make_int4(0, 0, 0, 0);
  as<float4>(cells[4]) = make_float4(1, 2, 3, 4);
  out[1] = as<int4>(cells[4 + 4 * index]).x;
}

static int *out;
static void run(void (*launch)()) {
  cudaMemset(out, 0, 32 * sizeof *out);
  launch();
  CHECK(cudaDeviceSynchronize() == cudaSuccess);
}

// The host's side, which nvcc leaves to GCC.
static int forgets_on_the_host(int *cell) { *cell = 5; }

int main() {
  static float *three, *cells;
  static bool *flag;
  cudaMallocManaged(&out, 32 * sizeof *out);
  cudaMallocManaged(&three, 3 * sizeof *three);
  cudaMallocManaged(&cells, 8 * sizeof *cells);
  cudaMallocManaged(&flag, 1);
  three[0] = 1, three[1] = 2, three[2] = 3;

  run([] { branch_on_unset<<<1, 1>>>(out); });
  CHECK(out[0] == 7 && out[1] + out[2] == 1);
  run([] { branch_on_missing_result<<<1, 1>>>(out); });
  CHECK(out[0] == 7 && out[1] == 1);
  run([] { partial_tile<<<1, 32>>>(out, three, 3); });
  CHECK(out[2] == 6 && out[3] == 0);
  run([] { guarded_reference<<<1, 32>>>(out, three, 3); });
  CHECK(out[2] == 3 && out[3] == -1);
  run([] { cudaMemset(flag, 255, 1), loose_bool<<<1, 1>>>(out, flag); });
  CHECK(out[0] == 7 && out[1] == 0);
  run([] { long_shifts<<<1, 1>>>(out, -8); });
  CHECK(out[0] == -1 && out[1] == -1 && out[2] == 1 && out[3] == 7);
  run([] { idle_division<<<1, 1>>>(out, 0); });
  CHECK(out[0] == 7 && out[1] == 0);
  run([] { clamping<<<1, 1>>>(out); });
  CHECK(out[0] == 0 && out[1] == 1 && out[2] == INT_MIN && out[3] == INT_MAX && out[4] == 0 && out[5] == 0);
  CHECK(out[6] == 44 && out[7] == 0 && out[8] == -1 && out[9] == 1);
  run([] { punning<<<1, 1>>>(out, cells, 0); });
  CHECK(out[0] == 0x3f80ffff && out[1] == 0x3f800000);
  forgets_on_the_host(out);
  CHECK(out[0] == 5);
  if (!failures) puts("ok");
}

// More of what nvcc compiles and clang refuses, in templates and macros too.
#include <cstdint>
#include <cstdio>
#include <cstdlib>

#define CHECK(c) do { if (!(c)) { printf("FAIL line %d: %s\n", __LINE__, #c); exit(1); } } while (0)
#define SPECIAL(name, to) asm("mov.u32 %0, %" #name ";" : "=r"(to))
#define FACTOR (1 + 1)
#define PACKING 1
int twice_expanded = 1;
#define twice_expanded (twice_expanded + 1)

#pragma pack(push, PACKING)
struct Packed { char first; int second; };
#pragma pack(pop)

struct Cell {
  int value;
  __device__ Cell() : value(-1) {}
  __device__ ~Cell() { value = -2; }
  template <int N> __device__ int times() const { return N * value; }
  typedef int number;
};
__shared__ Cell everyones;
extern __shared__ Packed not_dynamic;

struct Late {
  __device__ int on_device() const;
  int on_both() const;
};
int Late::on_device() const { return threadIdx.x; }
__device__ int Late::on_both() const { return 5; }

__host__ __device__ int declared(int);
int declared(int x) { return x + 1; }

template <class T> __device__ unsigned width_of(T size) { return size.x; }

template <class T> __device__ int exchange() {
  static __shared__ alignas(128) T tile[2][4], *pointer, last;
  if (threadIdx.x == 0) tile[1][3].value = 7, last.value = 8, pointer = &last, everyones.value = 9;
  __syncthreads();
  T::number sum = [=] { return tile[1][3].value; }();
  return sum + pointer->times<10>() + everyones.value + sizeof tile + uintptr_t(tile) % 128;
}

__global__ void compute(int *out);
void compute(int *out) {
  extern __shared__ int sized[4];
  extern __shared__ int dynamic[];
  sized[threadIdx.x] = 1, dynamic[threadIdx.x] = 2, not_dynamic.second = 3;
  unsigned lane, sum = 0;
  SPECIAL(laneid, lane);
#pragma unroll FACTOR
  for (int i = 0; i < 4; i++) asm("add.u32 %0, %1, %2;" : "=r"(sum) : "r"(sum) "r"(lane));
#pragma unroll -1
  for (int i = 0; i < 2; i++) sum++;
  int exchanged = exchange<Cell>();
  if (threadIdx.x == 3) {
    int results[] = {sum, exchanged, Late().on_device(), Late().on_both(), declared(1), width_of(blockDim),
                     sized[1], dynamic[1]};
    memcpy(out, results, sizeof results);
  }
}

int main() {
  int *out;
  CHECK(cudaMallocManaged(&out, 8 * sizeof *out) == cudaSuccess);
  compute << <1, 4, 16 >> > (out);
  CHECK(cudaDeviceSynchronize() == cudaSuccess);
  int expected[] = {14, 7 + 80 + 9 + 32, 3, 5, 2, 4, 1, 2};
  for (int i = 0; i < 8; i++) CHECK(out[i] == expected[i]);
  CHECK(sizeof(Packed) == 5 && twice_expanded == 2 && Late().on_both() == 5 && __LINE__ == 73);
  puts("ok");
}

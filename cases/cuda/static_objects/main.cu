// Every kind of static constructor and destructor can use the device code of any file, wherever that is in the link.
#include <cstdio>

int through_other_file(int value);

__device__ int offset = 100;
__global__ void add_offset(int *cell) { *cell += offset; }

static int through_this_file(int value) {
  int *cell;
  cudaMallocManaged(&cell, sizeof *cell);
  *cell = value;
  add_offset<<<1, 1>>>(cell);
  cudaDeviceSynchronize();
  value = *cell;
  cudaFree(cell);
  return value;
}

static int both(int value) { return through_other_file(through_this_file(value)); }

static int earliest, plain = both(2);
__attribute__((constructor(101))) static void start() { earliest = both(1); }

template <int N> struct Holder { static int value; };
template <int N> int Holder<N>::value = both(N);

static struct Last {
  ~Last() { puts(earliest == 202 && plain == 204 && Holder<3>::value == 206 && both(4) == 208 ? "ok" : "wrong"); }
} last;

int main() {}

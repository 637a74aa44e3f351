// `__restrict__` tells a thread's pointers apart. Other threads still see and change the memory at each kind of barrier.
#include <cooperative_groups.h>
#include <cstdio>
#include <initializer_list>

struct Block { __device__ void operator()() const { __syncthreads(); } };
struct Counting { __device__ void operator()() const { __syncthreads_count(1); } };
struct Warp { __device__ void operator()() const { __syncwarp(); } };
struct Group { __device__ void operator()() const { cooperative_groups::this_thread_block().sync(); } };
struct Assembly { __device__ void operator()() const { asm volatile("bar.sync 1, 32;"); } };
struct Call { __device__ __attribute__((noinline)) void operator()() const { __syncthreads(); } };

// Each thread's own cell is overwritten by its neighbour between two reads.
#define EXCHANGE(cells)                 \
  int t = threadIdx.x;                  \
  cells[t] = t;                         \
  Barrier()();                          \
  int next = cells[(t + 1) % 32];       \
  Barrier()();                          \
  cells[32 + t] = -1;                   \
  Barrier()();                          \
  cells[32 + (t ^ 1)] = next;           \
  Barrier()();                          \
  cells[t] = cells[32 + t];

template <class Barrier> __global__ void in_kernel(int *__restrict__ cells) { EXCHANGE(cells) }

template <class Barrier> __device__ void exchange(int *__restrict__ cells) { EXCHANGE(cells) }
template <class Barrier> __global__ void in_callee(int *cells) { exchange<Barrier>(cells); }

template <class Barrier> __global__ void in_shared_memory(int *cells) {
  __shared__ int tile[64];
  exchange<Barrier>(tile);
  cells[threadIdx.x] = tile[threadIdx.x];
}

template <class Barrier> static int failures_with(const char *name, int *cells) {
  int failures = 0;
  for (auto kernel : {in_kernel<Barrier>, in_callee<Barrier>, in_shared_memory<Barrier>}) {
    cudaMemset(cells, 0, 64 * sizeof *cells);
    kernel<<<1, 32>>>(cells);
    bool is_right = cudaDeviceSynchronize() == cudaSuccess;
    for (int t = 0; t < 32; t++) is_right &= cells[t] == ((t ^ 1) + 1) % 32;
    if (!is_right) printf("%s: %d %d %d\n", name, cells[0], cells[1], cells[2]), failures++;
  }
  return failures;
}

int main() {
  int *cells;
  cudaMallocManaged(&cells, 64 * sizeof *cells);
#define TRY(Barrier) failures_with<Barrier>(#Barrier, cells)
  if (TRY(Block) + TRY(Counting) + TRY(Warp) + TRY(Group) + TRY(Assembly) + TRY(Call) == 0) puts("ok");
}

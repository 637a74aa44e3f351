// Cooperative groups of every kind agree with sums and ranks that each thread works out alone.
// long: its many kernels take the compilers tens of seconds
// provokes: trap
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda_pipeline.h>
#include <initializer_list>
#include <stdio.h>

namespace cg = cooperative_groups;

__device__ int failed_line;
#define CHECK(c) do { if (!(c)) atomicMax(&failed_line, __LINE__); } while (0)

const int THREADS = 256;
__device__ int value_of(int thread) { return thread * 37 % 101 - 50; }

// Composing maps does not commute, so it shows the order of a scan.
struct Map { unsigned times, plus; };
struct Compose {
  __device__ Map operator()(Map f, Map g) const { return {f.times * g.times, f.plus * g.times + g.plus}; }
};

// The group's members are threads first, first + step, and so on.
template <class Group> __device__ void collectives(const Group &group, int first, int step, int size) {
  int me = cg::this_thread_block().thread_rank(), rank = (me - first) / step, x = value_of(me);
  CHECK(group.size() == size && group.thread_rank() == rank);
  int sum = 0, before = 0, most = INT_MIN;
  unsigned mapped = 0;
  for (int other = 0; other < size; other++) {
    int y = value_of(first + other * step);
    sum += y, most = max(most, y);
    if (other < rank) before += y;
    if (other <= rank) mapped = mapped * 3 + y;
  }
  CHECK(cg::reduce(group, x, cg::plus<int>()) == sum && cg::reduce(group, (double)x, cg::greater<double>()) == most);
  CHECK(cg::exclusive_scan(group, x) == before);
  CHECK(cg::inclusive_scan(group, Map{3, (unsigned)x}, Compose()).plus == mapped);
  CHECK(group.shfl((char)x, size - 1) == value_of(first + (size - 1) * step));
  CHECK(group.any(rank == size - 1) && !group.all(rank != size - 1));
}

template <class Group> __device__ void lanes(const Group &group) {
  int rank = group.thread_rank(), size = group.size(), all_equal;
  unsigned everyone = ~0u >> (32 - size);
  CHECK(group.shfl_up(rank, 1) == max(rank - 1, 0) && group.shfl_down(rank, 2) == (rank + 2 < size ? rank + 2 : rank));
  CHECK(group.ballot(rank % 2) == (0xaaaaaaaa & everyone));
  CHECK(group.match_any(rank / 2) == (3u << rank / 2 * 2 & everyone));
  CHECK(group.match_all(7.0, all_equal) == everyone && all_equal);
  CHECK(cg::invoke_one_broadcast(group, [=](int offset) { return size + offset; }, 5) == size + 5);
}

__device__ __noinline__ void rotate(cg::thread_group group, int *ring) {
  int rank = group.thread_rank(), size = group.size();
  ring[rank] = rank;
  group.sync();
  CHECK(ring[size - 1 - rank] == size - 1 - rank);
  group.sync();
  ring[rank] = -1;
  cg::this_thread_block().sync();
}

template <unsigned SIZE, class Parent> __device__ cg::thread_block_tile<SIZE> tile_of(const Parent &parent, int *ring) {
  auto tile = cg::tiled_partition<SIZE>(parent);
  int first = cg::this_thread_block().thread_rank() / SIZE * SIZE;
  CHECK(tile.meta_group_rank() == parent.thread_rank() / SIZE && tile.meta_group_size() == parent.size() / SIZE);
  collectives(tile, first, 1, SIZE);
  rotate(tile, ring + first);
  return tile;
}

__global__ void partitions() {
  __shared__ int ring[THREADS];
  cg::thread_block block = cg::this_thread_block();
  int me = block.thread_rank(), lane = me % 32;
  CHECK(me == threadIdx.y * 16 + threadIdx.x && block.size() == THREADS && !cg::this_grid().is_valid());
  rotate(block, ring);
  rotate(cg::tiled_partition(block, 8), ring + me / 8 * 8);
  auto warp = tile_of<32>(tile_of<128>(block, ring), ring);
  lanes(tile_of<4>(warp, ring));

  cg::coalesced_group thirds = cg::labeled_partition(warp, lane % 3);
  CHECK(thirds.meta_group_rank() == lane % 3 && thirds.meta_group_size() == 3);
  collectives(thirds, me - lane + lane % 3, 3, lane % 3 == 2 ? 10 : 11);
  lanes(thirds);
  CHECK(cg::tiled_partition(thirds, 4).shfl(lane, 0) == lane / 12 * 12 + lane % 3);
  CHECK(cg::binary_partition(warp, lane < 5).size() == (lane < 5 ? 5 : 27));
  if (lane % 2) {
    cg::coalesced_group active = cg::coalesced_threads();
    CHECK(cg::reduce(active, lane % 2, cg::plus<int>()) == active.size());
  }
}

__global__ void copies(const int *values) {
  __shared__ __align__(16) int staged[THREADS * 4];
  __shared__ __mbarrier_t barrier;
  cg::thread_block block = cg::this_thread_block();
  int me = threadIdx.x, other = THREADS - 1 - me;
  cg::memcpy_async(block, staged, values + 1, THREADS * sizeof(int));
  cg::wait(block);
  CHECK(staged[other] == other + 1);
  block.sync();

  __pipeline_memcpy_async(staged + 4 * me, values + 4 * me, 16, 4);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  CHECK(staged[4 * me + 2] == 4 * me + 2 && staged[4 * me + 3] == 0);
#if __CUDA_ARCH__ >= 800
  if (me == 0) __mbarrier_init(&barrier, THREADS);
  block.sync();
  __pipeline_memcpy_async(staged + me, values + me + 7, 4);
  __pipeline_arrive_on(&barrier);
  __mbarrier_token_t token = __mbarrier_arrive(&barrier);
  while (!__mbarrier_test_wait(&barrier, token)) {}
  CHECK(staged[other] == other + 7);
#endif
}

__global__ void count_in_step(unsigned *count) {
  cg::grid_group grid = cg::this_grid();
  for (int step = 1; step <= 4; step++) {
    atomicAdd(count, 1);
    cg::sync(grid);
    CHECK(*(volatile unsigned *)count == step * grid.size());
    grid.barrier_wait(grid.barrier_arrive());
  }
}

int main() {
  int *values, line = -1;
  cudaMallocManaged(&values, 4 * THREADS * sizeof(int));
  for (int i = 0; i < 4 * THREADS; i++) values[i] = i;
  partitions<<<1, dim3(16, THREADS / 16)>>>();
  copies<<<1, THREADS>>>(values);
  // Two grids at once, whose barriers must not mix.
  for (int blocks : {2, 3}) {
    cudaStream_t stream;
    unsigned *count;
    cudaStreamCreate(&stream);
    cudaMalloc(&count, sizeof *count);
    cudaMemsetAsync(count, 0, sizeof *count, stream);
    void *arguments[] = {&count};
    cudaLaunchCooperativeKernel((void *)count_in_step, dim3(1, blocks), 40, arguments, 0, stream);
  }
  cudaMemcpyFromSymbol(&line, failed_line, sizeof line);
  if (cudaGetLastError() || line) return printf("FAIL line %d\n", line), 1;

  count_in_step<<<1, 1>>>((unsigned *)values);
  if (cudaDeviceSynchronize() == cudaSuccess) return puts("a grid barrier passed in an ordinary launch"), 1;
  puts("ok");
}
